"""How each language writes money, numbers, dates and lists.

The patterns are the project's own, so that no library's update can change a task.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from zoneinfo import ZoneInfo

from deskwork.language.codes import Lang
from deskwork.language.zones import zone


@dataclass(frozen=True)
class Language:
    code: Lang
    currency: str
    zone_name: str
    price_level: int
    """Units of this currency that buy what a pound does, so that one draw suits all three."""
    separators: tuple[str, str]
    money_pattern: str
    date_patterns: dict[str, str]
    months: str
    months_in_dates: str
    weekdays: str
    list_joints: tuple[str, str]

    @property
    def zone(self) -> ZoneInfo:
        return zone(self.zone_name)

    def number(self, value: int | Decimal) -> str:
        return f"{value:,}".translate(dict(zip(map(ord, ",."), self.separators, strict=True)))

    def money(self, minor: int) -> str:
        units = Decimal(abs(minor)).scaleb(-2) if minor % 100 else abs(minor) // 100
        return ("-" if minor < 0 else "") + self.money_pattern.format(self.number(units))

    def weekday(self, day: date) -> str:
        return self.weekdays.split()[day.weekday()]

    def day(self, day: date, style: str = "") -> str:
        """`style` is empty (15 June), `year`, `weekday` (Monday 15 June), `full` or `month` (June 2026)."""
        return self.date_patterns[style].format(
            day=day.day,
            month=self.months.split()[day.month - 1],
            of_month=self.months_in_dates.split()[day.month - 1],
            year=day.year,
            weekday=self.weekday(day),
        )

    def join(self, items: Sequence[str]) -> str:
        comma, last = self.list_joints
        return last.join([comma.join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)

    def plural_form(self, count: int | Decimal) -> int:
        """Which of a noun's forms goes with a count: day|days, день|дня|дней."""
        if self.code != "ru":
            return 0 if count == 1 or self.code == "zh" else 1
        if count % 1:
            return 1
        if count % 100 in range(11, 15):
            return 2
        return 0 if count % 10 == 1 else 1 if count % 10 in range(2, 5) else 2


_ENGLISH_MONTHS = "January February March April May June July August September October November December"
_CHINESE_MONTHS = " ".join(f"{month}月" for month in range(1, 13))

LANGUAGES: dict[Lang, Language] = {
    "en": Language(
        code="en",
        currency="GBP",
        zone_name="Europe/London",
        price_level=1,
        separators=(",", "."),
        money_pattern="£{}",
        date_patterns={
            "": "{day} {of_month}",
            "year": "{day} {of_month} {year}",
            "weekday": "{weekday} {day} {of_month}",
            "full": "{weekday} {day} {of_month} {year}",
            "month": "{month} {year}",
        },
        months=_ENGLISH_MONTHS,
        months_in_dates=_ENGLISH_MONTHS,
        weekdays="Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
        list_joints=(", ", " and "),
    ),
    "ru": Language(
        code="ru",
        currency="RUB",
        zone_name="Europe/Moscow",
        price_level=50,
        separators=("\u00a0", ","),
        money_pattern="{}\u00a0₽",
        date_patterns={
            "": "{day} {of_month}",
            "year": "{day} {of_month} {year} года",
            "weekday": "{day} {of_month} ({weekday})",
            "full": "{weekday}, {day} {of_month} {year} года",
            "month": "{month} {year} года",
        },
        months="январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
        months_in_dates="января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
        weekdays="понедельник вторник среда четверг пятница суббота воскресенье",
        list_joints=(", ", " и "),
    ),
    "zh": Language(
        code="zh",
        currency="CNY",
        zone_name="Asia/Shanghai",
        price_level=5,
        separators=(",", "."),
        money_pattern="{}元",
        date_patterns={
            "": "{of_month}{day}日",
            "year": "{year}年{of_month}{day}日",
            "weekday": "{of_month}{day}日（{weekday}）",
            "full": "{year}年{of_month}{day}日（{weekday}）",
            "month": "{year}年{month}",
        },
        months=_CHINESE_MONTHS,
        months_in_dates=_CHINESE_MONTHS,
        weekdays="周一 周二 周三 周四 周五 周六 周日",
        list_joints=("、", "和"),
    ),
}
