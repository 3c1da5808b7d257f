"""What the tools take."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.editing.arguments import Number, TextFormat
from deskwork.apps.files.arguments import Argument, Color, Paint, XmlLine, XmlText

Position = Annotated[float, Field(ge=-4000, le=8000)]
Length = Annotated[float, Field(ge=1, le=8000)]
ShapeId = Annotated[int, Field(ge=0)]
ShapeIds = Annotated[Sequence[ShapeId], Field(max_length=500)]
ChartKind = Literal["column", "bar", "line", "pie", "doughnut", "area", "stacked_column", "stacked_bar"]
ShapeKind = Literal[
    "text",
    "rectangle",
    "rounded",
    "oval",
    "diamond",
    "triangle",
    "parallelogram",
    "cylinder",
    "chevron",
    "arrow",
]


class Box(Argument):
    x: Position
    y: Position
    width: Length
    height: Length


class NewSlide(Argument):
    layout: XmlLine | None = Field(None, description="By default, one that suits the title and bodies.")
    title: XmlText = ""
    bodies: Sequence[XmlText] = Field((), max_length=20, description="A text for each other placeholder.")
    notes: XmlText = ""


class TextEdit(Argument):
    slide: Number
    shape: ShapeId | None = Field(None, description="Leave out to set the speaker notes.")
    text: XmlText


class NewShape(Box):
    kind: ShapeKind = "text"
    text: XmlText = ""
    fill: Color | None = None
    line_color: Color | None = None
    size: float | None = Field(None, ge=1, le=400, description="Of the text.")
    color: Color | None = Field(None, description="Of the text.")


class Connection(Argument):
    start: ShapeId
    end: ShapeId
    elbow: bool = False
    dashed: bool = False
    arrow: Literal["end", "both", "none"] = "end"
    color: Color | None = None


class NewClip(Argument):
    slide: Number
    file: XmlLine
    box: Box | None = Field(
        None, description="By default a video goes where a picture would, and a sound's icon top right."
    )
    autoplay: bool = Field(False, description="Start with the slide, and not when it is clicked.")
    alt: XmlLine = ""


class Transition(Argument):
    slides: XmlLine = Field(description="Such as 3 or 3,5-9 or all.")
    effect: Literal["none", "fade", "push", "wipe", "cover", "split", "dissolve"] = "none"
    advance_after: float | None = Field(None, ge=0, le=86_000, description="Seconds. By default, never.")
    on_click: bool = Field(True, description="Whether a click also moves on.")


class Series(Argument):
    name: XmlLine
    values: Sequence[float | None] = Field(max_length=1000)
    color: Color | None = None


class ShapeFormat(TextFormat):
    list: Literal["bullet", "number", "none"] | None = None
    valign: Literal["top", "middle", "bottom"] | None = None
    fill: Paint | None = None
    line_color: Paint | None = None
    line_width: float | None = Field(None, ge=0, le=100)
    link: XmlLine | None = Field(None, description="https://…, #3 for slide 3, or an empty text for none.")
    alt: XmlLine | None = None


class Placing(Argument):
    shape: ShapeId
    x: Position | None = None
    y: Position | None = None
    width: Length | None = None
    height: Length | None = None
    rotation: float | None = Field(None, ge=-360, le=360)
    layer: Literal["front", "back"] | None = None
