"""A 16:9 presentation, described."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from deskwork.documents.build.blocks import Bullets, Figure, Table
from deskwork.documents.build.content import Content
from deskwork.documents.build.pictures import Chart
from deskwork.documents.build.sketch import Connector, Shape, joins_only
from deskwork.documents.build.text import Text
from deskwork.documents.build.themes import HARBOUR, Theme
from deskwork.documents.threads import prepare_thread
from deskwork.language.codes import Lang


@dataclass(frozen=True)
class Slide(Content):
    """One part of `body` fills the slide, and two stand side by side."""

    title: Text
    body: Sequence[Bullets | Table | Chart | Figure] = ()
    _: KW_ONLY
    shapes: Sequence[Shape] = ()
    connectors: Sequence[Connector] = ()
    groups: Sequence[Sequence[Shape]] = ()
    title_box: tuple[float, float, float, float] | None = None  # By default, where the layout has it.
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

    @property
    def legible_figures(self) -> dict[str, str]:
        """By each picture's name inside the file: a line for its sort, then what a reader sees on it."""
        parts = (part for slide in self.slides if isinstance(slide, Slide) for part in slide.body)
        pictures = (part.picture for part in parts if isinstance(part, Figure))
        sorts = {seen: seen.kind if isinstance(seen, Chart) else type(seen).__name__ for seen in pictures}
        return {f"image{n}.png": f"{sort}\n{seen.legible}" for n, (seen, sort) in enumerate(sorts.items(), 1)}

    def render(self) -> bytes:
        prepare_thread("pptx")
        from deskwork.documents.build.pptx_writer import write_deck

        return write_deck(self)
