"""Customers in the CRM that a scenario can give deals and invoices of its own."""

from deskwork.apps import crm
from deskwork.tasks.stage import Stage
from deskwork.world import Row

# Partners are left out, since their people are in the directory and could be asked.
_QUIET = """
    NOT on_hold AND created_at < '2026-02-01'
    AND id NOT IN (SELECT account_id FROM crm_deals WHERE stage = 'won')
    AND website NOT IN (SELECT substr(email, instr(email, '@') + 1) FROM people_directory)
"""


def quiet_accounts(stage: Stage, count: int) -> list[Row]:
    """Old accounts with no won deal or invoice. Each has, as `payer`, its contact who gets invoices."""
    db = stage.acting().db
    return [
        account | {"payer": db.first(crm.contacts.where("account_id = ? AND gets_invoices", account["id"]))}
        for account in stage.draws.sample(db.all(crm.accounts.where(_QUIET).order_by("rowid")), count)
    ]
