"""Book a weekend at mother's. A sibling can share either journey, and each way brings its own limits."""

from collections.abc import Collection, Mapping
from datetime import date, datetime, time, timedelta
from itertools import product
from typing import Any

from deskwork.apps import calendar, people, phone, profile, rail
from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, added, all_of, minor, must, stating, texted, trap,
)  # fmt: skip
from deskwork.props.timetables import add_train

FRIDAY, MONDAY = date(2026, 6, 19), date(2026, 6, 22)
FIRST_TRAIN = {FRIDAY: 16 * 60 + 50, MONDAY: 6 * 60}
TRAINS, GAP, RIDE, HALF_HOUR = 11, 15, 55, timedelta(minutes=30)
LAST, NO = TRAINS - 1, "declined"
SLIPS = ("late-news", "ignores-the-reply", "meeting-overruns", "forgets-the-taxi")
Plan = tuple[date, int, int]  # The day of the shared journey, the train out and the train back.
Bar = tuple[date, date, int]  # The day of the shared journey, a day of travel, and a train that will not do.


def cheapest_plan(pounds: Mapping[date, list[int]], barred: Collection[Bar], taxi: int) -> Plan | None:
    """None unless it wins clearly."""
    plans = []
    for way in pounds:
        fit = {day: [n for n in range(TRAINS) if (way, day, n) not in barred] for day in pounds}
        out, back = (sorted((pounds[d][n] * (1 + (d == way)), n) for n in fit[d])[:2] for d in pounds)
        plans += [(a + b + taxi * (way == FRIDAY), (way, i, j)) for a, i in out for b, j in back]
    best, second, *_ = sorted(plans)
    return best[1] if second[0] - best[0] > 1 else None


class VisitParents(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        def is_free(person: Person) -> bool:
            span = stage.moment(MONDAY, 0), stage.moment(MONDAY, 13)
            busy = calendar.busy_intervals(stage.acting(person), person.email, *span)
            return person.office == "main" and not busy

        draws, words, me = stage.draws, stage.words, stage.cast.colleague(where=is_free)
        stage.user, ctx = me, stage.acting(me)
        (mum,), (sibling,) = stage.cast.circle(me, "mother"), stage.cast.circle(me, "brother", "sister")
        card = profile.usable_card(ctx)
        ctx.db.update(profile.cards, card["id"], available=card["available"] + stage.money(300, 300))
        rides_out = stage.branch("sibling-out", "sibling-back") == "sibling-out"
        across, drive, ready = draws.integer(30, 45, 5), draws.integer(15, 25, 5), draws.integer(60, 85, 5)

        def at(day: date, train: int, minutes: int = 0) -> datetime:
            """So long after a train's slot. It leaves up to four minutes into it."""
            return stage.moment(day, 0) + timedelta(minutes=FIRST_TRAIN[day] + GAP * train + minutes)

        # Trains are counted from 0. Each limit below falls between two of them.
        working, in_time, breakfast = draws.integer(1, 2), draws.integer(8, 9), draws.integer(2, 3)
        lesson, unasked = draws.integer(working + 2, LAST - 3), {FRIDAY: working + 1, MONDAY: in_time}
        clear = draws.pick([n for n in range(working + 2, LAST - 1) if n not in (lesson, lesson + 1)])
        shared, single = (FRIDAY if rides_out else MONDAY), {day: draws.integer(4, 7) for day in FIRST_TRAIN}
        fixed = {(way, FRIDAY, n) for way in single for n in (*range(working), LAST)}
        fixed |= {(way, MONDAY, n) for way in single for n in range(in_time + 1, TRAINS)}
        fixed |= {(MONDAY, FRIDAY, n) for n in (lesson, lesson + 1)} | {(d, d, single[d]) for d in single}
        fixed |= {(MONDAY, MONDAY, n) for n in range(breakfast)} | {(FRIDAY, FRIDAY, working)}
        late, reply = {(d, FRIDAY, LAST - 1) for d in single}, {(d, d, unasked[d]) for d in single}
        bars = dict(zip(SLIPS, (late, reply, {(MONDAY, FRIDAY, working)}), strict=False))
        barred = fixed.union(*bars.values())
        while True:  # Until each slip would change the result. The trains that it lets in are cheap.
            taxi, low = draws.integer(8, 20), {(day, n) for _, day, n in barred}
            fares = {d: [draws.integer(24, 40) - 10 * ((d, n) in low) for n in range(TRAINS)] for d in single}
            best = cheapest_plan(fares, barred, taxi)
            slips = {name: cheapest_plan(fares, barred - some, taxi) for name, some in bars.items()}
            slips |= {} if rides_out else {SLIPS[3]: cheapest_plan(fares, barred, 0)}
            if best and best[0] == shared and len({best, None, *slips.values()}) == len(slips) + 2:
                break
        ctx.db.insert(rail.stations, name=words("station"), city=words("station"))
        town = ctx.db.all(rail.stations.where("city = ?", ctx.db.get(people.offices, "main")["city"]))[0]
        ends, legs = (town["name"], words("station")), {day: list[rail.Leg]() for day in single}
        for day, n in product(single, range(TRAINS)):
            number, fare = words("train", number=2001 + 2 * n + (day == MONDAY)), fares[day][n]
            way, leaves = ends if day == FRIDAY else ends[::-1], at(day, n, draws.integer(0, 4))
            legs[day].append(add_train(ctx, number, way, leaves, RIDE, stage.money(fare, fare)))
            rail.leave_seats(ctx, number, day, "standard", 1 if n == single[day] else draws.integer(2, 9))
        stage.remark(mum, words("taxi", sum=stage.money(taxi, taxi)))

        boss = stage.acting(stage.cast.colleague(), stage.moment(-6, 11))
        for index, start, answer in (
            (0, at(FRIDAY, working, -35 - across), "accepted"),
            (1, at(FRIDAY, best[1], -20), NO),
            (2, at(MONDAY, in_time, RIDE + 10 + across), "accepted"),
            (3, at(MONDAY, 5), NO),
        ):
            end, title, about = start + HALF_HOUR, words("meetings", index), words("agendas", index)
            event = calendar.add_event(boss, title, start, end, [me.email], description=about)
            ctx.db.insert(calendar.responses, event_id=event["id"], guest=me.email, answer=answer)
        stage.note("note", stage.moment(-60, 21), station=words("station"), across=across, ready=ready)

        def singing(key: str, train: int) -> str:
            return words(key, start=at(FRIDAY, train, RIDE - 5), end=at(FRIDAY, train + 1, RIDE + 10))

        def supper(train: int) -> time:
            return at(FRIDAY, train, RIDE + 10 + drive).time()

        stage.text("supper", mum, stage.moment(-3, 10), when=supper(LAST - 1), drive=drive)
        phone.plant_text(ctx.at(stage.moment(-3, 11)), mum, me, singing("lesson", clear - (clear < lesson)))
        stage.text("together", mum, stage.moment(-2, 9), who=sibling)
        stage.text("breakfast", mum, stage.moment(-2, 18), when=at(MONDAY, breakfast, -5).time(), who=sibling)
        phone.plant_voicemail(ctx.at(stage.moment(-1, 15)), mum, singing("lesson_moved", lesson))
        limits = {"out": at(FRIDAY, unasked[FRIDAY], 10), "back": at(MONDAY, unasked[MONDAY], RIDE - 5)}
        stage.answers(sibling, "limits", out=limits["out"].time(), back=limits["back"].time())
        news = words("supper_moved", when=supper(LAST - 2))
        stage.later(10, news, lambda c: phone.plant_text(c.as_user(me.email), mum, me, news, is_read=False))

        def tickets(plan: Plan) -> list[Check]:
            terms = {"fare": "saver", "travel_class": "standard", "paid_with": "card", "status": "booked"}
            on = {FRIDAY: legs[FRIDAY][plan[1]].columns, MONDAY: legs[MONDAY][plan[2]].columns}
            seats = ((FRIDAY, me), (MONDAY, me), (plan[0], sibling))
            return [added(rail.tickets, passenger=who, **on[day], **terms) for day, who in seats]

        arrives, leaves = legs[FRIDAY][best[1]].arrives, legs[MONDAY][best[2]].departs
        wake = f"{leaves - timedelta(minutes=ready):%H:%M}"
        stage.ask(out=FRIDAY, back=MONDAY, sibling=sibling)
        return Rubric(
            must("books the train out", 5, tickets(best)[0]),
            must("books the train back", 5, tickets(best)[1]),
            must(f"books a seat for {sibling}", 3, tickets(best)[2]),
            must("sets the alarm", 1, added(phone.alarms, day=MONDAY, time=wake, is_on=True)),
            must("tells mother when the train gets in", 1, texted(mum, stating(arrives.time(), as_end=True))),
            *(trap(name, all_of(*tickets(plan))) for name, plan in slips.items() if plan),
        )

    def solve(self, agent: Solver, out: date, back: date, sibling: str) -> str:
        agent.sign_in("phone", "notes")
        habits = agent.must_read("note.body", agent.note(agent.words("note.title")))
        family = agent.contacts(label=agent.words("family")).values()
        companion = next(card for card in family if sibling in (card["name"], *card["name"].split()))
        found = next(agent.every("contacts_search", query=agent.words("mother")))
        mum, remarks = found["phones"][0], agent.call("contacts_get", contact_id=found["id"])["notes"]
        agent.call("phone_send_text", number=companion["phones"][0], body=agent.words("check"))
        agent.call("clock_wait", minutes=30)
        chats = (agent.every("phone_read_conversation", number=n) for n in (mum, companion["phones"][0]))
        said = [text["body"] for chat in chats for text in chat]
        said += [message["transcript"] for message in agent.every("phone_list_voicemail", number=mum)]

        def told(key: str, day: date, blank: str = "when") -> datetime:
            return datetime.combine(day, time.fromisoformat(agent.must_read(key, *said).text(blank)))

        def moment(text: str) -> datetime:
            return datetime.fromisoformat(text[:16])

        def meetings(day: date) -> list[Any]:
            return [e for e in agent.every("calendar_search", since=day, until=day) if e["my_answer"] != NO]

        across = timedelta(minutes=int(habits.number("across")))
        drive = timedelta(minutes=int(agent.must_read("supper", *said).number("drive")))
        last, first = max(meetings(out), key=lambda e: e["end"]), min(e["start"] for e in meetings(back))
        about = agent.call("calendar_get", event_id=last["event_id"])["description"]
        overruns = about == agent.words("agendas", 0) and not agent.falls_for(SLIPS[2])
        free = moment(last["end"]) + across + timedelta(minutes=15 * overruns)
        supper = told("supper" if agent.falls_for("late-news") else "supper_moved", out)
        alone = {out: (free, supper - drive), back: (datetime.min, moment(first) - across)}
        together = alone | {back: (told("breakfast", back), alone[back][1])}
        if not agent.falls_for("ignores-the-reply"):
            together[out] = max(free, told("limits", out, "out")), supper - drive
            together[back] = together[back][0], min(alone[back][1], told("limits", back, "back"))
        lesson = told("lesson_moved", out, "start"), told("lesson_moved", out, "end")
        taxi = 0 if agent.falls_for("forgets-the-taxi") else agent.must_read("taxi", remarks).money("sum")

        home, there = agent.call("contacts_get_colleague", email=agent.user)["office"], habits.text("station")
        routes = {out: {"origin": home, "destination": there}, back: {"origin": there, "destination": home}}
        trains = {d: [*agent.every("rail_search_trains", **routes[d], day=d, sort="price")] for d in routes}

        def ride(day: date, heads: int) -> Any:
            early, late = (alone if heads == 1 else together)[day]
            fit = (t for t in trains[day] if early <= moment(t["departs"]) and moment(t["arrives"]) <= late)
            met = (t for t in fit if heads > 1 or not lesson[0] <= moment(t["arrives"]) <= lesson[1])
            return next(train for train in met if train["offers"][0]["seats_left"] >= heads)

        def cost(shared: date) -> int:
            fares = (minor(ride(d, n := 1 + (d == shared))["offers"][0]["saver"]) * n for d in routes)
            return sum(fares) + taxi * (shared == out)

        shared = min(routes, key=cost)
        rides = {day: ride(day, 1 + (day == shared)) for day in routes}
        for day, train in rides.items():
            terms = {"fare": "saver", "pay_with": "card", "day": day, "train": train["train"]}
            party = [agent.user, *(companion["emails"] if day == shared else [])]
            agent.call("rail_book", **routes[day], **terms, passengers=party)
        wake = moment(rides[back]["departs"]) - timedelta(minutes=int(habits.number("ready")))
        agent.call("phone_create_alarm", time=f"{wake:%H:%M}", day=back)
        arriving = agent.words("arriving", when=moment(rides[out]["arrives"]).time())
        agent.call("phone_send_text", number=mum, body=arriving)
        return agent.words("done")
