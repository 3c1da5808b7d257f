import pytest

from deskwork.documents import differences
from deskwork.documents.build import Scan


def formulas(file, sheet=""):
    return file("read", sheet=sheet, formulas=True)["formulas"]


def props(file, kind, *names):
    return [tuple(element.props.get(name) for name in names) for element in file.all(kind)]


def test_create_makes_the_sheets_and_spares_an_existing_file(excel):
    excel.refuses("already exists", "create")
    excel.refuses("cannot name a sheet", "create", sheets=["a/b"], overwrite=True)
    excel("create", sheets=["Итоги", "Sheet1"], overwrite=True)
    assert [grid.name for grid in excel.document.grids] == ["Итоги", "Sheet1"]


def test_renaming_a_sheet_carries_formulas_and_charts_along(excel):
    excel("manage_sheet", action="rename", sheet="orders", new_name="Li's 订单")
    assert formulas(excel, "Summary")["B1"] == "='Li''s 订单'!E5"
    assert props(excel, "series", "values") == [((120, 50, 200),)]


def test_sheets_are_added_copied_moved_hidden_and_deleted(excel):
    excel("set_up_sheet", sheet="Summary", print_area="A1:B2")
    assert excel.touched("manage_sheet", action="add", sheet="Notes", position=1) == {"added sheet"}
    excel("manage_sheet", action="copy", sheet="Summary", new_name="Copy")
    assert excel("manage_sheet", action="move", sheet="Copy", position=2) == [
        "Notes",
        "Copy",
        "Orders",
        "Summary",
    ]
    assert excel.touched("manage_sheet", action="delete", sheet="Summary") == {"removed sheet"}
    excel("manage_sheet", action="hide", sheet="Orders")
    _, copy, orders = excel.document.grids
    assert (copy.cell("B1").value, copy.element.props["print_area"], orders.hidden) == (370, "A1:B2", True)
    excel.refuses("'Copy' uses 'Orders'", "manage_sheet", action="delete", sheet="Orders")


def test_the_last_visible_sheet_stays(blank):
    for action in ("hide", "delete"):
        blank.refuses("one visible sheet", "manage_sheet", action=action, sheet="Sheet1")


def test_set_up_sheet(excel):
    wanted = {"freeze": "B3", "gridlines": False, "orientation": "landscape", "paper": "A3", "fit_width": 2}
    more = {"margin": 36, "repeat_rows": "1", "footer": "R&D {page}/{pages}"}
    assert excel.touched("set_up_sheet", sheet="Summary", **wanted, **more) == {
        "changed sheet",
        "added footer",
    }
    found = excel.all("sheet")[1].props
    assert {name: found.get(name, False) for name in wanted} == wanted
    assert (found["margin_left"], found["print_titles"]) == (36, "1:1")
    assert excel.all("footer")[0].text == "R&D &[Page]/&[Pages]"


def test_inserted_rows_move_all_that_refers_to_them(excel):
    excel("add_validation", range="Orders!C2:C4", allow="whole", minimum=1)
    excel("add_conditional_format", range="Orders!A4", when="formula", values=["=$C4>1"], bold=True)
    excel("define_range", kind="name", range="Orders!E2:E4", name="Amounts")
    excel("insert_or_delete", action="insert", range="Orders!3:4")
    assert formulas(excel) == {"E2": "=C2*D2", "E5": "=C5*D5", "E6": "=C6*D6", "E7": "=SUM(E2:E6)"}
    assert formulas(excel, "Summary") == {"B1": "=Orders!E7", "B2": "=Orders!$E$5"}
    assert props(excel, "series", "values_ref") == [("Orders!$E$2:$E$6",)]
    assert props(excel, "comment", "range") + props(excel, "validation", "range") == [("A5",), ("C2:C6",)]
    assert props(excel, "conditional_format", "range", "formulas") == [("A6", ("$C6>1",))]
    assert props(excel, "name", "formula") == [("'Orders'!$E$2:$E$6",)]
    assert excel("read", range="E3", formats=True)["formats"][0]["number_format"] == "#,##0.00"


@pytest.mark.parametrize("lines", ["1:2", "3", "A:B", "D"])
def test_deleting_what_was_inserted_restores_the_workbook(excel, lines):
    before = excel.document
    for action in ("insert", "delete"):
        excel("insert_or_delete", sheet="Orders", action=action, range=lines)
    assert differences(before, excel.document) == []


def test_deleting_a_row_shrinks_ranges_and_reports_broken_references(excel):
    excel("add_conditional_format", range="Orders!A3:A4", when="formula", values=["=$C3>1"], bold=True)
    result = excel("insert_or_delete", sheet="Orders", action="delete", range="3:3")
    assert result["errors"] == {"Summary!B2": "#REF!"}
    assert formulas(excel)["E4"] == "=SUM(E2:E3)"
    assert props(excel, "conditional_format", "range", "formulas") == [("A3", ("$C3>1",))]
    assert not excel.all("comment")
    excel.refuses("whole rows", "insert_or_delete", sheet="Orders", action="delete", range="A1:B2")


def test_sort_moves_whole_rows(excel):
    excel("sort", sheet="Orders", range="A2:E4", by=[{"column": "E", "descending": True}])
    grid = excel.document.grids[0]
    assert [(grid.cell(f"A{n}").value, grid.cell(f"E{n}").value) for n in (2, 3, 4)] == [
        ("Desk", 200),
        ("Toner", 120),
        ("Бумага", 50),
    ]
    assert props(excel, "comment", "range") == [("A4",)]
    excel.refuses("E5 refers to", "sort", sheet="Orders", range="A2:E5", by=[{"column": "A"}])


def test_a_table_follows_its_headings_rows_and_columns(blank):
    blank("write", rows=[["Item", "Net", 2026], ["a", 1], ["b", 2]])
    blank("define_range", kind="table", range="A1:C3", name="Sales")
    blank("write", cells=[{"cell": "C2", "value": "=[@Net]*2"}, {"cell": "F9", "value": "=SUM(Sales[Net])"}])
    blank("write", cells=[{"cell": "B1", "value": "Gross"}, {"cell": "B4", "value": 4}])
    blank("define_range", kind="table", range="A1:C4")
    blank("insert_or_delete", action="insert", range="B")
    assert props(blank, "table", "range", "headings") == [("A1:D4", ("Item", "Column4", "Gross", "2026"))]
    grid = blank.document.grids[0]
    assert (grid.cell("D2").value, grid.cell("G9").value) == (2, 7)
    blank.refuses("no other heading", "write", rows=[["gross"]])
    blank.refuses("uses the table's column", "insert_or_delete", action="delete", range="C")
    blank.refuses("keep its headings", "insert_or_delete", action="delete", range="1")


def test_filters_and_names(excel):
    assert excel.touched("define_range", kind="filter", range="Summary!A1:B2") == {"changed sheet"}
    assert excel.touched("define_range", kind="name", range="Orders!C2:C4", name="Штуки") == {"added name"}
    assert excel("write", range="Summary!D1", rows=[["=SUM(Штуки)"]])["calculated"] == {"D1": 14}
    excel.refuses("cannot be a name", "define_range", kind="name", range="Orders!A1", name="Q1")


@pytest.mark.parametrize("kind", ["column", "bar", "line", "area", "pie", "doughnut", "scatter", "radar"])
def test_a_chart_is_native_and_refers_to_its_cells(excel, kind):
    data = {"categories": "Orders!A2:A4", "series": [{"values": "Orders!C2:C4"}]}
    [added] = excel.differences("add_chart", sheet="Summary", kind=kind, anchor="D2", title="=Go!A1", **data)
    chart = added.element
    assert (chart.props["type"], chart.props["anchor"], chart.props["title"]) == (kind, "D2", "=Go!A1")
    [series] = [element for element in chart.children if element.kind == "series"]
    assert (series.text, series.props["values"]) == ("Units", (3, 10, 1))


def test_a_combined_chart_says_what_it_covers(excel):
    series = [
        {"values": "E2:E4"},
        {"values": "C2:C4", "as_line": True, "secondary_axis": True, "color": "FF0000"},
    ]
    chart = {"sheet": "Orders", "kind": "column", "categories": "A2:A4", "anchor": "E5"}
    assert "covers E5, the chart at G2" in excel("add_chart", series=series, **chart)
    assert props(excel, "series", "type", "secondary", "color")[-1] == ("line", True, "FF0000")
    excel.refuses("categories have 3", "add_chart", series=[{"values": "E2:E5"}], **chart)


def test_a_picture_keeps_its_proportions(excel):
    excel.workspace.write("scan.png", Scan(["Paid"]).render())
    [added] = excel.differences("add_picture", sheet="Orders", picture="scan.png", anchor="A9", width=100)
    assert (added.element.kind, added.element.props["width"]) == ("picture", 100)
    excel.refuses("not a PNG", "add_picture", sheet="Orders", picture="orders.xlsx", anchor="A9")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"when": ">", "values": [100]}, {"operator": "greaterThan", "formulas": ("100",), "fill": "FFC7CE"}),
        ({"when": "=", "values": ["late"]}, {"formulas": ('"late"',)}),
        ({"when": "between", "values": ["2026-01-01", "=TODAY()"]}, {"formulas": ("46023", "TODAY()")}),
        ({"when": "bottom", "values": [2]}, {"rank": -2}),
        ({"when": "duplicate"}, {"type": "duplicateValues"}),
        ({"when": "color_scale"}, {"colors": ("F8696B", "FFEB84", "63BE7B")}),
        ({"when": "data_bar"}, {"colors": ("FFC7CE",)}),
    ],
)
def test_conditional_formats(excel, arguments, expected):
    [added] = excel.differences("add_conditional_format", range="Orders!E2:E4", fill="FFC7CE", **arguments)
    assert added.element.props.items() >= expected.items()


def test_validation_takes_its_range_from_an_earlier_rule(blank):
    blank("add_validation", range="A1:A9", allow="custom", formula="=A1>B1")
    blank("add_validation", range="A1:A3", allow="list", options=["да", "нет"])
    assert props(blank, "validation", "range", "formulas", "enforced") == [
        ("A4:A9", ("A4>B4",), True),
        ("A1:A3", ('"да,нет"',), True),
    ]
    blank.refuses("a number or a date", "add_validation", range="A1", allow="date", minimum="soon")
    assert blank.touched("clear", range="A:A", what=["validation"]) == {"removed validation"}
