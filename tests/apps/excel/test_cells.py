import io
from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904


def values(file, **arguments):
    return {cell: value for row in file("read", **arguments)["rows"] for cell, value in row.items()}


def stored(file, **options):
    return openpyxl.load_workbook(io.BytesIO(file.data), **options).worksheets[0]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def test_describe_lists_sheets_and_what_is_on_them(excel):
    orders, summary = excel("describe")["sheets"]
    assert (orders["used_range"], summary["name"]) == ("A1:E5", "Summary")
    assert orders["charts"][0]["series"][0]["values_ref"] == "Orders!$E$2:$E$4"
    assert orders["comments"][0]["text"] == "Ask Li"


def test_read_gives_values_and_on_request_formulas_and_formats(excel):
    assert values(excel, range="A2:E2") == {"A2": "Toner", "B2": "2026-06-15", "C2": 3, "D2": 40, "E2": 120}
    result = excel("read", range="Orders!E5", formulas=True, formats=True)
    assert result["formulas"] == {"E5": "=SUM(E2:E4)"}
    assert result["formats"][0].items() >= {"cells": "E5", "bold": True, "number_format": "#,##0.00"}.items()
    assert excel("read")["comments"] == {"A3": "Ask Li"}


def test_read_pages_through_a_csv_file(excel):
    excel.workspace.write("a.csv", "".join(f"товар {n};{n}\n" for n in range(1, 401)).encode())
    assert excel("read", path="a.csv", range="A1:XFD1048576")["next_page"] == 2
    assert excel("read", path="a.csv", page=2)["rows"][-1]["A400"] == "товар 400"


def test_find_looks_in_values_and_formulas(excel):
    assert [hit["cell"] for hit in excel("find", text="БУМАГА")["items"]] == ["A3"]
    assert [(hit["sheet"], hit["value"]) for hit in excel("find", text="orders!e5")["items"]] == [
        ("Summary", 370)
    ]


def test_write_changes_only_its_cell_and_keeps_other_parts_byte_for_byte(excel):
    before = excel.parts()
    assert excel.touched("write", range="Orders!A2", rows=[["Ink"]]) <= {"changed A2", "changed series"}
    for part in ("xl/charts/chart1.xml", "xl/drawings/drawing1.xml", "xl/comments1.xml"):
        assert excel.parts()[part] == before[part]


def test_write_tells_types_apart(blank):
    row = [
        1.5,
        True,
        "2026-06-15",
        "2026-06-15T14:30",
        "'2026-06-15",
        "'=1+1",
        "007",
        "2026-13-45",
        " 表 ",
        "42",
    ]
    assert "J1" in blank("write", rows=[row])["note"]
    dates = [date(2026, 6, 15), datetime(2026, 6, 15, 14, 30)]
    texts = ["2026-06-15", "=1+1", *row[6:]]
    assert [cell.value for cell in blank.document.grids[0].cells()] == [1.5, True, *dates, *texts]


def test_null_skips_a_cell_and_an_empty_string_empties_it(blank):
    blank("write", rows=[[1, 2, 3]])
    blank("write", rows=[[None, "", 4]])
    assert values(blank) == {"A1": 1, "C1": 4}


def test_a_formula_fills_down_and_its_results_are_shown_and_stored(blank):
    blank("write", rows=[[6], [3], [0]])
    result = blank("write", range="B1:B3", rows=[["=$A$1/a1"]])
    assert result["calculated"] == {"B1": 1, "B2": 2, "B3": "#DIV/0!"}
    assert result["errors"] == {"Sheet1!B3": "#DIV/0!"}
    blank("write", cells=[{"cell": "A1", "value": 12}])
    assert [cell.value for cell in stored(blank, data_only=True)["B"]] == [1, 4, "#DIV/0!"]


def test_new_functions_and_arrays_are_stored_as_excel_stores_them(blank):
    blank("write", rows=[["b", 1], ["a", 2], ["b", 3]])
    row = ["=SORT(UNIQUE(A1:A3))", '=MAX(IF(A1:A3="b",B1:B3))', "=LET(x,B2,x*2)", '=XLOOKUP("a",A1:A3,B1:B3)']
    assert blank("write", range="D1", rows=[row])["calculated"] == {"D1": "a", "E1": 3, "F1": 4, "G1": 2}
    sheet = stored(blank)
    assert (sheet["D1"].value.text, sheet["D1"].value.ref) == (
        "=_xlfn._xlws.SORT(_xlfn.UNIQUE(A1:A3))",
        "D1:D2",
    )
    assert (sheet["F1"].value, sheet["D2"].value) == ("=_xlfn.LET(_xlpm.x,B2,_xlpm.x*2)", "b")
    blank.refuses("filled by the formula", "write", range="D2", rows=[[1]])
    blank("write", range="A2", rows=[["b"]])
    assert values(blank, range="D:D") == {"D1": "b"}


def test_dates_suit_a_workbook_that_counts_from_1904(blank):
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    blank.workspace.write(blank.path, saved(book))
    blank("write", rows=[["2026-06-15"]])
    assert stored(blank)["A1"].value == datetime(2026, 6, 15)


def test_overwriting_the_first_of_a_shared_formula_spares_the_rest(blank):
    blank("write", rows=[[1, "=A1*2"], [2, "=A2*2"]])
    blank.patch("xl/worksheets/sheet1.xml", "<f>A1*2", '<f t="shared" ref="B1:B2" si="0">A1*2')
    blank.patch("xl/worksheets/sheet1.xml", "<f>A2*2</f>", '<f t="shared" si="0"/>')
    assert blank.touched("write", range="B1", rows=[[9]]) == {"changed B1"}


@pytest.mark.parametrize("sheet", ["Orders", "Summary"])
def test_comments_are_added_and_deleted(excel, sheet):
    assert excel.touched("write", sheet=sheet, cells=[{"cell": "B2", "comment": "核对"}]) == {"added comment"}
    assert openpyxl.load_workbook(io.BytesIO(excel.data))[sheet]["B2"].comment.text == "核对"
    assert excel.touched("write", sheet=sheet, cells=[{"cell": "B2", "comment": ""}]) == {"removed comment"}


@pytest.mark.parametrize(
    ("what", "area", "expected"),
    [
        ("contents", "B2", {"changed B2"}),
        ("formats", "A5", {"changed A5"}),
        ("comments", "A1:XFD1048576", {"removed comment"}),
        ("drawings", "A:Z", {"removed chart"}),
        ("filter", "A1", {"changed sheet"}),
    ],
)
def test_clear_removes_one_kind_of_thing(excel, what, area, expected):
    assert excel.touched("clear", sheet="Orders", range=area, what=[what]) == expected


def test_format_changes_only_what_is_given(excel):
    look = {"range": "A2", "bold": True, "fill": "#ffeeaa", "align": "center"}
    [difference] = excel.differences("format", sheet="Orders", formats=[look])
    assert {name: new for name, (_, new) in difference.properties.items()} == {
        "bold": True,
        "fill": "FFEEAA",
        "align": "center",
    }


def test_format_draws_outlines_merges_and_sizes(blank):
    blank("write", rows=[["Title"], ["a", 1234567.5], ["b", 2]])
    formats = [
        {"range": "A1:B1", "merge": True, "row_height": 30},
        {"range": "A2:B3", "border": "outline"},
        {"range": "A:A", "column_width": 105},
        {"range": "B:B", "number_format": '#,##0.00 "руб."', "autofit": True},
        {"range": "3:3", "hidden": True},
    ]
    blank("format", formats=formats)
    grid = blank.document.grids[0]
    props = grid.element.props
    assert (props["merged"], props["row_heights"], props["column_widths"]["A"]) == (
        ("A1:B1",),
        {"1": 30},
        105,
    )
    assert props["column_widths"]["B"] > 17 * 5.25
    assert {name for name in grid.cell("A2").props if name.count("_") == 1} == {"border_top", "border_left"}
    assert grid.cell("A3").hidden
    blank.refuses("merged range", "write", range="B1", rows=[[1]])


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        ("would not accept", {"rows": [["=SUM(A1;A2)"]]}),
        ("would not accept", {"rows": [["=1+"]]}),
        ("would not accept", {"rows": [["=" + "(" * 3000 + "1" + ")" * 3000]]}),
        ("English name", {"rows": [["=СУММ(A1:A2)"]]}),
        ("does not have", {"rows": [["=Nowhere!A1"]]}),
        ("U\\+0007", {"rows": [["bell\x07"]]}),
        ("32,767", {"rows": [["x" * 40_000]]}),
        ("at most 100,000", {"range": "A1:XFD1048576", "rows": [[1]]}),
        ("characters of formulas", {"range": "A1:A9999", "rows": [["=" + "B1+" * 99 + "1"]]}),
        ("too large to edit", {"range": "XFD1048576", "rows": [[1]]}),
        ("last cell", {"range": "XFD1", "rows": [[1, 2]]}),
        ("3 by 1", {"range": "A1:A3", "rows": [[1], [2]]}),
        ("Name the `sheet`", {"sheet": "", "rows": [[1]]}),
        ("Orders", {"sheet": "Ordres", "rows": [[1]]}),
    ],
)
def test_a_refused_write_changes_nothing(excel, words, arguments):
    excel.refuses(words, "write", **{"sheet": "Summary"} | arguments)


@pytest.mark.parametrize(
    ("words", "look"),
    [
        ("Wrong arguments", {"fill": "red"}),
        ("format code", {"number_format": '0 "open'}),
        ("would lose", {"merge": True}),
        ("whole rows", {"hidden": True}),
        ("at most 100,000", {"range": "A1:ZZ9999", "bold": True}),
    ],
)
def test_a_refused_format_changes_nothing(excel, words, look):
    excel.refuses(words, "format", sheet="Orders", formats=[{"range": "A1:B2"} | look])


@pytest.mark.parametrize(("words", "length"), [("is empty", 0), ("truncated", 900)])
def test_a_broken_file_is_refused_with_the_cause(excel, words, length):
    excel.workspace.write(excel.path, excel.data[:length])
    excel.refuses(words, "read")
    excel.refuses(words, "write", rows=[[1]])


def test_columns_that_a_file_lists_many_times_over_are_read_once(blank):
    listed = "".join(f'<col min="{first}" max="16384" width="5"/>' for first in range(16_000, 0, -1))
    blank.patch("xl/worksheets/sheet1.xml", "<sheetData/>", f"<cols>{listed}</cols><sheetData/>")
    blank("write", rows=[[1]])
    assert blank.parts()["xl/worksheets/sheet1.xml"].count(b"<col ") == 1
