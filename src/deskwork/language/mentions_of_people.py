"""Finding people in a text: by full name in any order or case, by address, or by an unmistakable part."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from deskwork.language.names import Named
from deskwork.language.reading.plain import plain

_EDGE = r"(?<![a-zа-я0-9]){}(?![a-zа-я0-9])"


def people_in(text: str, cast: Sequence[Named], everyone: Sequence[Named]) -> list[tuple[int, int, Named]]:
    """Who is named where, in order. Half a name counts only for one of `cast` who alone there bears it."""
    text = plain(text)
    everybody = {person.name: person for person in (*everyone, *cast)}.values()
    whole = [(*m.span(), p) for p in everybody if _may_occur(p, text) for m in _whole_name(p).finditer(text)]
    found = _without_overlaps(whole)
    taken = {position for start, end, _ in found for position in range(start, end)}
    found += [hit for hit in _by_part(text, cast) if hit[0] not in taken]
    return _without_overlaps(found)


def _by_part(text: str, cast: Sequence[Named]) -> Iterator[tuple[int, int, Named]]:
    people = {person.name: person for person in cast}.values()
    for person in people:
        # One character is too little to name anyone in Chinese.
        for part in ("given",) if person.lang == "zh" else ("given", "family"):
            shared = {form for other in people if other is not person for form in _forms(other, part)}
            if own := _forms(person, part) - shared:
                for match in re.finditer(_EDGE.format(_either(own)), text):
                    yield *match.span(), person


def _without_overlaps(hits: list[tuple[int, int, Named]]) -> list[tuple[int, int, Named]]:
    kept: list[tuple[int, int, Named]] = []
    for hit in sorted(hits, key=lambda hit: (hit[0], -hit[1])):
        if not kept or hit[0] >= kept[-1][1]:
            kept.append(hit)
    return kept


def _may_occur(person: Named, text: str) -> bool:
    stem, address = _clues(person)
    return stem in text or address in text


@lru_cache(maxsize=4096)
def _clues(person: Named) -> tuple[str, str]:
    family = plain(person.family)
    return family.removesuffix("а"), getattr(person, "email", family)


@lru_cache(maxsize=4096)
def _forms(person: Named, part: str) -> frozenset[str]:
    return frozenset(map(plain, person.forms(part)))


@lru_cache(maxsize=4096)
def _whole_name(person: Named) -> re.Pattern[str]:
    given, family = _either(_forms(person, "given")), _either(_forms(person, "family"))
    initial = re.escape(plain(person.given[0]))
    spellings = [
        f"{given} +{family}",
        f"{family},? +{given}",
        rf"{initial}\. ?{family}",
        rf"{family},? {initial}\.",
    ]
    if person.lang == "zh":
        spellings = [f"{family} ?{given}"]
    if address := getattr(person, "email", None):
        spellings.append(re.escape(address))
    return re.compile(_EDGE.format(f"(?:{'|'.join(spellings)})"))


def _either(forms: frozenset[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(forms, key=lambda form: (-len(form), form))))})"
