"""Facts in prose: a message, an answer or a document's text. docs/scoring.md gives the rules."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.grading.facts import Fact, Sighting, Someone, as_fact
from deskwork.grading.matches import Match
from deskwork.grading.sentences import Passage
from deskwork.grading.setting import Setting

MAX_CHARACTERS = 200_000
MAX_VALUES = 300
MAX_NEAR_VALUES = 3


def stating(fact: object, *, rivals: Sequence[object] = (), as_end: bool = False) -> Match:
    """The text states the fact, offers no choice of values, and does not put forward any of `rivals`.

    A day or time that ends a range, as 14:00 does in 13:00–14:00, counts only with `as_end`.
    """
    return _about(fact, rivals, as_end=as_end, settles=False)


def answering(fact: object, *, rivals: Sequence[object] = ()) -> Match:
    """As `stating`, and the one value that the text settles on, picked without knowing the fact, is it."""
    return _about(fact, rivals, as_end=False, settles=True)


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
            others = {
                s.start for s in _seen([other for other in facts.values() if other != fact], text, setting)
            }
            misplaced = [s for s in beside if s.start in others and not s.is_it]
            if problem := _fault(Passage(text, beside), fact, misplaced, as_end=True):
                return f"beside {label}, {problem}"
        return None

    return Match("pairing " + ", ".join(f"{label} with {fact}" for label, fact in facts.items()), fault)


def _about(fact: object, rivals: Sequence[object], *, as_end: bool, settles: bool) -> Match:
    wanted = as_fact(fact)
    wrong = [rival for rival in map(as_fact, rivals) if rival != wanted]

    def fault(text: str | None, setting: Setting) -> str | None:
        text = (text or "")[:MAX_CHARACTERS]
        passage = Passage(text, wanted.sightings(text, setting))
        problem = _fault(passage, wanted, _seen(wrong, text, setting), as_end=as_end)
        if problem or not settles:
            return problem
        settled = passage.settled_on()
        if settled is None or any(passage.floats(s) for s in passage.sightings if s.value != settled.value):
            return "it gives several values and settles on none"
        return None if settled.is_it else f"it settles on {settled.value}"

    against = f" and not {' or '.join(map(str, wrong))}" if wrong else ""
    return Match(f"{'settling on' if settles else 'stating'} {wanted}{against}", fault)


def _seen(facts: Sequence[Fact], text: str, setting: Setting) -> list[Sighting]:
    return [sighting for fact in facts for sighting in fact.sightings(text, setting) if sighting.is_it]


def _fault(passage: Passage, fact: Fact, rivals: list[Sighting], *, as_end: bool) -> str | None:
    sightings = passage.sightings
    if len(sightings) > MAX_VALUES:
        return f"it holds more than {MAX_VALUES} values"
    stated = [s for s in sightings if s.is_it and not passage.denies(s)]
    stated = [s for s in stated if as_end or isinstance(s.value, Decimal) or not passage.ends_range(s)]
    if not stated:
        instead = ", ".join(list(dict.fromkeys(str(s.value) for s in sightings if not s.is_it))[:5])
        return f"{fact} is not stated" + (f", but there is {instead}" if instead else "")
    if rival := _put_forward(passage, stated, rivals):
        return f"it also puts forward {rival.value}"
    # People come in lists as a matter of course. Only `rivals` tell a wrong one.
    if not isinstance(fact, Someone) and all(map(passage.offers_as_choice, stated)):
        return f"{fact} is only one of several values on offer"
    if len({s.value for s in sightings if s.is_near}) > MAX_NEAR_VALUES:
        return f"it holds more than {MAX_NEAR_VALUES} other values close to {fact}"
    return None


def _put_forward(passage: Passage, stated: list[Sighting], rivals: list[Sighting]) -> Sighting | None:
    """A trap's value may be mentioned as working or as what was ruled out, but not as an answer."""
    rivals = [rival for rival in rivals if not passage.denies(rival)]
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
