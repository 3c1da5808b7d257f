"""Making and changing tables."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from docx.exceptions import InvalidSpanError

from deskwork.apps.editing.arguments import MAX_CELLS, CellEdit, edited_areas, existing
from deskwork.apps.editing.markup import check_texts, pieces
from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.word.arguments import Format
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.formatting import format_paragraphs
from deskwork.apps.word.nodes import every, find, make, put, twips
from deskwork.apps.word.passages import rewrite, written
from deskwork.apps.word.runs import own_runs, text_of
from deskwork.documents import Area
from deskwork.documents.build import Table
from deskwork.documents.docx.markup import W, is_on, unwrapped, value, whole
from deskwork.world import ToolError


def new_table(file: WordFile, content: Table, anchor: Any, style: str | None) -> Any:
    """`content.widths` are in points."""
    widths = content.widths or content.column_widths(file.text_area(anchor)[0])
    header, numeric = bool(content.header), content.numeric_columns()
    table = make("tbl", make("tblPr"), make("tblGrid", *(make("gridCol", w=twips(w)) for w in widths)))
    put(table, "tblPr/tblStyle", val=file.styles.key(style or "House Table", "table"))
    put(table, "tblPr/tblW", w=twips(sum(widths)), type="dxa")
    put(table, "tblPr/jc", val="center")
    put(table, "tblPr/tblLayout", type="fixed")
    look = f"{0x600 + 0x20 * header + 0x40 * content.total:04X}"
    put(table, "tblPr/tblLook", val=look, firstRow=int(header), lastRow=int(content.total))
    home, text_style = file.body if anchor is None else anchor, file.styles.key("Table Text")
    for y, texts in enumerate(content.grid):
        table.append(row := make("tr", make("trPr", make("cantSplit"))))
        if header and y == 0:
            put(row, "trPr/tblHeader")
        for x, text in enumerate(texts):
            layout = make("pPr", make("pStyle", val=text_style), *[make("jc", val="right")] * (x in numeric))
            holder = make("tcPr", make("tcW", w=twips(widths[x]), type="dxa"), make("vAlign", val="center"))
            row.append(make("tc", holder, make("p", layout, *written(file, home, pieces(str(text))))))
    return table


class TableEditor:
    """Rows and cells keep the addresses that they had when it was made."""

    def __init__(self, file: WordFile, table: Any) -> None:
        self._file, self._table = file, table
        self.rows: list[Any] = list(unwrapped(table, "tr"))
        self._grid = [_cells(row) for row in self.rows]
        self._columns = max((x + _span(cell) - 1 for row in self._grid for x, cell in row.items()), default=0)

    def edit(self, edits: Sequence[CellEdit]) -> None:
        areas = edited_areas(edits, len(self.rows), self._columns)
        check_texts([edit.text or "" for edit in edits], [area.size for area in areas])
        for edit, area in zip(edits, areas, strict=True):
            if edit.merge:
                self._merge(area)
            cells = self._within(area)
            shown = [cell for cell in cells if not _continues(cell)]
            if not shown:
                raise ToolError(f"{area} is part of a merged cell. Name the first cell of that.")
            for cell in shown if edit.text is not None else ():
                self._set_text(cell, edit.text or "")
            for cell in cells if edit.fill else ():
                remove(find(cell, "tcPr/shd"))
                put(cell, "tcPr/shd", val="clear", color="auto", fill=edit.fill)
            look = Format(bold=edit.bold, color=edit.color, align=edit.align)
            if look != Format():
                paragraphs = [paragraph for cell in shown for paragraph in every(cell, "p")]
                format_paragraphs(self._file, paragraphs, look, "", clear=False)

    def add_rows(self, rows: Sequence[Sequence[str]], after: int | None) -> None:
        check_texts(text for row in rows for text in row)
        if not (count := len(self.rows)):
            raise ToolError("The table has no row for new ones to look like.")
        after = count if after is None else after and existing(after, count, "row")
        heading = after <= 1 or is_on(find(self.rows[after - 1], "trPr/tblHeader"))
        model = self.rows[min(after, count - 1) if heading else after - 1]
        below = self._grid[after] if after < count else {}
        if len(rows) * self._columns > MAX_CELLS:
            raise ToolError(f"One call adds at most {MAX_CELLS:,} cells.")
        added = [_blank_row(model, below, heading=after == 0) for _ in rows]
        if after:
            add_after(self.rows[after - 1], added)
        else:
            for row in added:
                self.rows[0].addprevious(row)
        for row, texts in zip(added, rows, strict=True):
            cells = _cells(row)
            for column, text in enumerate(texts, 1):
                if text and (column not in cells or _continues(cells[column])):
                    raise ToolError(f"A new row has no cell of its own in column {column}. Leave that empty.")
                if text:
                    self._set_text(cells[column], text)

    def delete_rows(self, numbers: list[int]) -> None:
        if len(numbers) == len(list(unwrapped(self._table, "tr"))):
            raise ToolError("That would leave no row. Delete the table with word_edit.")
        for number in sorted(numbers):
            row = self.rows[number - 1]
            following = next(row.itersiblings(W + "tr"), None)
            below = {} if following is None else _cells(following)
            for column, cell in _cells(row).items():
                if not _continues(cell) and column in below and _continues(below[column]):
                    below[column][:] = cell[:]  # A merged cell lives on in the rows that are left.
            remove(row)

    def set_widths(self, widths: Sequence[float]) -> None:
        if len(widths) != self._columns:
            raise ToolError(f"Give {self._columns} widths, one for each column.")
        put(self._table, "tblGrid")[:] = [make("gridCol", w=twips(width)) for width in widths]
        put(self._table, "tblPr/tblW", w=twips(sum(widths)), type="dxa")
        put(self._table, "tblPr/tblLayout", type="fixed")
        for row in unwrapped(self._table, "tr"):
            for x, cell in _cells(row).items():
                put(cell, "tcPr/tcW", w=twips(sum(widths[x - 1 : x - 1 + _span(cell)])), type="dxa")

    def set_header_rows(self, count: int) -> None:
        for index, row in enumerate(unwrapped(self._table, "tr")):
            remove(find(row, "trPr/tblHeader"))
            if index < count:
                put(row, "trPr/tblHeader")

    def _within(self, area: Area) -> list[Any]:
        rows = self._grid[area.top - 1 : area.bottom]
        return [cell for row in rows for x, cell in row.items() if area.left <= x <= area.right]

    def _merge(self, area: Area) -> None:
        cells = self._within(area)
        try:
            cells[0].merge(cells[-1])
        except (InvalidSpanError, LookupError, ValueError):
            raise ToolError(f"{area} cannot be merged: it cuts through another merged cell.") from None
        self._grid[area.top - 1 : area.bottom] = map(_cells, self.rows[area.top - 1 : area.bottom])

    def _set_text(self, cell: Any, text: str) -> None:
        paragraphs: list[Any] = list(unwrapped(cell, "p"))
        if not paragraphs:
            cell.append(make("p"))
            paragraphs = [cell[-1]]
        rewrite(self._file, paragraphs[0], text)
        for paragraph in paragraphs[1:]:
            if every(paragraph, "drawing", "pict", "object", "fldChar"):
                rewrite(self._file, paragraph, "")
            else:
                remove(paragraph)


def _blank_row(model: Any, below: dict[int, Any], *, heading: bool) -> Any:
    """A row that looks like `model`, and carries on the merges that reach the row below it."""
    row = make("tr", *map(deepcopy, model.iterchildren(W + "tblPrEx", W + "trPr")))
    for column, source in _cells(model).items():
        paragraph = next(source.iter(W + "p"), make("p"))
        blank = make("p", *map(deepcopy, paragraph.findall(W + "pPr")))
        run = next((run for run in own_runs(paragraph) if text_of(run)), None)
        if run is not None and run.getparent().tag != W + "hyperlink":
            put(blank, "pPr/rPr")[:] = map(deepcopy, run.findall(f"{W}rPr/*"))
        row.append(cell := make("tc", *map(deepcopy, source.findall(W + "tcPr")), blank))
        remove(find(cell, "tcPr/vMerge"))
        if column in below and _continues(below[column]):
            put(cell, "tcPr/vMerge")
    remove(*every(row, "ins", "del", "pPrChange", "rPrChange", "trPrChange", "tcPrChange"))
    if not heading:
        remove(find(row, "trPr/tblHeader"))
    return row


def _cells(row: Any) -> dict[int, Any]:
    """By the column in which each begins."""
    cells, column = {}, 1 + (whole(find(row, "trPr/gridBefore")) or 0)
    for cell in unwrapped(row, "tc"):
        cells[column] = cell
        column += _span(cell)
    return cells


def _span(cell: Any) -> int:
    return max(whole(find(cell, "tcPr/gridSpan")) or 1, 1)


def _continues(cell: Any) -> bool:
    merge = find(cell, "tcPr/vMerge")
    return merge is not None and value(merge) != "restart"
