import docx
import pytest
from docx.shared import Pt
from openpyxl.styles import Font, PatternFill

from deskwork.authoring import Deliverable, Rubric, build, gate, must, never
from tests.grading.office.trial import (
    add_text_box,
    book_of,
    deck_of,
    fails,
    holds,
    in_excel,
    in_powerpoint,
    in_word,
    png,
    work_on,
)

REPORT = Deliverable("report.docx", made_from="draft.docx")
BOOK, DECK = Deliverable("book.xlsx", made_from="old.xlsx"), Deliverable("deck.pptx", made_from="old.pptx")
HEADINGS = REPORT.select(role="heading")
DRAFT = build.Report([build.Heading("Costs"), "Rent is 400.", build.Heading("Outlook"), "Steady."]).render()
PRICES = [["Item", "Price", "Double"], ["Pen", 2, "=B2*2"], ["Ink", None, "=1/B3"]]
SLIDES = build.Deck([build.Slide(title, [build.Bullets([f"{title} 1", "Next"])]) for title in "ABC"]).render()
INPUTS = {"draft.docx": DRAFT, "old.xlsx": book_of(*PRICES), "old.pptx": SLIDES}


def test_only_the_named_properties_of_the_named_elements_may_change():
    check = REPORT.changed_outside(HEADINGS.may_change("font"))
    styled, direct = in_word(DRAFT), in_word(DRAFT)
    styled.styles["Heading 1"].element.rPr.rFonts.attrib.clear()
    styled.styles["Heading 1"].font.name = direct.paragraphs[0].runs[0].font.name = "Impact"
    for document in (styled, direct):
        assert fails(check, document, INPUTS) == "none"
        assert "Impact" in holds(REPORT.changed_outside(), document, INPUTS)
    styled.styles["Heading 1"].font.size = Pt(40)
    direct.paragraphs[1].runs[0].font.name = "Impact"
    assert "size was" in (found := holds(check, styled, INPUTS)) and "font" not in found
    assert "Rent is 400" in holds(check, direct, INPUTS)


def test_an_edit_cannot_move_an_element_into_scope():
    document = in_word(DRAFT)
    document.paragraphs[1].style = "Heading 2"
    assert "Rent" in holds(REPORT.changed_outside(HEADINGS), document, INPUTS)
    fails(REPORT.changed_outside(REPORT.select(text="Rent").may_change("formatting")), document, INPUTS)


def test_a_section_is_free_and_the_rest_is_not():
    check, document = REPORT.changed_outside(REPORT.select(section="Costs")), in_word(DRAFT)
    document.paragraphs[1].text = "Rent is 450."
    document.paragraphs[2].insert_paragraph_before("")
    document.paragraphs[2].insert_paragraph_before("Fuel is 90.")
    fails(check, document, INPUTS)
    document.add_paragraph("PS")
    assert holds(check, document, INPUTS) == 'paragraph "PS" under "Outlook" was added'


def test_values_may_be_set_but_not_restyled():
    check, book = BOOK.changed_outside(BOOK.select(range="B2:B3").may_change("value")), book_of(*PRICES)
    book.active["B2"], book.active["B3"] = "=1+2", 5
    fails(check, book, INPUTS)
    book.active["B2"].font, book.active["C2"] = Font(bold=True), 6
    found = holds(check, book, INPUTS)
    assert "bold" in found and "C2" in found


def test_an_empty_cell_may_be_filled_with_colour():
    check, book = BOOK.changed_outside(BOOK.select(range="3:3").may_change("fill")), book_of(*PRICES)
    book.active["B3"].fill = PatternFill("solid", fgColor="FFFF00")
    fails(check, book, INPUTS)
    book.active["B3"] = 1
    assert "B3" in holds(check, book, INPUTS)


def test_adding_is_not_changing_or_removing():
    check, book = BOOK.changed_outside(BOOK.select(sheet="Data").may_be_added()), book_of(*PRICES, ["Cap", 1])
    fails(check, book, INPUTS)
    book.active["A2"] = None
    assert "A2" in holds(check, book, INPUTS)


def test_slides_may_be_moved_removed_and_reworded():
    slides, deck = DECK.select(kind="slide"), in_powerpoint(SLIDES)
    deck.slides[2].placeholders[1].text = "C 2\nNext\nMore"
    listed = deck.slides._sldIdLst
    listed.remove(listed[1])
    listed.append(listed[0])
    allowed = [
        slides.may_change("order"),
        slides.where(title="B").may_be_removed(),
        DECK.select(kind="shape", text="C 1").may_change("text"),
    ]
    fails(DECK.changed_outside(*allowed), deck, INPUTS)
    for left_out, cause in zip(allowed, ("order", "slide 2 was removed", "C 2"), strict=True):
        assert cause in holds(DECK.changed_outside(*(a for a in allowed if a is not left_out)), deck, INPUTS)


@pytest.mark.parametrize("check", [REPORT.changed_outside(), REPORT.has_flaws()])
def test_losing_the_file_escapes_no_penalty(check):
    assert "really plain text" in holds(check, b"gone", INPUTS)


def test_a_whole_rubric():
    rubric = Rubric(
        gate("can be edited", REPORT.is_editable()),
        must("corrects the rent", 5, REPORT.select(section="Costs").says(450)),
        never(
            "leaves the rest alone", 3, REPORT.changed_outside(REPORT.select(text="Rent").may_change("text"))
        ),
    )
    document = in_word(DRAFT)
    assert rubric.grade(work_on({}, INPUTS)).score == 0
    document.paragraphs[1].text = "Rent is 450."
    assert rubric.grade(work_on({"report.docx": document}, INPUTS)).passed
    document.paragraphs[3].text = "Grim."
    assert rubric.grade(work_on({"report.docx": document}, INPUTS)).score == 0.4


def test_leftover_placeholders():
    check = REPORT.has_flaws(placeholders=["[Client]"])
    fails(check, build.Report(["ООО «Ромашка» [1]"]), INPUTS)
    split = build.Paragraph(["Dear {{na", build.Run("me}}", bold=True)])
    assert "{{name}}" in holds(check, build.Report([split]), INPUTS)
    assert "[client]" in holds(check, build.Report(["Text"], header="For [Client]"), INPUTS)
    deck = in_powerpoint(SLIDES)
    deck.slides.add_slide(deck.slides[0].slide_layout).shapes.title.text = "D"
    assert "empty placeholder" in holds(DECK.has_flaws("placeholders"), deck, INPUTS)
    fails(DECK.has_flaws("errors"), deck, INPUTS)


def test_only_new_errors_count():
    book = book_of(["Title"], ["Item", "Price"], ["Pen", 2], ["Ink", None, "=1/B4"])
    fails(BOOK.has_flaws(), book, INPUTS)
    book.active["C4"], book.active["D4"] = 0, "=VLOOKUP(9,B3:B4,1,0)"
    assert "D4" in holds(BOOK.has_flaws(), in_excel(book), INPUTS)


def test_only_new_overlap_counts():
    boxes = [("A", 0, 0, 100, 50), ("B", 50, 0, 100, 50), ("C", 300, 0, 100, 50)]
    inputs, deck = {"old.pptx": deck_of(*boxes)}, deck_of(*boxes)
    deck.slides[0].shapes[1].left = Pt(60)
    fails(DECK.has_flaws(), deck, inputs)
    deck.slides[0].shapes[1].left = Pt(250)
    assert '"C" on slide 1 overlaps shape "B"' in holds(DECK.has_flaws(), deck, inputs)
    added = deck_of(*boxes)
    add_text_box(added.slides[0], "D", 320, 20, 200, 40)
    assert '"D"' in holds(DECK.has_flaws(), added, inputs)


def test_a_chart_replaced_by_its_picture():
    chart = build.Chart("line", "Sales", ["a", "b"], [build.Series("Net", [1, 2])])
    inputs = {"draft.docx": build.Report(["Sales grew.", chart])}
    flat = build.Report(["Sales grew.", build.Figure(chart)])
    assert "a chart has gone" in holds(REPORT.has_flaws(), flat, inputs)
    fails(REPORT.has_flaws(), build.Report(["Sales grew.", chart, build.Figure(chart)]), inputs)
    holds(REPORT.is_editable(), flat, inputs)


def test_the_gate_stops_blank_and_flattened_files():
    document, album = docx.Document(), deck_of()
    document.add_paragraph(" ")
    assert "There is no" in REPORT.opens()(work_on({})).found
    holds(REPORT.opens(), document)
    assert "blank" in fails(REPORT.is_editable(), document, INPUTS)
    assert "blank" in fails(BOOK.is_editable(), book_of(), INPUTS)
    document.add_paragraph("Costs").add_run().add_picture(png())
    assert "replaced most of the text" in fails(REPORT.is_editable(), document, INPUTS)
    album.slides[0].shapes.add_picture(png(), 0, 0, Pt(720))
    gate = Deliverable("album.pptx").is_editable()
    assert "only a picture" in fails(gate, album)
    holds(gate, album, {"photo.png": png().getvalue()})


def test_a_footnote_is_no_part_of_a_paragraph_that_may_change():
    def draft(note="Net."):
        return build.Report([build.Paragraph(["Rent is 400.", build.Footnote(note)])])

    rent, inputs = REPORT.select(exactly="Rent is 400."), {"draft.docx": draft()}
    assert "Gross" in holds(REPORT.changed_outside(rent.may_change("text")), draft(note="Gross."), inputs)
    fails(REPORT.changed_outside(rent), draft(note="Gross."), inputs)


def test_the_space_above_a_bullet_may_follow_its_size():
    check, deck = DECK.changed_outside(DECK.select(exactly="A 1").may_change("size")), in_powerpoint(SLIDES)
    bullet = deck.slides[0].placeholders[1].text_frame.paragraphs[0]
    bullet.runs[0].font.size = Pt(30)
    fails(check, deck, INPUTS)
    bullet.space_before = Pt(40)
    assert "space before" in holds(check, deck, INPUTS)


def test_rows_keep_their_labels_when_new_figures_resemble_those_of_other_rows():
    def deck(first, second):
        table = build.Table(["产品", "销售额"], [["座椅", first], ["货架", second]])
        return build.Deck([build.Slide("Sales", [table])])

    check = DECK.changed_outside(DECK.select(range="B2:B3").may_change("text"))
    fails(check, deck("¥745,310", "¥128,904"), {"old.pptx": deck("¥128,960", "¥745,377")})


def test_a_shared_slide_number_does_not_make_another_deck_the_same_one():
    gone = Deliverable("deck.pptx", made_from="old.pptx").slides("Costs").is_gone()
    inputs = {"old.pptx": build.Deck([build.Slide("Costs"), build.Slide("Plans")])}
    assert "no line" in fails(gone, build.Deck([build.Slide("Tomatoes")]), inputs)
    holds(gone, build.Deck([build.Slide("Plans")]), inputs)
