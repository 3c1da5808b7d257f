"""Pages, tracked changes and fixed wordings in Word."""

import pytest
from docx.enum.section import WD_SECTION
from docx.enum.text import WD_BREAK
from docx.shared import Pt

from deskwork.authoring import Deliverable, build, worded
from deskwork.documents.build.docx_text import close_field, field, open_field
from tests.grading.office.trial import fails, holds, in_word

REPORT = Deliverable("report.docx", made_from="old.docx")
COVER, COSTS = REPORT.select(role="title"), REPORT.select(exactly="Costs")
PICTURE = build.Screenshot([["Item", "Sum"]])


def covered():
    blocks = [build.Title("Review", cover=True), build.Heading("Costs")]
    return in_word(build.Report(blocks, header="Review", footer=["Page ", build.PAGE]))


def test_a_cover_has_the_first_page_to_itself():
    report = covered()
    holds(COVER.has_header("", first_page=True), report)
    holds(COSTS.has_footer("Page {page}"), report)
    holds(COSTS.is_on_page(2), report)
    fails(COVER.has_header("Review"), report)
    report.sections[0].different_first_page_header_footer = False
    fails(COVER.has_header("", first_page=True), report)
    fails(COSTS.has_footer("Page {page}"), build.Report([build.Heading("Costs")], footer="Page 1"))


def test_a_section_inherits_its_header_and_counts_on():
    report = covered()
    report.add_section(WD_SECTION.NEW_PAGE).page_width = report.sections[0].page_height * 2
    report.add_heading("Plans")
    plans = REPORT.select(exactly="Plans")
    holds(plans.sections().has(orientation="landscape"), report)
    fails(COSTS.sections().has(orientation="landscape"), report)
    holds(plans.is_on_page(3), report)
    assert "first header" in fails(plans.has_header("Review"), report)
    report.sections[1].different_first_page_header_footer = False
    holds(plans.has_header("Review"), report)


def test_a_field_may_repeat_the_chapter_in_the_header():
    report = in_word(build.Report([build.Heading("Costs")]))
    field(report.sections[0].header.paragraphs[0], 'STYLEREF "Heading 1"', "Plans")
    holds(COSTS.has_header("Costs"), report)


def test_a_change_is_tracked_only_if_rejecting_it_restores_the_text():
    clause = REPORT.select(text="Pay")
    edited = build.Report([build.Paragraph(["Pay in ", build.Tracked("30", "45", "Ann"), " days"])])
    holds(clause.is_tracked_from("Pay in 30 days", by="Ann"), edited)
    fails(clause.is_tracked_from("Pay in 14 days", by="Ann"), edited)
    fails(clause.is_tracked_from("Pay in 30 days", by="Bob"), edited)
    fails(clause.has_no_revisions(), edited)
    holds(clause.has_no_revisions(), build.Report(["Pay in 45 days"]))
    fails(clause.is_tracked_from("Pay in 45 days", by="Ann"), build.Report(["Pay in 45 days"]))


def test_a_change_is_seen_only_in_its_own_selection():
    old, new = ({"old.docx": build.Report(["Rent is due", "Keys"])}, build.Report(["Rent is late", "Keys"]))
    holds(REPORT.select(text="due").is_changed(), new, old)
    fails(REPORT.select(text="Keys").is_changed(), new, old)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Pay 1200 GBP by 03/07/2026.", holds),
        ("Pay £1,201 by 3 July 2026.", fails),
        ("Owe £1,200 by 3 July 2026.", fails),
        ("Pay £1,200 by 3 July 2026. Or not.", fails),
    ],
)
def test_a_wording_leaves_only_the_spelling_of_figures_free(text, outcome):
    outcome(REPORT.select(role="body").reads(worded("Pay £1,200 by 3 July 2026.")), build.Report([text]))


def test_a_line_of_a_contents_field_is_an_entry_in_any_style_and_may_lead_to_libreoffices_bookmark():
    report = in_word(build.Report([build.Heading("Costs")]))
    mark = report.element.xpath("//w:bookmarkStart")[0]
    mark.set(mark.tag.replace("bookmarkStart", "name"), "__RefHeading___Toc1")
    entry = report.add_paragraph()
    open_field(entry, "TOC")
    field(entry, "PAGEREF __RefHeading___Toc1", "1")
    close_field(entry)
    holds(REPORT.select(role="contents_entry").links_to(COSTS), report)


def test_a_built_style_and_a_picture_of_a_table():
    note = build.Style("Note", build.Run("", size=9, font="Georgia"), build.Layout(indent=20), new_page=True)
    blocks = [build.Paragraph("Costs", style="Note"), build.Figure(PICTURE)]
    report = build.Report(blocks, styles=[note], side_margin=90)
    holds(COSTS.has(size=9, font="Georgia", indent_left=20, page_break_before=True), report)
    holds(COSTS.sections().has(margin_left=90), report)
    holds(REPORT.select(kind="picture").keeps_proportions(), report)


def test_another_file_is_not_an_edit_of_the_input():
    old = {"old.docx": build.Report(["Rent", "Keys", "Heat"])}
    holds(REPORT.is_still_its_input(), build.Report(["Rent", "Locks"]), old)
    fails(REPORT.is_still_its_input(), build.Report(["Tomatoes"]), old)


def test_captions_need_a_counter_of_their_own_and_contents_every_heading():
    table, figure = build.Table(["Item"], [["Rent"]], caption="Sums"), build.Figure(PICTURE, "Plan")
    report = in_word(build.Report([build.Contents(), build.Heading("Costs"), table, figure]))
    caption, contents = REPORT.select(text="Sums"), REPORT.select(kind="field", role="toc")
    holds(caption.is_auto_numbered(), report)
    fails(COSTS.is_auto_numbered(), report)
    holds(contents.has_entries("Costs"), report)
    fails(contents.has_entries("Costs", "Plans"), report)
    fails(contents.has_entries("Cost"), report)
    report.element.xpath("//w:instrText")[-1].text = "SEQ Table"
    fails(caption.is_auto_numbered(), report)


def test_leave_to_reword_a_paragraph_does_not_reach_its_comment():
    old, new = (
        build.Report([build.Paragraph(build.Commented("Costs", say, "Ann"))]) for say in ("No", "Yes")
    )
    holds(REPORT.changed_outside(COSTS.may_change("text")), new, {"old.docx": old})


def test_a_cell_ends_where_word_draws_it_also_when_only_the_cells_are_sized():
    report = in_word(build.Report([build.Table([], [["Name", "Date", "Room"]], widths=[1, 1, 1])]))
    date = REPORT.select(kind="cell", exactly="Date")
    fails(date.has(ends_at=50), report)
    for cell, width in zip(report.tables[0].rows[0].cells, (Pt(40), Pt(160), Pt(200)), strict=True):
        cell.width = width
    holds(date.has(ends_at=50), report)
    holds(date.has(ends_at=25), build.Report([build.Table([], [["Date", "Room"]], widths=[1, 3])]))


@pytest.mark.parametrize("is_first", [True, False])
def test_a_break_inside_a_heading_starts_its_page_only_before_its_words(is_first):
    report = in_word(build.Report(["Opening"]))
    heading = report.add_heading("" if is_first else "Costs")
    heading.add_run().add_break(WD_BREAK.PAGE)
    heading.add_run("Costs" if is_first else "")
    report.add_paragraph("Rent")
    rent = REPORT.select(exactly="Rent")
    (holds if is_first else fails)(COSTS.has(starts_page=True), report)
    (fails if is_first else holds)(rent.has(starts_page=True), report)
    holds(COSTS.is_on_page(2 if is_first else 1), report)
    holds(rent.is_on_page(2), report)


def test_the_whole_file_stands_for_its_sections():
    report = build.Report(["Text"], header="Review")
    holds(REPORT.has_header("Review"), report)
    fails(REPORT.has_header("Review"), covered())
    holds(REPORT.sections().has(orientation="portrait"), report)


def test_an_entry_in_the_contents_may_start_with_a_number():
    report = build.Report([build.Contents(), build.Heading("1 Costs"), build.Heading("2 Plans")])
    contents = REPORT.select(kind="field", role="toc")
    holds(contents.has_entries("1 Costs", "2 Plans"), report)
    fails(contents.has_entries("1 Costs", "3 Plans"), report)
    fails(contents.has_entries("1 Costs"), report)
