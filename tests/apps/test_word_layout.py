import pytest

from deskwork.documents import fingerprint
from deskwork.documents.build import Contents, Heading, Layout, PageBreak, Paragraph, Report, Run, Scan, Table
from tests.apps.open_file import OpenFile

REVIEW = Report(
    [
        Paragraph(Run("Scope", bold=True, size=20, colour="FF0000"), Layout(align="center")),
        "Costs rose by ten per cent.",
        Table(["Item", "Sum"], [["Rent", Run("10", italic=True)], ["Fuel", "20"]], caption="Costs"),
        PageBreak(),
        Heading("Outlook"),
        "Stable.",
    ],
    header="Review",
)


@pytest.fixture
def review(office):
    return OpenFile(office, "word", "review.docx", REVIEW)


def test_a_faked_heading_becomes_a_real_one(review):
    changes = review.changes("format", blocks="1", style="Heading 1", clear=True)
    assert [change[2] for change in changes] == ["Scope"]
    assert review.one("Scope").props == review.one("Outlook").props


def test_format_sets_fonts_and_spacing_of_a_paragraph_or_a_passage(review):
    look = {"font": "Arial", "east_asian_font": "宋体", "size": 12, "line_height": 20, "indent_first": -18}
    assert len(review.changes("format", blocks="2", format=look)) == 1
    assert look.items() <= review.one("rose").props.items()
    review.call("format", blocks="all", passage="ten", format={"color": "#c00000"})
    assert [span.text for span in review.one("rose").spans if span.props["color"] == "C00000"] == ["ten"]


def test_a_list_style_makes_a_real_list(review):
    review.call("format", blocks="1-2", style="List Number")
    assert review.one("rose").props["label"] == "2."


def test_a_style_changes_its_paragraphs_and_no_others(review):
    changes = review.changes("style", name="Heading 1", format={"size": 18})
    assert changes == [("changed", "paragraph", "Outlook", "size")]
    review.call("style", name="Вывод", format={"italic": True}, based_on="Heading 1")
    review.call("format", blocks="2", style="Вывод")
    assert {"size": 18, "italic": True, "style": "Вывод"}.items() <= review.one("rose").props.items()
    review.refuses("based on itself", "style", name="Heading 1", format={}, based_on="Вывод")


def test_a_new_table_renumbers_captions_and_references(review):
    review.call("replace", replacements=[{"old": "Stable", "new": "See {ref:3}"}], marks=True)
    review.call("add_table", rows=[["Name", "Age"], ["Li", 30], ["Omar"]], after=2, caption="Staff")
    captions = [e.text for e in review.all("paragraph") if e.role == "caption"]
    assert captions == ["Table 1. Staff", "Table 2. Costs"]
    assert review.one("See").text == "See Table 2."
    assert review.one("Omar", "table").props["header_rows"] == 1


def test_tables_that_touch_are_kept_apart(review):
    review.call("add_table", rows=[["Next"]], after=4)
    kinds = [element.kind for element in review.document.root.children]
    assert kinds[4:7] == ["table", "paragraph", "table"]


def test_edit_table_changes_only_the_named_cells(review):
    changes = review.changes("edit_table", table=4, cells=[{"cells": "B2", "text": "15", "fill": "FFF2CC"}])
    assert changes == [("changed", "cell", "15", "fill"), ("changed", "paragraph", "15", "text")]
    review.refuses(
        "outside the table", "edit_table", table=4, cells=[{"cells": "A1:XFD1048576", "bold": True}]
    )


def test_new_rows_look_like_the_body_and_merges_outlive_a_deleted_row(review):
    review.call("edit_table", table=4, add_rows=[["Tax", "5"]], after_row=1, widths=[200, 100])
    assert review.one("5").props["italic"]
    review.call(
        "edit_table", table=4, cells=[{"cells": "A2:A4", "merge": True, "text": "All"}], delete_rows="2"
    )
    (table,) = review.all("table")
    assert table.text == "Item\tSum\nAll\t10\n20"
    assert (table.props["merged"], table.props["column_widths"]) == (("A2:A3",), (200, 100))


@pytest.mark.parametrize("office", ["zh"], indirect=True)
def test_a_picture_keeps_its_proportions_and_can_be_looked_at(office, review):
    png = Scan(["Total 5"]).render()
    office.workspace.write("scan.png", png)
    assert (
        review.call("add_picture", picture="scan.png", after=2, width=150, caption="收据")
        == "Inserted blocks 3-4."
    )
    props = review.all("picture")[0].props
    assert props["fingerprint"] == fingerprint(png)
    assert props["height"] == pytest.approx(150 * props["pixels"][1] / props["pixels"][0], abs=0.1)
    assert review.one("收据").text == "图 1 收据"
    assert len(review.result("read", picture=3).pictures) == 1
    review.call("edit", delete="3")
    assert not any("media" in name for name in review.parts())


def test_a_new_section_has_its_own_set_up(review):
    setup = {"orientation": "landscape", "margin_left": 30, "page_number_format": "lowerRoman"}
    review.call("page_setup", break_after=2, setup=setup)
    first, second = review.all("section")
    assert first.props["orientation"] == "portrait"
    assert setup.items() <= second.props.items()
    review.refuses("no room", "page_setup", setup={"margin_left": 900})


def test_a_header_for_one_section_leaves_the_next_as_it_was(review):
    review.call("page_setup", break_after=2)
    review.call("header_footer", header="Draft\t{page} of {pages}", sections="1")
    assert [header.text for header in review.all("header")] == ["Draft\t1 of 1", "Review"]
    assert [e.role for e in review.all("header")[0].descendants() if e.kind == "field"] == [
        "page",
        "numpages",
    ]


def test_contents_are_a_field_that_points_at_the_headings(review):
    review.call("contents", title="Contents")
    assert [e.text for e in review.all("paragraph") if e.role == "contents_entry"] == ["Outlook\t2"]
    fields = {field.role: field for field in review.all("field")}
    assert fields["toc"].text == "Outlook\t2"
    assert fields["pageref"].props["target"] in [mark.props["name"] for mark in review.all("bookmark")]


def test_contents_are_refreshed_in_place(office):
    file = OpenFile(office, "word", "a.docx", Report([Contents(), Heading("One"), Heading("Two")]))
    file.refuses("cut a field", "edit", delete="2")
    file.call("insert", blocks=[{"kind": "heading", "text": "Three"}])
    file.call("contents")
    assert file.document.text.startswith("Contents\nOne\t1\nTwo\t1\nThree\t1\nOne\nTwo\nThree")
