"""Lines that are glued from one shape to another."""

from collections.abc import Iterator, Mapping

from deskwork.documents import Element, describe
from deskwork.grading.check import Check
from deskwork.grading.office.boxes import Box, surface_of
from deskwork.grading.office.expectations import Expectations
from deskwork.grading.office.properties import holder_of
from deskwork.grading.office.query import Query
from deskwork.grading.office.sight import Sight
from deskwork.grading.work import Work

REACH = 6
"""Points by which a glued end may miss its shape."""

ShapeId = tuple[Element | None, str | None]


def connects(query: Query, other: Query, properties: Mapping[str, object], *, directed: bool) -> Check:
    wanted = Expectations(properties) if properties else None

    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        targets = {key: shape for element in other.found(work)[1] for key, shape in _shapes(sight, element)}
        leaving: dict[ShapeId, list[tuple[Element, str, str]]] = {}
        loose = 0
        for line in sight.inside(sight.root):
            if line.kind == "connector":
                loose += not {"start_id", "end_id"} <= line.props.keys()
                for near, far in (("start", "end"), ("end", "start")):
                    if _end(line, far) in targets and _end(line, far) != _end(line, near):
                        leaving.setdefault(_end(line, near), []).append((line, near, far))
        for element in dict.fromkeys(map(holder_of, elements)):
            problems = [
                _problem(line, {near: shape, far: targets[_end(line, far)]}, directed)
                or (
                    wanted
                    and next((f"is wrong: {f}" for f in wanted.faults(sight, [line], work.setting)), None)
                )
                for key, shape in _shapes(sight, element)
                for line, near, far in leaving.get(key, ())
            ]
            if not problems:
                unglued = f", and {loose} with a loose end" if loose else ""
                yield f"no connector is glued from {describe(element)} to it{unglued}"
            elif all(problems):
                yield f"the connector from {describe(element)} {problems[0]}"

    claim = f"a glued {'arrow' if directed else 'connector'} to ({other})"
    return query.check(f"{claim} with {wanted}" if wanted else claim, faults)


def _shapes(sight: Sight, element: Element) -> Iterator[tuple[ShapeId, Element]]:
    """The shape, and the others of a group in which it is the only label."""
    shape = holder_of(element)
    group = shape.parent
    labels_it = group and group.kind == "group" and len(group.children) < 10 and group.text == shape.text
    for item in (group, *sight.children(group)) if group and labels_it and shape.text else (shape,):
        if "id" in item.props:
            yield (surface_of(item), item.props["id"]), item


def _end(line: Element, end: str) -> ShapeId:
    return surface_of(line), line.props.get(f"{end}_id")


def _problem(line: Element, shapes: dict[str, Element], directed: bool) -> str | None:
    """`shapes` has the end that the line should leave from first."""
    if "line_color" not in line.props:
        return "is invisible"
    for end, shape in shapes.items():
        box, x, y = Box.of(shape.props), line.props.get(f"{end}_x", 0), line.props.get(f"{end}_y", 0)
        if line.place.slide and box and not box.grown(REACH).holds(Box(x, y, x, y)):
            return f"does not reach {describe(shape)}"
    tail, head = (f"{end}_arrow" in line.props for end in shapes)
    if not directed or (head and not tail):
        return None
    return "points both ways" if head else "points the other way" if tail else "has no arrowhead"
