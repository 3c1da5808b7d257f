"""The blocks that reports, PDFs and slides are made of."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from deskwork.documents.build.content import Content
from deskwork.documents.build.measure import shares, text_width
from deskwork.documents.build.pictures import Chart, Scan, Screenshot
from deskwork.documents.build.sketch import Sketch
from deskwork.documents.build.text import Run, Text, bare
from deskwork.documents.build.themes import Theme
from deskwork.language.reading import as_number

Align = Literal["left", "center", "right", "justify"]


@dataclass(frozen=True)
class Layout(Content):
    """A paragraph's direct formatting, in points; `line` is a multiple of single spacing."""

    _: KW_ONLY
    align: Align | None = None
    before: float | None = None
    after: float | None = None
    line: float | None = None
    indent: float | None = None
    first_line: float | None = None


@dataclass(frozen=True)
class Style(Content):
    """Alters a Word paragraph style, or adds one based on Body Text. The text of `look` is not used."""

    name: str
    look: Run
    layout: Layout | None = None
    new_page: bool = False


@dataclass(frozen=True)
class Title(Content):
    """The head of the first page, or with `cover` a page of its own."""

    text: Text
    subtitle: Text = ""
    _: KW_ONLY
    details: Sequence[Text] = ()
    cover: bool = False


@dataclass(frozen=True)
class Heading(Content):
    text: Text
    level: Literal[1, 2, 3] = 1
    layout: Layout | None = None


@dataclass(frozen=True)
class Paragraph(Content):
    text: Text
    layout: Layout | None = None
    style: str = "Body Text"  # In Word.


@dataclass(frozen=True)
class Bullets(Content):
    """A list. An item that is itself `Bullets` nests under the item before it."""

    items: Sequence["Text | Bullets"]
    numbered: bool = False

    def _validate(self) -> None:
        self._require(isinstance(self.items, tuple), "give a sequence of items.")
        self._require(self._depth() <= 3, "lists nest three deep at most.")

    def _depth(self) -> int:
        return 1 + max((item._depth() for item in self.items if isinstance(item, Bullets)), default=0)


@dataclass(frozen=True)
class Table(Content):
    """Cells are formatted text. `merges` are (top, left, bottom, right), with the header as row 0."""

    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    _: KW_ONLY
    caption: str = ""
    total: bool = False  # The last row is one.
    widths: Sequence[float] = ()
    merges: Sequence[tuple[int, int, int, int]] = ()
    style: Literal["House Table", "Table Grid"] = "House Table"  # In Word.

    @property
    def grid(self) -> list[Sequence[Text]]:
        return [self.header, *self.rows] if self.header else list(self.rows)

    def column_widths(self, total: float) -> list[float]:
        columns = zip(*self.grid, strict=True)
        natural = [min(max(text_width(bare(cell)) for cell in column), 36) + 5 for column in columns]
        return shares(self.widths or natural, total)

    def numeric_columns(self) -> set[int]:
        filled = [
            [text for cell in column if (text := bare(cell))] for column in zip(*self.rows, strict=True)
        ]
        return {
            x for x, texts in enumerate(filled) if x and texts and all(as_number(t, "en") for t in texts[:20])
        }

    def _validate(self) -> None:
        lengths = {len(row) for row in self.grid} | ({len(self.widths)} - {0})
        self._require(
            self.grid and len(lengths) == 1, "the header, the rows and the widths differ in length."
        )
        cells = [cell for row in self.grid for cell in row]
        self._require(all(isinstance(c, str | tuple | Content) for c in cells), "write each number as text.")


@dataclass(frozen=True)
class Figure(Content):
    """A picture. `width` is a share of the text's width; a tall picture shrinks to fit the page."""

    picture: Chart | Scan | Screenshot | Sketch
    caption: str = ""
    width: float = 0.9

    def png(self, theme: Theme) -> bytes:
        return self.picture.render(theme) if isinstance(self.picture, Chart) else self.picture.render()


@dataclass(frozen=True)
class Contents(Content):
    """A live table of contents, of the headings down to `depth`."""

    depth: Literal[1, 2, 3] = 2


@dataclass(frozen=True)
class PageBreak(Content):
    pass


Block = str | Title | Heading | Paragraph | Bullets | Table | Figure | Chart | Contents | PageBreak
