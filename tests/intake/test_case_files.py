import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engverify.derive.sourcing import derive_sourcing
from engverify.gather import LONGEST_LINE, MOST_CHARACTERS, GatherOptions, gather_case, gather_claim, looks_like_case
from engverify.model.errors import InputError
from engverify.model.packet import Access
from engverify.reading.cases.passages import texts_of

CASES = sorted((Path(__file__).parents[1] / "data" / "cases").glob("*.md"))


def gather(text, **place):
    return gather_case(text, file="case.md", options=GatherOptions(as_quoted=True), **place)


def said(passage):
    return [sentence.content for sentence in passage.sentences]


def conclusion(text):
    return said(gather(f"## Question\nWhy?\n\n## Conclusion\n\n{text}\n").packet.conclusion)


def items(text):
    evidence = gather(f"## Question\nWhy?\n\n## Evidence\n\n{text}\n\n## Conclusion\nYes.").packet.evidence
    return [(item.number, item.source and item.source.content, " ".join(said(item.passage))) for item in evidence]


def test_every_stored_case_is_read_whole_with_true_pins():
    for path in CASES:
        text = path.read_text(encoding="utf-8")
        packet, lines = gather(text).packet, text.split("\n")
        assert len(packet.evidence) == len(re.findall(r"^(?:### Evidence|- E\d|\d\. )", text, re.MULTILINE)), path
        assert all(item.access is Access.AS_QUOTED for item in packet.evidence), path
        assert said(packet.conclusion) == text.split("Conclusion\n")[1].replace("`", "").strip().split("\n"), path
        for passage in (packet.question, packet.conclusion, *(item.passage for item in packet.evidence)):
            assert all(pin.quote == lines[pin.line - 1] for text in texts_of(passage) for pin in text.lines), path


@pytest.mark.parametrize(
    "text",
    [
        "# T\n## Question\nHow long?\n## Evidence\n- E1: It is 5 m.\n## Reasoning\nSECRET\n## Conclusion\nIt is 5 m.",
        "#### Claimed Conclusion\nIt is 5 m.\n# Rationale\nSECRET\n### Research Question\nHow long?\n"
        "## Evidence gathered\n1. It is 5 m.",
        "Question: How long?\nEvidence:\n- It is 5 m.\nReasoning: SECRET\nmore SECRET\nConclusion: It is 5 m.",
        "**Question:** How long?\n\n**Evidence**\n\n* It is 5 m.\n\n**My reasoning**: SECRET\n\n"
        "**Final answer:** It is 5 m.",
        "QUESTION\nHow long?\nEVIDENCE\nE1: It is 5 m.\nTHOUGHT PROCESS\nSECRET\nCONCLUSION\nIt is 5 m.",
        "Question\n========\nHow long?\n\nEvidence\n--------\nIt is 5 m.\n\nReasoning\n---\nSECRET\n\n"
        "Answer\n---\nIt is 5 m.",
        "## 1. Problem statement\nHow long?\n## 2. Sources\n[1] It is 5 m.\n## 3. Reasoning (withheld)\n"
        "### Given\nSECRET\n## 4. ✅ Verdict\nIt is 5 m.",
        "- **Question**: How long?\n- **Evidence**:\n  - It is 5 m.\n- **Reasoning**: SECRET\n"
        "- **Conclusion**: It is 5 m.",
        'How long?\n\nE1: It is 5 m.\n\nReasoning: SECRET\n\nConclusion: "It is 5 m."',
        "## Question: How long?\n## Evidence 1\nIt is 5 m.\n## Reasoning\nResult: SECRET\nAnswer: SECRET\n"
        "## Conclusion: It is 5 m.",
        "```markdown\n## Question\nHow long?\n## Evidence\nIt is 5 m.\n## Thinking\n```\nSECRET\n```\n"
        "## Conclusion\nIt is 5 m.\n```",
        "    Question: How long?\n    Evidence: It is 5 m.\n    Reasoning: SECRET\n    Conclusion: It is 5 m.",
        "## Question\nHow long?\n## Evidence\n- It is 5 m.\n  - Reasoning: SECRET\n## Conclusion\n"
        "Reasoning: SECRET\n\nIt is 5 m.",
        "## Question\nHow long?\n## Evidence\n- It is 5 m.\n\n<thinking>\nSECRET\n</thinking>\n\n"
        "## Conclusion\nIt is 5 m.",
    ],
)
def test_layouts(text):
    gathered = gather(text)
    packet = gathered.packet
    assert looks_like_case(text)
    assert (said(packet.question), said(packet.conclusion)) == (["How long?"], ["It is 5 m."])
    assert [said(item.passage) for item in packet.evidence] == [["It is 5 m."]]
    assert "SECRET" not in repr(packet)
    assert {n for n, line in enumerate(text.split("\n"), 1) if "SECRET" in line} <= set(gathered.withheld_lines)


def test_context_joins_the_question_and_unrecognised_sections_join_the_conclusion():
    packet = gather(
        "# Beam B2\nAuthor: someone\n## Background\nIt is steel.\n## Question\nOK?\n## Given\nL = 6 m\n"
        "## Working\nM = 5 kN·m\n"
        "## Reasoning\nhidden\n## Buckling\nIt cannot buckle.\n## Conclusion\nYes.\n### Assumptions\nw = 1 kN/m\n"
        "### Shear is fine\n## Recommendation\nBuild it."
    ).packet
    assert said(packet.question) == ["Author: someone", "It is steel.", "OK?", "L = 6 m"]
    assert said(packet.conclusion) == [
        "M = 5 kN·m",
        "It cannot buckle.",
        "Yes.",
        "w = 1 kN/m",
        "Shear is fine",
        "Build it.",
    ]


@pytest.mark.parametrize(
    ("title", "is_claim"),
    [
        ("Beam B2 is adequate", True),
        ("Use 25 mm² cable", True),
        ("Is B2 adequate?", False),
        ("A 6 m beam", False),
        ("Low-pass filter for No. 2 pump", False),
        ("Check that the beam is adequate", False),
    ],
)
def test_the_title_is_a_claim_only_if_it_asserts(title, is_claim):
    gathered = gather(f"# {title}\n## Question\nWhy?\n## Conclusion\nYes.")
    assert gathered.title == title
    assert (title in said(gathered.packet.conclusion)) is is_claim


@pytest.mark.parametrize(
    "sentences",
    [
        ["Use No. 8 bars per Eq. 3, 12 in. wide, to rev. C of it.", "It is 0.5 m; that is all."],
        ["The depth is 20 in.", "The width is 3/4 in. Grade 5 stock, e.g. A36."],
        ["It draws 40 A.", "fy = 60 ksi.", "3 bolts do."],
        ["No.", "The beam fails."],
        ["No.", "185 kip-ft is too much."],
        ["τ = 8*F*D/(π*d**3) and f_y*A_s = x**2 + y**2.", "M* = 5 and N* = 6."],
        [r"So $a_1 * b_2 * c. D = \*$ holds.", r"And \(x_1. Y_2\) too."],
        ["It costs $5.", "The other costs $6."],
        ["It is 5 kN. [1]", "It holds (see p. 4. It is short)."],
        ["5! = 120.", 'The 12" pipe is "fine".'],
        ["Studs are at 16 in. o.c. along the wall.", "Done."],
    ],
)
def test_sentences(sentences):
    assert conclusion(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("**M** = *5* kN, `x*y` and __so__ _on_.", ["M = 5 kN, x*y and so on."]),
        ("**Use 8*F*D = 5.** Fine.", ["Use 8*F*D = 5.", "Fine."]),
        (r"8\*F\*D and f\_y and f<sub>c</sub> in m<sup>2</sup> &lt; 5", ["8*F*D and f_y and f_c in m^2 < 5"]),
        ('> "It is 5 m. It is 12" wide."', ["It is 5 m.", 'It is 12" wide.']),
        ("“It is 5 m.” (E1)", ["It is 5 m. (E1)"]),
        ("1. One\n2. Two\n   - three\n• four", ["One", "Two", "three", "four"]),
        ("w = 5 kN/m\nL = 6 m\nM = wL²/8\n  = 22.5 kN·m\nOK", ["w = 5 kN/m", "L = 6 m", "M = wL²/8 = 22.5 kN·m", "OK"]),
        ("b = 12 in.\nd = 20 in.\nuse 3 bars", ["b = 12 in.", "d = 20 in.", "use 3 bars"]),
        ("```\nload is 5 kN\nspan is 6 m. long\n# x\n```", ["load is 5 kN", "span is 6 m. long", "# x"]),
        ("$$\na = b\n- c\n$$\nSo it holds.", ["$$ a = b - c $$", "So it holds."]),
        ("P = 5 kN\n+ 3 kN = 8 kN", ["P = 5 kN + 3 kN = 8 kN"]),
        ("The stress is\n> 5 MPa here.", ["The stress is > 5 MPa here."]),
        ("42.", ["42."]),
        (
            "### Flexure\nIt holds.\n### Stiffeners omitted\n## Result: safe",
            ["It holds.", "Stiffeners omitted", "safe"],
        ),
        ("[1]: it holds", ["[1]: it holds"]),
        ("It is 5 m\n---\nGiven: L = 5 m", ["It is 5 m", "Given: L = 5 m"]),
        ("| a | b |\n|-|-|\n| 1 | 2 |\nSo it holds.", ["So it holds."]),
        ("It holds.\n\nEvidence: the load is 5 kN.", ["It holds.", "Evidence: the load is 5 kN."]),
    ],
)
def test_markup_and_lines(text, sentences):
    assert conclusion(text) == sentences


@pytest.mark.parametrize("width", [60, 72, 80, 100])
def test_hard_wrapping_a_stored_case_changes_no_sentence(width):
    for path in CASES:
        text = path.read_text(encoding="utf-8")
        sentences = said(gather(text).packet.conclusion)
        wrapped = textwrap.fill(" ".join(sentences), width, break_on_hyphens=False, break_long_words=False)
        assert conclusion(wrapped) == sentences, path


def test_a_wrapped_sentence_pins_each_word_to_its_own_line_despite_bom_and_crlf():
    text = '\ufeff## Conclusion\r\n\r\n"The **design load** on it is\r\n5 kN. It holds."\r\n'
    first, second = gather(text, first_line=10, cell=3).packet.conclusion.sentences
    assert (first.pin().line, first.pin(first.content.index("5")).line, second.pin().line) == (12, 13, 13)
    assert (second.pin().quote, second.pin().cell) == ('5 kN. It holds."', 3)


@pytest.mark.parametrize(
    "text",
    [
        '### Evidence 1: A\n- **Source**: ACI 318-19 §1\n- **Passage**: "It is 5 m."\n### Evidence 2\n'
        "Source: Pump manual\nPassage: It is 6 m.",
        "- E1 (ACI 318-19 §1): It is 5 m.\n- E2 (Pump manual): It is 6 m.",
        'E1 — ACI 318-19 §1 — "It is 5 m."\nE2 — Pump manual — "It is 6 m."',
        "I found these:\n\n1. ACI 318-19 §1: It is\n   5 m.\n2. **Pump manual**: It is 6 m.",
        '* "It is 5 m." (ACI 318-19 §1)\n* "It is 6 m." — Pump manual',
        '[1] ACI 318-19 §1 states: "It is 5 m."\n[2] Pump manual says that "It is 6 m."',
        "| ID | Source | Passage |\n|-|-|-|\n| E1 | ACI 318-19 §1 | It is 5 m. |\n| E2 | Pump manual | It is 6 m. |",
        "| Document | Clause | Quote |\n|-|-|-|\n| ACI 318-19 | §1 | It is 5 m. |\n| Pump manual | | It is 6 m. |",
        "### ACI 318-19 §1\n> It is 5 m.\n### Pump manual\n> It is 6 m.",
        "Source: ACI 318-19 §1\nQuote: It is 5 m.\n\nSource: Pump manual\nQuote: It is 6 m.",
        "- Source: ACI 318-19 §1\n  Passage: It is 5 m.\n- Source: Pump manual\n  Passage: It is 6 m.",
        "1. **Length**\n   - Source: ACI 318-19 §1\n   - Passage: It is 5 m.\n2. Width\n"
        "   - Passage: It is 6 m.\n   - Source: Pump manual",
        "**Source A** (ACI 318-19 §1)\n\n> It is 5 m.\n\n**Source B**: Pump manual\n\n> It is 6 m.",
        "- It is 5 m. Source: ACI 318-19 §1\n- It is 6 m. [Source: Pump manual]",
        "ACI 318-19 §1: It is 5 m.\nPump manual: It is 6 m.",
        "### E1\n#### Source\nACI 318-19 §1\n#### Passage\nIt is 5 m.\n### E2\n**Source:** Pump manual\nIt is 6 m.",
        "[1] It is 5 m.\n[2] It is 6 m.\n## References\n[1] ACI 318-19 §1\n[2] Pump manual",
        "**Evidence 1: Length**\n- Source: ACI 318-19 §1\n- Passage: It is 5 m.\n\n**Evidence 2: Width**\n"
        "- Source: Pump manual\n- Passage: It is 6 m.",
        "- **E1** – *ACI 318-19 §1*: It is 5 m.\n- **E2** – *Pump manual*. It is 6 m.",
        "### Codes\n- E1 (ACI 318-19 §1): It is 5 m.\n### Vendor\n- E2 (Pump manual): It is 6 m.",
    ],
)
def test_evidence_layouts(text):
    assert items(text) == [(1, "ACI 318-19 §1", "It is 5 m."), (2, "Pump manual", "It is 6 m.")]


def test_only_items_that_name_an_outside_document_need_one():
    packet = gather(
        "## Evidence\n- Yield strength: 250 MPa\n- (given): L = 6 m\n- The plate is ASTM A36 steel.\n"
        "- Standard sizes: 10, 16 A\n"
        "- Per ACI 318-19 §21.2, φ is 0.9.\n- The pump datasheet gives 5 bar.\n## Conclusion\nYes."
    ).packet
    assert [item.access for item in packet.evidence] == [Access.GIVEN] * 4 + [Access.AS_QUOTED] * 2
    assert said(packet.evidence[0].passage) == ["Yield strength: 250 MPa"]


@pytest.mark.parametrize(
    "item",
    [
        "- E1 (Pump manual, context only): It is 5 m.",
        "- E1 (Pump manual) (context only): It is 5 m.",
        "- E1 (Pump manual): It is 5 m. (Context only.)",
        "### E1 (context only)\nSource: Pump manual\nPassage: It is 5 m.",
        "### E1\nSource: Pump manual\nPassage: It is 5 m.\nStatus: context only",
        "- E1 (context only): Pump manual: It is 5 m.",
    ],
)
def test_context_only_is_a_mark_and_no_part_of_the_passage(item):
    (read,) = gather(f"## Evidence\n{item}\n## Conclusion\nYes.").packet.evidence
    assert read.context_only
    assert said(read.passage) == ["It is 5 m."]


def test_a_list_of_references_adds_no_item_twice():
    text = (
        "### Source 1\nSteel Manual, 15th ed., Table 3-23, Case 1.\nM = wL²/8\n## References\n1. Steel Manual, 15th ed."
    )
    assert items(text) == [(1, "Steel Manual, 15th ed., Table 3-23, Case 1.", "M = wL²/8")]


def test_the_authors_remarks_are_not_evidence():
    text = "### E1\nSource: Pump manual\nPassage: It is 5 m.\nRelevance: so the pump is adequate"
    assert items(text) == [(1, "Pump manual", "It is 5 m.")]


def test_a_vague_origin_is_a_source_and_a_typical_property_is_not():
    assert items("- Typical values: μ = 0.3\n- Typical yield strength: 250 MPa") == [
        (1, "Typical values", "μ = 0.3"),
        (2, None, "Typical yield strength: 250 MPa"),
    ]


def test_a_data_table_stays_with_its_item():
    text = (
        "## Evidence\n1. Pump manual: Sizes are:\n\n| Item | d |\n|-|-|\n| a | 5 |\n\n2. Also 6 m.\n## Conclusion\nYes."
    )
    first, second = gather(text).packet.evidence
    assert [[cell.content for cell in row] for row in first.passage.tables[0].rows] == [["a", "5"]]
    assert (first.passage.tables[0].rows[0][1].pin().line, second.number) == (6, 2)


_PIECES = ["\n", "\n\n", " ", "- ", "1. ", "> ", "*", "**", "_", "`", "```", "$", "$$", '"', "|", "|-|-|", ". ", "(",
           ")", "[", "]", ":", "    ", "\\", "---", "### ", "=", "<", "\t", "\x0c", "\x00", "\u00a0",
           "7", "7"]  # fmt: skip


@settings(max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=25))
def test_no_markup_makes_a_value_vanish_from_the_conclusion(pieces):
    text = "".join(f"z={index}70 kN" if piece == "7" else piece for index, piece in enumerate(pieces))
    read = " ".join(text.content for text in texts_of(gather(f"## Conclusion\nYes.\n\n{text}").packet.conclusion))
    assert all(value in read for value in re.findall(r"\d+70 kN", text))


@settings(max_examples=400, deadline=None)
@given(
    st.lists(
        st.sampled_from([*_PIECES, "E1", "Source", "Passage", "ACI 318-19", "§2", "word", "Reasoning"]), max_size=25
    )
)
def test_any_evidence_section_is_read_without_a_fault(pieces):
    packet = gather("## Conclusion\nYes.\n## Evidence\n" + "".join(pieces)).packet
    assert said(packet.conclusion)[0] == "Yes."
    assert len(derive_sourcing(packet).uses) == len(packet.evidence)


def test_a_claim_is_split_and_otherwise_untouched():
    packet = gather_claim('"w" = 2 *L* 3; `x` = **5**. Then - 4 in. wide', options=GatherOptions()).packet
    assert said(packet.conclusion) == ['"w" = 2 *L* 3; `x` = **5**.', "Then - 4 in. wide"]
    assert (packet.question.sentences, packet.evidence) == ((), ())


@pytest.mark.parametrize(
    "text", ["M = 5 kN·m", "Given: L = 6 m\nResult: M = 5", "Q: 5 L/s\nAnswer: 3", "", "Claim: 2 = 2"]
)
def test_a_calculation_does_not_look_like_a_case(text):
    assert not looks_like_case(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("## Question\nWhy?\n## Reasoning\nBecause.", "case.md: the case has no conclusion"),
        ("## Question\nWhy?\n## Conclusion\n", "no conclusion"),
        ("", "no conclusion"),
        ("x\n" * MOST_CHARACTERS, "the limit is 200,000"),
        ("## Conclusion\n" + "x" * (LONGEST_LINE + 1), "case.md:2: "),
        ("## Evidence\n" + "- a is 5 m\n" * 201 + "## Conclusion\nYes.", "201 evidence items"),
    ],
    ids=lambda value: value[:20],
)
def test_unusable_cases(text, message):
    with pytest.raises(InputError, match=message):
        gather(text)


@pytest.mark.parametrize(
    ("item", "source"),
    [
        ("1. **Vendor price list, 2023, line 8.** Sizes are 10 and 12 mm.", "Vendor price list, 2023, line 8"),
        ("[1] Pump trial, 2022: The head is 14 m.", "Pump trial, 2022"),
        ("**E1** — Kiln design notes, 2nd ed., §4\n> The wall is 0.3 m thick.", "Kiln design notes, 2nd ed., §4"),
        ("**E1** — Site licence 19/2204, condition 3\n> Noise is 45 dB.", "Site licence 19/2204, condition 3"),
    ],
)
def test_a_title_with_a_date_or_a_place_is_a_source(item, source):
    (found,) = gather(f"## Question\nWhy?\n\n## Evidence\n\n{item}\n\n## Conclusion\nx = 1\n").packet.evidence
    assert found.source.content.rstrip(".") == source
    assert len(found.passage.sentences) == 1


def test_a_line_of_working_ends_before_a_line_of_prose():
    lines = ["V = 2 × 3 = 6 m³, or 6,000 L", "6,000 L is less than 7,000 L. The tank is therefore large enough."]
    assert conclusion("\n".join(lines))[0] == lines[0]


def test_an_acronym_in_the_title_is_no_claim():
    case = gather("# Load on the CAN bus\n\n## Question\nWhy?\n\n## Conclusion\nx = 1\n")
    assert said(case.packet.conclusion) == ["x = 1"]
