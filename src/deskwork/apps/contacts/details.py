"""What a contact's details may be, and when two of them are the same."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date

from deskwork.apps.contacts.tables import cards
from deskwork.language.folding import fold
from deskwork.world import Context, Row, ToolError

MAX_ITEMS = 20
_LEAP_YEAR = 2000


def digits(phone: str) -> str:
    return re.sub("[^0-9]", "", fold(phone))


def labels_in_use(ctx: Context) -> list[str]:
    """Each label of each of the user's contacts, in the order of adding."""
    book = ctx.db.all(cards.where("owner = ?", ctx.user).order_by("position"))
    return [label for card in book for label in card["labels"]]


def checked(ctx: Context, details: Row) -> Row:
    """The given columns as they are stored."""
    checks: Row = {
        "name": _name,
        "emails": lambda emails: _distinct(emails, fold, "e-mail addresses"),
        "phones": lambda phones: _distinct(map(_phone, phones), digits, "phone numbers"),
        "birthday": lambda birthday: _birthday(birthday.strip(), ctx.today),
        "labels": lambda labels: _labels(ctx, labels),
    }
    return {column: checks[column](value) if column in checks else value for column, value in details.items()}


def _name(name: str) -> str:
    if not name.strip():
        raise ToolError("A contact needs a name.")
    return name.strip()


def _phone(phone: str) -> str:
    if len(digits(phone)) < 3:
        raise ToolError(f"{phone!r} is not a phone number. Give at least 3 digits.")
    return phone.strip()


def _birthday(text: str, today: date) -> str:
    if not text:
        return text
    if re.fullmatch(r"(\d{4}-)?\d\d-\d\d", text):
        with suppress(ValueError):
            if date.fromisoformat(text if text.count("-") == 2 else f"{_LEAP_YEAR}-{text}") <= today:
                return text
    raise ToolError("`birthday` must be a past day such as 1990-04-23, or 04-23 without the year.")


def _labels(ctx: Context, labels: Sequence[str]) -> list[str]:
    # A label keeps the spelling that the address book already has, so that a group does not split.
    known = {fold(label): label for label in labels_in_use(ctx)} if labels else {}
    return _distinct(
        (known.get(fold(label), label.strip()) for label in labels if fold(label)), fold, "labels"
    )


def _distinct(items: Iterable[str], meaning: Callable[[str], str], plural: str) -> list[str]:
    firsts: dict[str, str] = {}
    for item in items:
        firsts.setdefault(meaning(item), item)
    if len(firsts) > MAX_ITEMS:
        raise ToolError(f"A contact has at most {MAX_ITEMS} {plural}. Remove some first.")
    return list(firsts.values())
