"""Each case edits a reference's file: a slip that the request bans must fail, and another right way pass."""

import io
from dataclasses import replace
from functools import cache

import docx
import openpyxl
import pptx
import pypdf
import pytest
from openpyxl.styles import Font
from pptx.util import Pt

import deskwork
from deskwork.audit.subject import Subject
from deskwork.documents import build
from tests.grading.office.trial import saved

OPENERS = {"xlsx": openpyxl.load_workbook, "docx": docx.Document, "pptx": pptx.Presentation}
CASES = []


def case(scenario, path, fails=None):
    def register(edit):
        CASES.append(pytest.param(scenario, path, edit, fails, id=f"{scenario}: {edit.__name__}"))
        return edit

    return register


@cache
def subject_of(scenario):
    return Subject(deskwork.list_tasks(f"documents/{scenario}/0/en")[0])


def failed(scenario, path, data):
    subject = subject_of(scenario)
    verdict = subject.task.grade(replace(subject.reference, files={**subject.reference.files, path: data}))
    return [check.name for check in verdict.checks if not check.ok]


def paragraph(document, start):
    return next(line for line in document.paragraphs if line.text.startswith(start))


def shapes(deck):
    return [shape for slide in deck.slides for shape in slide.shapes]


def retabled(book, rows, freeze):
    """The summary's rows, by their old numbers, or as new values."""
    sheet = book.active
    old = list(sheet.values)
    old[-1] = ("Total", *(sum(row[n] for row in old[1:-1]) for n in (1, 2)))
    sheet.delete_rows(1, len(old))
    for number, row in enumerate(rows(old), 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column, value)
            cell.font, cell.number_format = Font(bold=row == old[0]), "#,###.00" if column == 3 else "General"
    sheet.freeze_panes = freeze


@case("expense-summary", "summary.xlsx", "has bold, frozen heads")
def only_a_column_frozen(book):
    book.active.freeze_panes = "B1"


@case("expense-summary", "summary.xlsx", "has bold, frozen heads")
def only_the_title_frozen(book):
    retabled(book, lambda rows: [("Expenses", "Past year"), (), *rows], "A2")


@case("expense-summary", "summary.xlsx")
def title_and_heads_frozen(book):
    retabled(book, lambda rows: [("Expenses",), (), *rows, (), ("Drafts are left out.",)], "B4")


@case("expense-summary", "summary.xlsx", "has bold, frozen heads")
def last_head_not_bold(book):
    book.active["C1"].font = Font()


@case("expense-summary", "summary.xlsx")
def heads_with_units(book):
    book.active["B1"], book.active["C1"] = "Claims (how many are to be paid)", "Total (£)"


@case("append-records", "fuel.xlsx")
def two_decimals_with_no_leading_zero(book):
    book["Fuel"]["F40"].number_format = "#,###.00"


@case("expense-summary", "summary.xlsx", "puts the largest total first, and the sum last")
def total_sorted_to_the_top(book):
    retabled(book, lambda rows: [rows[0], rows[-1], *rows[1:-1]], "A2")


@case("print-ready", "stock.xlsx", "names the sheet at the top")
def bare_first_pages(book):
    sheet = book.worksheets[3]
    sheet.HeaderFooter.differentFirst, sheet.firstFooter.center.text = True, sheet.oddFooter.center.text


@case("print-ready", "stock.xlsx", "dates the printout")
def undated_even_pages(book):
    sheet = book.worksheets[3]
    sheet.HeaderFooter.differentOddEven = True
    sheet.evenHeader.left.text, sheet.evenFooter.left.text = "&A", "&P of &N"


@case("price-calculator", "calculator.xlsx", "keeps the form as it was")
def helper_cells_for_the_bands(book):
    for column, limit in zip("BCDE", (2, 5, 10, 20), strict=True):
        book["Tariff"][f"{column}8"] = limit


@case("guarded-register", "loans.xlsx", "refuses a return before the loan, or in words")
def any_text_is_a_return(book):
    book["Loans"].data_validations.dataValidation[-1].formula1 = "H4>=F4"


@case("statement-table", "report.docx", "puts one table after the text under its heading")
def table_ahead_of_the_text(report):
    paragraph(report, "Every payment")._p.addprevious(report.tables[0]._tbl)


@case("pour-template", "review.docx", "deletes the guidance, and leaves no empty or stray paragraphs")
def front_matter_poured_in(review):
    for line in subject_of("pour-template").setting.inputs["review.txt"].decode().splitlines()[:6]:
        paragraph(review, "Introduction").insert_paragraph_before(line, "Report Text")


@case("page-sections", "report.docx", "narrows the margins of the landscape pages")
def all_four_margins_narrowed(report):
    for section in (section for section in report.sections if section.page_width > section.page_height):
        section.top_margin = section.bottom_margin = section.left_margin


@case("live-references", "report.docx", "adds a live list of tables under its heading")
def list_ahead_of_its_heading(report):
    report.paragraphs[-1]._p.addnext(paragraph(report, "List of tables")._p)


@case("mail-merge", "letters.docx", "keeps the type and spacing of the model")
def address_block_loses_its_spacing(letters):
    for line in letters.paragraphs:
        line.paragraph_format.space_after = None


@case("reprice-catalogue", "catalogue.docx", "keeps the formatting and the rest of the text")
def quoted_prices_lose_their_bold(catalogue):
    old = docx.Document(io.BytesIO(subject_of("reprice-catalogue").setting.inputs["catalogue.docx"]))
    for line, was in zip(catalogue.paragraphs, old.paragraphs, strict=True):
        if line.text != was.text:
            line.text = line.text


@case("kiosk-deck", "stand.pptx", "keeps the button in one place on the slide")
def button_over_the_edge(deck):
    for shape in shapes(deck):
        if shape.has_text_frame and shape.text == "Menu":
            shape.top = deck.slide_height - Pt(12)


@case("kiosk-deck", "stand.pptx", "adds no other clip, and keeps the icons on the slide")
def icons_over_the_edge(deck):
    for shape in shapes(deck):
        if shape.element.tag.endswith("pic"):
            shape.left = deck.slide_width - Pt(8)


@case("native-exhibits", "review.pptx", "gives them about the pictures' place and size")
def small_exhibits_in_a_corner(deck):
    for shape in shapes(deck):
        if shape.has_chart and round(shape.width.pt) == 651:
            shape.left, shape.top, shape.width, shape.height = Pt(54), Pt(130), Pt(288), Pt(144)


@case("report-to-deck", "board.pptx", "the deck names the most profitable branch")
def runner_up_as_an_aside(deck):
    line = deck.slides[0].placeholders[1].text_frame.paragraphs[-1]
    other = next(site for site in shapes(deck)[3].chart.plots[0].categories if site not in line.text)
    line.text += f" Before the corrections it was {other}."


@case("reviewer-notes", "review.pptx", "moves a point to the speaker notes")
def point_opens_the_notes(deck):
    old = pptx.Presentation(io.BytesIO(subject_of("reviewer-notes").setting.inputs["review.pptx"]))
    points = {line for shape in shapes(old) if shape.has_text_frame for line in shape.text.split("\n")}
    for frame in (slide.notes_slide.notes_text_frame for slide in deck.slides if slide.has_notes_slide):
        if frame.paragraphs[-1].text in points:
            frame.paragraphs[0]._p.addprevious(frame.paragraphs[-1]._p)


def slide_numbers(deck):
    return [shape for shape in shapes(deck) if shape.element.xpath(".//p:ph[@type='sldNum']")]


@case("video-walkthrough", "howto.pptx")
def numbers_in_text_boxes(deck):
    for number, shape in enumerate(slide_numbers(deck), 2):
        box = shape.part.slide.shapes.add_textbox(shape.left, shape.top, shape.width, shape.height)
        box.text = str(number)
        if number % 2:
            box.element.replace(box.element.txBody, shape.element.txBody)
        shape.element.getparent().remove(shape.element)


@case("video-walkthrough", "howto.pptx", "numbers the slides")
def one_typed_number_throughout(deck):
    for shape in slide_numbers(deck):
        shape.text = "2"


@case("video-walkthrough", "howto.pptx", "has just the slides asked for")
def old_slide_only_hidden(deck):
    slide = deck.slides.add_slide(deck.slides[1].slide_layout)
    slide.shapes.title.text, slide.placeholders[1].text = "Catering", "Set “Lunches” to 5"
    slide.element.set("show", "0")


@case("video-walkthrough", "howto.pptx", "gives the setting of step")
def slip_as_an_aside(deck):
    for slide in list(deck.slides)[1:-2]:
        line = slide.placeholders[1].text_frame.paragraphs[0]
        line.text += f" (not {int(line.text.split()[-1]) + 30})"


@pytest.mark.parametrize(("scenario", "path", "edit", "fails"), CASES)
def test_the_verdict_follows_the_request(scenario, path, edit, fails):
    file = OPENERS[path[-4:]](io.BytesIO(subject_of(scenario).reference.files[path]))
    edit(file)
    names = failed(scenario, path, saved(file))
    assert [name.rstrip(" 0123456789") for name in names] == ([fails] if fails else [])


def test_a_supporting_table_has_no_line_in_the_contents():
    pack = pypdf.PdfWriter(io.BytesIO(subject_of("board-pack").reference.files["pack.pdf"]))
    lines = (line for page in pack.pages for line in page.extract_text().splitlines())
    entry = next(line for line in lines if line.startswith("Supporting table"))
    added = pypdf.PdfReader(io.BytesIO(build.Pdf([f"{entry} — 9"], footer="").render()))
    pack.pages[0].merge_translated_page(added.pages[0], 0, -400)
    pack.write(data := io.BytesIO())
    assert failed("board-pack", "pack.pdf", data.getvalue()) == ["lists nothing but the papers in the pack"]
