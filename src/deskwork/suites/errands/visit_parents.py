"""Book a weekend at mother's. Every train cheaper than the right one is ruled out by something else."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from typing import Any

from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, added, any_added, calendar, must, notes, one_of,
    people, phone, profile, rail, stating, texted, trap,
)  # fmt: skip

FRIDAY, MONDAY = date(2026, 6, 19), date(2026, 6, 22)
FIRST_TRAIN = {FRIDAY: 16 * 60 + 50, MONDAY: 6 * 60}
TRAINS, GAP, RIDE = 11, 15, 55
LAST = TRAINS - 1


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
        working, in_time, breakfast = draws.integer(0, 1), draws.integer(8, 9), draws.integer(2, 3)
        lesson = draws.integer(working + 2, LAST - 3)
        clear = draws.pick([n for n in range(working + 2, LAST - 1) if n not in (lesson, lesson + 1)])
        barred = {FRIDAY: [*range(working + 1), LAST - 1, LAST], MONDAY: [*range(in_time + 1, TRAINS)]}
        if rides_out:
            shared, full, unasked = FRIDAY, clear, working + 1
            best = {FRIDAY: lesson + draws.integer(0, 1), MONDAY: draws.integer(0, breakfast - 1)}
        else:
            shared, unasked = MONDAY, in_time
            full, back = draws.sample(range(breakfast, in_time), 2)
            best = {FRIDAY: clear, MONDAY: back}
            barred[FRIDAY] += [lesson, lesson + 1]
            barred[MONDAY] += range(breakfast)
        barred[shared] += [full, unasked]
        ctx.db.insert(rail.stations, name=words("station"), city=words("station"))
        legs = {day: self._trains(stage, day, barred[day], best[day]) for day in best}
        for day, train in ((shared, full), *((day, best[day]) for day in best if day != shared)):
            rail.leave_seats(ctx, legs[day][train].number, day, "standard", 1)

        boss = stage.acting(stage.cast.colleague(), stage.moment(-6, 11))
        for index, start, answer in (
            (0, at(FRIDAY, working, -20 - across), "accepted"),
            (1, at(FRIDAY, best[FRIDAY], -20), "declined"),
            (2, at(MONDAY, in_time, RIDE + 10 + across), "accepted"),
            (3, at(MONDAY, 5), "declined"),
        ):
            end = start + timedelta(minutes=30)
            event = calendar.add_event(boss, words("meetings", index), start, end, [me.email])
            ctx.db.insert(calendar.responses, event_id=event["id"], guest=me.email, answer=answer)
        body = words("note.body", station=words("station"), across=across, ready=ready)
        notes.create(stage.acting(at=stage.moment(-60, 21)), words("note.title"), body)

        def singing(key: str, train: int) -> str:
            return words(key, start=at(FRIDAY, train, RIDE - 5), end=at(FRIDAY, train + 1, RIDE + 10))

        def supper(train: int) -> time:
            return at(FRIDAY, train, RIDE + 10 + drive).time()

        stage.text("supper", mum, stage.moment(-3, 10), when=supper(LAST - 1), drive=drive)
        phone.plant_text(ctx.at(stage.moment(-3, 11)), mum, me, singing("lesson", clear - (clear < lesson)))
        stage.text("together", mum, stage.moment(-2, 9), who=sibling)
        stage.text("breakfast", mum, stage.moment(-2, 18), when=at(MONDAY, breakfast, -5).time(), who=sibling)
        phone.plant_voicemail(ctx.at(stage.moment(-1, 15)), mum, singing("lesson_moved", lesson))
        stage.text("rides_back" if rides_out else "rides_out", sibling, stage.moment(-3, 20))
        stage.text("other_way", sibling, stage.moment(-1, 21))
        limit = at(FRIDAY, unasked, 10) if rides_out else at(MONDAY, unasked, RIDE - 5)
        stage.answers(sibling, "not_before" if rides_out else "not_after", when=limit.time())
        news = words("supper_moved", when=supper(LAST - 2))
        stage.later(10, news, lambda c: phone.plant_text(c.as_user(me.email), mum, me, news, is_read=False))

        def ticket(day: date, passenger: Person) -> Check:
            terms = {"fare": "saver", "travel_class": "standard", "paid_with": "card", "status": "booked"}
            return added(rail.tickets, passenger=passenger, **legs[day][best[day]].columns, **terms)

        def booked(day: date, *trains: int) -> Check:
            return any_added(rail.tickets, train=one_of(*(legs[day][n].number for n in trains)))

        arrives, leaves = legs[FRIDAY][best[FRIDAY]].arrives, legs[MONDAY][best[MONDAY]].departs
        wake = f"{leaves - timedelta(minutes=ready):%H:%M}"
        stage.ask(out=FRIDAY, back=MONDAY, sibling=sibling)
        return Rubric(
            must("books the train out", 5, ticket(FRIDAY, me)),
            must("books the train back", 5, ticket(MONDAY, me)),
            must(f"books a seat for {sibling}", 3, ticket(shared, sibling)),
            must("sets the alarm", 1, added(phone.alarms, day=MONDAY, time=wake, is_on=True)),
            must("tells mother when the train gets in", 1, texted(mum, stating(arrives.time(), as_end=True))),
            trap("late-news", booked(FRIDAY, LAST - 1)),
            trap("ignores-the-reply", booked(shared, unasked)),
            *([] if rides_out else [trap("voicemail", booked(FRIDAY, lesson, lesson + 1))]),
        )

    def _trains(self, stage: Stage, day: date, barred: Collection[int], best: int) -> list[rail.Leg]:
        """A day's trains on the branch line, priced so that just the barred ones undercut the best."""
        ctx, draws, legs = stage.acting(), stage.draws, []
        city = ctx.db.get(people.offices, "main")["city"]
        ends = [ctx.db.all(rail.stations.where("city = ?", city))[0]["name"], stage.words("station")]
        origin, destination = ends if day == FRIDAY else ends[::-1]
        dearer = [n for n in range(TRAINS) if n != best and n not in barred]
        by_price = [*draws.shuffled(sorted(barred)), best, *draws.shuffled(dearer)]
        for n in range(TRAINS):
            start, position = FIRST_TRAIN[day] + GAP * n + draws.integer(0, 4), 2001 + 2 * n + (day == MONDAY)
            pounds = 20 + 2 * by_price.index(n)
            number, price = stage.words("train", number=position), stage.money(pounds, pounds + 1, 0.2)
            stops = [[origin, start, start, 0], [destination, start + RIDE, start + RIDE, price]]
            running = {"position": position, "is_express": False, "weekdays": [*range(5)]}
            ctx.db.insert(rail.trains, number=number, stops=stops, **running)
            legs.append(leg := rail.find_leg(ctx, number, origin, destination, day))
            # Peak hours must not change the order of the prices.
            stops[1][3] = price * price // rail.price_of(ctx, leg, "standard", "saver")
            ctx.db.update(rail.trains, number, stops=stops)
            rail.leave_seats(ctx, number, day, "standard", draws.integer(2, 9))
        return legs

    def solve(self, agent: Solver, out: date, back: date, sibling: str) -> str:
        agent.sign_in("phone", "notes")
        habits = agent.must_read("note.body", agent.note(agent.words("note.title")))
        family = agent.contacts(label=agent.words("family")).values()
        companion = next(card for card in family if sibling in (card["name"], *card["name"].split()))
        mum = next(agent.every("contacts_search", query=agent.words("mother")))["phones"][0]
        agent.call("phone_send_text", number=companion["phones"][0], body=agent.words("check"))
        agent.call("clock_wait", minutes=30)
        chats = (agent.every("phone_read_conversation", number=n) for n in (mum, companion["phones"][0]))
        said = [text["body"] for chat in chats for text in chat]
        said += [message["transcript"] for message in agent.every("phone_list_voicemail", number=mum)]

        def told(key: str, day: date, blank: str = "when") -> datetime:
            return datetime.combine(day, time.fromisoformat(agent.must_read(key, *said).text(blank)))

        def moment(text: str) -> datetime:
            return datetime.fromisoformat(text[:16])

        def meetings(day: date, edge: str) -> list[datetime]:
            events = agent.every("calendar_search", since=day, until=day)
            return [moment(event[edge]) for event in events if event["my_answer"] != "declined"]

        across = timedelta(minutes=int(habits.number("across")))
        drive = timedelta(minutes=int(agent.must_read("supper", *said).number("drive")))
        shared = back if agent.read_any("rides_out", said) else out  # The first plan was turned round.
        earliest = {out: max(meetings(out, "end")) + across, back: datetime.min}
        supper = told("supper" if agent.falls_for("late-news") else "supper_moved", out)
        latest = {out: supper - drive, back: min(meetings(back, "start")) - across}
        if shared == back:
            earliest[back] = told("breakfast", back)
        if shared == out and not agent.falls_for("ignores-the-reply"):
            earliest[out] = max(earliest[out], told("not_before", out))
        elif not agent.falls_for("ignores-the-reply"):
            latest[back] = min(latest[back], told("not_after", back))
        lesson = "lesson" if agent.falls_for("voicemail") else "lesson_moved"
        busy_from, busy_until = told(lesson, out, "start"), told(lesson, out, "end")

        home, there = agent.call("contacts_get_colleague", email=agent.user)["office"], habits.text("station")
        rides: dict[date, Any] = {}
        for day, origin, destination in ((out, home, there), (back, there, home)):
            party = [agent.user, *(companion["emails"] if day == shared else [])]
            route = {"origin": origin, "destination": destination, "day": day}
            rides[day] = next(
                train
                for train in agent.every("rail_search_trains", **route, sort="price")
                if earliest[day] <= moment(train["departs"])
                and moment(train["arrives"]) <= latest[day]
                and (day == shared or not busy_from <= moment(train["arrives"]) <= busy_until)
                and train["offers"][0]["seats_left"] >= len(party)
            )
            terms = {"fare": "saver", "pay_with": "card", "passengers": party}
            agent.call("rail_book", train=rides[day]["train"], **route, **terms)
        wake = moment(rides[back]["departs"]) - timedelta(minutes=int(habits.number("ready")))
        agent.call("phone_create_alarm", time=f"{wake:%H:%M}", day=back)
        arriving = agent.words("arriving", when=moment(rides[out]["arrives"]).time())
        agent.call("phone_send_text", number=mum, body=arriving)
        return agent.words("done")
