from datetime import date, time

import pytest

from deskwork.language.reading import as_date, as_number, as_time

TODAY = date(2026, 6, 10)


@pytest.mark.parametrize(
    "text",
    [" 5 ", "5.", "**5**", "£5.00", "5 days", "5 working days", "5 дн.", "5天", "五", "£5/day", "5 руб."],
)
def test_a_lone_number(text):
    assert as_number(text, "en").equals(5)


@pytest.mark.parametrize("text", ["(1,234.50)", "(£1,234.50)", "£(1,234.50)", "（1234.5）", "(1 234,5) руб."])
def test_accounting_brackets_are_a_minus(text):
    assert as_number(text, "en").equals(-1234.5)


@pytest.mark.parametrize(
    "text",
    ["", "5 or 6", "3-5", "not 5", "<5", "5+", "5 or more", "5 max", "5天以上", "5 June", "A5", "5 pm"],
)
def test_not_a_lone_number(text):
    assert as_number(text, "en") is None


@pytest.mark.parametrize(
    "text",
    [
        "15.06",
        "Monday, 15 June",
        "15.06.2026 (пн)",
        "6月15日 周一",
        "2026-06-15 00:00:00",
        "2026-06-15T00:00:00Z",
    ],
)
def test_a_lone_date(text):
    assert as_date(text, "ru", TODAY).equals(date(2026, 6, 15))


@pytest.mark.parametrize("text", ["", "15–19 June", "before 15 June", "2026-06-15 14:30", "15"])
def test_not_a_lone_date(text):
    assert as_date(text, "en", TODAY) is None


@pytest.mark.parametrize("text", ["14:30", "14:30:00", "14.30", "2:30 PM", "в 14:30 МСК", "下午两点半"])
def test_a_lone_time(text):
    assert as_time(text, "ru").equals(time(14, 30))


@pytest.mark.parametrize("text", ["", "14", "2–3pm", "after 14:30", "15 June 14:30"])
def test_not_a_lone_time(text):
    assert as_time(text, "en") is None
