"""Reading the JSON that a server sends, whatever a model put in it."""

import json
import math
from typing import Any

import orjson

from deskwork.models.messages import Json

_MAX_DEPTH = 48


def load_json(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except ValueError:
        return json.loads(data.decode(errors="replace"), strict=False)


def well_formed(text: str) -> str:
    """Join the surrogate pairs that a stream split, and replace lone halves."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_arguments(raw: object) -> tuple[Json, str | None]:
    """A call's arguments, or else `{}` and the text that was not a JSON object."""
    text = well_formed(raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False))
    # Some servers pad a call that has no arguments, or open every call with an empty object.
    meant = text.strip().removesuffix('""').removeprefix("{}").strip()
    if meant in ("", "{}", "null"):
        return {}, None
    try:
        value = json.loads(meant, strict=False)
        if isinstance(value, str):  # encoded twice
            value = json.loads(value, strict=False)
        if isinstance(value, dict):
            return _checked(value, _MAX_DEPTH), None
    except (ValueError, RecursionError):
        pass
    return {}, text


def _checked(value: Any, depth: int) -> Any:
    if depth < 0 or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("no server would take this back")
    if isinstance(value, dict):
        return {well_formed(key): _checked(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_checked(item, depth - 1) for item in value]
    return well_formed(value) if isinstance(value, str) else value
