import io
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from library.made import grid, passage, read, saved, sentences, text

from engverify.library.content import UnreadableError

W = nsdecls("w", "m")


def numbered(document):
    """Numbers the headings as 1, 1.1 and (a), the way Word does: by style, with no number in the text."""
    levels = [("decimal", "%1"), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")]
    written = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{form}"/></w:lvl>'
        for at, (style, form) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.append(parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{written}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {W} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for depth, name in enumerate(("Heading 1", "Heading 2", "Body Text")):
        setting = f'<w:numPr {W}><w:ilvl w:val="{depth}"/><w:numId w:val="90"/></w:numPr>'
        document.styles[name].element.get_or_add_pPr().append(parse_xml(setting))
    return document


def test_word_numbers_its_clauses():
    document = numbered(docx.Document())
    for title, level in (("Scope", 1), ("Design", 1), ("Cover", 2)):
        document.add_heading(title, level)
    document.add_paragraph("Beams need 40 mm.", "Body Text")
    document.add_paragraph("Slabs need 500 mm", "Body Text").add_run("2").font.superscript = True
    (sentence,) = passage(read(".docx", saved(document)), "2.1(b)").sentences
    assert (sentence.content, sentence.pin().line) == ("Slabs need 500 mm^2", 5)


def test_word_is_read_with_changes_accepted_and_equations_written_out():
    document = docx.Document()
    paragraph = document.add_paragraph("Use ")._p
    for part in (
        f"<w:del {W}><w:r><w:delText>30</w:delText></w:r></w:del>",
        f"<w:ins {W}><w:r><w:t>40</w:t></w:r></w:ins>",
        f"<w:r {W}><w:rPr><w:vanish/></w:rPr><w:t>99</w:t></w:r>",
        f"<m:oMath {W}><m:r><m:t>=</m:t></m:r><m:f><m:fPr/><m:num><m:r><m:t>a+b</m:t></m:r></m:num>"
        "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
    ):
        paragraph.append(parse_xml(part))
    assert text(read(".docx", saved(document))) == "Use 40 =((a+b)/2)"


def test_a_word_table_with_merged_heads():
    document = docx.Document()
    document.add_paragraph("Table 1: Cover")
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Member"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Cover (mm)"
    for (row, column), value in {(1, 1): "Dry", (1, 2): "Wet", (2, 0): "Beam", (2, 2): "50"}.items():
        table.cell(row, column).text = value
    content = read(".docx", saved(document))
    assert grid(content) == [["Member", "Cover (mm) Dry", "Cover (mm) Wet"], ["Beam", "", "50"]]
    assert passage(content, "table 1").tables


def loads():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Loads"
    for row in (["Floor loads"], [], ["Use", "Load", None, "Share"], [None, "Dead", "Live"], ["Units", "kPa", "kPa"]):
        sheet.append(row)
    sheet.append(["Office", 0.1 + 0.2, 2.5, 0.25])
    sheet.append(["Store", "=B6*2", 7.5])
    sheet.merge_cells("B3:C3")
    sheet["D6"].number_format = "0%"
    book.create_sheet("Old").sheet_state = "hidden"
    book["Old"]["A1"] = "Withdrawn"
    return book


def test_a_workbook_pins_to_sheet_and_cell():
    content = read(".xlsx", saved(loads()))
    assert grid(content) == [
        ["Use", "Load Dead (kPa)", "Load Live (kPa)", "Share"],
        ["Office", "0.3", "2.5", "25%"],
        ["Store", "(not calculated)", "7.5", ""],
    ]
    pin = passage(content, "sheet Loads").tables[0].rows[0][2].pin()
    assert (pin.sheet, pin.sheet_cell) == ("Loads", "C6")
    assert sentences(content, "sheet 1") == ["Floor loads"]
    assert "Withdrawn" not in text(content)


def changed(data, name, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return result.getvalue()


@pytest.mark.parametrize(
    ("suffix", "make", "part"),
    [(".docx", docx.Document, "word/document.xml"), (".xlsx", loads, "xl/worksheets/sheet1.xml")],
)
@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda data, part: changed(data, part, lambda xml: xml + b" " * 20_000_000), "unpacks to far more"),
        (lambda data, part: changed(data, part, lambda xml: b'<!DOCTYPE a [<!ENTITY e "x">]>' + xml), "entities"),
        (lambda data, part: changed(data, part, lambda xml: xml[:-30]), "damaged"),
        (lambda data, part: data[: len(data) // 2], "damaged"),
        (lambda data, part: b"\xd0\xcf\x11\xe0" + bytes(500), "encrypted"),
    ],
)
def test_what_cannot_be_read_says_why(suffix, make, part, spoil, problem):
    with pytest.raises(UnreadableError, match=problem):
        read(suffix, spoil(saved(make()), part))


def test_a_merged_range_as_large_as_the_sheet_costs_nothing():
    data = changed(saved(loads()), "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"B3:C3", b"D7:XFD1048576"))
    assert "Office" in text(read(".xlsx", data))


def test_a_workbook_named_as_a_word_file():
    with pytest.raises(UnreadableError, match="not in Word's format"):
        read(".docx", saved(loads()))
