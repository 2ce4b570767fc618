"""However evidence is labelled and pointed at, the verdict is the same, and an item left out is noticed."""

import pytest

from engverify.gate import gate
from engverify.gather import GatherOptions, gather_case
from engverify.review import review

QUESTION = "A tie of 400 mm² carries 52 kN. Is it adequate?"
SOURCES = (
    "Ardent design manual DM-4, 2019, §2.1",
    "Mill certificate MC-77, 2023",
    "Hall Farm tender, 2022, Schedule 3",
)
PASSAGES = (
    "The stress in a tie is the force divided by the area.",
    "The yield strength is 275 MPa.",
    "Yield strength divided by stress shall be at least 1.8.",
)
CONCLUSION = """The stress is 52,000 / 400 = 130 MPa{}
The yield strength is 275 MPa{}
The factor is 275 / 130 = 2.12, above the minimum of 1.8{}
The tie is adequate."""
NUMBERED, ES, SS = "1. |2. |3. ", "- E1: |- E2: |- E3: ", "- [S1] |- [S2] |- [S3] "
STYLES = [
    (SS, " (S1).| (S2).| (S3)."),
    (SS, " per S1.| in S2.| in S3."),
    (SS, " [S1].| (source S2).| (S3, Schedule 3)."),
    (SS, " (Source 1).| (item 2).| [3]."),
    ("- S1: |- S2: |- S3: ", " (S1).| (S2).| set by S3."),
    ("- S1 |- S2 |- S3 ", " (S1).| (S2).| [S3]."),
    ("- **R1** — |- **R2** — |- **R3** — ", " (R1).| [R2].| in R3."),
    ("- D1: |- D2: |- D3: ", " (D1).| [D2].| in D3."),
    ("- (D1) |- (D2) |- (D3) ", " (D1).| [D2].| in D3."),
    ("- SRC-1: |- SRC-2: |- SRC-3: ", " (SRC-1).| [SRC-2].| in SRC-3."),
    ("- E-1: |- E-2: |- E-3: ", " (E-1).| [E-2].| in E-3."),
    ("- E01: |- E02: |- E03: ", " (E01).| [E02].| in E03."),
    ("- [M1] |- [C1] |- [T1] ", " [M1].| (C1).| in T1."),
    ("- Doc 1: |- Doc 2: |- Doc 3: ", " (Doc 1).| (document 2).| in Doc 3."),
    ("Extract A: |Extract B: |Extract C: ", " (Extract A).| (B).| in extract C."),
    ("- [A] |- [B] |- [C] ", " [A].| (B).| (source C)."),
    ("A. |B. |C. ", " (A).| [B].| (item C)."),
    ("(a) |(b) |(c) ", " (a).| (item b).| [c]."),
    ("- a) |- b) |- c) ", " (a).| (b).| (c)."),
    ("a. |b. |c. ", " (a).| (b).| (c)."),
    ("(i) |(ii) |(iii) ", " (i).| (ii).| (iii)."),
    ("I. |II. |III. ", " (I).| [II].| (source III)."),
    ("- [DM] |- [CERT] |- [TEN] ", " [DM].| (CERT).| in TEN."),
    ("- [ardent2019] |- [mill2023] |- [hall2022] ", " [ardent2019].| [@mill2023].| (hall2022)."),
    ("[^man]: |[^cert]: |[^ten]: ", ".[^man]|[^cert].|.[^ten]"),
    ("[^1]: |[^2]: |[^3]: ", ".[^1]|[^2].|.[^3]"),
    ("① |② |③ ", " ①.| ②.| ③."),
    ("- #1 |- #2 |- #3 ", " (#1).| (#2).| [3]."),
    (NUMBERED, " (1).| (2).| (3)."),
    (NUMBERED, ".¹|.²|.³"),
    (NUMBERED, ".<sup>1</sup>|.<sup>2</sup>|.<sup>[3]</sup>"),
    (NUMBERED, " [[1]](#one).| ([2](#two)).| \\[3\\]."),
    (NUMBERED, " (ref. 1).| (see 2).| (no. 3)."),
    (NUMBERED, " (source: 1).| (evidence #2).| (Ev. 3)."),
    (NUMBERED, " by the first source.| in the second item.| in the last reference."),
    ("- |- |- ", " (DM-4 §2.1).| (MC-77).| (Schedule 3)."),
    ("- |- |- ", " (§2.1).| on the mill certificate.| in the tender."),
    ("- |- |- ", " (Ardent, 2019).| (mill cert).| (Hall Farm 2022)."),
    ("- |- |- ", " by the manual.| (certificate).| (tender)."),
]


def findings(labels, conclusion, question=QUESTION):
    items = "\n".join(
        f"{n}{source}: {text}" for n, source, text in zip(labels.split("|"), SOURCES, PASSAGES, strict=True)
    )
    case = f"## Question\n{question}\n## Evidence\n{items}\n## Conclusion\n{conclusion}\n"
    return review(gather_case(case, file="case.md", options=GatherOptions(as_quoted=True)).packet).findings


def faults(labels, conclusion, question=QUESTION):
    return [(each.rule, each.message) for each in findings(labels, conclusion, question) if each.material]


def rules(labels, conclusion, question=QUESTION):
    return [rule for rule, _ in faults(labels, conclusion, question)]


@pytest.mark.parametrize(("labels", "citations"), STYLES)
def test_every_style_cites(labels, citations):
    conclusion = CONCLUSION.format(*citations.split("|"))
    assert not faults(labels, conclusion)
    assert gate(findings(labels, conclusion)).verdict == "PASS"


@pytest.mark.parametrize(("labels", "citations"), STYLES)
def test_an_item_left_out_is_uncited(labels, citations):
    first, _, third = citations.split("|")
    assert rules(labels, CONCLUSION.format(first, ".", third)) == ["uncited-source"]


@pytest.mark.parametrize(
    ("labels", "sentence"),
    [
        (SS, "This follows S1–S3."),
        (SS, "Sources: S1, S2 and S3."),
        (SS, "Method per S1, material data per S2, criterion per S3."),
        (SS, "The inputs come from S1/S2/S3."),
        (NUMBERED, "Sources: 1, 2, 3."),
        (NUMBERED, "References used: [1]–[3]."),
        (NUMBERED, "All three items are used."),
        (NUMBERED, "I use the first, second and third sources."),
        (ES, "Basis: E1 (method), E2 (material), E3 (criterion)."),
        (ES, "See E1 for the method, E2 for the steel and E3 for the criterion."),
        (ES, "The method is from E1 and the data are from E2 and E3."),
        ("(a) |(b) |(c) ", "The working follows (a)–(c)."),
    ],
)
def test_one_sentence_cites_them_all(labels, sentence):
    assert not faults(labels, f"{sentence}\n\n{CONCLUSION.format(*'...')}")


def test_a_column_of_sources_cites():
    table = """| Quantity | Value | Source |\n|---|---|---|\n| Stress | 52,000 / 400 = 130 MPa | 1 |
| Factor | 275 / 130 = 2.12 ≥ 1.8 | 2, 3 |\n\nThe tie is adequate."""
    assert not faults(NUMBERED, table)


def test_a_label_past_the_end_of_the_list_is_unlisted():
    assert rules(SS, CONCLUSION.format(" (S1).", " (S2, S5).", " (S3).")) == ["unlisted-citation"]


def test_a_label_that_names_a_thing_cites_only_in_brackets():
    question = QUESTION.replace("A tie", "Tie S2")
    conclusion = CONCLUSION.format(" (S1).", " for S2.", " (S3).")
    assert rules(SS, conclusion, question) == ["uncited-source"]


def test_powers_and_counts_cite_nothing():
    conclusion = "There are two (2) ends and the area is 400 mm².\n" + CONCLUSION.format(" (1).", ".", " (3).")
    assert "uncited-source" in rules(NUMBERED, conclusion)


@pytest.mark.parametrize(
    "source",
    [
        "Plant register, 2021, entry CP-4",
        "Port direction 3 of 2020, para. 6",
        "Letter from the owner, 9 June 2022",
        "Minutes of site meeting 8",
    ],
)
@pytest.mark.parametrize("layout", ["1. {}: The gap is 25 mm.", "- [S1] {} — The gap is 25 mm."])
def test_the_numbers_of_a_source_line_stay_out_of_the_passage(source, layout):
    case = f"## Question\nWhat is the gap?\n## Evidence\n{layout.format(source)}\n## Conclusion\nIt is 25 mm.\n"
    (item,) = gather_case(case, file="case.md", options=GatherOptions(as_quoted=True)).packet.evidence
    assert (item.source.content, [each.content for each in item.passage.sentences]) == (source, ["The gap is 25 mm."])
