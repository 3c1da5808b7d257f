"""Plain text, a paragraph to a line. In Markdown, headings, list items and tables are known as such."""

import re
from pathlib import PurePosixPath

from deskwork.documents.document import Document
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Element, Source
from deskwork.documents.outline import place_under_headings
from deskwork.documents.plain.encoding import decode

MAX_PIECES = 500_000

_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_ITEM = re.compile(r" *([-*+]|\d{1,9}[.)])\s+(.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_CELL_EDGE = re.compile(r"(?<!\\)\|")


def read_prose(data: bytes, path: PurePosixPath) -> Document:
    text, root = decode(data), Element("document")
    lines = text.splitlines()
    if len(lines) + text.count("|") > MAX_PIECES:
        raise Flaw(f"has more than {MAX_PIECES:,} lines and table cells")
    if path.suffix.lower() in (".md", ".markdown"):
        _add_markdown(root, lines)
    else:
        for number, line in enumerate(lines, 1):
            if line.strip():
                root.add("paragraph", Source("", number), line, role="body")
    return Document("text", root)


def _add_markdown(root: Element, lines: list[str]) -> None:
    table, fenced = None, False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        source = Source("", number)
        if "|" not in line:
            table = None
        elif table is None and not fenced and _TABLE_RULE.fullmatch(following):
            table = root.add("table", source, "", {"rows": 0, "header_rows": 1})
        if line.lstrip().startswith("```"):
            fenced = not fenced
        elif table:
            if number - 1 != table.source.position:
                _add_row(table, line, source)
        elif not fenced and (heading := _HEADING.match(line)):
            root.add("paragraph", source, heading[2].strip(), {"level": len(heading[1])}, role="heading")
        elif not fenced and (item := _ITEM.match(line)):
            props = {"list": "decimal" if item[1][0].isdigit() else "bullet", "label": item[1]}
            root.add("paragraph", source, item[2], props, role="list_item")
        elif line.strip():
            root.add("paragraph", source, line, role="body")
    place_under_headings(root)


def _add_row(table: Element, line: str, source: Source) -> None:
    fields = _CELL_EDGE.split(line.strip().removeprefix("|").removesuffix("|"))
    table.props["rows"] += 1
    table.props.setdefault("columns", len(fields))
    for column, field in enumerate(fields, 1):
        cell = table.add_cell(source, table.props["rows"], column, {})
        cell.text = field.strip().replace("\\|", "|")
        cell.value = cell.text or None
