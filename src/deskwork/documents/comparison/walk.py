"""Walks two documents side by side."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise

from deskwork.documents.comparison.difference import Difference
from deskwork.documents.comparison.pairing import kept_in_order, pair_up
from deskwork.documents.comparison.properties import Changes, changes, typed_text
from deskwork.documents.document import Document
from deskwork.documents.model import DRAWINGS, Cell, Element

# One family shares an order: paragraphs and tables follow each other, and drawings lie over each other.
_ORDERED = frozenset({"block", "drawing", "sheet", "slide", "page", "series", "animation"})


def differences(before: Document, after: Document) -> list[Difference]:
    """What was added, removed or changed. What came or went inside such an element is not listed again."""
    return list(_compare(before.root, after.root, {}))


def _compare(old: Element, new: Element, moved: Changes) -> Iterator[Difference]:
    if changed := changes(old, new) | moved:
        yield Difference("changed", new, old, changed)
    if not old.children and not new.children:
        return
    were, are = _families(old), _families(new)
    for family in were | are:
        if family != "cell":
            yield from _compare_lists(
                were[family], are[family], ordered=family in _ORDERED and not old.place.sheet
            )
        elif old.kind == "sheet":
            yield from _compare_cells(were[family], are[family], by_column=False)
        else:
            yield from _compare_rows(were[family], are[family])


def _families(parent: Element) -> defaultdict[str, list[Element]]:
    families: defaultdict[str, list[Element]] = defaultdict(list)
    for child in parent.children:
        if isinstance(child, Cell):
            families["cell"].append(child)
        elif not _is_filler(child, parent):
            floats = child.kind in DRAWINGS or (child.kind == "table" and "x" in child.props)
            block = child.kind in ("paragraph", "table")
            families["drawing" if floats else "block" if block else child.kind].append(child)
    return families


def _is_filler(element: Element, parent: Element) -> bool:
    """Things that programs add and drop as they please."""
    if element.kind in ("header", "footer"):
        return element.hidden or (
            not element.text and all(_is_filler(part, element) for part in element.children)
        )
    if element.kind == "bookmark":
        return str(element.props.get("name", "")).startswith("__Ref")
    if element.kind == "paragraph":
        spacer = parent.kind == "document" and "section_break" not in element.props
        return not (spacer or element.text.strip() or element.children)
    # A layout is compared as the backdrop of each slide. The control is the frame around a table of contents.
    return element.kind == "layout" or (
        element.kind == "control" and element.props.get("type") == "docPartObj"
    )


def _compare_lists(old: Sequence[Element], new: Sequence[Element], *, ordered: bool) -> Iterator[Difference]:
    pairs = pair_up(old, new, (_content, _identity), _likeness)
    steady = kept_in_order(pairs) if ordered else pairs
    for index, element in enumerate(old):
        if index not in pairs:
            yield Difference("removed", element)
        else:
            moved = {} if index in steady else {"order": (index + 1, pairs[index] + 1)}
            yield from _compare(element, new[pairs[index]], moved)
    taken = set(pairs.values())
    yield from (Difference("added", element) for index, element in enumerate(new) if index not in taken)


def _compare_cells(
    old: Sequence[Element], new: Sequence[Element], *, by_column: bool
) -> Iterator[Difference]:
    were, are = (
        {(0 if by_column else c.row, c.column): c for c in cells if isinstance(c, Cell)}
        for cells in (old, new)
    )
    for position in sorted(were | are):
        was, now = were.get(position), are.get(position)
        if was and now:
            yield from _compare(was, now, {})
        elif (cell := was or now) and cell.role != "spilled":
            yield Difference("removed" if was else "added", cell)


def _compare_rows(old: Sequence[Element], new: Sequence[Element]) -> Iterator[Difference]:
    """A row put into a table does not change the rows below it."""
    were, are = (
        [list(row) for _, row in groupby(cells, lambda cell: getattr(cell, "row", 0))] for cells in (old, new)
    )

    def words(row: list[Element]) -> tuple[str, ...]:
        return tuple(cell.text.strip() for cell in row)

    def label(row: list[Element]) -> str | None:
        """A row is known by its name whatever becomes of its figures, but not by a running number."""
        return words(row)[0] if any(map(str.isalpha, row[0].text)) else None

    pairs = pair_up(
        were, are, [words, label], lambda a, b: 0.1 + _overlap(" ".join(words(a)), " ".join(words(b)))
    )
    steady = kept_in_order(pairs)
    for index, row in enumerate(were):
        other = are[pairs[index]] if index in pairs else []
        if other and index not in steady:
            yield Difference("changed", other[0], row[0], {"order": (index + 1, pairs[index] + 1)})
        yield from _compare_cells(row, other, by_column=True)
    taken = set(pairs.values())
    yield from (
        Difference("added", cell) for index, row in enumerate(are) if index not in taken for cell in row
    )


def _content(element: Element) -> Hashable:
    props = element.props
    if element.kind in ("sheet", "bookmark"):
        return props.get("name"), element.kind == "bookmark" and element.text
    text = typed_text(element) if element.kind == "paragraph" else element.text
    # A contents entry repeats a heading or a caption, and must not be taken for it.
    has_a_part = element.kind in ("axis", "header", "footer", "field", "revision")
    role = element.role if has_a_part or element.role == "contents_entry" else None
    where = props.get("range") if element.kind not in DRAWINGS else None
    inside = tuple(_content(part) for part in element.children if part.kind in DRAWINGS) if not text else ()
    return element.kind, role, text.strip(), props.get("fingerprint"), props.get("geometry"), where, inside


def _identity(element: Element) -> Hashable:
    """What an element is still known by when its content has changed."""
    if element.kind == "sheet":
        return element.text or None
    if element.kind in ("axis", "header", "footer"):
        return element.role, element.props.get("secondary")
    name = element.props.get("title") or element.props.get("name") or element.props.get("values_ref")
    return name and (element.kind, name)


def _likeness(old: Element, new: Element) -> float:
    if old.kind != new.kind or (
        old.kind in ("axis", "header", "footer", "revision") and old.role != new.role
    ):
        return 0
    overlap = _overlap(old.text, new.text)
    if old.kind in ("slide", "sheet", "page", "name") and overlap < 0.4 and old.text and new.text:
        return 0
    return 0.1 + overlap + 0.1 * (old.role == new.role) + 0.1 * (old.props == new.props)


def _overlap(old: str, new: str) -> float:
    """The share of pairs of neighbouring characters in common, which needs no notion of words."""
    were, are = (set(pairwise(text[:500])) for text in (old, new))
    return 2 * len(were & are) / (len(were) + len(are) or 1)
