import msgspec
import pytest
from library.made import grid, passage, read, sentences, text

from engverify.library.clauses import clause_lines
from engverify.library.content import Content, UnreadableError
from engverify.library.identity import identify

REGULATION = """<?xml version="1.0"?>
<DOC><CONTENTS><SECTNO>7.1</SECTNO><SUBJECT>Cover.</SUBJECT></CONTENTS>
<SECTION><SECTNO>§\u20097.1</SECTNO><SUBJECT>Cover.</SUBJECT>
<P>(a) Use 1<FR>1/2</FR> in<SU>2</SU> <PRTPAGE P="44"/>of steel.</P>
<P>(b) Depth is as follows:</P>
<GPOTABLE><BOXHD><CHED H="1">Place</CHED><CHED H="1">Depth (in)</CHED>
<CHED H="2">Soil</CHED><CHED H="2">Rock</CHED></BOXHD>
<ROW><ENT>Road</ENT><ENT>36</ENT>
<ENT>24.</ENT></ROW>
<ROW><ENT>Field</ENT><ENT/><ENT>......do</ENT></ROW></GPOTABLE>
<P>(c) The pressure is:</P><MATH><MID>ER01</MID></MATH>
<CITA>[35 FR 13257, Aug. 19, 1970]</CITA></SECTION></DOC>"""


def test_xml_keeps_its_clauses_and_the_lines_of_the_file():
    content = read(".xml", REGULATION)
    (sentence,) = passage(content, "7.1(a)").sentences
    assert (sentence.content, sentence.pin().line) == ("Use 1 1/2 in^2 of steel.", 4)
    assert grid(content) == [["Place", "Depth (in) Soil", "Depth (in) Rock"], ["Road", "36", "24"], ["Field", "", "24"]]
    cell = passage(content, "7.1(b)").tables[0].rows[0][2].pin()
    assert (cell.line, cell.printed_page, cell.clause) == (9, "44", "7.1(b)")
    assert sentences(content, "7.1(c)") == ["The pressure is:"]
    assert [content.clause_at(index) for index in content.pictures] == ["7.1(c)"]


def test_content_can_be_stored_and_read_back():
    content = read(".xml", REGULATION)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(content), type=Content) == content


def test_a_standard_in_niso_sts():
    content = read(
        ".xml",
        """<!DOCTYPE standard SYSTEM "sts.dtd"><standard xmlns:m="urn:m">
        <body><sec><label>5.2</label><title>Limits</title>
        <p>Keep it under 40&deg;C, where <m:math><m:mi>q</m:mi><m:mo>=</m:mo>
        <m:mfrac><m:msup><m:mi>v</m:mi><m:mn>2</m:mn>
        </m:msup><m:mn>2</m:mn></m:mfrac></m:math>.</p>
        <table-wrap><label>Table 1</label><caption><title>Sizes</title></caption>
        <table><tr><th>Size</th><th>Load</th></tr><tr><td>M8</td><td>9</td></tr></table>
        </table-wrap></sec></body></standard>""",
    )
    assert sentences(content, "5.2")[0] == "Keep it under 40°C, where q = ((v^2)/2) ."
    assert passage(content, "table 1").tables


def test_xml_that_holds_data():
    assert text(read(".xml", '<steel grade="S355"><fy unit="MPa">355</fy></steel>')) == "steel (grade S355) fy: 355 MPa"


def test_html_is_read_as_it_shows():
    content = read(
        ".html",
        """<html><head><title>Pump Guide</title><meta name="citation_doi" content="10.1000/xyz"></head>
<body><nav>4.1 Speed</nav><h2>4.1 Speed</h2>
<p>The speed shall not be more than <del>3</del> 2 m/s in any pipe that
carries water.<script>x = 9</script><span hidden>It is 7.</span></p>
<ol type="a"><li>Use 10<sup>3</sup> Pa.</li><li><p>Use f<sub>y</sub>.</p></li></ol>
<table><tr><th rowspan="2">Pipe</th><th colspan="2">Loss</th></tr><tr><th>New</th><th>Old</th></tr>
<tr><td rowspan="2">Steel</td><td>1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></table></body></html>""",
    )
    first = passage(content, "4.1").sentences[0]
    assert first.content == "The speed shall not be more than 2 m/s in any pipe that carries water."
    assert [pin.line for pin in first.lines] == [3, 4]
    assert sentences(content, "4.1(a)")[1:] == ["Use 10^3 Pa."]
    assert sentences(content, "4.1(b)")[1:] == ["Use f_y."]
    assert grid(content) == [["Pipe", "Loss New", "Loss Old"], ["Steel", "1", "2"], ["Steel", "3", "4"]]
    assert {"Pump Guide", "10.1000/xyz"} <= set(content.names)


def test_markdown_with_front_matter_template_tags_and_an_html_table():
    content = read(
        ".md",
        "---\nlang: en\ntitle: Ramp Standard\n---\n\n**4.2 Slope.** It is 1:12.\n\n{% details Advice. %}\nGo flatter.\n"
        "{% enddetails %}\n\n<table>\n<tr><th>Rise</th><th>Run</th></tr>\n<tr><td>3</td>\n<td>36</td></tr>\n</table>\n",
    )
    assert content.names[0] == "Ramp Standard"
    assert sentences(content, "4.2") == ["Slope.", "It is 1:12.", "Advice.", "Go flatter."]
    assert passage(content, "4.2").tables[0].rows[0][1].pin().line == 15


def test_paginated_text_loses_its_running_heads_and_keeps_its_line_numbers():
    def page(number, body):
        return f"{body}\n\nSmith     Standards     [Page {number}]\n\f\nRFC 1     Links     2017\n\n"

    content = read(
        ".txt", page(1, "1.  Size\n\n   A link shall carry") + page(2, "   at least 1280 octets.") + page(3, "")
    )
    (sentence,) = passage(content, "1").sentences
    assert sentence.content == "A link shall carry at least 1280 octets."
    assert [(pin.line, pin.printed_page) for pin in sentence.lines] == [(3, "1"), (9, "2")]


@pytest.mark.parametrize(
    "table",
    [
        "Hours   Level\n-----   -----\n8       90\n11/2    102\n",
        "+-------+-------+\n| Hours | Level |\n+-------+-------+\n| 8 | 90 |\n| 1 1/2 | 102 |\n+-------+-------+\n",
        "  \n    Hours\n    Level\n  \n  \n    8\n    90\n  \n  \n    11/2\n    \n    102\n  \n",
        "Hours\nLevel\n\n8\n90\n\n11/2\n102\n",
    ],
    ids=["aligned", "boxed", "indented", "flush"],
)
def test_tables_in_plain_text(table):
    assert grid(read(".txt", f"Table 2: Noise\n\n{table}")) == [["Hours", "Level"], ["8", "90"], ["1 1/2", "102"]]


def test_proper_fractions_and_dates_are_left_alone():
    line = "Use 11/16 in or 15/32 in from 11/2/2019."
    assert text(read(".txt", line)) == line


def test_csv_takes_its_units_into_the_heads():
    content = read(
        ".csv",
        '"Modules, 2015"\n\nName,Isc,Voc\nUnits,A,V\n"Big,\nblue",5.5,42\nSmall,,21\n',
    )
    assert grid(content) == [["Name", "Isc (A)", "Voc (V)"], ["Big, blue", "5.5", "42"], ["Small", "", "21"]]
    assert [content.places[index].line for index in content.tables[0].lines] == [3, 5, 7]
    assert content.names == ("Modules, 2015",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_csv_as_a_european_excel_writes_it(encoding):
    data = "Größe der Schraube;Last\r\nM8;9,25\r\nM10;1,500\r\n".encode(encoding)
    assert grid(read(".csv", data)) == [["Größe der Schraube", "Last"], ["M8", "9.25"], ["M10", "1.500"]]


@pytest.mark.parametrize(
    ("marks", "path"),
    [
        ("(a) (1) (i) (ii) (2) (b)", "(b)"),
        ("(h) (1) (i) (ii)", "(h)(1)(ii)"),
        ("(h) (1) (2) (i) (j)", "(j)"),
        ("(a) (1) (i) (A) (1) (2) (B)", "(a)(1)(i)(B)"),
        ("a. (1) (2) b. (1)", "(b)(1)"),
    ],
)
def test_subparagraphs_are_placed_by_their_sequence(marks, path):
    lines = [f"{mark} Rule {number} holds." for number, mark in enumerate(marks.split())]
    content = read(".txt", "§ 7.1 Rules.\n\n" + "\n\n".join(lines))
    assert content.clause_at(len(content.lines) - 1) == f"7.1{path}"
    assert sentences(content, f"7.1{path}")[-1] == f"Rule {len(lines) - 1} holds."


def test_a_wrapped_reference_or_a_footnote_does_not_cut_a_clause_short():
    content = read(".txt", "4.1 Loads\n\n(a) Follow paragraph\n(b) of this clause.\n\n1 Dry only\n\nExcept in rain.\n")
    assert sentences(content, "4.1(a)")[-1] == "Except in rain."
    assert clause_lines(content, "4.1(b)") == []


@pytest.mark.parametrize("leader", ["", " ........ 3"])
def test_a_contents_page_is_not_the_clause(leader):
    titles = [f"4.{number} Topic" for number in range(1, 6)]
    entries = "\n".join(title + leader for title in titles)
    body = "\n\n".join(f"{title}\n\nIt is 5 mm." for title in titles)
    content = read(".txt", f"{entries}\n\nForeword\n\n{'A long foreword. ' * 9}\n\n{body}")
    assert sentences(content, "4.5") == ["It is 5 mm."]
    assert content.contents_lines == (0, 1, 2, 3, 4)


def test_a_requirement_is_found_by_its_tag():
    content = read(".txt", "4.1 Slip\n\na. [REQ 13] Use 0.3.\n\nb. [REQ 14] Use 0.2.\n\n4.2 Fit\n\nUse 1.15.\n")
    assert sentences(content, "REQ 14") == ["Use 0.2."]


@pytest.mark.parametrize(
    ("head", "name", "edition"),
    [
        ("Title 49\nParts 178 to 199\nRevised as of October 1, 2019", "49 CFR Parts 178 to 199 (2019)", "2019"),
        ("Task Force\nRequest for Comments: 8200      Retired\nObsoletes: 2460", "RFC 8200", ""),
        ("Fastening\nNASA-STD-5020B\nSuperseding\nNASA-STD-5020A", "NASA-STD-5020B", "B"),
        ("A study\ndoi:10.1000/abc.", "10.1000/abc", ""),
    ],
)
def test_a_document_is_known_by_its_first_lines(head, name, edition):
    identity = identify("download", read(".txt", head).names)
    assert name in identity.names
    assert identity.edition == edition
    assert not any("2460" in known or "5020A" in known for known in identity.names)


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("suffix", "data", "problem"),
    [
        (".xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>', "entities"),
        (".xml", "<a><p>cut off", "not well-formed"),
        (".xml", "<a>" * 5000 + "</a>" * 5000, "not well-formed"),
        (".html", "<div>" * 5000 + "It is 5 mm.", "nested too deeply"),
        (".html", "<table><tr>" + '<td colspan="999" rowspan="999">x' * 9 + "<tr><td>" * 999, "cells"),
        (".html", b'<meta charset="nonsense">\xff\x81\x00', "not UTF-8"),
        (".csv", 'a,"' + "b" * 200_000, "not valid CSV"),
        (".txt", b"\x00\x01\x02", "not UTF-8"),
        (".txt", "a\n" * 1_000_001, "lines"),
        (".md", "", "empty"),
        (".html", "<script>load()</script><img src=a.png>", "holds no text"),
        (".xls", "x", r"save it as \.xlsx"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else None,
)
def test_what_cannot_be_read_says_why(suffix, data, problem):
    with pytest.raises(UnreadableError, match=problem):
        read(suffix, data)


def test_an_entity_never_brings_in_another_file(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    with pytest.raises(UnreadableError, match="entities"):
        read(".xml", f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other.as_uri()}">]><a><p>&x;</p></a>')


def test_a_long_html_file_keeps_its_line_numbers():
    assert read(".html", "<p>a</p>" + "\n" * 70_000 + "<p>last</p>").places[-1].line == 70_001


def test_text_that_is_not_yet_in_force_is_no_part_of_its_section():
    content = read(
        ".txt",
        "§ 7.1 Cover.\n\n(a) Use 30 in.\n\nEffective Date Note:\n\nThe revised text is set forth as follows:\n\n"
        "§ 7.1 Cover.\n\n(a) From next year, and in every soil, use 36 in.\n\n§ 7.2 Depth.\n\nUse 5 ft.\n\n7.1 Revised",
    )
    assert sentences(content, "7.1(a)") == ["Use 30 in."]
    assert sentences(content, "amendment 7.1")[-1] == "From next year, and in every soil, use 36 in."
    assert sentences(content, "7.2")[0] == "Use 5 ft."
