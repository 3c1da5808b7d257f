from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

Sector = Literal[
    "energy", "materials", "industrials", "transport", "retail",
    "food", "health", "technology", "financials", "utilities",
]  # fmt: skip
StatementKind = Literal["income", "balance_sheet", "cash_flow"]
Opinion = Literal["buy", "hold", "sell"]
Direction = Literal["above", "below"]


class Listing(BaseModel):
    ticker: str
    name: str
    sector: Sector | None


class Split(BaseModel):
    day: date
    new_shares_for_one: int


class Company(Listing):
    about: str
    city: str
    founded: int
    employees: int
    chief_executive: str
    shares: int
    splits: list[Split]


class Valuation(Listing):
    price: Money
    market_cap: Money
    pe: float | None
    dividend_yield_percent: float
    year_change_percent: float


class Bar(BaseModel):
    day: date
    open: Money
    high: Money
    low: Money
    close: Money
    volume: int


class Quote(BaseModel):
    ticker: str
    name: str
    day: date
    currency: str
    price: Money
    previous_close: Money
    change_percent: float
    volume: int
    year_high: Money
    year_low: Money


class SectorSummary(BaseModel):
    sector: Sector
    name: str
    companies: int
    market_cap: Money
    index_weight_percent: float


class Rates(BaseModel):
    day: date
    rates: dict[str, float]


class Dividend(BaseModel):
    ticker: str
    declared_on: date
    ex_day: date
    pay_day: date
    amount: Money


class Statement(BaseModel):
    period: str
    published_on: date
    currency: str
    lines: dict[str, Money]


class Earnings(BaseModel):
    ticker: str
    year: int
    quarter: int
    day: date
    revenue_estimate: Money
    revenue: Money | None
    eps_estimate: float
    eps: float | None


class Rating(BaseModel):
    day: date
    firm: str
    rating: Opinion
    target: Money


class Consensus(BaseModel):
    buy: int
    hold: int
    sell: int
    mean_target: Money | None
    current: list[Rating]
    earlier: list[Rating]


class Headline(BaseModel):
    id: int
    time: datetime
    ticker: str
    source: str
    headline: str


class Story(Headline):
    body: str


class Option(BaseModel):
    kind: Literal["call", "put"]
    strike: Money
    bid: Money
    ask: Money
    open_interest: int
    implied_volatility: int


class Chain(BaseModel):
    expiry: date
    expiries: list[date]
    shares_per_contract: int
    options: list[Option]


class Holding(BaseModel):
    ticker: str
    holder: str
    shares: int
    percent: float
    change: int
    as_of: date


class InsiderDeal(BaseModel):
    ticker: str
    day: date
    person: str
    role: str
    side: Literal["buy", "sell"]
    shares: int
    price: Money


class Watchlist(BaseModel):
    id: int
    name: str
    tickers: list[str]


class Alert(BaseModel):
    id: int
    ticker: str
    direction: Direction
    price: Money
    note: str
    triggered_at: datetime | None
