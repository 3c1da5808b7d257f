"""Till receipts: printing one for a scenario, and reading it back in its solution."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from deskwork.documents import build
from deskwork.language import reading
from deskwork.language.locales import Language
from deskwork.tasks.solver import Solver
from deskwork.world import Row

_RULE = "---"
_NUMBER = {"en": "Receipt no. ", "ru": "Чек № ", "zh": "单号 "}
_TOTAL = {"en": "TOTAL", "ru": "ИТОГО", "zh": "合计"}


@dataclass(frozen=True)
class Receipt:
    shop: str
    day: date
    number: int
    """It shows that two photos are of one receipt."""
    items: Mapping[str, int]
    """In minor units."""

    @property
    def total(self) -> int:
        return sum(self.items.values())

    def photo(self, language: Language, shot: int = 0) -> dict[str, build.Scan]:
        """An attachment. Another `shot` has another name and angle."""
        heading = self.shop, language.day(self.day, "year"), f"{_NUMBER[language.code]}{self.number}"
        bought = [(item, language.money(amount)) for item, amount in self.items.items()]
        total = _TOTAL[language.code], language.money(self.total)
        scan = build.Scan([*heading, _RULE, *bought, _RULE, total], seed=self.number + shot)
        return {f"IMG_{7 * self.number + shot}.png": scan}

    @classmethod
    def sent_with(cls, agent: Solver, text: Row) -> "Receipt":
        """Look at the photo that came with a text."""
        printed = agent.look("phone_view_picture", text_id=text["id"], name=text["attachments"][0]["name"])
        return cls.read(printed, agent.words.language, agent.today)

    @classmethod
    def read(cls, printed: str, language: Language, today: date) -> "Receipt":
        shop, dated, numbered, _, *bought, _, _ = printed.splitlines()
        rows = (line.split("\t") for line in bought)
        items = {item: int(reading.numbers_in(sum_, language.code)[0].value * 100) for item, sum_ in rows}
        day = reading.dates_in(dated, language.code, today)[0].value
        return cls(shop, day, int(numbered.split()[-1]), items)
