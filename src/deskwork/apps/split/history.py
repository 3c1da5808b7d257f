"""Each employee's household and one past trip, all settled up.

The notes of its payments keep clear of meals, rent and sports, which scenarios plant.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise

from deskwork.apps import pay, people
from deskwork.apps.split.arithmetic import fewest_payments, net_balances
from deskwork.apps.split.ledger import WORDS, entry
from deskwork.apps.split.settling import settlement_entry
from deskwork.apps.split.spending import expense_columns, expense_entry
from deskwork.apps.split.tables import activity, app, expenses, groups, settlements
from deskwork.apps.split.views import Category, GroupKind
from deskwork.world import Context, Row

# In the order of their names in words.toml: the category, and the range of one person's part in pence.
Cost = tuple[Category, int, int]
HOME_COSTS: tuple[Cost, ...] = (
    ("utilities", 1800, 3200), ("utilities", 800, 1400), ("utilities", 700, 1300), ("groceries", 1200, 2800),
    ("groceries", 300, 900), ("groceries", 400, 1100), ("household", 200, 600), ("household", 150, 500),
    ("household", 500, 1200), ("fun", 200, 500),
)  # fmt: skip
TRIP_COSTS: tuple[Cost, ...] = (
    ("lodging", 4500, 9000), ("transport", 2500, 6000), ("transport", 300, 800), ("groceries", 600, 1500),
    ("fun", 900, 1800), ("fun", 1000, 2200), ("dining", 400, 900), ("fun", 800, 1600), ("other", 200, 500),
)  # fmt: skip
BILLS = TRIP_BOOKINGS = 2
MONTHS = 3
# Whoever has less than this in their wallet settles in cash, so that pay's history is never overdrawn.
KEPT_PENCE = 35_000


@dataclass
class Books:
    """Rows that wait to be inserted together."""

    expenses: list[Row] = field(default_factory=list)
    settlements: list[Row] = field(default_factory=list)
    activity: list[Row] = field(default_factory=list)


@app.history
def households_and_trips(ctx: Context) -> None:
    books, housed = Books(), set[str]()
    for person in people.employees(ctx):
        circle = {other.email: tie for other, tie in people.circle(ctx, person.email).items()}
        home = [other for other, tie in circle.items() if tie in ("partner", "flatmate")]
        if home and person.email not in housed:
            housed.update(home)
            _household(ctx, books, [person.email, *home])
        friends = [other for other, tie in circle.items() if tie == "friend"]
        _trip(ctx, books, [person.email, *ctx.draws.sample(friends, ctx.draws.integer(2, 3))])
    for row, key in zip(books.expenses, ctx.db.insert_many(expenses, books.expenses), strict=True):
        added = expense_entry(ctx, "added_expense", row | {"id": key})
        books.activity.append(added | {"actor": row["added_by"], "time": row["time"]})
    ctx.db.insert_many(settlements, books.settlements)
    ctx.db.insert_many(activity, books.activity)


def _household(ctx: Context, books: Books, members: list[str]) -> None:
    words, draws = WORDS(ctx.language), ctx.draws
    firsts = [ctx.now.replace(day=1)]
    for _ in range(MONTHS):
        firsts.insert(0, (firsts[0] - timedelta(days=1)).replace(day=1))
    name = draws.pick(words.list("home_names"))
    group = _group(ctx.at(_during(ctx, firsts[0], -9, -2)), books, name, "home", members)
    names = words.list("home_costs")
    for first, following in pairwise(firsts):
        bought = [*range(BILLS), *draws.sample(range(BILLS, len(HOME_COSTS)), draws.integer(3, 6))]
        spent = [_expense(ctx.at(_during(ctx, first, 0, 27)), group, names[i], HOME_COSTS[i]) for i in bought]
        note = words("home_note", month=ctx.language.months.split()[first.month - 1])
        _settle(ctx, books, group, spent, following, note)


def _trip(ctx: Context, books: Books, members: list[str]) -> None:
    words, draws = WORDS(ctx.language), ctx.draws
    saturday = ctx.now - timedelta(days=(ctx.now.weekday() - 5) % 7, weeks=draws.integer(5, 14))
    name, names = draws.pick(words.list("trip_names")), words.list("trip_costs")
    group = _group(ctx.at(_during(ctx, saturday, -20, -15)), books, name, "trip", members)
    days = dict.fromkeys(range(TRIP_BOOKINGS), (-14, -5))
    days |= dict.fromkeys(draws.sample(range(TRIP_BOOKINGS, len(TRIP_COSTS)), draws.integer(3, 5)), (0, 1))
    spent = [
        _expense(ctx.at(_during(ctx, saturday, *span)), group, names[i], TRIP_COSTS[i])
        for i, span in days.items()
    ]
    _settle(ctx, books, group, spent, saturday + timedelta(days=2), words("trip_note", trip=name))


def _group(ctx: Context, books: Books, name: str, kind: GroupKind, members: list[str]) -> Row:
    group = ctx.db.insert(groups, name=name, kind=kind, members=members, time=ctx.now)
    books.activity.append(entry(ctx.as_user(members[0]), "created_group", group["id"], name))
    return group


def _expense(ctx: Context, group: Row, description: str, cost: Cost) -> Row:
    """It divides evenly, so that every currency has the same debts."""
    (category, low, high), members = cost, group["members"]
    amount = ctx.draws.integer(low, high, step=2) * len(members) * ctx.language.price_level
    payer, weights = ctx.draws.pick(members), dict.fromkeys(members, 100)
    row = expense_columns(ctx.as_user(payer), description, amount, payer, "equally", weights)
    return row | {"group_id": group["id"], "category": category, "day": ctx.today}


def _settle(ctx: Context, books: Books, group: Row, spent: list[Row], start: datetime, note: str) -> None:
    books.expenses += spent
    for debt in fewest_payments(net_balances(spent)):
        paying = ctx.as_user(debt.payer).at(_during(ctx, start, 0, 3))
        spare = pay.balance_of(ctx, debt.payer) - KEPT_PENCE * ctx.language.price_level
        method = "pay" if ctx.draws.chance(0.7) and debt.amount <= spare else "cash"
        if method == "pay":
            pay.record_payment(paying, debt.payee, debt.amount, note)
        books.settlements.append(vars(debt) | {"group_id": group["id"], "method": method, "time": paying.now})
        books.activity.append(settlement_entry(paying, "recorded_settlement", books.settlements[-1]))


def _during(ctx: Context, start: datetime, first_day: int, last_day: int) -> datetime:
    day = start + timedelta(days=ctx.draws.integer(first_day, last_day))
    return day.replace(hour=ctx.draws.integer(9, 21), minute=ctx.draws.integer(0, 59))
