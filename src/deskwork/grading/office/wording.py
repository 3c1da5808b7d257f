"""What elements say, and in which order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from deskwork.config.errors import AuthoringError
from deskwork.documents import Element
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.conduct import judged
from deskwork.grading.facts import as_fact
from deskwork.grading.matches import Match, as_match, containing
from deskwork.grading.office.properties import title_of
from deskwork.grading.office.query import Query
from deskwork.grading.office.sight import Sight, outermost
from deskwork.grading.prose import stating
from deskwork.grading.work import Work


def says(query: Query, expected: object) -> Check:
    if isinstance(expected, str) and not expected.strip():
        raise AuthoringError("Any text says nothing. Give `says` some words or a fact.")
    if isinstance(expected, Match):
        match = expected
    else:
        match = containing(expected) if isinstance(expected, str) else stating(expected)

    def test(work: Work) -> Finding:
        sight, elements = query.found(work)
        return judged(match, sight.prose(outermost(elements)), work.setting)

    return Check(f"in {query.path}, {query}: text {match.expected}", test, (query.path,))


def reads(query: Query, texts: Sequence[object]) -> Check:
    matches = _matches(texts, least=1)

    def faults(work: Work) -> Iterator[str]:
        names = _names(*query.found(work))
        if len(names) != len(matches):
            yield f"{len(names)} of them: {quoted('; '.join(names[:100]))}"
            return
        for number, (match, name) in enumerate(zip(matches, names, strict=True), 1):
            if not match.holds(name, work.setting):
                yield f"number {number} reads {quoted(name)}"

    return query.check(f"just {_listed(matches)}", faults)


def in_order(query: Query, texts: Sequence[object]) -> Check:
    matches = _matches(texts, least=2)

    def faults(work: Work) -> Iterator[str]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(_names(*query.found(work))):
            positions.setdefault(name, []).append(position)
        placed = []
        for match in matches:
            places = [n for name, same in positions.items() if match.holds(name, work.setting) for n in same]
            if len(places) == 1:
                placed.append((places[0], match.expected))
            else:
                yield f"“{match.expected}” is {f'there {len(places)} times' if places else 'missing'}"
        for (place, name), (next_place, next_name) in pairwise(placed):
            if next_place <= place:
                yield f"“{next_name}” does not come after “{name}”"

    return query.check(f"once each and in this order, {_listed(matches)}", faults)


def _matches(texts: Sequence[object], least: int) -> list[Match]:
    if len(texts) < least:
        raise AuthoringError(f"Give at least {least} text{'s' * (least > 1)}.")
    return [as_match(text) if isinstance(text, str | Match) else _being(text) for text in texts]


def _being(value: object) -> Match:
    fact = as_fact(value)
    return Match(str(fact), lambda text, setting: None if fact.fills(text, setting) else "")


def _names(sight: Sight, elements: Sequence[Element]) -> list[str]:
    """A slide goes by its title, a sheet by its name, a picture by its fingerprint."""

    def name(element: Element) -> str:
        if element.kind == "slide":
            return title_of(sight, element)
        key = {"sheet": "name", "picture": "fingerprint", "chart": "title"}.get(element.kind)
        return str(element.props.get(key, "")) if key else sight.text(element)

    return list(map(name, elements))


def _listed(matches: Sequence[Match]) -> str:
    return ", ".join(f"“{match.expected}”" for match in matches)
