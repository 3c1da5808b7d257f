"""JSON that can be written whatever an agent put into it."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from typing import Any

import orjson

MAX_DEPTH = 64


def dumps(value: object, *, indent: bool = False) -> bytes:
    option = orjson.OPT_INDENT_2 if indent else 0
    try:
        return orjson.dumps(value, default=_number, option=option)
    except orjson.JSONEncodeError:
        return orjson.dumps(_encodable(value, MAX_DEPTH), option=option)


def valid_text(text: str) -> str:
    """Replace lone surrogates, which no file or terminal can take."""
    return text.encode(errors="replace").decode()


def deeper_than(levels: int, value: object) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(deeper_than(levels - 1, item) for item in items)


def _number(value: object) -> float:
    if isinstance(value, Decimal):
        return float(value)
    raise TypeError


def _encodable(value: object, depth: int) -> Any:
    if depth == 0:
        return "…"
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {valid_text(str(key)): _encodable(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item, depth - 1) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value) if value.bit_length() < 4000 else "a huge number"
    if value is None or isinstance(value, int | float):
        return value
    return valid_text(str(value))
