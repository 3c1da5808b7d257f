"""Bookmarks, numbered captions and the fields that point at them."""

from collections import Counter
from typing import Any

from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import enclosing, every, make, put
from deskwork.apps.word.runs import Field, all_fields, field_runs, new_run, own_runs, set_result, text_of
from deskwork.documents.build import Report
from deskwork.documents.docx.markup import W, value
from deskwork.world import ToolError

_PLAIN_SWITCHES = {"\\*", "ARABIC", "MERGEFORMAT"}
_LABELS = {"Figure": ("figure", "fig", "рис", "图"), "Table": ("tab", "таб", "表")}


def bookmark(file: WordFile, first: Any, last: Any, prefix: str) -> str:
    """Marks the nodes from `first` to `last`, unless such a mark begins there already."""
    before = first.getprevious()
    if before is not None and before.tag == W + "bookmarkStart":
        name = value(before, "name") or ""
        if name.startswith(prefix):
            return name
    key = next(file.ids)
    first.addprevious(make("bookmarkStart", id=key, name=f"{prefix}{key:09}"))
    last.addnext(make("bookmarkEnd", id=key))
    return f"{prefix}{key:09}"


def target(file: WordFile, number: int) -> tuple[str, str]:
    """A bookmark on a paragraph, or on a caption's label and number, and the text under it."""
    paragraph = file.block(number, "p")
    runs = own_runs(paragraph)
    if counter := next((field for field in all_fields(paragraph) if _sequence(field) and field.runs), None):
        runs = runs[: runs.index(counter.runs[-1]) + 1] if counter.runs[-1] in runs else runs
    if not text_of(*runs):
        raise ToolError(f"Block {number} has no text to refer to.")
    return bookmark(file, _outermost(runs[0]), _outermost(runs[-1]), "_Ref"), text_of(*runs)


def caption_start(file: WordFile, kind: str) -> Any:
    """A caption with its label and a live number, to which its words can be added."""
    words = Report([], lang=file.ctx.language.code)
    in_use = (name for field in all_fields(file.body) if (name := _sequence(field)))
    label = next((name for name in in_use if name.lower().startswith(_LABELS[kind])), words.word(kind))
    number = field_runs(rf"SEQ {label} \* ARABIC", "1")
    paragraph = make("p", new_run(f"{label} "), *number, new_run(words.word("dash")))
    put(paragraph, "pPr/pStyle", val=file.styles.key("caption"))
    if kind == "Table":
        put(paragraph, "pPr/keepNext")
    else:
        put(paragraph, "pPr/jc", val="center")
    return paragraph


def has_caption(nodes: list[Any]) -> bool:
    return any(_sequence(field) for node in nodes for field in all_fields(node))


def renumber(file: WordFile) -> None:
    """Brings caption numbers and the references to them up to date, as Word does on F9."""
    found = [field for p in every(file.body, "p") for field in all_fields(p) if _is_in(field, p)]
    # A count that restarts, or is not in digits, is left to Word.
    special = {_sequence(field) for field in found if set(field.code.upper().split()[2:]) - _PLAIN_SWITCHES}
    counts: Counter[str] = Counter()
    moved: dict[str, tuple[str, str]] = {}
    for field in found:
        if (name := _sequence(field)) and name not in special:
            counts[name] += 1
            old, new = text_of(*field.runs), str(counts[name])
            if old and old != new:
                set_result(field, new)
                marks = every(enclosing(field.runs[0], "p"), "bookmarkStart")
                moved |= {value(mark, "name") or "": (old, new) for mark in marks}
    for field in found:
        words = field.code.split()
        if len(words) > 1 and words[0].upper() == "REF" and words[1] in moved:
            set_result(field, text_of(*field.runs).replace(*moved[words[1]], 1))


def _is_in(field: Field, paragraph: Any) -> bool:
    """Directly, and not in a text box of it or in such a box's second copy."""
    if not field.runs or next(paragraph.iterancestors("{*}Fallback"), None) is not None:
        return False
    return enclosing(field.runs[0], "p") is paragraph


def _sequence(field: Field) -> str:
    words = field.code.split()
    return words[1] if len(words) > 1 and words[0].upper() == "SEQ" else ""


def _outermost(run: Any) -> Any:
    while run.getparent().tag != W + "p":
        run = run.getparent()
    return run
