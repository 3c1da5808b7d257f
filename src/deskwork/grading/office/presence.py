"""How many elements there are, and whether some have gone."""

from collections.abc import Iterator

from deskwork.config.errors import AuthoringError
from deskwork.documents import describe
from deskwork.grading.check import Check, Finding
from deskwork.grading.office.query import Query, Search, first_few
from deskwork.grading.office.sight import Depth, Sight, is_line, sight_of
from deskwork.grading.work import Work


def count(query: Query, exactly: int | None, at_least: int | None, at_most: int | None) -> Check:
    if (exactly is None) == (at_least is None and at_most is None):
        raise AuthoringError("Give `count` either a number, or `at_least` and `at_most`.")
    least, most = (1 if at_least is None else at_least, at_most) if exactly is None else (exactly, exactly)
    if least < 1 or (most is not None and most < least):
        raise AuthoringError("A count runs from 1 upwards. For none, use `is_gone` or `never(...exists())`.")

    def test(work: Work) -> Finding:
        _, elements = query.found(work)
        fits = least <= len(elements) and (most is None or len(elements) <= most)
        return Finding(fits, f"{len(elements)}: {first_few(map(describe, elements))}")

    amount = f"at least {least}" if most is None else str(most) if most == least else f"{least} to {most}"
    return Check(f"in {query.path}, {query}: {amount}", test, (query.path,))


def is_gone(query: Query) -> Check:
    source = query.original("is_gone")

    def faults(work: Work) -> Iterator[str]:
        before = work.input(source)
        if not query.pick(Search(before, work.setting, Depth.EVERYTHING)):
            raise AuthoringError(f"In {source}, nothing matches {query}, so nothing could go.")
        search = query.search(work, Depth.EVERYTHING)
        for element in query.pick(search):
            yield f"{describe(element)} is {'only hidden' if element.hidden else 'still there'}"
        # Otherwise any other file would do.
        shared = _lines(sight_of(before)) & _lines(sight_of(search.document))
        if not any(map(str.isalpha, "".join(shared))):  # Any two may share a slide's number.
            yield f"no line of {source} is left"

    return query.check(f"gone from {source}", faults)


def is_still_its_input(query: Query) -> Check:
    source = query.original("is_still_its_input")

    def faults(work: Work) -> Iterator[str]:
        before, after = _lines(sight_of(work.input(source))), _lines(sight_of(work.document(query.path)))
        if 4 * len(before & after) < len(before):
            yield f"only {len(before & after)} of its {len(before)} lines are left"

    return query.check(f"at least a quarter of the lines of {source}", faults)


def _lines(sight: Sight) -> set[str]:
    return {sight.folded(line) for line in sight.inside(sight.root) if is_line(line)} - {""}
