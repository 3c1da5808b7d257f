"""The mails that tell people of invitations, changes, cancellations and answers."""

from collections.abc import Iterable
from pathlib import Path

from deskwork.apps import mail, people
from deskwork.apps.calendar.timing import days_of
from deskwork.language.phrases import Phrasebook, Words
from deskwork.language.zones import zone
from deskwork.world import Context, Row

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def tell(ctx: Context, addresses: Iterable[str], kind: str, about: Row, note: str = "") -> None:
    """Tell people what the user did to an event, or to the one occurrence that `about` is."""
    words, day = WORDS(ctx.language), about.get("occurrence")
    facts = {"who": people.by_email(ctx, ctx.user), "title": about["title"]}
    places = ", ".join(place for place in (about["room"], about["location"]) if place)
    details = [
        _when(words, about),
        words("details.occurrence", day=day) if day else "",
        words("details.repeats", rule=about["recurrence"]) if about["recurrence"] and not day else "",
        words("details.where", places=places) if places else "",
    ]
    paragraphs = [
        words(f"notices.{kind}.opening", **facts),
        note,
        "\n".join(filter(None, details)),
        about["description"] if kind in ("invited", "changed") else "",
    ]
    subject, body = words(f"notices.{kind}.subject", **facts), "\n\n".join(filter(None, paragraphs))
    for address in addresses:
        mail.notify(ctx, address, subject, body, app="calendar")


def _when(words: Words, about: Row) -> str:
    if about["all_day"]:
        first, last = days_of(about)
        return words("details.day" if first == last else "details.days", first=first, last=last)
    start, end = (about[edge].astimezone(zone(about["zone"])) for edge in ("start", "end"))
    phrase = "details.hours" if start.date() == end.date() else "details.overnight"
    return words(phrase, start=start, end=end, zone=about["zone"])
