"""What the store mails to customers and suppliers."""

from pathlib import Path

from deskwork.apps import mail
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def announce(ctx: Context, to: str, event: str, **facts: object) -> None:
    words = WORDS(ctx.language)
    subject, body = (words(f"notices.{event}.{part}", **facts) for part in ("subject", "body"))
    mail.notify(ctx, to, subject, body, app="store")


def listed(ctx: Context, items: dict[str, int]) -> str:
    names = {sku: ctx.db.value("SELECT name FROM store_products WHERE sku = ?", sku) for sku in items}
    return "\n".join(f"{quantity} × {names[sku]} ({sku})" for sku, quantity in items.items())
