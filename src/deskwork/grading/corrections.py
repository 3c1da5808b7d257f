"""Whether a writer goes back on a value: "Sorry, I meant £3,150". docs/scoring.md gives the rules."""

import re
from collections.abc import Hashable, Sequence
from datetime import date, time
from decimal import Decimal

from deskwork.grading import cues
from deskwork.grading.facts import Fact, Sighting
from deskwork.grading.sentences import Passage
from deskwork.grading.setting import Setting
from deskwork.language.reading.plain import HAN, plain

NEXT_MESSAGE = "\n\f\n"
REACH = 200
"""How many characters may lie between the words of correction and the new value."""
MAX_FACTOR = 10
"""A number further off, with a subject that nothing earlier had, is about something else."""

_WORD = re.compile(rf"[a-zа-я]{{3,}}|{HAN}")
_STEM = 5


def correction_of(text: str, fact: Fact, setting: Setting) -> Sighting | None:
    """The value that has taken the fact's place by the end of a text, or of messages joined in order."""
    words = plain(text)
    if not any(cue.search(words) for cue in (cues.CORRECTION, cues.SECOND_THOUGHT, cues.RIGHT_VALUE)):
        return None
    passage = Passage(text, fact.sightings(text, setting))
    standing: list[Sighting] = []
    correction, since = None, 0
    for new in passage.sightings:
        if not isinstance(new.value, Decimal | date | time) or passage.takes_back(new):
            continue
        message_start = words.rfind(NEXT_MESSAGE, 0, new.start)
        lead, since = words[max(since, new.start - REACH, message_start) : new.start], new.end
        old = _replaced(passage, new, standing, lead, message_start)
        if old and old.value != new.value:
            standing = [each for each in standing if each.value != old.value]
            correction = new if old.is_it else correction
        standing.append(new)
    return None if any(each.is_it for each in standing) else correction


def _replaced(
    passage: Passage, new: Sighting, standing: Sequence[Sighting], lead: str, message_start: int
) -> Sighting | None:
    """The earlier value that a correction names, or else the one most like it in words, and then in size."""
    subject = _subject(passage, new)
    if not (cues.CORRECTION.search(lead) or (cues.SECOND_THOUGHT.search(lead) and not subject)):
        # Within one message, "the right figure" sets someone else's straight.
        standing = [old for old in standing if old.end <= message_start and cues.RIGHT_VALUE.search(lead)]
    if not standing:
        return None
    sentence = passage.sentence_number(new)
    named = {
        s.value for s in passage.sightings if passage.sentence_number(s) == sentence and passage.takes_back(s)
    }
    if named:
        return next((old for old in standing if old.value in named), None)
    alike = [old for old in standing if old.unit == new.unit] or ([] if subject else standing)
    shared = {old: len(subject & _subject(passage, old)) for old in alike}
    old = min(alike, key=lambda old: (-shared[old], _distance(old.value, new.value)), default=None)
    return old if old and (shared[old] or not subject or _is_of_a_size(old.value, new.value)) else None


def _subject(passage: Passage, sighting: Sighting) -> set[str]:
    """The beginnings of the words that say what a value is of."""
    clause = cues.CORRECTION.sub(" ", passage.clause_of(sighting))
    return {word[:_STEM] for word in _WORD.findall(cues.FILLER.sub(" ", clause))}


def _distance(old: Hashable, new: Hashable) -> float:
    if isinstance(old, Decimal) and isinstance(new, Decimal):
        return float(abs(old - new) / (abs(old) + abs(new) or 1))
    if isinstance(old, time) and isinstance(new, time):
        return abs((old.hour - new.hour) * 60 + old.minute - new.minute)
    return abs((old - new).days) if isinstance(old, date) and isinstance(new, date) else 0


def _is_of_a_size(old: Hashable, new: Hashable) -> bool:
    if not (isinstance(old, Decimal) and isinstance(new, Decimal)):
        return False
    return max(abs(old), abs(new)) <= MAX_FACTOR * min(abs(old), abs(new))
