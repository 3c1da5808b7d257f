from datetime import date

import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import NumData, NumDataSource, NumVal
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from deskwork.authoring import Deliverable, Listing, build, money
from tests.grading.office.trial import book_of, deck_of, fails, holds

BOOK = Deliverable("book.xlsx")
TOTAL = BOOK.figure("Total").shows(money(49050))
SALES = build.Chart("column", "Sales", ["North", "South"], [build.Series("Net", [10, 20])])


@pytest.mark.parametrize(
    "rows",
    [
        [["Total", 490.5]],
        [[400, 90.5], [], [None, "TOTAL (GBP):", "=A1+B1"]],
        [["Total", "£", "490.50"]],
        [["Total: £490.50"]],
        [["Total", "Count", None, 7], [490.5, 2]],
        [["Item", "Units", "Total"], ["Rent", 1, 400], ["Fuel", 3, 90.5], ["Total", None, 490.5]],
        [["Total (before tax)", 400], ["Total", 490.5]],
    ],
)
def test_a_figure_is_found_however_it_is_laid_out(rows):
    holds(TOTAL, book_of(*rows))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Total", 490.4]], "B1"),
        ([["Total", 400, 490.5]], "“400”"),
        ([["Total", 490.5], ["Total", 400]], "B2"),
        ([["Total"], [490.5], [400]], "no such value"),
        ([["Subtotal", 490.5]], "no cell is labelled"),
        ([["Total", "=1/0"]], "#DIV/0!"),
    ],
)
def test_a_figure_elsewhere_or_among_others_does_not_count(rows, cause):
    assert cause in fails(TOTAL, book_of(*rows))


@pytest.mark.parametrize(
    ("written", "is_right"),
    [
        ("£490.50 (half of £981)", True),
        ("£490.50 on 9 June", True),
        ("£981 (twice £490.50)", False),
        ("£490.50 (or maybe £500)", False),
    ],
)
def test_a_figure_may_go_on_with_a_remark(written, is_right):
    (holds if is_right else fails)(TOTAL, book_of(["Total", written]))


def test_a_word_beside_its_label():
    check = BOOK.figure("Status").shows("open")
    holds(check, book_of(["Status", "Open"], ["Owner", "Li"]))
    holds(check, book_of(["Status", "Owner"], ["Open", "Li"]))
    assert "closed" in fails(check, book_of(["Status", "open"], ["Status", "closed"]))


def test_a_hidden_figure_does_not_count():
    book = book_of(["Total", 490.5])
    holds(BOOK.cell("Data!B1").shows(money(49050)), book)
    book.active.column_dimensions["B"].hidden = True
    fails(TOTAL, book)
    assert "hidden" in fails(BOOK.cell("Data!B1").shows(money(49050)), book)


@pytest.mark.parametrize("path", ["a.docx", "a.pptx", "a.csv"])
def test_a_figure_by_row_and_column_in_any_table(path):
    header, rows = ["Item", "Q1", "Q2"], [["Rent", "400", "1,410"], ["Total", "490", "1,500"]]
    table = build.Table(header, rows)
    kinds = {"a.docx": build.Report([table]), "a.pptx": build.Deck([build.Slide("Costs", [table])])}
    file, figure = kinds.get(path, build.Csv(header, rows)), Deliverable(path).figure
    holds(figure("Total", under="Q2").shows(1500), file)
    assert "490" in fails(figure("Total", under="Q1").shows(1500), file)


def test_a_formula_follows_its_input_and_a_constant_does_not():
    result = BOOK.figure("Tax").shows(30)
    by_address, by_label = (
        BOOK.after({"Data!B1": 0.3}, result),
        BOOK.after({BOOK.figure("Rate"): 0.3}, result),
    )
    holds(by_address, book_of(["Rate", 0.2], ["Tax", "=100*B1"]))
    holds(by_label, book_of(["Tax", "=ROUND(C3*100,2)"], [], [None, "Rate", 0.2]))
    assert "“20”" in fails(by_address, book_of(["Rate", 0.2], ["Tax", "=100*0.2"]))
    assert "whether or not" in fails(by_label, book_of(["Rate", 0.2], ["Tax", 30]))


def test_any_check_can_follow_an_input():
    check = BOOK.after({"Data!E1": 3}, Listing("book.xlsx", "Item", {"Rent": {"Sum": 30}}).has_right("Sum"))
    holds(check, book_of(["Item", "Sum", None, None, 2], ["Rent", "=10*E1"]))
    assert "is 20" in fails(check, book_of(["Item", "Sum", None, None, 2], ["Rent", 20]))


def charted(*rows, last=3):
    book, chart = book_of(["Region", "Net"], *rows), BarChart()
    chart.title = "Sales"
    chart.add_data(Reference(book.active, 2, 1, 2, last), titles_from_data=True)
    chart.set_categories(Reference(book.active, 1, 2, 1, last))
    book.active.add_chart(chart, "E2")
    return book


def sales(path, **options):
    wanted = {"by": ["North", "South"], "type": "column", "title": "sales", "from_cells": True}
    return Deliverable(path).plots({"Net": [10, 20]}, **wanted | options)


def test_one_chart_in_three_formats():
    holds(sales("a.docx"), build.Report([SALES]))
    holds(sales("a.pptx"), build.Deck([build.Slide("Sales", [SALES])]))
    holds(sales("a.xlsx"), charted(["South", "=4*5"], ["North", 10]))
    assert "only a picture" in fails(sales("a.docx"), build.Report([build.Figure(SALES)]))


def test_a_chart_that_is_nearly_right():
    right, check = (["North", 10], ["South", 20]), sales("a.xlsx")
    assert "is a column chart" in fails(sales("a.xlsx", type=("line", "area")), charted(*right))
    assert "is titled" in fails(sales("a.xlsx", title="Costs"), charted(*right))
    assert "categories" in fails(sales("a.xlsx", in_order=True), charted(*right[::-1]))
    assert "Total" in fails(check, charted(*right, ["Total", 30], last=4))
    assert "[20, 10]" in fails(check, charted(["North", 20], ["South", 10]))
    assert "some of it text" in fails(check, charted(["North", "10"], ["South", "20"]))
    assert "no series Gross" in fails(BOOK.plots({"Gross": [10, 20]}), charted(*right))
    assert "has 1 series" in fails(BOOK.plots({"Net": [10, 20], "Gross": [1, 2]}), charted(*right))


def test_typed_numbers_are_not_from_cells():
    book = charted(["North", 10], ["South", 20])
    typed = NumData(pt=[NumVal(0, v=10), NumVal(1, v=20)])
    book.active._charts[0].series[0].val = NumDataSource(numLit=typed)
    holds(sales("a.xlsx", from_cells=False), book)
    assert "typed numbers" in fails(sales("a.xlsx"), book)


def test_dates_as_categories():
    deck, data, days = deck_of(), CategoryChartData(), [date(2026, 5, 1), date(2026, 6, 1)]
    data.categories = days
    data.add_series("Any name", (1, 2))
    deck.slides[0].shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 3_000_000, 3_000_000, data)
    holds(Deliverable("a.pptx").plots([1, 2], by=days), deck)
    fails(Deliverable("a.pptx").plots([1, 2], by=days[::-1]), deck)


def test_a_chart_that_covers_its_data():
    book, check = charted(["North", 10], ["South", 20]), BOOK.select(kind="chart").covers_no_cells()
    holds(check, book)
    book.active._charts[0].anchor = "B3"
    assert "covers cell B3" in fails(check, book)


@pytest.mark.parametrize(("code", "is_right"), [("[$£-809]0.00", True), ('"$"0.00', False), ("0%", False)])
def test_a_sum_must_not_be_formatted_as_something_else(code, is_right):
    book, file = book_of(["Total GBP", 12]), Deliverable("a.xlsx")
    book.active["B1"].number_format = code
    for check in (file.figure("Total").shows(money(1200)), file.shows_from("B1", [money(1200)])):
        (holds if is_right else fails)(check, book)
