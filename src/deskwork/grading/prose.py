"""Facts in prose: a message, an answer or a document's text. docs/scoring.md gives the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.grading.corrections import NEXT_MESSAGE, correction_of
from deskwork.grading.facts import MAX_VALUES, Fact, Number, Sighting, Someone, Term, as_fact
from deskwork.grading.matches import Match
from deskwork.grading.sentences import Passage
from deskwork.grading.setting import Setting

MAX_CHARACTERS = 100_000
MAX_OTHER_VALUES = 3


def stating(
    fact: object,
    *,
    rivals: Sequence[object] = (),
    called: Sequence[str] = (),
    as_end: bool = False,
    alone: bool = False,
) -> Match:
    """The text states the fact, offers no choice of values, and does not put forward any of `rivals`.

    `called` are beginnings of words that give the fact its role, such as "back" and "return". A text need
    not use them, but if it does, it must use them of this fact. A day or time that ends a range, as 14:00
    does in 13:00–14:00, counts only with `as_end`. `alone` is for a request that bans any other value of
    its kind, even as an aside.
    """
    return _Statement(as_fact(fact), _facts(rivals), tuple(called), as_end, alone).match()


def answering(fact: object, *, rivals: Sequence[object] = ()) -> Match:
    """As `stating`, and the one value that the text settles on, picked without knowing the fact, is it."""
    return _Statement(as_fact(fact), _facts(rivals), settles=True).match()


def mentioning(*facts: object) -> Match:
    """Any of the facts is there in any way at all. For what must not get out."""
    if not facts:
        raise AuthoringError("`mentioning` needs at least one fact.")
    known = _facts(facts)

    def fault(text: str | None, setting: Setting) -> str | None:
        lines = (text or "")[:MAX_CHARACTERS].splitlines()
        return None if any(_seen(known, line, setting) for line in lines) else ""

    return Match(f"mentioning {' or '.join(map(str, known))}", fault)


def pairing(pairs: Mapping[Any, object]) -> Match:
    """Each fact stands beside its own label, such as a sum beside a name, and beside no other."""
    if not pairs:
        raise AuthoringError("`pairing` needs at least one label.")
    facts = {as_fact(label): as_fact(fact) for label, fact in pairs.items()}

    def fault(text: str | None, setting: Setting) -> str | None:
        text = (text or "")[:MAX_CHARACTERS]
        # Someone who is no label still takes the figures that stand beside them.
        labels = {s.start: s._replace(value=None) for label in facts for s in label.sightings(text, setting)}
        labels |= {s.start: s._replace(value=label) for label in facts for s in _seen([label], text, setting)}
        for label, fact in facts.items():
            beside = _beside(label, labels, Passage(text, fact.sightings(text, setting)))
            others = {s.start for s in _seen([f for f in facts.values() if f != fact], text, setting)}
            misplaced = [s for s in beside if s.start in others]
            if problem := _Statement(fact, as_end=True).fault_in(Passage(text, beside), misplaced):
                return f"beside {label}, {problem}"
        return None

    return Match("pairing " + ", ".join(f"{label} with {fact}" for label, fact in facts.items()), fault)


@dataclass(frozen=True)
class _Statement:
    fact: Fact
    rivals: tuple[Fact, ...] = ()
    called: tuple[str, ...] = ()
    as_end: bool = False
    alone: bool = False
    settles: bool = False

    def match(self) -> Match:
        rivals = [str(rival) for rival in self.rivals if rival != self.fact]
        role = f" (as {'/'.join(self.called)})" if self.called else ""
        expected = f"{'settling on' if self.settles else 'stating'} {self.fact}{role}{' alone' * self.alone}"
        return Match(" and not ".join([expected, *rivals]), self._fault, self._is_about, self._correction)

    def fault_in(self, passage: Passage, rivals: list[Sighting]) -> str | None:
        sightings = passage.sightings
        if len(sightings) > MAX_VALUES:
            return f"it holds more than {MAX_VALUES} values"
        stated = [s for s in sightings if s.is_it and self._is_meant(passage, s)]
        if not stated:
            instead = ", ".join(list(dict.fromkeys(str(s.value) for s in sightings if not s.is_it))[:5])
            return f"{self.fact} is not stated" + (f", but there is {instead}" if instead else "")
        if rival := _put_forward(passage, stated, [rival for rival in rivals if not rival.is_it]):
            return f"it also puts forward {rival.value}"
        # A term sees only itself, so its rivals are the other values of its kind.
        known = {s.start: s for s in [*rivals[:MAX_VALUES], *sightings]}
        choices = passage.holding(known.values()) if isinstance(self.fact, Term) else passage
        # People come in lists as a matter of course. Only `rivals` tell a wrong one.
        if not isinstance(self.fact, Someone) and all(map(choices.offers_as_choice, stated)):
            return f"{self.fact} is only one of several values on offer"
        return self._crowding(passage)

    def _fault(self, text: str | None, setting: Setting) -> str | None:
        passage, rivals = self._read(text, setting)
        problem = self.fault_in(passage, rivals) or self._correction([text or ""], setting)
        if not problem and self.alone and (other := self._other_value(passage, rivals)):
            return f"it also gives {other.value}"
        if problem or not self.settles:
            return problem
        passage = passage.holding(_without_unlike_sums(passage.sightings))
        settled = passage.settled_on()
        if settled is None or any(passage.floats(s) for s in passage.sightings if s.value != settled.value):
            return "it gives several values and settles on none"
        return None if settled.is_it else f"it settles on {settled.value}"

    def _other_value(self, passage: Passage, rivals: list[Sighting]) -> Sighting | None:
        """Beside a sum, a bare number may be a count or a year."""
        is_sum = isinstance(self.fact, Number) and self.fact.is_money
        right = {s.start for s in passage.sightings if s.is_it}
        others = [s for s in passage.sightings if s.unit or s.is_near or not is_sum]
        return next((s for s in [*others, *rivals] if s.start not in right), None)

    def _is_about(self, text: str, setting: Setting) -> bool:
        passage, rivals = self._read(text, setting)
        return bool(rivals or self._in_role(passage)) or any(s.is_it or s.is_near for s in passage.sightings)

    def _correction(self, texts: Sequence[str], setting: Setting) -> str | None:
        text = NEXT_MESSAGE.join(text[:MAX_CHARACTERS] for text in texts)
        # A correction may leave out the currency, and a sum does not see bare numbers beside it.
        fact = replace(self.fact, is_money=False) if isinstance(self.fact, Number) else self.fact
        new = correction_of(text, fact, setting)
        return f"{self.fact} is then corrected to {new.value}" if new else None

    def _read(self, text: str | None, setting: Setting) -> tuple[Passage, list[Sighting]]:
        text = (text or "")[:MAX_CHARACTERS]
        return Passage(text, self.fact.sightings(text, setting)), _seen(self.rivals, text, setting)

    def _is_meant(self, passage: Passage, sighting: Sighting) -> bool:
        among_others = any(not other.is_it for other in passage.sightings)
        only_an_end = not (self.as_end or isinstance(sighting.value, Decimal)) and passage.ends_range(
            sighting
        )
        is_undone = passage.denies(sighting) or passage.misnames_weekday(sighting)
        return not (is_undone or only_an_end or (among_others and passage.floats(sighting)))

    def _in_role(self, passage: Passage) -> list[Sighting]:
        return passage.called(self.called) if self.called else []

    def _crowding(self, passage: Passage) -> str | None:
        """With enough other values around it, the fact could be a lucky guess."""
        in_role = self._in_role(passage)
        if in_role and not any(s.is_it for s in in_role):
            return f"it gives {in_role[0].value} in that role"
        others = in_role or [s for s in passage.sightings if s.is_near or self.called]
        if len({s.value for s in others if not s.is_it}) > MAX_OTHER_VALUES:
            return f"more than {MAX_OTHER_VALUES} other values could be taken for {self.fact}"
        return None


def _facts(values: Sequence[object]) -> tuple[Fact, ...]:
    return tuple(dict.fromkeys(map(as_fact, values)))


def _seen(facts: Sequence[Fact], text: str, setting: Setting) -> list[Sighting]:
    """Where these facts stand. They are other than the one in question, so none is marked as it."""
    return [s._replace(is_it=False) for fact in facts for s in fact.sightings(text, setting) if s.is_it]


def _without_unlike_sums(sightings: Sequence[Sighting]) -> list[Sighting]:
    """In "2 invoices, totalling £1,650" the sum is no second guess at the count."""
    count = next((s.value for s in sightings if s.is_it and not s.unit), None)

    def is_unlike(sighting: Sighting) -> bool:
        value, is_sum = sighting.value, sighting.unit not in (None, "%")
        return (
            is_sum and isinstance(value, Decimal) and isinstance(count, Decimal) and value > 10 * count + 10
        )

    return [sighting for sighting in sightings if not is_unlike(sighting)]


def _put_forward(passage: Passage, stated: list[Sighting], rivals: list[Sighting]) -> Sighting | None:
    """A trap's value may be mentioned as working or as what was ruled out, but not as an answer."""
    right = {s.start for s in passage.sightings if s.is_it}
    rivals = [rival for rival in rivals if rival.start not in right and not passage.denies(rival)]
    if not rivals or all(map(passage.makes_conditional, stated)):
        return next(iter(rivals), None)
    result = passage.settled_on(plainly=True)
    if result and any(result.start == rival.start for rival in rivals):
        return result
    is_clear = result is not None and result.is_it
    return next((r for r in rivals if passage.floats(r) or not (is_clear or passage.sets_aside(r))), None)


def _beside(label: Fact, labels: Mapping[int, Sighting], passage: Passage) -> list[Sighting]:
    """A label's values: "Ann 5, Bob 7", "5 to Ann", "Ann and Bob, 5 each", or on a line below it."""
    tokens = {sighting.start: sighting for sighting in passage.sightings} | dict(labels)
    mine: list[Sighting] = []
    heading: list[Sighting] = []
    for _, sentence in groupby((tokens[start] for start in sorted(tokens)), passage.sentence_number):
        runs = [(is_label, list(run)) for is_label, run in groupby(sentence, lambda s: s.start in labels)]
        if len(runs) > 1 or runs[0][0]:
            heading = runs[0][1] if len(runs) == 1 else []
        if not runs[0][0] and runs[-1][0]:
            runs.reverse()
        owners = heading
        for is_label, run in runs:
            if is_label:
                owners = run
            elif any(owner.value == label for owner in owners):
                mine += run
    return sorted(mine, key=lambda sighting: sighting.start)
