"""The words that stand beside numbers: months, weekdays, currencies, scales and measures."""

from typing import TypeVar

from deskwork.language.reading.plain import LETTER, any_of

T = TypeVar("T")


def by_word(groups: dict[T, str]) -> dict[str, T]:
    return {word: meaning for meaning, words in groups.items() for word in words.split()}


def declined(stem: str, endings: str = "- а у ом е ы ов ам ами ах") -> str:
    return " ".join(stem + ending.strip("-") for ending in endings.split())


_ENGLISH_MONTHS = "January February March April May June July August September October November December"
_RUSSIAN_MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
_RUSSIAN_MONTH_TITLES = "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь"
ENGLISH_MONTHS = _ENGLISH_MONTHS.split()
RUSSIAN_MONTHS = _RUSSIAN_MONTHS.split()
MONTHS = {"sept": 9, "сент": 9, "февр": 2, "нояб": 11} | {
    form: number
    for names in (ENGLISH_MONTHS, RUSSIAN_MONTHS, _RUSSIAN_MONTH_TITLES.split())
    for number, name in enumerate(names, 1)
    for form in (name.lower(), name[:3].lower())
}
WEEKDAY = (
    "(?:(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun"
    "|понедельник[ау]?|вторник[ау]?|сред[аыуе]|четверг[ау]?|пятниц[аыуе]|суббот[аыуе]|воскресень[еяю]"
    rf"|пн|вт|ср|чт|пт|сб|вс)(?!{LETTER})\.?|(?:周|星期|礼拜)[一二三四五六日天])"
)

_SOFT = "ь я ю ем е и ей ям ями ях"
CURRENCIES = by_word(
    {
        "GBP": f"£ gbp pound pounds {declined('фунт')} 英镑",
        "RUB": f"₽ rub rur rouble roubles ruble rubles р. р руб. руб {declined('рубл', _SOFT)} 卢布",
        "CNY": f"¥ cn¥ cny rmb yuan {declined('юан', _SOFT)} 元 圆 块 块钱 人民币 元人民币",
        "USD": f"$ us$ usd dollar dollars долл. долл {declined('доллар')} 美元 美金",
        "EUR": "€ eur euro euros евро 欧元",
        "JPY": "jpy jp¥ yen иен иены 日元",
        "HKD": "hkd hk$ 港元 港币",
    }
)
CURRENCY_CODE = "(?:gbp|rub|rur|cny|rmb|usd|eur|jpy|hkd)"
CURRENCY = rf"{any_of(CURRENCIES)}(?:(?<!{LETTER})|(?!{LETTER}))"
PERCENT = rf"(?:%|(?:per ?cent|{any_of(declined('процент').split())})(?!{LETTER}))"
SCALES = by_word(
    {
        10**3: f"thousand тыс. тыс {declined('тысяч', '- а и е у ей ам ами ах')}",
        10**6: f"million mn mln млн {declined('миллион')}",
        10**9: f"billion bn млрд {declined('миллиард')}",
    }
)
MEASURE = (
    "(?:小时|分钟|公斤|公里|千克|千米|工作日|[个位名人天次件份张条项笔台家封本箱套年周页行单元块岁倍种类场间辆批组"
    "只瓶盒包袋杯晚秒米吨克票门款篇])"
)
# What shows that the digits before it are an amount, whatever else they look like.
AMOUNT_AFTER = (
    rf" ?(?:{PERCENT}|(?!{CURRENCY_CODE} [0-9]){CURRENCY}(?![0-9])|[万亿]"
    rf"|(?:{any_of(SCALES)}|kg|km|кг|км|шт|раза?|дн|дня|дней)(?!{LETTER}))"
)
# A number after one of these names a thing, so it cannot open a range: "Room 4 - 19 June".
LABEL_BEFORE = (
    rf"(?<!{LETTER})(?:room|floor|item|order|invoice|week|step|phase|option|day|total|meeting|session"
    r"|комната|переговорная|зал|этаж|пункт|заказ|счет|этап|вариант|итого|встреча):? \Z"
)
