"""The argument types of the tools that write documents."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STRING = WithJsonSchema({"type": "string"})


def xml_safe(text: str) -> str:
    if found := _NOT_IN_XML.search(text):
        raise ValueError(f"holds the character U+{ord(found[0]):04X}, which a document cannot store")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _hex_color(text: str) -> str:
    if not re.fullmatch("#?[0-9A-Fa-f]{6}", text):
        raise ValueError("must be six hex digits, such as 1F4E79")
    return text.removeprefix("#").upper()


Color = Annotated[str, AfterValidator(_hex_color), WithJsonSchema({"type": "string", "examples": ["1F4E79"]})]
"""The agent gives `#1f4e79`, and the tool gets `1F4E79`."""
Paint = Annotated[Color | Literal["none"], WithJsonSchema({"type": "string", "description": "Hex, or none."})]
XmlLine = Annotated[str, Field(max_length=500), AfterValidator(xml_safe), _STRING]
XmlText = Annotated[str, Field(max_length=200_000), AfterValidator(xml_safe), _STRING]


class Argument(BaseModel):
    """An object among a tool's arguments, in which a misspelt field is refused."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
