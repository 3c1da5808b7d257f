"""Tools' documentation in each form that a reader or a protocol takes."""

from collections.abc import Sequence

from deskwork.config.jsontext import dumps
from deskwork.config.release import __version__
from deskwork.world.app import App
from deskwork.world.schemas import Schema
from deskwork.world.tools import Tool


def openai(tools: Sequence[Tool]) -> list[Schema]:
    return [
        {
            "type": "function",
            "function": {"name": t.name, "description": t.description, "parameters": t.parameters},
        }
        for t in tools
    ]


def mcp(tools: Sequence[Tool]) -> Schema:
    """The result of `tools/list`."""
    return {
        "tools": [
            {
                "name": tool.name,
                "description": tool.description,
                "inputSchema": tool.parameters,
                "annotations": {"readOnlyHint": not tool.writes, "openWorldHint": False},
            }
            for tool in tools
        ]
    }


def openapi(tools: Sequence[Tool]) -> Schema:
    refusal = {"type": "object", "properties": {"error": {"type": "string"}}, "required": ["error"]}

    def operation(tool: Tool) -> Schema:
        return {
            "operationId": tool.name,
            "description": tool.description,
            "tags": [tool.name.partition("_")[0]],
            "requestBody": {"required": True, "content": {"application/json": {"schema": tool.parameters}}},
            "responses": {
                "200": {
                    "description": "The result.",
                    "content": {"application/json": {"schema": tool.returns}},
                },
                "4XX": {
                    "description": "Refused. Nothing changed.",
                    "content": {"application/json": {"schema": refusal}},
                },
            },
        }

    return {
        "openapi": "3.1.0",
        "info": {"title": "Deskwork tools", "version": __version__},
        "paths": {f"/tools/{tool.name}": {"post": operation(tool)} for tool in tools},
    }


def markdown(apps: Sequence[App]) -> str:
    return "\n\n".join(
        part for app in apps for part in (f"# {app.name}", app.description, *map(_tool_page, app.tools))
    )


def _tool_page(tool: Tool) -> str:
    notes = ", ".join(filter(None, ["writes" if tool.writes else "", tool.group and f"group {tool.group}"]))
    lines = [f"## {tool.name}{notes and f' ({notes})'}", "", tool.description, ""]
    for name, schema in tool.parameters["properties"].items():
        need = "required" if name in tool.parameters.get("required", ()) else "optional"
        need = f"default {dumps(schema['default']).decode()}" if "default" in schema else need
        lines.append(f"- `{name}` ({_shape(schema)}, {need}) {schema.get('description', '')}".rstrip())
    return "\n".join([*lines, *([""] if lines[-1] else []), f"Returns: `{_shape(tool.returns)}`"])


def _shape(schema: Schema) -> str:
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(map(_shape, schema["anyOf"]))
    if "properties" in schema:
        fields = schema["properties"].items()
        nested = {name for name, field in fields if "properties" in field.get("items", field)}
        return "{" + ", ".join(f"{name}: {_shape(f)}" if name in nested else name for name, f in fields) + "}"
    return (
        f"[{_shape(schema['items'])}]"
        if "items" in schema
        else str(schema.get("format") or schema.get("type", "any"))
    )
