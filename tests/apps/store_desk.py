"""The store as its staff use it, with two fresh products and a customer whose mail can be read."""

from deskwork.apps import people, store

LAMP, MUG = "ZZ-1", "ZZ-2"


def items(**quantities):
    return [
        {"sku": {"lamp": LAMP, "mug": MUG}[name], "quantity": count} for name, count in quantities.items()
    ]


class StoreDesk:
    def __init__(self, office):
        self.office = office
        self.buyer, self.marketer, self.agent = (
            office.staff(department)[1] for department in ("operations", "marketing", "support")
        )
        self.supplier = office.call(self.buyer, "store_list_suppliers")[0]
        ctx = office.ctx.as_user(self.buyer.email)
        for sku, name, category, price in (
            (LAMP, "Zebra lamp", "lighting", 40_00),
            (MUG, "Zebra mug", "tableware", 9_99),
        ):
            store.create_product(ctx, sku, name, category, self.supplier["id"], price, 5_00)
            store.adjust_stock(ctx, sku, 5, "count")
        taken = {row["email"] for row in ctx.db.all(store.customers.where())}
        self.customer = next(person for person in people.private_people(ctx) if person.email not in taken)
        contact = {"phone": "555 0199", "address": "1 Quince Row, Leeds", "city": "Leeds"}
        store.register_customer(ctx, self.customer.email, self.customer.name, **contact)

    def order(self, coupon=None, **quantities):
        wanted = {"customer": self.customer.email, "items": items(**quantities), "coupon": coupon}
        return self.office.call(self.agent, "store_create_order", **wanted)

    def shipped(self, coupon=None, **quantities):
        return self.office.call(
            self.buyer, "store_ship_order", order_id=self.order(coupon, **quantities)["id"]
        )

    def product(self, sku):
        return self.office.call(self.buyer, "store_get_product", sku=sku)

    def last_mail(self, person):
        found = self.office.call(person, "mail_search", folder="inbox")["items"][0]
        return self.office.call(person, "mail_read", mail_id=found["id"])

    def agents_tables(self):
        return [table for table in self.office.agents_tables() if table.startswith("store")]
