"""Bank cards, which are the only way that money enters or leaves a person's apps."""

import re
from typing import Annotated

from pydantic import Field

from deskwork.apps.profile.defaults import add_owned, own, remove_owned, update_owned
from deskwork.apps.profile.tables import app, cards, charges
from deskwork.apps.profile.views import Card, Charge
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize, Row, ToolError, given

MAX_CARDS = 10
NEW_CARD_PENCE = 100_000


@app.tool(group="cards")
def list_cards(ctx: Context) -> list[Card]:
    """List your bank cards, with the money available on each. A card works until its month of expiry ends."""
    return [Card.model_validate(card) for card in ctx.db.all(cards.where("owner = ?", ctx.user))]


@app.tool(writes=True, group="cards")
def add_card(
    ctx: Context,
    number: Line,
    expiry_month: Annotated[int, Field(ge=1, le=12)],
    expiry_year: Annotated[int, Field(ge=2000, le=2099)],
    label: Line = "",
    make_default: bool = False,
) -> Card:
    """Add a bank card. Only the last four digits of its number are kept."""
    digits = re.sub(r"[\s-]", "", number)
    if not re.fullmatch("[0-9]{13,19}", digits):
        raise ToolError("A card's number has from 13 to 19 digits. Give all of them.")
    card: Row = {"last_four": digits[-4:], "expiry_month": expiry_month, "expiry_year": expiry_year}
    if _has_expired(ctx, card):
        raise ToolError("This card has expired. Add one that is still valid.")
    if any(card.items() <= vars(other).items() for other in list_cards(ctx)):
        raise ToolError("You have added this card already. See profile_list_cards.")
    card |= {"label": label, "available": NEW_CARD_PENCE * ctx.language.price_level}
    return Card.model_validate(add_owned(ctx, cards, MAX_CARDS, make_default, **card))


@app.tool(writes=True, group="cards")
def update_card(
    ctx: Context,
    card_id: Id,
    label: Line | None = None,
    frozen: bool | None = None,
    make_default: bool = False,
) -> Card:
    """Rename a card, make it the default, or freeze it so that every payment by it is declined."""
    changes = given(label=label, is_frozen=frozen)
    return Card.model_validate(update_owned(ctx, cards, own_card(ctx, card_id), make_default, **changes))


@app.tool(writes=True, group="cards")
def remove_card(ctx: Context, card_id: Id) -> str:
    """Remove a card. Its statement stays. If it was the default, the oldest one left takes over."""
    card = own_card(ctx, card_id)
    remove_owned(ctx, cards, card)
    return f"Removed the card ending in {card['last_four']}."


@app.tool(group="cards")
def list_charges(
    ctx: Context,
    card_id: Id | None = None,
    merchant: Line | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Charge]:
    """Get your cards' statement, newest first. Money that came back to a card has an amount below 0.

    Args:
        merchant: Part of the merchant's name.
        since: The first day to include.
        until: The last day to include.
    """
    found = (
        charges.where("owner = ?", ctx.user)
        .where_given("card_id = ?", card_id)
        .within_days("time", since, until, ctx.language.zone)
    )
    rows = ctx.db.all(found.order_by("time DESC, rowid DESC"))
    wanted = [row for row in rows if not merchant or fold(merchant) in fold(row["merchant"])]
    return Page.cut_from(wanted, page, page_size, Charge.model_validate)


def own_card(ctx: Context, card_id: int | None = None) -> Row:
    """One of the user's cards; with no id, the default."""
    return own(ctx, cards, card_id, "profile_list_cards")


def usable_card(ctx: Context, card_id: int | None = None, amount: int = 0) -> Row:
    """The same, if the bank would let it pay that much."""
    card = own_card(ctx, card_id)
    faults = {
        "it has expired": _has_expired(ctx, card),
        "it is frozen": card["is_frozen"],
        "there is not enough money on it": amount > card["available"],
    }
    for fault, applies in faults.items():
        if applies:
            raise ToolError(
                f"The card ending in {card['last_four']} was declined: {fault}. See profile_list_cards."
            )
    return card


def charge(ctx: Context, card_id: int | None, amount: int, *, merchant: str, reference: object = "") -> Row:
    """Take money from one of the user's cards, or their default one. Returns the statement's line."""
    return _book(ctx, usable_card(ctx, card_id, amount), amount, merchant, reference)


def credit(ctx: Context, card_id: int, amount: int, *, merchant: str, reference: object = "") -> Row:
    """Send money back to a card. The bank takes it even if the card has since expired or been removed."""
    card = ctx.db.first(cards.where("id = ? AND owner = ?", card_id, ctx.user))
    earlier = ctx.db.first(charges.where("card_id = ? AND owner = ?", card_id, ctx.user))
    if card is None and earlier:
        card = {"id": card_id, "last_four": earlier["last_four"]}
    return _book(ctx, card or own_card(ctx, card_id), -amount, merchant, reference)


def issue_card(
    ctx: Context, label: str, available: int, expiry_year: int, make_default: bool = False
) -> Card:
    """For history and scenarios: give `ctx.user` a card with a drawn number, which may have expired."""
    held = {card.last_four for card in list_cards(ctx)}
    while (last_four := str(ctx.draws.integer(1000, 9999))) in held:
        pass
    expiry = {"expiry_month": ctx.draws.integer(1, 12), "expiry_year": expiry_year}
    card: Row = {"label": label, "last_four": last_four, "available": available, **expiry}
    return Card.model_validate(add_owned(ctx, cards, MAX_CARDS, make_default, **card))


def _book(ctx: Context, card: Row, amount: int, merchant: str, reference: object) -> Row:
    line: Row = {"card_id": card["id"], "last_four": card["last_four"], "reference": str(reference)}
    with ctx.side_effect():
        ctx.db.all("UPDATE profile_cards SET available = available - ? WHERE id = ?", amount, card["id"])
        return ctx.db.insert(charges, owner=ctx.user, merchant=merchant, amount=amount, time=ctx.now, **line)


def _has_expired(ctx: Context, card: Row) -> bool:
    return (card["expiry_year"], card["expiry_month"]) < (ctx.today.year, ctx.today.month)
