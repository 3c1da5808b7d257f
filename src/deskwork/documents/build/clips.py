"""A short video and a sound, described."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwork.documents.build.content import Content
from deskwork.documents.build.sketch import Sketch


@dataclass(frozen=True)
class Video(Content):
    """A silent AVI of still scenes, each with the whole seconds that it lasts. A frame lasts a second."""

    scenes: Sequence[tuple[Sketch, int]]

    def render(self) -> bytes:
        from deskwork.documents.build.clip_writer import write_video

        return write_video(self)

    @property
    def legible(self) -> str:
        """What a reader sees on each frame, with a form feed between frames."""
        return "\f".join(text for sketch, seconds in self.scenes for text in [sketch.legible] * seconds)

    def _validate(self) -> None:
        lengths = [seconds for _, seconds in self.scenes]
        self._require(lengths and min(lengths) >= 1, "it needs scenes, each of a second or more.")


@dataclass(frozen=True)
class Sound(Content):
    """A WAV of soft tones, which stands in for speech. Another seed gives other tones."""

    seconds: float
    seed: int = 0

    def render(self) -> bytes:
        from deskwork.documents.build.clip_writer import write_sound

        return write_sound(self)

    def _validate(self) -> None:
        self._require(self.seconds > 0, "it needs a length.")
