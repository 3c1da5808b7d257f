"""Eighteen months of tickets. Some were late in their day, and none that is unsolved has breached its SLA."""

from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path

from deskwork.apps.helpdesk import tables
from deskwork.apps.helpdesk.desk import WORDS
from deskwork.apps.helpdesk.occasions import Occasion, occasions
from deskwork.apps.helpdesk.service_levels import deadlines, head_of_support
from deskwork.apps.hr.roster import Roster
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row, Table
from deskwork.world.database import FIRST_ID, LAST_ID

TALK = Phrasebook(Path(__file__).with_name("conversations.toml"))

QUEUES = ("orders", "delivery", "returns", "products", "billing")
HOURS = {"low": (48, 168), "normal": (24, 120), "high": (12, 72), "urgent": (4, 24)}
TOPICS = {
    "cancelled": ("orders", "urgent", "cancellation"),
    "where": ("delivery", "normal", "tracking"),
    "late": ("delivery", "normal", "late"),
    "damaged": ("returns", "high", "damaged"),
    "faulty": ("returns", "normal", "faulty"),
    "wrong_item": ("returns", "normal", "wrong-item"),
    "unwanted": ("returns", "low", "return"),
    "returns_policy": ("returns", "low", "question"),
    "care": ("products", "low", "question"),
    "thanks": ("products", "low", "feedback"),
    "invoice": ("billing", "normal", "invoice"),
    "card_hold": ("billing", "high", "payment"),
}
"""Each topic's queue, priority and tag."""
OPENS, SHUTS = 8, 20
CLOSED_AFTER = timedelta(days=7)


@tables.app.history
def support(ctx: Context) -> None:
    words = WORDS(ctx.language)
    for key in QUEUES:
        ctx.db.insert(
            tables.queues, key=key, name=words(f"queues.{key}.name"), description=words(f"queues.{key}.about")
        )
    for priority, (first, whole) in HOURS.items():
        ctx.db.insert(
            tables.sla_policies, priority=priority, first_response_hours=first, resolution_hours=whole
        )
    canned = zip(words.list("canned.titles"), words.list("canned.bodies"), strict=True)
    ctx.db.insert_many(tables.canned_replies, ({"title": title, "body": body} for title, body in canned))

    desk = _Desk(ctx)
    for occasion in occasions(ctx):
        desk.handle(occasion)
    for table in tables.app.tables:
        ctx.db.insert_many(table, desk.rows[table])


class _Desk:
    def __init__(self, ctx: Context) -> None:
        self.rows: dict[Table, list[Row]] = defaultdict(list)
        self._ctx, self._draws, self._talk = ctx, ctx.draws, TALK(ctx.language)
        self._staff, self._head = Roster(ctx, "support"), head_of_support(ctx)
        self._policies = {row["priority"]: row for row in ctx.db.all(tables.sla_policies.where())}
        self._names = {
            row["email"]: row["name"] for row in ctx.db.all("SELECT email, name FROM people_directory")
        }
        self._ids: set[int] = set()

    def handle(self, occasion: Occasion) -> None:
        now, refund = self._ctx.now, occasion.refund
        ticket = self._ticket(occasion)
        patience = HOURS[ticket["priority"]][0] * 60 // (1 if self._draws.chance(0.1) else 6)
        answered = self._working(occasion.opened, self._draws.integer(5, patience))
        solved = self._working(occasion.settled, 5) if occasion.settled else answered
        if occasion.topic == "cancelled":
            answered = solved
        answered = min(answered, solved)
        waits_on = "first_response_due" if answered > now else "resolution_due"
        if solved > now and ticket[waits_on] < now + timedelta(hours=2):
            return
        self.rows[tables.tickets].append(ticket)
        if answered > now:
            return
        agent = refund["refunded_by"] if refund else self._staff.someone(answered.date()).email
        ticket |= {"assignee": agent, "first_response_at": answered}
        facts = occasion.order | {"sum": refund["amount"] if refund else occasion.order["total"]}
        if answered < solved:
            self._meanwhile(ticket, occasion.topic, facts, answered, min(solved, now))
        if solved <= now:
            ticket |= {"status": "closed" if solved + CLOSED_AFTER < now else "solved", "solved_at": solved}
            self._write(ticket, "reply", f"{occasion.topic}.answers", facts, solved)
            self._afterwards(ticket, occasion.topic)

    def _ticket(self, occasion: Occasion) -> Row:
        while (key := self._draws.integer(FIRST_ID, LAST_ID)) in self._ids:
            pass
        self._ids.add(key)
        order, (queue, priority, tag) = occasion.order, TOPICS[occasion.topic]
        asked = self._say(f"{occasion.topic}.questions", order)
        return {
            "id": key,
            "subject": self._say(f"{occasion.topic}.subjects", order),
            "description": self._say("letters.customer", {"text": asked, "name": order["customer_name"]}),
            "customer": order["customer"],
            "customer_name": order["customer_name"],
            "order_id": order["id"],
            "channel": self._draws.pick(["email", "email", "form"]),
            "queue": queue,
            "priority": priority,
            "status": "open",
            "tags": sorted([tag, "refund"]) if occasion.refund else [tag],
            "created_at": occasion.opened,
            **deadlines(self._policies[priority], occasion.opened),
        } | dict.fromkeys(("assignee", "escalated_to", "first_response_at", "solved_at"))

    def _meanwhile(self, ticket: Row, topic: str, facts: Row, answered: datetime, end: datetime) -> None:
        self._write(ticket, "reply", f"{topic}.first_replies", facts, answered)
        if (heard := self._working(answered, self._draws.integer(30, 400))) < end:
            self._write(ticket, "customer", f"{topic}.follow_ups", facts, heard)
        else:
            ticket["status"] = "pending"
        if (noted := self._working(heard, self._draws.integer(10, 200))) < end:
            self._write(ticket, "note", f"{topic}.notes", facts, noted)
            if topic == "damaged" and self._draws.chance(0.25):
                ticket["escalated_to"] = self._head
                passing = {"escalated_to": self._head, "escalated_by": ticket["assignee"]}
                reason = {"reason": self._say("escalations", facts), "time": noted}
                self.rows[tables.escalations].append({"ticket_id": ticket["id"]} | passing | reason)

    def _afterwards(self, ticket: Row, topic: str) -> None:
        draws = self._draws
        time = self._working(ticket["solved_at"], draws.integer(20, 600))
        if time > self._ctx.now:
            return
        if topic != "thanks" and draws.chance(0.55):
            self._write(ticket, "customer", "goodbyes", {}, time)
        if draws.chance(0.5):
            late = ticket["first_response_at"] > ticket["first_response_due"]
            late = late or ticket["solved_at"] > ticket["resolution_due"]
            score = draws.pick([1, 2, 2, 3, 3, 4] if late else [3, 4, 4, 4, 5, 5, 5, 5, 5, 5])
            mood = "good" if score > 3 else "slow" if late else "fair"
            comment = self._say(f"ratings.{mood}", {}) if draws.chance(0.6) else ""
            rated = {"ticket_id": ticket["id"], "assignee": ticket["assignee"]}
            self.rows[tables.ratings].append(rated | {"score": score, "comment": comment, "time": time})

    def _write(self, ticket: Row, kind: str, key: str, facts: Row, time: datetime) -> None:
        author, body = ticket["customer" if kind == "customer" else "assignee"], self._say(key, facts)
        if kind == "reply":
            body = self._say("letters.agent", {"text": body, "name": self._names[author]})
        message = {"ticket_id": ticket["id"], "kind": kind, "author": author, "body": body, "time": time}
        self.rows[tables.messages].append(message)

    def _say(self, key: str, facts: Row) -> str:
        return self._talk(key, self._draws.integer(0, len(self._talk.list(key)) - 1), **facts)

    def _working(self, start: datetime, minutes: int) -> datetime:
        """So much later, or early next morning if that is at night. Support works every day."""
        time = start + timedelta(minutes=minutes)
        if OPENS <= time.hour < SHUTS:
            return time
        return (time + timedelta(time.hour >= SHUTS)).replace(hour=OPENS)
