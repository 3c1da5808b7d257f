"""A program's window with a form in it, for a screen recording, and reading it back from a frame."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from deskwork.documents.build import Run, Shape, Sketch

_BUTTONS_TOP, _BAR = 440, "2B4C6F"


@dataclass(frozen=True)
class Screen:
    """Up to three fields and four buttons. A yellow dot marks the button that is `pressed`."""

    program: str
    heading: str
    fields: Mapping[str, int] = field(default_factory=dict)
    buttons: Sequence[str] = ()
    pressed: str = ""

    def sketch(self) -> Sketch:
        return Sketch(list(self._shapes()))

    @classmethod
    def read(cls, scene: Any) -> "Screen":
        """From a scene that `agent.watch` gave."""
        _, program, heading, *shapes = scene["shapes"]
        texts = [shape["text"] for shape in shapes if shape["box"][1] < _BUTTONS_TOP]
        buttons = [shape["text"] for shape in shapes if shape["box"][1] == _BUTTONS_TOP]
        pressed = (shapes[n - 1]["text"] for n, shape in enumerate(shapes) if shape["kind"] == "oval")
        fields = dict(zip(texts[::2], map(int, texts[1::2]), strict=True))
        return cls(program["text"], heading["text"], fields, buttons, "".join(pressed))

    def _shapes(self) -> Iterator[Shape]:
        yield Shape("", (0, 0, 960, 540), kind="text", fill="F1F3F5")
        yield Shape(Run(self.program, size=18, bold=True), (0, 0, 960, 48), kind="text", fill=_BAR)
        yield Shape(Run(self.heading, size=28, bold=True), (60, 76, 840, 50), kind="text")
        for row, (name, value) in enumerate(self.fields.items()):
            yield Shape(Run(name, size=20), (60, 170 + 76 * row, 400, 46), kind="text")
            yield Shape(Run(str(value), size=20), (470, 170 + 76 * row, 180, 46), kind="rectangle")
        for column, label in enumerate(self.buttons):
            yield Shape(label, (40 + 225 * column, _BUTTONS_TOP, 205, 46), fill=_BAR)
            if label == self.pressed:
                yield Shape("", (128 + 225 * column, _BUTTONS_TOP + 34, 28, 28), kind="oval", fill="FFD400")
