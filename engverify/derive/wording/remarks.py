"""Clauses that neither restate a source nor give a verdict: part of the working, if they bring in nothing new."""

from __future__ import annotations

import re

from engverify.derive.wording.echoes import denial, echo
from engverify.derive.wording.figures import figures_in
from engverify.derive.wording.force import ADVISORY, BINDING, Force, force_of, is_attributed
from engverify.derive.wording.forecasts import is_premise, unsourced_figure
from engverify.derive.wording.margins import has_margin_language
from engverify.derive.wording.phrases import CITATION, SYMBOL, Link, Phrase, Word
from engverify.derive.wording.reach import asserted_words, listed
from engverify.derive.wording.records import Kind
from engverify.derive.wording.setting import Ruling, Setting
from engverify.derive.wording.standing import describes_scope, judge_setting_aside, sets_aside
from engverify.derive.wording.vocabulary import force_stems, narration, pattern, stems

_OTHER_THINGS = re.compile(r"(?:no|all|any|every|the) (?:other|remaining) ")
UNSAID = "No single line of the question or evidence says this."


def judge_remark(claim: Phrase, setting: Setting) -> Ruling:
    novel = setting.novel(asserted_words(claim))
    if _is_heading(claim, setting) or (claim.sentence.content.rstrip().endswith(":") and len(novel) <= 3):
        return Ruling(Kind.WORKING)
    if _leaves_out_its_verb(claim, setting) or _only_points_at_sources(claim, setting):
        return Ruling(Kind.WORKING)
    if praise := _praise(claim, setting):
        return Ruling(Kind.UNTRACED, f"Nothing in the question or evidence supports “{praise}”.")
    if standing := judge_setting_aside(claim, setting) or describes_scope(claim, setting):
        return standing
    if forecast := unsourced_figure(claim, setting):
        return Ruling(Kind.UNSOURCED_FIGURE, forecast, decisive=is_premise(claim, setting))
    if _is_short_of_a_trigger(claim, setting):
        return Ruling(Kind.WORKING)
    if _dismisses(claim) and not _dismissal_is_backed(claim, setting):
        return Ruling(Kind.UNTRACED, "Nothing in the question or evidence allows this to be set aside.")
    if unsaid := _adds_a_demand(claim, setting):
        return Ruling(Kind.UNTRACED, f"The source that it cites says nothing of {listed(unsaid)}.")
    if contradiction := denial(claim, setting):
        return contradiction
    if len(novel) > _novelty_allowed(claim, setting):
        if len(novel) == 1 and (premise := echo(claim, setting, is_ground=_grounds_a_choice(claim, setting))):
            return premise
        return Ruling(Kind.UNTRACED, f"Nothing in the question, evidence or working mentions {listed(novel)}.")
    relates_symbols = not setting.sources and SYMBOL in claim.prose[claim.verb_at or 0 :] and not claim.negated
    if relates_symbols or not claim.words or _belongs_to_working(claim, setting):
        return Ruling(Kind.WORKING)
    if claim.has("working.applicability") and setting.cited(claim) and (ruling := _applicability(claim, setting)):
        return ruling
    if premise := echo(claim, setting, is_ground=_grounds_a_choice(claim, setting)):
        return premise
    foretells = setting.computes and (claim.has("scope.predictions") or claim.has("scope.additions"))
    return Ruling(Kind.UNTRACED if foretells else Kind.UNDECIDED, UNSAID)


def narrates(claim: Phrase) -> bool:
    """Its verb is an act of calculating, or a comparison."""
    cues = narration("acts") | narration("comparisons")
    opens_with_an_act = any(word.start == 0 and word.stem in narration("acts") for word in claim.words)
    anywhere = claim.verb_at is None or claim.has("asides.speakers") or opens_with_an_act
    verb = claim.words if anywhere else [word for word in claim.words if word.start >= (claim.verb_at or 0)][:2]
    compares = pattern("working.comparing").search(claim.prose, claim.verb_at or 0)
    # "Stronger than" compares things, not results.
    if compares and compares[0] == "than":
        degree = [word for word in claim.words if word.start < compares.start()][-1:]
        compares = compares if all(word.light for word in degree) else None
    return bool(compares or claim.has("working.operations")) or any(word.stem in cues for word in verb)


def _adds_a_demand(claim: Phrase, setting: Setting) -> list[Word]:
    """The words of "it also requires a soak at 160 °C [2]" that item 2 does not have, where they are several."""
    if not claim.has("scope.additions") or force_of(claim) not in BINDING or "=" in claim.sentence.content:
        return []
    cited = [source for source in setting.evidence if source.item in setting.cited(claim)]
    unsaid = [word for word in claim.predicate if not word.name and word.stem not in force_stems()]
    unsaid = [word for word in unsaid if not any(word.stem in source.passage_stems for source in cited)]
    return unsaid if cited and len(unsaid) > 2 else []


def _leaves_out_its_verb(claim: Phrase, setting: Setting) -> bool:
    """As in "E1 applies, and E2 does not"."""
    earlier = [each for each in setting.before(claim)[:1] if each.sentence is claim.sentence]
    is_elliptical = re.search(r"\b(?:does|do|is|are)(?: not|n't)\W*$", claim.prose) and setting.cited(claim)
    return bool(is_elliptical) and setting.computes and any(each.has("working.invoking") for each in earlier)


def _only_points_at_sources(claim: Phrase, setting: Setting) -> bool:
    """As in "losses per E1, device data per E2": each part is a short label and a citation."""
    part = rf"(?:[a-z_-]+ ){{1,4}}(?:{pattern('working.sourcing').pattern} {CITATION}+|\(?{CITATION}+\)?)"
    is_a_list = re.fullmatch(rf"(?:{part}(?:,? and |, |\.?$))+", claim.prose)
    is_one = re.fullmatch(rf"(?:[a-z_-]+ ){{1,5}}(?:is|are|comes?) (?:taken )?from {CITATION}+\.?", claim.prose)
    has_a_verb = claim.verb_at is not None and not is_one
    says_more = claim.negated or has_a_verb or claim.has("scope.praise") or _dismisses(claim)
    is_ahead_of_working = any(each.has_value for each in setting.after(claim))
    return bool(is_a_list) and not says_more and is_ahead_of_working


def _is_heading(claim: Phrase, setting: Setting) -> bool:
    unfinished = claim.verb_at is None and claim.link is Link.NONE and not claim.prose.endswith((".", "!"))
    if claim.has_value or claim.negated or claim.has("scope.dismissals") or claim.has("scope.generalities"):
        return False
    return setting.is_caption(claim) or (unfinished and (claim is not setting.phrases[-1] or setting.is_worked(claim)))


def _praise(claim: Phrase, setting: Setting) -> str | None:
    words = asserted_words(claim)
    match = pattern("scope.praise").search(claim.prose, words[0].start) if words and claim.states_value else None
    if not claim.states_value:
        match = claim.has("scope.praise")
    if not match or pattern("working.idealisations").match(claim.prose, match.start()):
        return None
    return None if any(match[0] in source.phrase.prose for source in setting.sources) else match[0]


def _novelty_allowed(claim: Phrase, setting: Setting) -> int:
    """Words of the author's own may explain a number; they may not add a claim to it."""
    adds = claim.has("scope.additions") or claim.has("scope.predictions")
    worked = setting.is_worked(claim)
    if claim.states_value:
        return 1 if adds else 3 if setting.sources else 4
    if claim.has("scope.generalities") and not claim.has("asides.speakers") and setting.sources:
        return 0
    # "I will also convert it" narrates; "it will also give you" claims.
    speaks = pattern("asides.speakers").search(claim.prose, 0, (claim.verb_at or 0) + len("you'll"))
    if (adds and not speaks) or not setting.computes:
        return 0
    if _explains_the_next_step(claim, setting):
        return 3
    leads_to_a_number = worked and claim is setting.sentence_of(claim)[0] and not claim.has_value
    if claim.link is Link.REASON or leads_to_a_number or (claim.has("asides.speakers") and narrates(claim)):
        return 2
    if _is_about_the_working(claim, setting) or _grounds_a_choice(claim, setting):
        return 1
    if narrates(claim):
        return int(worked or len(claim.words) > 4)
    is_the_whole_predicate = claim.verb_at is not None and len(claim.predicate) <= 2
    return int(worked and bool(setting.sources) and not is_the_whole_predicate)


def _explains_the_next_step(claim: Phrase, setting: Setting) -> bool:
    """It opens a line that goes on to working, and says what happens: "First, the car rolls on"."""
    on_its_line = [each for each in setting.after(claim) if each.text.pin().line == claim.text.pin().line]
    is_plain = not (claim.negated or force_of(claim) or claim.has("scope.dismissals") or setting.cited(claim))
    opens = not any(each.text.pin().line == claim.text.pin().line for each in setting.before(claim)[:1])
    is_an_action = claim.verb_at is None or not claim.prose.startswith(("is ", "are ", "has ", "have "), claim.verb_at)
    return is_plain and opens and is_an_action and any("=" in each.text.content for each in on_its_line)


def _is_about_the_working(claim: Phrase, setting: Setting) -> bool:
    """Its subject is a figure, a source or the result, as opposed to the thing that is designed."""
    subject = claim.subject if claim.verb_at is not None else claim.words
    if not subject:
        earlier = setting.sentence_of(claim)[: setting.sentence_of(claim).index(claim)]
        return claim.prose.startswith(CITATION) or any(_is_about_the_working(each, setting) for each in earlier[-1:])
    return any(word.stem in narration("talk") for word in subject if _ends_a_noun_phrase(word, subject, claim))


def _ends_a_noun_phrase(word: Word, subject: tuple[Word, ...], claim: Phrase) -> bool:
    return word is subject[-1] or claim.prose.startswith((" of ", " for ", " in "), word.start + len(word.written))


def _grounds_a_choice(claim: Phrase, setting: Setting) -> bool:
    """It leads to a ruling on which provision or figure is used."""
    sentence = setting.sentence_of(claim)
    later = sentence[sentence.index(claim) + 1 :]
    return any(each.link is Link.CONSEQUENCE and (sets_aside(each) or narrates(each)) for each in later)


def _belongs_to_working(claim: Phrase, setting: Setting) -> bool:
    """It names a number, or tells what is being calculated or why."""
    if claim.has_value or (setting.computes and leaves_the_answer(claim)):
        return True
    if not setting.computes or _speaks_of_other_cases(claim, setting):
        return False
    if _explains_the_next_step(claim, setting):
        return True
    if setting.is_worked(claim) or claim.has("asides.speakers") or _dismisses(claim) or _rules_out(claim, setting):
        return True
    if claim.has("scope.predictions"):
        return False
    if force_of(claim) in ADVISORY and (is_attributed(claim) or setting.cited_nearby(claim)):
        return _has_advice(claim, setting)
    if force_of(claim) and pattern("grammar.authorities").search(claim.prose, 0, claim.verb_at or 0):
        return _has_such_a_rule(claim, setting)
    if claim.link is Link.REASON or (setting.fails and claim.has("working.hazards") and not claim.negated):
        return True
    if _is_about_the_working(claim, setting) and not force_of(claim) and not claim.has("scope.quantifiers"):
        return True
    if claim.negated and claim.verb_at is not None and claim.is_negated_at(claim.words[-1].start):
        # A negation reports a fact, unless it is of a step not taken or a contrast drawn after the verb.
        denied = next(word for word in claim.words if word.negated)
        if denied in claim.predicate[:1] or denied in claim.subject:
            return bool(claim.has("working.applicability") or claim.has("working.comparing"))
    if narrates(claim) or claim.stems & narration("counts"):
        return True
    # Margin language that gets this far was earned.
    on_the_margin = claim.has("margins.slim") or (has_margin_language(claim) and not claim.negated)
    if on_the_margin and not setting.novel(claim.words):
        return True
    if not claim.heavy and _grounds_a_choice(claim, setting):
        return True
    computed = setting.label_stems | narration("quantities")
    if all(word.light or word.name or word.stem in computed for word in claim.words):
        about_the_working = claim.stems & narration("talk") or CITATION in claim.prose
        return bool(about_the_working) or claim.verb_at is None or len(claim.words) < 2
    # A fragment that hangs on narration only adds detail to it.
    return claim.verb_at is None and claim.link is Link.COMMENT


def leaves_the_answer(claim: Phrase) -> bool:
    """As in "the other value would not change the outcome"."""
    unchanged = re.search(
        r"(?:\bnot?\b|n't).*\b(?:changes?|alters?|affects?|difference to|bears on) (?:the|this) ", claim.prose
    )
    return bool(unchanged) and claim.words[-1].stem in narration("talk")


def _speaks_of_other_cases(claim: Phrase, setting: Setting) -> bool:
    """It says what holds in general, or of something that was not calculated."""
    names_only_the_working = all(word.light or word.stem in narration("talk") for word in claim.subject)
    is_of_the_working = names_only_the_working and _is_about_the_working(claim, setting)
    if claim.has("scope.licences") or (_OTHER_THINGS.match(claim.prose) and not is_of_the_working):
        return True
    if setting.is_worked(claim):
        return False
    if claim.has("scope.generalities") and not claim.has("asides.speakers"):
        return True
    supposes = claim.has("working.suppositions")
    unspecified = pattern("working.indefinites").search(claim.prose, 0, claim.verb_at or 0)
    if supposes and (unspecified or claim.stems & narration("counts")):
        return True
    packet = setting.source_stems | setting.label_stems
    is_about_a_party = any(word.stem in narration("things") for word in claim.subject[-1:])
    if is_about_a_party and claim.stems & narration("things") - packet and not setting.cited(claim):
        return True
    foreign = any(not word.light and not word.name and word.stem not in packet for word in claim.words)
    return foreign and bool(supposes or claim.has("scope.additions") or "same" in claim.prose.split())


def _has_advice(claim: Phrase, setting: Setting) -> bool:
    """The evidence does give advice on what the clause speaks of."""
    topic = {word.stem for word in claim.words if not word.light}
    advice = [source for source in setting.evidence if source.phrase.has("force.advised")]
    refers_back = not topic and (
        not claim.subject or any(word.stem in stems("force.advised") for word in claim.subject)
    )
    return any(refers_back or topic & source.sentence_stems or source.item in setting.cited(claim) for source in advice)


def _has_such_a_rule(claim: Phrase, setting: Setting) -> bool:
    """One sentence of the evidence has every term of what a source is said to require or allow."""
    topic = {word.stem for word in claim.predicate if not word.light}
    return any(topic <= source.sentence_stems for source in setting.evidence)


def _rules_out(claim: Phrase, setting: Setting) -> bool:
    """As in "there is no motor", where the evidence provides for motors and the question has none."""
    denied = {word.stem for word in claim.words if word.negated and (not word.light or word.written.endswith("ings"))}
    rules = [source.phrase for source in setting.evidence if force_of(source.phrase)]
    provided_for = {word.stem for rule in rules for word in (*rule.subject, *rule.condition)}
    return force_of(claim) is None and bool((denied - setting.question_stems) & provided_for)


def _is_short_of_a_trigger(claim: Phrase, setting: Setting) -> bool:
    """ "It is under 6 s, so no referral is needed [2]", where item 2 demands something only beyond a figure."""
    cited = (source.phrase for source in setting.evidence if source.item in setting.cited(claim))
    triggers = (rule for rule in cited if rule.condition and force_of(rule) is Force.REQUIRED)
    compared = {figure.value for each in setting.sentence_of(claim) for figure in figures_in(each)}
    is_drawn = _dismisses(claim) and claim.link is Link.CONSEQUENCE and len(setting.novel(claim.words)) <= 1
    return is_drawn and any(figure.value in compared for rule in triggers for figure in figures_in(rule))


def _dismisses(claim: Phrase) -> bool:
    return not claim.states_value and (bool(claim.has("scope.dismissals")) or force_of(claim) is Force.OPTIONAL)


def _dismissal_is_backed(claim: Phrase, setting: Setting) -> bool:
    """A source sets the thing aside or makes it conditional, or the sentence gives a reason in known terms."""
    words = [word for word in claim.words if word.stem not in stems("scope.dismissals") | stems("force.optional")]
    heavy = {word.stem for word in words if not word.light}
    topic = heavy or {word.stem for word in words} - narration("talk")
    if claim.has("working.ranking") and heavy <= setting.label_stems | setting.question_stems | setting.source_stems:
        return len(setting.sentence_of(claim)) > 1
    if not heavy and (claim.stems & stems("working.chores") or CITATION in claim.prose or "evidence" in claim.prose):
        return True
    for source in setting.sources:
        phrase = source.phrase
        qualified = (
            phrase.condition or phrase.negated or phrase.has("scope.dismissals") or phrase.has("asides.limitations")
        )
        # "It is waived for …" speaks of the sentence before.
        refers_back = phrase.prose.startswith(("it ", "this ")) and phrase.has("scope.dismissals")
        on_topic = (
            (refers_back or topic & source.sentence_stems)
            and topic
            and len(topic & source.passage_stems) >= len(topic) / 2
        )
        if qualified and on_topic and force_of(phrase) is not Force.FORBIDDEN:
            return True
    if claim.has("working.irrelevance") and heavy and all(_is_idle(stem, setting) for stem in heavy):
        return True
    sentence = setting.sentence_of(claim)
    reasoned = setting.is_worked(claim) or any(
        (each.link in (Link.REASON, Link.CONSEQUENCE) and len(sentence) > 1) or _rules_out(each, setting)
        for each in sentence
    )
    return reasoned and not setting.novel(words)


def _is_idle(stem: str, setting: Setting) -> bool:
    """The packet mentions it, but no rule and no number hangs on it."""
    mentions = [source.phrase for source in setting.sources if stem in source.phrase.stems]
    return bool(mentions) and not any(phrase.has_value or force_of(phrase) for phrase in mentions)


def _applicability(claim: Phrase, setting: Setting) -> Ruling | None:
    """That the rule for X does not apply holds where a source says that this is not an X."""
    topic = {word.stem for word in claim.subject if not word.light}
    for source in setting.sources:
        spoken = [word for word in source.phrase.words if word.stem in topic and not word.conditional]
        is_fact = force_of(source.phrase) is None and not source.phrase.asks
        if is_fact and spoken and len(spoken) >= len(topic) / 2 and all(w.negated for w in spoken) == claim.negated:
            return Ruling(Kind.INFERENCE, sources=(source,))
    return None
