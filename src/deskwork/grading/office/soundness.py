"""Whether a file is one that a person could go on working with."""

from collections.abc import Iterator
from contextlib import suppress

from deskwork.documents import DRAWINGS, Element, Unreadable, describe, fingerprint, kind_of
from deskwork.grading.check import Check, Finding
from deskwork.grading.office.boxes import Box
from deskwork.grading.office.query import Query
from deskwork.grading.office.sight import Sight, sight_of
from deskwork.grading.work import Work

LEAST_TEXT_KEPT = 0.25
"""Of the input's, where new pictures have come. A translation into Chinese keeps about a third."""
PAGE_FILLING = 0.5


def opens(path: str) -> Check:
    """The file is there, is what its name says, and can be read."""
    return Check(
        f"{path}, which opens", lambda work: Finding(True, f"a {work.document(path).kind} file"), (path,)
    )


def is_editable(query: Query) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight = sight_of(work.document(query.path))
        shown = (part for part in sight.inside(sight.root) if not sight.is_blank(part))
        if not sight.text(sight.root).strip() and not any(part.kind in DRAWINGS for part in shown):
            yield "it is blank"
        yield from flattening(query, work, wholly=True)

    return query.check("opens, and is neither blank nor flattened to pictures", faults)


def flattening(query: Query, work: Work, *, wholly: bool) -> Iterator[str]:
    """Pictures that the agent was given are never a flattened copy of something."""
    sight = sight_of(work.document(query.path))
    pictures = [part for part in sight.inside(sight.root) if part.kind == "picture"]
    given = _given_pictures(work) if pictures else set()
    made = {picture for picture in pictures if picture.props.get("fingerprint", "") not in given}
    if not made:
        return
    pages = [part for part in sight.children(sight.root) if part.kind in ("slide", "page")]
    flat = [page for page in pages if _is_one_picture(sight, page, made)]
    if not wholly or len(flat) > len(pages) / 2:
        yield from (f"{describe(page)} is only a picture" for page in flat)
    text = sight.text(sight.root).strip()
    if not text:
        yield "it has pictures and no text"
    if query.made_from is None or kind_of(query.made_from) != kind_of(query.path):
        return
    before = sight_of(work.input(query.made_from))
    if len(text) < LEAST_TEXT_KEPT * len(before.text(before.root)):
        yield f"pictures have replaced most of the text of {query.made_from}"
    for kind in () if wholly else ("chart", "table"):
        was, now = (sum(part.kind == kind for part in side.inside(side.root)) for side in (before, sight))
        if now < was:
            yield f"a {kind} has gone and a picture has come"


def _is_one_picture(sight: Sight, page: Element, made: set[Element]) -> bool:
    boxes = (Box.of(part.props) for part in sight.inside(page) if part in made)
    covered = sum(box.area for box in boxes if box)
    return not sight.text(page).strip() and covered >= PAGE_FILLING * Box.filling(page).area


def _given_pictures(work: Work) -> set[str | None]:
    found: set[str | None] = set()
    for path, data in work.setting.inputs.items():
        if kind_of(path) is None:
            found.add(fingerprint(data))
        elif kind_of(path) not in ("csv", "text"):
            with suppress(Unreadable):
                found.update(element.props.get("fingerprint") for element in work.input(path).elements)
    return found
