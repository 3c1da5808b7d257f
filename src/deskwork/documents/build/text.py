"""What a line of text is made of. A plain string is always taken literally."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from deskwork.documents.build.content import Content


@dataclass(frozen=True)
class Run(Content):
    """Text with direct formatting. Whatever is left unset comes from the style."""

    text: str
    _: KW_ONLY
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    colour: str = ""
    size: float | None = None
    font: str = ""
    link: str = ""


@dataclass(frozen=True)
class Covered(Run):
    """In a PDF, blacked out by a bar of its own colour. It can still be copied."""


@dataclass(frozen=True)
class Footnote(Content):
    note: str


@dataclass(frozen=True)
class Commented(Content):
    text: str
    comment: str
    author: str


@dataclass(frozen=True)
class Tracked(Content):
    """A tracked change. An empty `old` makes it an insertion, an empty `new` a deletion."""

    old: str
    new: str
    author: str


@dataclass(frozen=True)
class Field(Content):
    code: Literal["PAGE", "NUMPAGES"]


PAGE, PAGES = Field("PAGE"), Field("NUMPAGES")

Inline = str | Run | Footnote | Commented | Tracked | Field
Text = Inline | Sequence[Inline]


def inlines(text: Text) -> Sequence[Inline]:
    return (text,) if isinstance(text, Inline) else text


def as_run(inline: Inline) -> Run:
    """What is left on the line once changes are accepted and notes are taken away."""
    if isinstance(inline, Run):
        return inline
    if isinstance(inline, Commented | Tracked):
        return Run(inline.new if isinstance(inline, Tracked) else inline.text)
    return Run(inline if isinstance(inline, str) else "")


def in_pieces(text: str, *, bold: bool | None = None) -> list[Run]:
    """As much editing leaves it in Word: in runs so short that no name or placeholder lies within one."""
    return [Run(text[start : start + 3], bold=bold) for start in range(0, len(text), 3)]


def bare(text: Text) -> str:
    return "".join(as_run(inline).text for inline in inlines(text))
