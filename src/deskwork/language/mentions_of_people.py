"""Finding people in a text: by full name in any order or case, by address, or by an unmistakable part."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from deskwork.language.names import Named
from deskwork.language.reading.plain import plain

_EDGE = r"(?<![a-zа-я0-9]){}(?![a-zа-я0-9])"

Hit = tuple[int, int, Named]


class Roster:
    """Who is named where in a text. Every cell of a table is held against every key, so finds are kept."""

    def __init__(self, cast: Sequence[Named], everyone: Sequence[Named]) -> None:
        self._cast = cast
        self._in_cast = set(cast)
        self._clues = [(person, *_clues(person)) for person in dict.fromkeys([*everyone, *cast])]
        self.by_whole_name = lru_cache(maxsize=512)(self._by_whole_name)
        self._by_any_name = lru_cache(maxsize=512)(self._find)

    def find(self, text: str, sought: Named) -> list[Hit]:
        """Half a name counts only for `sought` or one of the cast, if no other of them bears it."""
        return self._by_any_name(text, None if sought in self._in_cast else sought)

    def _by_whole_name(self, text: str) -> list[Hit]:
        text = plain(text)
        likely = (person for person, stem, address in self._clues if stem in text or address in text)
        return _without_overlaps([(*m.span(), p) for p in likely for m in _whole_name(p).finditer(text)])

    def _find(self, text: str, outsider: Named | None) -> list[Hit]:
        whole = self.by_whole_name(text)
        taken = {position for start, end, _ in whole for position in range(start, end)}
        parts = _by_part(plain(text), [*self._cast, *filter(None, [outsider])])
        return _without_overlaps([*whole, *(hit for hit in parts if hit[0] not in taken)])


def _by_part(text: str, cast: Sequence[Named]) -> Iterator[Hit]:
    for person in cast:
        # One character is too little to name anyone in Chinese.
        for part in ("given",) if person.lang == "zh" else ("given", "family"):
            shared = {form for other in cast if other != person for form in _forms(other, part)}
            if own := _forms(person, part) - shared:
                for match in re.finditer(_EDGE.format(_either(own)), text):
                    yield *match.span(), person


def _without_overlaps(hits: list[Hit]) -> list[Hit]:
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit[0], -hit[1])):
        if not kept or hit[0] >= kept[-1][1]:
            kept.append(hit)
    return kept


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
