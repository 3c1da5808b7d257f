"""What a call printed, kept in bounded memory."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Output:
    """Standard output and error in the order written, then any notes in square brackets."""

    text: str
    ok: bool


class Capture:
    """Keeps the two ends of a stream: the start says what was tried, and the end how it went."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._kept = bytearray()
        self._cut = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        excess = len(self._kept) - self._limit
        if excess > 0:
            middle = self._limit // 2
            del self._kept[middle : middle + excess]
            self._cut += excess

    def text(self, *notes: str) -> str:
        kept, middle = self._kept, self._limit // 2
        if self._cut:
            kept = (
                kept[:middle] + f"\n[{self._cut:,} bytes of output were cut here.]\n".encode() + kept[middle:]
            )
        # Databases and model providers refuse NUL.
        text = kept.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
        if notes and text and not text.endswith("\n"):
            text += "\n"
        return text + "".join(f"[{note}]\n" for note in notes)
