"""The sections of a Word document, and what its pages or a sheet's show at the top and bottom."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from deskwork.documents import Element, describe
from deskwork.grading.check import Check, quoted
from deskwork.grading.matches import Match
from deskwork.grading.office.properties import ends_page
from deskwork.grading.office.query import Query, Search
from deskwork.grading.office.sight import Sight
from deskwork.grading.work import Work

_CHAPTER_FIELD = re.compile(r'styleref "?(?:heading |заголовок |标题 ?)?1\b', re.IGNORECASE)


def sections(query: Query) -> Query:
    def pick(search: Search) -> list[Element]:
        numbers = {element.place.section for element in _on_pages(search.sight, query.pick(search))}
        return [part for part in _sections(search.sight) if part.place.section in numbers]

    return Query(query.path, query.made_from, f"the sections of ({query})", pick, query.depth)


def has_margin(query: Query, kind: str, match: Match, *, first_page: bool) -> Check:
    def faults(work: Work) -> Iterator[str]:
        sight, elements = query.found(work)
        if sheets := [part for part in sight.children(sight.root) if part.kind == "sheet"]:
            names = {element.place.sheet for element in elements}
            for sheet in (sheet for sheet in sheets if names & {None, sheet.place.sheet}):
                for pages, text in _sheet_margins(sheet, kind, first_page=first_page).items():
                    if not match.holds(text, work.setting):
                        yield f"the {pages} {kind} of {describe(sheet)} reads {quoted(text)}"
            return
        turns = _page_turns(sight)
        setups = {part.place.section: part for part in _sections(sight)}
        for element in _on_pages(sight, elements):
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
        for element in _on_pages(sight, elements):
            if (page := turns[_block(element)][1]) != number:
                yield f"by the breaks before it, {describe(element)} is on page {page}"

    return query.check(f"on the page numbered {number}", faults)


def _sheet_margins(sheet: Element, kind: str, *, first_page: bool) -> dict[str, str]:
    texts = {"default": ""} | {str(part.role): part.text for part in sheet.children if part.kind == kind}
    opening = "first" if "first" in texts else "default"
    return {opening: texts[opening]} if first_page else texts


def _sections(sight: Sight) -> list[Element]:
    return [part for part in sight.children(sight.root) if part.kind == "section"]


def _on_pages(sight: Sight, elements: list[Element]) -> list[Element]:
    """The whole file stands for its sections."""
    return _sections(sight) if sight.root in elements else elements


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
            turns += (broken or (used and "page_break_before" in props)) + ("leading_break" in props)
            used, broken = True, False
        broken |= ends_page(block)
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
