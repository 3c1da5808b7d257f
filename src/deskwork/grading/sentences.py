"""Where a value stands in a text, and whether the writer means it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from deskwork.grading.facts import Sighting
from deskwork.language.reading.plain import plain

_SENTENCE_END = re.compile(r"\n|[。!?;]|(?<!руб)(?<!коп)(?<!тыс)(?<!\b\w)\.(?=\s)|(?<=\d)\.(?=\s)")
_DENIAL = re.compile(
    r"(?:\bnot|n't|\binstead of|\brather than|\bне|\bвместо|不是|而非|并非)(?: +(?:the|be|on|at|в|на))?[ *\"(]*$"
)
# Words with which a writer mentions a value only to set it aside.
_ASIDE = re.compile(
    r"\b(?:not|instead|rather|would|before|originally|earlier|previous\w*|old|gross|if|without|"
    r"exclud\w+|includ\w+|minus|less|subtotal|supersed\w+|refund\w*|correct(?:ed|ion)|"
    r"не|вместо|бы|без|если|ранее|раньше|изначальн\w+|прежн\w+|стар\w+|минус|включая|возврат\w*)\b"
    r"|n't|不|非|原|之前|此前|旧|如果|若|未|扣|减|含|退|小计"
)
_CONDITION = re.compile(r"\b(?:if|maybe|perhaps|possibly|если|возможно|может быть)\b|如果|若|也许|可能")
_ONLY_JOINS = re.compile(
    r"(?:[\s,;/|*•、()-]|\b(?:or|either|maybe|perhaps|или|либо|может)\b|或者?|还是|也许)*"
)


class Passage:
    def __init__(self, text: str) -> None:
        self.text = plain(text)
        self._ends = [match.end() for match in _SENTENCE_END.finditer(self.text)]

    def sentence_number(self, sighting: Sighting) -> int:
        return bisect_right(self._ends, sighting.start)

    def sentence(self, sighting: Sighting) -> tuple[str, str]:
        """The words before and after a value in its sentence."""
        number = self.sentence_number(sighting)
        start = self._ends[number - 1] if number else 0
        end = (
            self._ends[last]
            if (last := bisect_right(self._ends, sighting.end - 1)) < len(self._ends)
            else None
        )
        return self.text[start : sighting.start], self.text[sighting.end : end]

    def denies(self, sighting: Sighting) -> bool:
        return bool(_DENIAL.search(self.text[max(0, sighting.start - 24) : sighting.start]))

    def sets_aside(self, sighting: Sighting) -> bool:
        before, after = self.sentence(sighting)
        # In a sum, the terms are working and not the result.
        is_term = bool(re.match(r"[ *]*[-+×÷][^=\n]*=", after))
        return is_term or bool(_ASIDE.search(before[-80:]) or _ASIDE.search(after[:60]))

    def hedges(self, sighting: Sighting) -> bool:
        return any(_CONDITION.search(words) for words in self.sentence(sighting))

    def offers_as_choice(self, sighting: Sighting, all_sightings: Sequence[Sighting]) -> bool:
        """Whether it is one in a bare list of values, or its sentence comes again with another value."""
        for first, second in pairwise(all_sightings):
            if sighting in (first, second) and first.value != second.value:
                between = self.text[first.end : second.start]
                if _ONLY_JOINS.fullmatch(between) and not self._is_ordinary_neighbour(first, second, between):
                    return True
        wording = self._wording(sighting)
        return any(o.value != sighting.value and self._wording(o) == wording for o in all_sightings)

    def _is_ordinary_neighbour(self, first: Sighting, second: Sighting, between: str) -> bool:
        if re.search(r"\w", between):
            return False
        is_range = between.strip() == "-" and "\n" not in between
        is_remark_or_column = "(" in between or "|" in between
        next_line = "\n" in between and re.search(r"\w", self.sentence(first)[0] + self.sentence(second)[1])
        return bool((is_range and not isinstance(first.value, Decimal)) or is_remark_or_column or next_line)

    def _wording(self, sighting: Sighting) -> tuple[str, str]:
        before, after = self.sentence(sighting)
        return re.sub(r"^\W*(?:\d+[.)])?\W*", "", before), after.strip(" .。;!\n")
