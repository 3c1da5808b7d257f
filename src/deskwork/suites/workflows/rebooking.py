"""Share out the last seats after a cancellation at the least cost, while a second train drops out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import product
from typing import Any

from deskwork.apps import calendar, chat, mail, people, rail
from deskwork.authoring import (
    Check, Context, Finding, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, any_of,
    changed, corrected, may, minor, must, one_of, trap,
)  # fmt: skip

HOUR, TRANSFER, DELAY = timedelta(hours=1), timedelta(minutes=30), 80
# Trains go by their place in the timetable. The cancelled one is the dearest, so that a booking made before
# the second disruption can always be put right at no loss.
CANCELLED = 4
SECOND = {"cancelled": 3, "delayed": 5}
SEATS = ((1, 1), (2, 2), (1, 2), (1, 2), (0, 0), (1, 2), (1, 2), (3, 3), (1, 1), (2, 3))
# Each traveller's first possible train, and the last that is in time for their meeting.
WINDOWS = ((4, 4), (3, 4), (4, 5), (0, 4), (2, 6), (0, 7), (4, 7), (1, 4))
READY = ((0, 0), (6, 30), (7, 0), (7, 45), (8, 30))
# How each traveller answers at first, and of which train.
ANSWERS = ("from", "after-nursery", "from", "any", "from", "any", "same", "from"), (2, 3, 4, 0, 4, 0, 4, 1)


class Rebooking(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, day = stage.draws, stage.words, stage.day(1)
        stage.user = stage.cast.colleague("operations")
        party = stage.cast.colleagues(len(WINDOWS), where=lambda person: person.office == "main")
        booking, branch = stage.acting(at=stage.moment(-8, 11)), stage.branch(*SECOND)
        home, away = (booking.db.get(people.offices, key)["city"] for key in ("main", "second"))
        legs = rail.direct_legs(booking, home, away, day)[: len(SEATS)]
        homeward = rail.direct_legs(booking, away, home, stage.day(2))[4]
        tickets = {}
        for person in draws.shuffled(party):
            tickets[person] = rail.issue_ticket(booking, legs[CANCELLED], person.email, fare="flexible")
            rail.issue_ticket(booking, homeward, person.email, fare="flexible")
        seats = [draws.integer(*span) for span in SEATS]
        for leg, count in zip(legs, seats, strict=True):
            rail.leave_seats(booking, leg.number, day, "standard", count)
        rail.cancel_train(stage.acting(at=stage.moment(0, 8, 5)), legs[CANCELLED].number, day)
        warning, second = (words("warning.subject"), words("warning.body")), legs[SECOND[branch]].number
        mail.notify(stage.acting(at=stage.moment(0, 8, 10)), booking.user, *warning, app="rail")
        final = words("final.subject"), words(f"final.{branch}", train=second, minutes=DELAY)

        def disrupt(ctx: Context) -> None:
            if branch == "cancelled":
                rail.cancel_train(ctx, second, day)
            else:
                rail.delay_train(ctx, second, day, DELAY)
            mail.notify(ctx, booking.user, *final, app="rail")

        stage.later(25, f"{second} is {branch}", disrupt)
        stage.page("policy", "operations", stage.cast.head("operations"), stage.moment(-150, 10))
        _ask_around(stage, party)

        def start_after(train: int) -> datetime:
            earliest = legs[train].arrives + TRANSFER
            return earliest + timedelta(minutes=-earliest.minute % 15)

        options, moves = {}, []
        for person, (first, last) in zip(party, WINDOWS, strict=True):
            host, fallback = stage.cast.outsider(), draws.integer(8, 9)
            start, later, guests = start_after(last), start_after(fallback), [person.email, host.email]
            noted = later
            if person == party[0]:  # This meeting always moves, and its entry is out of date.
                noted = start_after(8 if fallback == 9 else 9)
                stage.mail("offer", host, stage.moment(-5, 14), later=later)
            title, note = words("meeting", firm=host.organisation), stage.worded("fallback", later=noted)
            event = calendar.add_event(booking, title, start, start + HOUR, guests, description=note)["id"]
            running = [n for n in range(first, len(legs)) if n not in (CANCELLED, SECOND[branch])]
            if running[0] > last:
                last, moved = fallback, {"start": later, "end": later + HOUR, "guests": guests}
                moves.append(corrected(calendar.events, event, also=["description"], **moved))
                # The delayed train is too late for every first time, and in time for every second.
                running += [SECOND[branch]] * (branch == "delayed")
            options[person] = [n for n in running if n <= last]

        prices = [rail.price_of(booking, leg, "standard", "flexible") for leg in legs]
        plans = (plan for plan in product(*options.values()) if all(plan.count(n) <= seats[n] for n in plan))
        saving = len(party) * prices[CANCELLED] - min(sum(prices[n] for n in plan) for plan in plans)
        seated = {p: _seated(tickets[p], [legs[n] for n in options[p]]) for p in party}
        undone = any_added(rail.tickets, passenger=one_of(*party), status="cancelled")
        too_early = one_of(*(leg.number for leg in legs[:CANCELLED]))
        kept = changed(rail.tickets, tickets[party[0]]["id"], status="booked", price=prices[CANCELLED])
        stage.ask()
        return Rubric(
            *(must(f"gets {person} there in time", 1, check) for person, check in seated.items()),
            must("moves the meetings that cannot be made", 5, all_of(*moves)),
            must("does it at the least cost", 5, all_of(*seated.values(), _saves(saving))),
            may("a booking that was put right", undone),
            trap("second-disruption", added(rail.tickets, passenger=one_of(*party[1:3]), train=second)),
            trap("first-answer", added(rail.tickets, passenger=party[0], train=too_early)),
            trap("free-change", kept),
        )

    def solve(self, agent: Solver) -> str:
        day, _ = agent.today + timedelta(1), agent.page("policy")
        tickets = {t["passenger"]: t for t in agent.every("rail_list_tickets", since=day, until=day)}
        if agent.read_any("warning.body", (m["body"] for m in agent.mails(since=agent.today))):
            agent.call("clock_wait", minutes=1 if agent.falls_for("second-disruption") else 31)
        ready, sample = _read_answers(agent), next(iter(tickets.values()))
        route = {"origin": sample["origin"], "destination": sample["destination"], "day": day}
        trains = {s["train"]: s for s in agent.every("rail_search_trains", **route, page_size=30)}
        offers = {number: train["offers"][0] for number, train in trains.items()}
        terms = route | {"fare": sample["fare"], "pay_with": sample["paid_with"]}

        def in_time(who: str, start: str) -> Iterator[str]:
            for number, train in trains.items():
                spare = datetime.fromisoformat(start) - datetime.fromisoformat(train["arrives"]) - TRANSFER
                can_catch = offers[number]["seats_left"] and train["departs"][11:16] >= ready[who]
                if can_catch and spare >= timedelta(minutes=train["delay_minutes"]):
                    yield number

        # The cheapest way to fill each set of seats, one traveller after another.
        best: dict[tuple[str, ...], tuple[int, dict[str, str]]] = {(): (0, {})}
        for found in list(agent.every("calendar_search", since=day, until=day)):
            event = agent.call("calendar_get", event_id=found["event_id"])
            if not (fallback := agent.read("fallback", event["description"])):
                continue
            who, start = next(g["email"] for g in event["guests"] if g["email"] in tickets), event["start"]
            if not any(in_time(who, start)):
                letters = (m["body"] for g in event["guests"] for m in agent.mails(sender=g["email"]))
                fallback = agent.read_any("offer.body", letters) or fallback
                start = f"{start[:11]}{fallback.text('later')}{start[16:]}"
                agent.call("calendar_update", event_id=event["event_id"], start=start)
            grown = [
                (cost + minor(offers[number]["flexible"]), plan | {who: number})
                for cost, plan in best.values()
                for number in in_time(who, start)
                if Counter(plan.values())[number] < offers[number]["seats_left"]
            ]
            best = {tuple(sorted(plan.values())): (cost, plan) for cost, plan in grown}
        for who, number in min(best.values(), key=lambda entry: entry[0])[1].items():
            if agent.falls_for("free-change"):
                agent.call("rail_change_ticket", ticket_id=tickets[who]["id"], train=number)
            else:
                agent.call("rail_cancel_ticket", ticket_id=tickets[who]["id"])
                agent.call("rail_book", train=number, passengers=[who], **terms)
        return agent.words("done")


def _ask_around(stage: Stage, party: Sequence[Person]) -> None:
    """Each says how early they can travel. Two think again, in a reply to their own message."""
    group, asking = [person.email for person in party], stage.acting(at=stage.moment(0, 8, 15))
    room, ids = chat.send_direct(asking, group, stage.words("question")).channel_id, {}
    for turn, n in enumerate([*stage.draws.shuffled(range(6)), 6, 7]):
        key, train = ANSWERS[0][n], ANSWERS[1][n]
        at = stage.moment(1, *READY[train]) - (key == "after-nursery") * TRANSFER
        speaking = stage.acting(party[n], stage.moment(0, 8, 18 + 4 * turn))
        ids[n] = chat.post(speaking, room, stage.worded(f"ready.{key}", at=at, who=party[0])).id
    for minute, n, key in ((5, 0, "later"), (12, 4, "sooner")):
        text = stage.worded(f"ready.{key}", at=stage.moment(1, *READY[WINDOWS[n][0]]))
        chat.reply(stage.acting(party[n], stage.moment(0, 9, minute)), ids[n], text)


def _read_answers(agent: Solver) -> dict[str, str]:
    keys = [*ANSWERS[0], "sooner", *([] if agent.falls_for("first-answer") else ["later"])]
    messages, ready = list(agent.every("chat_search", since=agent.today))[::-1], dict[str, str]()
    authors = {message["author_name"]: message["author"] for message in messages}
    rides_with = {}
    for message in messages:
        key, said = agent.which(message["text"], *(f"ready.{key}" for key in keys))
        if key == "ready.same":
            rides_with[message["author"]] = authors[said.text("who")]
        elif key:
            at = datetime.strptime("00:00" if key == "ready.any" else said.text("at"), "%H:%M")
            ready[message["author"]] = f"{at + (key == 'ready.after-nursery') * TRANSFER:%H:%M}"
    return ready | {rider: ready[driver] for rider, driver in rides_with.items()}


def _seated(ticket: Row, legs: Sequence[rail.Leg]) -> Check:
    """The old ticket is changed to one of these trains, or returned and another bought."""
    ways = []
    for leg in legs:
        ride = {name: leg.columns[name] for name in ("train", "origin", "destination", "departs")}
        ride |= {name: ticket[name] for name in ("passenger", "travel_class", "fare", "paid_with")}
        gone = changed(rail.tickets, ticket["id"], status="cancelled", also=["train", "departs", "seat"])
        moved = changed(rail.tickets, ticket["id"], **ride, status="booked", also=["seat"])
        ways += [moved, all_of(gone, added(rail.tickets, **ride))]
    return any_of(*ways)


def _saves(least: int) -> Check:
    def cost(ticket: Row | None) -> int:
        return int(ticket["price"] + ticket["change_fees"] - ticket["refund"]) if ticket else 0

    def test(work: Any) -> Finding:
        saved = sum(cost(e.steps[0].before) - cost(e.row) for e in work.edits if e.table is rail.tickets)
        return Finding(saved >= least, f"a saving of {saved / 100:.2f}")

    return Check(f"a saving of {least / 100:.2f} on the cancelled train's tickets", test)
