"""Finds the wording in which a sentence gives a verdict, and which way the verdict goes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from engverify.reading.citations import find_citations, without_citations
from engverify.reading.words import stem, word_lists

_CLAUSE_BREAK = re.compile(r"[,;:(](?!\d)|\s[-–—]+\s|[—→⇒∴]|[-=]>|\b(?:so(?! that| long)|but|because|since)\b", re.I)
_WORD = re.compile(r"[\w'’]+")
_YES_OR_NO = re.compile(
    r"^\W*(?:(?:short |the )?answer(?: is)?\W+|so,? )?(yes|no)(?=\s*(?:[,;:!—–]|-\s|\.(?!\s*\d)|$))", re.I
)
_TRAILING_YES_OR_NO = re.compile(
    r"(?:[?:→⇒]|[-=]>|\bso|\banswer is),?\s*(yes|no)(?=\s*(?:[,;!—–]|\.(?!\s*\d)|$))", re.I
)
# "Provided the weld passes" sets a condition; "the 4 provided are enough" does not.
_PROVISO = re.compile(
    r"(?i)(?:^\s*|\band )provid(?:ed|ing) |\bprovid(?:ed|ing) (?:that|the|an?|its?|they|their|you|we|no)\b"
)
_NAMED_WORKS = re.compile(r"(?<=\w )[A-Z][a-z]{2,} works\b")
"""A site, as in "at Birch Lane works"."""
_FAILED_STATE = re.compile(r"(?i)\b(?:with|after|when|if) (?:one|an?|any|either)(?: [a-z-]+){1,2} fail(?:ed|s)\b")
_TOO = re.compile(
    r"\btoo\s+(?!(?:and|so|but|as|is|are|with|at|by|in|for|because|since)\b)[a-z]+\b"
    # "Too short for the reduction" and "too small to matter" say that a rule does not bite.
    r"(?! (?:for (?:the|that|this|any) (?:[\w-]+ ){0,2}(?:reduction|correction|penalty|derating|increase|factor)"
    r"|to (?:matter|govern|trigger|need|require|count|attract))\b)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Decision:
    """`text[start:end]` is the verdict's wording, with its negation."""

    start: int
    end: int
    favourable: bool
    verb: str = ""
    """In "the truck cannot climb the ramp", "climb": a verdict only if that is what was asked."""
    is_a_remedy: bool = False
    """It is given by calling for a change: "a larger rope is needed"."""


@lru_cache(maxsize=4096)
def find_decisions(text: str) -> tuple[Decision, ...]:
    """The verdicts that `text` asserts, in order. Restrictive, conditional and purpose uses assert none."""
    if text.rstrip().endswith("?"):
        return ()
    idioms = [match.span() for match in _pattern("context", "idioms").finditer(text)]
    idioms += [match.span() for named in (_NAMED_WORKS, _FAILED_STATE) for match in named.finditer(text)]
    found = list(_answers(text))
    for candidate in _candidates(text):
        if any(start < candidate.end and candidate.start < end for start, end in idioms):
            continue
        decision = _with_negation(text, candidate)
        if _is_asserted(text, decision) and not _is_on_the_method(text, candidate):
            found.append(decision)
    return _without_overlaps(found or list(_implied(text)))


@cache
def _entries(table: str, key: str) -> frozenset[str]:
    return frozenset(" ".join(entry.split()) for entry in word_lists("decisions")[table][key].split(","))


def _choices(table: str, key: str) -> str:
    entries = sorted(_entries(table, key), key=lambda entry: (-len(entry), entry))
    return "(?:" + "|".join(re.escape(entry).replace("'", "['’]") for entry in entries) + ")"


@cache
def _pattern(table: str, key: str) -> re.Pattern[str]:
    # A hyphen joins a word to a name: "low-pass", "fail-safe".
    return re.compile(rf"(?<!\w)(?<!\w-){_choices(table, key)}(?!\w|-\w)", 0 if table == "marks" else re.I)


@cache
def _composed() -> dict[str, re.Pattern[str]]:
    fillers = rf"(?:\s+{_choices('context', 'fillers')})*"
    phrase = {key: _choices(table, key) for table in ("phrases", "implied") for key in word_lists("decisions")[table]}
    limit = rf"(?:\s+(?!{phrase['floors']}\b)[a-z][\w'’-]*){{0,3}}?\s+{phrase['limits']}\b(?!\s+of\s+\W?\d)"
    negator = rf"(?:\b{_choices('context', 'negators')}|\b\w+n['’]t)(?!\s+(?:only|just)\b)"
    is_needed = rf"(?:is|are|will be)(?: not)?{fillers} {phrase['needed']}"
    sources = {
        "use": rf"\b({phrase['ability']}){fillers}\s+{phrase['uses']}\b",
        "duty": rf"\b({phrase['able']}){fillers}\s+{phrase['duties']}\b(?!\s+(?:up to|about|only)?\s*\d)",
        "mishap": rf"\b(?:will|would|does|do|won['’]t|doesn['’]t)(?:\s+not)?{fillers}\s+"
        rf"{phrase['mishaps']}\b(?!\s+(?:an?|the|at|down|first)\b|\s*\d)",
        "harm": rf"\b{phrase['harms']} (?:will|would|does|won['’]t|doesn['’]t|cannot|can)(?: not)?{fillers}"
        r" (?:form|occur|happen)\b",
        "margin": r"\b(positive|negative)(?:\s+[a-z]+){0,2}\s+margins?\b(?!\s+of\s+\W?\d)"
        r"|\bmargins?(?: of safety)? (?:is|are) (?:both |all )?(positive|negative)\b",
        "unchanged": rf"\bno {phrase['changes']}(?: \w+){{0,4}}? (?:needed|required|necessary|called for)\b"
        rf"|^no {phrase['changes']} to\b|(?:\bno|\bnot|n['’]t) need (?:to be |to |for |an? )?{phrase['changes']}\b",
        "supplied": rf"\b{phrase['supplies']}(?: you)?\s+{phrase['wanted']}\b"
        r"(?!(?:\s+[a-z-]+){0,3}\s+(?:as|of|is)\b|[^,;.]*=)",
        "borne": rf"\b{phrase['bears']}\s+(?:(?:both|either|it|them|this|that)(?=\s*(?:[.,;!(\[]|$|with\b|of\b))"
        rf"|(?:the|both|your|its|this|that)(?:\s+[\w'’.-]+){{0,3}}?\s+{phrase['demands']}\b"
        r"(?=\s*(?:[.,;!(\[]|$|with\b)))",
        "wants": rf"\b{phrase['supplies']} (?:you )?the(?: [a-z-]+){{1,5}}"
        r" (?:needs?|requires?|wants?|asked for)(?=\s*(?:[.,;!(]|$))",
        "lacks": r"\b(?:lacks?|(?:does not|doesn['’]t) have) the(?: [a-z-]+){1,2}(?=\s*(?:[.,;!(]|$|to\b|for\b))",
        "of_method": rf"\b{phrase['methods']}\b|\b(?:range|limits|conditions?) (?:of|in|for|given in|stated in) \W?"
        r"(?:evidence|item|source|use|application|e ?\d|\d\])",
        "inside": rf"\b{phrase['inside']}{limit}",
        "outside": rf"\b{phrase['outside']}{limit}"
        rf"|\bmiss(?:es)? (?:the|its|our|that)(?: \S+){{0,4}}? {phrase['aims']}\b",
        "exceeded": rf"\b(?:({phrase['floors']}) )?{phrase['limits']}\b(?: of(?: [^\s,;]+){{1,3}})?(?: \([^()]*\))?"
        rf" (?:is|are){fillers} (?:(?:not|never){fillers} )?(exceeded|(?<=not )reached)",
        "fit_to": rf"\b{phrase['able']}{fillers}(?:\s+(?!{phrase['no_feats']}\b)(?P<verb>[a-z]+)\b"
        r"|(?=\s*(?:[.!]|$)))",
        "will_do": rf"\b(?:will|won['’]t)(?: not)?{fillers}\s+{phrase['duties']}\b",
        "past_limit": rf"\b(?:is|are|stays|remains)(?: not)?{fillers} (?:({phrase['under']})|{phrase['above']}){limit}",
        "remedy": rf"\b{phrase['upgrades']}(?: [a-z-]+){{1,3}}? {is_needed}|\b{phrase['changes']} {is_needed}"
        rf"|\b{phrase['compelled']}{fillers} {phrase['changes']}\b|\b(?:needs?|use|choose|fit) {phrase['upgrades']}"
        rf"|\b{phrase['compelled']}{fillers} {phrase['adjusted']}(?=\.?$)",
        "negation": rf"{negator}{fillers}(?:\s+(?:an?|\w+(?=\s+$)))?\s+$",
    }
    return {name: re.compile(source, re.I) for name, source in sources.items()}


def _answers(text: str) -> Iterator[Decision]:
    for pattern in (_YES_OR_NO, _TRAILING_YES_OR_NO):
        for match in pattern.finditer(text):
            yield Decision(*match.span(1), match[1].lower() == "yes")


def _candidates(text: str) -> Iterator[Decision]:
    for key, favourable in (("favourable", True), ("unfavourable", False)):
        for match in _pattern("marks", key).finditer(text):
            yield Decision(*match.span(), favourable)
        for match in _pattern("adjectives", key).finditer(text):
            if _is_predicate(text, *match.span()):
                yield Decision(*match.span(), favourable)
        for match in _pattern("verbs", key).finditer(text):
            if _is_a_judging_verb(text, match):
                yield Decision(*match.span(), favourable)
    for match in _pattern("verbs", "closing").finditer(text):
        before = _words_before(text, match.start())
        is_verb = match[0].lower() != "work" or any(word.endswith(("not", "n't", "will", "would")) for word in before)
        is_verb = is_verb and before[-1:] not in (["a"], ["the"])
        if before and is_verb and re.match(r"\s*(?:[.,;!(]|$|(?:for|here|with|fine)\b)", text[match.end() :]):
            yield Decision(*match.span(), True)
    for match in _TOO.finditer(text):
        yield Decision(*match.span(), False)
    yield from _phrased(text)


def _is_a_judging_verb(text: str, match: re.Match[str]) -> bool:
    verb, before, after = match[0].lower(), _words_before(text, match.start()), text[match.end() :]
    if verb.endswith(" the") and before:
        return False  # Only "Accept the layer" is a verdict.
    if verb.startswith(("fit", "pass")) and re.match(r" \$?\d", after):
        return False  # "A node fits 17 pods" and "the jet passes 2 L/s" state amounts.
    if verb == "passed" and re.match(r" (?:an?|its)(?: [a-z-]+){1,4} (?:test|inspection|exam)\b", after):
        return False  # A fact on record.
    if verb == "fit" and before in ([], ["so"]) and re.match(r" (?:an?|the|one|two) ", after):
        return False  # "Fit a 50 A breaker" is an instruction.
    return not before or before[-1] not in _entries("context", "determiners") or _is_pronoun(before, verb)


def _phrased(text: str) -> Iterator[Decision]:
    def matches(*names: str) -> Iterator[re.Match[str]]:
        return (match for name in names for match in _composed()[name].finditer(text))

    yield from (Decision(*match.span(), not _denies(match[1])) for match in matches("use", "duty"))
    yield from (Decision(*match.span(), _denies(match[0])) for match in matches("mishap", "harm"))
    yield from (Decision(*match.span(), "positive" in match[0].lower()) for match in matches("margin"))
    yield from (Decision(*match.span(), True) for match in matches("unchanged", "inside"))
    yield from (Decision(*match.span(), False) for match in matches("outside"))
    for match in matches("supplied", "borne", "wants", "lacks"):
        if not _has_a_source_as_subject(text, match.start()):
            yield Decision(*match.span(), not match[0].lower().startswith(("lack", "does")))
    for match in matches("exceeded"):
        # The negation is read afterwards. To exceed a minimum is to meet it.
        yield Decision(*match.span(2), bool(match[1]))


def _denies(words: str) -> bool:
    return bool(re.search(r"(?i)not\b|n['’]t|unable", words))


def _implied(text: str) -> Iterator[Decision]:
    """A verdict given with no verdict word. It is the last thing that its sentence says, and has no figure."""
    candidates = [*_feats(text)]
    for match in _composed()["past_limit"].finditer(text):
        if not _has_a_figure(text):
            candidates.append(Decision(*match.span(), bool(match[1]) != _denies(match[0])))
    for match in _composed()["remedy"].finditer(text):
        is_waived = _denies(match[0]) or {"no", "not"} & set(_words_before(text, match.start()))
        candidates.append(Decision(*match.span(), bool(is_waived), is_a_remedy=not is_waived))
    for each in candidates:
        clause = _clause_before(text, each.start) + text[each.start :]
        is_a_ground = _pattern("context", "reasons").search(text[: each.start]) and "," not in text[: each.start]
        goes_on = re.search(r"[,;:]", without_citations(text)[each.end :])
        is_conditional = _pattern("context", "conditions").search(text) or _PROVISO.search(text)
        if not (goes_on or is_a_ground or is_conditional or _has_a_figure(clause)) and _is_asserted(text, each):
            yield each


def _feats(text: str) -> Iterator[Decision]:
    """What a thing can or cannot do, as opposed to what a calculation or its author can."""
    for match in (*_composed()["fit_to"].finditer(text), *_composed()["will_do"].finditer(text)):
        subject, verb = _words_before(text, match.start()), match.groupdict().get("verb", match[0].split()[-1]) or ""
        is_a_thing = bool(subject) and subject[0] in ("the", "it", "they", "this", "your") and len(subject) <= 5
        if not is_a_thing or not _calculation_stems("talk").isdisjoint(map(stem, subject)):
            continue
        is_a_mishap = _pattern("phrases", "mishaps").fullmatch(verb) or _pattern("phrases", "harms").search(subject[-1])
        if "verb" not in match.groupdict() or stem(verb) not in _calculation_stems("acts", "comparisons"):
            yield Decision(*match.span(), _denies(match[0]) == bool(is_a_mishap), verb or "can")


@cache
def _calculation_stems(*names: str) -> frozenset[str]:
    return frozenset(stem(word) for name in names for word in word_lists("narration")[name].split())


def _has_a_figure(text: str) -> bool:
    return bool(re.search(r"(?<![\w.])\d", without_citations(text)))


def _has_a_source_as_subject(text: str, verb: int) -> bool:
    """As in "E2 gives the required area", which reports and does not judge."""
    subject = _clause_before(text, verb)
    return any(not subject[found.end :].strip(" )]") for found in find_citations(subject)) or bool(
        _composed()["of_method"].search(subject)
    )


def _is_on_the_method(text: str, decision: Decision) -> bool:
    """As in "within the validity range" and "the formula may be used"."""
    wording, before = text[decision.start : decision.end].lower(), _clause_before(text, decision.start)
    if wording.endswith(("range", "limits", "bounds")):
        after = re.match(r"(?:'s)?(?: (?:of|in|for|given|stated)(?: [\w\[\]]+){1,3})?", text[decision.end :])
        about = _composed()["of_method"].search(wording + (after[0] if after else ""))
        # "The limits of E2" are as likely to be the design's.
        return bool(about and not re.match(r"limits \w+ \W?(?:evidence|item|source|e ?\d|\d)", about[0], re.I))
    if re.match(r"(?i) the conditions? (?:of|in|for)\b", text[decision.end :]):
        return True
    if wording.endswith("be used"):
        return bool(_composed()["of_method"].search(before))
    return wording in ("met", "satisfied", "fulfilled") and bool(re.search(r"(?i)\bconditions? (?:of|for)\b", before))


def _is_pronoun(before: list[str], verb: str) -> bool:
    """In "this passes" and "each meets" the determiner is the subject."""
    return before[-1] in ("this", "each", "one", "first", "second") and verb.lower().endswith(("s", "ed"))


def _clause_before(text: str, offset: int) -> str:
    breaks = [match.end() for match in _CLAUSE_BREAK.finditer(text, max(0, offset - 300), offset)]
    return text[breaks[-1] if breaks else max(0, offset - 300) : offset]


def _words_before(text: str, offset: int) -> list[str]:
    return _WORD.findall(_clause_before(text, offset).lower().replace("’", "'"))


def _is_predicate(text: str, start: int, end: int) -> bool:
    word, before = text[start:end].lower(), _words_before(text, start)
    if not text[:start].strip() and word in ("ok", "okay", "alright", "all right", "good", "fine"):
        return not re.match(r"\s*,|\s+(?:so|let|morning|afternoon|luck|\w+\s*\d)", text[end:]) and _stands_alone(
            text, end
        )
    governing = [earlier for earlier in before if earlier not in ("not", "a", "an", "more", "than", "no")]
    while governing and governing[-1] in _entries("context", "fillers") - _entries("context", "copulas"):
        governing.pop()
    after_copula = bool(governing) and governing[-1] in _entries("context", "copulas")
    if word in ("allowed", "allowable", "permitted", "permissible", "achieved", "accepted", "appropriate"):
        labels_a_value = re.match(r"\s*[:=]\W*\d" if before else r"[^,;]*[:=]\W*\d", text[end:])
        labels_a_value = labels_a_value or re.match(r" (?:up to )?\d", text[end:])  # "It is allowed 6 starts."
        return (after_copula or not before) and _stands_alone(text, end) and not labels_a_value
    if _stands_alone(text, end):
        return not before or before[-1] not in _entries("context", "determiners")
    # "has sufficient capacity" is a verdict; "has a safe working load of" and "is fine sand" are names.
    return after_copula and word not in ("safe", "fine", "good", "met")


def _stands_alone(text: str, end: int) -> bool:
    following = re.match(r"\s+([A-Za-z]+)", text[end:])
    return following is None or following[1].lower() in _entries("context", "followers")


def _with_negation(text: str, decision: Decision) -> Decision:
    clause = _clause_before(text, decision.start)
    negation = _composed()["negation"].search(clause)
    if negation:
        return Decision(decision.start - len(clause) + negation.start(), decision.end, not decision.favourable)
    subject = re.split(r"\b(?:and|while|whereas)\b", clause.lower())[-1].split()
    while subject and subject[0] in _entries("context", "fillers"):
        subject.pop(0)
    if subject and subject[0] in _entries("context", "negative_subjects"):
        return Decision(decision.start, decision.end, not decision.favourable)
    return decision


def _is_asserted(text: str, decision: Decision) -> bool:
    # In "so that passes", "that" is the subject.
    clause = _pattern("context", "avowals").sub("", _clause_before(text, decision.start))
    if _pattern("context", "conditions").search(clause.removesuffix("that ")) or _PROVISO.search(clause):
        return False
    words = _words_before(text, decision.start)
    while words and words[-1] in _entries("context", "fillers"):
        words.pop()
    if not words:
        return True
    if words[-1] in _entries("context", "relatives"):
        # With a noun before it, the relative picks one thing out; after a comma or alone it comments.
        return len(words) == 1 or words[-2] in ("and", "so", "then", "therefore")
    if words[-1] == "to":
        return len(words) > 1 and words[-2] in ("found", "shown", "deemed", "considered", "judged", "appears", "seems")
    if words[-1] == "should":
        return decision.favourable
    return words[-1] not in _entries("context", "duty_modals")


def _without_overlaps(found: list[Decision]) -> tuple[Decision, ...]:
    kept: list[Decision] = []
    for decision in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or decision.start >= kept[-1].end:
            kept.append(decision)
    return tuple(kept)
