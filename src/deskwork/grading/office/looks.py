"""Whether elements have the properties that were asked for, or those of an example."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.documents import Element
from deskwork.grading.check import Check
from deskwork.grading.office.expectations import Expectations, faults_of, spelt
from deskwork.grading.office.properties import readings
from deskwork.grading.office.property_names import require_known
from deskwork.grading.office.query import Query, Search
from deskwork.grading.office.sight import Depth, Sight
from deskwork.grading.work import Work


def has(query: Query, properties: Mapping[str, object], on: str | None) -> Check:
    wanted = Expectations(properties, on)

    def faults(work: Work) -> Iterator[str]:
        for depth in (Depth.UNHIDDEN, Depth.LEGIBLE):
            yield from wanted.faults(*query.found(work, depth), work.setting)

    return query.check(str(wanted), faults)


def looks_like(query: Query, example: str, model: Query, names: Sequence[str]) -> Check:
    require_known(names)
    parts = [
        part for name in names for part in (("latin_font", "east_asian_font") if name == "font" else [name])
    ]

    def faults(work: Work) -> Iterator[str]:
        search = Search(work.input(example), work.setting, model.depth)
        wanted = _prevailing(search.sight, model.pick(search), parts)
        if not wanted:
            raise AuthoringError(f"In {example}, nothing matches {model}, so there is nothing to look like.")
        for depth in (Depth.UNHIDDEN, Depth.LEGIBLE):
            for fault in faults_of(wanted, *query.found(work, depth), work.setting):
                yield f"{fault} (the example has {', '.join(map(spelt, wanted.values()))})"

    listed = ", ".join(name.replace("_", " ") for name in names)
    return query.check(f"{listed} as in {example}, {model}", faults)


def _prevailing(sight: Sight, elements: Sequence[Element], names: Sequence[str]) -> dict[str, Any]:
    """The value that most of the example has: a bold word does not make its paragraph bold."""
    found = {}
    for name in names:
        weights: Counter[str] = Counter()
        values = {}
        for element in elements:
            for reading in readings(sight, element, name):
                weights[repr(reading.value)] += len(reading.text) or 1
                values[repr(reading.value)] = reading.value
        if weights:
            found[name] = values[weights.most_common(1)[0][0]]
    return found
