from datetime import date

import pytest

from deskwork import documents
from deskwork.apps import drive, sheets
from deskwork.apps.sheets import calculating
from deskwork.grading.records import added, changed, removed
from deskwork.world import ToolError
from tests.apps.verdicts import passes

HEADER = ["Supplier", "Count", "Price", "Total", "Status"]
ORDERS = [("Oak", 2, 10), ("Ash", 1, 5.5), ("Elm", 4, 1)]


class Ledger:
    """A planted spreadsheet, and its owner's calls on it."""

    def __init__(self, office):
        self.office, self.owner = office, office.staff("finance")[1]
        lines = [[*order, f"=B{row}*C{row}", "due"] for row, order in enumerate(ORDERS, 2)]
        content = {"Orders": [HEADER, *lines], "Sum": [["=SUM(Orders!D2:D4)", "=SUM(Orders!D:D)"]]}
        self.book = sheets.add_spreadsheet(office.ctx.as_user(self.owner.email), "Zoo ledger", content)
        self.id = self.book.item["id"]
        self.keys = {line.values[1]: line.id for line in self.book.tab("Orders").lines.values()}

    def __call__(self, tool, tab="Orders", **arguments):
        return self.office.call(self.owner, tool, spreadsheet_id=self.id, tab=tab, **arguments)

    def read(self, tab="Orders", **arguments):
        return [row["values"] for row in self("sheets_read_range", tab, **arguments)["rows"]]


@pytest.fixture
def ledger(office):
    return Ledger(office)


def test_cells_are_read_as_values_or_as_typed(ledger):
    assert ledger.read(range="C2:D3") == [[10, 20], [5.5, 5.5]]
    assert ledger.read(range="Sum!A1", show="formulas") == [["=SUM(Orders!D2:D4)"]]
    assert ledger("sheets_find_rows", text="ELM")["items"] == [
        {"tab": "Orders", "row": 4, "values": ["Elm", 4, 1, 4, "due"]}
    ]
    with pytest.raises(ToolError, match="The tabs are: Orders, Sum"):
        ledger.read(tab="")


def test_a_long_tab_is_read_in_parts_and_never_starts_the_engine(office, monkeypatch):
    monkeypatch.delattr(calculating, "run_confined")
    ann = office.staff()[0]
    made = {"spreadsheet_id": office.call(ann, "sheets_create_spreadsheet", name="Counts")["id"]}
    office.call(ann, "sheets_append_rows", **made, rows=[[number] for number in range(1, 251)])
    rest = office.call(ann, "sheets_read_range", **made)["next_range"]
    assert office.call(ann, "sheets_read_range", **made, range=rest)["rows"][0] == {
        "row": 201,
        "values": [201],
    }


def test_a_write_recalculates_and_only_the_typed_cell_is_the_agents(office, ledger):
    ledger("sheets_write_range", range="B2", rows=[[3]])
    assert ledger.read("Sum") == [[39.5, 39.5]]
    assert passes(office, changed(sheets.rows, ledger.keys["Oak"], b=3, d=30))
    assert not passes(office, changed(sheets.rows, ledger.keys["Oak"], d=30))


@pytest.mark.parametrize("route", ["cell", "replace", "rewrite", "rewrite in another order", "sort first"])
def test_every_route_to_one_change_passes_the_same_check(office, ledger, route):
    if route == "replace":
        ledger("sheets_replace_text", find="DUE", replacement="paid", range="3:3")
    elif route.startswith("rewrite"):
        orders = ORDERS if route == "rewrite" else sorted(ORDERS)
        rows = [[*o, f"=B{n}*C{n}", "paid" if o[0] == "Ash" else "due"] for n, o in enumerate(orders, 2)]
        ledger("sheets_write_range", range="A1", rows=[HEADER, *rows])
    else:
        if route == "sort first":
            ledger("sheets_sort_rows", by=[{"column": "A"}])
        ledger("sheets_write_range", range="E3" if route == "cell" else "E2", rows=[["paid"]])
    assert passes(office, changed(sheets.rows, ledger.keys["Ash"], e="paid"))


@pytest.mark.parametrize("row", [["Ash", 1, 5.5, 5.5, "paid"], ["Ash", 2, None, None, "paid"]])
def test_flattening_a_formula_or_overwriting_a_neighbour_is_damage(office, ledger, row):
    ledger("sheets_write_range", range="A3", rows=[row])
    assert not passes(office, changed(sheets.rows, ledger.keys["Ash"], e="paid"))


def test_inserting_moves_formulas_and_harms_no_other_row(office, ledger):
    written = ledger("sheets_insert_rows", before_row=3, rows=[["Fir", 10, 10, "=B3*C3"]])
    assert written["calculated"] == {"D3": 100}
    assert ledger.read(range="D5", show="formulas") == [["=B5*C5"]] and ledger.read("Sum") == [[129.5, 129.5]]
    assert passes(office, added(sheets.rows, tab="Orders", a="Fir", d=100))


@pytest.mark.parametrize("tool", ["sheets_delete_rows", "sheets_clear_range"])
def test_a_row_is_removed_by_deleting_or_clearing(office, ledger, tool):
    ledger(tool, **{"first_row": 2} if tool == "sheets_delete_rows" else {"range": "2:2"})
    assert [row[0] for row in ledger.read()] == ["Supplier", "Ash", "Elm"] and ledger.read("Sum") == [
        [9.5, 9.5]
    ]
    assert passes(office, removed(sheets.rows, ledger.keys["Oak"]))


def test_sorting_carries_formulas_and_refuses_to_move_a_total(ledger):
    ledger("sheets_append_rows", rows=[["All", None, None, "=SUM(D2:D4)"]])
    by = [{"column": "E"}, {"column": "b", "descending": True}]
    with pytest.raises(ToolError, match="D5 refers to D2:D4"):
        ledger("sheets_sort_rows", by=by)
    ledger("sheets_sort_rows", by=by, last_row=4)
    assert [(row[0], row[3]) for row in ledger.read()[1:]] == [
        ("Elm", 4),
        ("Oak", 20),
        ("Ash", 5.5),
        ("All", 29.5),
    ]


def test_entries_are_understood_as_a_person_means_them(ledger):
    typed = [
        "12.50",
        "007",
        "'12",
        "'=A1",
        True,
        "2026-06-15",
        "=F9+30",
        "=G9-F9",
        "=IF(E9,A9*2)",
        "=1/0",
        '=""',
    ]
    ledger("sheets_write_range", range="A9", rows=[typed])
    values = [12.5, "007", "12", "=A1", "TRUE", "2026-06-15", "2026-07-15", 30, 25, "#DIV/0!", ""]
    assert ledger.read(range="9:9") == [values]
    ledger("sheets_write_range", range="A10", rows=ledger.read(range="A9:F9", show="formulas"))
    assert ledger.read(range="10:10") == [values[:6]]
    assert ledger("sheets_write_range", range="G1", rows=[["=SUM(B2:B4*C2:C4)"]])["calculated"] == {
        "G1": 29.5
    }


@pytest.mark.parametrize(
    ("cell", "entry", "why"),
    [
        ("G1", "=SUM(A1;A2", "malformed"),
        ("G1", "=Other!A1", "not there"),
        ("G1", "=СУММ(B2:B4)", "English name"),
        ("G1", "=SORT(B2:B4)", "spill into Orders!G2"),
        ("G1", "=" + "(" * 900 + "1" + ")" * 900, "30 levels"),
        ("G1", "x" * 5001, "5,000 characters"),
        ("AA1", 1, "column Z"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_entry_is_refused(ledger, cell, entry, why):
    with pytest.raises(ToolError, match=why):
        ledger("sheets_write_range", range=cell, rows=[[entry]])


def test_formulas_follow_a_tab_that_is_renamed_or_deleted(office, ledger):
    ledger("sheets_rename_tab", name="Q2 orders")
    assert ledger.read("Sum", range="A1", show="formulas") == [["=SUM('Q2 orders'!D2:D4)"]]
    assert passes(office, changed(sheets.tabs, ledger.book.tabs[0].id, name="Q2 orders"))
    office.call(ledger.owner, "sheets_add_tab", spreadsheet_id=ledger.id, name="Q3", copy_of="Q2 orders")
    left = ledger("sheets_delete_tab", "Q2 orders")["tabs"]
    assert [tab["name"] for tab in left] == ["Sum", "Q3"] and ledger.read("Sum") == [["#REF!", "#REF!"]]
    assert ledger.read("Q3", range="D2") == [[20]]


def test_scratch_work_that_is_thrown_away_is_no_stray(office, ledger):
    ann = ledger.owner
    office.call(ann, "sheets_add_tab", spreadsheet_id=ledger.id, name="Scratch", copy_of="Orders")
    ledger("sheets_delete_tab", "Scratch")
    scratch = office.call(ann, "sheets_create_spreadsheet", name="Scratch")["id"]
    office.call(ann, "sheets_append_rows", spreadsheet_id=scratch, rows=[[1]])
    ledger("sheets_append_rows", rows=[["Fir"]])
    assert not passes(office, added(sheets.rows, a="Fir"))
    office.call(ann, "drive_move_to_bin", item_id=scratch)
    assert passes(office, added(sheets.rows, a="Fir"))


def test_the_drives_sharing_holds(office, ledger):
    bob, own = office.staff("sales")[1], {"spreadsheet_id": ledger.id}
    assert office.call(bob, "sheets_list_spreadsheets", query="zoo")["total"] == 0
    with pytest.raises(ToolError, match="access to no spreadsheet"):
        office.call(bob, "sheets_get_spreadsheet", **own)
    office.call(ledger.owner, "drive_share", item_id=ledger.id, emails=[bob.email], role="commenter")
    assert office.call(bob, "sheets_list_spreadsheets", query="zoo")["total"] == 1
    assert office.call(bob, "sheets_get_spreadsheet", **own)["tabs"][0]["first_row"] == HEADER
    with pytest.raises(ToolError, match="role of editor"):
        office.call(bob, "sheets_append_rows", **own, tab="Orders", rows=[["Fir"]])


def test_a_workbook_goes_out_and_comes_back_the_same(office, ledger):
    ledger(
        "sheets_append_rows",
        rows=[["'=A1", "'12", date(2026, 6, 15).isoformat(), '=XLOOKUP("Elm",A2:A4,B2:B4)', True]],
    )
    ledger("sheets_export_file", tab="", path="out.xlsx")
    orders, total = documents.read(
        office.workspace.read("out.xlsx"), "out.xlsx", today=office.ctx.today
    ).grids
    assert [cell.value for cell in orders.rows[5].values()] == ["=A1", "12", date(2026, 6, 15), 4, True]
    assert total.cell("A1").formula == "=SUM(Orders!D2:D4)"
    before = ledger.read(show="formulas")
    ledger.id = office.call(ledger.owner, "sheets_import_file", path="out.xlsx")["id"]
    assert ledger.read(show="formulas") == before and ledger.read("Sum") == [[29.5, 33.5]]


def test_text_in_a_csv_file_stays_text_both_ways(office, ledger):
    office.workspace.write("in.csv", "Имя;Сумма\n=1+1;12.5\n".encode())
    ledger("sheets_import_file", tab="In", path="in.csv")
    assert ledger.read("In") == [["Имя", "Сумма"], ["=1+1", 12.5]]
    with pytest.raises(ToolError, match="already exists"):
        ledger("sheets_export_file", "In", path="in.csv")
    ledger("sheets_export_file", "In", path="out.csv")
    assert office.workspace.read("out.csv").decode().split() == ["Имя,Сумма", "'=1+1,12.5"]


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_the_historys_results_are_what_the_engine_gives(office):
    ctx = office.ctx
    spreadsheets = ctx.db.all(drive.items.where("kind = 'spreadsheet'"))
    for item in spreadsheets:
        with ctx.db.transaction() as changes:
            assert sheets.Book(ctx.as_user(item["owner"]), item).save() == []
        assert [change for change in changes if change.table == sheets.rows.name] == []
        assert item["created_at"] < item["updated_at"] < ctx.now
    assert len(spreadsheets) > 10
