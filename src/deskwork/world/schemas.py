"""JSON Schemas in the plain form that every provider accepts."""

from typing import Any

Schema = dict[str, Any]

# A limit on length costs tokens in every request, and the rare call that meets it is told.
_NOISE = ("title", "$defs", "maxLength")


def plain_schema(schema: Schema, *, keep_null: bool = False) -> Schema:
    """Inline every `$ref`, and drop titles and the null branch of optional arguments."""
    definitions = schema.get("$defs", {})

    def simplify(node: Schema) -> Schema:
        node = {key: value for key, value in node.items() if key not in _NOISE}
        if "$ref" in node:
            return simplify(definitions[node.pop("$ref").rpartition("/")[2]] | node)
        if "anyOf" in node:
            branches = [
                simplify(branch) for branch in node.pop("anyOf") if keep_null or branch != {"type": "null"}
            ]
            node = (branches[0] if len(branches) == 1 else {"anyOf": branches}) | node
        if "const" in node:
            node["enum"] = [node.pop("const")]
        if node.get("default", True) in (None, "", [], ()):
            del node["default"]
        for key in ("items", "additionalProperties"):
            if isinstance(node.get(key), dict):
                node[key] = simplify(node[key])
        if "properties" in node:
            node["properties"] = {name: simplify(field) for name, field in node["properties"].items()}
        return node

    return simplify(schema)
