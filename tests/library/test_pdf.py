import zlib

import pytest
from library.made import grid, page_of, passage, pdf, read, sentences, text, write
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from engverify.library.clauses import clause_lines
from engverify.library.content import UnreadableError

ROWS = [["Material", "C", "Roughness (mm)"], ["Steel", "140", "0.05"], ["Clay", "110", ""], ["Iron", "", "0.26"]]


def draw_rows(canvas, rows, top=600, ruled=True):
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            canvas.drawString(76 + 120 * column, top - 13 - 18 * row, cell)
    if ruled:
        canvas.grid([72 + 120 * at for at in range(len(rows[0]) + 1)], [top - 18 * at for at in range(len(rows) + 1)])


def scripted(canvas, *parts):
    line = canvas.beginText(72, 600)
    for part, rise in parts:
        line.setFont("Helvetica", 7 if rise else 10)
        line.setRise(rise)
        line.textOut(part)
    canvas.drawText(line)


def picture(canvas, *box):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), *box)


def test_text_is_read_down_the_page_whatever_order_it_was_drawn_in():
    def draw(canvas):
        write(canvas, ["4.1 Bearings"], y=660)
        write(canvas, ["4.2 Fittings"], y=600)
        write(canvas, ["(a) The bearing factor is 2.0."], y=636)
        write(canvas, ["(a) The fitting factor is 1.15."], y=576)

    content = read(".pdf", pdf(draw))
    assert sentences(content, "4.1(a)") == ["The bearing factor is 2.0."]
    pin = passage(content, "4.2").sentences[0].pin()
    assert (pin.clause, pin.page, pin.line, pin.quote) == ("4.2(a)", 1, 4, "(a) The fitting factor is 1.15.")


def test_columns_are_read_one_after_the_other():
    left = [f"words of the left column, line {letter}" for letter in "abcde"]
    right = [line.replace("left", "right") for line in left]

    def draw(canvas):
        for row, pair in enumerate(zip(left, right, strict=True)):
            write(canvas, pair[:1], 72, 600 - 12 * row)
            write(canvas, pair[1:], 320, 600 - 12 * row)

    assert text(read(".pdf", pdf(draw))) == " ".join(left + right)


def test_running_heads_are_left_out_and_give_the_printed_page():
    def page(printed, line):
        def draw(canvas):
            write(canvas, ["ACME-STD-104"], y=750)
            write(canvas, [f"Page {printed}"], y=40)
            write(canvas, [line])

        return draw

    content = read(".pdf", pdf(page(17, "4.1 The cover shall be at least"), page(18, "40 mm for all beams.")))
    (sentence,) = passage(content, "4.1").sentences
    assert sentence.content == "The cover shall be at least 40 mm for all beams."
    assert [(pin.page, pin.printed_page) for pin in sentence.lines] == [(1, "17"), (2, "18")]
    assert clause_lines(content, "page 18") == clause_lines(content, "page 2") != []
    assert "ACME-STD-104" in content.names


def test_first_lines_that_differ_only_in_their_numbers_are_kept():
    pages = [lambda canvas, load=load: write(canvas, [f"The load is {load} kN."], y=730) for load in range(1, 8)]
    assert text(read(".pdf", pdf(*pages))).count("The load") == 7


def test_a_broken_word_is_mended_and_a_real_hyphen_kept():
    lines = ["A non-ferrous bolt needs a lubri-", "cated thread, as does any non-", "ferrous nut to STD-", "6016 here."]
    assert text(read(".pdf", pdf(page_of(*lines)))) == (
        "A non-ferrous bolt needs a lubricated thread, as does any non-ferrous nut to STD-6016 here."
    )


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([("Use 10", 0), ("-6", 4), (" m", 0), ("2", 4), ("/s.", 0)], "Use 10^-6 m^2/s."),
        ([("P", 0), ("max", -2), (" = 2 A", 0)], "P_max = 2 A"),
        ([("Use 200 pounds", 0), ("1", 4), (" here.", 0)], "Use 200 pounds (note 1) here."),
        ([("1", 4), ("Dry only.", 0)], "Note 1: Dry only."),
    ],
)
def test_raised_and_lowered_text_keeps_its_meaning(parts, expected):
    assert text(read(".pdf", pdf(lambda canvas: scripted(canvas, *parts)))) == expected


def test_a_drawn_bar_makes_a_fraction_but_an_underline_does_not():
    def draw(canvas):
        canvas.drawString(72, 600, "M =")
        canvas.drawCentredString(110, 607, "w L")
        canvas.drawCentredString(110, 592, "8 + a")
        canvas.line(97, 603, 123, 603)
        write(canvas, ["Cover", "Depth"], y=500)
        canvas.line(72, 499, 98, 499)

    assert text(read(".pdf", pdf(draw))) == "M = ((w L)/(8 + a)) Cover Depth"


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_empty_cells(ruled):
    def draw(canvas):
        write(canvas, ["Table 3: Roughness"], y=612)
        draw_rows(canvas, ROWS, ruled=ruled)
        write(canvas, ["The pump gives 12 m."], y=480)

    content = read(".pdf", pdf(draw))
    assert grid(content) == ROWS
    assert len(passage(content, "table 3").tables) == 1
    assert sentences(content, "table 3") == []


def test_a_table_carries_on_over_the_page():
    pages = [lambda canvas, rows=rows: draw_rows(canvas, rows) for rows in (ROWS[:3], [ROWS[0], ROWS[3]])]
    content = read(".pdf", pdf(*pages))
    assert grid(content) == ROWS
    assert content.places[content.tables[0].lines[-1]].page == 2


def test_a_page_printed_sideways_is_read_along_its_text():
    def draw(canvas):
        canvas.translate(700, 0)
        canvas.rotate(90)
        draw_rows(canvas, ROWS)

    assert grid(read(".pdf", pdf(draw))) == ROWS


def test_a_formula_that_is_a_picture_is_marked_in_its_clause():
    def draw(canvas):
        write(canvas, ["4.1 Pressure", "", "The pressure is given by:"])
        picture(canvas, 100, 580, 120, 30)
        write(canvas, ["4.2 Cover", "", "It is 5 mm."], y=540)

    content = read(".pdf", pdf(draw))
    assert [content.clause_at(index) for index in content.pictures] == ["4.1"]


def stamped_scan(canvas):
    picture(canvas, 0, 0, 612, 792)
    write(canvas, ["Downloaded from a web site"], y=400)


def bomb():
    packed = zlib.compress(b" " * 70_000_000, 1)
    return b"%PDF-1.4\n1 0 obj\n<</Filter/FlateDecode>>\nstream\n" + packed + b"\nendstream"


@pytest.mark.parametrize(
    ("make", "problem"),
    [
        (lambda: pdf(stamped_scan), "no usable text; run OCR"),
        (lambda: pdf(page_of("It is 5 mm."), encrypt="secret"), "encrypted"),
        (lambda: pdf(page_of("It is 5 mm."))[:300], "damaged"),
        (lambda: b"<html>Not found</html>", "not a PDF"),
        (bomb, "unpacks to far more"),
    ],
)
def test_what_cannot_be_read_says_why(make, problem):
    with pytest.raises(UnreadableError, match=problem):
        read(".pdf", make())


def test_a_file_that_opens_without_a_password_is_read():
    protected = pdf(page_of("It is 5 mm."), encrypt=StandardEncryption("", "owner", canModify=0))
    assert text(read(".pdf", protected)) == "It is 5 mm."
