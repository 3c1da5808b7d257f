"""Server-sent events, from chunks that may split them anywhere."""


class EventParser:
    """Unlike aiohttp's line reader it takes a line of any length."""

    def __init__(self) -> None:
        self._rest = b""
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> list[bytes]:
        """The data of each event that `chunk` completes. Comments yield nothing."""
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        events = []
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line[5:].strip())
            elif line.startswith(b"error:"):  # llama.cpp
                events.append(b'{"error":%b}' % line[6:])
            elif not line.strip():
                events.append(b"\n".join(self._data).strip())
                self._data.clear()
        return [event for event in events if event]
