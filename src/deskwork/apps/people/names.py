"""Names and addresses for made-up people. One number is the same person in every language."""

from collections.abc import Iterator
from dataclasses import dataclass

from deskwork.apps.people.lookup import WORDS
from deskwork.apps.people.tables import directory
from deskwork.config.errors import AuthoringError
from deskwork.language.names import Named
from deskwork.world import Context, Draws, Row

GIVEN_NAMES = 32
"""For men, and as many for women."""
FAMILY_NAMES = 64
TOWNS = 8


@dataclass(frozen=True)
class Stranger(Named):
    """Someone who is in no directory, such as a customer. Mail to them just leaves."""

    email: str
    phone: str
    street: str
    city: str
    postcode: str


class Names:
    def __init__(self, ctx: Context) -> None:
        self._words, self._lang = WORDS(ctx.language), ctx.language.code
        self._givens = [self._words(f"names.{gender}").split() for gender in ("male", "female")]
        self._families = self._words("names.family").split()
        self.private_domain = self._words("private_domain")

    def person(self, female: bool, given_index: int, family_index: int, domain: str) -> Row:
        given, given_latin = _with_latin(self._givens[female][given_index])
        family, family_latin = _with_latin(self._families[family_index])
        if female and self._lang == "ru":
            family, family_latin = f"{family}а", f"{family_latin}a"
        return {
            "email": f"{given_latin}.{family_latin}@{domain}",
            "given": given,
            "family": family,
            "female": female,
        }

    def home(self, place: str, number: int) -> Row:
        """The address with that number in an office's city, or in one of the other towns for `town`."""
        key = f"towns.{number % TOWNS}" if place == "town" else f"offices.{place}"
        streets = self._words.list("streets.east" if place == "east" else "streets.home")
        house, flat = number * 7 % 89 + 1, number * 13 % 47 + 1
        return {
            "street": streets[number % len(streets)].format(house=house, flat=flat),
            "city": self._words(f"{key}.city"),
            "postcode": self._words(f"{key}.postcode", a=number % 9 + 1, b=number // 9 % 9 + 1),
        }


def strangers(ctx: Context, count: int, draws: Draws) -> list[Stranger]:
    """People whose names nobody in the directory bears. One name always has the same details."""
    known = {(row["given"], row["family"]) for row in ctx.db.all(directory.where())}
    found = (person for person in _all_strangers(ctx, draws) if (person.given, person.family) not in known)
    chosen = [person for _, person in zip(range(count), found, strict=False)]
    if len(chosen) < count:
        raise AuthoringError(f"There are names for {len(chosen)} strangers, and not for {count}.")
    return chosen


def _all_strangers(ctx: Context, draws: Draws) -> Iterator[Stranger]:
    names, words = Names(ctx), WORDS(ctx.language)
    numbers = list(range(2 * GIVEN_NAMES * FAMILY_NAMES))
    while numbers:
        number = numbers.pop(draws.integer(0, len(numbers) - 1))
        female, given, family = number % 2 == 1, number // 2 % GIVEN_NAMES, number // (2 * GIVEN_NAMES)
        yield Stranger(
            **names.person(female, given, family, names.private_domain),
            **names.home(("main", "town", "second", "town", "main")[number % 5], number // 5 + number),
            phone=words("stranger_phone", number=number * 37 % 10_000),
            lang=ctx.language.code,
        )


def _with_latin(entry: str) -> tuple[str, str]:
    name, _, latin = entry.partition(":")
    return name, latin or name.lower()
