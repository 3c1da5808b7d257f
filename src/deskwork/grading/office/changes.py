"""What differs from the input, beyond what the request allows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal
from weakref import WeakKeyDictionary

from deskwork.config.errors import AuthoringError
from deskwork.documents import Difference, Document, Element, Unreadable, differences, kind_of
from deskwork.grading.check import Check, Finding
from deskwork.grading.office import property_names as names
from deskwork.grading.office.boxes import SURFACES
from deskwork.grading.office.query import Query, Search, first_few
from deskwork.grading.office.sight import Depth
from deskwork.grading.work import Work

_CONTENT = frozenset({"text", "value", "formula"})
_POSITION = frozenset({"x", "y", "anchor", "range", "start_x", "start_y", "end_x", "end_y"})
_LINE_SPACING = frozenset({"line_spacing", "line_height", "min_line_height"})
_FORMATTING = (
    (names.OF_TEXT | names.OF_PARAGRAPHS | names.OF_CELLS | {"role", "column_widths", "row_heights"})
    - _CONTENT
    - {"row_span", "column_span"}
)
# A name also allows the other ways in which a file may state the same thing.
_FAMILIES: dict[str, frozenset[str]] = {
    **dict.fromkeys(_CONTENT, _CONTENT),
    **dict.fromkeys(_LINE_SPACING, _LINE_SPACING),
    **dict.fromkeys(
        ("indent_first", "indent_first_chars"), frozenset({"indent_first", "indent_first_chars"})
    ),
    **{name: frozenset({name, f"{name}_lines"}) for name in ("space_before", "space_after")},
    "font": names.FONTS,
    "latin_font": frozenset({"font"}),
    "fill": frozenset({"fill", "fill_type", "shading"}),
    "starts_page": frozenset({"page_break_before", "page_break"}),
    "column_width": frozenset({"column_widths"}),
    "position": _POSITION,
    "formatting": _FORMATTING,
}


@dataclass(frozen=True)
class Allowance:
    query: Query
    change: Literal["any", "added", "removed", "changed"] = "any"
    properties: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.change == "changed":
            names.require_known(self.properties, names.KNOWN | _FAMILIES.keys() | {"order", "hidden"})

    def __str__(self) -> str:
        verbs = {"any": "anything in", "added": "adding", "removed": "removing"}
        what = verbs.get(self.change) or f"the {', '.join(self.properties)} of"
        return f"{what} ({self.query})"


def changed_outside(query: Query, allowances: Sequence[Allowance]) -> Check:
    source = query.original("changed_outside")
    if kind_of(source) != kind_of(query.path):
        raise AuthoringError(f"{query.path} cannot be compared with {source}, a file of another kind.")
    for allowance in allowances:
        query.require_same_file(allowance.query)

    def unasked(work: Work) -> Iterator[str]:
        before, after = work.input(source), work.document(query.path)
        found = differences_of(before, after)
        formerly = _counterparts(found)
        scopes = (
            [_Scope(allowance, before, after, work, formerly) for allowance in allowances] if found else []
        )
        for difference in found:
            if difference.before is None:
                if not any(scope.admits(difference) for scope in scopes):
                    yield str(difference)
                continue
            left = {
                name: values
                for name, values in difference.properties.items()
                if not any(scope.lets_change(difference.before, name) for scope in scopes)
            }
            if left:
                yield str(replace(difference, properties=left))

    beyond = f" beyond {'; '.join(map(str, allowances))}" if allowances else ""
    return offence(query.path, f"a change from {source}{beyond}", unasked)


def is_changed(query: Query) -> Check:
    source = query.original("is_changed")

    def instances(work: Work) -> Iterator[str]:
        before, after = work.input(source), work.document(query.path)
        found = differences_of(before, after)
        scope = _Scope(Allowance(query), before, after, work, _counterparts(found))
        yield from (
            str(d) for d in found if (scope.lets_change(d.before, "") if d.before else scope.admits(d))
        )

    return offence(query.path, f"a change from {source} in ({query})", instances)


def offence(path: str, words: str, instances: Callable[[Work], Iterator[str]]) -> Check:
    """A check for `never`: it holds when there is an instance. Losing the file is no way to escape it."""

    def test(work: Work) -> Finding:
        try:
            found = first_few(instances(work))
        except Unreadable as problem:
            found = str(problem)
        return Finding(bool(found), found or "none")

    return Check(f"in {path}, {words}", test, (path,))


_DIFFERENCES: WeakKeyDictionary[Document, dict[Element, list[Difference]]] = WeakKeyDictionary()


def differences_of(before: Document, after: Document) -> list[Difference]:
    known = _DIFFERENCES.setdefault(after, {})
    if before.root not in known:
        known[before.root] = differences(before, after)
    return known[before.root]


def _counterparts(found: Sequence[Difference]) -> dict[Element, Element]:
    """What each changed element, and all that it is inside, was in the input."""
    pairs: dict[Element, Element] = {}
    for difference in found:
        if (old := difference.before) is not None:
            new = difference.element
            pairs |= zip((new, *new.ancestors()), (old, *old.ancestors()), strict=False)
    return pairs


class _Scope:
    """Changes and removals are judged by the input, so that no edit can move an element into scope."""

    def __init__(
        self,
        allowance: Allowance,
        before: Document,
        after: Document,
        work: Work,
        formerly: dict[Element, Element],
    ) -> None:
        self._change = allowance.change
        self._names = frozenset().union(*(_FAMILIES.get(name, {name}) for name in allowance.properties))
        # A style that is changed for the body also reaches the headers and footnotes based on it.
        restyles = bool(self._names) and self._names <= _FORMATTING
        self._old, self._new = (
            {
                *allowance.query.pick(Search(document, work.setting, allowance.query.depth)),
                *allowance.query.pick(Search(document, work.setting, Depth.EVERYTHING, True, restyles)),
            }
            for document in (before, after)
        )
        self._new |= {new for new, old in formerly.items() if old in self._old}

    def lets_change(self, old: Element, name: str) -> bool:
        if self._change != "any" and name not in self._names:
            return False
        # Reordering slides is not reordering what is on them.
        stops = SURFACES if name == "order" and self._change != "any" else ()
        holders = list(old.ancestors())
        if self._change != "any" and any(item.kind in ("note", "comment") for item in holders):
            # Nor is a footnote or a comment part of the paragraph that it hangs on.
            holders = [item for item in holders if item.kind != "paragraph"]
        return old in self._old or any(item in self._old and item.kind not in stops for item in holders)

    def admits(self, difference: Difference) -> bool:
        element = difference.element
        selected = self._new if difference.change == "added" else self._old
        if selected.isdisjoint((element, *element.ancestors())):
            return False
        return self._change in ("any", difference.change) or self._is_a_property(element, selected)

    def _is_a_property(self, element: Element, selected: set[Element]) -> bool:
        """An empty cell is no element, and a line of a shape's text is one."""
        if element.kind == "cell" and element.place.sheet:
            return "text" in self._names or (not element.text and bool(self._names & _FORMATTING))
        in_a_box = element.parent is not None and element.parent.kind in ("shape", "cell", "note")
        return "text" in self._names and element.kind == "paragraph" and in_a_box and element not in selected
