"""The visible text of a paragraph, however it is cut into runs."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

from deskwork.apps.editing.markup import cuts_within
from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.word.nodes import enclosing, every, find, make
from deskwork.documents.docx.markup import W, is_on, value

_BREAKS = {"\t": "tab", "\n": "br"}
_CHARACTERS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "\u2011",
}


class Field(NamedTuple):
    code: str
    runs: list[Any]


def own_runs(paragraph: Any) -> list[Any]:
    """Not those that were deleted, nor those in its text boxes."""
    return [
        run for run in paragraph.iter(W + "r") if enclosing(run, "p", "del", "moveFrom", "rt") is paragraph
    ]


def text_of(*runs: Any) -> str:
    return "".join(_shown(node) for run in runs if not is_on(find(run, "rPr/vanish")) for node in run)


def paragraph_text(paragraph: Any) -> str:
    return text_of(*own_runs(paragraph))


def new_run(text: str, look: Any = None) -> Any:
    parts = filter(None, re.split("([\t\n])", text))
    return _holding([make(_BREAKS[part]) if part in _BREAKS else _text_node(part) for part in parts], look)


def field_runs(code: str, result: str, look: Any = None) -> list[Any]:
    return [*field_start(code, look), new_run(result, look), field_end(look)]


def field_start(code: str, look: Any = None) -> list[Any]:
    instruction = _text_node(f" {code} ", "instrText")
    steps = (make("fldChar", fldCharType="begin"), instruction, make("fldChar", fldCharType="separate"))
    return [_holding([step], look) for step in steps]


def field_end(look: Any = None) -> Any:
    return _holding([make("fldChar", fldCharType="end")], look)


def fields(runs: Sequence[Any]) -> Iterator[Field]:
    """The fields that begin and end within these runs."""
    begun: list[tuple[int, list[str]]] = []
    for index, run in enumerate(runs):
        for node in run.iterchildren(W + "fldChar", W + "instrText"):
            step = value(node, "fldCharType")
            if step == "begin":
                begun.append((index, []))
            elif begun and step is None:
                begun[-1][1].append(node.text or "")
            elif begun and step == "end":
                start, code = begun.pop()
                yield Field("".join(code).strip(), list(runs[start : index + 1]))


def all_fields(holder: Any) -> list[Field]:
    """Also those written as one element."""
    simple = (
        Field((value(node, "instr") or "").strip(), every(node, "r")) for node in every(holder, "fldSimple")
    )
    return [*fields([run for run in every(holder, "r") if enclosing(run, "del") is None]), *simple]


def set_result(field: Field, text: str) -> None:
    shown = [node for run in field.runs for node in run.findall(W + "t")]
    if shown:
        shown[0].getparent().replace(shown[0], _text_node(text))
        remove(*shown[1:])


def isolate(paragraph: Any, spans: Sequence[tuple[int, int]]) -> list[list[Any]]:
    """Splits runs so that each stretch of the text is whole runs that hold nothing else, and gives them."""
    cuts = sorted({offset for span in spans for offset in span})
    position, starts, runs = 0, [], []
    for run in own_runs(paragraph):
        if size := len(text_of(run)):
            for part in _split(run, cuts_within(cuts, position, size)):
                if size := len(text_of(part)):
                    starts.append(position)
                    runs.append(part)
                    position += size
    return [runs[bisect_left(starts, start) : bisect_left(starts, end)] for start, end in spans]


def _split(run: Any, cuts: list[int]) -> list[Any]:
    content = [node for node in run if node.tag != W + "rPr"]
    if not cuts and all(map(_shown, content)):
        return [run]
    parts, position = [], 0
    for node in content:
        size = len(_shown(node))
        edges = [0, *cuts_within(cuts, position, size), size]
        parts += [_text_node(node.text[a:b]) for a, b in pairwise(edges)] if len(edges) > 2 else [node]
        position += size
    runs = [_holding([part], find(run, "rPr")) for part in parts]
    add_after(run, runs)
    remove(run)
    return runs


def _holding(content: list[Any], look: Any) -> Any:
    return make("r", *([] if look is None else [deepcopy(look)]), *content)


def _text_node(text: str, tag: str = "t") -> Any:
    node = make(tag)
    node.text = text
    node.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return node


def _shown(node: Any) -> str:
    if node.tag == W + "t":
        return str(node.text or "")
    return "" if value(node, "type") in ("page", "column") else _CHARACTERS.get(node.tag, "")
