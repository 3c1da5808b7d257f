"""A slide's animations in their order, and its transition."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from deskwork.config.errors import AuthoringError
from deskwork.documents import Element, Unreadable, describe
from deskwork.grading.check import Check, quoted
from deskwork.grading.office.expectations import Expectations
from deskwork.grading.office.property_names import OF_MOTION, require_known
from deskwork.grading.office.query import Query
from deskwork.grading.office.sight import Sight
from deskwork.grading.work import Work

ROLES = ("entrance", "exit", "emphasis", "path", "media")


@dataclass(frozen=True)
class Step:
    target: Query
    wanted: Expectations

    def __str__(self) -> str:
        return f"({self.target}) with {self.wanted}"


def step(target: Query, role: str, properties: Mapping[str, object]) -> Step:
    if role not in ROLES:
        raise AuthoringError(f"An animation is one of {', '.join(ROLES)}, not {role!r}.")
    if properties:
        require_known(properties, frozenset({"effect", "trigger", "delay", "duration"}))
    return Step(target, Expectations({"role": role, **properties}))


def plays(query: Query, steps: Sequence[Step]) -> Check:
    if not steps or not all(isinstance(item, Step) for item in steps):
        raise AuthoringError("`plays` takes one or more steps, each made by a selection's `animated`.")
    for item in steps:
        query.require_same_file(item.target)

    def faults(work: Work) -> Iterator[str]:
        sight, slides = _slides(query, work)
        targets = [set(item.target.found(work)[1]) for item in steps]
        for slide in slides:
            played = [part for part in sight.children(slide) if part.kind == "animation"]
            if len(played) != len(steps):
                yield f"{describe(slide)} has {len(played)} animations"
                continue
            for number, (animation, item, aims) in enumerate(zip(played, steps, targets, strict=True), 1):
                if aims.isdisjoint(_moved_by(animation, slide)):
                    yield f"step {number} animates {quoted(animation.props.get('target_text', 'another'))}"
                for fault in item.wanted.faults(sight, [animation], work.setting):
                    yield f"in step {number}, {fault}"

    return query.check(f"just these animations, in order: {'; '.join(map(str, steps))}", faults)


def has_transition(query: Query, properties: Mapping[str, object]) -> Check:
    require_known(properties, OF_MOTION - {"trigger", "delay"})
    wanted = Expectations(properties)

    def faults(work: Work) -> Iterator[str]:
        sight, slides = _slides(query, work)
        for slide in slides:
            if transitions := [part for part in sight.children(slide) if part.kind == "transition"]:
                yield from wanted.faults(sight, transitions, work.setting)
            else:
                yield f"{describe(slide)} has no transition"

    return query.check(f"a transition with {wanted}", faults)


def _slides(query: Query, work: Work) -> tuple[Sight, list[Element]]:
    sight, elements = query.found(work)
    numbers = {element.place.slide for element in elements}
    every = (part for part in sight.children(sight.root) if part.kind == "slide")
    slides = [slide for slide in every if sight.root in elements[:1] or slide.place.slide in numbers]
    if not slides:
        raise Unreadable("no slide")
    return sight, slides


def _moved_by(animation: Element, slide: Element) -> list[Element]:
    """A shape and its text, or just one paragraph of several."""
    target, number = animation.props.get("target_id", ""), animation.props.get("target_paragraph")
    shape = next((part for part in slide.descendants() if part.props.get("id") == target), None)
    if shape is None:
        return []
    lines = [part for part in shape.children if part.kind == "paragraph"]
    if number is None:
        return [shape, *lines]
    line = lines[number - 1 : number]
    return [shape, *line] if line and line[0].text == shape.text else line
