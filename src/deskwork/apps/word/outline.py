"""A document as numbered lines of text."""

from collections.abc import Iterator
from typing import Any

from deskwork.apps.editing.listing import PART_CHARACTERS, chart_data, formatting_of, stated, table_rows
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import enclosing, every
from deskwork.apps.word.review import KINDS, changes_in
from deskwork.documents import Cell, Element
from deskwork.documents.docx.markup import value
from deskwork.documents.package.nodes import local
from deskwork.language.folding import fold

_PLACES = {"trPr": " of the row", "tcPr": " of the cell", "rPr": " of the paragraph mark"}


class Outline:
    def __init__(self, file: WordFile, *, formatting: bool) -> None:
        self._file, self._formatting = file, formatting
        self._numbers = {node: number for number, node in enumerate(file.blocks, 1)}
        self._changes: dict[Any, list[Any]] = {}
        for change in (change for part in file.stories for change in changes_in(part.element)):
            row = enclosing(change, "tr") if local(change.getparent()) in ("trPr", "tcPr") else None
            owner = enclosing(change, "p", "tbl") if row is None else next(iter(every(row, "p")), None)
            self._changes.setdefault(owner, []).append(change)

    def text(self, start: int, wanted: str) -> str:
        shown = [] if start > 1 or wanted else self._head()
        size, last = 0, 0
        for number, line in self._lines():
            if number < start or (wanted and fold(wanted) not in fold(line)):
                continue
            if size > PART_CHARACTERS and number > last:
                shown.append(f"[More follows: read on with start={number}]")
                break
            cut = len(line) - 5 * PART_CHARACTERS
            shown.append(line if cut <= 0 else f"{line[:-cut]}[{cut} more characters: see files_read]")
            size, last = size + len(line), number
        return "\n".join(shown) or "Nothing is there."

    def _head(self) -> list[str]:
        styles = self._file.styles
        kinds = ("paragraph", "character", "table")
        listed = (f"{kind.title()} styles: {', '.join(styles.names(kind)[:40])}" for kind in kinds)
        return [f"{len(self._numbers)} blocks.", *listed, *self._file.seen.problems]

    def _lines(self) -> Iterator[tuple[int, str]]:
        """Each with the number of the block from which reading would show it."""
        waiting: list[str] = []
        for element in self._file.seen.root.children:
            if element.kind == "section":
                waiting += self._section(element)
            elif element.kind in ("paragraph", "table"):
                number = self._number(element)
                yield from ((number, line) for line in waiting)
                waiting = []
                yield from (
                    self._table(element) if element.kind == "table" else [(number, self._block(element))]
                )
        yield from ((len(self._numbers) + 1, line) for line in waiting)

    def _section(self, section: Element) -> Iterator[str]:
        yield f"Section {section.place.section}: {stated(section.props, section.props)}"
        for margin in section.children:
            if not margin.hidden:
                linked = ", as in the section before" if margin.props.get("linked") else ""
                yield f"  {margin.kind} ({margin.role}{linked}): {self._inside(margin)}"

    def _number(self, element: Element) -> int:
        return self._numbers.get(self._file.node_of(element), 0)

    def _inside(self, holder: Element) -> str:
        blocks = (part for part in holder.children if part.kind in ("paragraph", "table"))
        return " ".join(self._block(block, styled=self._formatting) for block in blocks)

    def _table(self, table: Element) -> Iterator[tuple[int, str]]:
        number = self._number(table)
        names = ["rows", "columns", "style", "header_rows", "merged", *["column_widths"] * self._formatting]
        changes = "".join(f" <{note}>" for note in self._tracked(self._file.node_of(table)))
        yield number, f"[{number}] Table: {stated(table.props, names)}{changes}"
        for cell, line in table_rows(table, self._cell):
            inside = (self._number(part) for part in cell.children if part.kind in ("paragraph", "table"))
            yield next(inside, number), f"  {line}"

    def _cell(self, cell: Cell) -> str:
        fill = stated(cell.props, ["fill"]) if self._formatting else ""
        return self._inside(cell) + (fill and f" <cell {fill}>")

    def _block(self, block: Element, *, styled: bool = True) -> str:
        if block.kind == "table":
            return "\n".join(line for _, line in self._table(block))
        props = block.props
        head = [
            f"[{self._number(block)}]",
            f"({props['style']})" * styled,
            props.get("label", ""),
            block.text,
        ]
        notes = [stated(props, ["page_break", "section_break"]), *map(self._attached, block.children)]
        notes += self._tracked(self._file.node_of(block))
        shown = " ".join([*filter(None, head), *(f"<{note}>" for note in notes if note)])
        return shown + (formatting_of(block) if self._formatting and block.text else "")

    def _attached(self, part: Element) -> str:
        props = part.props
        match part.kind:
            case "comment":
                key, about = value(self._file.node_of(part), "id"), props.get("target_text", "")[:80]
                return f'comment {key} by {props.get("author", "nobody")} on "{about}": {part.text}'
            case "note":
                return f"{part.role}: {self._inside(part)}"
            case "picture":
                return f"picture {stated(props, ['width', 'height', 'alt'])}"
            case "chart":
                return f"chart {chart_data(part)}"
            case "shape":
                return f"text box: {self._inside(part) or part.text}" if part.text else "shape"
            case "group":
                return "; ".join(filter(None, map(self._attached, part.children)))
            case "link" if "url" in props:
                return f'link "{part.text}": {props["url"]}'
            case "field" if part.role != "pageref" and not part.hidden:
                return f"field {props.get('code', '')}"
        return f"hidden text: {part.text}" if part.kind == "hidden_text" else ""

    def _tracked(self, block: Any) -> Iterator[str]:
        for change in self._changes.get(block, ()):
            kind = KINDS[local(change)]
            where = "" if kind == "format" else _PLACES.get(local(change.getparent()), "")
            text = "".join(node.text or "" for node in every(change, "t", "delText"))
            words = text and f': "{text}"'
            yield f"change {value(change, 'id')}, {kind}{where} by {value(change, 'author')}{words}"
