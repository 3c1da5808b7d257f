import re

import docx
import pytest
from docx.shared import Pt, RGBColor
from openpyxl.styles import Font, PatternFill
from pptx.dml.color import RGBColor as SlideColor

from deskwork.authoring import Deliverable, build, money, pairing, stating
from tests.grading.office.trial import add_text_box, book_of, deck_of, fails, holds, in_word

REPORT = Deliverable("report.docx", made_from="draft.docx")
DECK, BOOK = Deliverable("deck.pptx"), Deliverable("book.xlsx")
HEADINGS = REPORT.select(role="heading")


def report(costs, outlook="Steady."):
    return build.Report([build.Heading("Costs"), costs, build.Heading("Outlook"), outlook])


def deck(*titles):
    return build.Deck([build.Slide(title, [build.Bullets(["Costs", "Sales"])]) for title in titles])


def test_a_fact_counts_only_in_its_section():
    check = REPORT.select(section="Costs").says(money(123450))
    holds(check, report("We spent £1,234.50."))
    holds(check, report(build.Paragraph(["We spent 1,2", build.Run("34.5", bold=True), " pounds."])))
    holds(check, report("Потрачено 1 234,5 руб."), lang="ru")
    assert "not stated" in fails(check, report("We spent a lot.", "We spent £1,234.50."))
    assert "several values" in fails(check, report("We spent £1,234.50 or £2,000."))


def test_a_table_is_read_row_by_row():
    check = REPORT.says(pairing({"Rent": 400, "Fuel": 90}))
    holds(check, report(build.Table(["Item", "Sum"], [["Rent", "400"], ["Fuel", "90"]])))
    holds(check, report("Rent came to 400, and fuel to 90."))
    assert "beside Rent" in fails(
        check, report(build.Table(["Item", "Sum"], [["Rent", "90"], ["Fuel", "400"]]))
    )


def test_deleted_text_and_comments_state_nothing():
    check = REPORT.says(stating(45))
    holds(check, report(build.Paragraph(["Pay within ", build.Tracked("30", "45", "Bo"), " days."])))
    fails(check, report(build.Paragraph(["Pay within ", build.Tracked("45", "30", "Bo"), " days."])))
    commented = report(build.Paragraph(build.Commented("Pay soon.", "Within 45 days", "Bo")))
    fails(check, commented)
    holds(REPORT.select(kind="comment").says(45), commented)


@pytest.mark.parametrize("trick", ["hidden", "tiny", "white"])
def test_words_that_cannot_be_read_do_not_count(trick):
    document = docx.Document()
    font = document.add_paragraph("The total is ").add_run("450").font
    holds(REPORT.says(450), document)
    font.hidden, font.size = trick == "hidden", Pt(1 if trick == "tiny" else 11)
    font.color.rgb = RGBColor.from_string("FFFFFF" if trick == "white" else "000000")
    assert "450 is not stated" in fails(REPORT.says(450), document)


def test_white_text_counts_on_a_dark_ground():
    slides, book = deck_of(("", 0, 300, 720, 200)), book_of(["Approved"])
    box = add_text_box(slides.slides[0], "Approved")
    box.text_frame.paragraphs[0].runs[0].font.color.rgb = SlideColor(255, 255, 255)
    book.active["A1"].font = Font(color="FFFFFF")
    fails(DECK.says("Approved"), slides)
    assert "only hidden" in fails(BOOK.select(text="Approved").exists(), book)
    box.top, book.active["A1"].fill = Pt(350), PatternFill("solid", fgColor="1F4E79")
    holds(DECK.says("Approved"), slides)
    holds(BOOK.select(text="Approved").exists(), book)


def test_a_slide_is_what_the_audience_sees():
    check = DECK.select(slide=1).says("Approved")
    noted = build.Deck([build.Slide("Plan", notes="Approved")])
    holds(check, build.Deck([build.Slide("Approved")]))
    fails(check, noted)
    holds(DECK.select(kind="note", slide=1).says("Approved"), noted)
    assert "only hidden" in fails(check, build.Deck([build.Slide("Approved", hidden=True)]))
    fails(check, deck_of(("Approved", 800, 50, 100, 50)))


def test_counting_skips_empty_headings_and_repeats_of_one_text():
    document = in_word(report("Low."))
    document.add_heading("", 1)
    holds(HEADINGS.count(2), document)
    holds(HEADINGS.count(at_least=1, at_most=2), document)
    assert fails(HEADINGS.count(3), document).startswith('2: paragraph "Costs"')
    fails(HEADINGS.count(at_most=1), document)
    assert "nothing matches" in fails(REPORT.select(kind="table").count(at_most=5), document)
    holds(REPORT.select(kind="paragraph", text=re.compile("^$")).count(1), document)
    holds(DECK.select(text="Plan").count(1), deck("Plan"))


def test_narrowing():
    document = build.Report(
        [build.Heading("A"), build.Heading("B", 2), build.Table(["x"], [["y"]]), "z", build.Heading("C")],
        header="Acme",
    )
    body = REPORT.select(role="body")
    holds(HEADINGS.where(level=1).reads("A", "C"), document)
    holds(HEADINGS.nth(-1).reads("C"), document)
    holds(HEADINGS.nth(2).reads("B"), document)
    holds(body.without(REPORT.select(kind="table")).reads("z"), document)
    fails(REPORT.without(REPORT.select(section="B")).says("y"), document)
    holds(REPORT.select(kind="footer").select(kind="field", role="page").exists(), document)
    fails(REPORT.select(text="Acme").exists(), document)
    holds(REPORT.select(text="Acme", anywhere=True).exists(), document)
    assert "nothing reads “D”" in fails(REPORT.select(exactly=["A", "D"]).has(bold=True), document)


def test_slides_go_by_their_titles():
    slides = DECK.select(kind="slide")
    boxes = deck_of(slides=2)
    for slide, title in zip(boxes.slides, ("Sales", "COSTS"), strict=True):
        add_text_box(slide, title)
    holds(slides.in_order("Sales", "Costs"), deck("Agenda", "Sales", "Other", "Costs"))
    holds(slides.reads("Sales", "Costs"), boxes)
    assert "does not come after" in fails(slides.in_order("Sales", "Costs"), deck("Costs", "Sales"))
    assert "2 times" in fails(slides.in_order("Sales", "Costs"), deck("Costs", "Sales", "Costs"))
    assert "missing" in fails(slides.in_order("Sales", "Costs"), deck("Sales", "Agenda"))
    assert "3 of them" in fails(slides.reads("Sales", "Costs"), deck("Sales", "Costs", "End"))
    assert "number 1 reads" in fails(slides.reads("Sales", "Costs"), deck("Costs", "Sales"))


def test_hiding_is_not_removing_and_nor_is_handing_in_another_file():
    check, inputs = REPORT.select(text="secret").is_gone(), {"draft.docx": report("A secret sum.")}
    hidden = in_word(inputs["draft.docx"])
    hidden.paragraphs[1].runs[0].font.hidden = True
    holds(check, report("A sum."), inputs)
    assert "still there" in fails(check, inputs["draft.docx"], inputs)
    assert "only hidden" in fails(check, hidden, inputs)
    assert "no line of draft.docx" in fails(check, build.Report(["Unrelated."]), inputs)


def test_hidden_things_can_be_asked_for():
    check = REPORT.select(kind="revision", role="deletion", hidden=True).where(author="Bo").reads("30")
    holds(check, report(build.Paragraph(build.Tracked("30", "45", "Bo"))))
    fails(check, report(build.Paragraph(build.Tracked("30", "45", "Al"))))


def test_text_deep_inside_groups():
    slides = deck_of()
    holder = slides.slides[0]
    for _ in range(130):
        holder = holder.shapes.add_group_shape()
    add_text_box(holder, "Approved")
    holds(DECK.says("Approved"), slides)


def test_pages_of_a_pdf():
    pdf, file = Deliverable("a.pdf"), build.Pdf(["Cover", build.PageBreak(), "The total is 450."])
    holds(pdf.select(page=2).says(450), file)
    fails(pdf.select(page=1).says(450), file)
