"""The ways to get from some elements to fewer."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.documents import MARKS, Element, Selector
from deskwork.grading.matches import Match
from deskwork.grading.office.expectations import Expectations
from deskwork.grading.office.query import Pick, Query, Search, whole_file, wording_of
from deskwork.grading.office.sight import ASIDES, Depth, Sight, outermost
from deskwork.language.folding import fold

_CONDITIONS = ("kind", "role", "text", "section", "slide", "page", "sheet", "range")
# Fields and a PDF's comments have roles without end. These kinds have few, and a slip would select nothing.
_ROLES = frozenset(
    {
        "body",
        "heading",
        "title",
        "subtitle",
        "list_item",
        "caption",
        "quote",
        "contents_heading",
        "contents_entry",
    }
    | {"header", "footer", "date", "slide_number", "diagram", "picture", "table", "chart", "spilled"}
    | {"footnote", "endnote", "speaker", "default", "first", "even", "audio", "video", "object"}
    | {"insertion", "deletion", "format", "row_insertion", "row_deletion", "category", "value"}
    | {"entrance", "exit", "emphasis", "path", "media"}
)


def select(
    query: Query,
    conditions: Mapping[str, Any],
    exactly: str | Match | Collection[str | Match],
    hidden: bool | None,
    anywhere: bool,
) -> Query:
    for name in conditions.keys() - set(_CONDITIONS):
        hint = did_you_mean(name, _CONDITIONS) or " To select by a property, use `where`."
        raise AuthoringError(f"`select` has no condition {name!r}.{hint}")
    texts = (exactly,) if isinstance(exactly, str | Match) else tuple(sorted(exactly, key=wording_of))
    if any(isinstance(text, str) and not text.strip() for text in (*texts, conditions.get("text"))):
        raise AuthoringError("An empty text would select anything.")
    if not (texts or any(value is not None for value in conditions.values())):
        raise AuthoringError("`select` needs at least one condition.")
    selector = Selector(**conditions, hidden=hidden)
    _require_known_roles(selector)
    sieve = _Sieve(selector, texts, anywhere)
    stated = [
        "" if selector == Selector() else str(selector).replace("hidden None", "hidden or not"),
        f"reading {' and '.join(f'“{wording_of(text)}”' for text in texts)}" if texts else "",
        "anywhere" if anywhere else "",
    ]
    words = ", ".join(filter(None, stated))
    return _narrowed(
        query,
        words if query.pick is whole_file else f"{words} inside ({query})",
        lambda search: sieve.sift(search, query.pick(search)),
        depth=query.depth if hidden is False else Depth.EVERYTHING,
        each_of=texts,
    )


def where(query: Query, properties: Mapping[str, object]) -> Query:
    wanted = Expectations(properties)
    return _narrowed(
        query,
        f"{query}, with {wanted}",
        lambda s: [e for e in query.pick(s) if not any(wanted.faults(s.sight, [e], s.setting))],
    )


def without(query: Query, other: Query) -> Query:

    def pick(search: Search) -> list[Element]:
        left_out = set(other.pick(search))
        around = {holder for element in left_out for holder in element.ancestors()}
        kept, waiting = [], query.pick(search)[::-1]
        while waiting:
            element = waiting.pop()
            if left_out.isdisjoint((element, *element.ancestors())):
                # A container gives way to its parts. A paragraph is more than what is anchored in it.
                if element in around and element.kind != "paragraph":
                    parts = search.sight.children(element)[::-1]
                    waiting += [part for part in parts if search.blanks or part.kind not in ASIDES]
                else:
                    kept.append(element)
        return kept

    return _narrowed(query, f"{query}, but for ({other})", pick)


def nth(query: Query, number: int) -> Query:
    if not isinstance(number, int) or number == 0:
        raise AuthoringError("`nth` counts from 1, or from -1 backwards.")
    start = number - 1 if number > 0 else number
    return _narrowed(
        query,
        f"number {number} of ({query})",
        lambda s: query.pick(Search(s.document, s.setting, query.depth))[start : start + 1 or None],
    )


def _require_known_roles(selector: Selector) -> None:
    kinds, roles = (
        [value] if isinstance(value, str) else value or () for value in (selector.kind, selector.role)
    )
    for role in roles if {"field", "comment"}.isdisjoint(kinds) else ():
        if role not in _ROLES:
            hint = did_you_mean(role, sorted(_ROLES)) or " A field's role needs kind='field'."
            raise AuthoringError(f"There is no role {role!r}.{hint}")


def _narrowed(
    query: Query,
    words: str,
    pick: Pick,
    *,
    depth: Depth = Depth.LEGIBLE,
    each_of: tuple[str | Match, ...] = (),
) -> Query:
    def remembered(search: Search) -> list[Element]:
        known, key = search.sight.picked, (pick, search.blanks, search.asides)
        if key not in known:
            known[key] = pick(search)
        return list(known[key])

    return Query(query.path, query.made_from, words, remembered, max(depth, query.depth), each_of)


class _Sieve:
    def __init__(self, selector: Selector, whole_texts: Sequence[str | Match], anywhere: bool) -> None:
        # Visibility and text are the sight's business.
        self._selector = replace(selector, text=None, hidden=selector.hidden or None)
        self._text = fold(selector.text) if isinstance(selector.text, str) else selector.text
        self._whole_texts = frozenset(fold(text) for text in whole_texts if isinstance(text, str))
        self._matches = [text for text in whole_texts if isinstance(text, Match)]
        self._anywhere = anywhere

    def sift(self, search: Search, holders: Sequence[Element]) -> list[Element]:
        sight, selector, asides = search.sight, self._selector, self._anywhere or search.asides
        blanks = search.blanks or isinstance(self._text, re.Pattern)
        found = [
            element
            for holder in outermost(holders)
            for element in self._of_its_sort(sight, holder, asides)
            if selector.matches(element)
            and self._is_meant(element, asides)
            and self._reads_right(search, element)
            and (blanks or not sight.is_blank(element))
        ]
        if selector.kind:
            return found
        # With no kind, a slide, its shape and its paragraph would all match for the same reason.
        if not (self._text or self._whole_texts or self._matches or selector.role):
            return outermost(found)
        around = {holder for element in found for holder in element.ancestors() if holder.kind != "paragraph"}
        return [element for element in found if element not in around]

    def _of_its_sort(self, sight: Sight, holder: Element, asides: bool) -> list[Element]:
        """Found once for all the selections of one kind and role, which in a long file are few."""
        kind, role, hidden = self._selector.kind, self._selector.role, self._selector.hidden
        key = holder, asides, repr((kind, role, hidden))
        if key not in sight.picked:
            sort = Selector(kind=kind, role=role, hidden=hidden)
            sight.picked[key] = list(filter(sort.matches, sight.inside(holder, asides=asides)))
        return sight.picked[key]

    def _is_meant(self, element: Element, asides: bool) -> bool:
        selector = self._selector
        if selector.kind or selector.role:
            return True
        if selector.range:
            return element.kind == "cell"
        return element.kind not in MARKS and (asides or element.kind not in ASIDES)

    def _reads_right(self, search: Search, element: Element) -> bool:
        sight = search.sight
        if (self._whole_texts or self._matches) and not (
            sight.folded(element) in self._whole_texts
            or any(match.holds(sight.text(element), search.setting) for match in self._matches)
        ):
            return False
        if isinstance(self._text, str):
            return self._text in sight.folded(element)
        return self._text is None or self._text.search(sight.text(element)) is not None
