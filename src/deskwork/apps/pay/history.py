"""Four months of small payments. It keeps clear of meals, rent and sports, which scenarios plant."""

from datetime import datetime, timedelta

from deskwork.apps import people
from deskwork.apps.pay.funding import set_balance
from deskwork.apps.pay.ledger import WORDS, record_payment
from deskwork.apps.pay.requesting import record_request, settle
from deskwork.apps.pay.tables import app
from deskwork.world import Context

DAYS = 120
PAYMENTS_PER_PERSON = 8
# The range in pence of each of the notes in words.toml.
PRICES = (
    (280, 450), (600, 950), (700, 1800), (900, 2400), (900, 1500), (1800, 3000), (500, 1500), (500, 2000),
    (400, 1000), (300, 800), (800, 1800), (300, 900), (350, 900), (1200, 2500), (250, 600), (600, 1400),
)  # fmt: skip


@app.history
def wallets_and_payments(ctx: Context) -> None:
    staff, words = people.employees(ctx), WORDS(ctx.language)
    for person in people.everyone(ctx):
        # More than anyone spends in the history, so that the payments' order does not matter.
        opening = ctx.draws.integer(500, 900, step=50) * 100 * ctx.language.price_level
        set_balance(ctx.as_user(person.email).at(_moment(ctx, DAYS + 1, DAYS + 20)), opening)

    for payer in staff:
        others = [other for other in staff if other != payer]
        close = [other for other in others if other.department == payer.department]
        close += people.circle(ctx, payer.email)
        for topic in ctx.draws.sample(range(len(PRICES)), PAYMENTS_PER_PERSON):
            payee = ctx.draws.pick(close if ctx.draws.chance(0.7) else others)
            amount = ctx.draws.integer(*PRICES[topic], step=10) * ctx.language.price_level
            note, moment = words("notes", topic), _moment(ctx, 2, DAYS)
            paying = ctx.as_user(payer.email).at(moment + timedelta(minutes=ctx.draws.integer(3, 150)))
            if ctx.draws.chance(0.3):
                settle(paying, record_request(ctx.as_user(payee.email).at(moment), payer.email, amount, note))
            else:
                record_payment(paying, payee.email, amount, note)


def _moment(ctx: Context, fewest_days_ago: int, most_days_ago: int) -> datetime:
    day = ctx.now - timedelta(days=ctx.draws.integer(fewest_days_ago, most_days_ago))
    return day.replace(hour=ctx.draws.integer(9, 19), minute=ctx.draws.integer(0, 59))
