from datetime import date

import pytest

from deskwork.documents.build import Cell, Column, Formula, Sheet, SheetChart, Workbook
from tests.apps.called_file import CalledFile


@pytest.fixture(scope="session")
def orders():
    """Headings in row 1, data in 2 to 4, a total in 5, and a second sheet that refers to them."""
    rows = [
        ["Toner", date(2026, 6, 15), 3, 40, Formula("=C{row}*D{row}")],
        [Cell("Бумага", comment="Ask Li"), date(2026, 6, 2), 10, 5, Formula("=C{row}*D{row}")],
        ["Desk", date(2026, 6, 9), 1, 200, Formula("=C{row}*D{row}")],
    ]
    header = ["Item", "Ordered", "Units", "Price", Column("Amount", format="#,##0.00", total=True)]
    chart = SheetChart("column", "Spend", "Item", ["Amount"])
    summary = [["Total", Formula("=Orders!E5")], ["Paper", Formula("=Orders!$E$3")]]
    sheets = [Sheet("Orders", header, rows, charts=[chart], filter=True), Sheet("Summary", [], summary)]
    return Workbook(sheets).render()


@pytest.fixture
def excel(office, orders):
    return CalledFile(office, "excel", "orders.xlsx", orders)


@pytest.fixture
def blank(office):
    file = CalledFile(office, "excel", "new.xlsx")
    file("create")
    return file
