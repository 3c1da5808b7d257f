"""Tools for an expense's receipt."""

from pathlib import PurePosixPath

from deskwork.apps import files, mail
from deskwork.apps.split.ledger import log
from deskwork.apps.split.reading import expense_view, live_expense, seen_expense
from deskwork.apps.split.spending import expense_entry
from deskwork.apps.split.tables import app, expenses, receipts
from deskwork.apps.split.views import Expense
from deskwork.world import Context, Id, Line, Result, Row, ToolError

MAX_RECEIPT_BYTES = 10 * 2**20


@app.tool(writes=True, group="expenses")
def attach_receipt(ctx: Context, expense_id: Id, path: Line) -> Expense:
    """Attach a picture or file from the workspace, of up to 10 MB. It replaces any earlier receipt."""
    data = ctx.computer.workspace.read(path, MAX_RECEIPT_BYTES)
    expense = record_receipt(ctx, expense_id, PurePosixPath(path).name, data)
    log(ctx, expense_entry(ctx, "changed_expense", expense))
    return expense_view(ctx, expense)


@app.tool(slow=True, group="expenses")
def read_receipt(ctx: Context, expense_id: Id, offset: files.Offset = 0) -> Result:
    """Look at an expense's receipt, or read its text if it is no picture."""
    return files.view(ctx, *_receipt(ctx, expense_id), offset)


@app.tool(writes=True, slow=True, group="expenses")
def save_receipt(ctx: Context, expense_id: Id, path: Line | None = None) -> str:
    """Save an expense's receipt in the workspace, by default under its own name."""
    name, data = _receipt(ctx, expense_id)
    return files.save_copy(ctx, path or name, data)


def record_receipt(ctx: Context, expense_id: int, name: str, data: bytes) -> Row:
    """Attach a file as `ctx.user`. Returns the expense."""
    expense, digest = live_expense(ctx, expense_id), mail.content_digest(data)
    with ctx.side_effect():
        ctx.db.all("INSERT OR IGNORE INTO split_receipts VALUES (?, ?)", digest, data)
    return ctx.db.update(expenses, expense["id"], receipt=name, receipt_digest=digest)


def _receipt(ctx: Context, expense_id: int) -> tuple[str, bytes]:
    expense = seen_expense(ctx, expense_id)
    if expense["receipt"] is None:
        raise ToolError("This expense has no receipt.")
    return expense["receipt"], ctx.db.get(receipts, expense["receipt_digest"])["data"]
