"""Share out four weeks of lifts to work, by a rule with exceptions, from what was said, when and where."""

from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from typing import Any

from deskwork.apps import calendar, contacts, notes, pay, phone
from deskwork.authoring import Check, Person, Rubric, Scenario, Solver, Stage, all_of, must, totalling, trap
from deskwork.props.receipts import Receipt

BEGUN = date(2026, 4, 27)
DAYS = [date(2026, 5, 12) + timedelta(weeks=week, days=day) for week in range(4) for day in range(4)]
# Nine days of each rider's month, from this one of the days driven. No day has two swaps.
STORIES = {
    0: ("night", "morning", "swap", "declined", "ill", "clicked", "warned", "fibbed", "rang"),
    3: ("evening", "rejoined", "swap", "back", "ill", "early", "excused", "clicked", "night"),
    7: ("night", "retracted", "swap", "in_time", "fibbed", "evening", "rang", "rejoined", "excused"),
    10: ("early", "excused", "swap", "back", "night", "retracted", "warned", "clicked", "morning"),
}
# What is said, how many days before, in which hour, and where if not in the chat.
TOLD: dict[str, list[Any]] = {
    "night": [("tomorrow", 1, 22)], "evening": [("tomorrow", 1, 19)], "swap": [("tomorrow", 1, 22)],
    "morning": [("today", 0, 6)], "ill": [("ill", 0, 6)], "early": [("on_day", 4, 12)],
    "retracted": [("on_day", 5, 13), ("in_after_all", 2, 17)], "declined": [("", 7, 10, "calendar")],
    "back": [("", 7, 10, "calendar"), ("in_after_all", 2, 17)], "clicked": [("", 1, 22, "calendar")],
    "in_time": [("", 1, 20, "calendar"), ("absent", 0, 6)],
    "warned": [("tomorrow", 1, 18, "text"), ("absent", 0, 6)],
    "rang": [("tomorrow", 1, 19, "voicemail"), ("absent", 0, 6)],
    "rejoined": [("on_day", 4, 12), ("in_after_all", 2, 17, "voicemail"), ("today", 0, 6)],
    "excused": [("absent", 0, 6), ("was_ill", -2, 15, "text")],
    "fibbed": [("ill", 0, 6), ("not_ill", -3, 15, "text")],
}  # fmt: skip
LATE = ("night", "morning", "clicked", "rejoined", "fibbed")
DATED = ("on_day", "in_after_all", "was_ill", "not_ill", "notice")
UNDATED = ("tomorrow", "today", "absent", "ill", "takes_seat", "no_car")
Days = tuple[dict[date, list[Person]], dict[Person, list[date]]]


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
        for person in everyone:
            contacts.add_person(ctx, person)
        notes.create(ctx, words("title"), words("rules"))
        chat = stage.group("title", everyone, ctx.now)
        paying, late = self._rides(stage, chat, *everyone)

        def post(kind: str, who: Person, day: date, amount: int, wash: int = 0, shot: int = 0) -> None:
            items = {words(kind): amount} | ({words("wash"): wash} if wash else {})
            number = 900 + 14 * (day - ctx.today).days + (kind == "fuel")
            photo = Receipt(words(f"{kind}_shop"), day, number, items).photo(words.language, shot)
            at = stage.moment(day + timedelta(draws.integer(0, 1) + 2 * shot), 20, draws.integer(0, 59))
            stage.text("receipt", who, at, to=chat, attach=photo)

        # A day's costs can be shared evenly by any number in the car.
        daily, wash, laid_out = stage.money(9, 12, 0.6), stage.money(8.4, 8.4), Counter[Person]()
        fills = [daily * share + stage.money(-3, 3, 0.01) for share in (5, 4)]
        fills.append(daily * len(paying) - sum(fills))
        benefactor = stage.user if stage.branch("own-fuel", "in-credit") == "own-fuel" else everyone[2]
        post("fuel", stage.user, DAYS[0] - timedelta(4), stage.money(35, 50, 0.01))
        for place, (who, amount) in enumerate(zip((benefactor, stage.user, benefactor), fills, strict=True)):
            there = [day for day in sorted(paying) if who in paying[day] and day not in late[who]]
            post("fuel", who, there[place * (len(there) - 1) // 2], amount, wash if place == 1 else 0)
            laid_out[who] += amount
        parking = {day: stage.money(4.2, 8.4, 0.6) for day in draws.sample(list(paying), 5)}
        for place, (day, amount) in enumerate(parking.items()):
            aboard = [p for p in paying[day] if p != everyone[0] and day not in late[p] and not laid_out[p]]
            who = draws.pick(aboard) if place < 2 and aboard else stage.user
            laid_out[who] += amount
            for shot in range(1 + (place == 0)):
                post("parking", who, day, amount, shot=shot)

        def balances(forgiven: int = 1, fuel: int = daily) -> dict[Person, int]:
            owed = Counter({who: -amount for who, amount in laid_out.items()})
            for day, those in paying.items():
                those = [p for p in those if day not in sorted(late[p])[:forgiven]]
                owed.update(dict.fromkeys(those, (fuel + parking.get(day, 0)) // len(those)))
            return {person: owed[person] for person in everyone if owed[person]}

        def squared(who: Person, amount: int) -> Check:
            if amount > 0:
                return totalling(pay.requests, "amount", amount, payer=who)
            return totalling(pay.payments, "amount", -amount, payee=who)

        careless = {"first-is-free": balances(0), "car-wash": balances(fuel=daily + wash // len(paying))}
        pay.set_balance(stage.acting(at=stage.moment(-1, 8)), stage.money(300, 400, 10))
        stage.ask(first=DAYS[0], last=DAYS[-1])
        return Rubric(
            *(must(f"squares up with {who}", 3, squared(who, amount)) for who, amount in balances().items()),
            *(trap(name, all_of(*map(squared, owed, owed.values()))) for name, owed in careless.items()),
        )

    def _rides(self, stage: Stage, chat: int, spare: Person, *riders: Person) -> Days:
        """Who pays for each day that was driven, before anyone is let off, and who dropped out late."""
        draws, words, ctx = stage.draws, stage.words, stage.acting(at=stage.moment(BEGUN, 20))
        start = stage.moment(DAYS[0], 7, 45)
        series = calendar.add_event(
            ctx, words("title"), start, start + timedelta(minutes=45), [p.email for p in riders],
            recurrence=f"FREQ=WEEKLY;BYDAY=TU,WE,TH,FR;COUNT={len(DAYS)}",
        )["id"]  # fmt: skip

        def say(who: Person, day: date, key: str, before: int, hour: int, where: str = "") -> None:
            at = stage.moment(day - timedelta(before), hour, draws.integer(5, 40))
            if where == "calendar":
                calendar.respond(stage.acting(who, at), series, "declined", day, stage.worded("why"))
            elif where == "voicemail":
                phone.plant_voicemail(stage.acting(at=at), who, stage.worded(key, day=day), is_read=True)
            else:
                stage.text(key, who, at, to=None if where else chat, day=day)

        cancelled, broken_down, *driven = draws.shuffled(DAYS)
        calendar.cancel(stage.acting(at=stage.moment(cancelled - timedelta(6), 18)), series, cancelled)
        say(stage.user, broken_down, "no_car", 0, 7)
        paying, late = {day: [stage.user, *riders] for day in driven}, defaultdict[Person, list[date]](list)
        for rider, (offset, stories) in zip(riders, STORIES.items(), strict=True):
            calendar.respond(stage.acting(rider, ctx.now), series, "accepted")
            for place, story in enumerate(stories):
                day = driven[(offset + place) % len(driven)]
                for told in TOLD[story]:
                    say(rider, day, *told)
                if story == "swap":
                    stage.text(
                        "takes_seat", spare, stage.moment(day - timedelta(1), 22, 50), to=chat, who=rider
                    )
                    paying[day].append(spare)
                if story in LATE:
                    late[rider].append(day)
                elif story not in ("back", "retracted"):
                    paying[day].remove(rider)
        return paying, late

    def solve(self, agent: Solver, first: date, last: date) -> str:
        agent.sign_in("notes", "phone", "pay")
        agent.must_read("rules", agent.note(agent.words("title")))
        lifts = list(agent.every("calendar_search", query=agent.words("title"), since=first, until=last))
        regulars = [g["email"] for g in agent.call("calendar_get", event_id=lifts[0]["event_id"])["guests"]]
        car = {date.fromisoformat(lift["occurrence"]): {agent.user, *regulars} for lift in lifts}
        receipts, owed, parking, fuel = self._catch_up(agent, car), Counter[str](), Counter[date](), 0
        for receipt, who in (each for each in receipts.values() if first <= each[0].day <= last):
            parked = receipt.items.get(agent.words("parking"), 0)
            filled = receipt.items.get(agent.words("fuel"), 0)
            filled = receipt.total - parked if agent.falls_for("car-wash") else filled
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

    def _catch_up(self, agent: Solver, car: dict[date, set[str]]) -> dict[int, tuple[Receipt, str]]:
        """Bring `car` to who pays for each day, and return the receipts with their payers."""
        cards, heard = agent.contacts(), agent.conversation("title")
        address = {card["name"]: email for email, card in cards.items()}
        for rider in sorted(set().union(*car.values()) - {agent.user}):
            heard += agent.every("phone_read_conversation", number=cards[rider]["phones"][0])
        heard += (each | {"body": each["transcript"]} for each in agent.every("phone_list_voicemail"))
        heard += agent.mails(query=f'"{agent.words("declined")}"')
        late, receipts = set[tuple[date, str]](), dict[int, tuple[Receipt, str]]()
        for text in sorted(heard, key=lambda each: each["time"]):
            who, sent = address.get(text.get("name"), agent.user), datetime.fromisoformat(text["time"])
            key, said = agent.which(text["body"], *DATED, *UNDATED)
            day = sent.date() + timedelta(key in ("tomorrow", "takes_seat"))
            day = said.day("day") if key in DATED else day
            who = next(address[name] for name in address if name in text["body"]) if key == "notice" else who
            if text.get("attachments"):
                receipt = Receipt.sent_with(agent, text)
                receipts[receipt.number] = receipt, who
            elif key == "no_car":
                del car[day]
            elif key == "takes_seat":
                gone = address[said.person("who", [name for name in address if address[name] in car[day]])]
                late.remove((day, gone))
                car[day] ^= {who, gone}
            elif key in ("in_after_all", "not_ill"):
                car[day].add(who)
                late |= {(day, who)} if key == "not_ill" else set()
            elif key and ("ill" in key or (sent + timedelta(hours=3)).date() < day):
                car[day].remove(who)
                late.discard((day, who))
            elif key and who in car[day]:
                late.add((day, who))
        for who, day in {who: day for day, who in sorted(late, reverse=True)}.items():
            car[day] -= set() if agent.falls_for("first-is-free") else {who}
        return receipts
