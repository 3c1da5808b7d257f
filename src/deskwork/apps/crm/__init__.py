"""Sales to businesses: accounts, contacts, leads, deals, activities, invoices and their payments."""

from deskwork.apps.crm import history as history
from deskwork.apps.crm.activity import log_activity, update_activity
from deskwork.apps.crm.billing import (
    create_invoice,
    record_payment,
    reverse_payment,
    set_due_date,
    void_invoice,
)
from deskwork.apps.crm.customers import (
    create_account,
    create_contact,
    get_account,
    update_account,
    update_contact,
)
from deskwork.apps.crm.merging import merge_accounts, merge_contacts
from deskwork.apps.crm.prospecting import convert_lead, create_lead, update_lead
from deskwork.apps.crm.selling import create_deal, get_deal, update_deal
from deskwork.apps.crm.tables import (
    accounts,
    activities,
    app,
    contacts,
    deals,
    invoices,
    leads,
    payments,
    stage_changes,
)

__all__ = [
    "accounts", "activities", "app", "contacts", "convert_lead", "create_account", "create_contact",
    "create_deal", "create_invoice", "create_lead", "deals", "get_account", "get_deal", "invoices", "leads",
    "log_activity", "merge_accounts", "merge_contacts", "payments", "record_payment", "reverse_payment",
    "set_due_date", "stage_changes", "update_account", "update_activity", "update_contact", "update_deal",
    "update_lead", "void_invoice",
]  # fmt: skip
