"""Tools for cards, which are the only way that money enters or leaves the wallets."""

import re
from typing import Annotated

from pydantic import Field

from deskwork.apps.pay.ledger import WORDS, adjust_balance, balance_of, newest_within
from deskwork.apps.pay.tables import app, card_transfers, cards
from deskwork.apps.pay.views import Card, CardTransfer, TransferKind
from deskwork.world import Amount, Context, Day, Id, Line, Page, PageNumber, PageSize, Row, ToolError

MAX_CARDS = 10
MAX_BALANCE = 10**13


@app.tool()
def list_cards(ctx: Context) -> list[Card]:
    """List your cards. A card works until the end of its month of expiry."""
    return [Card.model_validate(card) for card in ctx.db.all(cards.where("owner = ?", ctx.user))]


@app.tool(writes=True)
def add_card(
    ctx: Context,
    number: Line,
    expiry_month: Annotated[int, Field(ge=1, le=12)],
    expiry_year: Annotated[int, Field(ge=2000, le=2099)],
    label: Line = "",
) -> Card:
    """Add a bank card. Only the last four digits of its number are kept."""
    digits = re.sub(r"[\s-]", "", number)
    if not re.fullmatch("[0-9]{13,19}", digits):
        raise ToolError("A card's number has from 13 to 19 digits. Give all of them.")
    card: Row = {"last_four": digits[-4:], "expiry_month": expiry_month, "expiry_year": expiry_year}
    if _has_expired(ctx, card):
        raise ToolError("This card has expired. Add one that is still valid.")
    held = list_cards(ctx)
    if any(card.items() <= vars(other).items() for other in held):
        raise ToolError("You have added this card already. See pay_list_cards.")
    if len(held) >= MAX_CARDS:
        raise ToolError(f"A wallet holds at most {MAX_CARDS} cards. Remove one first.")
    return Card.model_validate(ctx.db.insert(cards, owner=ctx.user, label=label, **card))


@app.tool(writes=True)
def remove_card(ctx: Context, card_id: Id) -> str:
    """Remove a card from your wallet."""
    card = _own_card(ctx, card_id)
    ctx.db.delete(cards, card_id)
    return f"Removed the card ending in {card['last_four']}."


@app.tool(writes=True)
def top_up(ctx: Context, card_id: Id, amount: Amount) -> CardTransfer:
    """Add money to your balance from one of your cards."""
    if balance_of(ctx, ctx.user) + amount > MAX_BALANCE:
        raise ToolError(f"A wallet can be topped up to {MAX_BALANCE // 100:,} at most.")
    return _transfer(ctx, "top_up", card_id, amount)


@app.tool(writes=True)
def withdraw(ctx: Context, card_id: Id, amount: Amount) -> CardTransfer:
    """Move money from your balance to one of your cards."""
    if amount > (balance := balance_of(ctx, ctx.user)):
        raise ToolError(f"You can withdraw at most your balance, which is {balance / 100:.2f}.")
    return _transfer(ctx, "withdrawal", card_id, amount)


@app.tool()
def list_card_transfers(
    ctx: Context,
    kind: TransferKind | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[CardTransfer]:
    """List your top-ups and withdrawals, newest first. `since` and `until` are both included."""
    found = card_transfers.where("owner = ?", ctx.user).where_given("kind = ?", kind)
    return ctx.db.page(CardTransfer, newest_within(ctx, found, since, until), page, page_size)


def set_balance(ctx: Context, balance: int) -> None:
    """For scenarios: bring `ctx.user` to a balance by a card transfer, so that the books still agree."""
    if change := balance - balance_of(ctx, ctx.user):
        valid = [card for card in list_cards(ctx) if not _has_expired(ctx, vars(card))]
        card = valid[0] if valid else issue_card(ctx, 0, ctx.today.year + 3)
        _transfer(ctx, "top_up" if change > 0 else "withdrawal", card.id, abs(change))


def issue_card(ctx: Context, label_index: int, expiry_year: int) -> Card:
    """Give `ctx.user` a card with a drawn number, which may have expired."""
    card = ctx.db.insert(
        cards,
        owner=ctx.user,
        label=WORDS(ctx.language)("card_labels", label_index),
        last_four=str(ctx.draws.integer(1000, 9999)),
        expiry_month=ctx.draws.integer(1, 12),
        expiry_year=expiry_year,
    )
    return Card.model_validate(card)


def _transfer(ctx: Context, kind: TransferKind, card_id: int, amount: int) -> CardTransfer:
    card = _own_card(ctx, card_id)
    if _has_expired(ctx, card):
        raise ToolError(f"The card ending in {card['last_four']} was declined: it has expired. Use another.")
    adjust_balance(ctx, ctx.user, amount if kind == "top_up" else -amount)
    source = {"owner": ctx.user, "card_id": card_id, "last_four": card["last_four"]}
    return CardTransfer.model_validate(
        ctx.db.insert(card_transfers, **source, kind=kind, amount=amount, time=ctx.now)
    )


def _own_card(ctx: Context, card_id: int) -> Row:
    return ctx.db.get(cards, card_id, owner=ctx.user, find_with="pay_list_cards")


def _has_expired(ctx: Context, card: Row) -> bool:
    return (card["expiry_year"], card["expiry_month"]) < (ctx.today.year, ctx.today.month)
