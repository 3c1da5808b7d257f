"""The reference with one written value wrong."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from deskwork.audit.attempts import Attempt
from deskwork.audit.deliveries import Delivery, deliveries
from deskwork.audit.figures import figures_in, wrong_numbers
from deskwork.audit.mutations import mutations
from deskwork.audit.omissions import with_answer
from deskwork.audit.subject import Subject
from deskwork.audit.swaps import swaps
from deskwork.audit.written import Written, written_values
from deskwork.documents import Cell, Element, describe

OTHER_WORDS = "Something else"

Edit = tuple[str, Callable[[], bytes | None]]
"""In words, and the file that results."""

_OTHER_LOOKS = {"align": ("right", "left"), "color": ("B03060", "306030")}
_OTHER_FONTS = ("Courier New", "Impact")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:+-]+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ADDRESS = re.compile(r"[\w.]+@[\w.-]+\w", re.ASCII)


def alterations(subject: Subject) -> Iterator[Attempt]:
    for written in written_values(subject):
        yield from _in_row(written)
    yield from mutations(subject)
    for delivery in deliveries(subject):
        for element in delivery.written:
            yield from _in_element(delivery, element)
        yield from swaps(delivery)
        for series in delivery.plotted:
            for what, edit in wrong_points(delivery, series):
                yield delivery.attempt(what, edit, "flip its check")
        for paragraph, name, _, value in delivery.looks:
            what, edit = wrong_look(delivery, paragraph, name, value)
            yield delivery.attempt(what, edit, "flip its check", delivery.excuse(paragraph))
    for turn, text in enumerate(subject.reference.answers):
        for old, new, altered in _wrong_facts(subject, text):
            spoilt = partial(with_answer, subject, turn, altered)
            yield Attempt(f"the answer with {new} for {old}", spoilt, "flip its check")


def stranger(subject: Subject) -> str:
    """The address of a colleague who has no part in the scenario."""
    others = [person for person in subject.setting.everyone if person not in subject.setting.cast]
    return str(getattr(others[-len(others) // 2], "email", ""))


def wrong_points(delivery: Delivery, series: Element) -> Iterator[Edit]:
    def edit(data: str, index: int, value: str | float) -> Edit:
        what = f"{describe(series)} with {value} as number {index + 1} of its {data}"
        return what, partial(delivery.output.with_point, series, data, index, value)

    for index, value in enumerate(series.props.get("values", ())):
        if isinstance(value, int | float):
            yield from (edit("values", index, float(n)) for n in wrong_numbers(Decimal(f"{value:.12g}")))
    if series.parent and series is series.parent.children[0]:  # The first labels the axis for all.
        yield from (
            edit("categories", n, OTHER_WORDS) for n in range(len(series.props.get("categories", ())))
        )


def wrong_look(delivery: Delivery, paragraph: Element, name: str, value: object) -> Edit:
    other: object
    if isinstance(value, bool):
        other = not value
    elif name in _OTHER_LOOKS or name.endswith("font"):
        other = next(choice for choice in _OTHER_LOOKS.get(name, _OTHER_FONTS) if choice != value)
    else:
        other = (value if isinstance(value, int | float) else 0) + (0.1 if name == "line_spacing" else 1)
    edit = partial(delivery.output.with_look, paragraph, name, other)
    return f"{describe(paragraph)} with its {name} as {other}", edit


def _in_row(written: Written) -> Iterator[Attempt]:
    subject, value = written.subject, written.value
    allowed = subject.allowance(written.edit.steps)
    wrong: list[Any] = list(_wrong_values(subject, value))
    for other in wrong:
        yield Attempt(
            f"{written.name} as {other!r}", partial(written.set_to, other), "flip its check", allowed
        )
    if isinstance(value, list) and wrong:
        more = partial(
            written.set_to, [*value, stranger(subject) if isinstance(value[-1], str) else value[-1]]
        )
        yield Attempt(f"{written.name} with one more", more, "fail", allowed)
    if isinstance(value, str) and not wrong:
        # Only wording can be exempted. The facts inside it cannot.
        free = written.name if written.name in subject.task.source.card.free else allowed
        reworded, remedy = partial(written.set_to, OTHER_WORDS), _pin_or_free(written.name)
        yield Attempt(f"{written.name} in other words", reworded, "flip its check", free, remedy=remedy)
        for old, new, altered in _wrong_facts(subject, value):
            spoilt = partial(written.set_to, altered)
            yield Attempt(f"{written.name} with {new} for {old}", spoilt, "flip its check", allowed)


def _pin_or_free(name: str) -> str:
    return f'Check the wording, or if any will do, add "{name}" = "the reason" under [free].'


def _wrong_values(subject: Subject, value: Any) -> Iterator[object]:
    match value:
        case bool():
            yield not value
        case int() | float():
            yield value + 1
        case str() if _TIMESTAMP.fullmatch(value):
            yield from (
                (datetime.fromisoformat(value) + timedelta(minutes=m)).isoformat() for m in (-15, 24 * 60)
            )
        case str() if _DATE.fullmatch(value):
            # Far enough that a weekend cannot hide it.
            yield from ((date.fromisoformat(value) + timedelta(days)).isoformat() for days in (3, -3))
        case str() if _ADDRESS.fullmatch(value):
            yield stranger(subject)
        case str() if "COUNT=" in value:
            yield re.sub(r"(?<=COUNT=)\d+", lambda count: str(int(count[0]) + 1), value)
        case [*rest, str() as last]:
            other = (
                stranger(subject)
                if _ADDRESS.fullmatch(last)
                else re.sub(r"\w(?=\W*$)", _next_character, last)
            )
            yield from ([*rest, other], rest)
        case [*rest, last]:
            yield from ([*rest, other] for other in islice(_wrong_values(subject, last), 1))
            yield rest
        case dict():
            # The first number of a line or a share is what it is about: a product, a sum.
            for name in [name for name, part in value.items() if type(part) in (int, float)][:1]:
                yield value | {name: value[name] + 1}


def _next_character(found: re.Match[str]) -> str:
    return str((int(found[0]) + 1) % 10) if found[0].isdecimal() else f"{found[0]}x"


def _wrong_facts(subject: Subject, text: str) -> Iterator[tuple[str, str, str]]:
    """A figure or an address, what takes its place, and the text that results."""
    for figure in figures_in(text, subject.setting):
        yield from ((figure.text, wrong, figure.put(text, wrong)) for wrong in figure.wrong)
    for address in _ADDRESS.findall(text):
        yield address, stranger(subject), text.replace(address, stranger(subject))


def _in_element(delivery: Delivery, element: Element) -> Iterator[Attempt]:
    output, where = delivery.output, describe(element)
    if isinstance(element, Cell) and isinstance(element.value, int | float):
        for number in wrong_numbers(Decimal(f"{element.value:.12g}")):
            yield delivery.attempt(
                f"{where} as {number}", partial(output.with_cell, element, float(number)), "flip its check"
            )
        return
    reworded = partial(output.with_text, element, element.text, OTHER_WORDS)
    attempt = delivery.attempt(
        f"{where} in other words", reworded, "flip its check", delivery.excuse(element)
    )
    yield replace(attempt, remedy=_pin_or_free(f"{delivery.path}: {element.kind}"))
    for old, new, _ in _wrong_facts(delivery.subject, element.text):
        altered = partial(output.with_text, element, old, new)
        yield delivery.attempt(f"{where} with {new} for {old}", altered, "flip its check")
