from datetime import date
from decimal import Decimal

import pytest

from deskwork.config.errors import AuthoringError
from deskwork.packs.declared.csv_rows import Notation


def notation(*cells, lang="en"):
    return Notation.shown_by([{"A": cell} for cell in cells], lang, date(2026, 6, 10))


@pytest.mark.parametrize(
    ("text", "other", "meant"),
    [
        ("07/03/2026", "06/15/2026", date(2026, 7, 3)),
        ("7/3/26", "6/15/26", date(2026, 7, 3)),
        ("07-03-2026", "06-15-2026", date(2026, 7, 3)),
        ("07/03/2026", "15/06/2026", date(2026, 3, 7)),
        ("06/15/2026", "", date(2026, 6, 15)),
        ("07/07/2026", "", date(2026, 7, 7)),
        ("07.03.2026", "", date(2026, 3, 7)),
    ],
)
def test_a_date_is_read_as_the_files_other_dates_show(text, other, meant):
    assert notation(text, other).value(text) == meant
    assert notation(text, other).moment(f"{text} 14:30") == f"{meant}T14:30:00"


@pytest.mark.parametrize("others", [[], ["06/15/2026", "15/06/2026"]])
def test_a_date_that_nothing_settles_is_refused(others):
    with pytest.raises(AuthoringError, match="07/03/2026 may have its day or its month first"):
        notation("07/03/2026", *others).value("07/03/2026")


@pytest.mark.parametrize(
    ("text", "other", "lang", "meant"),
    [
        ("1,375", "410,25", "en", "1.375"),
        ("1,375", "0,125", "en", "1.375"),
        ("1.375", "1.350,50", "en", "1375"),
        ("1,375", "410.25", "ru", "1375"),
        ("1,375", "15.06.26", "ru", "1.375"),
        ("1,375", "", "en", "1375"),
    ],
)
def test_a_number_is_read_as_the_files_other_decimals_show(text, other, lang, meant):
    read = notation(text, other, lang=lang)
    assert read.value(text) == Decimal(meant) and read.argument(text, {"type": "number"}) == float(meant)
