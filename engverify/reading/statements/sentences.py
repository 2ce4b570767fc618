"""One sentence: its notation, its words, and how they divide into clauses and conditions."""

from __future__ import annotations

import re
from bisect import bisect_left
from dataclasses import replace

from engverify.model.errors import InputError
from engverify.model.expressions import Span, Symbol, literal, numbers
from engverify.model.packet import Evidence
from engverify.model.pins import Text
from engverify.model.statements import Cue, Sentence, Verdict, Word
from engverify.notation.plain import plain
from engverify.notation.runs import Run, find_runs
from engverify.notation.unit_text import Vocabulary, read_unit
from engverify.reading.citations import Kind, cited_items, find_citations
from engverify.reading.decisions import find_decisions
from engverify.reading.statements.cues import RELATIONS, find_cues, find_labels, find_words, function_words, inside
from engverify.reading.statements.mentions import read_mentions
from engverify.reading.statements.phrasing import with_worded_quantities

MAX_SENTENCE_LENGTH = 20_000
_BARE_REFERENCE = re.compile(r"(?<=[A-Za-z]{2} )\((\d)\)(?! ?[-+×*/^=(])")
_CLAUSE_BREAK = re.compile(r"[;→—]|, |(?<= )[-–](?= )|\b(?:and|but|so|while|whereas|because|since)\b")


def read_sentence(
    text: Text, vocabulary: Vocabulary, evidence: tuple[Evidence, ...], *, states_formulas: bool
) -> Sentence:
    try:
        return _read(text, vocabulary, evidence, states_formulas)
    except InputError as error:
        raise InputError(f"{text.pin().file}:{text.pin().line}: {error}") from None


def _read(text: Text, vocabulary: Vocabulary, evidence: tuple[Evidence, ...], states_formulas: bool) -> Sentence:
    if len(text.content) > MAX_SENTENCE_LENGTH:
        raise InputError(f"The sentence is longer than the limit of {MAX_SENTENCE_LENGTH:,} characters.")
    citations = [(c.start, c.end) for c in find_citations(text.content) if c.kind is not Kind.DESIGNATION]
    # The "in" of "5 in E2" is no inch.
    citations = [
        (start - len("in ") * bool(re.search(r"\d in $", text.content[:start]) and text.content[start].isalpha()), end)
        for start, end in citations
    ]
    if evidence:
        citations += [
            match.span() for match in _BARE_REFERENCE.finditer(text.content) if int(match[1]) <= len(evidence)
        ]
    written = plain(_masked(text.content, citations, "§"))
    labels = _labels(written.text, vocabulary)
    notation = _masked(written.text, [label.span for label in labels if " " in written.text[slice(*label.span)]], "§")
    runs = find_runs(notation, vocabulary, function_words())
    maths = [run for run in runs if _is_maths(run, notation)]
    prose = _masked(notation, [span for run in maths for span in _notation_spans(run, notation)], "#")
    cues = find_cues(prose)
    labels = [label for label in labels if not inside(label.span[0], [run.span for run in maths])]
    sentence = Sentence(
        text,
        written.text,
        written.origins,
        words=find_words(prose, labels, cues),
        cues=cues,
        clauses=_clauses(prose),
        conditions=_conditions(prose, cues),
        verdicts=_verdicts(text.content, written.origins, prose),
        unreadable=tuple(run.span for run in maths if run.chain is None),
        units_named=tuple(
            found[0]
            for match in re.finditer(r"\bin (?!§)", prose)
            if (found := read_unit(written.text, match.end(), vocabulary))
        ),
        cited=frozenset(item.number for item in cited_items(text.content, evidence)) if evidence else frozenset(),
    )
    readable = with_worded_quantities([run for run in maths if run.chain], sentence, prose, vocabulary)
    return replace(sentence, mentions=read_mentions(readable, sentence, prose, vocabulary, states_formulas))


def _verdicts(source: str, origins: tuple[int, ...], prose: str) -> tuple[Verdict, ...]:
    """In "cannot deliver it within their limits" the denial governs the rest of its clause."""
    verdicts: list[Verdict] = []
    for found in find_decisions(source):
        span = bisect_left(origins, found.start), bisect_left(origins, found.end)
        clause_start = max(start for start, _ in _clauses(prose) if start <= span[0])
        conveys = prose[slice(*span)].lower() in ("passes", "pass") and re.match(r" (?:about )?#", prose[span[1] :])
        if not conveys and not (
            found.favourable and verdicts and not verdicts[-1].favourable and verdicts[-1].span[0] >= clause_start
        ):
            is_denied = bool(
                re.search(r"\b(?:cannot|can't|will not|won't|unable to) [a-z]+ .", prose[clause_start : span[0]])
            )
            verdicts.append(Verdict(span, found.favourable and not is_denied))
    return tuple(verdicts)


def _masked(text: str, spans: list[Span], mark: str) -> str:
    for start, end in spans:
        text = text[:start] + mark.ljust(end - start) + text[end:]
    return text


def _labels(text: str, vocabulary: Vocabulary) -> list[Word]:
    def measures_something(label: Word) -> bool:
        following = re.match(r" ?([^\W\d]+|[%°])", text[label.span[1] :])
        ends_in_digit = text[label.span[1] - 1].isdigit() and " " in text[slice(*label.span)]
        return ends_in_digit and bool(following and following[1] != "in" and vocabulary.units.knows(following[1]))

    return [label for label in find_labels(text) if not measures_something(label)]


def _is_maths(run: Run, text: str) -> bool:
    """Names side by side, such as "USB mode" or "A/B", are prose."""
    has_sign = bool(re.search(r"[=≈≡<>≤≥≠×*·^√+]", text[slice(*run.span)]))
    if run.chain is None:
        return has_sign or bool(re.search(r"(?<![\w.])\d", text[slice(*run.span)]))
    if any(numbers(link) for link in run.chain.links) or has_sign:
        return True
    return " / " in text[slice(*run.span)] or (
        bool(re.search(r"[_(]|[^\x00-\x7f]", text[slice(*run.span)]))
        and ("/" in text[slice(*run.span)] or " - " in text[slice(*run.span)])
    )


def _notation_spans(run: Run, text: str) -> list[Span]:
    """The run without a worded left side, whose words still name it: `Motor contribution = …`."""
    head = run.chain.links[0] if run.chain else None
    is_worded = isinstance(head, Symbol) and re.fullmatch(r"[A-Za-z][a-z -]{3,}", head.name) and not literal(head)
    return [(head.span[1], run.span[1])] if head and is_worded and head.span[1] < run.span[1] else [run.span]


def _clauses(prose: str) -> tuple[Span, ...]:
    depth, starts = 0, [0]
    for match in re.finditer(rf"[()\[\]]|{_CLAUSE_BREAK.pattern}", prose):
        depth = max(0, depth + (match[0] in ("(", "[")) - (match[0] in (")", "]")))
        if (
            not depth
            and match[0] not in (")", "]")
            and re.search(r"[\w#]", prose[starts[-1] + 3 * bool(starts[-1]) : match.start()])
        ):
            starts.append(match.start())
    return tuple(zip(starts, [*starts[1:], len(prose) + 1], strict=True))


def _conditions(prose: str, cues: tuple[Cue, ...]) -> tuple[Span, ...]:
    verbs = [cue.span for cue in cues if cue.kind in ("verb", "stating")]
    found: list[Span] = []
    for cue in cues:
        start, after = cue.span
        if (
            cue.kind == "preposition"
            and prose[start:after].lower() == "to"
            and not re.search(r"(?:appl\w+|only) $", prose[:start])
        ):
            continue
        if (
            cue.kind == "preposition"
            and prose[start:after].lower() == "with"
            and start > 2
            and not re.match(r"(?: an?)? # +[a-z]", prose[after:])
        ):
            continue
        if (
            cue.kind == "preposition"
            and prose[start:after] == "for"
            and any(c.kind == "checked_for" and c.span[0] < start for c in cues)
        ):
            continue
        if (
            cue.kind == "preposition"
            and any(c.kind in RELATIONS and c.span[0] == after + 1 for c in cues)
            and any(end < start for _, end in verbs)
            and prose[start:after] in ("at", "to")
        ):
            continue
        if cue.kind == "subordinator":
            opens_sentence = not re.search(r"[\w#]", prose[max(0, prose.rfind(";", 0, start)) : start])
            ending = r";|:|, (?!\w+ or\b)" if opens_sentence else r";|, (?:and|but|or|then|so)\b"
        elif cue.kind == "preposition" or (cue.kind in RELATIONS and not _follows_verb(prose, start, verbs)):
            ending = r"[;:,]| (?:and|but|or) (?=\S*#|by|at |to )"
        else:
            continue
        stop = re.compile(ending).search(prose, after)
        end = stop.start() if stop else len(prose)
        if cue.kind != "subordinator":
            subject = (
                re.compile(r"(?<=\w) (?:the|it|an?) ").search(prose, after + len(" the "), end) if start < 2 else None
            )
            end = min([subject.start() if subject else end, *(verb for verb, _ in verbs if verb >= after)])
        found.append((start, end))
    return tuple(found)


def _follows_verb(prose: str, offset: int, verbs: list[Span]) -> bool:
    """ "shall not be less than" states a limit, where "in thicknesses up to" states a condition."""
    before = prose[:offset].rstrip()
    if re.search(r"(?:\b(?:of|to|and|not|never|nor|by|or|but)|:)$", before):
        return True
    return any(end <= offset and not re.search(r"[;,]", prose[end:offset]) for _, end in verbs)
