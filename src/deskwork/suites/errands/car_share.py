"""Share out four weeks of lifts to work, by a rule with exceptions, from a calendar, a chat and receipts."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from typing import Any

from deskwork.authoring import (
    Check, Person, Receipt, Rubric, Scenario, Solver, Stage, all_of, calendar, contacts, must, notes, pay,
    totalling, trap,
)  # fmt: skip

BEGUN = date(2026, 4, 27)
DAYS = [date(2026, 5, 12) + timedelta(weeks=week, days=day) for week in range(4) for day in range(4)]
# Six days of each rider's month. The stretches overlap so that no day has more than two, or two swaps.
STORIES = {
    0: ("night", "morning", "swap", "declined", "ill", "night"),
    3: ("evening", "morning", "swap", "back", "ill", "early"),
    7: ("night", "retracted", "swap", "declined", "morning", "evening"),
    10: ("early", "ill", "swap", "back", "night", "retracted"),
}
# What is texted, how many days before, and in which hour.
TEXTS = {
    "night": [("tomorrow", 1, 22)], "evening": [("tomorrow", 1, 19)], "swap": [("tomorrow", 1, 22)],
    "morning": [("today", 0, 6)], "ill": [("ill", 0, 6)], "early": [("on_day", 4, 12)], "declined": [],
    "retracted": [("on_day", 5, 13), ("in_after_all", 2, 17)], "back": [("in_after_all", 2, 17)],
}  # fmt: skip
NEWS = ("tomorrow", "today", "ill", "on_day", "in_after_all", "takes_seat", "no_car")

Paying = dict[date, list[Person]]
Late = dict[Person, list[date]]


class CarShare(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user = stage.cast.colleague(where=lambda p: p.office == "main")
        ctx = stage.acting(at=stage.moment(BEGUN, 19))
        saved = ctx.db.all(contacts.cards.where("owner = ?", ctx.user))
        dealings = ctx.db.all(pay.payments.where("? IN (payer, payee)", ctx.user))
        # An old payment for parking between the driver and a rider would muddy the sums.
        known = {payment[side] for payment in dealings for side in ("payer", "payee")}
        known |= {email for card in saved for email in card["emails"]}
        everyone = stage.cast.colleagues(5, where=lambda p: p.office == "main" and p.email not in known)
        *riders, spare = everyone
        for person in everyone:
            contacts.add_person(ctx, person)
        notes.create(ctx, words("title"), words("rules"))
        chat = stage.group("title", everyone, ctx.now)
        paying, late = self._rides(stage, chat, riders, spare)
        driven = list(paying)

        def post(kind: str, who: Person, day: date, amount: int, wash: int = 0, shot: int = 0) -> None:
            items = {words(kind): amount} | ({words("wash"): wash} if wash else {})
            number = 900 + 14 * (day - ctx.today).days + (kind == "fuel")
            photo = Receipt(words(f"{kind}_shop"), day, number, items).photo(words.language, shot)
            at = stage.moment(day + timedelta(draws.integer(0, 1) + 2 * shot), 20, draws.integer(0, 59))
            stage.text("receipt", who, at, to=chat, attach=photo)

        # A day's costs can be shared evenly by any number in the car.
        daily, wash, laid_out = stage.money(9, 12, 0.6), stage.money(8.4, 8.4), Counter[Person]()
        fills = [daily * share + stage.money(-3, 3, 0.01) for share in (5, 4)]
        fills.append(daily * len(driven) - sum(fills))
        in_credit = stage.branch("driver-fills-up", "rider-in-credit") == "rider-in-credit"
        benefactor = riders[1] if in_credit else stage.user
        post("fuel", stage.user, DAYS[0] - timedelta(4), stage.money(35, 50, 0.01))
        for place, (who, amount) in enumerate(zip((benefactor, stage.user, benefactor), fills, strict=True)):
            there = [day for day in sorted(driven) if who in paying[day] and day not in late[who]]
            post("fuel", who, there[place * (len(there) - 1) // 2], amount, wash if place == 1 else 0)
            laid_out[who] += amount
        parking = {day: stage.money(4.2, 8.4, 0.6) for day in draws.sample(driven, 5)}
        for place, (day, amount) in enumerate(parking.items()):
            aboard = [p for p in paying[day] if p != spare and day not in late[p] and not laid_out[p]]
            who = draws.pick(aboard) if place < 2 and aboard else stage.user
            laid_out[who] += amount
            for shot in range(1 + (place == 0)):
                post("parking", who, day, amount, shot=shot)

        def balances(forgiven: int | None = 1, fuel: int = daily) -> dict[Person, int]:
            owed = Counter({who: -amount for who, amount in laid_out.items()})
            for day, those in paying.items():
                those = [p for p in those if day not in sorted(late[p])[:forgiven]]
                owed.update(dict.fromkeys(those, (fuel + parking.get(day, 0)) // len(those)))
            return {person: owed[person] for person in everyone if owed[person]}

        def squared(who: Person, amount: int) -> Check:
            if amount > 0:
                return totalling(pay.requests, "amount", amount, payer=who)
            return totalling(pay.payments, "amount", -amount, payee=who)

        careless = {
            "first-is-free": balances(forgiven=0),
            "late-drop-outs": balances(forgiven=None),
            "car-wash": balances(fuel=daily + wash // len(driven)),
        }
        pay.set_balance(stage.acting(at=stage.moment(-1, 8)), stage.money(300, 400, 10))
        stage.ask(first=DAYS[0], last=DAYS[-1])
        return Rubric(
            *(must(f"squares up with {who}", 3, squared(who, amount)) for who, amount in balances().items()),
            *(
                trap(name, all_of(*(squared(*due) for due in owed.items())))
                for name, owed in careless.items()
            ),
        )

    def _rides(self, stage: Stage, chat: int, riders: list[Person], spare: Person) -> tuple[Paying, Late]:
        """Who pays for each day that was driven, before anyone is let off, and who dropped out late."""
        draws, words, ctx = stage.draws, stage.words, stage.acting(at=stage.moment(BEGUN, 20))
        start = stage.moment(DAYS[0], 7, 45)
        series = calendar.add_event(
            ctx, words("title"), start, start + timedelta(minutes=45), [p.email for p in riders],
            recurrence=f"FREQ=WEEKLY;BYDAY=TU,WE,TH,FR;COUNT={len(DAYS)}",
        )["id"]  # fmt: skip

        def say(key: str, who: Person, day: date, hour: int, minute: int = 0, /, **facts: Any) -> None:
            stage.text(key, who, stage.moment(day, hour, minute or draws.integer(5, 40)), to=chat, **facts)

        cancelled, broken_down, *driven = draws.shuffled(DAYS)
        calendar.cancel(stage.acting(at=stage.moment(cancelled - timedelta(6), 18)), series, cancelled)
        say("no_car", stage.user, broken_down, 7)
        paying, late = {day: [stage.user, *riders] for day in driven}, defaultdict[Person, list[date]](list)
        for rider, (offset, stories) in zip(riders, STORIES.items(), strict=True):
            calendar.respond(stage.acting(rider, ctx.now), series, "accepted")
            for place, story in enumerate(stories):
                day = driven[(offset + place) % len(driven)]
                if story in ("declined", "back"):
                    week_before = stage.acting(rider, stage.moment(day - timedelta(7), 10))
                    calendar.respond(week_before, series, "declined", day)
                for key, before, hour in TEXTS[story]:
                    say(key, rider, day - timedelta(before), hour, day=day)
                if story == "swap":
                    say("takes_seat", spare, day - timedelta(1), 22, 50, who=rider)
                    paying[day].append(spare)
                if story in ("night", "morning"):
                    late[rider].append(day)
                elif story not in ("back", "retracted"):
                    paying[day].remove(rider)
        return paying, late

    def solve(self, agent: Solver, first: date, last: date) -> str:
        agent.sign_in("notes", "phone", "pay")
        agent.must_read("rules", agent.note(agent.words("title")))
        car: dict[date, set[str]] = {}
        for lift in agent.every("calendar_search", query=agent.words("title"), since=first, until=last):
            event = agent.call("calendar_get", event_id=lift["event_id"], occurrence=lift["occurrence"])
            coming = {guest["email"] for guest in event["guests"] if guest["answer"] != "declined"}
            car[date.fromisoformat(lift["occurrence"])] = {agent.user, *coming}

        receipts = self._read_chat(agent, car)
        owed, parking, fuel = Counter[str](), Counter[date](), 0
        for receipt, who in (each for each in receipts.values() if first <= each[0].day <= last):
            parked = receipt.items.get(agent.words("parking"), 0)
            whole = agent.falls_for("car-wash")
            filled = receipt.total - parked if whole else receipt.items.get(agent.words("fuel"), 0)
            owed[who] -= parked + filled
            parking[receipt.day] += parked
            fuel += filled
        for day, those in car.items():
            owed.update(dict.fromkeys(sorted(those), (fuel // len(car) + parking[day]) // len(those)))
        for who, amount in owed.items():
            if who != agent.user and amount > 0:
                agent.call("pay_create_request", payer=who, amount=amount / 100, note=agent.words("title"))
            elif who != agent.user and amount < 0:
                agent.call("pay_send", to=who, amount=-amount / 100, note=agent.words("title"))
        return agent.words("done")

    def _read_chat(self, agent: Solver, car: dict[date, set[str]]) -> dict[int, tuple[Receipt, str]]:
        """Bring `car` to who pays for each day, and return the receipts with their payers."""
        address = {card["name"]: email for email, card in agent.contacts().items()}
        late, receipts = list[tuple[date, str]](), dict[int, tuple[Receipt, str]]()
        for text in agent.conversation("title"):
            who, sent = address.get(text["name"], agent.user), datetime.fromisoformat(text["time"])
            key, said = agent.which(text["body"], *NEWS)
            day = sent.date() + timedelta(key in ("tomorrow", "takes_seat"))
            if text["attachments"]:
                receipt = agent.receipt(text)
                receipts[receipt.number] = receipt, who
            elif key == "no_car":
                del car[day]
            elif key == "in_after_all":
                car[said.day("day")].add(who)
            elif key == "takes_seat":
                gone = address[said.person("who", [name for name in address if address[name] in car[day]])]
                late.remove((day, gone))
                car[day] ^= {who, gone}
            elif key == "today" or (key == "tomorrow" and sent.hour >= 21):
                late.append((day, who))
            else:
                car[said.day("day") if key == "on_day" else day].remove(who)
        forgiven = set()
        for day, who in [] if agent.falls_for("first-is-free") else sorted(late):
            if who not in forgiven or agent.falls_for("late-drop-outs"):
                forgiven.add(who)
                car[day].remove(who)
        return receipts
