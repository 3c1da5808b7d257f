from datetime import date, datetime, time

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.utils import quote_sheetname
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from deskwork.config.errors import AuthoringError
from deskwork.documents import Unreadable
from tests.documents.samples import edited, opened, saved

SHEET = "xl/worksheets/sheet1.xml"


def book_with(**cells):
    book = openpyxl.Workbook()
    for address, value in cells.items():
        book.active[address] = value
    data = book.create_sheet("Данные 1")
    for row in [("Key", "Unit qty"), *zip("abcabb", range(1, 7), strict=True)]:
        data.append(row)
    data["A1"].comment = Comment("The engine cannot load these", "Ann")
    data.add_table(Table(displayName="Stock", ref="A1:B7"))
    names = {
        "Keys": "'Данные 1'!$A$2:$A$7",
        "Units": "'Данные 1'!$B$2:$B$7",
        "Ставка": "0.2",
        "Twice": "_xlfn.LAMBDA(_xlpm.x,_xlpm.x*2)",
        "Loop": "Loop+1",
    }
    for name, text in names.items():
        book.defined_names[name] = DefinedName(name, attr_text=text)
    return book


def values(file, **options):
    return {cell.address: cell.value for cell in opened(file, "xlsx", **options).grids[0].cells()}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sum('данные 1'!b:b)", 21),
        ("SUMPRODUCT(('Данные 1'!A:A=\"a\")*1)", 2),
        ("ROWS('Данные 1'!A:A)", 1_048_576),
        ('SUMIFS(Stock[Unit qty],Stock[Key],"b")', 13),
        ("COUNTA(Stock[[#Headers],[Key]:[Unit qty]])", 2),
        ("Ставка*Twice(5)", 2),
        ('XLOOKUP("c",Keys,Units)', 3),
        ('_xlfn.XLOOKUP(1,(Keys="a")*(Units>1),Units)', 4),
        ('XLOOKUP("z1",Keys&Units,Units,"none")', "none"),
        ('XLOOKUP("c",Keys,XLOOKUP("Unit qty",Stock[#Headers],Stock))', 3),
        ("SUMPRODUCT(1/COUNTIF(Keys,Keys))", 3),
        ('SUM(SUMIFS(Units,Keys,{"a","c"}))', 8),
        ('SUMPRODUCT(--ISNUMBER(SEARCH("B",Keys)))', 3),
        ("SUMPRODUCT(ROUND(Units/4,0))", 6),
        ("COUNT(IF(Units>2,Units))", 4),
        ("PRODUCT(1+Units/Units)", 64),
        ("ROUND(NPV(0.1,Units*1)-NPV(0.1,Units),9)", 0),
        ('TEXTJOIN(", ",TRUE,IF(Units>4,Keys,""))', "b, b"),
        ('AGGREGATE(14,6,Units/(Keys="a"),1)', 4),
        ("VLOOKUP(3,CHOOSE({1,2},Units,Keys),2,FALSE)", "c"),
        ("SUM('Данные 1'!B2:INDEX(Units,3))", 6),
        ("SUMIF(Keys,\"a\",'Данные 1'!B2)", 5),
        ('LET(cells,Units,total,SUM(cells),total-SUMIF(cells,">2"))', 3),
        ('TEXT(TODAY(),"yyyy年m月")&TEXT(5,"0.0 ₽")', "2025年3月5.0 ₽"),
        ('"TODAY()"&YEAR(NOW())', "TODAY()2025"),
        ("0.1+0.2", 0.3),
        ("1/0", "#DIV/0!"),
        ("Missing!A1", "#REF!"),
        ("Loop", "#NAME?"),
        ("SUM(1;2)", "#NAME?"),
        ("SUM(1,2", "#NAME?"),
    ],
)
def test_formula_gives_what_excel_gives(formula, expected):
    assert values(book_with(A1=f"={formula}")) == {"A1": expected}


def test_a_forged_result_does_not_count():
    forged = edited(saved(book_with(A1="=1+1")), SHEET, "<f>1+1</f><v", "<f>1+1</f><v>99</v><v")
    assert values(forged) == {"A1": 2}


def test_forged_cells_of_an_array_formula_do_not_count():
    book = book_with(A1=ArrayFormula("A1:A3", "=_xlfn.UNIQUE(Keys)"), A2="forged", A3=99)
    assert values(book) == {"A1": "a", "A2": "b", "A3": "c"}


def test_a_spill_is_seen_by_whole_columns_and_by_its_anchor():
    found = values(book_with(A1="=SEQUENCE(20)", B1="=SUM(A:A)", C1="=COUNTA(_xlfn.ANCHORARRAY(A1))"))
    assert (found["A20"], found["B1"], found["C1"]) == (20, 210, 20)


def test_a_plain_formula_takes_the_cell_of_a_range_in_its_own_row():
    assert values(book_with(A2="=Units*10", A3="=Stock[[#This Row],[Unit qty]]")) == {"A2": 10, "A3": 2}


def test_formulas_copied_down_keep_their_own_rows():
    cells = {f"B{row}": f"=A{row}*$A$2+LOG10(A10)+ROW()" for row in (2, 3, 10)}
    found = values(book_with(A2=2, A3=3, A10=100, **cells))
    assert (found["B2"], found["B3"], found["B10"]) == (8, 11, 212)


def test_shared_formulas_are_copied():
    data = saved(book_with(A1=1, A2=2, B1="=A1+$A$1", B2="=0"))
    data = edited(data, SHEET, "<f>A1", '<f t="shared" si="0" ref="B1:B2">A1')
    cell = opened(edited(data, SHEET, "<f>0</f>", '<f t="shared" si="0"/>'), "xlsx").grids[0].cell("B2")
    assert (cell.formula, cell.value) == ("=A2+$A$1", 3)


def test_a_sum_runs_across_sheets():
    book = book_with(A1="=SUM(Jan:Feb!A1)")
    book.create_sheet("Jan")["A1"], book.create_sheet("Feb")["A1"] = 1, 2
    assert values(book) == {"A1": 3}


@pytest.mark.filterwarnings("ignore:Title is more than 31")
@pytest.mark.parametrize(
    "name", ["Ann's plan", "2025", "A1", "销售（一）", "A name that is longer than Excel allows"]
)
def test_any_sheet_can_be_referred_to(name):
    book = book_with(A1=f"={quote_sheetname(name)}!A1*2")
    book.create_sheet(name)["A1"] = 4
    assert values(book) == {"A1": 8}


def test_subtotal_skips_hidden_rows():
    book = book_with(A1="=SUBTOTAL(109,Units)", A2="=SUBTOTAL(9,Units)")
    book["Данные 1"].row_dimensions[7].hidden = True
    assert values(book) == {"A1": 15, "A2": 21}


def test_a_long_chain_of_formulas_is_followed():
    cells = {f"A{row}": f"=A{row + 1}+1" for row in range(1, 5000)}
    assert values(book_with(**cells))["A1"] == 4999


def test_problems_are_named():
    document = opened(book_with(A1="=IFERROR(NOSUCH(1),0)", A2="=A2+1", A3="=RANDBETWEEN(1,999)"), "xlsx")
    assert document.problems == [
        "Sheet!A3: RANDBETWEEN is held at its middle value",
        "Sheet!A1: the engine lacks the function NOSUCH",
        "Sheet!A2: the formula depends on a circular reference",
    ]
    assert document.grids[0].cell("A3").value == 500


def test_an_error_differs_from_text_that_spells_it():
    grid = opened(book_with(A1="=NA()", A2='="#N/A"', A3="#N/A"), "xlsx").grids[0]
    assert [(cell.value, cell.error) for cell in grid.cells()] == [
        ("#N/A", True),
        ("#N/A", False),
        ("#N/A", True),
    ]


def test_inputs_can_be_changed():
    book = book_with(A1="=SUM(Units)+B1", B1="=1", C1="=YEAR(D1)")
    changed = {"'Данные 1'!B2": 101, "sheet!$B$1": None, "Sheet!D1": date(2030, 1, 1)}
    found = values(book, changed=changed)
    assert (found["A1"], found["C1"]) == (121, 2030)
    with pytest.raises(Unreadable, match="no sheet named 'Gone'"):
        values(book, changed={"Gone!A1": 1})
    with pytest.raises(AuthoringError, match="Sheet!B2"):
        values(book, changed={"B2": 1})


@pytest.mark.parametrize("mac", [False, True])
def test_dates_and_times_follow_their_formats(mac):
    moments = {"A1": date(2025, 1, 31), "A2": datetime(2025, 1, 31, 9, 30), "A3": time(9, 30)}
    book = book_with(**moments, A4="=TODAY()-A1", A5="=A1+1", A6=1.5, A7=45)
    book.active["A5"].number_format, book.active["A6"].number_format = "dd.mm.yyyy", "[h]:mm"
    book.active["A7"].number_format = '[Red]0 "days"'
    if mac:
        book.epoch = CALENDAR_MAC_1904
    assert values(book) == moments | {"A4": 38, "A5": date(2025, 2, 1), "A6": 1.5, "A7": 45}
