"""A formula as nested calls. Operators stay in a flat run, since the engine applies their precedence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskwork.documents.addresses import column_letters, column_number

_STRING = r'"(?:[^"]|"")*"'
_WORD = r"""[^\s!"#$%&'()*+,\-/:;<=>@\[\]^{}]"""
_SHEET = rf"(?:'(?:[^']|'')+'|(?:\[\d+\])?{_WORD}+(?::{_WORD}+)?|\[\d+\]|\#REF)!"
_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
_CELL = _COLUMN + _ROW
_BRACKETS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]"
_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<literal>{_STRING}|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![\w:!.]))
    | (?P<array>\{{(?:{_STRING}|[^"}}])*\}})
    | (?P<call>{_WORD}*)\(
    | (?P<sheet>(?!{_CELL}:){_SHEET})?(?:
        (?P<area>{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?!{_WORD}|[(\[!])
      | (?P<error>\#(?:REF!|N/A|NAME\?|DIV/0!|VALUE!|NUM!|NULL!|SPILL!|CALC!))
      | (?P<table>{_WORD}*{_BRACKETS})
      | (?P<name>{_WORD}+))
    | (?P<operator><>|<=|>=|[-+*/^&=<>%:@\#])
    | (?P<mark>[,)]))""",
    re.VERBOSE,
)
_COORDINATE = re.compile(f"{_COLUMN}|{_ROW}")
_PREFIXES = re.compile(r"^(?:_xl(?:fn|ws|pm|udf|eta)\.)+", re.IGNORECASE)


class Malformed(Exception):
    """Excel would not accept the formula."""


class Token(NamedTuple):
    kind: str
    text: str
    sheet: str = ""


class Call(NamedTuple):
    """A function's call or, with no name, a pair of brackets."""

    name: str
    arguments: list["Expression"]


Expression = list[Token | Call]


def tokens(formula: str) -> Iterator[Token]:
    text, position = formula.strip().removeprefix("="), 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if not match or not match.lastgroup:
            raise Malformed
        kind, position = match.lastgroup, match.end()
        word = _PREFIXES.sub("", match[kind]) if kind in ("call", "name") else match[kind]
        yield Token(kind, word, match["sheet"] or "")


def parse(formula: str) -> Expression:
    open_calls = [Call("", [[]])]
    for token in tokens(formula):
        arguments = open_calls[-1].arguments
        if token.kind == "call":
            open_calls.append(Call(token.text, [[]]))
            arguments[-1].append(open_calls[-1])
        elif token.kind != "mark":
            arguments[-1].append(token)
        elif token.text == ",":
            arguments.append([])
        elif len(open_calls) > 1:
            open_calls.pop()
        else:
            raise Malformed
    if len(open_calls) > 1 or len(open_calls[0].arguments) > 1:
        raise Malformed
    return open_calls[0].arguments[0]


def moved(formula: str, rows: int, columns: int) -> str:
    """The formula as it reads when copied this far down and to the right."""

    def move_coordinate(match: re.Match[str]) -> str:
        if match[0].startswith("$"):
            return match[0]
        if match[0].isdigit():
            return str(int(match[0]) + rows)
        return column_letters(column_number(match[0]) + columns)

    def move_token(match: re.Match[str]) -> str:
        if not match["area"]:
            return match[0]
        return match[0].removesuffix(match["area"]) + _COORDINATE.sub(move_coordinate, match["area"])

    return _TOKEN.sub(move_token, formula)


def canonical(formula: str) -> str:
    """One spelling for formulas that differ only in case, spaces, quoting or a program's prefixes."""
    try:
        spelt = "".join(_spelling(token) for token in tokens(formula))
    except Malformed:
        return formula
    return re.sub(r"\b(TRUE|FALSE)\(\)", r"\1", spelt)


def _spelling(token: Token) -> str:
    if token.text.startswith(('"', "{")):
        return token.text
    if token.kind == "literal":
        return repr(float(token.text))
    word = token.text.replace("[@", "[[#This Row],") if token.kind == "table" else token.text
    return (token.sheet.replace("'", "") + word).upper() + "(" * (token.kind == "call")
