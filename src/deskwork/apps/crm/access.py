"""Who may read and change which records, and how a record is found."""

from pathlib import Path

from deskwork.apps import hr, mail, people
from deskwork.apps.crm.tables import accounts, contacts
from deskwork.apps.people.access import require_staff
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, Table, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))


def readable(ctx: Context, table: Table) -> Query:
    require_staff(ctx)
    return table.where("merged_into IS NULL" if table in (accounts, contacts) else "true")


def record(ctx: Context, table: Table, key: int) -> Row:
    row = ctx.db.get(table, key, find_with=table.name.replace("crm_", "crm_list_"))
    if row.get("merged_into"):
        raise ToolError(f"The {table.noun} {key} was merged into {row['merged_into']}. Use that one.")
    return row


def key_of(ctx: Context, table: Table, key: int | None) -> int | None:
    """For a filter, so that a wrong id is refused and does not just find nothing."""
    return None if key is None else record(ctx, table, key)["id"]


def under(account: Row) -> Row:
    return {"account_id": account["id"], "account": account["name"]}


def salesperson(ctx: Context, email: str) -> str:
    person = people.by_email(ctx, email)
    left = hr.employees.where("email = ? AND leaving_on < ?", email, ctx.today)
    if person.department != "sales" or ctx.db.first(left):
        raise ToolError(f"An owner must work in sales, and {person.name} does not. Give another `owner`.")
    return email


def hand_over(ctx: Context, row: Row, owner: str | None, name: str) -> None:
    """Check that `ctx.user` may give an account, a lead or a deal to `owner`, and tell them."""
    if owner not in (None, row["owner"]):
        head = ctx.db.get(people.departments, "sales")["head"]
        if row["owner"] and ctx.user not in (row["owner"], head):
            raise ToolError(
                f"Only its owner, {row['owner']}, or the head of sales, {head}, may reassign this."
            )
        announce(ctx, salesperson(ctx, str(owner)), "assigned", name)


def announce(ctx: Context, to: str, event: str, about: str, details: str = "") -> None:
    if to != ctx.user:
        subject = WORDS(ctx.language)(f"notices.{event}", who=people.by_email(ctx, ctx.user), name=about)
        mail.notify(ctx, to, subject, details or subject, app="crm")


def trimmed(**columns: object) -> Row:
    """The columns that were given, without spaces around a text. Those that name a record cannot be empty."""
    row = {name: v.strip() if isinstance(v, str) else v for name, v in columns.items() if v is not None}
    for name in ("name", "company", "text", "description"):
        if row.get(name) == "":
            raise ToolError(f"`{name}` cannot be empty.")
    return row
