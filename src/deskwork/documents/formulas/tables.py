"""Structured references, such as `Sales[[#This Row],[Qty]]`, as plain ranges."""

import re
from collections.abc import Mapping

from deskwork.documents.addresses import Area
from deskwork.documents.formulas.request import Table

_ITEM = re.compile(r"\[((?:'.|[^\[\]'])*)\]")


def resolve(
    reference: str, tables: Mapping[str, Table], sheet: int, row: int, column: int
) -> tuple[int, Area] | None:
    """The sheet and cells that a reference written at this cell means, if it means any."""
    name, _, inside = reference.partition("[")
    around = (table for table in tables.values() if table.sheet == sheet and table.area.holds(row, column))
    table = tables.get(name.lower()) if name else next(around, None)
    if table is None:
        return None
    inside = inside.removesuffix("]").strip()
    parts = ["#this row"] if inside.startswith("@") else []
    inside = inside.removeprefix("@")
    items = _ITEM.findall(inside) if inside.startswith("[") else [inside] * bool(inside)
    parts += [item.lower() for item in items if item.startswith("#")]
    wanted = [re.sub("'(.)", r"\1", item).strip().lower() for item in items if not item.startswith("#")]
    known = [heading.strip().lower() for heading in table.columns]
    bands = [_rows(table, part, row) for part in parts or ["#data"]]
    if not all(bands) or not set(wanted) <= set(known):
        return None
    columns = [table.area.left + known.index(heading) for heading in wanted] or [
        table.area.left,
        table.area.right,
    ]
    top, bottom = min(band[0] for band in bands), max(band[-1] for band in bands)
    return table.sheet, Area(top, min(columns), bottom, max(columns))


def _rows(table: Table, part: str, row: int) -> range:
    data = range(table.area.top + table.header_rows, table.area.bottom + 1 - table.totals_rows)
    return {
        "#all": range(table.area.top, table.area.bottom + 1),
        "#data": data,
        "#headers": range(table.area.top, data.start),
        "#totals": range(data.stop, table.area.bottom + 1),
        "#this row": range(row, row + (row in data)),
    }.get(part, range(0))
