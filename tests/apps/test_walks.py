"""Calls that mostly go through, since they use ids that earlier calls gave, and what none may ever break."""

from datetime import timedelta

import jsonschema
import pytest

from deskwork.apps import APPS, people, shop
from deskwork.world import Draws, ToolError
from tests.apps.office import TOOLS, Office
from tests.apps.walk import Walk

ROUNDS = 12
# Who may do most in each app. In the others it is someone with flatmates.
DEPARTMENTS = {
    "hr": ["hr"], "lms": ["hr"], "store": ["operations", "marketing", "support"], "helpdesk": ["support"],
    "crm": ["sales", "finance"], "video": ["marketing"],
}  # fmt: skip

# Each is a sum that no call may change, as what a row adds to it.
CONSERVED = {
    "money in wallets and on cards": {
        "pay_wallets": lambda row: row["balance"],
        "profile_cards": lambda row: row["available"],
        "profile_charges": lambda row: 0 if row["merchant"] == "Pay" else row["amount"],
    },
    "what merchants hold": {
        "profile_charges": lambda row: 0 if row["merchant"] == "Pay" else -row["amount"],
        "shop_orders": lambda row: 0 if row["is_cancelled"] else row["total"],
        "shop_returns": lambda row: -row["refund"],
        "rail_tickets": lambda row: (
            bool(row["card_id"])
            * (row["price"] + row["change_fees"] - (row["refund"] or 0) - (row["compensation"] or 0))
        ),
    },
    "the shop's goods": {
        "shop_products": lambda row: row["stock"],
        "shop_orders": lambda row: 0 if row["is_cancelled"] else sum(row["quantities"].values()),
        "shop_returns": lambda row: -row["quantity"],
    },
    "the store's stock": {
        "store_products": lambda row: row["stock"],
        "store_stock_movements": lambda row: -row["change"],
    },
}
BRING_THEIR_OWN_MONEY = ("profile_add_card", "profile_remove_card")


def drift(changes, parts):
    def worth(table, row):
        return parts[table](row) if row and table in parts else 0

    return sum(worth(c.table, c.after) - worth(c.table, c.before) for c in changes)


def wander(app, folder):
    """The tools that went through, and the tables that were written."""
    office, draws, through = Office(folder), Draws("walk", app), set()
    sharer = next(p for p in office.staff() if "flatmate" in people.circle(office.ctx, p.email).values())
    # Little in the history can still be returned.
    last_week = office.ctx.as_user(sharer.email).at(office.ctx.now - timedelta(days=9))
    for kind in ("headphones", "tent", "jumper", "kettle"):
        stocked = next(row for row in shop.listings(last_week, kind) if row["stock"] > 5)
        shop.record_order(last_week, {stocked["id"]: 5})
    tools = [*APPS[app].tools, *(TOOLS[f"profile_list_{what}"] for what in ("cards", "addresses"))]
    for user in [office.staff(name)[0] for name in DEPARTMENTS.get(app, [])] or [sharer]:
        walk = Walk(office, user, draws)
        for tool in [t for _ in range(ROUNDS) for t in sorted(draws.shuffled(tools), key=lambda t: t.writes)]:
            start, arguments = len(office.world.db.journal), walk.draw(tool.parameters)
            try:
                result = office.call(user, tool.name, **arguments)
            except ToolError:
                assert office.world.db.journal[start:] == [], (tool.name, arguments)
                continue
            changes = office.world.db.journal[start:]
            jsonschema.validate(result, tool.returns)
            assert tool.writes or not changes, (tool.name, arguments)
            for what, parts in CONSERVED.items() if tool.name not in BRING_THEIR_OWN_MONEY else ():
                assert drift(changes, parts) == 0, (what, tool.name, arguments)
            walk.remember(tool.name, result, arguments)
            through.add(tool.name)
    office.world.close()
    return through, {change.table for change in office.world.db.journal}


@pytest.mark.parametrize("app", [app.name for app in APPS.values() if app.tables and app.tools])
def test_a_walk_conserves_money_and_stock_and_gets_through_most_tools(app, tmp_path):
    through, written = wander(app, tmp_path)
    own = {tool.name for tool in APPS[app].tools}
    assert len(own & through) >= len(own) / 2, sorted(own - through)
    holding = {table for parts in CONSERVED.values() for table in parts if table.startswith(f"{app}_")}
    assert app == "profile" or holding <= written
