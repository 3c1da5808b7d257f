"""The kinds of question, and which answers each takes."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import Field, WithJsonSchema, model_validator

from deskwork.apps.files.arguments import Argument, XmlLine, XmlText
from deskwork.language.folding import fold
from deskwork.world import Row, ToolError

MAX_QUESTIONS = 25
MAX_OPTIONS = 50
MAX_ANSWER = 4000
MAX_NUMBER = 10**12

Kind = Literal["text", "choice", "choices", "scale", "number", "date"]
Number = Annotated[int, Field(ge=1, le=MAX_QUESTIONS, description="The question's number, from 1.")]
Options = Annotated[Sequence[XmlLine], Field(max_length=MAX_OPTIONS)]
Bound = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Value = str | int | float | list[str]

_ANY_ANSWER = [{"type": "string"}, {"type": "number"}, {"type": "array", "items": {"type": "string"}}]


class Question(Argument):
    text: XmlLine
    kind: Annotated[Kind, Field(description="`choice` takes one of the options, and `choices` several.")]
    required: bool = False
    options: Options = ()
    low: Annotated[Bound | None, Field(description="For a number, or a scale (by default 1).")] = None
    high: Annotated[Bound | None, Field(description="For a number, or a scale (by default 5).")] = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        self.text, self.options = self.text.strip(), [option.strip() for option in self.options]
        if not self.text or not all(self.options):
            raise ValueError("a question and each of its options need some text")
        if len(set(map(fold, self.options))) < len(self.options):
            raise ValueError("no two options may be the same")
        if len(self.options) < 2 if self.kind in ("choice", "choices") else self.options:
            raise ValueError("`choice` and `choices` need at least two options, and other kinds take none")
        if self.kind == "scale":
            self.low, self.high = 1 if self.low is None else self.low, 5 if self.high is None else self.high
            if not 0 <= self.low < self.high <= 10:
                raise ValueError("a scale runs upwards, within 0 to 10")
        elif self.kind != "number" and (self.low, self.high) != (None, None):
            raise ValueError("only a scale or a number takes `low` and `high`")
        elif self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError("`low` must not be above `high`")
        return self

    def stored(self) -> Row:
        return {name: value for name, value in vars(self).items() if value not in (None, [])}


class Answer(Argument):
    question: Number
    value: Annotated[XmlText | Options, WithJsonSchema({"anyOf": _ANY_ANSWER})]


def accepted(question: Row, number: int, value: Any) -> Value:
    """An answer as it is kept: options as the form spells and orders them, and a date as ISO text."""
    kind, several = question["kind"], not isinstance(value, str | int | float | date)
    with suppress(ValueError):
        if kind == "choices":
            picked = {_option(question, each) for each in (value if several else [value])}
            return [option for option in question["options"] if option in picked]
        if not several:
            return _single(question, str(value).strip())
    raise ToolError(f"Question {number} ({question['text']}) takes {_wanted(question)}.")


def _single(question: Row, text: str) -> Value:
    match question["kind"]:
        case "choice":
            return _option(question, text)
        case "date":
            return date.fromisoformat(text).isoformat()
        case "text" if len(text) <= MAX_ANSWER:
            return text
        case "number" | "scale" if _bounds(question)[0] <= (number := float(text)) <= _bounds(question)[1]:
            if number.is_integer():
                return int(number)
            if question["kind"] == "number":
                return number
    raise ValueError(text)


def _option(question: Row, text: str) -> str:
    return str(question["options"][[fold(option) for option in question["options"]].index(fold(text))])


def _bounds(question: Row) -> tuple[int, int]:
    return question.get("low", -MAX_NUMBER), question.get("high", MAX_NUMBER)


def _wanted(question: Row) -> str:
    options, (low, high) = "; ".join(question.get("options", ())), _bounds(question)
    return {
        "text": f"a text of up to {MAX_ANSWER:,} characters",
        "choice": f"one of: {options}",
        "choices": f"a list of any of: {options}",
        "scale": f"a whole number from {low} to {high}",
        "number": f"a number from {low:,} to {high:,}",
        "date": "a date written like 2026-06-15",
    }[question["kind"]]
