"""Text as an agent writes it, for documents and slides alike: inline marks, and passages to replace."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import NamedTuple

from deskwork.world import ToolError

MAX_MATCHES = 5_000
MAX_NEW_CHARACTERS = 1_000_000
MAX_MARKS = 5_000
MAX_LINKS = 500

# An asterisk inside a word or a row of them (2*3*4, 138****1234) is text.
_MARK = re.compile(
    r"""\\(?P<escaped>[*\[{])
    | (?<!\*)(?P<stars>\*{2,3})(?=\S)(?P<strong>[^*\n]+)(?<=\S)(?P=stars)(?!\*)
    | (?<![*0-9A-Za-zА-яЁё])\*(?=\S)(?P<italic>[^*\n]+)(?<=\S)\*(?![*0-9A-Za-zА-яЁё])
    | \[(?P<label>[^\[\]\n]+)\]\((?P<link>(?:https?://|mailto:)(?:[^\s()\[]|\(\w*\))+|\#[0-9]{1,6})\)
    | \{(?P<field>pages?|ref:[0-9]{1,6})\}""",
    re.VERBOSE,
)


class Piece(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    link: str = ""
    field: str = ""


def pieces(text: str) -> list[Piece]:
    return [piece for piece in _pieces(text, Piece("")) if piece.text]


def is_plain(text: str) -> bool:
    return _MARK.search(text) is None


def _pieces(text: str, look: Piece) -> Iterator[Piece]:
    done = 0
    for mark in _MARK.finditer(text):
        yield look._replace(text=text[done : mark.start()])
        done = mark.end()
        if mark["strong"]:
            yield from _pieces(mark["strong"], look._replace(bold=True, italic=len(mark["stars"]) == 3))
        elif mark["italic"]:
            yield from _pieces(mark["italic"], look._replace(italic=True))
        elif mark["link"]:
            yield from _pieces(mark["label"], look._replace(link=mark["link"]))
        else:
            yield look._replace(text=mark["escaped"] or mark[0], field=mark["field"] or "")
    yield look._replace(text=text[done:])


def occurrences(text: str, passage: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end, _ in matches(text, [passage])]


def matches(text: str, passages: Sequence[str]) -> list[tuple[int, int, int]]:
    """The start, end and index of each passage that occurs. Where two overlap, the longer wins."""
    indexes = _indexes(tuple(passages))
    text = _plain_spaces(text)
    present = [passage for passage in indexes if passage in text]
    if not present:
        return []
    found = list(islice(re.finditer("|".join(map(re.escape, present)), text), MAX_MATCHES + 1))
    check_amount(len(found))
    return [(*match.span(), indexes[match[0]]) for match in found]


def cuts_within(cuts: Sequence[int], start: int, size: int) -> list[int]:
    """Of sorted offsets, those strictly inside a stretch, counted from its start."""
    return [cut - start for cut in cuts[bisect_right(cuts, start) : bisect_left(cuts, start + size)]]


def check_amount(places: int) -> None:
    if places > MAX_MATCHES:
        raise ToolError(f"One call changes at most {MAX_MATCHES:,} places.")


def check_texts(texts: Iterable[str], times: Iterable[int] = ()) -> None:
    """Bounds what one call writes, when each text is written once or so many `times`."""
    characters = marks = links = 0
    for text, count in zip(texts, chain(times, repeat(1)), strict=False):
        characters += count * len(text)
        if count and characters <= MAX_NEW_CHARACTERS:
            marks += count * (text.count("\n") + text.count("\t") + len(pieces(text)[1:]))
            links += count * (text.count("](") + text.count("{ref:"))
    if characters > MAX_NEW_CHARACTERS or marks > MAX_MARKS or links > MAX_LINKS:
        raise ToolError(
            f"One call writes at most {MAX_NEW_CHARACTERS:,} characters, {MAX_MARKS:,} line breaks and"
            f" changes of look, and {MAX_LINKS} links. Use several calls."
        )


def replacement_report(passages: Sequence[str], counts: Sequence[int]) -> str:
    if not any(counts):
        raise ToolError("None of the old texts occurs there. Copy each exactly, from within one paragraph.")
    lines = (f"{old[:60]!r}: {n or 'NOT FOUND'}" for old, n in zip(passages, counts, strict=True))
    return "Times replaced: " + "; ".join(lines)


@lru_cache(maxsize=1)
def _indexes(passages: tuple[str, ...]) -> dict[str, int]:
    longest_first = sorted(enumerate(passages), key=lambda pair: -len(pair[1]))
    return {_plain_spaces(passage): index for index, passage in longest_first}


def _plain_spaces(text: str) -> str:
    """Nobody can tell a no-break space from a plain one by reading."""
    return text.replace("\u00a0", " ").replace("\u202f", " ")


def narrowed(old: str, new: str) -> tuple[int, int, str]:
    """The stretch of `old` that must change, never empty, and its new text. The rest keeps its look."""
    were, are = (re.findall(r"[0-9A-Za-zА-яЁё]+|.", text, re.DOTALL) for text in (old, new))
    head = _alike(were, are)
    tail = _alike(were[head:][::-1], are[head:][::-1])
    if head + tail == len(were):
        head, tail = (head - 1, tail) if head else (0, max(tail - 1, 0))
    start, kept = len("".join(were[:head])), len("".join(were[len(were) - tail :]))
    return start, len(old) - kept, new[start : len(new) - kept]


def _alike(one: list[str], other: list[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
