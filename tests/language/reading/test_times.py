from datetime import time

import pytest

from deskwork.language.reading import times_in


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "14:30, 2:30 pm, 2pm, 9 a.m., 12am, 12 pm", "1430 1430 1400 0900 0000 1200"),
        ("en", "at 14.30, 2.30pm, noon, 12 noon, midnight", "1430 1430 1200 1200 0000"),
        ("en", "two o'clock; half past nine; quarter to 1 pm; 8 in the evening", "1400 0930 1245 2000"),
        ("en", "2–3pm; 11-1pm; 9:30 to 10:30 pm", "1400 1500 1100 1300 2130 2230"),
        ("en", "14:00-15:00; 09:00:00-10:00:00; at 14.30–15.30", "1400 1500 0900 1000 1430 1530"),
        ("en", "2026-06-15T14:30:00+03:00, 2026-06-15T09:00:00-05:00, 2026-06-15 08:00Z", "1430 0900 0800"),
        ("en", "Room 2 - 3pm; June 15 - 4pm; 5 - 16:00", "1500 1600 1600"),
        ("en", "14.30, at £14.30, at 14.30 each, 25:00, 3:1, 2 amps, afternoon, 8 hours, UTC+03:00", ""),
        ("ru", "в 14 часов, 2 часа дня, в 9 утра, в 14.30, в полдень", "1400 1400 0900 1430 1200"),
        ("ru", "в семь вечера; в 14 ч 30 мин; в час дня; 11 часов ночи", "1900 1430 1300 2300"),
        ("ru", "с 14 до 16 часов; с 2 до 4 часов дня; с 10.00 до 11.30", "1400 1600 1400 1600 1000 1130"),
        ("ru", "8 часов, 3 дня, 2 ночи, в 2.50 раза, 15.06.2026, от 2 до 4 часов, после полудня", ""),
        ("zh", "下午两点半，14点30分，上午9:15，中午12点，晚上八点一刻", "1430 1430 0915 1200 2015"),
        ("zh", "下午2点到4点；下午2-4点；上午11点至1点", "1400 1600 1400 1600 1100 1300"),
        ("zh", "十点开会，三点十五分，１４：３０，中午1点，周三10点", "1000 1515 1430 1300 1000"),
        ("zh", "快一点，三点建议，3点建议，三点五，3小时", ""),
    ],
)
def test_finds_the_times_and_nothing_else(lang, text, expected):
    assert " ".join(f"{found.value:%H%M}" for found in times_in(text, lang)) == expected


@pytest.mark.parametrize(
    ("text", "hours"), [("2:30", [2, 14]), ("02:30", [2]), ("2:30pm", [14]), ("2:30am", [2]), ("9:30", [9])]
)
def test_only_a_bare_small_hour_has_two_readings(text, hours):
    (found,) = times_in(text, "en")
    assert [hour for hour in range(24) if found.equals(time(hour, 30))] == hours
