"""Values on their way into and out of SQLite."""

import base64
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import orjson

Decoder = Callable[[Any], Any]
Layout = tuple[tuple[str, str], ...]
"""Each column's name and declared type."""
Reader = Callable[[Iterable[Sequence[Any]]], list[dict[str, Any]]]

_AS_THEY_ARE = frozenset([str, int, bool, float, type(None)])


def stored(value: object) -> Any:
    if type(value) in _AS_THEY_ARE:
        return value
    match value:
        case datetime():
            if value.tzinfo is None:
                raise ValueError("a stored time needs its zone")
            return value.astimezone(UTC).isoformat(timespec="seconds")  # UTC sorts as text.
        case date():
            return value.isoformat()
        case list() | tuple() | dict():
            return orjson.dumps(value).decode()
    return value


@cache
def python_decoders(zone: ZoneInfo) -> dict[str, Decoder]:
    """By declared type, for apps. Times come back in the company's zone."""
    return {
        # Episodes read the same rows of the base world again and again.
        "TIMESTAMP": lru_cache(4096)(lambda text: datetime.fromisoformat(text).astimezone(zone)),
        "DATE": date.fromisoformat,
        "BOOLEAN": bool,
        "JSON": orjson.loads,
    }


def json_decoders(zone: ZoneInfo) -> dict[str, Decoder]:
    """By declared type, for the journal."""
    return {
        "TIMESTAMP": lambda text: datetime.fromisoformat(text).astimezone(zone).isoformat(),
        "BOOLEAN": bool,
        "JSON": orjson.loads,
        "BLOB": lambda data: base64.b64encode(data).decode(),
    }


@lru_cache(2048)
def reader(layout: Layout, decoding: Callable[[ZoneInfo], dict[str, Decoder]], zone: ZoneInfo) -> Reader:
    """Turns stored records into rows. Compiled as a dataclass's methods are, since loops are slower."""
    decoders = decoding(zone)
    variables = "".join(f"v{place}, " for place in range(len(layout)))
    items = ", ".join(
        f"{name!r}: None if v{place} is None else {kind}(v{place})"
        if kind in decoders
        else f"{name!r}: v{place}"
        for place, (name, kind) in enumerate(layout)
    )
    compiled: Reader = eval(f"lambda records: [{{{items}}} for ({variables}) in records]", dict(decoders))
    return compiled


def from_json(value: Any, declared_type: str) -> object:
    """A journal's value, ready to be stored again."""
    if value is not None and declared_type == "TIMESTAMP":
        return datetime.fromisoformat(value)
    return base64.b64decode(value) if value is not None and declared_type == "BLOB" else value
