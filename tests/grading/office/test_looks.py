import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from openpyxl.styles import Font, PatternFill

from deskwork.authoring import Deliverable, build, one_of, satisfying
from tests.grading.office.trial import (
    add_text_box,
    book_of,
    deck_of,
    fails,
    holds,
    in_powerpoint,
    in_word,
    png,
)

REPORT, DECK, BOOK = Deliverable("report.docx"), Deliverable("deck.pptx"), Deliverable("book.xlsx")
HEADINGS, BODY = REPORT.select(role="heading"), REPORT.select(role="body")


def headed(*texts):
    return build.Report([build.Heading(text) for text in texts])


def test_a_style_and_direct_formatting_are_alike():
    check = BODY.has(font="Georgia", size=12, color="#1f4e79", align="justify", indent_first=35.43)
    styled, direct = docx.Document(), docx.Document()
    styled.add_paragraph("Text")
    paragraph, normal = direct.add_paragraph(), styled.styles["Normal"]
    for font in (normal.font, paragraph.add_run("Te").font, paragraph.add_run("xt").font):
        font.name, font.size, font.color.rgb = "georgia", Pt(12), RGBColor(0x1F, 0x4E, 0x7A)
    for layout in (normal.paragraph_format, paragraph.paragraph_format):
        layout.alignment, layout.first_line_indent = WD_ALIGN_PARAGRAPH.JUSTIFY, Cm(1.25)
    paragraph.add_run(" ")
    holds(check, styled)
    holds(check, direct)
    paragraph.runs[1].font.size = Pt(11.5)
    assert fails(check, direct) == '“xt” in paragraph "Text" has size 11.5'


def test_a_faked_heading_is_none():
    faked = build.Report([build.Paragraph(build.Run("Scope", bold=True, size=16))])
    check = REPORT.select(exactly="Scope").has(role="heading", level=1)
    holds(check, headed("Scope"))
    assert "has role body" in fails(check, faked)
    assert "nothing matches" in fails(HEADINGS.has(bold=True), faked)


def test_making_text_unreadable_does_not_excuse_it():
    red, white = (build.Run("Scope", colour=colour) for colour in ("FF0000", "FFFFFF"))
    holds(HEADINGS.has(color="FF0000"), headed(red, red))
    assert "FFFFFF" in fails(HEADINGS.has(color="FF0000"), headed(red, white))


def test_each_script_has_its_font():
    document = docx.Document()
    run = document.add_paragraph().add_run("季度报告 Q3")
    run.font.name = "SimHei"
    assert "has font" in fails(BODY.has(font="黑体"), document)
    run._r.rPr.rFonts.set(qn("w:eastAsia"), "黑体")
    holds(BODY.has(font="黑体"), document)
    run.font.name = "Arial"
    holds(BODY.has(font="Arial", east_asian_font="SimHei"), document)
    assert "Arial" in fails(BODY.has(font="SimHei"), document)


def test_an_indent_in_characters_or_points():
    by_points, by_characters = docx.Document(), docx.Document()
    for document, indent in ((by_points, Pt(22)), (by_characters, Pt(0))):
        document.add_paragraph("正文").paragraph_format.first_line_indent = indent
    assert "chars 0" in fails(BODY.has(indent_first_chars=2), by_characters)
    by_characters.paragraphs[0]._p.pPr.ind.set(qn("w:firstLineChars"), "200")
    for document in (by_points, by_characters):
        holds(BODY.has(indent_first_chars=2, indent_first=22, space_before=0), document)


def test_some_words_alone():
    check = BODY.has(bold=True, on="net 30")
    bold = [build.Run("Net", bold=True), " ", build.Run("30", bold=True, italic=True)]
    holds(check, build.Report([build.Paragraph(["Terms: ", *bold, " days"])]))
    assert "“30” in" in fails(check, build.Report([build.Paragraph([bold[0], " 30 days"])]))
    assert "no “net 30”" in fails(check, build.Report(["Terms: cash"]))


def test_a_new_page_in_three_ways():
    check = HEADINGS.has(starts_page=True)
    plain, flagged, broken, sectioned = documents = [docx.Document() for _ in range(4)]
    for document in documents:
        document.add_paragraph("Before")
    broken.add_page_break()
    sectioned.add_section()
    for document in documents:
        document.add_heading("Annex").paragraph_format.page_break_before = document is flagged
    for document in documents[1:]:
        holds(check, document)
    assert "starts page off" in fails(check, plain)


def test_a_picture_in_line_is_centred_by_its_paragraph():
    check, document = REPORT.select(kind="picture").has(align="center"), docx.Document()
    document.add_picture(png())
    assert "align left" in fails(check, document)
    document.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    holds(check, document)


def test_a_placeholder_and_a_text_box_are_alike():
    check = DECK.select(exactly="Plan").has(size=satisfying("at least 40", lambda size: size >= 40))
    placeholder, boxed = deck_of(slides=0), deck_of()
    placeholder.slides.add_slide(placeholder.slide_layouts[5]).shapes.title.text = "Plan"
    font = add_text_box(boxed.slides[0], "Plan").text_frame.paragraphs[0].runs[0].font
    assert "size 18" in fails(check, boxed)
    font.size = Pt(40)
    holds(check, placeholder)
    holds(check, boxed)
    assert "placeholder off" in fails(DECK.select(exactly="Plan").has(placeholder=True), boxed)


def test_text_stands_for_its_shape():
    deck = build.Deck(
        [build.Slide("T", shapes=[build.Shape("Go", (9, 200, 99, 50), kind="oval", fill="00AA00")])]
    )
    go = DECK.select(exactly="Go")
    holds(go.has(fill="00AA00", geometry=one_of("ellipse", "roundRect"), width=99.5), in_powerpoint(deck))
    assert 'shape "Go" on slide 1 has fill 00AA00' in fails(go.has(fill="00BB00"), deck)


def test_cells_and_sheets():
    book = book_of(["Item", "Sum"], ["Rent", 400], ["Fuel", "90"])
    sheet = book.active
    sheet["A1"].font, sheet["A1"].fill = Font(bold=True), PatternFill("solid", fgColor="FFF2CC")
    sheet.freeze_panes, sheet.column_dimensions["A"].width, sheet["B2"].number_format = "A2", 20, '0.00"£"'
    holds(
        BOOK.select(range="A1").has(bold=True, fill="FFF2CC", column_width=20, number_format="General"), book
    )
    holds(BOOK.select(range="B2").has(number_format="0.00\\£", stored_as="number", formula=False), book)
    holds(BOOK.select(kind="sheet").has(freeze="A2"), book)
    assert "cell B1" in fails(BOOK.select(range="1:1").has(bold=True), book)
    assert "B3" in fails(BOOK.select(range="B2:B3").has(stored_as="number"), book)


@pytest.mark.parametrize(("corner", "frozen"), [(None, False), ("B1", False), ("A2", False), ("B3", True)])
def test_frozen_heads(corner, frozen):
    book = book_of(["Costs"], ["Item", "Sum"], ["Rent", 400])
    book.active.freeze_panes = corner
    for selection in (BOOK.select(kind="sheet"), BOOK.select(exactly="Sum")):
        (holds if frozen else fails)(selection.has(freeze=True), book)
    holds(BOOK.select(exactly="Rent").has(freeze=False), book)


def test_the_header_of_every_page_of_a_sheet():
    book, sheets = book_of(["Item", "Sum"]), BOOK.select(kind="sheet")
    fails(sheets.has_header("&[Tab]"), book)
    book.active.oddHeader.center.text = "&A"
    holds(sheets.has_header("&[Tab]"), book)
    book.active.HeaderFooter.differentFirst = True
    assert "first header" in fails(sheets.has_header("&[Tab]"), book)
    holds(sheets.has_header("", first_page=True), book)
    book.active.firstHeader.left.text = "&A"
    holds(BOOK.has_header("&[Tab]"), book)


def test_like_an_example():
    example = build.Report([build.Heading("Other"), "Words"], theme=build.CLARET)
    inputs, check = {"example.docx": example}, HEADINGS.looks_like("example.docx", "font", "size", "color")
    holds(check, build.Report([build.Heading("Mine")], theme=build.CLARET), inputs)
    assert "the example has" in fails(
        check, build.Report([build.Heading("Mine")], theme=build.FOREST), inputs
    )
    direct = in_word(headed(build.Run("Mine", size=31)))
    like_body = HEADINGS.looks_like("example.docx", "size", role="body")
    mostly = build.Paragraph([build.Run("Most of the words", size=31), " few"])
    holds(like_body, direct, {"example.docx": build.Report([mostly])})
    assert "size 31" in fails(like_body, direct, inputs)
