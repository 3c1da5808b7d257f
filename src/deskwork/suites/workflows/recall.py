"""Work out which batches of a kettle to recall, from what its buyers wrote and what its maker says."""

from collections import Counter, defaultdict

from deskwork.apps import helpdesk, store
from deskwork.authoring import (
    Listing, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, build, changed, containing, gate,
    must, never, told, trap,
)  # fmt: skip
from deskwork.props.templates import Template

REPORT = Template("report", "recall-template.docx", "recall.docx")
COLUMNS = ["Batch", "Received", "Shipped", "Written off"]
SKUS, DELIVERED, OLD_BATCH = ("KT-1810", "KT-1820"), (-75, -55, -35, -8), 7
# The day and size of each order of a colour. The seventh empties one batch and opens the next.
SALES = [
    *((day, 1) for day in range(-72, -56, 3)), (-54, 2), *((day, 1) for day in range(-53, -37, 3)),
    *((day, 1) for day in range(-33, -19, 4)), (-1, 2), (-1, 1),
]  # fmt: skip
# How each batch's buyers reported a hazard.
REPORTS = {
    "plain": ("unlinked", "later"), "reviewed": ("ticket", "review"), "late": ("ticket", "meanwhile"),
    "doubted": ("ticket", "withdrawn"), "spared": ("twice",),
}  # fmt: skip
# The last two share a production run with "plain" and with "late".
RECALLED = ("plain", "reviewed", "late", "twin", "unsold")


class Recall(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.head("operations")
        ctx, is_scarce = stage.acting(), stage.branch("scarce-gone", "restocked-gone") == "scarce-gone"
        supplier = ctx.db.get(store.suppliers, ctx.db.get(store.products, "KT-1710")["supplier_id"])
        maker = stage.cast.include(stage.cast.firm(supplier["name"], supplier["email"]).email)
        stage.page("rules", "operations", stage.cast.head("legal"), stage.moment(-210, 10))
        scarce, restocked = draws.shuffled(SKUS)
        batches, sales = _trade(stage, supplier["id"], restocked)
        old = draws.shuffled([*batches[scarce][:2], *batches[restocked][:2]])
        gone, left = (scarce, restocked) if is_scarce else (restocked, scarce)
        roles = dict(zip(("plain", "reviewed", "late", "doubted"), old, strict=True))
        roles |= {"twin": batches[gone][2], "spared": batches[left][2], "unsold": batches[restocked][3]}
        codes = {role: batch["code"] for role, batch in roles.items()}

        quiet = draws.shuffled([sale for sale in sales if sale["is_shipped"] and len(sale["from"]) == 1])
        hazards, desk = dict[int, str](), stage.cast.colleague("support")
        for role, ways in REPORTS.items():
            for way in ways:
                quiet.remove(sale := next(sale for sale in quiet if codes[role] in sale["from"]))
                hazards |= dict.fromkeys(_report(stage, desk, sale, way), codes[role])
        for sale in quiet[:13]:
            _ticket(stage, desk, sale, "harmless")
        runs = dict(zip(roles, draws.sample(range(410, 490), len(roles)), strict=True))
        runs |= {"twin": runs["plain"], "unsold": runs["late"]}
        lines = [stage.words("run", **roles[r], run=runs[r]) for r in sorted(roles, key=codes.__getitem__)]
        stage.answers(maker, "runs", lines="\n".join(lines))
        REPORT.plant(stage, build.Table(COLUMNS, [["<<code>>", *["<<units>>"] * 3]]))
        stage.ask(product=stage.words("product"))

        recalled = [roles[role] for role in RECALLED]
        holding = [sale for sale in sales if any(batch["code"] in sale["from"] for batch in recalled)]
        waiting, rows = [sale["id"] for sale in holding if not sale["is_shipped"]], {}
        for batch in recalled:
            shipped = sum(sale["from"].get(batch["code"], 0) for sale in sales if sale["is_shipped"])
            figures = batch["quantity"], shipped, batch["quantity"] - shipped
            rows[batch["code"]] = dict(zip(COLUMNS[1:], figures, strict=True))
        table, counts = Listing(REPORT.path, "Batch", rows), (len(holding) - len(waiting), len(waiting))
        withdrawals = {role: changed(store.batches, code, recalled=True) for role, code in codes.items()}
        notes = (
            added(helpdesk.messages, ticket_id=key, kind="note", body=containing(code))
            for key, code in hazards.items()
        )
        stops = (changed(store.orders, key, status="cancelled") for key in waiting)
        missed = {"unread-reviews": [codes["reviewed"]], "read-once": [codes["late"], codes["unsold"]]}
        short = {name: {k: rows[k] for k in rows if k not in out} for name, out in missed.items()}
        return Rubric(
            gate("the report can be edited", REPORT.copy.is_editable()),
            must("asks the supplier", 1, told(maker)),
            *(must(f"recalls {codes[r]}", 5, withdrawals[r]) for r in RECALLED),
            must("notes the batch on each hazard ticket", 5, all_of(*notes)),
            must("cancels the orders that hold recalled goods", 3, all_of(*stops)),
            must("pauses the colour that is gone", 1, changed(store.products, gone, status="paused")),
            must("accounts for each batch", 3, all_of(table.has_its_rows(), table.has_right(*COLUMNS[1:]))),
            must("counts the customers and the cancellations", 3, all_of(*REPORT.shows(stage, *counts))),
            never("keeps the template's wording", 1, REPORT.is_reworded(may_add=True)),
            trap("same-customer", withdrawals["spared"]),
            trap("withdrawn-report", withdrawals["doubted"]),
            *(trap(name, Listing(REPORT.path, "Batch", few).has_its_rows()) for name, few in short.items()),
        )

    def solve(self, agent: Solver, product: str) -> str:
        agent.page("rules")
        goods = list(agent.every("store_list_products", query=product))
        batches = [b for each in goods for b in agent.every("store_list_batches", sku=each["sku"])]
        found = [order["id"] for each in goods for order in agent.every("store_list_orders", sku=each["sku"])]
        orders = [agent.call("store_get_order", order_id=key) for key in found]
        taken = {order["customer"]: order["lines"][0]["batches"] for order in orders}
        stale = {c: _hazard_tickets(agent, c) for c in taken} if agent.falls_for("read-once") else {}
        maker = {s["id"]: s["email"] for s in agent.call("store_list_suppliers")}[goods[0]["supplier_id"]]
        agent.call("mail_send", to=[maker], subject=product, body=agent.words("question"))
        agent.call("clock_wait", minutes=30)
        witnesses: dict[str, list[str]] = defaultdict(list)
        for customer, (code, *_) in taken.items():
            for key in stale[customer] if stale else _hazard_tickets(agent, customer):
                agent.call("helpdesk_add_note", ticket_id=key, body=agent.words("note", code=code))
                witnesses[code].append(customer)
        for each in [] if agent.falls_for("unread-reviews") else goods:
            for review in agent.every("store_list_reviews", sku=each["sku"]):
                if agent.read("hazard", review["body"]):
                    witnesses[next(iter(taken[review["customer"]]))].append(review["customer"])
        count = len if agent.falls_for("same-customer") else lambda names: len(set(names))

        said = (agent.read("run", line) for line in next(agent.mails(sender=maker))["body"].splitlines())
        made = {(s.text("sku"), int(s.text("purchase_order_id"))): s.text("run") for s in said if s}
        runs = {batch["code"]: made[batch["sku"], batch["purchase_order_id"]] for batch in batches}
        bad_runs = {runs[code] for code, names in witnesses.items() if count(names) >= 2}
        recalled = {batch["code"]: batch["quantity"] for batch in batches if runs[batch["code"]] in bad_runs}
        for code in recalled:
            agent.call("store_recall_batch", batch=code, reason=agent.words("reason"))

        shipped, tally = Counter[str](), Counter[str]()
        for order in (order for order in orders if recalled.keys() & taken[order["customer"]]):
            tally[order["status"]] += 1
            if order["status"] == "paid":
                agent.call("store_cancel_order", order_id=order["id"])
            elif order["status"] != "cancelled":
                shipped.update(taken[order["customer"]])
        for each in agent.every("store_list_products", query=product):
            if not each["stock"]:
                agent.call("store_update_product", sku=each["sku"], status="paused")
        REPORT.fill(agent, tally["shipped"] + tally["delivered"], tally["paid"])
        REPORT.tabulate(agent, [[code, n, shipped[code], n - shipped[code]] for code, n in recalled.items()])
        return agent.words("done")


def _trade(stage: Stage, supplier: int, restocked: str) -> tuple[dict[str, list[Row]], list[Row]]:
    """Returns each colour's batches, and the orders with the batches that they are `from`."""
    draws, ctx, price = stage.draws, stage.acting(), stage.money(48, 60, 1)
    for sku, name in zip(SKUS, stage.words.list("colours"), strict=True):
        store.create_product(
            ctx, sku, name, "kitchen", supplier, price, price // 2, stage.words("description")
        )
    for place, day in enumerate(DELIVERED):
        size = OLD_BATCH if place < 2 else draws.integer(12, 18)
        items = store.items_of(dict.fromkeys(SKUS if place < 3 else [restocked], size))
        order = store.create_purchase_order(ctx.at(stage.moment(day - 28, 10)), supplier, items)
        store.receive_purchase_order(ctx.at(stage.moment(day, 10)), order.id)
    silent = "NOT blocked AND joined_at < ? AND email NOT IN (SELECT customer FROM helpdesk_tickets)"
    buyers = iter(
        draws.sample(ctx.db.all(store.customers.where(silent, stage.moment(-80, 0))), 2 * len(SALES))
    )
    sales = []
    for sku, (day, size) in ((sku, sale) for sku in SKUS for sale in SALES):
        sale = store.place_order(
            ctx.at(stage.moment(day, draws.integer(11, 20))), next(buyers)["email"], {sku: size}
        )
        if day < -1:
            store.ship_order(ctx.at(stage.moment(day + 1, 12)), sale["id"])
            store.mark_delivered(ctx.at(stage.moment(day + 3, 12)), sale["id"])
        moves = ctx.db.all(store.movements.where("sku = ? AND reference = ?", sku, sale["id"]))
        sales.append(sale | {"is_shipped": day < -1, "from": {m["batch"]: -m["change"] for m in moves}})
    return {s: ctx.db.all(store.batches.where("sku = ?", s).order_by("received_at")) for s in SKUS}, sales


def _report(stage: Stage, desk: Person, sale: Row, way: str) -> list[int]:
    """Returns the tickets that stand as reports of a hazard."""
    lately = stage.acting(at=stage.moment(-1, stage.draws.integer(9, 20)))
    if way == "review":
        (sku,) = sale["items"]
        store.write_review(lately, sale["customer"], sku, 3, stage.worded("subject"), stage.worded("hazard"))
        return []
    linked = sale | {"id": None} if way == "unlinked" else sale
    opening = {"later": "harmless", "meanwhile": "harmless", "withdrawn": "scare"}.get(way, "hazard")
    keys = [_ticket(stage, desk, linked, opening)]
    if way == "meanwhile":  # Sooner than the supplier can answer, so nobody finishes before it.
        news = stage.worded("hazard")
        stage.later(15, f"on ticket {keys[0]}: {news}", lambda c: helpdesk.customer_writes(c, keys[0], news))
    if way in ("later", "withdrawn"):
        helpdesk.customer_writes(lately, keys[0], stage.worded("hazard" if way == "later" else "withdrawn"))
    keys += [_ticket(stage, desk, sale, "hazard")] if way == "twice" else []
    return [] if way == "withdrawn" else keys


def _ticket(stage: Stage, desk: Person, sale: Row, key: str) -> int:
    ctx = stage.acting(desk, stage.moment(stage.draws.integer(-12, -2), stage.draws.integer(8, 20)))
    words = stage.worded("subject"), stage.worded(key)
    ticket = helpdesk.receive_ticket(ctx, sale["customer"], *words, queue="products", order_id=sale["id"])
    return helpdesk.assign_ticket(ctx, ticket["id"], desk.email).id


def _hazard_tickets(agent: Solver, customer: str) -> list[int]:
    keys = []
    for found in agent.every("helpdesk_list_tickets", customer=customer):
        ticket = agent.call("helpdesk_get_ticket", ticket_id=found["id"])
        texts = [ticket["description"], *(message["body"] for message in ticket["messages"])]
        if agent.read_any("hazard", texts) or (
            agent.falls_for("withdrawn-report") and agent.read_any("scare", texts)
        ):
            keys.append(ticket["id"])
    return keys
