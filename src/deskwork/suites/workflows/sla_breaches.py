"""Find the trade tickets that were answered late by a clock that runs only while the desk is open."""

from datetime import date, datetime, time, timedelta
from typing import Any

from deskwork.apps import calendar, helpdesk, store
from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, all_of, changed, gate, must, opens, trap,
)  # fmt: skip

BOOK, TRADE, MISSED = "breaches.xlsx", "trade", "sla-missed"
OPENS, CLOSES, MINUTE = 9, 18, timedelta(minutes=1)
# The day and hour at which each came in, and whether it was answered late. Day -9 is last Monday.
TICKETS = {
    "earlier": (-13, 10, True), "plain": (-9, 9, True), "overnight": (-9, 17, False), "quick": (-7, 9, False),
    "acknowledged": (-7, 11, True), "night": (-7, 21, False), "tuesday": (-8, 12, False),
    "thursday": (-6, 12, False), "noted": (-9, 15, True), "evening": (-7, 16, True), "friday": (-5, 17, True),
    "weekend": (-4, 11, False), "sunday": (-3, 20, True),
}  # fmt: skip


class SlaBreaches(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.head("support")
        team, db = stage.cast.colleagues(3, "support"), stage.acting().db
        hours = {"high": draws.integer(2, 3), "normal": draws.integer(4, 6)}
        stage.page(
            "rules", "support", stage.user, stage.moment(-100, 10), **hours, event=stage.words("closed")
        )
        shut = stage.branch("tuesday", "thursday")
        closed = stage.moment(TICKETS[shut][0], 13), stage.moment(TICKETS[shut][0], draws.integer(17, 18))
        for start, end in (closed, (stage.moment(-20, 14), stage.moment(-20, 16))):
            calendar.create(stage.acting(at=stage.moment(-30, 9)), stage.words("closed"), start, end)
        days = [day for day in range(-13, 0) if stage.day(day).weekday() < 5]
        clock = (stage.moment(day, OPENS) + n * MINUTE for day in days for n in range(60 * (CLOSES - OPENS)))
        working = [minute for minute in clock if not closed[0] <= minute < closed[1]]

        buyers = db.all(store.customers.where("joined_at < ?", stage.moment(-400, 0)).order_by("rowid"))
        ids, rows = {}, {}
        for (role, (day, hour, is_late)), buyer in zip(
            TICKETS.items(), draws.sample(buyers, len(TICKETS)), strict=True
        ):
            created, is_high = stage.moment(day, hour, draws.integer(1, 55)), draws.chance(0.4)
            target = 60 * hours["high" if is_high else "normal"]
            taken = target + (draws.integer(12, 110) if is_late else -draws.integer(8, 40))
            answered = [minute for minute in working if minute >= created][taken]
            subject, question, reply = stage.worded("talk").split("\n")
            key = ids[role] = helpdesk.receive_ticket(
                stage.acting(at=created), buyer["email"], subject, question,
                priority="high" if is_high else "normal",
                tags=[TRADE, MISSED] if role in ("overnight", "earlier") else [TRADE],
            )["id"]  # fmt: skip
            desk = stage.acting(draws.pick(team), created + 3 * MINUTE)
            helpdesk.assign_ticket(desk, key, desk.user)
            if role in ("acknowledged", "quick"):
                helpdesk.reply(desk, key, stage.worded("holding"))
            if role == "noted":
                helpdesk.add_note(desk, key, stage.words("note"))
            helpdesk.reply(desk.at(answered), key, reply)
            helpdesk.update_ticket(desk.at(answered), key, status="solved")
            if is_late and role != "earlier":
                rows[key] = {"Minutes": taken, "Over": taken - target}
        stage.ask(first=stage.day(-9), last=stage.day(-3))

        table = Listing(BOOK, "Ticket", rows)
        all_but_held = Listing(BOOK, "Ticket", {key: rows[key] for key in rows if key != ids["acknowledged"]})
        tagged = all_of(*(changed(helpdesk.tickets, key, tags=[TRADE, MISSED]) for key in rows))
        return Rubric(
            gate("the workbook opens", opens(BOOK)),
            must("lists just the breaches", 3, table.has_its_rows()),
            must("gives their working minutes", 5, table.has_right("Minutes", "Over")),
            must("tags the breaches", 3, tagged),
            must("takes the wrong tag off", 1, changed(helpdesk.tickets, ids["overnight"], tags=[TRADE])),
            trap("round-the-clock", table.has_row(ids["weekend"])),
            trap("desk-closed", table.has_row(ids[shut])),
            trap("holding-reply", all_but_held.has_its_rows()),
        )

    def solve(self, agent: Solver, first: date, last: date) -> str:
        rules = agent.page("rules")
        events = agent.every("calendar_search", query=rules.text("event"), since=first, until=agent.today)
        closures = [
            (_local(e["start"]), _local(e["end"])) for e in events if not agent.falls_for("desk-closed")
        ]
        rows: list[list[Any]] = [["Ticket", "Minutes", "Over"]]
        for found in list(agent.every("helpdesk_list_tickets", tag=TRADE, since=first, until=last)):
            ticket = agent.call("helpdesk_get_ticket", ticket_id=found["id"])
            replies = [message for message in ticket["messages"] if message["kind"] == "reply"]
            if not agent.falls_for("holding-reply"):
                replies = [reply for reply in replies if not agent.read("holding", reply["body"])]
            start, end = _local(ticket["created_at"]), _local(replies[0]["time"])
            days = (start.date() + timedelta(n) for n in range((end - start).days + 2))
            shifts = [
                (datetime.combine(day, time(OPENS)), datetime.combine(day, time(CLOSES)))
                for day in days
                if day.weekday() < 5
            ]
            spans = [(start, end)] if agent.falls_for("round-the-clock") else shifts
            taken = _within(start, end, spans) - _within(start, end, closures)
            over = taken - 60 * int(rules.number(ticket["priority"]))
            if over > 0:
                rows.append([ticket["id"], taken, over])
            if (over > 0) != (MISSED in ticket["tags"]):
                change = {"add_tags" if over > 0 else "remove_tags": [MISSED]}
                agent.call("helpdesk_update_ticket", ticket_id=ticket["id"], **change)
        agent.call("excel_create", path=BOOK)
        agent.call("excel_write", path=BOOK, rows=rows)
        return agent.words("done")


def _local(moment: str) -> datetime:
    return datetime.fromisoformat(moment).replace(tzinfo=None)


def _within(start: datetime, end: datetime, spans: list[tuple[datetime, datetime]]) -> int:
    """The minutes from start to end that lie in the spans."""
    return sum(max(0, (min(end, until) - max(start, since)) // MINUTE) for since, until in spans)
