"""A person's addresses, bank cards and passwords, which all the personal apps share."""

from deskwork.apps.profile import history as history
from deskwork.apps.profile.banking import (
    charge,
    credit,
    issue_card,
    list_cards,
    own_card,
    update_card,
    usable_card,
)
from deskwork.apps.profile.logins import PERSONAL_APPS, outdate_saved_password, require_login
from deskwork.apps.profile.places import add_address, list_addresses, own_address, update_address
from deskwork.apps.profile.tables import accounts, addresses, app, cards, charges

__all__ = [
    "PERSONAL_APPS", "accounts", "add_address", "addresses", "app", "cards", "charge", "charges", "credit",
    "issue_card", "list_addresses", "list_cards", "outdate_saved_password", "own_address", "own_card",
    "require_login", "update_address", "update_card", "usable_card",
]  # fmt: skip
