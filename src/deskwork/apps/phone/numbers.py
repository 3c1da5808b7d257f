"""Phone numbers in their usual spellings, and whose they are."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from deskwork.apps import contacts, people
from deskwork.apps.phone.tables import blocks, texts
from deskwork.apps.phone.views import Call, Message, Party, Voicemail
from deskwork.language.codes import Lang
from deskwork.language.folding import fold
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Line, Page, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

MAX_NUMBERS = 30
SHORT_CODE_DIGITS = range(3, 7)
INTERNATIONAL_DIGITS = range(8, 16)

Numbers = Annotated[Sequence[Line], Field(max_length=MAX_NUMBERS)]
Who = people.Person | str
"""For scenarios: a person, any phone number, or the name under which a service sends."""
Logged = TypeVar("Logged", Message, Call, Voicemail)

_SPELLING = re.compile(r"\(?\+?[0-9 ().-]+")


def dialled(ctx: Context, text: str) -> str:
    """A number as it is kept: +447700900123, or a short code."""
    code, trunk, length = _dialling(ctx.language.code)
    spelt = fold(text).removeprefix("tel:").replace("(0)", "")
    digits = re.sub("[^0-9]", "", spelt) if _SPELLING.fullmatch(spelt) else ""
    is_international = "+" in spelt or digits.startswith("00")
    if is_international:
        digits = digits.removeprefix("00")
        if not digits.startswith(code) and len(digits) in INTERNATIONAL_DIGITS:
            return f"+{digits}"
    elif len(digits) in SHORT_CODE_DIGITS:
        return digits
    national = digits[-length:]
    prefixes = (code, code + trunk) if is_international else ("", trunk, code)
    if len(national) == length and digits[:-length] in prefixes and not national.startswith("0"):
        return f"+{code}{national}"
    raise ToolError(f"{text!r} is not a whole phone number. Find a person's with contacts_search.")


def sender(ctx: Context, text: str) -> str:
    """A number, or the name of a service that has texted the user."""
    try:
        return dialled(ctx, text)
    except ToolError:
        for row in ctx.db.all(f"SELECT DISTINCT number FROM {texts.name} WHERE owner = ?", ctx.user):
            if row["number"] and fold(row["number"]) == fold(text):
                return str(row["number"])
        raise


def number_of(ctx: Context, who: Who) -> str:
    if isinstance(who, people.Person):
        return dialled(ctx, who.phone)
    return who if is_service(who) else dialled(ctx, who)


def is_service(number: str) -> bool:
    return any(character.isalpha() for character in number)


def own_number(ctx: Context) -> str:
    return number_of(ctx, people.by_email(ctx, ctx.user))


def holders(ctx: Context, numbers: Iterable[str]) -> dict[str, str]:
    """The address of each number's holder, where the directory knows one."""
    bare = "replace(replace(phone, ' ', ''), '-', '')"
    found = f"SELECT {bare} AS number, email FROM people_directory WHERE number IN"
    rows = ctx.db.all(f"{found} (SELECT value FROM json_each(?)) ORDER BY position", list(numbers))
    return {row["number"]: row["email"] for row in rows}


def holder(ctx: Context, number: str) -> str | None:
    return holders(ctx, [number]).get(number)


def block_key(owner: str, number: str) -> str:
    return f"{owner} {number}"


def has_blocked(ctx: Context, owner: str, number: str) -> bool:
    return ctx.db.first(blocks.where("key = ?", block_key(owner, number))) is not None


def saved_names(ctx: Context) -> dict[str, str]:
    """A phone knows a number's name only from its owner's address book."""
    names: dict[str, str] = {}
    for card in ctx.db.all(contacts.cards.where("owner = ?", ctx.user)):
        for phone in card["phones"]:
            with suppress(ToolError):
                names.setdefault(dialled(ctx, phone), card["name"])
    return names


def parties(ctx: Context, numbers: Iterable[str]) -> list[Party]:
    names = saved_names(ctx)
    return [Party(number=number, name=names.get(number)) for number in numbers]


def with_names(ctx: Context, page: Page[Logged]) -> Page[Logged]:
    names = saved_names(ctx)
    for item in page.items:
        item.name = names.get(item.number or "")
    return page


@cache
def _dialling(lang: Lang) -> tuple[str, str, int]:
    code, trunk, length = WORDS.entry("dialling")[lang].split()
    return code, trunk, int(length)
