"""What the app tells people by mail."""

from pathlib import Path

from deskwork.apps import mail, people
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def announce(ctx: Context, to: str | None, event: str, remark: str = "", **facts: object) -> None:
    """Nobody is told of what they did themselves."""
    if to and to != ctx.user:
        words, facts = WORDS(ctx.language), facts | {"actor": people.by_email(ctx, ctx.user)}
        body = "\n\n".join(filter(None, [words(f"notices.{event}.body", **facts), remark]))
        mail.notify(ctx, to, words(f"notices.{event}.subject", **facts), body, app="hr")
