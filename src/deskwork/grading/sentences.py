"""Where a value stands in a text, and whether the writer means it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from deskwork.grading.facts import Sighting
from deskwork.language.reading.plain import plain
from deskwork.language.reading.vocabulary import WEEKDAY

_SENTENCE_END = re.compile(r"\n|[。!?;]|(?<!руб)(?<!коп)(?<!тыс)(?<!\b\w)\.(?=\s)|(?<=\d)\.(?=\s)")
_DENIAL = re.compile(
    r"(?:\bnot|n't|\binstead of|\brather than|\bне|\bвместо|不是|而非|并非)"
    r"(?: +(?:the|be|on|at|в|на))?[ *\"(]*$"
)
# Words with which a writer mentions a value only to set it aside.
_ASIDE = re.compile(
    r"\b(?:not|instead|rather|would|before|originally|earlier|previous\w*|old|gross|if|without|exclud\w+|"
    r"minus|less|subtotal|supersed\w+|не|вместо|бы|без|если|ранее|раньше|изначальн\w+|прежн\w+|минус)\b"
    r"|n't|不是|而非|原|之前|此前|如果|若|未|扣|减|小计"
)
_CONDITION = re.compile(r"\b(?:if|если)\b|如果|若")
_DOUBT = re.compile(
    r"\b(?:maybe|perhaps|possibly|alternatively|might|could (?:also )?be|либо|возможно|может быть)\b"
    r"|^\W*(?:or|или)\b|也许|可能|或者"
)
_RESULT = re.compile(
    r"\b(?:answer|net|really|actually|so|therefore|after|final|итог\w*|ответ|значит|после|чистыми)\b"
    r"|答案|净|实际|所以|最终|后"
)
_TOTAL = re.compile(r"\b(?:total\w*|altogether|всего|в сумме|общ\w+)\b|[合总共]计|共|总额")
_JOINS = re.compile(r"(?:[\s,，;/*•、~–-]|\b(?:or|either|maybe|или|либо|может)\b|或者?|还是|也许)*")
_RANGE = re.compile(
    rf"(?:[\s*,()]|{WEEKDAY})*(?:[-–—~至到]|to|until|till|through|по|до)(?:[\s*,]|{WEEKDAY})*"
)


class Passage:
    """A text, and the values of one kind in it."""

    def __init__(self, text: str, sightings: Sequence[Sighting]) -> None:
        self.sightings = sightings
        self._text = plain(text)
        self._ends = [match.end() for match in _SENTENCE_END.finditer(self._text)]

    def sentence_number(self, sighting: Sighting) -> int:
        return bisect_right(self._ends, sighting.start)

    def denies(self, sighting: Sighting) -> bool:
        return bool(_DENIAL.search(self._text[max(0, sighting.start - 24) : sighting.start]))

    def sets_aside(self, sighting: Sighting) -> bool:
        before, after = self._around(sighting)
        return bool(_ASIDE.search(before[-80:]) or _ASIDE.search(after[:60]))

    def makes_conditional(self, sighting: Sighting) -> bool:
        return any(_CONDITION.search(words) for words in self._around(sighting))

    def floats(self, sighting: Sighting) -> bool:
        """Whether it is put forward as another possibility."""
        return bool(_DOUBT.search(self._around(sighting)[0][-60:]))

    def ends_range(self, sighting: Sighting) -> bool:
        pairs = (pair for pair in pairwise(self.sightings) if pair[1] == sighting)
        return any(_RANGE.fullmatch(self._text[first.end : second.start]) for first, second in pairs)

    def offers_as_choice(self, sighting: Sighting) -> bool:
        """Whether it is one in a bare list of values, or its sentence comes again with another value."""
        neighbours = (pair for pair in pairwise(self.sightings) if sighting in pair)
        if any(
            first.value != second.value and self._are_listed(first, second) for first, second in neighbours
        ):
            return True
        wording = self._wording(sighting)
        return any(o.value != sighting.value and self._wording(o) == wording for o in self.sightings)

    def settled_on(self, *, plainly: bool = False) -> Sighting | None:
        """The one value that the text gives as its result, by the first way that singles one out.

        `plainly` leaves out the weakest way, which is to stand in the first sentence that has a value.
        """
        meant = [s for s in self.sightings if not self.denies(s)]
        before = {s: self._around(s)[0] for s in meant}
        lead = {s: re.split(r"\d", before[s][-40:])[-1] for s in meant}  # Back to the last figure.
        opening = [s for s in meant if self.sentence_number(s) == self.sentence_number(meant[0])]
        for group in (
            meant,
            [s for s in meant if not re.search(r"[\w=]", "".join(self._around(s)))],  # Alone on its line.
            [s for s in meant if before[s].count("**") % 2],  # In bold.
            [s for s in meant if _RESULT.search(lead[s])],
            [s for s in meant if "=" in lead[s]][-1:],
            [s for s in meant if _TOTAL.search(lead[s])],
            [] if plainly else [s for s in opening if before[s].count("(") == before[s].count(")")],
        ):
            if len({s.value for s in group}) == 1:
                return group[0]
        return None

    def _around(self, sighting: Sighting) -> tuple[str, str]:
        """The words before and after a value in its sentence."""
        first, last = self.sentence_number(sighting), bisect_right(self._ends, sighting.end - 1)
        start = self._ends[first - 1] if first else 0
        end = self._ends[last] if last < len(self._ends) else None
        return self._text[start : sighting.start], self._text[sighting.end : end]

    def _are_listed(self, first: Sighting, second: Sighting) -> bool:
        between = self._text[first.end : second.start]
        if not _JOINS.fullmatch(between):
            return False
        if re.search(r"\w", between):
            return True
        if "\n" in between:  # Each of the two lines may have its own label.
            return not re.search(r"\w", self._around(first)[0] + self._around(second)[1]) or self._is_item(
                second
            )
        # Days and times come in ranges. A range of sums is a guess, unless spaces make it a subtraction.
        is_dash = between.strip() in ("-", "–", "~")
        return not is_dash or (isinstance(first.value, Decimal) and between == between.strip())

    def _is_item(self, sighting: Sighting) -> bool:
        return bool(re.fullmatch(r"\s*[-•]\s\W*", "".join(self._around(sighting))))

    def _wording(self, sighting: Sighting) -> tuple[str, str]:
        before, after = self._around(sighting)
        return re.sub(r"^\W*(?:\d+[.)])?\W*", "", before), after.strip(" .。;!\n")
