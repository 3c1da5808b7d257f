from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from openpyxl import load_workbook

from deskwork.config.errors import AuthoringError
from deskwork.documents.build import Cell, Column, Formula, Sheet, SheetChart, Workbook

ORDERS = Sheet(
    "Заказы 2026",
    ["Item", "Day", "Units", "Price", Column("Amount", format="0.00", width=20, total=True)],
    [
        ["Tea", date(2026, 6, 15), 3, Decimal("1.50"), Formula("=C{row}*D{row}")],
        [Cell("茶", comment="Ask Li", fill="FFFF00"), None, 2, Decimal("4.00"), Formula("=C{row}*D{row}")],
    ],
    title="Orders",
    notes=["Prices exclude VAT."],
    charts=[SheetChart("column", "Amounts", "Item", ["Amount"])],
)


def opened(*sheets, results=False, **options):
    return load_workbook(BytesIO(Workbook(sheets, **options).render()), data_only=results)


def test_rows_keep_their_types_under_the_title_and_header():
    sheet = opened(ORDERS).active
    assert (sheet["A1"].value, sheet["A3"].value, ORDERS.first_row) == ("Orders", "Item", 4)
    assert [cell.value for cell in sheet[4]] == ["Tea", datetime(2026, 6, 15), 3, 1.5, "=C4*D4"]
    assert [cell.number_format for cell in sheet[4]][1:] == ["dd/mm/yyyy", "General", "#,##0.00", "0.00"]
    assert (sheet["A6"].value, sheet["E6"].value, sheet["A8"].value) == (
        "Total",
        "=SUM(E4:E5)",
        ORDERS.notes[0],
    )
    assert (sheet.freeze_panes, sheet["A5"].comment.text) == ("A4", "Ask Li")
    assert sheet["A5"].fill.fgColor.rgb == "FFFFFF00"


def test_formulas_carry_their_results_unless_told_to_be_stale():
    formulas = [Formula("='Заказы 2026'!E6*2"), Formula('="a"&"b"'), Formula("=1>2"), Formula("=1/0")]
    book = opened(ORDERS, Sheet("Sum", (), [[*formulas, Formula("=1+1", cached=3)]]), results=True)
    assert [cell.value for cell in book["Sum"][1]] == [25, "ab", False, "#DIV/0!", 3]


def test_text_stays_text():
    texts = ["=1+1", "{=A1}", "007", "https://example.com", "<b>&amp;</b>"]
    sheet = opened(Sheet("Data", texts, [texts])).active
    for row in sheet.iter_rows():
        assert [(cell.value, cell.data_type) for cell in row] == [(text, "s") for text in texts]


def test_a_chart_plots_the_rows_but_not_the_total():
    (chart,) = opened(ORDERS).active._charts
    assert chart.series[0].val.numRef.f == "'Заказы 2026'!$E$4:$E$5"


def test_a_hidden_first_sheet_and_merged_cells():
    book = opened(Sheet("Old", ["A"], [], hidden=True), Sheet("New", (), [["Q1", None]], merges=["A1:B1"]))
    assert (book["Old"].sheet_state, book.active.title, book.active["A1"].value) == ("hidden", "New", "Q1")
    assert [str(area) for area in book.active.merged_cells] == ["A1:B1"]


@pytest.mark.parametrize(
    ("describe", "complaint"),
    [
        (lambda: Sheet("a/b", ["A"], []), "name that Excel allows"),
        (lambda: Sheet("S", ["A"], [[1, 2]]), "longer than the header"),
        (lambda: Sheet("S", ["A"], [{1}]), "no stable repr"),
        (lambda: Sheet("S", ["A"], ([n] for n in range(2))), "no stable repr"),
        (lambda: Sheet("S", ["A"], [], charts=[SheetChart("pie", "", "A", ["B"])]), "plots 'B'"),
        (lambda: Workbook([ORDERS, ORDERS]), "share a name"),
        (lambda: Formula("=TODAY()"), "needs `cached`"),
    ],
)
def test_refuses_what_it_cannot_write_faithfully(describe, complaint):
    with pytest.raises(AuthoringError, match=complaint):
        describe()
