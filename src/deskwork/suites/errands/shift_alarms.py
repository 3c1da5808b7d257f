"""Set a fortnight's alarms from a rota that was revised by mail, and then traded about in texts."""

from datetime import date, datetime, time, timedelta
from typing import Any

from deskwork.apps import contacts, notes, phone
from deskwork.authoring import Check, Person, Row, Rubric, Scenario, Solver, Stage, any_added, must, trap
from deskwork.props.alarms import rings

DAYS = [date(2026, 6, 15) + timedelta(n) for n in range(14)]
SHIFTS = ("early", "middle", "late")
OFF = len(SHIFTS)


class ShiftAlarms(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, boss = stage.draws, stage.cast.head("support")
        me, *mates = team = stage.cast.colleagues(4, "support", where=lambda p: p.office != "east")
        stage.user, ctx = me, stage.acting(me)
        for alarm in ctx.db.all(phone.alarms.where("owner = ? AND time < '12:00'", ctx.user)):
            ctx.db.delete(phone.alarms, alarm["id"])
        for mate in mates:
            if not contacts.search(ctx, query=f'"{mate.name}"').items:
                contacts.add_person(ctx, mate)

        starts = [time(draws.integer(6, 7), 30), time(9, draws.pick([0, 30])), time(draws.integer(11, 12))]
        leads, extra = (
            [draws.integer(low, low + 15, 5) for low in (50, 70, 100)],
            draws.integer(15, 25, 5),
        )
        body = stage.words("note.body", **dict(zip(SHIFTS, leads, strict=True)), extra=extra)
        notes.create(stage.acting(at=stage.moment(-40, 21)), stage.words("note.title"), body)

        # Each day's people: on the early, middle and late shift, and off.
        rota = {day: draws.shuffled(team) for day in DAYS}

        def place(day: date, person: Person, slot: int) -> None:
            row = rota[day]
            row[row.index(person)], row[slot] = row[slot], person

        week, next_week = draws.shuffled(DAYS[:7]), draws.shuffled(DAYS[7:])
        dropped, refused, given, shifted = week[:4]
        taken, rest, traded, sooner = next_week[:4]
        for day in DAYS:
            place(day, me, OFF if day in (dropped, refused, taken, rest) else draws.integer(0, 2))
        place(given, mates[0], OFF)
        place(traded, mates[2], (rota[traded].index(me) + 1) % OFF)
        mine = {day: rota[day].index(me) for day in DAYS}

        def publish(key: str, days_ago: int) -> Row:
            lines = (
                stage.words("line", day=day, **dict(zip(SHIFTS, rota[day], strict=False))) for day in DAYS
            )
            hours = stage.words("hours", **dict(zip(SHIFTS, starts, strict=True)))
            at = stage.moment(-days_ago, 15)
            return stage.mail(key, boss, at, to=team, rota="\n".join(lines), first=DAYS[0], hours=hours)

        def wake(day: date, slot: int, ahead: int = 0) -> datetime:
            minutes = leads[slot] + ahead + (extra if day.weekday() > 4 else 0)
            return stage.moment(day, starts[slot].hour, starts[slot].minute) - timedelta(minutes=minutes)

        revised = publish("revised", 5)
        stage.mail("sooner", boss, stage.moment(-2, 11), to=team, after=revised, day=sooner)
        swap = {given: OFF, taken: rota[taken].index(mates[0]), traded: rota[traded].index(mates[2])}
        covered = wake(refused, rota[refused].index(mates[1]))
        place(dropped, me, draws.integer(0, 2))
        place(shifted, me, (mine[shifted] + 1) % OFF)
        publish("first", 9)
        drafted = [wake(day, rota[day].index(me)) for day in DAYS[:7] if rota[day][OFF] != me]
        for at in drafted:
            phone.create_alarm(ctx, f"{at:%H:%M}", day=at.date(), label=stage.words("label"))
        old = ctx.db.all(phone.alarms.where("owner = ? AND day IS NOT NULL", ctx.user))
        phone.create_alarm(ctx, "08:12", day=refused, label=stage.words("dentist"))

        def exchange(mate: Person, days_ago: int, asked: str, answered: str, **facts: Any) -> None:
            stage.text(asked, mate, stage.moment(-days_ago, 18, draws.integer(0, 30)), **facts)
            stage.text(answered, me, stage.moment(-days_ago, 19, draws.integer(0, 59)), to=mate)

        exchange(mates[0], 3, "swap", "yes", given=given, taken=taken)
        exchange(mates[1], 2, "cover", "no", day=refused)
        exchange(mates[2], 2, "trade", "yes", day=traded)
        undone = stage.branch("swap-undone", "trade-undone") == "swap-undone"
        exchange(mates[0 if undone else 2], 1, "undo", "fine")
        lapsed = taken if undone else traded
        mine |= {day: slot for day, slot in swap.items() if (day == traded) == undone}
        wanted = {day: wake(day, slot, 60 * (day == sooner)) for day, slot in mine.items() if slot != OFF}

        def set_for(at: datetime) -> Check:
            return any_added(phone.alarms, day=at.date(), time=f"{at:%H:%M}")

        def right(days: list[date]) -> Check:
            return rings([wanted[day] for day in days if day in wanted], days, old=old)

        stage.ask(first=DAYS[0], last=DAYS[-1])
        return Rubric(
            must("has the first week's alarms right", 5, right(DAYS[:7])),
            must("has the second week's alarms right", 5, right(DAYS[7:])),
            trap("called-off-swap", set_for(wake(lapsed, swap[lapsed]))),
            trap("refused-cover", set_for(covered)),
            trap("earlier-start", set_for(wake(sooner, mine[sooner]))),
        )

    def solve(self, agent: Solver, first: date, last: date) -> str:
        agent.sign_in("notes", "phone")
        leads = agent.must_read("note.body", agent.note(agent.words("note.title")))
        mails = [mail["body"] for mail in agent.mails(query=agent.words("rota"), since=first - timedelta(21))]
        sent = next(body for body in mails if agent.read("line", body))
        hours, sooner = agent.must_read("hours", sent), agent.must_read("sooner.body", *mails).day("day")
        lines = filter(None, (agent.read("line", line) for line in sent.splitlines()))
        rota = {line.day("day"): {line.text(shift): shift for shift in SHIFTS} for line in lines}
        me = agent.call("contacts_get_colleague", email=agent.user)["name"]
        mine = {day: row.get(me) for day, row in rota.items() if first <= day <= last}

        for chat in agent.every("phone_list_conversations"):
            if any(chat["name"] in row for row in rota.values()):
                for day in self._exchanged(agent, chat["number"]):
                    mine[day] = rota[day].get(chat["name"])

        wanted = {}
        for day, shift in mine.items():
            if shift:
                ahead = leads.number(shift) + (leads.number("extra") if day.weekday() > 4 else 0)
                ahead += 60 * (day == sooner and not agent.falls_for("earlier-start"))
                start = datetime.combine(day, time.fromisoformat(hours.text(shift)))
                wanted[day.isoformat()] = f"{start - timedelta(minutes=int(ahead)):%H:%M}"
        for alarm in agent.call("phone_list_alarms"):
            if alarm["label"] == agent.words("label"):
                at = wanted.pop(alarm["day"], None)
                if at != alarm["time"]:
                    agent.call("phone_update_alarm", alarm_id=alarm["id"], time=at, is_on=bool(at))
        for on, at in wanted.items():
            agent.call("phone_create_alarm", time=at, day=on, label=agent.words("label"))
        return agent.words("done")

    def _exchanged(self, agent: Solver, number: str) -> list[date]:
        """The days on which the user does what the rota gives this colleague."""
        days: list[date] = []
        for text in list(agent.every("phone_read_conversation", number=number))[::-1]:
            match agent.which(text["body"], "swap", "cover", "trade", "no", "undo"):
                case "swap", said:
                    days = [said.day("given"), said.day("taken")]
                case "cover" | "trade", said:
                    days = [said.day("day")]
                case "no", _ if not agent.falls_for("refused-cover"):
                    days = []
                case "undo", _ if not agent.falls_for("called-off-swap"):
                    days = []
        return days
