"""Find who used a one-off coupon again from new accounts, which link up only in chains."""

import re
from collections.abc import Iterator
from typing import Any

from deskwork.apps import helpdesk, people, store
from deskwork.authoring import (
    Listing, Row, Rubric, Scenario, Solver, Stage, all_of, answer, answering, changed, gate, minor, money,
    must, opens, trap,
)  # fmt: skip

BOOK, CODE = "repeats.xlsx", "HELLO25"
# What each account of a group has in common with the one before it.
GROUPS = {
    "chain": ("mailbox", "phone", "home"), "cancelled": ("home", "mailbox"), "pair": ("mailbox",),
    "redirected": ("phone", "parcel"), "lodger": ("home",), "asked": ("home",), "neighbours": ("house",),
    "namesakes": ("name",),
}  # fmt: skip
LONERS = """
    SELECT min(email) AS email FROM store_customers WHERE NOT blocked AND joined_at < '2026-05'
    GROUP BY address HAVING count(*) = 1 ORDER BY min(rowid)
"""
USES = """
    SELECT o.id, o.status, o.discount, c.email, c.phone, c.address, o.address
    FROM store_orders o JOIN store_customers c ON c.email = o.customer WHERE coupon = '{}' ORDER BY placed_at
"""


class CouponAbuse(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague("support")
        lead, packer, ctx = stage.cast.head("support"), stage.cast.colleague("operations"), stage.acting()
        marketer = stage.acting(stage.cast.head("marketing"), stage.moment(-26, 9))
        store.create_coupon(marketer, CODE, 25, max_uses_per_customer=1, description=stage.words("coupon"))
        stage.page("rules", "support", lead, stage.moment(-60, 10))
        goods = iter(draws.shuffled([row["sku"] for row in store.catalogue(ctx) if row["stock"] >= 15]))

        def order(email: str, day: int) -> Row:
            at = stage.moment(day, draws.integer(8, 21), draws.integer(0, 59))
            placed = store.place_order(stage.acting(at=at), email, {next(goods): 1}, coupon=CODE)
            return placed | {"day": day}

        placed = [order(row["email"], draws.integer(-25, -1)) for row in draws.sample(ctx.db.all(LONERS), 50)]
        groups: dict[str, list[Row]] = {}
        for name, accounts in _open_accounts(stage):
            days = draws.sample(range(-24, -7), len(accounts))
            days = sorted(days) if name in ("cancelled", "asked", "lodger") else days
            days[-1] = -1 if name in ("chain", "redirected") else days[-1]
            groups[name] = [order(email, day) for email, day in zip(accounts, days, strict=True)]
        *_, via, redirected = groups["redirected"]
        ctx.db.update(store.orders, redirected["id"], address=via["address"], city=via["city"])
        undone = groups["cancelled"].pop(0)
        store.cancel_order(stage.acting(at=stage.moment(undone["day"], 23)), undone["id"])
        for row in (row for rows in (placed, *groups.values()) for row in rows if row["day"] < -1):
            store.ship_order(stage.acting(packer, stage.moment(row["day"] + 1, 12)), row["id"])

        verdict = stage.branch("accepted", "refused")
        for name, outcome in (("asked", verdict), ("lodger", "accepted")):
            row = groups[name][1]
            asking = stage.acting(lead, stage.moment(row["day"] + 1, 10))
            subject, text = stage.worded("question").split("\n")
            ticket = helpdesk.receive_ticket(asking, row["customer"], subject, text, queue="billing")["id"]
            helpdesk.assign_ticket(asking, ticket, lead.email)
            helpdesk.reply(asking.at(stage.moment(row["day"] + 1, 14)), ticket, stage.words("proof"))
            helpdesk.customer_writes(asking.at(stage.moment(row["day"] + 2, 9)), ticket, stage.words("sent"))
            helpdesk.reply(last := asking.at(stage.moment(row["day"] + 2, 15)), ticket, stage.worded(outcome))
            helpdesk.update_ticket(last, ticket, status="solved")
        stage.ask(code=CODE)

        guilty = ["chain", "cancelled", "redirected", "pair", *(["asked"] if verdict == "refused" else [])]
        rings = [sorted(groups[name], key=lambda row: row["day"]) for name in guilty]
        repeats = [row | {"first": first["id"]} for first, *rest in rings for row in rest]
        lost = {row["id"]: row["discount"] * (row["day"] < -1) for row in repeats}
        rows = {row["id"]: {"First order": row["first"], "Lost": money(lost[row["id"]])} for row in repeats}
        table = Listing(BOOK, "Order", rows)
        blocks = (changed(store.customers, row["customer"], blocked=True, also=["note"]) for row in repeats)
        stops = (changed(store.orders, row["id"], status="cancelled") for row in repeats if row["day"] == -1)
        but_one = Listing(BOOK, "Order", {key: row for key, row in rows.items() if key != redirected["id"]})
        return Rubric(
            gate("the workbook opens", opens(BOOK)),
            must("lists just the repeats", 5, table.has_its_rows()),
            must("gives each one's first order and loss", 3, table.has_right("First order", "Lost")),
            must("blocks the accounts that repeated", 5, all_of(*blocks)),
            must("cancels the repeats that have not left", 3, all_of(*stops)),
            must("says what was lost", 1, answer(answering(money(sum(lost.values()))))),
            trap("cancelled-use", table.has_row(groups["cancelled"][0]["id"])),
            trap("accepted-household", table.has_row(groups["lodger"][1]["id"])),
            trap("delivery-address", but_one.has_its_rows()),
        )

    def solve(self, agent: Solver, code: str) -> str:
        agent.page("rules")
        uses = agent.call("warehouse_query", sql=USES.format(code), max_rows=200)["rows"]
        persons: list[tuple[set[object], list[int]]] = []
        for place, (_, status, _, email, phone, *addresses) in enumerate(uses):
            if status == "cancelled" and not agent.falls_for("cancelled-use"):
                continue
            homes = {
                _home(agent, text) for text in addresses[: 1 if agent.falls_for("delivery-address") else 2]
            }
            marks = {re.sub(r"\+.*(?=@)|\.(?=.*@)", "", email), re.sub(r"\D", "", phone), *homes}
            linked = [person for person in persons if person[0] & marks]
            if linked and not agent.falls_for("accepted-household") and _is_accepted(agent, email):
                continue
            merged = (
                marks.union(*(m for m, _ in linked)),
                sorted([place, *(n for _, ns in linked for n in ns)]),
            )
            persons = [*(person for person in persons if person not in linked), merged]

        rows = []
        for _, (first, *later) in persons:
            for key, status, discount, email, *_ in (uses[place] for place in later):
                agent.call("store_update_customer", customer=email, blocked=True)
                if status == "paid":
                    agent.call("store_cancel_order", order_id=key)
                rows.append([key, uses[first][0], 0 if status == "paid" else discount])
        agent.call("excel_create", path=BOOK)
        agent.call("excel_write", path=BOOK, rows=[["Order", "First order", "Lost"], *rows])
        return agent.words("done", total=sum(minor(row[2]) for row in rows))


def _open_accounts(stage: Stage) -> Iterator[tuple[str, list[str]]]:
    draws, ctx = stage.draws, stage.acting()
    known = {row["email"] for row in ctx.db.all("SELECT email FROM store_customers")}
    strangers = (person for person in people.strangers(ctx, 120, draws) if person.email not in known)
    houses, city = iter(draws.sample(range(101, 190), 30)), ctx.db.all(store.customers.where())[0]["city"]
    for group, links in GROUPS.items():
        accounts: list[Row] = []
        for place, link in enumerate(("", *links)):
            new, last = next(strangers), accounts[-1] if accounts else {}
            own: Row = {"name": new.name, "email": new.email, "phone": new.phone, "house": next(houses)}
            own |= {"flat": draws.integer(1, 40), "street": stage.words("streets", draws.integer(0, 3))}
            shared = {"home": ("street", "house", "flat"), "house": ("street", "house"), "name": ("name",)}
            own |= {part: last[part] for part in shared.get(link, ())}
            if link == "house":
                own["flat"] = last["flat"] + 1
            elif link == "phone":
                own["phone"] = last["phone"].replace(" ", "").replace("-", "")
            elif link == "mailbox":
                own["email"] = last["email"].replace(".", "", 1).replace("@", draws.pick(["@", "+home@"]))
            address = stage.words("address", place % 2, **own, city=city)
            joining = stage.acting(at=stage.moment(draws.integer(-90, -26), draws.integer(8, 22)))
            store.register_customer(
                joining, own["email"], own["name"], phone=own["phone"], address=address, city=city
            )
            accounts.append(own)
        yield group, [account["email"] for account in accounts]


def _home(agent: Solver, address: str) -> Any:
    parts = agent.read("address", address)
    return tuple(map(parts.text, ("street", "house", "flat"))) if parts else address


def _is_accepted(agent: Solver, email: str) -> bool:
    tickets = agent.every("helpdesk_list_tickets", customer=email)
    talks = (agent.call("helpdesk_get_ticket", ticket_id=ticket["id"])["messages"] for ticket in tickets)
    return any(agent.read("accepted", talk[-1]["body"]) for talk in talks)
