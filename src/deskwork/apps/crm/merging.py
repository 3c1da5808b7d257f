"""Tools that make one record of two."""

from collections.abc import Sequence

from deskwork.apps.crm.access import record
from deskwork.apps.crm.customers import get_account
from deskwork.apps.crm.tables import UNDER_ACCOUNT, accounts, activities, app, contacts, deals, leads
from deskwork.apps.crm.views import Contact, WholeAccount
from deskwork.apps.people.access import require_department
from deskwork.world import Context, Id, Row, Table, ToolError


@app.tool(writes=True, group="accounts")
def merge_accounts(ctx: Context, keep_id: Id, duplicate_id: Id) -> WholeAccount:
    """Merge a duplicate into the account to keep. For sales and finance. It cannot be undone.

    Contacts, deals, activities, invoices and payments move over. The kept account's details stay: only its
    empty ones, and a credit hold, are taken from the duplicate. Contacts are not merged with each other.
    """
    kept = _merge(ctx, accounts, keep_id, duplicate_id, ("city", "website", "tax_number", "on_hold"))
    with ctx.side_effect():
        for table in UNDER_ACCOUNT:
            move = f"UPDATE {table.name} SET account_id = ?, account = ? WHERE account_id = ?"
            ctx.db.all(move, keep_id, kept["name"], duplicate_id)
        ctx.db.all("UPDATE crm_leads SET account_id = ? WHERE account_id = ?", keep_id, duplicate_id)
    return get_account(ctx, keep_id)


@app.tool(writes=True, group="accounts")
def merge_contacts(ctx: Context, keep_id: Id, duplicate_id: Id) -> Contact:
    """Merge a duplicate into the contact to keep, at one account. For sales and finance. It cannot be undone.

    Deals and activities move over. The kept contact's details stay: only its empty ones, and getting
    invoices, are taken from the duplicate.
    """
    kept = _merge(ctx, contacts, keep_id, duplicate_id, ("title", "email", "phone", "gets_invoices"))
    if ctx.db.get(contacts, duplicate_id)["account_id"] != kept["account_id"]:
        raise ToolError(
            "They are at different accounts. If those are one firm, use crm_merge_accounts first."
        )
    with ctx.side_effect():
        for table in (deals, activities, leads):
            ctx.db.all(f"UPDATE {table.name} SET contact_id = ? WHERE contact_id = ?", keep_id, duplicate_id)
    return Contact(**kept)


def _merge(ctx: Context, table: Table, keep_id: int, duplicate_id: int, fillable: Sequence[str]) -> Row:
    require_department(ctx, "merge records", "sales", "finance")
    if keep_id == duplicate_id:
        raise ToolError("`keep_id` and `duplicate_id` must differ.")
    kept, duplicate = record(ctx, table, keep_id), record(ctx, table, duplicate_id)
    ctx.db.update(table, duplicate_id, merged_into=keep_id)
    with ctx.side_effect():
        # So three duplicates end the same, in whichever order they are merged.
        ctx.db.all(f"UPDATE {table.name} SET merged_into = ? WHERE merged_into = ?", keep_id, duplicate_id)
        return ctx.db.update(table, keep_id, **{name: kept[name] or duplicate[name] for name in fillable})
