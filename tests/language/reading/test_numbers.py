from decimal import Decimal

import pytest

from deskwork.language.reading import numbers_in

ENGLISH = {
    "1,234.50, 1 234,5, 1.234,50 and 1'234.50": "1234.5 1234.5 1234.5 1234.5",
    "1,234 or 1.234 or 1,234,567 or .5": "1234 1.234 1234567 0.5",
    "£1.2k, $3m, 2.5 million, 4bn, 1.2M, 5m of cable": "1200 3000000 2500000 4000000000 1200000 5",
    "12%, 12.5 per cent, 10-15%, £3-5k, 5k-10k": "0.12 0.125 0.1 0.15 3000 5000 5000 10000",
    "-5, −6, –7, -£8, £-9, minus 10, (-11), +12": "-5 -6 -7 -8 -9 -10 -11 12",
    "3-5, 3–5, £3-£5, 3%-5%": "3 5 3 5 3 5 0.03 0.05",
    "- 5\nAnna - 40\nBob—41\n**Cy**-42\nDee: -43": "5 40 41 42 -43",
    "**1,200** _7_ __8__ `9` £**10** **11**% **-12**": "1200 7 8 9 10 0.11 -12",
    "Anna,40,1200.50\n10,20,30": "40 1200.5 10 20 30",
    "In 2026 150 came; Q3 120; 5\t100": "2026 150 120 5 100",
    "GBP1,200, 50p, 5kg, a 3-day trip, 2x150": "1200 0.5 5 3 2 150",
    "twenty-one, one hundred and five, two thousand, a dozen, two and three": "21 105 2000 12 2 3",
    "two and a half days, zero errors, one invoice": "2.5 0 1",
    "no one, someone, the one, a one-off, one by one, twenty-first, a cat, two thirds": "",
    "On 15 June 2026 at 14:30, 15/06/2026, 2–3pm, June 2026, 2026-06-15T09:00:00+03:00": "",
    "INV-2041, Q3, A1, PO-2026-001, #17, v1.2.3, 12B, 3rd, 007, UTC+3, 10.0.0.1": "",
    "a1@b2.com https://x.com/12?p=3 report_2026.xlsx 12.pdf +44 20 7946 0958, 020 7946 0958": "",
    "1. Pay 40\n2) Ask 50\n**3.** Go\n60.": "40 50 60",
    "3 items at 12.50; 12/15 done; 5 may be late": "3 12.5 12 15 5",
    "Total-1,200, £1.2 m, 5 m, half a million, March 12 orders": "1200 1200000 5 500000 12",
    "15 June 2026 GBP 40; 3 May 2026 per Anna; 15 Jun 26, INV-12,300": "40 300",
    "In June 15 people came; 15 June: 1,200; June 15 - 20 people": "15 1200 20",
    "15 June 2000 GBP; Room 4 - 19 June; up +1 234 567 890": "2000 4 1234567890",
}
RUSSIAN = {
    "1 234,5; 1\u00a0234,50; 1\u202f234.5": "1234.5 1234.5 1234.5",
    "0,234; 1234,567; 1 234,567": "0.234 1234.567 1234.567",
    "3 тыс., 1,2 млн, 1 млн 200 тыс. руб., 15к": "3000 1200000 1200000 15000",
    "1234 руб. 50 коп., 50 копеек, 12 процентов, 7 %": "1234.5 0.5 0.12 0.07",
    "двадцати пяти, трёх, двести сорок один, полтора, две тысячи, пятеро": "25 3 241 1.5 2000 5",
    "ни одного, одно и то же, семью, двадцать первого, 5-го": "",
    "до 15.06, 15 июня 2026 г., в 14 часов, в 14.30, № 15, ЗАК-12, в июне 2026 года": "",
    "+7 (495) 123-45-67, 8 800 555-35-35, 123-45-67": "",
    "до 15.06 руб., итого 12.05, 8 часов, 3 дня, до 8 часов": "15.06 12.05 8 3 8",
    "выросла с 10.05 до 12.10": "10.05 12.10",
    "Анна — 40, остаток −5, минус 6": "40 -5 -6",
}
CHINESE = {
    "¥1234.5，1.2万，1万2千，1万2，1亿2000万，3千万，5千克": "1234.5 12000 12000 12000 120000000 30000000 5",
    "１２３４．５和１，２３４，还有100，200": "1234.5 1234 100 200",
    "十二人，两天，三百五十元，三百五，一百零五，一万二千，三点五": "12 2 350 350 105 12000 3.5",
    "百分之十二，12％，3-5万，12元5角，两天半，十分钟": "0.12 0.12 30000 50000 12.5 2.5 10",
    "一下，一起，十分好，周三，星期五，万一，千万别，张三，统一，下一个，第三，三四个，三分之一，一点": "",
    "利润为-40元，张三—50元，3天-5天，负6": "-40 50 3 5 -6",
    "2026年6月15日下午两点半，6月，13800138000，138-0013-8000，编号INV-2041": "",
    "约1.2w，100多万": "12000 1000000",
    "1、共3项\n二、6月15人": "3 15",
}
CASES = [
    (lang, text, values)
    for lang, examples in (("en", ENGLISH), ("ru", RUSSIAN), ("zh", CHINESE))
    for text, values in examples.items()
]


@pytest.mark.parametrize(("lang", "text", "values"), CASES)
def test_finds_the_quantities_and_nothing_else(lang, text, values):
    assert [found.value for found in numbers_in(text, lang)] == [Decimal(value) for value in values.split()]


def test_a_mention_knows_its_place_and_units():
    text = "İ paid **£1.2k**, ５元, RMB 7, 8 руб., 9 ₽, 12% and ten; 5 £10"
    found = numbers_in(text, "en")
    assert [text[number.start : number.end] for number in found] == [number.text for number in found]
    assert [(number.text, number.currency) for number in found] == [
        ("£1.2k", "GBP"),
        ("５元", "CNY"),
        ("RMB 7", "CNY"),
        ("8 руб.", "RUB"),
        ("9 ₽", "RUB"),
        ("12%", None),
        ("ten", None),
        ("5", None),
        ("£10", "GBP"),
    ]
    assert [number.text for number in found if number.percent or number.spelt] == ["12%", "ten"]


@pytest.mark.parametrize(
    ("text", "value", "places", "equal"),
    [
        ("33.33", 100 / 3, 2, True),
        ("33.333", 100 / 3, 2, True),
        ("33.3", 100 / 3, 2, False),
        ("33.34", 100 / 3, 2, False),
        ("33.33", 100 / 3, None, False),
        ("33.3", 33.2999, 2, True),
        ("2.68", 2.675, 2, True),
        ("-2.68", 2.675, 2, False),
        ("0.3", 0.1 + 0.2, None, True),
        ("12%", 0.12, None, True),
        ("12%", 12, None, False),
        ("33.3%", 1 / 3, 3, True),
        ("1.2k", 1234, 0, False),
        ("1,234", 1.234, None, False),
        ("5", float("nan"), 2, False),
    ],
)
def test_equality(text, value, places, equal):
    assert numbers_in(text, "en")[0].equals(value, places=places) is equal


@pytest.mark.parametrize(("text", "thousand"), [("1,234", True), ("1.234", True), ("1,2340", False)])
def test_only_an_ambiguous_russian_form_has_two_readings(text, thousand):
    (found,) = numbers_in(text, "ru")
    assert found.equals(1.234)
    assert found.equals(1234) is thousand


@pytest.mark.parametrize("piece", ["1", ",", "1.", "a1-", "_", " ", "九", "a@", "*"])
def test_a_long_run_holds_no_number(piece):
    assert numbers_in(piece * 100_000, "ru") == []
