"""Answer a month of private invitations. What the user has said comes first, then travel, then clashes."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from deskwork.apps import calendar, people, profile, rail
from deskwork.authoring import Check, Person, Rubric, Rule, Scenario, Solver, Stage, added, any_of, must, trap

MONDAY = date(2026, 6, 15)
EVENINGS = [MONDAY + timedelta(7 * week + day) for week in range(4) for day in range(4)]
FRIDAYS = [MONDAY + timedelta(7 * week + 4) for week in range(4)]
YES, NO = "accepted", "declined"


class Invitations(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        def stays_home(person: Person) -> bool:
            booked = rail.tickets.where("passenger = ? AND departs > ?", person.email, stage.now)
            return person.office == "main" and not stage.acting(person).db.first(booked)

        draws, me = stage.draws, stage.cast.colleague(where=stays_home)
        stage.user, ctx = me, stage.acting(me, stage.moment(-14, 20))
        friends = stage.cast.circle(me, "friend")
        family = stage.cast.circle(me, "mother", "brother", "sister")
        home, there = ctx.db.get(people.offices, "main")["city"], stage.words("town")
        titles = {key: draws.shuffled(stage.words.list(key)) for key in ("outings", "family_dos", "mine")}
        evenings, rules, slots = draws.shuffled(EVENINGS), list[Rule](), draws.shuffled(range(8 * 24))
        wrong: dict[str, list[Check]] = {"changed-mind": [], "cancelled-trip": [], "promise-first": []}

        def event(host: Person, title: str, day: date, hour: int) -> int:
            start, guests = stage.moment(day, hour, draws.pick([0, 30])), [] if host == me else [me.email]
            sent = stage.acting(host, stage.moment(-draws.integer(11, 14), draws.integer(9, 21)))
            end = start + timedelta(hours=2)
            return calendar.create(sent, title, start, end, guests, location=home).event_id

        def invite(
            day: date, answer: str, *said: str, kin: bool = False, hour: int = 19, slip: str = ""
        ) -> None:
            host = draws.pick(family if kin else friends)
            key = event(host, title := titles["family_dos" if kin else "outings"].pop(), day, hour)
            if said:
                self._talk(stage, host, title, said, slots.pop())
            name = f"answers invitation {len(rules) + 1}, for {day}"
            rules.append(must(name, 1, added(calendar.responses, event_id=key, answer=answer)))
            if slip:
                opposite = NO if answer == YES else YES
                wrong[slip].append(added(calendar.responses, event_id=key, answer=opposite))

        def taken(hour: int = 19) -> date:
            event(me, titles["mine"].pop(), day := evenings.pop(), hour)
            return day

        def work_do(answer: Any) -> date:
            title, day = stage.words("work_dos", int(answer == YES)), evenings.pop()
            key = event(stage.cast.colleague(), title, day, 19)
            calendar.respond(stage.acting(at=stage.moment(-9, 10)), key, answer)
            return day

        invite(taken(), YES, "promises")
        invite(taken(), NO, "stalls")
        invite(taken(), NO, kin=True)
        invite(taken(hour=16), YES)
        invite(work_do(YES), NO)
        invite(work_do(NO), YES)
        invite(evenings.pop(), NO, "refuses")
        invite(evenings.pop(), YES, "stalls")
        invite(evenings.pop(), NO, "promises", "backs_out", slip="changed-mind")
        invite(evenings.pop(), YES, "refuses", "comes_round", slip="changed-mind")
        invite(day := evenings.pop(), YES, "promises", slip="promise-first")
        invite(day, NO, kin=True)
        invite(day := evenings.pop(), NO)
        invite(day, YES, kin=True)
        invite(day := evenings.pop(), YES)
        invite(day, NO, "refuses", kin=True)

        first, second = sorted(draws.sample(FRIDAYS, 2))
        called_off = (
            first if stage.branch("first-trip-off", "second-trip-off") == "first-trip-off" else second
        )
        for friday in (first, second):
            is_off = friday == called_off
            out = next(leg for leg in rail.direct_legs(ctx, home, there, friday) if leg.departs.hour >= 17)
            sunday = friday + timedelta(2)
            back = next(leg for leg in rail.direct_legs(ctx, there, home, sunday) if leg.departs.hour >= 9)
            for leg in (out, back):
                ticket = rail.issue_ticket(ctx, leg, me.email, card_id=profile.usable_card(ctx)["id"])
                if is_off:
                    rail.cancel_ticket(stage.acting(at=stage.moment(-5, 21)), ticket["id"])
            invite(friday, YES if is_off else NO, hour=20, slip="cancelled-trip" if is_off else "")
            invite(friday + timedelta(1), YES if is_off else NO, kin=True, hour=13)
            invite(sunday, YES)

        stage.ask()
        return Rubric(*rules, *(trap(name, any_of(*checks)) for name, checks in wrong.items()))

    def _talk(self, stage: Stage, host: Person, title: str, said: Sequence[str], slot: int) -> None:
        """The host asks in a half-hour of their own, and the user answers and may take it back."""
        me, at = stage.user, stage.moment(slot // 24 - 10, 9) + timedelta(minutes=slot % 24 * 30)
        stage.text("asks", host, at, title=title)
        stage.text(said[0], me, at + timedelta(minutes=stage.draws.integer(2, 20)), to=host)
        for key in said[1:]:
            at = stage.moment(-1, 20, stage.draws.integer(0, 59))
            if stage.draws.chance(0.5):
                stage.text(key, me, at, to=host, title=title)
            else:
                stage.mail("letter", me, at, to=[host], said=stage.worded(key, title=title))

    def solve(self, agent: Solver) -> str:
        agent.sign_in("phone")
        friends, family = (agent.contacts(label=agent.words(label)) for label in ("friends", "family"))
        book, events = (
            friends | family,
            list(agent.every("calendar_search", until=agent.today + timedelta(45))),
        )
        waiting = [e for e in events if e["my_answer"] == "unanswered" and e["organiser"] in book]
        told = dict(
            each for host in {e["organiser"]: 0 for e in waiting} for each in self._told(agent, book[host])
        )
        status = None if agent.falls_for("cancelled-trip") else "booked"
        legs = list(agent.every("rail_list_tickets", since=agent.today, status=status))[::-1]
        busy = [(out["departs"], back["arrives"]) for out, back in zip(legs[::2], legs[1::2], strict=True)]
        busy += [(e["start"], e["end"]) for e in events if e["my_answer"] not in ("unanswered", NO)]

        def rank(event: Any) -> tuple[bool, bool]:
            return event["title"] not in told, event["organiser"] not in family

        careless = agent.falls_for("promise-first")
        for event in sorted(waiting, key=lambda event: rank(event)[:: -1 if careless else 1]):
            start, end = (datetime.fromisoformat(event[edge]) for edge in ("start", "end"))
            is_free = not any(
                datetime.fromisoformat(a) < end and start < datetime.fromisoformat(b) for a, b in busy
            )
            goes = told.get(event["title"], is_free) and (is_free or not careless)
            busy += [(event["start"], event["end"])] if goes else []
            agent.call("calendar_respond", event_id=event["event_id"], answer=YES if goes else NO)
        return agent.words("done")

    def _told(self, agent: Solver, card: Any) -> Iterator[tuple[str, bool]]:
        """What the user has said to someone, oldest first: of which event, and whether they will come."""
        texts = [text["body"] for text in agent.every("phone_read_conversation", number=card["phones"][0])]
        mails = [mail["body"] for mail in agent.mails(sender=agent.user, recipient=card["emails"][0])]
        title = ""
        for words in (*texts[::-1], *mails):
            key, said = agent.which(words, "asks", "promises", "refuses", "backs_out", "comes_round")
            if key == "asks":
                title = said.text("title")
            elif key in ("promises", "refuses"):
                yield title, key == "promises"
            elif key and not agent.falls_for("changed-mind"):
                yield said.text("title"), key == "comes_round"
