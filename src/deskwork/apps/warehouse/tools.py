"""Tools for looking at the warehouse and querying it."""

import csv
from io import StringIO
from typing import Annotated

from pydantic import Field

from deskwork.apps.people.access import require_staff
from deskwork.apps.warehouse.engine import Value, running
from deskwork.apps.warehouse.sources import SOURCES
from deskwork.apps.warehouse.tables import app
from deskwork.apps.warehouse.views import Export, Rows, TableDescription, TableSummary
from deskwork.config.csv_cells import as_text
from deskwork.config.errors import did_you_mean
from deskwork.world import Context, Line, ToolError

MAX_ROWS = 1000
MAX_RESULT_CHARACTERS = 200_000
MAX_EXPORT_ROWS = 100_000
MAX_EXPORT_CHARACTERS = 10_000_000
SAMPLE_ROWS = 3

Sql = Annotated[str, Field(max_length=20_000)]


@app.tool()
def list_tables(ctx: Context) -> list[TableSummary]:
    """List the tables that SQL can read, with their columns. They always show the apps' current data."""
    require_staff(ctx)
    return [
        TableSummary(name=name, description=source.description, columns=[c.name for c in source.columns])
        for name, source in SOURCES.items()
    ]


@app.tool()
def describe_table(ctx: Context, table: Line) -> TableDescription:
    """Get a table's columns with their types and meanings, its size, and its first rows.

    Money is in major units of `currency` (12.5, not 1250), and a boolean is 0 or 1.
    """
    require_staff(ctx)
    if (source := SOURCES.get(name := table.strip().lower())) is None:
        raise ToolError(
            f"There is no table {table!r}.{did_you_mean(name, SOURCES)} See warehouse_list_tables."
        )
    shown_as: dict[str | None, str] = {other.table.name: shown for shown, other in SOURCES.items()}
    return TableDescription(
        name=name,
        description=source.description,
        rows=source.count(ctx),
        currency=ctx.language.currency,
        columns=[c.model_copy(update={"references": shown_as.get(c.references)}) for c in source.columns],
        sample=source.rows(ctx, SAMPLE_ROWS),
    )


@app.tool(slow=True)
def query(ctx: Context, sql: Sql, max_rows: Annotated[int, Field(ge=1, le=MAX_ROWS)] = 100) -> Rows:
    """Run one SELECT in SQLite's dialect. Joins, WITH, window functions and json_each all work.

    Money is in major units (12.5, not 1250). Times are text on the company's clock, like
    '2026-06-10 09:30:00', and so is 'now': compare days with date(column). LIKE ignores case in any script.
    A query that does too much work is stopped.

    `truncated` says that rows were left off, past `max_rows` or 200,000 characters. Then sum them up, page
    with LIMIT and OFFSET, or use warehouse_export_csv.
    """
    require_staff(ctx)
    rows, size = list[list[Value]](), 0
    with running(ctx, sql) as answer:
        for row in answer.rows:
            size += len(str(row))
            if size > MAX_RESULT_CHARACTERS and not rows:
                raise ToolError(f"One row is over {MAX_RESULT_CHARACTERS:,} characters long. Select less.")
            if len(rows) == max_rows or size > MAX_RESULT_CHARACTERS:
                return Rows(columns=answer.columns, rows=rows, truncated=True)
            rows.append(row)
    return Rows(columns=answer.columns, rows=rows, truncated=False)


@app.tool(writes=True, slow=True)
def export_csv(ctx: Context, sql: Sql, path: Line) -> Export:
    """Save all the rows of a warehouse_query to a CSV file in the workspace, replacing any of that name.

    It has a header, commas and UTF-8 with a BOM, and at most 100,000 rows and 10 million characters.
    Text that starts with =, +, - or @ gets an apostrophe in front, so that no spreadsheet runs it.
    """
    require_staff(ctx)
    if not path.lower().endswith(".csv"):
        raise ToolError("`path` must end in .csv, such as exports/orders.csv.")
    text, count = StringIO(), 0
    # Quoted, text stays one cell also where a spreadsheet splits at semicolons.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    with running(ctx, sql) as answer:
        writer.writerow(map(as_text, answer.columns))
        for count, row in enumerate(answer.rows, 1):
            writer.writerow(map(as_text, row))
            if count > MAX_EXPORT_ROWS or text.tell() > MAX_EXPORT_CHARACTERS:
                raise ToolError(
                    f"An export has at most {MAX_EXPORT_ROWS:,} rows and {MAX_EXPORT_CHARACTERS:,}"
                    " characters. Nothing was saved. Select less."
                )
    saved = ctx.computer.workspace.write(path, text.getvalue().encode("utf-8-sig"))
    return Export(path=saved, columns=answer.columns, rows=count)
