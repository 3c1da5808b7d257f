"""The sections of a Word document, and what their pages show at the top and bottom."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from deskwork.documents import Element, describe
from deskwork.grading.check import Check, quoted
from deskwork.grading.matches import Match
from deskwork.grading.office.query import Query, Search
from deskwork.grading.office.sight import Sight
from deskwork.grading.work import Work

_CHAPTER_FIELD = re.compile(r'styleref "?(?:heading |заголовок |标题 ?)?1\b', re.IGNORECASE)


def sections(query: Query) -> Query:
    def pick(search: Search) -> list[Element]:
        numbers = {element.place.section for element in query.pick(search)}
        parts = search.sight.children(search.sight.root)
        return [part for part in parts if part.kind == "section" and part.place.section in numbers]

    return Query(query.path, query.made_from, f"the sections of ({query})", pick, query.depth)


def has_margin(query: Query, kind: str, match: Match, *, first_page: bool) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        turns = _page_turns(sight)
        setups = {part.place.section: part for part in sight.children(sight.root) if part.kind == "section"}
        for element in elements:
            section = setups[element.place.section]
            margins = {part.role: part for part in sight.children(section) if part.kind == kind}
            roles = ["default", *margins.keys() & {"even"}]
            if "different_first_page" in section.props and not turns[_block(element)][0]:
                roles = ["first"] if first_page else ["first", *roles]
            for role in roles:
                text = _shown(sight, margins[role], element) if role in margins else ""
                if not match.holds(text, work.setting):
                    yield f"the {role} {kind} at {describe(element)} reads {quoted(text)}"

    return query.check(f"on pages with a {kind} {match.expected or 'that is empty'}", faults)


def is_on_page(query: Query, number: int) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        turns = _page_turns(sight)
        for element in elements:
            if (page := turns[_block(element)][1]) != number:
                yield f"by the breaks before it, {describe(element)} is on page {page}"

    return query.check(f"on the page numbered {number}", faults)


def _block(element: Element) -> Element:
    return [element, *element.ancestors()][-2]


def _page_turns(sight: Sight) -> dict[Element, tuple[int, int]]:
    """For each block, the breaks before it in its section, and its page's number if no page overflowed."""
    found: dict[Element, tuple[int, int]] = {}
    first, turns, used, broken = 0, 0, False, False
    for block in sight.children(sight.root):
        props = block.props
        if block.kind == "section":
            following = first + turns + (props["start"] != "continuous" or not found)
            first, turns, used, broken = props.get("first_page_number", following), 0, False, False
        elif not sight.is_blank(block):
            turns += broken or (used and "page_break_before" in props)
            used, broken = True, False
        broken |= "page_break" in props
        found[block] = turns, first + turns
    return found


def _shown(sight: Sight, margin: Element, beside: Element) -> str:
    """With `{page}` for a live page number, and the chapter's heading for a field that repeats it."""
    lines = []
    for line in (part for part in sight.inside(margin) if part.kind == "paragraph"):
        text = "".join(span.text for span in sight.spans(line) if span.props.get("field") != "page")
        for field in (part for part in sight.children(line) if part.kind == "field"):
            if field.role == "page":
                text += " {page}"
            elif _CHAPTER_FIELD.match(field.props.get("code", "")):
                text = text.replace(field.text, "".join(beside.place.headings[:1]), 1)
        lines.append(text)
    return " ".join(normalize("NFKC", " ".join(lines)).split())
