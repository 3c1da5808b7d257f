"""Order from a supplier who sells by the case. The store orders at its own costs, so those come first."""

from math import ceil
from typing import Any

from deskwork.apps import store
from deskwork.authoring import (
    Listing, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, build, changed, gate,
    minor, money, must, opens, satisfying, trap,
)  # fmt: skip

BOOK = "order.xlsx"
# Those who are new to the directory, and have a product that is low but on its way.
SUPPLIERS = """
    SELECT * FROM store_suppliers WHERE email NOT IN (SELECT email FROM people_directory) AND id IN (
        SELECT supplier_id FROM store_products GROUP BY 1
        HAVING count(*) >= 16 AND max(status = 'active' AND stock <= reorder_level AND on_order > 0)
    ) ORDER BY rowid
"""


class Restock(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague("operations")
        ctx, branch = stage.acting(), stage.branch("withdrawn", "repacked")
        supplier = draws.pick(ctx.db.all(SUPPLIERS))
        seller = stage.cast.include(stage.cast.firm(supplier["name"], supplier["email"]).email)
        goods = [row for row in store.catalogue(ctx) if row["supplier_id"] == supplier["id"]]
        low = draws.sample([row for row in goods if not row["on_order"] and row["stock"] <= 45], 6)
        for row in low:
            store.update_product(ctx, row["sku"], reorder_level=5 * (row["stock"] // 5 + 1))
        paused, corrected, *dearer, _ = low
        store.update_product(ctx, paused["sku"], status="paused")
        stage.page("rules", "operations", stage.cast.head("operations"), stage.moment(-120, 10))

        packs = {row["sku"]: draws.pick([6, 8, 12]) for row in goods}
        old = {row["sku"]: row["cost"] for row in goods}
        costs = old | {row["sku"]: row["cost"] + stage.money(0.3, 1.5, 0.1) for row in (paused, *dearer)}
        _send_list(stage, seller, -71, goods, packs, old)
        thread = _send_list(stage, seller, -8, goods, packs, costs)
        sku, listed = corrected["sku"], packs[corrected["sku"]]
        if branch == "repacked":
            least = corrected["reorder_quantity"]
            packs[sku] = next(n for n in (9, 14, 16) if ceil(least / n) * n != ceil(least / listed) * listed)
        terms = {"name": corrected["name"], "units": packs[sku], "price": packs[sku] * costs[sku]}
        stage.mail(branch, seller, stage.moment(-2, 15), after=thread, **terms)
        stage.ask(supplier=supplier["name"])

        wanted = low[1:] if branch == "repacked" else low[2:]
        cases = {row["sku"]: ceil(row["reorder_quantity"] / packs[row["sku"]]) for row in wanted}
        units = {key: count * packs[key] for key, count in cases.items()}
        amounts = {key: count * costs[key] for key, count in units.items()}
        rows = {
            key: {"Cases": cases[key], "Units": units[key], "Amount": money(amounts[key])} for key in cases
        }
        table, total = Listing(BOOK, "SKU", rows), sum(amounts.values())
        updated = (changed(store.products, row["sku"], cost=costs[row["sku"]]) for row in dearer)
        order = added(store.purchase_orders, supplier_id=supplier["id"], items=units, total=total)
        coming = {row["sku"] for row in goods if row["on_order"]}
        too_many = satisfying("goods that are on their way", coming.intersection)
        as_listed = ceil(corrected["reorder_quantity"] / listed) * listed
        return Rubric(
            gate("the workbook opens", opens(BOOK)),
            must("enters the new costs", 3, all_of(*updated)),
            must("places the order", 5, order),
            must("lists just the products ordered", 1, table.has_its_rows()),
            must("gives their cases, units and amounts", 3, table.has_right("Cases", "Units", "Amount")),
            trap("paused", table.has_row(paused["sku"])),
            trap("unread-correction", table.has_row(sku, Units=as_listed)),
            trap("on-its-way", any_added(store.purchase_orders, items=too_many)),
            trap("old-costs", any_added(store.purchase_orders, total=sum(old[k] * units[k] for k in units))),
        )

    def solve(self, agent: Solver, supplier: str) -> str:
        agent.page("rules")
        seller = next(each for each in agent.call("store_list_suppliers") if each["name"] == supplier)
        mails = list(agent.mails(sender=seller["email"]))
        latest = next(mail for mail in mails if mail["attachments"])
        name = latest["attachments"][0]["name"]
        agent.call("mail_save_attachment", mail_id=latest["id"], name=name)
        lines = (list(row.values()) for row in agent.call("excel_read", path=name)["rows"])
        terms = {line[0]: line[2:] for line in lines}
        news, said = agent.which(mails[0]["body"], "withdrawn.body", "repacked.body")

        rows: list[list[Any]] = []
        for product in list(agent.every("store_list_products", supplier_id=seller["id"], low_stock=True)):
            sku, coming = product["sku"], 0 if agent.falls_for("on-its-way") else product["on_order"]
            is_sold = product["status"] == "active" or (
                product["status"] == "paused" and agent.falls_for("paused")
            )
            if not is_sold or product["stock"] + coming > product["reorder_level"]:
                continue
            pack, price = terms[sku][0], minor(terms[sku][1])
            if said.text("name") == product["name"] and not agent.falls_for("unread-correction"):
                if news == "withdrawn.body":
                    continue
                pack, price = int(said.number("units")), said.money("price")
            if price != minor(product["cost"]) * pack and not agent.falls_for("old-costs"):
                agent.call("store_update_product", sku=sku, cost=price // pack / 100)
            cases = ceil(product["reorder_quantity"] / pack)
            rows.append([sku, cases, cases * pack, cases * price / 100])
        items = [{"sku": sku, "quantity": units} for sku, _, units, _ in rows]
        agent.call("store_create_purchase_order", supplier_id=seller["id"], items=items)
        agent.call("excel_create", path=BOOK)
        agent.call("excel_write", path=BOOK, rows=[["SKU", "Cases", "Units", "Amount"], *rows])
        return agent.words("done")


def _send_list(
    stage: Stage, seller: Person, day: int, goods: list[Row], packs: dict[str, int], costs: dict[str, int]
) -> Row:
    *header, price = stage.words.list("columns")
    rows = [[r["sku"], r["name"], packs[r["sku"]], packs[r["sku"]] * costs[r["sku"]] / 100] for r in goods]
    title = stage.words("list.subject", day=stage.day(day))
    sheet = build.Sheet("Prices", [*header, build.Column(price, format="#,##0.00")], rows, title=title)
    files = {f"prices-{stage.day(day):%Y-%m}.xlsx": build.Workbook([sheet], lang=stage.words.language.code)}
    return stage.mail("list", seller, stage.moment(day, 10), attach=files, day=stage.day(day))
