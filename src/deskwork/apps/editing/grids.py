"""The content of a new table, for documents and slides alike."""

from collections.abc import Sequence

from deskwork.apps.editing.markup import check_texts
from deskwork.documents.build import Table
from deskwork.world import ToolError


def table_content(
    rows: Sequence[Sequence[str]], widths: Sequence[float], *, header: bool, total: bool
) -> Table:
    if not rows or not rows[0]:
        raise ToolError("A table needs at least one cell.")
    if widths and len(widths) != len(rows[0]):
        raise ToolError(f"Give {len(rows[0])} widths, one for each column.")
    check_texts(text for row in rows for text in row)
    return Table(rows[0] if header else (), rows[header:], total=total, widths=widths)
