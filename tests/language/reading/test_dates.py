from datetime import date

import pytest

from deskwork.language.reading import dates_in

TODAY = date(2026, 6, 10)


def days(text, lang):
    return " ".join(f"{found.value:%y%m%d}" for found in dates_in(text, lang, TODAY))


@pytest.mark.parametrize("lang", ["en", "ru", "zh"])
@pytest.mark.parametrize(
    "text",
    [
        *("2026-06-15", "2026-06-15T14:30:00Z", "15/06/2026", "15.06.26", "6/15/2026", "2026/6/15", "6/15"),
        *("15 June 2026", "June 15th", "the 15th of June", "15-Jun-26", "Jun. 15, 2026", "**15** June"),
        *(
            "15 июня 2026 г.",
            "15-го июня",
            "«15» июня 2026 года",
            '"15" июня 2026 г.',
            "15 ИЮН",
            "15 June 14:30",
        ),
        *("2026年6月15日", "6月15号", "六月十五日", "二〇二六年六月十五日", "２０２６年６月１５日"),
    ],
)
def test_one_day_in_any_language(text, lang):
    assert days(f"→ {text}, ok", lang) == "260615"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "15–19 June", "260615 260619"),
        ("en", "June 15-19, 2027", "270615 270619"),
        ("en", "from Mon 15th to Fri 19th June", "260615 260619"),
        ("en", "1, 2 and 3 July", "260701 260702 260703"),
        ("en", "28 December – 3 January 2028", "271228 280103"),
        ("en", "from 19 June to 15 June 2026", "260619 260615"),
        ("en", "15 June-19 June", "260615 260619"),
        ("en", "15 Jun-19 Jun", "260615 260619"),
        ("en", "May 3 to 19 June", "260503 260619"),
        ("en", "2026-06-15/2026-06-19", "260615 260619"),
        ("en", "Anna,15/06/2026,120", "260615"),
        ("en", "6/7/2026 and then 6/7", "260706 260706"),
        ("en", "20 December, then 1 December, then 29 Feb", "251220 261201 280229"),
        ("en", "Room 4 - 19 June; item 4, 20 June; June 21 - 25 people", "260619 260620 260621"),
        ("en", "15 June 1500 guests; 16 June, 2000 units", "260615 260616"),
        ("en", "15.06, 31 June, June 2026, 5 may be late, in June 15 came, June 1,200, 3-5", ""),
        ("en", "INV-2026-06-15, report_2026-06-15.xlsx, x.com/2026/06/15, 1.2.26", ""),
        ("ru", "с 15 по 19 июня", "260615 260619"),
        ("ru", "15.06–19.06.2027", "270615 270619"),
        ("ru", "15–19.06.2026", "260615 260619"),
        ("ru", "срок 15.06.", "260615"),
        ("ru", "15.06 руб., 15.06%, в 12.05, 1.5, 12.50, 5 маяков", ""),
        ("zh", "6月15日至19日", "260615 260619"),
        ("zh", "6月15-19日", "260615 260619"),
        ("zh", "2027年12月28日到1月3日", "271228 280103"),
        ("zh", "6/7，明年6月15日，06-16", "260607 270615 260616"),
        ("zh", "6月15人，2026年6月，3个月5天，6月一共", ""),
    ],
)
def test_ranges_order_years_and_look_alikes(lang, text, expected):
    assert days(text, lang) == expected


def test_a_range_is_two_places():
    text = "Away 15–19 June 2026."
    first, last = dates_in(text, "en", TODAY)
    assert (first.text, text[last.start : last.end]) == ("15", "19 June 2026")
    assert first.equals(date(2026, 6, 15))
    assert not first.equals(date(2027, 6, 15))
