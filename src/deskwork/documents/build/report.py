"""Documents that flow from page to page, described: the same blocks make a Word file or a PDF."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from deskwork.documents.build.blocks import Block, Figure, PageBreak, Style, Title
from deskwork.documents.build.content import Content
from deskwork.documents.build.pictures import Scan
from deskwork.documents.build.text import PAGE, Text, bare
from deskwork.documents.build.themes import HARBOUR, Theme
from deskwork.documents.threads import prepare_thread
from deskwork.language.codes import Lang

_WORDS = {
    "Contents": {"en": "Contents", "ru": "Содержание", "zh": "目录"},
    "Table": {"en": "Table", "ru": "Таблица", "zh": "表"},
    "Figure": {"en": "Figure", "ru": "Рисунок", "zh": "图"},
    "dash": {"en": ". ", "ru": " — ", "zh": " "},
}
MARGIN = 68  # Points, as are the sides of an A4 page.
_A4 = (595.3, 841.9)


@dataclass(frozen=True)
class Flow(Content):
    blocks: Sequence[Block]
    _: KW_ONLY
    lang: Lang = "en"
    theme: Theme = HARBOUR
    header: Text = ""
    footer: Text = PAGE
    landscape: bool = False
    author: str = ""

    @property
    def page_size(self) -> tuple[float, float]:
        return (_A4[1], _A4[0]) if self.landscape else _A4

    @property
    def title(self) -> str:
        return next((bare(block.text) for block in self.blocks if isinstance(block, Title)), "")

    @property
    def has_cover(self) -> bool:
        return any(isinstance(block, Title) and block.cover for block in self.blocks[:1])

    def word(self, key: str) -> str:
        return _WORDS[key][self.lang]

    def _validate(self) -> None:
        for block in self.blocks:
            self._require(isinstance(block, Block), f"{block!r} is no block. Wrap text in a Paragraph.")


@dataclass(frozen=True)
class Report(Flow):
    _: KW_ONLY
    styles: Sequence[Style] = ()
    side_margin: float = MARGIN

    def render(self) -> bytes:
        prepare_thread("docx", "pptx")
        from deskwork.documents.build.docx_writer import write_report

        return write_report(self)


@dataclass(frozen=True)
class Pdf(Flow):
    _: KW_ONLY
    notes: Sequence[tuple[int, str]] = ()
    """Sticky notes, each with its page."""

    @property
    def legible(self) -> str:
        """What a reader sees on its scans. Pages are counted by their breaks, and form feeds part them."""
        scans = [
            block.picture.legible if isinstance(block, Figure) and isinstance(block.picture, Scan) else ""
            for block in self.blocks
        ]
        breaks = ("\f" * isinstance(block, PageBreak) for block in self.blocks)
        return "".join(map(str.__add__, scans, breaks)) if any(scans) else ""

    def render(self) -> bytes:
        from deskwork.documents.build.pdf_writer import write_pdf

        return write_pdf(self)
