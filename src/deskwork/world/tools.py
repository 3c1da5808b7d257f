"""A tool is one typed function. Its signature and docstring are all its documentation."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Any, get_args, get_type_hints

import docstring_parser
import orjson
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model
from pydantic_core import to_jsonable_python

from deskwork.config.content import Part, Picture
from deskwork.config.errors import AuthoringError, ToolError, did_you_mean
from deskwork.config.jsontext import dumps
from deskwork.world.schemas import Schema, plain_schema

MAX_STRING = 5_000_000
_ARGUMENTS = ConfigDict(
    extra="forbid", str_max_length=MAX_STRING, allow_inf_nan=False, coerce_numbers_to_str=True
)


@dataclass(frozen=True)
class Result:
    """What a tool gave: JSON-ready data, and any pictures."""

    data: Any
    pictures: tuple[Picture, ...] = ()

    @property
    def parts(self) -> tuple[Part, ...]:
        return (self.data if isinstance(self.data, str) else dumps(self.data).decode(), *self.pictures)


class Tool:
    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        admit: Callable[[Any], None] = lambda context: None,
        *,
        writes: bool,
        slow: bool,
        group: str = "",
    ) -> None:
        self.name = name
        self.group = group
        self.writes = writes
        self.slow = slow
        """It works on files, runs code or waits: off the event loop, and outside any transaction."""
        self._function = function
        self._admit = admit

    def __repr__(self) -> str:
        return f"<Tool {self.name}>"

    @cached_property
    def description(self) -> str:
        paragraphs = (inspect.getdoc(self._function) or "").partition("\nArgs:")[0].split("\n\n")
        if not paragraphs[0]:
            raise AuthoringError(f"The tool {self.name} needs a docstring.")
        return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs).strip()

    @cached_property
    def parameters(self) -> Schema:
        schema = plain_schema(self._arguments.model_json_schema())
        for described in docstring_parser.google.parse(inspect.getdoc(self._function) or "").params:
            if described.arg_name not in schema["properties"]:
                raise AuthoringError(f"{self.name} describes {described.arg_name!r} but does not take it.")
            description = " ".join((described.description or "").split())
            schema["properties"][described.arg_name]["description"] = description
        return schema

    @cached_property
    def returns(self) -> Schema:
        returned = get_type_hints(self._function, include_extras=True)["return"]
        adapter = TypeAdapter[Any](Any if returned is Result else returned)
        return plain_schema(adapter.json_schema(mode="serialization"), keep_null=True)

    @cached_property
    def dated(self) -> set[str]:
        """The arguments that take a day or a moment."""
        types = get_type_hints(self._function)
        return {name for name, kind in types.items() if {kind, *get_args(kind)} & {date, datetime}}

    def run(self, context: object, arguments: Mapping[str, Any]) -> Result:
        self._admit(context)
        return self.run_signed_in(context, arguments)

    def run_signed_in(self, context: object, arguments: Mapping[str, Any]) -> Result:
        value = self._function(context, **self.checked(arguments))
        return value if isinstance(value, Result) else Result(to_jsonable_python(value))

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        types = get_type_hints(self._function, include_extras=True)
        _, *parameters = inspect.signature(self._function).parameters.values()
        fields: dict[str, Any] = {
            parameter.name: (types[parameter.name], ... if default is parameter.empty else default)
            for parameter in parameters
            for default in [parameter.default]
        }
        return create_model(self.name, __config__=_ARGUMENTS, **fields)

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments as the function takes them. Wrong ones are refused."""
        properties = self.parameters["properties"]
        # Some clients send null for what they mean to leave out.
        passed = {
            name: _unquoted(value, properties.get(name, {}))
            for name, value in arguments.items()
            if value is not None or name not in properties
        }
        try:
            return vars(self._arguments.model_validate(passed))
        except ValidationError as error:
            problems = " ".join(self._explain(problem) for problem in error.errors()[:5])
            raise ToolError(f"Wrong arguments for {self.name}. {problems}") from None

    def _explain(self, problem: Mapping[str, Any]) -> str:
        where = ".".join(map(str, problem["loc"]))[:80]
        if problem["type"] == "missing":
            return f"`{where}` is required."
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            known = self.parameters["properties"]
            takes = ", ".join(known) or "nothing"
            return f"There is no `{where}`.{did_you_mean(where, known)} It takes: {takes}."
        found = dumps(problem["input"]).decode()[:80]
        return f"`{where}`: {problem['msg'].removeprefix('Value error, ')} (got {found})."


def _unquoted(value: Any, schema: Schema) -> Any:
    """Some servers send a list or an object as a string of JSON."""
    if isinstance(value, str) and schema.get("type") in ("array", "object"):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value
