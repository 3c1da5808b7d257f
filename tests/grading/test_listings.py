import io
import re
import zipfile
from datetime import date

import openpyxl
import pytest

from deskwork.authoring import Listing, build, money, rounded
from deskwork.grading.outcome import Outcome
from deskwork.grading.work import Work
from tests.grading.settings import people, setting

HEADER = ["Employee", "Due", "Total"]
ANNA, BOB = ["Anna Shaw", date(2026, 6, 3), 1234.5], ["Bob Khan", date(2026, 7, 14), 40]


def workbook(*rows, tweak=lambda sheet: None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    tweak(book.active)
    book.save(data)
    return data.getvalue()


def graded(data, name="t.xlsx", lang="en"):
    """Whether it has its rows, and whether they are right."""
    anna, bob, *_ = people(lang)
    rows = {anna: {"Due": ANNA[1], "Total": money(123450)}, bob: {"Due": BOB[1], "Total": money(4000)}}
    table, work = Listing(name, "Employee", rows), Work(Outcome(files={name: data}), setting(lang))
    return table.has_its_rows()(work).ok, table.has_right("Due", "Total")(work).ok


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, BOB, ANNA],
        [["June claims"], [], [None, *HEADER], [None, *ANNA], [], [None, *BOB]],
        [
            ["TOTAL (£)", "Note", "employee", "due:"],
            ["£1,234.50", "x", "Shaw, Anna", "3 June 2026"],
            ["=8*5", "", "bob khan", "14/07/2026"],
        ],
        [HEADER, ANNA, BOB, ["Grand total", None, "=SUM(C2:C3)"]],
        [HEADER, ANNA, BOB, ["Monthly cost", "all", 1274.5], ["Clare Reid (leaving 31 July)"]],
        [
            HEADER,
            ANNA,
            BOB,
            ["合 计", "-", 1274.5],
            [],
            ["Not included"],
            ["Name", "Why", "Salary"],
            ["Clare Reid", "new", 9],
        ],
        [HEADER, ["Sales"], ANNA, ["Total", None, 1234.5], [], ["Legal"], BOB, ["Total", None, 40]],
        [["Total %", *HEADER[:2], "Total (£)"], [0.9, *ANNA], [0.1, *BOB]],
        [HEADER, ["Anna Shaw, Sales", ANNA[1], "1.23450E+03"], BOB],
        [HEADER, ANNA, BOB, ["VAT", None, 254.9], ["Total", None, 1529.4]],
        [HEADER, ANNA, BOB, ["All 2 people", None, 1274.5]],
        [HEADER, ANNA, BOB, [], ["Left out"], ["Clare Reid", "joined too late"], ["Euro rate", None, 0.85]],
        [HEADER, ["Anna Shaw (Sales)", ANNA[1], 1234.499999], BOB],
    ],
)
def test_a_right_table_passes_however_it_is_laid_out(rows):
    assert graded(workbook(*rows)) == (True, True)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([HEADER, ANNA], (False, True)),
        ([HEADER], (False, False)),
        ([HEADER, ANNA, BOB, ["Clare Reid", BOB[1], 1]], (False, False)),
        ([HEADER, ANNA, BOB, [], ["Clare Reid", BOB[1], 1]], (False, False)),
        ([HEADER, ANNA, BOB, ["Nobody Known", BOB[1], 1]], (False, False)),
        ([HEADER, ANNA, BOB, BOB], (False, False)),
        ([HEADER, ANNA, BOB, ["Clare Reid, Sales", None, 1]], (False, False)),
        ([HEADER, ANNA, BOB, [], ["Clare Reid - Sales", BOB[1], 1]], (False, False)),
        ([HEADER, ["Sales"], ANNA, ["Legal"], BOB, ["Clare Reid", BOB[1], 1]], (False, False)),
        ([HEADER, ANNA, BOB, ["Total", None, 99999]], (True, False)),
        ([HEADER, ["Anna Nobody", *ANNA[1:]], BOB], (False, False)),
        ([HEADER, ["Anna Doyle", *ANNA[1:]], BOB], (False, False)),
        ([HEADER, [*ANNA[:2], 40], [*BOB[:2], 1234.5]], (True, False)),
        ([HEADER, [*ANNA[:2], 1234.51], BOB], (True, False)),
        ([HEADER, [*ANNA[:2], "1234.50 or 1200"], BOB], (True, False)),
        ([HEADER, [*ANNA[:2], "=1/0"], BOB], (True, False)),
        ([HEADER, ["Anna Shaw", "06/03/2026", 1234.5], BOB], (True, False)),
        ([["Name", "Due", "Total"], ANNA, BOB], (False, False)),
    ],
)
def test_a_wrong_table_fails(rows, expected):
    assert graded(workbook(*rows)) == expected


def test_hidden_rows_and_columns_do_not_count():
    def hide_row(sheet):
        sheet.row_dimensions[3].hidden = True

    def hide_column(sheet):
        sheet.column_dimensions["C"].hidden = True

    assert graded(workbook(HEADER, ANNA, BOB, tweak=hide_row)) == (False, True)
    assert graded(workbook(HEADER, ANNA, BOB, tweak=hide_column)) == (False, False)


def test_a_forged_cached_value_does_not_pass():
    source, forged = zipfile.ZipFile(io.BytesIO(workbook(HEADER, ANNA, [*BOB[:2], "=1+1"]))), io.BytesIO()
    with zipfile.ZipFile(forged, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"</f><v ?/?>(</v>)?", b"</f><v>40</v>", source.read(name)))
    assert openpyxl.load_workbook(forged, data_only=True).active["C3"].value == 40
    assert graded(forged.getvalue()) == (True, False)


def test_the_same_table_may_be_a_csv_a_word_table_or_a_slide():
    rows = [["Орлова Анна", "03.06.2026", "1 234,5"], ["Борис Седов", "14 июля 2026 г.", "40,00 ₽"]]
    csv = build.Csv(HEADER, rows, delimiter=";", encoding="utf-8-sig", preamble=["Сводка", ""])
    table = build.Table(HEADER, rows)
    for name, file in {
        "t.csv": csv,
        "t.docx": build.Report([table]),
        "t.pptx": build.Deck([build.Slide("Сводка", [table])]),
    }.items():
        assert graded(file.render(), name, "ru") == (True, True), name


@pytest.mark.parametrize(
    ("shown", "right"), [("[$£-809]#,##0.00", True), ("0%", False), ('"$"#,##0.00', False)]
)
def test_a_sum_must_be_shown_as_one_in_the_worlds_currency(shown, right):
    def tweak(sheet):
        sheet["C2"].number_format = shown

    assert graded(workbook(HEADER, ANNA, BOB, tweak=tweak)) == (True, right)


def test_a_table_of_words_notices_a_row_too_many():
    table = Listing("t.csv", "Order", {"A-1": {"State": "late"}})
    for text, ok in [("Order,State\nA-1,LATE", True), ("Order,State\nA-1,late\nA-2,fine", False)]:
        assert table.has_its_rows()(Work(Outcome(files={"t.csv": text.encode()}), setting())).ok == ok


def test_a_row_that_rightly_has_only_a_word_is_one_of_the_rows():
    rows = {"A-1": {"Minutes": None, "Verdict": "hold"}, "A-2": {"Minutes": 20, "Verdict": "release"}}
    data = b"Lot,Minutes,Verdict\nA-1,,hold\nA-2,20,release"
    assert (
        Listing("t.csv", "Lot", rows).has_its_rows()(Work(Outcome(files={"t.csv": data}), setting("en"))).ok
    )


@pytest.mark.parametrize(
    ("written", "is_it"),
    [("FPS 831801", True), ("FPS 831\u202f801", True), ("FPS 831,801", True), ("FPS 8318 01", False)],
)
def test_an_identifier_may_have_its_digits_grouped(written, is_it):
    work = Work(Outcome(files={"t.xlsx": workbook(["Reference", "Sum"], [written, 5])}), setting("en"))
    assert Listing("t.xlsx", "Reference", {"FPS 831801": {"Sum": 5}}).has_its_rows()(work).ok is is_it


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize(("total", "is_right"), [(3.2, True), (3.3, True), (1.6, True), (4, False)])
def test_a_total_may_be_of_unrounded_rows_or_their_mean(name, total, is_right):
    rows = ["Code", "Hours"], ["A-1", 1.1], ["A-2", 2.1], ["Total", total]
    data = workbook(*rows) if name == "t.xlsx" else build.Csv(rows[0], rows[1:]).render()
    table = Listing(name, "Code", {"A-1": {"Hours": rounded(1.14, 1)}, "A-2": {"Hours": rounded(2.14, 1)}})
    assert table.has_right("Hours")(Work(Outcome(files={name: data}), setting())).ok == is_right
