"""A 16:9 presentation, described."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from deskwork.documents.build.blocks import Bullets, Figure, Table
from deskwork.documents.build.content import Content
from deskwork.documents.build.pictures import Chart
from deskwork.documents.build.sketch import Connector, Shape, joins_only
from deskwork.documents.build.text import Text
from deskwork.documents.build.themes import HARBOUR, Theme
from deskwork.language.codes import Lang


@dataclass(frozen=True)
class Slide(Content):
    """One part of `body` fills the slide, and two stand side by side."""

    title: Text
    body: Sequence[Bullets | Table | Chart | Figure] = ()
    _: KW_ONLY
    shapes: Sequence[Shape] = ()
    connectors: Sequence[Connector] = ()
    notes: str = ""
    hidden: bool = False

    def _validate(self) -> None:
        fits = isinstance(self.body, tuple) and len(self.body) <= 2
        self._require(fits, "the body is a sequence of two parts at most.")
        self._require(
            joins_only(self.connectors, self.shapes), "a connector names a shape that is not there."
        )


@dataclass(frozen=True)
class TitleSlide(Content):
    """The opening slide, or with `section` a divider."""

    title: Text
    subtitle: Text = ""
    _: KW_ONLY
    section: bool = False
    notes: str = ""


@dataclass(frozen=True)
class Deck(Content):
    slides: Sequence[Slide | TitleSlide]
    _: KW_ONLY
    lang: Lang = "en"
    theme: Theme = HARBOUR
    footer: str = ""
    author: str = ""

    def render(self) -> bytes:
        from deskwork.documents.build.pptx_writer import write_deck

        return write_deck(self)
