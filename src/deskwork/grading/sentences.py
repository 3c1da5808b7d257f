"""Where a value stands in a text, and whether the writer means it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from deskwork.grading import cues
from deskwork.grading.facts import Sighting
from deskwork.language.reading.plain import plain


class Passage:
    """A text, and the values of one kind in it."""

    def __init__(self, text: str, sightings: Sequence[Sighting]) -> None:
        self.sightings = sightings
        self._text = plain(text)
        self._ends = [match.end() for match in cues.SENTENCE_END.finditer(self._text)]

    def holding(self, sightings: Iterable[Sighting]) -> "Passage":
        """The same text, with these values in place of its own."""
        return Passage(self._text, sorted(sightings, key=lambda sighting: sighting.start))

    def sentence_number(self, sighting: Sighting) -> int:
        return bisect_right(self._ends, sighting.start)

    def denies(self, sighting: Sighting) -> bool:
        return bool(cues.DENIAL.search(self._lead(sighting)))

    def misnames_weekday(self, sighting: Sighting) -> bool:
        """Whether a date comes with a weekday that is not its own, so that a reader cannot tell the day."""
        if not isinstance(day := sighting.value, date):
            return False
        before, after = self._around(sighting)
        named = cues.WEEKDAY_BEFORE.search(before)
        if named:
            gap = len(before) - named.start()
            follows_a_date = any(0 <= sighting.start - gap - other.end <= 2 for other in self.sightings)
            if follows_a_date or cues.OTHER_OWNER.search(before, 0, named.start()):
                named = None
        named = named or cues.WEEKDAY_AFTER.match(after)
        return bool(named and not cues.NAMES_OF_WEEKDAYS[day.weekday()].match(named["name"]))

    def takes_back(self, sighting: Sighting) -> bool:
        """Whether it is named as the value that no longer holds."""
        is_mistaken = cues.MISTAKEN.search(self._lead(sighting))
        was_wrong = cues.WAS_WRONG.match(self._text, sighting.end)
        return bool(is_mistaken or was_wrong) or self.denies(sighting) or self._is_former(sighting)

    def clause_of(self, sighting: Sighting) -> str:
        """The words on both sides of a value, as far as a comma or a conjunction."""
        before, after = self._around(sighting)
        return f"{cues.PHRASE_END.split(before)[-1]} {cues.PHRASE_END.split(after)[0]}"

    def sets_aside(self, sighting: Sighting) -> bool:
        before, after = self._around(sighting)
        return bool(cues.ASIDE.search(before[-80:]) or cues.ASIDE.search(after[:60]))

    def makes_conditional(self, sighting: Sighting) -> bool:
        return any(cues.CONDITION.search(words) for words in self._around(sighting))

    def floats(self, sighting: Sighting) -> bool:
        """Whether it is put forward as a mere possibility."""
        return bool(cues.DOUBT.search(self._around(sighting)[0][-60:]))

    def ends_range(self, sighting: Sighting) -> bool:
        pairs = (
            pair for pair in pairwise(self.sightings) if pair[1] == sighting and not self._is_former(pair[0])
        )
        joined = any(cues.RANGE.fullmatch(self._text[first.end : second.start]) for first, second in pairs)
        return joined or bool(cues.ENDING.search(self._lead(sighting)))

    def offers_as_choice(self, sighting: Sighting) -> bool:
        """Whether it is one in a bare list of values, or its sentence comes again with another value."""
        wording = self._wording(sighting)
        again = any(o.value != sighting.value and self._wording(o) == wording for o in self.sightings)
        return again or sighting in self._listed

    def called(self, words: Sequence[str]) -> list[Sighting]:
        """The values that these words speak of: the next in the same clause, or else the one before."""
        starts = "|".join(re.escape(plain(word)) for word in words)
        found = []
        for word in re.finditer(rf"(?<![a-zа-я])(?:{starts})", self._text):
            after = next((s for s in self.sightings if s.start >= word.end()), None)
            before = next((s for s in reversed(self.sightings) if s.end <= word.start()), None)
            if after and not cues.CLAUSE_END.search(self._text, word.end(), after.start):
                found.append(after)
            elif before and not cues.CLAUSE_END.search(self._text, before.end, word.start()):
                found.append(before)
        return found

    def settled_on(self, *, plainly: bool = False) -> Sighting | None:
        """The one value that the text gives as its result, by the first way that singles one out.

        `plainly` leaves out the weakest ways, which go only by where a value stands.
        """
        meant = [s for s in self.sightings if not self.denies(s)]
        meant = [s for s in meant if not (cues.WORKING.search(self._lead(s)) or self._is_former(s))] or meant
        meant = [s for s in meant if s not in self._subtracted_from] or meant
        before = {s: self._around(s)[0] for s in meant}
        opening = [s for s in meant if self.sentence_number(s) == self.sentence_number(meant[0])]
        for group in (
            meant,
            [s for s in meant if not re.search(r"[\w=]", "".join(self._around(s)))],  # Alone on its line.
            [s for s in meant if before[s].count("**") % 2],  # In bold.
            [s for s in meant if cues.RESULT.search(self._lead(s))],
            [s for s in meant if "=" in self._lead(s)][-1:],
            [s for s in meant if cues.TOTAL.search(self._lead(s)) and not self._is_in_breakdown(s)],
            [s for s in meant if not self._is_in_breakdown(s)],
            [] if plainly else self._after_ledger(meant),
            [] if plainly else [s for s in opening if before[s].count("(") == before[s].count(")")],
        ):
            if len({s.value for s in group}) == 1:
                return group[0]
        return None

    def _is_former(self, sighting: Sighting) -> bool:
        return bool(cues.FORMER.search(self._lead(sighting)))

    def _is_in_breakdown(self, sighting: Sighting) -> bool:
        """Whether it shares brackets with other values, after a value that they explain."""
        opened = self._text.rfind("(", 0, sighting.start)
        closed = self._text.find(")", opened)
        inside = [s for s in self.sightings if opened < s.start < closed]
        return opened >= 0 and sighting in inside and len(inside) > 1 and self.sightings[0] not in inside

    def _after_ledger(self, meant: Sequence[Sighting]) -> list[Sighting]:
        """The last value, if it alone is in a sentence, below three or more lines of `label: value`."""
        labelled = [bool(re.search(r"[:|]\W*$", self._around(s)[0])) for s in meant]
        return list(meant[-1:]) if len(meant) > 3 and all(labelled[:-1]) and not labelled[-1] else []

    def _around(self, sighting: Sighting) -> tuple[str, str]:
        """The words before and after a value in its sentence, up to a few lines' worth."""
        first, last = self.sentence_number(sighting), bisect_right(self._ends, sighting.end - 1)
        start = max(self._ends[first - 1] if first else 0, sighting.start - 500)
        end = min(self._ends[last] if last < len(self._ends) else len(self._text), sighting.end + 500)
        return self._text[start : sighting.start], self._text[sighting.end : end]

    def _lead(self, sighting: Sighting) -> str:
        """The words that lead up to a value, back to the last figure."""
        return re.split(r"\d", self._around(sighting)[0][-40:])[-1]

    @cached_property
    def _subtracted_from(self) -> set[Sighting]:
        pairs = pairwise(self.sightings)
        return {
            first for first, second in pairs if cues.SUBTRACTS.fullmatch(self._text, first.end, second.start)
        }

    @cached_property
    def _listed(self) -> set[Sighting]:
        links = [pair for pair in pairwise(self.sightings) if self._are_joined(*pair)]
        inner = {first for first, _ in links} & {second for _, second in links}
        lists = (pair for pair in links if inner.intersection(pair) or not self._have_own_words(*pair))
        return {
            sighting for first, second in lists if first.value != second.value for sighting in (first, second)
        }

    def _are_joined(self, first: Sighting, second: Sighting) -> bool:
        between = self._text[first.end : second.start]
        if not cues.JOINS.fullmatch(between):
            return False
        if "\n" in between:  # Each of the two lines may have its own label.
            bare = not re.search(r"\w", self._around(first)[0] + self._around(second)[1])
            return bare or bool(re.fullmatch(r"\s*[-•]\s\W*", "".join(self._around(second))))
        # Days and times come in ranges. A range of sums is a guess, unless spaces make it a subtraction.
        is_dash = between.strip() in ("-", "–", "~")
        return not is_dash or (isinstance(first.value, Decimal) and between == between.strip())

    def _have_own_words(self, first: Sighting, second: Sighting) -> bool:
        """Two values parted by only a comma or a slash are no list if words follow the second."""
        only_a_mark = self._text[first.end : second.start].strip(" *") in (",", "，", "/", ";")
        return only_a_mark and bool(re.match(r"[ *(]*[^\W\d]", self._around(second)[1]))

    def _wording(self, sighting: Sighting) -> tuple[str, str]:
        before, after = self._around(sighting)
        return re.sub(r"^\W*(?:\d+[.)])?\W*", "", before), after.strip(" .。;!\n")
