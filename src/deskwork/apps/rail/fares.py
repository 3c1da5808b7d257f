"""What a ticket costs, and what comes back. The tool that states the rules is made from the same numbers."""

from datetime import timedelta

from deskwork.apps.rail.tables import app
from deskwork.apps.rail.timetable import Leg, status_of
from deskwork.apps.rail.views import Fare, FareRules, TravelClass
from deskwork.world import Context, Row

DAYS_ON_SALE = 90
PEAK_HOURS = (7, 8, 16, 17, 18)
PEAK_PERCENT, FIRST_CLASS_PERCENT, FLEXIBLE_PERCENT = 125, 170, 140
CHANGE_FEE_PENCE = 10_00
EARLY_HOURS, EARLY_REFUND_PERCENT, LATE_REFUND_PERCENT = 24, 75, 50
SHORT_DELAY, SHORT_DELAY_PERCENT, LONG_DELAY, LONG_DELAY_PERCENT = 30, 25, 60, 50
DAYS_TO_CLAIM = 28


@app.tool()
def get_fare_rules(ctx: Context) -> FareRules:
    """Get the rules for changes, refunds and compensation, with their fees."""
    return FareRules(
        saver_change_fee=CHANGE_FEE_PENCE * ctx.language.price_level,
        rules=[
            f"Tickets are sold up to {DAYS_ON_SALE} days ahead. Prices do not rise as the day nears.",
            "A ticket can be changed or cancelled until the train leaves, counting any delay.",
            "A change costs or returns the difference in price. A saver ticket also pays the change fee.",
            "A cancelled flexible ticket is refunded in full.",
            f"A cancelled saver ticket returns {EARLY_REFUND_PERCENT}% of its price at least {EARLY_HOURS}"
            f" hours before the timetabled departure, and {LATE_REFUND_PERCENT}% after that."
            " Change fees are kept.",
            f"If the train is cancelled or at least {LONG_DELAY} minutes late, cancelling returns the price"
            " and any change fees, and a change between the same cities in the same class costs nothing.",
            "A ticket for a cancelled train stays booked until you cancel or change it, with no deadline.",
            f"For arriving at least {SHORT_DELAY} minutes late you can claim {SHORT_DELAY_PERCENT}% of the"
            f" price, and {LONG_DELAY_PERCENT}% from {LONG_DELAY} minutes, up to {DAYS_TO_CLAIM} days after"
            " the day of arrival.",
            "Money goes back the way that it was paid.",
        ],
    )


def price_of(ctx: Context, leg: Leg, travel_class: TravelClass, fare: Fare) -> int:
    price = leg.end.fare - leg.start.fare
    is_peak = leg.departs.weekday() < 5 and leg.departs.hour in PEAK_HOURS
    for applies, percent in (
        (is_peak, PEAK_PERCENT),
        (travel_class == "first", FIRST_CLASS_PERCENT),
        (fare == "flexible", FLEXIBLE_PERCENT),
    ):
        price = price * percent // 100 if applies else price
    step = 20 * ctx.language.price_level
    return price // step * step


def is_disrupted(ctx: Context, ticket: Row) -> bool:
    running = status_of(ctx, ticket["train"], ticket["starts_on"])
    return running.status == "cancelled" or running.delay_minutes >= LONG_DELAY


def has_left(ctx: Context, ride: Row) -> bool:
    """`ride` is a ticket, or a leg's columns. A cancelled train never leaves."""
    running = status_of(ctx, ride["train"], ride["starts_on"])
    return running.status != "cancelled" and ctx.now >= ride["departs"] + timedelta(
        minutes=running.delay_minutes
    )


def refund_due(ctx: Context, ticket: Row) -> int:
    if is_disrupted(ctx, ticket):
        return int(ticket["price"] + ticket["change_fees"])
    is_early = ticket["departs"] - ctx.now >= timedelta(hours=EARLY_HOURS)
    percent = (
        100 if ticket["fare"] == "flexible" else EARLY_REFUND_PERCENT if is_early else LATE_REFUND_PERCENT
    )
    return int(ticket["price"] * percent // 100)


def compensation_for(price: int, delay_minutes: int) -> int:
    if delay_minutes < SHORT_DELAY:
        return 0
    return price * (LONG_DELAY_PERCENT if delay_minutes >= LONG_DELAY else SHORT_DELAY_PERCENT) // 100
