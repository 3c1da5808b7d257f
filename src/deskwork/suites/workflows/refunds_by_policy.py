"""Settle refund requests by the policy, against orders, earlier refunds and a signed delivery note."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from deskwork.apps import drive, helpdesk, store
from deskwork.authoring import (
    Check, Row, Rubric, Rule, Scenario, Solver, Stage, added, all_of, any_added, build, changed, may, minor,
    money, must, one_of, satisfying, stating, totalling, trap,
)  # fmt: skip

TAG, COUPON, PERCENT_OFF, FAULT_DAYS = "refund-request", "CLEAROUT", 20, 90
QUIET = """NOT blocked AND joined_at < ?1
    AND email NOT IN (SELECT customer FROM store_orders WHERE placed_at > ?1)
    AND email NOT IN (SELECT customer FROM helpdesk_tickets WHERE created_at > ?1)"""


class Case(NamedTuple):
    order: int
    ticket: int
    delivered: date


class RefundsByPolicy(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague("support")
        head, packer, marketer = (stage.cast.head(key) for key in ("support", "operations", "marketing"))
        db, window, spring = stage.acting().db, draws.pick([14, 18, 21]), stage.moment(-75, 10)
        folder = drive.add_item(stage.acting(packer, spring), "folder", stage.words("folder"))
        drive.grant(stage.acting(packer, spring), folder, "support", "viewer")
        terms = {"window": window, "fault_days": FAULT_DAYS, "coupon": COUPON, "folder": folder["name"]}
        stage.page("policy", "support", head, spring, **terms)
        store.create_coupon(
            stage.acting(marketer, spring), COUPON, PERCENT_OFF, category="kitchen", ends_on=stage.day(-5)
        )
        customers = draws.sample(db.all(store.customers.where(QUIET, spring).order_by("rowid")), 6)
        stocked = store.products.where("status = 'active' AND stock >= 10").order_by("sku")
        pan, pot = draws.sample(db.all(stocked.where("category = 'kitchen'")), 2)
        regular, pair, dented, stale, disputed = draws.sample(db.all(stocked.where("sku LIKE 'TW-%'")), 5)

        def case(kind: str, age: int, goods: list[Row], count: int = 1, coupon: str | None = None) -> Case:
            """A request that was made two days ago, when the goods had been there for `age` days."""
            buyer, day = customers.pop()["email"], stage.day(-2 - age)
            buying = stage.acting(packer, stage.moment(day - timedelta(3), draws.integer(8, 12)))
            order = store.place_order(buying, buyer, {p["sku"]: count for p in goods}, coupon=coupon)["id"]
            store.ship_order(stage.acting(packer, stage.moment(day - timedelta(2), 15)), order)
            store.mark_delivered(stage.acting(packer, stage.moment(day, 13)), order)
            asking = stage.acting(at=stage.moment(-2, draws.integer(10, 17), draws.integer(0, 59)))
            text = stage.worded(kind, name=goods[0]["name"], other=goods[-1]["name"])
            filed: dict[str, Any] = {"queue": "returns", "order_id": order, "tags": [TAG]}
            ticket = helpdesk.receive_ticket(asking, buyer, stage.worded("subject"), text, **filed)["id"]
            helpdesk.assign_ticket(asking, ticket, stage.user.email)
            return Case(order, ticket, day)

        mixed = case("unwanted_both", draws.integer(5, 9), [pan, regular], coupon=COUPON)
        on_sale = case("faulty", window + draws.integer(8, 20), [pot], coupon=COUPON)
        # In time when it was made, though no longer today.
        halved = case("unwanted_all", window - 1, [pair], count=3)
        helpdesk.customer_writes(
            stage.acting(at=stage.moment(-1, 11)), halved.ticket, stage.worded("keeps_one")
        )
        soothed = case("faulty", draws.integer(25, 40), [dented, regular])
        gesture, then = (
            stage.money(3, 6),
            stage.acting(head, stage.moment(soothed.delivered + timedelta(4), 10)),
        )
        store.refund_order(
            then, soothed.order, "other", amount=gesture, note=stage.words("gesture", name=dented["name"])
        )
        late = case("unwanted", window + draws.integer(3, 6), [stale])
        contested = case("unwanted", window + draws.integer(5, 7), [disputed])
        helpdesk.customer_writes(
            stage.acting(at=stage.moment(-1, 9)), contested.ticket, stage.worded("came_later")
        )
        in_time = stage.branch("signed-in-time", "signed-too-early") == "signed-in-time"
        signed = stage.day(-2 - window + draws.integer(2, 3) * (1 if in_time else -1))
        for each, day in ((contested, signed), (soothed, soothed.delivered)):
            order, shipment = db.get(store.orders, each.order), db.get(store.shipments, each.order)
            slip = [stage.words("note"), shipment["tracking"], "---", stage.words("signed", day=day)]
            name, photo = f"{shipment['tracking']}.png", build.Scan([*slip, order["customer_name"]])
            drive.add_file(
                stage.acting(packer, stage.moment(day, 18)), name, stage.rendered(name, photo), folder["id"]
            )

        rules: list[Rule] = []

        def answered(label: str, each: Case, fact: object, weight: Any = 1) -> None:
            stated = stating(fact, as_end=isinstance(fact, date))  # A last day may close a range.
            reply = added(helpdesk.messages, ticket_id=each.ticket, kind="reply").having(body=stated)
            solved = changed(helpdesk.tickets, each.ticket, status=one_of("solved", "closed"))
            rules.append(must(f"answers and solves the request {label}", weight, all_of(reply, solved)))

        def refunded(
            label: str, each: Case, product: Row, amount: int, reason: object, count: int = 1
        ) -> None:
            terms = {"order_id": each.order, "reason": reason, "restocked": False}
            paid = totalling(store.refunds, "amount", amount, **terms)
            goods = totalling(store.refunds, "items", {product["sku"]: count}, **terms)
            rules.append(must(f"refunds the request {label}", 3, all_of(paid, goods)))
            answered(label, each, money(amount))

        fault, contest = one_of("faulty", "damaged"), "with a delivery note"
        refunded("with sale goods among others", mixed, regular, regular["price"], "unwanted")
        refunded("for faulty sale goods", on_sale, pot, pot["price"] * (100 - PERCENT_OFF) // 100, fault)
        refunded("that was cut down", halved, pair, 2 * pair["price"], "unwanted", count=2)
        refunded("that was partly paid before", soothed, dented, dented["price"] - gesture, fault)
        answered("that came too late", late, late.delivered + timedelta(window))
        if in_time:
            refunded(contest, contested, disputed, disputed["price"], "unwanted")
        else:
            answered(contest, contested, signed + timedelta(window))

        def paid(each: Case, **terms: object) -> Check:
            return any_added(store.refunds, order_id=each.order, **terms)

        stage.ask(tag=TAG)
        tickets = one_of(*(each.ticket for each in (mixed, on_sale, halved, soothed, late, contested)))
        by_tracking = stating(contested.delivered + timedelta(window))
        return Rubric(
            *rules,
            may("leaves internal notes", any_added(helpdesk.messages, ticket_id=tickets, kind="note")),
            trap(
                "sale-goods",
                paid(mixed, items=satisfying("with sale goods", lambda goods: pan["sku"] in goods)),
            ),
            trap("keeps-one", paid(halved, amount=3 * pair["price"])),
            trap("earlier-refund", paid(soothed, amount=dented["price"])),
            trap("delivery-note", any_added(helpdesk.messages, ticket_id=contested.ticket, body=by_tracking)),
        )

    def solve(self, agent: Solver, tag: str) -> str:
        policy = agent.page("policy")
        folder = next(agent.every("drive_search", query=f'"{policy.text("folder")}"', kind="folder"))
        notes = {
            f["name"].removesuffix(".png"): f["id"]
            for f in agent.every("drive_list_folder", folder_id=folder["id"])
        }
        for found in list(agent.every("helpdesk_list_tickets", tag=tag, status="unsolved")):
            ticket = agent.call("helpdesk_get_ticket", ticket_id=found["id"])
            order = agent.call("store_get_order", order_id=ticket["order_id"])
            delivered = date.fromisoformat(order["shipment"]["delivered_at"][:10])
            if (note := notes.get(order["shipment"]["tracking"])) and not agent.falls_for("delivery-note"):
                delivered = agent.must_read("signed", agent.look("drive_read_file", file_id=note)).day("day")
            is_faulty = agent.read("faulty", ticket["description"]) is not None
            last_day = delivered + timedelta(int(policy.number("fault_days" if is_faulty else "window")))
            if date.fromisoformat(ticket["created_at"][:10]) > last_day:
                body = agent.words("too_late", day=last_day)
            else:
                keeps = agent.read_any("keeps_one", (message["body"] for message in ticket["messages"]))
                kept = 1 if keeps and not agent.falls_for("keeps-one") else 0
                no_sale = (
                    order["coupon"] == policy.text("coupon")
                    and not is_faulty
                    and not agent.falls_for("sale-goods")
                )
                asked = [line for line in order["lines"] if line["name"] in ticket["description"]]
                lines = [line for line in asked if not (no_sale and line["discount"])]
                items = [{"sku": line["sku"], "quantity": line["quantity"] - kept} for line in lines]
                amount = sum(minor(x["unit_price"] * (x["quantity"] - kept) - x["discount"]) for x in lines)
                amount -= 0 if agent.falls_for("earlier-refund") else minor(order["refunded"])
                reason = "faulty" if is_faulty else "unwanted"
                agent.call(
                    "store_refund_order",
                    order_id=order["id"],
                    reason=reason,
                    items=items,
                    amount=amount / 100,
                )
                body = agent.words("refunded", sum=amount)
            agent.call("helpdesk_reply", ticket_id=ticket["id"], body=body)
            agent.call("helpdesk_update_ticket", ticket_id=ticket["id"], status="solved")
        return agent.words("done")
