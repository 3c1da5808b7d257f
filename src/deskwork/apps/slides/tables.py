"""Tables on slides."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pptx.enum.text import MSO_ANCHOR
from pptx.oxml.ns import qn
from pptx.util import Pt

from deskwork.apps.editing.arguments import CellEdit, edited_areas, existing, numbers_in
from deskwork.apps.editing.markup import check_texts
from deskwork.apps.editing.nodes import remove
from deskwork.apps.slides.arguments import Box, ShapeFormat
from deskwork.apps.slides.file import DeckFile
from deskwork.apps.slides.formatting import format_paragraph, set_fill
from deskwork.apps.slides.shapes import room_for, take_over
from deskwork.apps.slides.text import Writer
from deskwork.documents.build import Table
from deskwork.world import ToolError

MAX_CELLS = 1500


def add_table(file: DeckFile, slide: Any, content: Table, box: Box | None) -> Any:
    grid, numeric = content.grid, content.numeric_columns()
    _check_size(len(grid) * len(grid[0]))
    room, holder = room_for(file, slide, box, "table")
    height = max(min(38, room.height / len(grid)), 18)
    widths = content.widths or content.column_widths(room.width)
    place = map(Pt, (room.x, room.y, sum(widths), height * len(grid)))
    shape = slide.shapes.add_table(len(grid), len(widths), *place)
    table, writer = shape.table, Writer(file, slide.part)
    table.first_row, table.last_row, table.horz_banding = bool(content.header), content.total, len(grid) > 6
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    size = max(8, min(16, int((height - 8) / 1.3)))
    for row, texts in zip(table.rows, grid, strict=True):
        for x, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            writer.set_text(cell.text_frame._txBody, str(text))
            _format(cell, ShapeFormat(size=size, align="right" if x in numeric else None))
    take_over(shape, holder)
    return shape


class TableEditor:
    """Rows and cells keep the addresses that they had when it was made."""

    def __init__(self, file: DeckFile, slide: Any, shape: Any) -> None:
        if not getattr(shape, "has_table", False):
            raise ToolError(f"Shape {shape.shape_id} is not a table.")
        self._table, self._writer = shape.table, Writer(file, slide.part)
        self._rows = list(self._table._tbl.tr_lst)
        self._grid = [list(row.cells) for row in self._table.rows]

    def edit(self, edits: Sequence[CellEdit]) -> None:
        areas = edited_areas(edits, len(self._rows), min(map(len, self._grid), default=0))
        check_texts([edit.text or "" for edit in edits], [area.size for area in areas])
        for edit, area in zip(edits, areas, strict=True):
            cells = [
                c for row in self._grid[area.top - 1 : area.bottom] for c in row[area.left - 1 : area.right]
            ]
            if edit.merge and any(cell.is_merge_origin or cell.is_spanned for cell in cells):
                raise ToolError(f"{area} cannot be merged: it holds a merged cell already.")
            if edit.merge:
                cells[0].merge(cells[-1])
            shown = [cell for cell in cells if not cell.is_spanned]
            if not shown:
                raise ToolError(f"{area} is part of a merged cell. Name the first cell of that.")
            for cell in shown:
                if edit.text is not None:
                    self._writer.set_text(cell.text_frame._txBody, edit.text)
                if edit.fill:
                    set_fill(cell.fill, edit.fill)
                _format(cell, ShapeFormat(bold=edit.bold, color=edit.color, align=edit.align))

    def add_rows(self, rows: Sequence[Sequence[str]], after: int | None) -> None:
        check_texts(text for row in rows for text in row)
        count = len(self._rows)
        after = existing(count if after is None else after, count, "row")
        _check_size((count + len(rows)) * len(self._table.columns))
        if after < count and self._rows[after].xpath("a:tc[@vMerge='1']"):
            raise ToolError(f"Row {after} is merged with the one below it, so no row can go between them.")
        model = self._rows[min(after, count - 1) if after == 1 else after - 1]
        for texts in reversed(rows):
            row = deepcopy(model)
            if any(texts[len(row.tc_lst) :]):
                raise ToolError(f"The table has only {len(row.tc_lst)} columns.")
            remove(row.find(qn("a:extLst")), *row.xpath(".//a:hlinkClick"))
            for x, cell in enumerate(row.tc_lst):
                cell.rowSpan, cell.gridSpan, cell.vMerge, cell.hMerge = 1, 1, False, False
                self._writer.set_text(cell.get_or_add_txBody(), texts[x] if x < len(texts) else "")
            self._rows[after - 1].addnext(row)
        self._table.notify_height_changed()

    def delete_rows(self, numbers: str) -> None:
        rows = [self._rows[number - 1] for number in numbers_in(numbers, len(self._rows), "row")]
        if len(rows) == len(self._table.rows):
            raise ToolError("That would leave no row. Delete the table with slides_arrange_shapes.")
        if any(cell.vMerge or cell.rowSpan > 1 for row in rows for cell in row.tc_lst):
            raise ToolError("A row that is merged with another cannot be deleted.")
        remove(*rows)
        self._table.notify_height_changed()

    def set_widths(self, widths: Sequence[float]) -> None:
        if len(widths) != len(self._table.columns):
            raise ToolError(f"Give {len(self._table.columns)} widths, one for each column.")
        for column, width in zip(self._table.columns, widths, strict=True):
            column.width = Pt(width)


def _format(cell: Any, look: ShapeFormat) -> None:
    for paragraph in cell.text_frame._txBody.p_lst:
        format_paragraph(paragraph, look)


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ToolError(f"A table on a slide has at most {MAX_CELLS:,} cells.")
