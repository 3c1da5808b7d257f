"""How money moves between wallets, and how people hear of it."""

from datetime import date
from pathlib import Path

from deskwork.apps import mail, people
from deskwork.apps.pay.tables import payments
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def balance_of(ctx: Context, owner: str) -> int:
    return int(ctx.db.value("SELECT balance FROM pay_wallets WHERE owner = ?", owner) or 0)


def adjust_balance(ctx: Context, owner: str, change: int) -> None:
    """A newcomer to the directory gets their wallet with their first money."""
    balance = balance_of(ctx, owner)
    if balance + change < 0:
        raise ToolError(
            f"Your balance is {balance / 100:.2f}, which is {-(balance + change) / 100:.2f} too little."
            " Add money with pay_top_up."
        )
    with ctx.side_effect():
        ctx.db.all(
            "INSERT INTO pay_wallets VALUES (?, ?) ON CONFLICT DO UPDATE SET balance = excluded.balance",
            owner,
            balance + change,
        )


def other_person(ctx: Context, email: str) -> people.Person:
    if email == ctx.user:
        raise ToolError("That is your own address. Give the other person's.")
    return people.by_email(ctx, email)


def record_payment(ctx: Context, to: str, amount: int, note: str, **links: int) -> Row:
    """Pay from `ctx.user`, with no notice. `links` is a `request_id` or a `refund_of`."""
    payer, payee = people.by_email(ctx, ctx.user), other_person(ctx, to)
    adjust_balance(ctx, payer.email, -amount)
    adjust_balance(ctx, payee.email, amount)
    parties = {"payer": payer.email, "payer_name": payer.name, "payee": to, "payee_name": payee.name}
    return ctx.db.insert(payments, **parties, amount=amount, note=note, time=ctx.now, **links)


def announce(ctx: Context, to: str, event: str, about: Row, remark: str = "") -> None:
    """Tell someone what `ctx.user` did with a payment or a request."""
    words = WORDS(ctx.language)
    facts = {"who": people.by_email(ctx, ctx.user), "sum": about["amount"]}
    subject = words(f"notices.{event}", **facts)
    lines = [subject, about["note"] and words("note", note=about["note"]), remark]
    mail.notify(ctx, to, subject, "\n\n".join(filter(None, lines)), app="pay")


def newest_within(ctx: Context, query: Query, since: date | None, until: date | None) -> Query:
    return query.within_days("time", since, until, ctx.language.zone).order_by("time DESC, rowid DESC")
