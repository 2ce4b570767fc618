import pytest
from hypothesis import given
from hypothesis import strategies as st
from shell.samples import clean, row

from engverify.gate import Standing, Verdict, gate
from engverify.model.findings import Check, Finding, Flaw, Outcome, Severity
from engverify.model.pins import Pin

P0, P1, P2, P3 = Severity
rank = list(Verdict).index


def findings(severities):
    return st.builds(
        Finding,
        check=st.sampled_from(Check),
        rule=st.sampled_from(["some-rule", "unearned-margin"]),
        flaw=st.none() | st.sampled_from(Flaw),
        outcome=st.sampled_from(Outcome),
        severity=st.sampled_from(severities),
        message=st.just(""),
        at=st.none() | st.builds(Pin, st.sampled_from(["a.md", "b.md"]), st.integers(1, 3)),
        statement=st.sampled_from(["", "a", "b"]),
    )


# Random rows alone nearly always block, so half of the reviews start from a PASS.
reviews = st.lists(findings(list(Severity)), max_size=12) | st.lists(findings([P3, P3, P2]), max_size=3).map(
    lambda extra: clean() + extra
)


def fired(rows):
    return [rule.name for rule in gate(rows).fired]


@given(reviews, findings([P0, P1, P2]))
def test_a_finding_above_p3_never_improves_a_verdict(rows, added):
    before, after = gate(rows), gate([*rows, added])
    assert rank(after.verdict) <= min(rank(before.verdict), rank(Verdict.PARTIAL))
    assert set(after.passed) <= set(before.passed)


@given(reviews, findings([P0, P1]))
def test_nothing_softens_a_blocker(rows, blocker):
    assert gate([blocker, *rows]).verdict is Verdict.BLOCKED


@given(reviews, st.data())
def test_order_does_not_matter(rows, data):
    assert gate(data.draw(st.permutations(rows))) == gate(rows)


@given(reviews)
def test_the_verdict_is_the_worst_rule_that_fired(rows):
    judgement = gate(rows)
    assert judgement.verdict is min((rule.verdict for rule in judgement.fired), key=rank, default=Verdict.PASS)
    assert sum(map(judgement.count, Standing)) == len(judgement.statements)


def test_a_clean_review_passes():
    judgement = gate(clean())
    assert (judgement.verdict, judgement.status, judgement.flaw) == ("PASS", "verified", None)
    assert (len(judgement.passed), judgement.line_pinned, judgement.confidence) == (8, (1, 1), 1.0)


@pytest.mark.parametrize("rows", [[], clean()[1:], [row(statement=""), *clean()[1:]]])
def test_nothing_established_blocks(rows):
    assert gate(rows).verdict == "BLOCKED"
    assert fired(rows)[0] == "nothing-established"
    assert gate(rows).grade == "FAILED"


def test_a_check_that_left_no_row_has_not_passed():
    assert fired(clean()[:-1]) == ["checks-not-passed"]


@pytest.mark.parametrize(
    ("details", "rule"),
    [
        ({"flaw": Flaw.SYNTHESIS_OVERREACH}, "overreach"),
        ({"flaw": Flaw.ENTAILMENT_FAILURE}, "not-entailed"),
        ({"flaw": Flaw.OMISSION}, "unused-evidence"),
        ({"flaw": Flaw.MISSING_FACTOR}, "unused-evidence"),
        ({"flaw": Flaw.UNVERIFIED_CLAIM, "rule": "unearned-margin"}, "unearned-margin"),
    ],
)
def test_these_flags_withhold_a_pass_at_any_severity(details, rule):
    rows = [*clean(), row(outcome=Outcome.PARTIAL, **details)]
    assert (gate(rows).verdict, fired(rows)) == ("PARTIAL", [rule])


def test_margin_language_that_was_earned_passes():
    assert gate([*clean(), row(rule="unearned-margin")]).verdict == "PASS"


@pytest.mark.parametrize(("pinned", "verdict"), [(4, "PASS"), (3, "PARTIAL")])
def test_four_findings_in_five_must_be_pinned(pinned, verdict):
    assert gate([*clean(), *[row()] * (pinned - 1), row(at=None)]).verdict == verdict


@pytest.mark.parametrize(("decided", "low"), [(7, False), (6, True)])
def test_seven_statements_in_ten_must_be_decided(decided, low):
    rows = [row(line=line) for line in range(decided)]
    rows += [row(outcome=Outcome.UNVERIFIABLE, severity=P2, line=line) for line in range(decided, 10)]
    assert gate(rows).confidence == decided / 10
    assert ("low-confidence" in fired(rows)) is low


def test_a_statement_takes_the_standing_of_its_worst_row():
    rows = [row(line=1), row(line=2), row(line=3), row(line=4)]
    rows += [row(outcome=Outcome.UNVERIFIABLE, severity=P2, line=line) for line in (2, 3)]
    rows += [row(outcome=Outcome.CONTRADICTED, severity=P0, line=3), row(outcome=Outcome.UNVERIFIABLE, line=4)]
    assert [each.standing for each in gate(rows).statements] == ["verified", "undecided", "failed", "verified"]


def test_the_flaw_is_that_of_the_most_severe_finding_and_then_the_earliest():
    rows = [
        row(Check.APPLICABILITY, Outcome.PARTIAL, P2, line=1),
        row(Check.UNITS_AND_SIGNS, Outcome.CONTRADICTED, P0, line=9),
        row(Check.CALCULATION, Outcome.CONTRADICTED, P0, line=4),
    ]
    assert gate(rows).flaw == "calculation_error"


@pytest.mark.parametrize("worst", range(4))
def test_status_is_the_worst_outcome_above_p3(worst):
    outcomes = ["contradicted", "blocked", "partial", "unverifiable"][worst:]
    rows = [row(outcome=Outcome(outcome), severity=P2) for outcome in reversed(outcomes)]
    assert gate([row(outcome=Outcome.CONTRADICTED), *rows]).status == outcomes[0]


@pytest.mark.parametrize(
    ("outcome", "severity", "grade"),
    [
        (Outcome.VERIFIED, P3, "PERFECT"),
        (Outcome.PARTIAL, P3, "VERIFIED"),
        (Outcome.UNVERIFIABLE, P2, "PARTIAL"),
        (Outcome.BLOCKED, P1, "PARTIAL"),
        (Outcome.CONTRADICTED, P0, "FEEDBACK"),
    ],
)
def test_grade(outcome, severity, grade):
    assert gate([*clean(), row(outcome=outcome, severity=severity, line=2)]).grade == grade
