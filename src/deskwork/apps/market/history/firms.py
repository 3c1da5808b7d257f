"""The listed companies, and the traits from which their figures are drawn."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from deskwork.apps import people
from deskwork.apps.market.exchange import WORDS
from deskwork.apps.market.history.sessions import open_everywhere
from deskwork.apps.market.tables import listings
from deskwork.apps.market.views import Sector
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

COMPANIES = Phrasebook(Path(__file__).with_name("companies.toml"))
FIRST_SPLIT_DAY = date(2024, 9, 2)
"""Splits come in the eight months from here, before the oldest news, which therefore needs no restating."""


class Traits(NamedTuple):
    """In per cent, apart from `pe`. Stock is measured against a quarter's revenue."""

    gross_margin: int
    margin: int
    stock: int
    pe: int
    volatility: int
    payout: int


SECTORS: dict[Sector, Traits] = {
    "energy": Traits(38, 17, 25, 9, 28, 55),
    "materials": Traits(32, 13, 55, 11, 30, 40),
    "industrials": Traits(31, 11, 60, 16, 24, 35),
    "transport": Traits(27, 9, 6, 13, 26, 30),
    "retail": Traits(36, 7, 50, 15, 27, 40),
    "food": Traits(34, 10, 40, 17, 18, 50),
    "health": Traits(58, 18, 30, 22, 25, 25),
    "technology": Traits(68, 20, 5, 27, 36, 15),
    "financials": Traits(62, 25, 0, 11, 24, 45),
    "utilities": Traits(42, 16, 8, 12, 16, 65),
}


@dataclass
class Firm:
    number: int
    ticker: str
    name: str
    sector: Sector
    traits: Traits
    revenue: int
    """Of the first quarter, in thousands of pounds."""
    pence: int
    """The latest price."""
    shares: int
    officers: list[str]
    reports: list[Row] = field(default_factory=list)
    dividends: list[Row] = field(default_factory=list)
    closes: dict[date, int] = field(default_factory=dict)
    """In pence."""


def found_firms(ctx: Context) -> list[Firm]:
    words, draws, firms, rows = WORDS(ctx.language), ctx.draws, list[Firm](), []
    entries = [(sector, entry) for sector in SECTORS for entry in COMPANIES(ctx.language).list(sector)]
    posts = len(words.list("roles"))
    officers = [
        person.name for person in people.strangers(ctx, posts * len(entries), draws.stream("officers"))
    ]
    for number, (sector, entry) in enumerate(entries, 1):
        (ticker, name, business), traits = entry.split("|"), SECTORS[sector]
        revenue, pence = draws.integer(40, 200) * draws.pick([1, 1, 2, 4, 9]) * 1000, draws.integer(450, 4800)
        value_in_pence = revenue * 3 * traits.margin * traits.pe * draws.integer(80, 130) * 10
        shares = value_in_pence // pence // 100_000 * 100_000
        board = officers[(number - 1) * posts : number * posts]
        firms.append(Firm(number, ticker, name, sector, traits, revenue, pence, shares, board))
        split_day = open_everywhere(FIRST_SPLIT_DAY + timedelta(draws.integer(0, 240)))
        split = {"day": split_day.isoformat(), "new_shares_for_one": draws.pick([2, 3, 5, 10])}
        rows.append(
            {
                "ticker": ticker,
                "number": number,
                "name": name,
                "sector": sector,
                "about": business,
                "city": draws.pick(words.list("cities")),
                "founded": draws.integer(1991, 2012),
                "employees": revenue // draws.integer(35, 80) // 10 * 10,
                "chief_executive": board[0],
                "shares": shares,
                "splits": [split] if number % 11 == 0 else [],
            }
        )
    ctx.db.insert_many(listings, rows)
    return firms
