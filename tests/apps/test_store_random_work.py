"""Writes with real ids by people who are allowed them, which the test of all tools rarely draws."""

from collections import Counter
from contextlib import suppress

from deskwork.apps import helpdesk, store
from deskwork.world import Draws, ToolError
from tests.apps.store_books import broken_rules
from tests.apps.store_desk import LAMP, MUG, StoreDesk, items
from tests.apps.test_every_tool import draw_value


def test_any_work_keeps_the_books_in_agreement(office):
    desk, draws, done = StoreDesk(office), Draws("store work"), Counter()
    tools = [tool for app in (store.app, helpdesk.app) for tool in app.tools if tool.writes]

    def latest(table):
        return draws.pick(office.ctx.db.all(f"SELECT * FROM {table.name} ORDER BY rowid DESC LIMIT 4"))[
            table.key
        ]

    real = {
        "sku": lambda: draws.pick([LAMP, MUG]),
        "items": lambda: items(
            **{name: draws.integer(1, 2) for name in draws.sample(["lamp", "mug"], draws.integer(1, 2))}
        ),
        "customer": lambda: desk.customer.email,
        "supplier_id": lambda: desk.supplier["id"],
        "order_id": lambda: latest(store.orders),
        "purchase_order_id": lambda: latest(store.purchase_orders),
        "batch": lambda: latest(store.batches),
        "coupon": lambda: latest(store.coupons),
        "review_id": lambda: latest(store.reviews),
        "ticket_id": lambda: latest(helpdesk.tickets),
        "into_ticket_id": lambda: latest(helpdesk.tickets),
    }
    for step in range(1000):
        if step % 25 == 0:  # Chance alone would soon leave nothing that can be sold.
            office.call(desk.agent, "store_update_customer", customer=desk.customer.email, blocked=False)
            for sku in (LAMP, MUG):
                office.call(desk.buyer, "store_update_product", sku=sku, status="active")
                office.call(desk.buyer, "store_adjust_stock", sku=sku, change=4, reason="count")
            desk.shipped(lamp=2, mug=3)
        tool = draws.pick(tools)
        arguments = {
            name: real[name]() if name in real else draw_value(schema, draws, office)
            for name, schema in tool.parameters["properties"].items()
            if name in tool.parameters["required"] or draws.chance(0.15)
        }
        for person in (desk.agent, desk.buyer, desk.marketer):
            with suppress(ToolError):
                office.call(person, tool.name, **arguments)
                done[tool.name] += 1
                break
    assert {"store_refund_order", "store_cancel_order", "store_receive_purchase_order"} <= set(done)
    assert broken_rules(office) == []
