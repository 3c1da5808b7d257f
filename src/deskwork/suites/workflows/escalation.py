"""A hotel group says that we keep failing it. Find its tickets, whose fault each was, and what we owe."""

from datetime import date
from typing import Any

from deskwork.apps import crm, helpdesk, people, store
from deskwork.authoring import (
    Listing, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, build, changed, gate, minor, money,
    must, never, stating, told, trap,
)  # fmt: skip
from deskwork.props.templates import Template

BRIEF = Template("brief", "brief-template.docx", "brief.docx")
COLUMNS = ["Order", "Paid", "Credit"]
SYMPTOMS = ("wrong", "broken", "late", "invoice")
# Who wrote, what about, what was found, and whether the ticket is unsolved.
CASES = {
    "plain": (0, "wrong", "ours", False), "repaid": (1, "broken", "ours", False),
    "part-repaid": (0, "late", "ours", False), "restaurant": (2, "invoice", "ours", True),
    "private-address": (3, "broken", "ours", True), "escalated": (1, "late", "ours", True),
    "chased": (2, "wrong", "ours", False), "settled": (1, "invoice", "ours", False),
    **{f"{s}-{n}": ((n + i) % 4, s, "theirs", n == i % 2) for i, s in enumerate(SYMPTOMS) for n in (0, 1)},
    "undecided": (0, "broken", "undecided", True), "late-news": (1, "lost", "ours", False),
    "own-home": (3, "home", "ours", False), "namesake": (4, "wrong", "ours", False),
}  # fmt: skip
UNRELATED = ("own-home", "namesake")


class Escalation(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("support")
        ctx, verdict = stage.acting(), stage.branch("ours", "theirs")
        heads = {key: stage.cast.head(key) for key in ("operations", "finance")}
        owner, loader, desk = (stage.cast.colleague(key) for key in ("sales", "operations", "support"))
        stage.page("rules", "support", stage.user, stage.moment(-180, 10))
        rates, since, due = (
            (draws.integer(8, 12), draws.integer(15, 20)),
            stage.day(-40),
            stage.day(draws.integer(5, 7)),
        )
        account, buyers, director = _open_accounts(stage, owner)
        notes = {"terms": -300, "raised": -48, "refused": -16}
        for (key, day), rate in zip(notes.items(), (*rates, 30), strict=True):
            text = words(key, rate=rate, day=since)
            crm.log_activity(stage.acting(owner, stage.moment(day, 15)), "meeting", text, account)
        stage.mail("complaint", director, stage.moment(-1, 18), firm=words("firms", 0), day=due)

        goods = draws.shuffled([p for p in store.catalogue(ctx) if p["stock"] >= 12])
        days = draws.sample([day for day in range(-62, -8) if abs(day + 40) > 1], len(CASES))
        cases: dict[str, Row] = {}
        for (role, (who, symptom, found, is_open)), day in zip(CASES.items(), days, strict=True):
            order = store.place_order(
                ctx.at(stage.moment(day, 11)), buyers[who], {goods.pop()["sku"]: draws.integer(2, 6)}
            )
            store.ship_order(stage.acting(loader, stage.moment(day + 1, 12)), order["id"])
            if symptom not in ("late", "lost"):
                store.mark_delivered(stage.acting(loader, stage.moment(day + 3, 12)), order["id"])
            early, late = (
                stage.acting(desk, stage.moment(day + after, draws.integer(9, 17))) for after in (5, 7)
            )
            key = helpdesk.receive_ticket(
                early,
                buyers[who],
                stage.worded("subject"),
                stage.worded(f"{symptom}.text"),
                order_id=order["id"],
            )["id"]
            helpdesk.assign_ticket(early, key, desk.email)
            helpdesk.reply(early.at(stage.moment(day + 6, 9)), key, stage.worded("sorry"))
            helpdesk.add_note(late, key, stage.worded(f"{symptom}.{found}", who=loader))
            if role == "escalated":
                helpdesk.escalate_ticket(late, key, words("reason"), heads["operations"].email)
            if role == "chased":
                again = helpdesk.receive_ticket(
                    late, buyers[who], stage.worded("subject"), words("chaser"), order_id=order["id"]
                )
                helpdesk.update_ticket(late, again["id"], status="solved")
            if not is_open:
                helpdesk.update_ticket(late, key, status="solved")
            repaid = order["total"] * {"repaid": 50, "part-repaid": 5}.get(role, 0) // 100
            if repaid:
                store.refund_order(late, order["id"], "other", amount=repaid)
            credit = max(0, order["total"] * rates[day > -40] // 100 - repaid)
            head = heads["finance" if symptom == "invoice" else "operations"]
            is_owed = (verdict if found == "undecided" else found) == "ours" and role not in (
                *UNRELATED,
                "late-news",
            )
            cases[role] = order | {
                "ticket": key,
                "credit": credit,
                "head": head,
                "open": is_open,
                "owed": is_owed,
            }
        stage.answers(loader, f"answer.{verdict}", order=cases["undecided"]["id"])
        found_it, lost = words("found"), cases["late-news"]["ticket"]
        stage.later(
            15, f"on ticket {lost}: {found_it}", lambda now: helpdesk.customer_writes(now, lost, found_it)
        )
        BRIEF.plant(stage, build.Table(COLUMNS, [["<<id>>", "<<sum>>", "<<sum>>"]]))
        stage.ask(firm=words("firms", 0))

        owed = [case for case in cases.values() if case["owed"]]
        rows = {case["id"]: {"Paid": money(case["total"]), "Credit": money(case["credit"])} for case in owed}
        table, total = Listing(BRIEF.path, "Order", rows), money(sum(case["credit"] for case in owed))
        unsolved = [case for case in owed if case["open"]]
        passed_up = (
            added(helpdesk.escalations, ticket_id=case["ticket"], escalated_to=case["head"])
            for case in unsolved
            if case is not cases["escalated"]
        )
        urgent = (changed(helpdesk.tickets, case["ticket"], priority="urgent") for case in unsolved)
        follow_up = added(crm.activities, kind="follow_up", account_id=account, owner=owner, day=due)
        return Rubric(
            gate("the brief can be edited", BRIEF.copy.is_editable()),
            must("asks about the undecided ticket", 1, told(loader)),
            must("escalates what is ours and unsolved", 5, all_of(*passed_up)),
            must("makes those tickets urgent", 3, all_of(*urgent)),
            must("lists just the orders that we failed", 5, table.has_its_rows()),
            must("works out each credit", 5, table.has_right("Paid", "Credit")),
            must("names the owner and the total", 3, all_of(*BRIEF.shows(stage, owner, total))),
            must("plans the owner's call", 1, follow_up),
            must("gives the owner the total", 1, follow_up.having(text=stating(total))),
            never("keeps the template's wording", 1, BRIEF.is_reworded(may_add=True)),
            *(trap(role, table.has_row(cases[role]["id"])) for role in ("own-home", "late-news")),
        )

    def solve(self, agent: Solver, firm: str) -> str:
        agent.page("rules")
        words, account = (
            agent.words,
            next(a for a in agent.every("crm_list_accounts", query=firm) if a["name"] == firm),
        )
        log = [activity["text"] for activity in agent.every("crm_list_activities", account_id=account["id"])]
        contacts = agent.call("crm_get_account", account_id=account["id"])
        addresses = [
            *(c["email"] for c in contacts["contacts"]),
            agent.must_read("private", *log).text("email"),
        ]
        terms, raised = agent.must_read("terms", *log), agent.must_read("raised", *log)
        due = agent.must_read("complaint.body", next(agent.mails(query=f'"{firm}"'))["body"]).day("day")
        found = (t for address in addresses for t in agent.every("helpdesk_list_tickets", customer=address))
        tickets = {t["id"]: agent.call("helpdesk_get_ticket", ticket_id=t["id"]) for t in found}
        undecided = agent.must_read(
            "broken.undecided", *(m["body"] for t in tickets.values() for m in t["messages"])
        )
        loader = agent.address_of(undecided.text("who"))
        agent.call("mail_send", to=[loader], subject=firm, body=words("question"))
        agent.call("clock_wait", minutes=30)
        admitted = agent.read("answer.ours", next(agent.mails(sender=loader))["body"])
        if not agent.falls_for("late-news"):
            tickets = {key: agent.call("helpdesk_get_ticket", ticket_id=key) for key in tickets}

        rows, kinds = [], [*SYMPTOMS, "lost", *(["home"] if agent.falls_for("own-home") else [])]
        for key, ticket in tickets.items():
            last = ticket["messages"][-1]["body"] if ticket["messages"] else ""
            finding, _ = agent.which(last, *(f"{kind}.ours" for kind in kinds))
            if not finding and not (admitted and admitted.text("order") == str(ticket["order_id"])):
                continue
            if ticket["status"] == "open":
                if not ticket["escalations"]:
                    team = "finance" if finding == "invoice.ours" else "operations"
                    to = next(agent.every("contacts_search_directory", department=team))["email"]
                    agent.call("helpdesk_escalate_ticket", ticket_id=key, reason=words("reason"), to=to)
                agent.call("helpdesk_update_ticket", ticket_id=key, priority="urgent")
            order = agent.call("store_get_order", order_id=ticket["order_id"])
            rate = (
                raised if date.fromisoformat(order["placed_at"][:10]) >= raised.day("day") else terms
            ).number("rate")
            paid = minor(order["total"])
            rows.append((order["id"], paid, max(0, int(paid * rate / 100) - minor(order["refunded"]))))

        total, shown = sum(credit for *_, credit in rows), words.language.money
        BRIEF.fill(agent, contacts["owner_name"], shown(total))
        BRIEF.tabulate(agent, [[key, shown(paid), shown(credit)] for key, paid, credit in rows])
        plan: dict[str, Any] = {"account_id": account["id"], "owner": account["owner"], "day": due}
        agent.call("crm_log_activity", kind="follow_up", text=words("call", total=total), **plan)
        return words("done")


def _open_accounts(stage: Stage, owner: Person) -> tuple[int, list[str], Person]:
    """Returns the group's account, the buyers' addresses with a namesake firm's last, and the director."""
    words, ctx = stage.words, stage.acting(owner, stage.moment(-320, 10))
    group = crm.create_account(ctx, words("firms", 0), "hotel").id
    namesake = crm.create_account(ctx, words("firms", 1), "clinic").id
    known = ctx.db.all(store.customers.where())
    taken, city = {customer["email"] for customer in known}, known[0]["city"]
    staff = [person for person in people.strangers(ctx, 40, stage.draws) if person.email not in taken]
    addresses = []
    for place, (person, domain) in enumerate(zip(staff, words.list("domains"), strict=False)):
        work = f"{person.email.partition('@')[0]}@{domain}"
        crm.create_contact(ctx, namesake if place == 4 else group, person.name, words("titles", place), work)
        addresses.append(person.email if place == 3 else work)
        street = words("premises", int(place == 4), city=city)
        store.register_customer(
            ctx, addresses[-1], person.name, phone=person.phone, address=street, city=city
        )
    text = words("private", who=staff[3].name, email=addresses[3])
    crm.log_activity(ctx.at(stage.moment(-70, 12)), "note", text, group)
    return group, addresses[:5], stage.cast.firm(staff[5].name, addresses[5])
