"""Facts in prose: a message, an answer or a document's text. docs/scoring.md gives the rules."""

import re
from collections.abc import Mapping, Sequence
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

_CONCLUSION = re.compile(
    r"\b(?:total|answer|altogether|net|итог\w*|всего|ответ)\b|[合总共]计|[总一]共|答案|净"
)


def stating(fact: object, *, rivals: Sequence[object] = ()) -> Match:
    """The text states the fact, offers no choice of values, and does not put forward any of `rivals`."""
    wanted, wrong = as_fact(fact), _rivals(fact, rivals)

    def fault(text: str, setting: Setting) -> str | None:
        text = (text or "")[:MAX_CHARACTERS]
        return _fault(Passage(text), wanted, wanted.sightings(text, setting), _seen(wrong, text, setting))

    return Match(f"stating {wanted}", fault)


def answering(fact: object, *, rivals: Sequence[object] = ()) -> Match:
    """The one value that the text settles on is this fact. That value is picked without knowing the fact."""
    wanted, states = as_fact(fact), stating(fact, rivals=rivals)

    def fault(text: str, setting: Setting) -> str | None:
        if problem := states.fault(text, setting):
            return problem
        text = text[:MAX_CHARACTERS]
        settled = _settled_on(Passage(text), wanted.sightings(text, setting))
        if settled is None:
            return "it gives several values and settles on none"
        return None if settled.is_it else f"it settles on {settled.value}"

    return Match(f"settling on {wanted}", fault)


def pairing(pairs: Mapping[Any, object]) -> Match:
    """Each fact stands beside its own label, such as a sum beside a name, and beside no other."""
    if not pairs:
        raise AuthoringError("`pairing` needs at least one label.")
    facts = {as_fact(label): as_fact(fact) for label, fact in pairs.items()}

    def fault(text: str, setting: Setting) -> str | None:
        text = (text or "")[:MAX_CHARACTERS]
        passage = Passage(text)
        labels = [
            s._replace(value=label) for label in facts for s in label.sightings(text, setting) if s.is_it
        ]
        for label, fact in facts.items():
            beside = _beside(label, labels, fact.sightings(text, setting), passage)
            others = _seen([other for other in facts.values() if other != fact], text, setting)
            strays = [s for s in others if any(s.start == near.start and not near.is_it for near in beside)]
            if problem := _fault(passage, fact, beside, strays):
                return f"beside {label}, {problem}"
        return None

    return Match("pairing " + ", ".join(f"{label} with {fact}" for label, fact in facts.items()), fault)


def _rivals(fact: object, rivals: Sequence[object]) -> list[Fact]:
    return [rival for rival in map(as_fact, rivals) if rival != as_fact(fact)]


def _seen(facts: Sequence[Fact], text: str, setting: Setting) -> list[Sighting]:
    return [sighting for fact in facts for sighting in fact.sightings(text, setting) if sighting.is_it]


def _fault(passage: Passage, fact: Fact, sightings: list[Sighting], rivals: list[Sighting]) -> str | None:
    if len(sightings) > MAX_VALUES:
        return f"it holds more than {MAX_VALUES} values"
    stated = [s for s in sightings if s.is_it and not passage.denies(s)]
    if not stated:
        instead = ", ".join(list(dict.fromkeys(str(s.value) for s in sightings if not s.is_it))[:5])
        return f"{fact} is not stated" + (f", but there is {instead}" if instead else "")
    hedged = all(map(passage.hedges, stated))
    if put_forward := [s for s in rivals if not (passage.denies(s) if hedged else passage.sets_aside(s))]:
        return f"it also puts forward {put_forward[0].value}"
    # People come in lists as a matter of course. Only `rivals` tell a wrong one.
    if not isinstance(fact, Someone) and all(passage.offers_as_choice(s, sightings) for s in stated):
        return f"{fact} is only one of several values on offer"
    if len({s.value for s in sightings if s.is_near}) > MAX_NEAR_VALUES:
        return f"it holds more than {MAX_NEAR_VALUES} other values close to {fact}"
    return None


def _settled_on(passage: Passage, sightings: list[Sighting]) -> Sighting | None:
    """By the first of these ways that singles out one value."""
    meant = [s for s in sightings if not passage.denies(s)]
    around = {s: passage.sentence(s) for s in meant}
    opening = [s for s in meant if passage.sentence_number(s) == passage.sentence_number(meant[0])]
    for group in (
        meant,
        [s for s in meant if not re.search(r"\w", "".join(around[s]))],  # Alone on its line.
        [s for s in meant if around[s][0].count("**") % 2],  # In bold.
        [s for s in meant if _CONCLUSION.search(around[s][0][-30:])],
        [s for s in opening if around[s][0].count("(") == around[s][0].count(")")],
    ):
        if len({s.value for s in group}) == 1:
            return group[0]
    return None


def _beside(label: Fact, labels: list[Sighting], values: list[Sighting], passage: Passage) -> list[Sighting]:
    """The values that belong to a label: "Ann 5, Bob 7", "5 to Ann", "Ann and Bob, 5 each", or a line below."""
    starts = {s.start for s in labels}
    tokens = sorted([*labels, *(v for v in values if v.start not in starts)], key=lambda s: s.start)
    mine: list[Sighting] = []
    heading: list[Sighting] = []
    for _, sentence in groupby(tokens, passage.sentence_number):
        runs = [(is_label, list(run)) for is_label, run in groupby(sentence, lambda s: s.start in starts)]
        if len(runs) > 1 or runs[0][0]:
            heading = []
        if not runs[0][0] and runs[-1][0]:
            runs.reverse()
        owners = heading
        for is_label, run in runs:
            if is_label:
                owners = run
            elif any(owner.value == label for owner in owners):
                mine += run
        if len(runs) == 1 and runs[0][0]:
            heading = runs[0][1]
    return sorted(mine, key=lambda s: s.start)
