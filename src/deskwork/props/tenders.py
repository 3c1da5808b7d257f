"""A tender's file: an invitation, six bids on terms of their own, and letters. The scenario has the words."""

from dataclasses import dataclass
from decimal import Decimal

from deskwork.documents import build
from deskwork.tasks.stage import Stage

_VAT = {"en": 20, "ru": 22, "zh": 13}
_EURO = {"en": 86, "ru": 9200, "zh": 810}  # In minor units.
_PRICES, _CARRIAGE, _COVER, _BOX, _DISCOUNT, _DELAY = (210, 140, 95, 180, 32), 450, 900, 12, 6, 2
# Each bid's format and terms, by what is special about it.
_BIDS = {
    "vat": ("docx", "vat delivery warranty"),
    "euro": ("pdf", "euro delivery extension"),
    "boxes": ("docx", "net boxes delivery warranty"),
    "volume": ("pdf", "net volume prompt free warranty"),
    "sites": ("scan", "net sites warranty"),
    "short": ("docx", "net delivery short"),
}
_RULES = ("sites", "closes", "changes", "goods", "extras", "euro", "paying", "weeks", "warranty", "award")


@dataclass(frozen=True)
class Bid:
    """As it should be judged, in minor units."""

    name: str
    goods: int
    extras: int
    weeks: int
    is_eligible: bool

    @property
    def total(self) -> int:
        return self.goods + self.extras


class Tender:
    INVITATION, LETTERS, SITES = "invitation.docx", "letters.pdf", 3

    def __init__(self, stage: Stage, *, is_cut_in_time: bool) -> None:
        self._stage, self._is_cut_in_time, draws = stage, is_cut_in_time, stage.draws
        self._lang = stage.words.language.code
        self._rate, self._weeks = _EURO[self._lang] * draws.integer(96, 104) // 100, draws.integer(7, 9)
        self._more, self._cut = draws.integer(12, 25), stage.money(8, 20, 1)
        self._counts = [*(draws.integer(55, 99) for _ in _PRICES[1:]), _BOX * 5 + draws.integer(1, 7)]
        self.addendum_costs: dict[str, int] = {}
        """What the further desks add to each bid's goods, before any discount."""
        names, numbers = draws.shuffled(stage.words.list("bidders")), draws.shuffled(range(1, 7))
        self.bids = {kind: self._bid(kind, names[n], numbers[n]) for n, kind in enumerate(_BIDS)}
        self._write_ours(closes=-draws.integer(7, 12))

    def _bid(self, kind: str, name: str, number: int) -> Bid:
        stage, words, is_eligible = self._stage, self._stage.words, kind not in ("boxes", "short")
        level, step = 1 if is_eligible else 0.85, self._rate if kind == "euro" else 1
        usual = (int(level * price) for price in (*_PRICES, _CARRIAGE, _COVER))
        *net, carriage, cover = (stage.money(p - p // 14, p + p // 14, 1) // step * step for p in usual)
        counts = [*self._counts]
        if kind == "boxes":
            net[-1], counts[-1] = net[-1] * _BOX, -(-counts[-1] // _BOX)
        goods = sum(price * count for price, count in zip(net, counts, strict=True))
        weeks = self._weeks - stage.draws.integer(0, _DELAY - 1 if kind == "boxes" else 3)
        self.addendum_costs[kind] = self._more * net[0]
        # Only the addendum takes the order over it.
        threshold = (goods - self.addendum_costs[kind] // 2) // 10_000 * 10_000
        sums = {"delivery": carriage, "sites": carriage, "extension": cover, "volume": threshold}
        facts = {"tax": _VAT[self._lang], "box": _BOX, "off": _DISCOUNT}
        keys = _BIDS[kind][1].split()
        terms = [words(f"terms.{key}", sum=self._quoted(kind, sums.get(key, 0)), **facts) for key in keys]
        terms += [stage.worded("bid.weeks", weeks=weeks), stage.worded("bid.pitch")]
        prices = [(item, self._quoted(kind, net[n])) for n, item in enumerate(words.list("items"))]
        self._write_bid(_BIDS[kind][0], number, words("bid.from", name=name), prices, terms)
        savings = {"volume": goods * _DISCOUNT // 100, "sites": self._cut * counts[1] * self._is_cut_in_time}
        extras = {"sites": carriage * self.SITES, "euro": carriage + cover, "volume": 0}.get(kind, carriage)
        return Bid(
            name, goods - savings.get(kind, 0), extras, weeks + _DELAY * (kind == "boxes"), is_eligible
        )

    def _quoted(self, kind: str, net: int) -> str:
        language = self._stage.words.language
        if kind == "euro":
            return f"{language.number(Decimal(net // self._rate))} EUR"
        return language.money(net * (100 + _VAT[self._lang]) // 100 if kind == "vat" else net)

    def _write_bid(
        self, form: str, number: int, sender: str, prices: list[tuple[str, str]], terms: list[str]
    ) -> None:
        words, terms = self._stage.words, self._stage.draws.shuffled(terms)
        table = build.Table(words.list("bid.columns"), prices)
        blocks: list[build.Block] = [build.Title(words("bid.title")), sender, table, *terms]
        if form == "scan":
            blocks = [build.Figure(build.Scan([sender, *prices, *terms], paper="note", seed=number), width=1)]
        builder, suffix = (build.Report, "docx") if form == "docx" else (build.Pdf, "pdf")
        theme = build.THEMES[number % len(build.THEMES)]
        self._stage.file(f"bids/{number}.{suffix}", builder(blocks, lang=self._lang, footer="", theme=theme))

    def _write_ours(self, closes: int) -> None:
        stage, words = self._stage, self._stage.words
        asked = map(str, [self._counts[0] - self._more, *self._counts[1:]])
        needs = build.Table(words.list("rules.columns"), [*zip(words.list("items"), asked, strict=True)])
        rules = [
            words(f"rules.{k}", day=stage.day(closes), sum=self._rate, weeks=self._weeks) for k in _RULES
        ]
        invitation = build.Report([build.Title(words("rules.title")), needs, *rules], lang=self._lang)
        stage.file(self.INVITATION, invitation)
        senders = {"praise": "vat", "cut": "sites", "delay": "boxes"}
        days = {"addendum": -9, "praise": -4, "cut": -1 if self._is_cut_in_time else 1, "delay": 3}
        letters: list[build.Block] = []
        for key, day in days.items():
            heading = self.bids[senders[key]].name if key in senders else words("letter.all")
            body = words(f"letter.{key}", more=self._more, sum=self._cut, weeks=_DELAY)
            dated = words("letter.received", day=stage.day(closes + day))
            letters += [build.PageBreak(), build.Heading(heading), dated, body]
        stage.file(self.LETTERS, build.Pdf(letters[1:], lang=self._lang, footer=""))
