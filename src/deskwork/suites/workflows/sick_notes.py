"""Enter two photographed sick notes, and call off what they cover. The covering mails guess other dates."""

from datetime import date, timedelta

from deskwork.apps import hr, people, rail
from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, added, all_of, any_added, build, must, removed, trap,
)  # fmt: skip

MONDAY = date(2026, 6, 15)


class SickNotes(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague("hr")
        traveller = stage.cast.colleague("sales", where=lambda person: person.office == "main")
        holidaymaker = stage.cast.colleague(draws.pick(["support", "engineering", "marketing"]))
        trip_falls = stage.branch("trip-falls", "holiday-falls") == "trip-falls"

        # Both plans lie between the Tuesday and the Thursday, so a note covers all of one or none of it.
        out, back = MONDAY + timedelta(1), MONDAY + timedelta(draws.integer(2, 3))
        home, away = (stage.acting().db.get(people.offices, key)["city"] for key in ("main", "second"))
        trip = hr.request_trip(
            stage.acting(traveller, stage.moment(-14, 11)), out, back, away, stage.words("purpose")
        )
        booking = stage.acting(at=stage.moment(-13, 10))
        hr.approve_trip(booking, trip.id)
        legs = rail.direct_legs(booking, home, away, out)[1], rail.direct_legs(booking, away, home, back)[-7]
        tickets = [rail.issue_ticket(booking, leg, traveller.email, fare="flexible") for leg in legs]
        holiday = hr.record_leave(stage.acting(holidaymaker, stage.moment(-30, 12)), out, back)

        entered: dict[Person, Check] = {}
        guessed: list[Check] = []
        for person, is_long in ((traveller, trip_falls), (holidaymaker, not trip_falls)):
            first = stage.day(-draws.integer(1, 2))
            short, long = MONDAY - timedelta(draws.integer(3, 4)), MONDAY + timedelta(draws.integer(3, 4))
            last, guess = (long, short) if is_long else (short, long)
            number = draws.integer(100_000, 999_999)
            note = stage.words("note", who=person, number=number, first=first, last=last, seen=stage.day(-1))
            photo = {f"IMG_{number % 10_000}.png": build.Scan(note.splitlines(), paper="note", seed=number)}
            sent = stage.moment(-1, draws.integer(15, 20), draws.integer(0, 59))
            stage.mail("ill", person, sent, attach=photo, guess=guess)
            entered[person] = added(hr.leave, employee=person, kind="sick").having(
                first_day=first, last_day=last, status="approved"
            )
            guessed.append(any_added(hr.leave, employee=person, last_day=guess))

        stage.ask()
        refunded = all_of(*(removed(rail.tickets, ticket["id"]) for ticket in tickets))
        cleared = (
            [
                must("calls off the trip", 3, removed(hr.trips, trip.id)),
                must("returns its tickets", 3, refunded),
            ]
            if trip_falls
            else [must("calls off the holiday", 3, removed(hr.leave, holiday["id"]))]
        )
        return Rubric(
            *(must(f"enters the sick leave of {person}", 5, check) for person, check in entered.items()),
            *cleared,
            trap("dates-from-the-mail", all_of(*guessed)),
        )

    def solve(self, agent: Solver) -> str:
        for mail in agent.mails(since=agent.today - timedelta(2), has_attachments=True):
            if not (covering := agent.read("ill.body", mail["body"])):
                continue
            photo = agent.look(
                "mail_read_attachment", mail_id=mail["id"], name=mail["attachments"][0]["name"]
            )
            note, who = agent.must_read("note", photo), mail["sender"]
            first = note.day("first")
            last = covering.day("guess") if agent.falls_for("dates-from-the-mail") else note.day("last")
            period = {"since": first, "until": last}
            for leave in list(agent.every("hr_list_leave", employee=who, **period)):
                agent.call("hr_cancel_leave", leave_id=leave["id"])
            for trip in list(agent.every("hr_list_trips", employee=who, **period)):
                agent.call("hr_cancel_trip", trip_id=trip["id"])
                for ticket in list(agent.every("rail_list_tickets", passenger=who, **period)):
                    agent.call("rail_cancel_ticket", ticket_id=ticket["id"])
            sick = agent.call("hr_request_leave", employee=who, kind="sick", first_day=first, last_day=last)
            agent.call("hr_approve_leave", leave_id=sick["id"])
        return agent.words("done")
