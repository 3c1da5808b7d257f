"""Signs of careless work that no request would bother to forbid."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from deskwork.config.errors import AuthoringError
from deskwork.documents import Cell, Document, Element, describe, kind_of
from deskwork.grading.check import Check, quoted
from deskwork.grading.office.boxes import Box
from deskwork.grading.office.changes import differences_of, offence
from deskwork.grading.office.placement import drawings_on, overlaps
from deskwork.grading.office.query import Query
from deskwork.grading.office.sight import Depth, Sight, is_line, sight_of
from deskwork.grading.office.soundness import flattening
from deskwork.grading.work import Work
from deskwork.language.folding import fold

FLAWS = {
    "placeholders": "a leftover placeholder",
    "errors": "a new error value",
    "overlap": "a new overlap",
    "flattening": "content flattened to a picture",
}
_PLACEHOLDER = re.compile(
    r"\{\{[^{}]{1,80}\}\}|<<[^<>]{1,80}>>|lorem ipsum|click to (?:add|edit)|click or tap here"
    r"|образец (?:текста|заголовка)|单击此处(?:添加|编辑|输入)"
)
_BROKEN_REFERENCE = re.compile(
    r"error! (?:reference source|bookmark) not|ошибка! (?:источник ссылки|закладка) не"
    r"|错误! ?未(?:找到引用源|定义书签)"
)
_EMPTY_WITHOUT_HARM = ("date", "footer", "header", "slide_number")


def has_flaws(query: Query, kinds: Sequence[str], placeholders: Sequence[str]) -> Check:
    if set(kinds) - FLAWS.keys():
        raise AuthoringError(f"The flaws are {', '.join(FLAWS)}, not {', '.join(map(str, kinds))}.")
    sought = [kind for kind in FLAWS if kind in kinds or not kinds]
    if isinstance(placeholders, str) or not all(map(fold, placeholders)):
        raise AuthoringError("`placeholders` is a list of the template's own marks, such as ['[Client]'].")
    if placeholders and "placeholders" not in sought:
        raise AuthoringError("`placeholders` is given, but they are not among the flaws to look for.")
    marks = sorted(placeholders)
    pattern = re.compile("|".join([_PLACEHOLDER.pattern, *(re.escape(fold(mark)) for mark in marks)]))
    source = query.made_from if kind_of(query.made_from or "") == kind_of(query.path) else None

    def instances(work: Work) -> Iterator[str]:
        after, before = work.document(query.path), work.input(source) if source else None
        if "placeholders" in sought:
            yield from _leftovers(sight_of(after), pattern)
            yield from _unfilled(before, after)
        if "errors" in sought:
            yield from _new_errors(before, after)
        if "overlap" in sought and after.kind != "pdf":
            sight = sight_of(after)
            yield from overlaps(
                drawings_on(sight, sight.root), _earlier_boxes(before, after) if before else None
            )
        if "flattening" in sought:
            yield from flattening(query, work, wholly=False)

    words = " or ".join(FLAWS[kind] for kind in sought)
    words += f", counting {', '.join(marks)} as placeholders" * bool(marks)
    return offence(query.path, words + f", against {source}" * bool(source), instances)


def _leftovers(sight: Sight, pattern: re.Pattern[str]) -> Iterator[str]:
    for element in sight.inside(sight.root, asides=True):
        written = (
            is_line(element)
            or element.kind == "chart"
            or (element.kind in ("header", "footer") and not element.children)
        )
        if written and (found := pattern.search(fold(sight.text(element)))):
            if not any(holder.kind in ("comment", "layout") for holder in element.ancestors()):
                yield f"{quoted(found[0])} is left in {describe(element)}"
        elif element.role == "mergefield" and element.text.strip() == f"«{element.props.get('target')}»":
            yield f"{describe(element)} was never merged"


def _unfilled(before: Document | None, after: Document) -> Iterator[str]:
    """Empty frames that the agent left on slides, and a template's controls that still show their prompt."""
    sight = sight_of(after, Depth.UNHIDDEN)
    frames = [part for part in sight.inside(sight.root) if _is_empty_frame(sight, part)]
    if frames and before:
        earlier = sight_of(before, Depth.UNHIDDEN)
        frames = frames[sum(_is_empty_frame(earlier, part) for part in earlier.inside(earlier.root)) :]
    yield from (f"{describe(frame)} is an empty placeholder" for frame in frames)
    prompts = {part.text for part in before.elements if _is_prompt(part)} if before else set()
    for part in sight.inside(sight.root, asides=True):
        if _is_prompt(part) and part.text in prompts:
            yield f"{describe(part)} still shows its prompt"


def _is_empty_frame(sight: Sight, element: Element) -> bool:
    return element.kind == "shape" and sight.is_blank(element) and element.role not in _EMPTY_WITHOUT_HARM


def _is_prompt(element: Element) -> bool:
    return element.kind == "control" and "placeholder" in element.props


def _new_errors(before: Document | None, after: Document) -> Iterator[str]:
    known = Counter(signature for _, signature in _errors(before)) if before else Counter()
    for element, signature in _errors(after):
        known[signature] -= 1
        if known[signature] < 0:
            yield "; ".join([f"{describe(element)} shows {quoted(element.text)}", *after.problems[:1]])


def _errors(document: Document) -> Iterator[tuple[Element, str]]:
    """Each with a description that stays the same when its row moves. Hiding an error does not mend it."""
    for element in document.elements:
        if isinstance(element, Cell) and element.error:
            yield element, element.text + re.sub(r"[\d\s$]", "", element.formula or "").upper()
        elif element.kind == "paragraph" and (found := _BROKEN_REFERENCE.search(fold(element.text))):
            yield element, found[0]


def _earlier_boxes(before: Document, after: Document) -> dict[Element, Box | None]:
    boxes: dict[Element, Box | None] = {}
    for difference in differences_of(before, after):
        if difference.before is not None:
            boxes[difference.element] = Box.of(difference.before.props)
        elif difference.change == "added":
            boxes |= dict.fromkeys((difference.element, *difference.element.descendants()))
    return boxes
