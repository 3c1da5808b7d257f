"""A quarter's sales by region and by product, as sheets and as the slides of a review."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwork.documents import build
from deskwork.language.phrases import Words
from deskwork.tasks.stage import Stage

Rows = dict[str, dict[str, int]]
"""Figures by name and by the workbook's column. Sums are in whole units of the currency."""


@dataclass(frozen=True)
class Quarter:
    """Its words are the scenario's own. `basis` is the column that counts as sales: `Gross` or `Net`."""

    words: Words
    regions: Rows
    products: Rows
    basis: str

    @classmethod
    def draw(
        cls,
        stage: Stage,
        regions: Sequence[str],
        products: Sequence[str],
        basis: str,
        *,
        leader: str,
        short: str,
    ) -> "Quarter":
        """The first product sells best. Only the region that is `short` misses its target, on either basis.

        Both breakdowns are sums of one grid of sales, so that their totals agree.
        """
        draws, names = stage.draws, (*regions, *products)
        weight = {name: 28 if name in (leader, products[0]) else draws.integer(12, 21) for name in names}
        gross = {
            (r, p): weight[r] * weight[p] * stage.money(28, 31, 0.01) // 100
            for r in regions
            for p in products
        }
        returns = {pair: amount * draws.integer(2, 9) // 100 for pair, amount in gross.items()}

        def sums(label: str) -> dict[str, int]:
            sold, returned = (
                sum(n for pair, n in grid.items() if label in pair) for grid in (gross, returns)
            )
            return {"Gross": sold, "Returns": returned, "Net": sold - returned}

        targets = {
            name: round(sums(name)["Gross"] * (115 if name == short else 82) // 100, -2) for name in regions
        }
        orders = dict(zip(products, draws.sample(range(120, 240), len(products)), strict=True))
        by_region = {name: sums(name) | {"Target": targets[name]} for name in regions}
        return cls(
            stage.words, by_region, {name: {"Orders": orders[name]} | sums(name) for name in products}, basis
        )

    def total(self, column: str = "") -> int:
        return sum(row[column or self.basis] for row in self.products.values())

    def best(self, rows: Rows) -> str:
        return max(rows, key=lambda name: rows[name][self.basis])

    def sheets(self, season: str) -> list[build.Sheet]:
        title, total = self.words(f"book.{season}"), self.words("total")
        sheets = []
        for label, rows in (("Region", self.regions), ("Product", self.products)):
            columns = [build.Column(name, format="#,##0", total=True) for name in next(iter(rows.values()))]
            name = f"{season} {label.lower()}s"
            body: list[list[str | int]] = [[key, *row.values()] for key, row in rows.items()]
            sheets.append(build.Sheet(name, [label, *columns], body, title=title, total_label=total))
        return sheets

    def series(self, rows: Rows, *more: str) -> list[build.Series]:
        """Sales, and then any target."""
        named = zip(self.words.list("chart.series"), (self.basis, *more), strict=False)
        return [build.Series(name, [row[column] for row in rows.values()]) for name, column in named]

    def table(self, *columns: str) -> list[list[str]]:
        """By product, with a total."""
        rows = self.products | {self.words("total"): {column: self.total(column) for column in columns}}
        money = self.words.language.money
        return [
            [name, *(str(row[c]) if c == "Orders" else money(100 * row[c]) for c in columns)]
            for name, row in rows.items()
        ]

    def tiles(self) -> list[str]:
        facts = {"orders": self.total("Orders"), "returns": 100 * self.total("Returns")}
        return [self.words("tiles.texts", n, product=self.best(self.products), **facts) for n in range(3)]

    def spotlight(self, region: str) -> list[str]:
        sales, target = (100 * self.regions[region][column] for column in (self.basis, "Target"))
        lines = [self.words("spotlight.figures", n, sales=sales, target=target) for n in range(2)]
        return [*lines, self.words("spotlight.met" if sales >= target else "spotlight.missed")]
