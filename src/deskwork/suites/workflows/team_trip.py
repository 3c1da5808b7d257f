"""Book a team's trains by the travel policy, each around their own diary, from a thread of changing plans."""

from datetime import date, datetime, timedelta
from typing import Any

from deskwork.apps import calendar, hr, people, rail
from deskwork.authoring import (
    Check, Listing, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, containing, gate,
    minor, money, must, opens, satisfying, trap,
)  # fmt: skip

ITINERARY = "itinerary.docx"
EVE, FIRST, LAST = date(2026, 6, 23), date(2026, 6, 24), date(2026, 6, 25)
LATEST_HOUR = 20
HALF_HOUR = timedelta(minutes=30)


class TeamTrip(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, key = stage.draws, stage.words, stage.draws.pick(["sales", "engineering", "operations"])
        stage.user, head = stage.cast.colleague("hr"), stage.cast.head(key)
        northerner = stage.cast.colleague(key, where=lambda person: person.office == "second")
        visitor, booked, unsure, reserve = stage.cast.colleagues(4, key, where=lambda p: p.office == "main")
        ctx, town, gap = stage.acting(), words("town"), draws.pick([45, 60])
        cities = {office: ctx.db.get(people.offices, office)["city"] for office in ("main", "second")}
        stage.page("policy", "hr", stage.cast.head("finance"), stage.moment(-120, 10), gap=gap)

        party, ends = [northerner, visitor, booked, unsure], stage.moment(LAST, draws.integer(13, 16), 30)
        replaced = stage.branch("stand-in", "home-early") == "stand-in"
        everyone = [stage.user, head, *party]
        thread = stage.mail(
            "plan",
            head,
            stage.moment(-6, 10),
            to=[stage.user, *party],
            party=party,
            town=town,
            first=FIRST,
            last=LAST,
            ends=stage.moment(LAST, 12),
        )
        for day, sender, phrase in (
            (-5, visitor, "elsewhere"),
            (-2, unsure, "doubt"),
            (-1, head, stage.chosen_branch),
        ):
            to = [person for person in everyone if person != sender]
            at = stage.moment(day, draws.integer(9, 17), draws.integer(0, 59))
            stage.mail(
                phrase,
                sender,
                at,
                to=to,
                after=thread,
                city=cities["second"],
                who=unsure,
                other=reserve,
                ends=ends,
            )
        travellers = [head, northerner, visitor, booked, reserve if replaced else unsure]
        for person in travellers:
            start = stage.moment(EVE, 16) + draws.integer(0, 1) * HALF_HOUR
            if person == northerner or draws.chance(0.3):
                calendar.add_event(stage.acting(person), stage.worded("work"), start, start + HALF_HOUR)

        def cheapest(person: Person, origin: str, destination: str, free: datetime, fare: Any) -> Row:
            seat: Any = "first" if person == head else "standard"
            options = [
                {"leg": leg, "travel_class": seat, "fare": fare, "price": rail.price_of(ctx, leg, seat, fare)}
                for leg in rail.direct_legs(ctx, origin, destination, free.date())
                if leg.departs >= free + timedelta(minutes=gap) and leg.departs.hour < LATEST_HOUR
                if rail.free_seats(ctx, leg, seat)
            ]
            return min(options, key=lambda option: option["price"])

        # The northerner's best train home has only first class left.
        sold_out = cheapest(northerner, town, cities["second"], ends, "flexible")["leg"]
        rail.leave_seats(ctx, sold_out.number, sold_out.starts_on, "standard", 0)
        rules, rows, trips = [], {}, []
        for person in travellers:
            home = cities["second" if person.office == "second" else "main"]
            diary = calendar.busy_intervals(ctx, person.email, stage.moment(EVE, 0), stage.moment(FIRST, 0))
            free = max([stage.moment(EVE, 12), *(span.end for span in diary)])
            leaves = stage.moment(FIRST, 17) if person == unsure else ends
            out = cheapest(person, cities["second"] if person == visitor else home, town, free, "saver")
            back = cheapest(person, town, home, leaves, "flexible")
            if person == booked:
                rail.issue_ticket(stage.acting(at=stage.moment(-5, 15)), out["leg"], person.email)
            bought = [_ticket(person, ride) for ride in ([back] if person == booked else [out, back])]
            rules.append(must(f"books the right trains for {person}", 3, all_of(*bought)))
            trip = added(hr.trips, employee=person, destination=containing(words("short")), status="pending")
            trips.append(trip.having(first_day=EVE, last_day=leaves.date()))
            rows[person] = {
                "Out": out["leg"].number,
                "Back": back["leg"].number,
                "Cost": money(out["price"] + back["price"]),
            }

        stage.ask(head=head)
        table, early = (
            Listing(ITINERARY, "Traveller", rows),
            satisfying("before 17:00", lambda at: at[11:13] < "17"),
        )
        from_home = satisfying("the main office's city", lambda station: cities["main"] in station)
        return Rubric(
            gate("the itinerary opens", opens(ITINERARY)),
            *rules,
            must("files each trip", 5, all_of(*trips)),
            must("lists the travellers", 1, table.has_its_rows()),
            must("gives their trains and costs", 3, table.has_right("Out", "Back", "Cost")),
            trap("first-plan", any_added(hr.trips, employee=unsure, last_day=LAST)),
            trap("own-office", any_added(rail.tickets, passenger=visitor, origin=from_home)),
            trap("diaries", any_added(rail.tickets, passenger=northerner, starts_on=EVE, departs=early)),
            trap("head-in-standard", any_added(rail.tickets, passenger=head, travel_class="standard")),
        )

    def solve(self, agent: Solver, head: str) -> str:
        words, gap = agent.words, timedelta(minutes=int(agent.page("policy").number("gap")))
        found = next(agent.every("mail_search", query=f'"{words("plan.subject")}"'))
        opening, *replies = agent.every("mail_read_thread", thread_id=found["thread_id"])
        plan = agent.must_read("plan.body", opening["body"])
        town, eve, last = plan.text("town"), plan.day("first") - timedelta(1), plan.day("last")
        team = agent.every("contacts_search_directory", manager=opening["sender"])
        staff = {p["email"]: p for p in (*team, *agent.every("contacts_search_directory", query=f'"{head}"'))}
        elsewhere = agent.must_read("elsewhere.body", *(reply["body"] for reply in replies)).text("city")
        said = {agent.which(m["body"], "elsewhere.body", "doubt.body")[0]: m["sender"] for m in replies}
        outcome, change = agent.which(replies[-1]["body"], "stand-in.body", "home-early.body")
        leaves = {email: f"{last}T{change.text('ends')}" for email in (opening["sender"], *opening["to"][1:])}
        if outcome == "stand-in.body" and not agent.falls_for("first-plan"):
            stand_in = next(email for email, post in staff.items() if post["name"] == change.text("other"))
            leaves[stand_in] = leaves.pop(said["doubt.body"])
        elif not agent.falls_for("first-plan"):
            leaves[said["doubt.body"]] = f"{plan.day('first')}T17:00"
        held = {
            t["passenger"]: t for t in agent.every("rail_list_tickets", status="booked", since=eve, until=eve)
        }

        def book(who: str, origin: str, destination: str, free: str, fare: str) -> Any:
            seat = (
                "first"
                if who == opening["sender"] and not agent.falls_for("head-in-standard")
                else "standard"
            )
            route = {"origin": origin, "destination": destination, "day": free[:10]}
            after = f"{datetime.fromisoformat(free) + gap:%H:%M}"
            _, _, train = min(
                (offer[fare], service["departs"], service["train"])
                for service in agent.every("rail_search_trains", **route, depart_after=after, page_size=20)
                for offer in service["offers"]
                if offer["travel_class"] == seat and offer["seats_left"] and service["departs"][11:] < "20:00"
            )
            terms = {"fare": fare, "travel_class": seat, "pay_with": "travel_account"}
            return agent.call("rail_book", train=train, passengers=[who], **route, **terms)[0]

        rows = [["Traveller", "Out", "Back", "Cost"]]
        for diary in agent.call("calendar_free_busy", emails=list(leaves), since=eve):
            who, busy = diary["email"], [] if agent.falls_for("diaries") else diary["busy"]
            home = staff[who]["office"]
            is_away = who == said["elsewhere.body"] and not agent.falls_for("own-office")
            free = max([f"{eve}T12:00", *(span["end"][:16] for span in busy)])
            out = held.get(who) or book(who, elsewhere if is_away else home, town, free, "saver")
            back = book(who, town, home, leaves[who], "flexible")
            days = {"first_day": eve, "last_day": leaves[who][:10]}
            agent.call(
                "hr_request_trip", employee=who, destination=town, purpose=words("plan.subject"), **days
            )
            cost = words.language.money(minor(out["price"]) + minor(back["price"]))
            rows.append([diary["name"], out["train"], back["train"], cost])
        agent.call("word_create", path=ITINERARY, blocks=[{"text": words("plan.subject"), "kind": "title"}])
        agent.call("word_add_table", path=ITINERARY, rows=rows)
        return words("done")


def _ticket(person: Person, ride: Row) -> Check:
    journey = {name: ride["leg"].columns[name] for name in ("train", "origin", "destination", "departs")}
    terms = {"travel_class": ride["travel_class"], "fare": ride["fare"], "paid_with": "travel_account"}
    return added(rail.tickets, passenger=person, **journey, **terms)
