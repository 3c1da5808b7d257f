"""Reads the clips that need no codec: Motion JPEG in AVI, and WAV."""

from collections.abc import Iterator
from dataclasses import dataclass
from struct import unpack_from

from deskwork.documents.errors import Flaw

MAX_CHUNKS = 200_000


@dataclass(frozen=True)
class Clip:
    seconds: float
    frames: tuple[memoryview, ...] = ()
    """JPEG pictures, evenly spread over its length. A sound has none."""

    def frame_at(self, second: float) -> int:
        """Counted from 0."""
        return min(int(second * len(self.frames) / self.seconds + 1e-6), len(self.frames) - 1)


def read_clip(data: bytes) -> Clip:
    if data[:4] != b"RIFF" or data[8:12] not in (b"AVI ", b"WAVE"):
        raise Flaw("is not an AVI video or a WAV sound")
    chunks = list(_chunks(memoryview(data)))
    clip = _sound(dict(chunks)) if data[8:12] == b"WAVE" else _video(chunks)
    if not clip.seconds:
        raise Flaw("is empty or damaged")
    return clip


def _sound(chunks: dict[bytes, memoryview]) -> Clip:
    layout = chunks.get(b"fmt ", b"")
    bytes_a_second = unpack_from("<I", layout, 8)[0] if len(layout) >= 12 else 0
    return Clip(bytes_a_second and len(chunks.get(b"data", b"")) / bytes_a_second)


def _video(chunks: list[tuple[bytes, memoryview]]) -> Clip:
    headers = (
        body for name, body in chunks if name == b"strh" and bytes(body[:4]) == b"vids" and len(body) >= 28
    )
    scale, rate = next((unpack_from("<2I", header, 20) for header in headers), (0, 0))
    frames: list[memoryview] = []
    for name, body in chunks:
        if name.endswith((b"dc", b"db")):
            frames += [body] if body else frames[-1:]  # An empty frame repeats the last.
    if frames and bytes(frames[0][:2]) != b"\xff\xd8":
        raise Flaw("is not Motion JPEG, the only kind of video that can be shown here")
    return Clip(rate and len(frames) * scale / rate, tuple(frames))


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """A list is stepped into, so the chunks of every depth come in the file's order."""
    at = 0
    for _ in range(MAX_CHUNKS):
        if at + 8 > len(data):
            return
        name, size = unpack_from("<4sI", data, at)
        if name in (b"RIFF", b"LIST"):
            at += 12
        else:
            yield name, data[at + 8 : at + 8 + size]
            at += 8 + size + size % 2
    raise Flaw(f"has more than {MAX_CHUNKS:,} frames and other parts")
