"""Tools that find and show expenses."""

from deskwork.apps.split.ledger import (
    visible,
)
from deskwork.apps.split.tables import app, comments, expenses
from deskwork.apps.split.views import Category, Expense, ExpenseSummary
from deskwork.world import (
    Context,
    Day,
    Email,
    Id,
    Line,
    Page,
    PageNumber,
    PageSize,
    Row,
    ToolError,
)


@app.tool(group="expenses")
def list_expenses(
    ctx: Context,
    group_id: Id | None = None,
    query: Line | None = None,
    person: Email | None = None,
    paid_by: Email | None = None,
    category: Category | None = None,
    since: Day | None = None,
    until: Day | None = None,
    deleted: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[ExpenseSummary]:
    """List the expenses in your groups and those that you share outside them, newest first.

    Args:
        query: Words that must all occur in the description.
        person: Someone who paid or has a part.
        since: The first day to include.
        until: The last day to include.
        deleted: List the deleted ones instead.
    """
    found = (
        visible(ctx, expenses, group_id)
        .where("is_deleted = ?", deleted)
        .matching(query)
        .where_given("paid_by = ? OR instr(parts, json_quote(?))", person)
        .where_given("paid_by = ?", paid_by)
        .where_given("category = ?", category)
        .where_given("day >= ?", since)
        .where_given("day <= ?", until)
    )
    newest_first = found.order_by("day DESC, time DESC, rowid DESC")
    return ctx.db.page_shown(
        lambda row: ExpenseSummary(**row, your_part=row["parts"].get(ctx.user, 0)),
        newest_first,
        page,
        page_size,
    )


@app.tool(group="expenses")
def get_expense(ctx: Context, expense_id: Id) -> Expense:
    """Get an expense with each person's part, and its comments."""
    return expense_view(ctx, seen_expense(ctx, expense_id))


def seen_expense(ctx: Context, expense_id: int) -> Row:
    if expense := ctx.db.first(visible(ctx, expenses).where("id = ?", expense_id)):
        return expense
    raise ToolError(f"You can see no expense with id {expense_id}. Find it with split_list_expenses.")


def live_expense(ctx: Context, expense_id: int) -> Row:
    expense = seen_expense(ctx, expense_id)
    if expense["is_deleted"]:
        raise ToolError("This expense is deleted. Bring it back with split_restore_expense.")
    return expense


def expense_view(ctx: Context, expense: Row) -> Expense:
    details = {
        "parts": [{"person": person, "amount": part} for person, part in expense["parts"].items()],
        "your_part": expense["parts"].get(ctx.user, 0),
        "comments": ctx.db.all(comments.where("expense_id = ?", expense["id"]).order_by("time")),
    }
    return Expense.model_validate(expense | details)
