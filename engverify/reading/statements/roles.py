"""Settles which numbers of a source's sentence are values, and which are keys that say when a value applies.

Prepositions and conjunctions give a first reading. It is corrected here from how the numbers stand to each other.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from engverify.model.expressions import Number, Span, Symbol
from engverify.model.statements import Mention, Section, Sentence
from engverify.notation.dimensions import NONE
from engverify.notation.names import symbol_key
from engverify.notation.runs import is_symbol_like
from engverify.notation.unit_text import Vocabulary
from engverify.reading.statements.clauses import subordinate_clauses
from engverify.reading.statements.criteria import with_criteria
from engverify.reading.statements.cues import RELATIONS
from engverify.reading.statements.grammar import either, inside
from engverify.reading.statements.mentions import is_rate

_CASE_OPENS = re.compile(rf"\b{either('keys_an_assignment')} $", re.IGNORECASE)
_OPERATION = re.compile(rf"\b{either('before_operand')} $")
_BASIS = re.compile(r"\b(?:shall|must) be (?:sized|based) on (?:the |an? )?$")
_LIMITS_A_DEFINED_SYMBOL = re.compile(r", where \w is [^,;]* and is [a-z ]+$")
"""As in "where r is the frequency ratio and is greater than 1.41"."""
MULTIPLE = re.compile(r" times|(?<=%) of")
ALTERNATIVE = re.compile(rf"\b{either('alternative')}\b")
NEW_STATEMENT = re.compile(rf", {either('opens_new_statement')}\b")
_VERB_OF_VALUE = re.compile(rf" {either('after_subject')}\b")
_FIRM_LIMIT = re.compile(rf"\b{either('before_firm_limit')} .*\b{either('firm_comparators')} ")
_FIRM_AMOUNT = re.compile(rf"\b{either('before_firm_amount')} $")
_WORD_THEN_AND = re.compile(rf" [a-z]+ {either('list_joints')} ")
_MADE_VALID = re.compile(r"\b(?:shall|must)(?: not)? be valid for ")
_HYPHENATED = re.compile(r"[\d.]+-[a-z]+")
_PLURAL_BEFORE = re.compile(r"[^sui]s $")
LIST_JOINT = re.compile(rf",? (?:{either('list_joints')} )?")
_SYMBOL_LIMITED = re.compile(rf"(?<![\w'/])([^\W\d][\w']*)(?: {either('before_range')})* $")


def with_roles(section: Section, vocabulary: Vocabulary) -> Section:
    return replace(section, sentences=tuple(_Roles(sentence, vocabulary).settled() for sentence in section.sentences))


class _Roles:
    def __init__(self, sentence: Sentence, vocabulary: Vocabulary) -> None:
        self._sentence, self._text, self._vocabulary = sentence, sentence.plain, vocabulary
        self._mentions = list(sentence.mentions)

    def settled(self) -> Sentence:
        self._pair_lists()
        self._mark(self._is_named_case, is_key=True)
        self._mark(self._is_subject_of_key, is_key=True)
        self._mark(self._heads_an_entry, is_key=True)
        self._mark(self._is_subject_after_phrase, is_key=False)
        self._mark(self._limits_the_subject, is_key=True)
        self._mark(self._sizes_the_subject, is_key=True)
        self._mark(self._is_in_preamble, is_key=True)
        self._mark(self._is_what_is_laid_down, is_key=False)
        self._mark(self._has_an_alternative, is_key=False)
        self._mark(self._is_one_of_two_branches, is_key=False)
        self._mark(self._repeats_the_limit, is_key=False)
        self._mark(self._governs_nothing, is_key=False)
        self._mark(self._continues_condition, is_key=True)
        self._alternate()
        mentions = with_criteria(self._mentions, self._sentence)
        return replace(self._sentence, mentions=tuple(map(self._with_subject, mentions)))

    def _mark(self, test: Callable[[int], bool], *, is_key: bool) -> None:
        for index, mention in enumerate(self._mentions):
            if mention.is_key != is_key and not mention.options and not mention.is_tolerance and test(index):
                self._mentions[index] = replace(mention, is_key=is_key)

    def _kind(self, mention: Mention) -> object:
        """Equal for quantities that could be alternatives to each other."""
        if mention.number is None:
            return None
        return self._vocabulary.units.measure(mention.number.unit).dim if mention.number.unit else NONE

    def _gap_before(self, index: int) -> Span:
        return self._mentions[index - 1].span[1], self._mentions[index].span[0]

    def _values(self, start: int = 0, end: int | None = None) -> list[Mention]:
        return [mention for mention in self._mentions[start:end] if not mention.is_key and not _is_count(mention)]

    def _pair_lists(self) -> None:
        """ "1.05, 1.15 and 1.30 at 30, 40 and 50 °C" is a look-up, and no choice of sizes."""
        lists = [list(group) for options, group in groupby(self._mentions, lambda each: each.options) if options]
        keys = [group for group in lists if inside(group[0].span[0], self._sentence.conditions)]
        is_paired = len(lists) == 2 and len(keys) == 1 and len(lists[0]) == len(lists[1])
        labels = Counter(word.span for word in self._sentence.words if ":" in word.term)
        has_words = len(lists) == 1 and (self._sentence.has("respectively") or len(lists[0]) in labels.values())
        if is_paired or has_words:
            self._mentions = [
                replace(mention, options=0, is_key=any(mention in group for group in keys))
                if mention.options
                else mention
                for mention in self._mentions
            ]

    def _is_named_case(self, index: int) -> bool:
        """The `K = 1.5` of "0.64 at K = 1.5"."""
        mention = self._mentions[index]
        if mention.symbol == "pH" and not _is_range(mention) and len(self._values()) > 1:
            return True
        if mention.bound and mention.number and _LIMITS_A_DEFINED_SYMBOL.search(self._text, 0, mention.span[0]):
            return True
        is_assignment = mention.number is not None and mention.chain.relations == ("=",)
        return is_assignment and bool(_CASE_OPENS.search(self._text[: mention.span[0]])) and len(self._values()) > 1

    def _is_subject_of_key(self, index: int) -> bool:
        """The `h/b` of "for h/b up to 4"."""
        mention, later = self._mentions[index], self._mentions[index + 1 : index + 2]
        if mention.number or mention.chain.relations or not later or not (later[0].is_key and _is_range(later[0])):
            return False
        return any(start < mention.span[0] and later[0].span[0] < end for start, end in self._sentence.conditions)

    def _heads_an_entry(self, index: int) -> bool:
        """The 30 °C of "30 °C: 1.05"."""
        mention, later = self._mentions[index], self._mentions[index + 1 : index + 2]
        if not later or not mention.number or mention.chain.relations or self._kind(later[0]) == self._kind(mention):
            return False
        return self._text[slice(*self._gap_before(index + 1))] == ": "

    def _is_subject_after_phrase(self, index: int) -> bool:
        """The 1.3 of "for existing structures 1.3 may be used", and of "and on flatter slopes 1.3"."""
        mention = self._mentions[index]
        follows_noun = any(word.span[1] + 1 == mention.span[0] for word in self._sentence.words)
        is_like_a_value = all(self._kind(value) == self._kind(mention) for value in self._values())
        ends_branch = self._values(0, index) and _PLURAL_BEFORE.search(self._text[: mention.span[0]])
        stands_free = ends_branch or _VERB_OF_VALUE.match(self._text, mention.span[1])
        return follows_noun and is_like_a_value and bool(stands_free) and not _is_range(mention)

    def _limits_the_subject(self, index: int) -> bool:
        """As in "Spans of 6 m or less take 1.1", and "Work announced at least 72 h ahead does not count"."""
        mention, following = self._mentions[index], self._values(index + 1)
        if not _is_range(mention) or mention.chain.relations:
            return False
        if not following:
            before, after = (0, mention.span[0]), (mention.span[1], mention.clause[1])
            is_waived = self._sentence.has("negation", after) and self._sentence.has("verb", after)
            return is_waived and not self._sentence.has("verb", before) and not self._sentence.has("modal")
        is_one_clause = following[0].clause == mention.clause  # "…, and above 30 °C it is 1.2"
        start = mention.clause[0] if is_one_clause else self._text.rfind(";", 0, mention.span[0]) + 1
        is_subject = not self._sentence.has("verb", (start, mention.span[0]))
        return is_subject and self._sentence.has("verb", (mention.span[1], following[0].span[0]))

    def _sizes_the_subject(self, index: int) -> bool:
        """The 8 bytes of "An 8-byte frame takes 111 bits"."""
        mention, following = self._mentions[index], self._values(index + 1)
        is_an_adjective = mention.number and mention.counted and _HYPHENATED.fullmatch(self._text, *mention.span)
        if not (is_an_adjective and following) or self._sentence.has("verb", (0, mention.span[0])):
            return False
        return self._sentence.has("verb", (mention.span[1], following[0].span[0]))

    def _is_in_preamble(self, index: int) -> bool:
        """The 2d of "For plain bars, with a spacing of at least 2d, l = 40d"."""
        mention, sentence = self._mentions[index], self._sentence
        opens_with_condition = any(start == 0 for start, _ in sentence.conditions)
        is_before_main_clause = not sentence.has("verb", (0, mention.span[0])) and not self._values(0, index)
        has_equation_after = any("=" in later.chain.relations for later in self._values(index + 1))
        is_worded_bound = bool(mention.bound) and not mention.chain.relations
        return opens_with_condition and is_worded_bound and is_before_main_clause and has_equation_after

    def _is_what_is_laid_down(self, index: int) -> bool:
        """A preposition can also lead to the point of a rule: "in kVA plus 20%", "shall lie between 12 and 32 kg/s"."""
        mention, sentence = self._mentions[index], self._sentence
        start, end = mention.span
        is_a_range = sentence.has("validity") and not _MADE_VALID.search(self._text, 0, start)
        if inside(start, subordinate_clauses(sentence)) or is_a_range:
            return False
        if _OPERATION.search(self._text[:start]) or (_BASIS.search(self._text[:start]) and len(self._mentions) == 1):
            return True
        stands_alone = all(value.clause != mention.clause for value in self._values())
        is_required = sentence.has("modal", (mention.clause[0], start)) and stands_alone
        is_kept_at = self._text.startswith(" or ", end) and self._text.endswith(" at ", 0, start)  # "at 0.95 or better"
        is_firm = is_kept_at or any(
            firm.search(self._text, mention.lead[0], start) for firm in (_FIRM_LIMIT, _FIRM_AMOUNT)
        )
        return is_required and bool(mention.upper or (mention.bound and is_firm) or MULTIPLE.match(self._text, end))

    def _has_an_alternative(self, index: int) -> bool:
        """The 30 of "shall fly for 30 min by day or 45 min at night" is a value, since the 45 is."""
        if index + 1 == len(self._mentions) or any(m.number for m in self._values(0, index)):
            return False
        mention, other, gap = self._mentions[index], self._mentions[index + 1], self._gap_before(index + 1)
        if other.is_key or other.number is None or self._kind(other) != self._kind(mention):
            return False
        is_main_clause = self._sentence.has("verb", (0, mention.span[0])) and not self._sentence.has("verb", gap)
        has_own_condition = any(start >= other.span[1] for start, _ in self._sentence.conditions)
        return is_main_clause and has_own_condition and bool(ALTERNATIVE.search(self._text, *gap))

    def _is_one_of_two_branches(self, index: int) -> bool:
        """ "30 min by day or 45 min at night" are values wherever they stand, if the sentence has no others."""
        pair = self._sentence.mentions
        if len(pair) != 2 or pair[0].number is None or self._kind(pair[0]) != self._kind(pair[1]):
            return False
        have_cases = all(self._sentence.has("preposition", (m.span[1], m.span[1] + len(" f"))) for m in pair)
        is_in_main_clause = not inside(pair[index].span[0], subordinate_clauses(self._sentence))
        is_a_rule = is_in_main_clause or self._sentence.has("only")
        return have_cases and is_a_rule and bool(ALTERNATIVE.search(self._text, pair[0].span[1], pair[1].span[0]))

    def _repeats_the_limit(self, index: int) -> bool:
        """The 6 of "not less than 7 for people and not less than 6 for goods"."""
        mention, previous = self._mentions[index], self._mentions[index - 1]
        if not index or previous.is_key or not mention.bound or previous.clause == mention.clause:
            return False
        has_own_case = self._sentence.has("preposition", (mention.span[1], mention.span[1] + len(" f")))
        return has_own_case and (previous.bound, self._kind(previous)) == (mention.bound, self._kind(mention))

    def _governs_nothing(self, index: int) -> bool:
        """The 1.5 s of "drivers react in 1.5 s, but the design value is 2.5 s"."""
        mention, later = self._mentions[index], self._values(index + 1)
        if self._values(0, index) or not later or inside(mention.span[0], subordinate_clauses(self._sentence)):
            return False
        is_apart = NEW_STATEMENT.search(self._text, mention.span[1], later[0].span[0])
        return bool(is_apart) and self._kind(later[0]) == self._kind(mention)

    def _continues_condition(self, index: int) -> bool:
        """As in "at 450 MHz and 40 °C", and "for a factor of 1.15 or more, or with a rise of 40 °C or less"."""
        if not index or not self._mentions[index - 1].is_key:
            return False
        key, mention, gap = self._mentions[index - 1], self._mentions[index], self._gap_before(index)
        between = self._text[slice(*gap)]
        repeats_a_value = any(self._kind(value) == self._kind(mention) for value in self._values(0, index))
        if mention.number is None or repeats_a_value or ";" in between or self._sentence.has("verb", gap):
            return False
        if self._values(0, index) and not _is_range(mention) and is_rate(mention, self._sentence):
            return False  # "0.2 dB/km at 1550 nm, 0.1 dB per splice"
        if _is_range(key) and _is_range(mention):
            is_listed = bool(mention.subject and key.subject) and self._sentence.has("validity")
            return is_listed or (bool(self._values(0, index)) and bool(ALTERNATIVE.search(between)))
        opens_sentence = not self._sentence.has("verb", (0, mention.span[0]))  # "At 22 °C supply and 34 °C return"
        if mention.chain.relations or not mention.number.unit or (mention.counted and not opens_sentence):
            return False
        is_followed_by_verb = self._sentence.has("verb", (mention.span[1], mention.span[1] + len(" is")))
        is_followed_by_verb = is_followed_by_verb and not (opens_sentence and self._sentence.conditions[0][0] > 0)
        has_other_value = len(self._values()) > 1
        is_parallel = key.counted and mention.counted and _WORD_THEN_AND.fullmatch(between)
        is_joined = is_parallel or (not mention.counted and LIST_JOINT.fullmatch(between))
        return bool(is_joined) and has_other_value and not is_followed_by_verb

    def _alternate(self) -> None:
        """Two kinds of quantity in turn are a table on one line: "30 °C, 1.05; 40 °C, 1.15"."""
        mentions = self._mentions
        sides = mentions[::2], mentions[1::2]
        if len(sides[1]) < 2 or len(mentions) % 2 or any(m.is_key or m.options or not m.number for m in mentions):
            return
        if [len(set(map(self._kind, side))) for side in (*sides, mentions)] != [1, 1, 2]:
            return
        ranged = [side for side in sides if all(map(_is_range, side))]
        is_bare = not self._sentence.words_in((mentions[0].span[1], len(self._text)))
        if len(ranged) == 1 and not self._sentence.has("obligation"):
            self._mentions = [replace(mention, is_key=mention in ranged[0]) for mention in mentions]
        elif is_bare and not any(mention.chain.relations for mention in mentions):
            self._mentions = [replace(mention, is_key=mention in sides[0]) for mention in mentions]

    def _with_subject(self, key: Mention) -> Mention:
        """The symbol that a key is on: the K of "at K = 1.5", the Re of "Re from 4000 to 100,000"."""
        if not key.is_key or key.subject:
            return key
        if key.chain.relations:
            return replace(key, subject=key.chain.links[0])
        comparators = [cue.span[0] for kind in RELATIONS for cue in self._sentence.found(kind, key.lead)]
        named = _SYMBOL_LIMITED.search(self._text[: min(comparators, default=key.span[0])], key.lead[0])
        if not _is_range(key) or named is None or not is_symbol_like(named[1], self._vocabulary):
            return key
        if any(label.span[0] <= named.start(1) < label.span[1] and ":" in label.term for label in self._sentence.words):
            return key
        return replace(key, subject=Symbol(named.span(1), named[1]), symbol=symbol_key(named[1]))


def _is_range(mention: Mention) -> bool:
    return bool(mention.bound or mention.upper)


def _is_count(mention: Mention) -> bool:
    """The "two" of "both of the two supports"."""
    return mention.in_words and isinstance(mention.number, Number) and not mention.number.unit
