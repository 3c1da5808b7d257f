"""Tool schemas in the plain form that every server accepts."""

from collections.abc import Mapping
from typing import Any

from deskwork.models.messages import Json

_HOLD_SCHEMAS = {"items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"}
_NAME_SCHEMAS = {"properties", "patternProperties"}
_DROPPED = {"$ref", "$defs", "definitions", "$schema"}


def plain_schema(parameters: Mapping[str, Any]) -> Json:
    """An object schema with no `$ref`, in which every array has `items`."""
    return {"type": "object", "properties": {}, **_inline(parameters, parameters, ("#",))}


def _inline(schema: Any, root: Mapping[str, Any], open_refs: tuple[str, ...]) -> Any:
    if isinstance(schema, list):
        return [_inline(item, root, open_refs) for item in schema]
    if not isinstance(schema, Mapping):
        return schema
    plain: Json = {}
    if ref := schema.get("$ref"):
        # A type that contains itself is cut off where it recurs.
        plain |= (
            {"type": "object"} if ref in open_refs else _inline(_target(ref, root), root, (*open_refs, ref))
        )
    for key, value in schema.items():
        if key in _NAME_SCHEMAS:
            plain[key] = {name: _inline(item, root, open_refs) for name, item in value.items()}
        elif key not in _DROPPED:
            plain[key] = _inline(value, root, open_refs) if key in _HOLD_SCHEMAS else value
    if "array" in plain.get("type", ()):
        plain.setdefault("items", {})
    return plain


def _target(ref: str, root: Mapping[str, Any]) -> Mapping[str, Any]:
    target: Any = root
    for step in ref.removeprefix("#/").split("/"):
        target = (
            target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, Mapping) else None
        )
    return target if isinstance(target, Mapping) else {}
