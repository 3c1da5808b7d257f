import json
from datetime import time
from pathlib import Path

import openpyxl
import pytest

from deskwork.analysis.timesheet import read_timesheet
from deskwork.analysis.worth import Evidence
from deskwork.config.errors import UsageError
from tests.analysis.made_runs import line, write_run
from tests.cli.conftest import cli as cli
from tests.runs.conftest import clean_folder as clean_folder

SHEET = """scenario,person,minutes,valid,quote_usd,estimate_usd
errands/a,Ann,100,yes,,20
errands/a/2/ru,Bob,20,no,,24
A,Cy,80,,,90
errands/a,Di,200,,,
errands/b,Ann,45,,12.50,
errands/typo,Ann,45,,,
"""


def read(text, encoding="utf-8"):
    Path("t.csv").write_bytes(text.encode(encoding))
    return [(each.scenario, each.kind, each.amount) for each in read_timesheet(Path("t.csv"))[0]]


def test_a_report_uses_measured_values_and_says_so(tmp_path, cli):
    run = write_run(tmp_path / "run", [line("a"), line("b", False), line("c", False)])
    assert "made up for 3 tasks" in cli("report", run)[1]
    Path("t.csv").write_text(SHEET)
    _, out, error = cli("report", run, "--values", "t.csv", "--json", "--html", "site", "--csv", "out.csv")
    (cell,) = json.loads(out)["cells"]
    assert cell["hours"] == pytest.approx({"total": 2.5, "passed": 0.6, "by_score": 0.6})
    assert cell["price_usd"]["total"] == 22 + 12.5 + 10
    assert cell["value_basis"] == {"measured": 1, "minutes made up, price measured": 1, "made up": 1}
    assert all(said in error for said in ("errands/b: one valid timing", "'errands/typo'", "'person'"))
    assert "; measured for 1 task;" in Path("site/index.html").read_text()
    assert "value_basis_measured" in Path("out.csv").read_text()
    assert "measured for 1 task" in cli("report", run, "--values", "t.csv")[1]
    Path("t.csv").write_text("scenario,minutes\nerands/a,5")
    assert "Did you mean errands/" in cli("report", run, "--values", "t.csv")[2]


@pytest.mark.parametrize(
    ("quotes", "estimates", "price"),
    [
        ([7], [1, 2, 3], 7),
        ([], [10, 12, 16], 38 / 3),
        ([], [10, 12, 17], 11),
        ([], [1, 9, 9], 9),
        ([], [5, 6], None),
    ],
)
def test_a_quote_beats_estimates_and_an_outlier_is_dropped(quotes, estimates, price):
    assert Evidence([], quotes, estimates).price_usd == pytest.approx(price)


def test_two_timings_far_apart_call_for_a_third():
    assert "a third person" in next(Evidence([40, 61], [], []).shortfalls())
    assert not [*Evidence([40, 60], [], []).shortfalls(), *Evidence([40, 61, 300], [], []).shortfalls()]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('scenario,minutes,quote_usd\na,90.5,"$1,200"\n', "utf-8-sig"),
        ("Замеры;;\r\n\r\nScenario;Minutes;Quote (USD)\r\na;90,5 мин;1\xa0200,00\r\n;;\r\n", "cp1251"),
        ("task\tminutes 1\tminutes 2\tprice\na\t1:30:30\tn/a\t1200 USD\n", "utf-16"),
        ("scenario;minutes;quote\na;90,5;1.200\n", "utf-8"),
        ("scenario;minutes;quote\na;9,05E+01;1.2E+03\n", "utf-8"),
    ],
)
def test_a_table_is_read_however_it_was_saved(text, encoding):
    assert read(text, encoding) == [("a", "minutes", 90.5), ("a", "quote", 1200)]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ('a,"1,200",,', "thousands or a fraction"),
        ("a,2 h,,", "not a number of minutes"),
        ("a,1:30,,", "not a number of minutes"),
        ("a,-5,,", "above 0"),
        ("a,,,€5", "another currency"),
        ("a,5,maybe,", "yes or no"),
        (",5,,", "no scenario"),
        ("a,5,yes,12,50", "has no heading"),
    ],
)
def test_a_doubtful_figure_is_refused_with_its_row(row, said):
    with pytest.raises(UsageError, match=f"t.csv, row 2: .*{said}"):
        read(f"scenario,minutes,valid,quote_usd\n{row}\n")


def test_a_workbook_is_read_with_its_formulas_durations_and_merged_cells():
    book, path = openpyxl.Workbook(), Path("t.xlsx")
    sheet = book.create_sheet("Timings")
    for row in (
        ["scenario", "minutes", "valid", "quote"],
        ["a", "=2*45", True, 5],
        [None, time(1, 15)],
        ["a", 1, False],
    ):
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    book.save(path)
    assert [(each.scenario, each.amount) for each in read_timesheet(path)[0]] == [
        ("a", 90),
        ("a", 5),
        ("a", 75),
    ]
    sheet["D2"].number_format = '"¥"0.00'
    book.save(path)
    with pytest.raises(UsageError, match=r"sheet Timings, row 2: .*another currency"):
        read_timesheet(path)
