"""A delivered PDF: which pages of the inputs it is made of, how it leads to them, and what it holds back."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from deskwork.config.errors import AuthoringError
from deskwork.documents import Document, Element, Unreadable, pdf_remains
from deskwork.grading.check import Check, quoted
from deskwork.grading.office.deliverable import Deliverable
from deskwork.grading.office.sight import sight_of
from deskwork.grading.work import Work
from deskwork.language.folding import fold

FOOT = 100
"""Points from the bottom of a page."""
_LETTER = "[a-zа-я]"
_remains = lru_cache(maxsize=2)(pdf_remains)


class PagesOf(NamedTuple):
    """Pages of an input that follow each other. They count from 1, and `last` may count from -1 backwards."""

    source: str
    first: int = 1
    last: int = -1

    def __str__(self) -> str:
        return f"pages {self.first} to {self.last} of {self.source}"


class PdfFile(Deliverable):
    """A `Deliverable` with checks on whole pages."""

    def includes(self, part: PagesOf) -> Check:
        """Together and whole, anywhere. A page may have been stamped, but not scaled or turned."""
        return self._query.check(
            f"has {part}", lambda work: [] if self._start(work, part) else ["they are not there"]
        )

    def consists_of(self, *parts: PagesOf, after: int = 0) -> Check:
        """Just these in this order, `after` so many pages of its own."""

        def faults(work: Work) -> Iterator[str]:
            wanted = [(part, page) for part in parts for page in _pages_of(part, work)]
            found = self._own(work)
            if len(found) != after + len(wanted):
                yield f"it has {len(found)} pages, not {after + len(wanted)}"
            for page, (part, model) in zip(found[after:], wanted, strict=False):
                if not _is_copy(page, model):
                    yield f"page {page.place.page} is not page {model.place.page} of {part.source}"

        return self._query.check(f"after {after} pages, just {', '.join(map(str, parts))}", faults)

    def has_page_numbers(self) -> Check:
        """Each page has its number at the foot, counted from 1."""

        def faults(work: Work) -> Iterator[str]:
            for number, page in enumerate(self._own(work), 1):
                foot = (text for y, text in self._rows(work, page) if y > page.props["height"] - FOOT)
                if number not in map(int, re.findall(r"\d{1,9}", " ".join(foot))):
                    yield f"page {number} lacks its number"

        return self._query.check("each page has its number at the foot", faults)

    def has_contents(self, entries: Mapping[str, PagesOf]) -> Check:
        """On page 1, in this order, each title is followed by the page where its part starts."""

        def faults(work: Work) -> Iterator[str]:
            rows = iter(text for _, text in self._rows(work, self._own(work)[0]))
            for title, part in entries.items():
                row = next((row for row in rows if fold(title) in row), "")
                given, start = re.findall(r"\d{1,9}", row.partition(fold(title))[2]), self._start(work, part)
                if not (given and start and int(given[0]) == start):
                    yield f"“{title}” starts on page {start}, and its entry reads {quoted(row)}"

        return self._query.check(f"page 1 lists {_listed(entries)}", faults)

    def has_bookmarks(self, entries: Mapping[str, PagesOf]) -> Check:
        """Each title is in one bookmark of the top level, which leads to where its part starts."""

        def faults(work: Work) -> Iterator[str]:
            marks = [mark for mark in work.document(self.path).root.children if mark.props.get("level") == 1]
            for title, part in entries.items():
                targets = [mark.props.get("to_page") for mark in marks if fold(title) in fold(mark.text)]
                if not (start := self._start(work, part)) or targets != [start]:
                    yield f"“{title}” starts on page {start}, and its bookmarks lead to {targets}"

        return self._query.check(f"bookmarks for {_listed(entries)}", faults)

    def has_passages(self, passages: Mapping[int, Sequence[str]]) -> Check:
        """Each page has all its passages. Only letters and digits count, so lines may break anywhere."""

        def faults(work: Work) -> Iterator[str]:
            sight = sight_of(work.document(self.path))
            texts = {page.place.page: _letters(sight.text(page)) for page in self._own(work)}
            for number, wanted in passages.items():
                text, due = texts.get(number, ""), " ".join(map(_letters, wanted))
                pairs = ((passage, _letters(passage)) for passage in wanted)
                lost = (passage for passage, own in pairs if own and text.count(own) < due.count(own))
                yield from (f"page {number} lacks {quoted(passage)}" for passage in lost)

        return self._query.check(f"has by page {dict(passages)}", faults)

    def pages_withhold(self, *secrets: str) -> Check:
        """None is in the pages' text, even covered or unpainted."""

        def text(work: Work) -> str:
            elements = work.document(self.path).elements
            return "\n".join(e.text for e in elements if e.kind in ("paragraph", "hidden_text"))

        return self._withholds(secrets, "on its pages", text)

    def metadata_withholds(self, *secrets: str) -> Check:
        """None is in the rest of the file: properties, comments, bookmarks, attachments or unused objects."""
        place = "in its properties, comments, bookmarks or unused objects"
        return self._withholds(secrets, place, lambda work: self._remains(work)[0])

    def has_just_pictures_of(self, part: PagesOf) -> Check:
        """It shows these, and has no other, drawn or not. A picture is known by its size in pixels."""

        def faults(work: Work) -> Iterator[str]:
            wanted, shown = _picture_sizes(_pages_of(part, work)), _picture_sizes(self._own(work))
            yield from (f"the picture of {size} pixels is gone" for size in sorted(wanted - shown))
            others = shown.union(self._remains(work)[1]) - wanted
            yield from (f"it holds a picture of {size} pixels" for size in sorted(others))

        return self._query.check(f"just the pictures on {part}", faults)

    def _withholds(self, secrets: Sequence[str], place: str, read: Callable[[Work], str]) -> Check:
        if not all(map(_letters, secrets)):
            raise AuthoringError("A secret needs a letter or a digit.")

        def faults(work: Work) -> list[str]:
            text = fold(read(work))
            return [f"{quoted(each)} is still there" for each in secrets if _spelling(each).search(text)]

        return self._query.check(f"none of {', '.join(secrets)} is {place}", faults)

    def _own(self, work: Work) -> list[Element]:
        return _pages(work.document(self.path))

    def _remains(self, work: Work) -> tuple[str, list[tuple[int, int]]]:
        if (data := work.file(self.path)) is None:
            raise Unreadable(f"There is no {self.path}.")
        return _remains(data, self.path)

    def _start(self, work: Work, part: PagesOf) -> int | None:
        found, wanted = self._own(work), _pages_of(part, work)
        starts = range(len(found) - len(wanted) + 1)
        return next((at + 1 for at in starts if all(map(_is_copy, found[at:], wanted))), None)

    def _rows(self, work: Work, page: Element) -> list[tuple[float, str]]:
        """What stands at one height, from the left, however it was drawn."""
        lines = [line for line in sight_of(work.document(self.path)).children(page) if "words" in line.props]
        rows: dict[float, list[Element]] = {}
        for line in sorted(lines, key=lambda line: line.props["y"]):
            top = next(reversed(rows), -FOOT)
            rows.setdefault(top if line.props["y"] - top < 5 else line.props["y"], []).append(line)
        ordered = ((y, sorted(row, key=lambda line: line.props["x"])) for y, row in rows.items())
        return [(y, fold(" ".join(line.text for line in row))) for y, row in ordered]


def _pages(document: Document) -> list[Element]:
    return [element for element in document.root.children if element.kind == "page"]


def _pages_of(part: PagesOf, work: Work) -> list[Element]:
    return _pages(work.input(part.source))[part.first - 1 : part.last + (part.last < 0) or None]


def _is_copy(page: Element, model: Element) -> bool:
    return _marks(model) <= _marks(page)


@lru_cache(maxsize=256)
def _marks(page: Element) -> Counter[str]:
    """Its pictures, and its words with their places across it, so that no stamp can stand in for one."""
    words = (f"{word} {x // 20}" for line in page.children for word, x, _ in line.props.get("words", ()))
    return Counter([*words, *(part.props["fingerprint"] for part in page.children if "pixels" in part.props)])


def _picture_sizes(pages: Sequence[Element]) -> set[tuple[int, int]]:
    return {part.props["pixels"] for page in pages for part in page.children if "pixels" in part.props}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


@cache
def _spelling(secret: str) -> re.Pattern[str]:
    """However it is spaced or broken, but not as part of a longer word."""
    letters = _letters(secret)
    before, after = (bool(re.match(_LETTER, letters[end])) for end in (0, -1))
    return re.compile(f"(?<!{_LETTER})" * before + r"\W{0,3}".join(letters) + f"(?!{_LETTER})" * after)


def _listed(entries: Mapping[str, PagesOf]) -> str:
    return ", ".join(f"“{title}” at {part}" for title, part in entries.items())
