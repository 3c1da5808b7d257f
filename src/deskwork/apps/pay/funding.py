"""Tools that move money between a wallet and its owner's cards."""

from deskwork.apps import profile
from deskwork.apps.pay.ledger import adjust_balance, balance_of, newest_within
from deskwork.apps.pay.tables import app, card_transfers
from deskwork.apps.pay.views import CardTransfer, TransferKind
from deskwork.world import Amount, Context, Day, Id, Page, PageNumber, PageSize, ToolError

MERCHANT = "Pay"


@app.tool(writes=True)
def top_up(ctx: Context, card_id: Id, amount: Amount) -> CardTransfer:
    """Add money to your balance from one of the cards in your profile."""
    return _transfer(ctx, "top_up", card_id, amount)


@app.tool(writes=True)
def withdraw(ctx: Context, card_id: Id, amount: Amount) -> CardTransfer:
    """Move money from your balance to one of the cards in your profile."""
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
    """For scenarios: bring `ctx.user` to a balance through their default card, so that the books agree."""
    if change := balance - balance_of(ctx, ctx.user):
        _transfer(ctx, "top_up" if change > 0 else "withdrawal", profile.own_card(ctx)["id"], abs(change))


def _transfer(ctx: Context, kind: TransferKind, card_id: int, amount: int) -> CardTransfer:
    card = profile.usable_card(ctx, card_id)
    (profile.charge if kind == "top_up" else profile.credit)(ctx, card_id, amount, merchant=MERCHANT)
    adjust_balance(ctx, ctx.user, amount if kind == "top_up" else -amount)
    source = {"owner": ctx.user, "card_id": card_id, "last_four": card["last_four"]}
    return CardTransfer.model_validate(
        ctx.db.insert(card_transfers, **source, kind=kind, amount=amount, time=ctx.now)
    )
