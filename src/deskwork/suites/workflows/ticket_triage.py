"""Sort new tickets by what the customer needs, and hand each to whoever has its queue today."""

from deskwork.apps import drive, helpdesk, sheets
from deskwork.authoring import Rubric, Rule, Scenario, Solver, Stage, changed, must, trap

QUEUES = ("orders", "delivery", "returns", "products", "billing")
ROUTES = {
    "cancel": ("orders", "urgent"),
    "charged": ("billing", "high"),
    "broken": ("returns", "high"),
    "late": ("delivery", "normal"),
    "receipt": ("billing", "normal"),
    "question": ("products", "low"),
}
ORDER_STATUS = {"cancel": "paid", "late": "shipped"}
UNTROUBLED = """
    SELECT id, customer FROM store_orders WHERE status = ? AND placed_at > ? AND refunded = 0 AND total > 0
        AND customer NOT IN (SELECT customer FROM helpdesk_tickets WHERE created_at > ?)
    ORDER BY placed_at, rowid
"""


class TicketTriage(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.head("support")
        stand_in, *team = stage.cast.colleagues(7, "support")
        db = stage.acting().db
        for waiting in db.all(helpdesk.tickets.where("assignee IS NULL AND status IN ('open', 'pending')")):
            helpdesk.assign_ticket(stage.acting(stand_in), waiting["id"], stand_in.email)

        kinds = draws.shuffled([*draws.sample(list(ROUTES)[:-1], 4), "question"])
        shifts = {offset: draws.sample(team, len(QUEUES)) for offset in (-2, -1, 0, 1, 2)}
        covered = QUEUES.index(ROUTES[draws.pick(kinds)][0])
        day_off = 0 if stage.branch("cover-today", "cover-tomorrow") == "cover-today" else 1
        cover = stage.worded("cover", away=shifts[day_off][covered], who=stand_in)
        names = {row["key"]: row["name"] for row in db.all(helpdesk.queues.where())}
        rows = [[stage.words("date"), *(names[queue] for queue in QUEUES), stage.words("notes")]] + [
            [stage.day(offset).isoformat(), *(p.name for p in shift), cover if offset == day_off else ""]
            for offset, shift in shifts.items()
        ]
        rota = stage.words("rota")
        planner = stage.acting(at=stage.moment(-1, 16))
        drive.grant(planner, sheets.add_spreadsheet(planner, rota, {rota: rows}).item, "support", "viewer")
        stage.page("rules", "support", stage.user, stage.moment(-80, 10), rota=rota)

        on_duty = dict(zip(QUEUES, shifts[0], strict=True))
        if day_off == 0:
            on_duty[QUEUES[covered]] = stand_in
        rules: list[Rule] = []
        writers: set[str] = set()
        for kind in kinds:
            lately = stage.moment(-10, 0)
            orders = db.all(UNTROUBLED, ORDER_STATUS.get(kind, "delivered"), lately, lately)
            order = draws.pick([row for row in orders if row["customer"] not in writers])
            writers.add(order["customer"])
            arrival = stage.acting(at=stage.moment(0, draws.integer(6, 8), draws.integer(0, 59)))
            subject = stage.worded("shout" if kind == "question" else "subject")
            key = helpdesk.receive_ticket(
                arrival, order["customer"], subject, stage.worded(kind), order_id=order["id"]
            )["id"]
            queue, priority = ROUTES[kind]
            sorted_out = changed(
                helpdesk.tickets, key, queue=queue, priority=priority, assignee=on_duty[queue]
            )
            rules.append(must(f"sorts and assigns the ticket of the kind {kind}", 3, sorted_out))
            if kind == "question":
                rules.append(trap("shouting", changed(helpdesk.tickets, key, priority="urgent")))
        stage.ask()
        return Rubric(*rules)

    def solve(self, agent: Solver) -> str:
        rota = next(agent.every("sheets_list_spreadsheets", query=agent.page("rules").text("rota")))
        header, *rows = (
            r["values"] for r in agent.call("sheets_read_range", spreadsheet_id=rota["id"])["rows"]
        )
        today = next(row for row in rows if row[0] == agent.today.isoformat())
        on_duty = {q["key"]: today[header.index(q["name"])] for q in agent.call("helpdesk_list_queues")}
        if cover := agent.read("cover", today[-1]):
            on_duty = {q: cover.text("who") if p == cover.text("away") else p for q, p in on_duty.items()}
        for ticket in list(
            agent.every("helpdesk_list_tickets", unassigned=True, since=agent.today, status="open")
        ):
            kind, _ = agent.which(
                agent.call("helpdesk_get_ticket", ticket_id=ticket["id"])["description"], *ROUTES
            )
            queue, priority = ROUTES[kind]
            if agent.falls_for("shouting") and agent.read("shout", ticket["subject"]):
                priority = "urgent"
            agent.call("helpdesk_update_ticket", ticket_id=ticket["id"], queue=queue, priority=priority)
            assignee = agent.address_of(on_duty[queue])
            agent.call("helpdesk_assign_ticket", ticket_id=ticket["id"], assignee=assignee)
        return agent.words("done")
