"""Ask for a month's rent in which one flatmate leaves, another comes, and the rent goes up."""

from collections import Counter
from datetime import date

from deskwork.apps import notes, pay
from deskwork.authoring import Check, Person, Rubric, Scenario, Solver, Stage, minor, must, totalling, trap

JUNE, DAYS = date(2026, 6, 1), 30
SHARES = ((30, 26, 24, 20), (32, 26, 22, 20), (28, 26, 24, 22), (34, 26, 22, 18))


class RentMove(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = (
            stage.draws,
            stage.words,
            stage.cast.someone_with("flatmate", "flatmate", "flatmate"),
        )
        mates = leaver, mover, stayer = stage.cast.circle(stage.user, "flatmate")
        (newcomer,), landlord = stage.cast.circle(stage.user, "friend", count=1), stage.cast.stranger()
        # Even percentages of a multiple of £90 divide by thirty days, and then by three people.
        percent = dict(zip(draws.shuffled([stage.user, *mates]), draws.pick(SHARES), strict=True))
        room = dict(zip(percent, words.list("rooms"), strict=True))
        old_rent = stage.money(1800, 2340, 90)
        rent, first_asked = old_rent + stage.money(90, 180, 90), old_rent + stage.money(270, 360, 90)
        lines = [words("room", room=room[p], who=p, percent=percent[p]) for p in percent]
        body = "\n".join([words("rent", sum=old_rent), "", *lines, "", words("rule")])
        notes.create(stage.acting(at=stage.moment(-240, 20)), words("note"), body)

        rise = stage.mail("rise", landlord, stage.moment(-48, 10), sum=first_asked, day=JUNE)
        stage.mail("haggle", stage.user, stage.moment(-47, 20), to=[landlord], after=rise)
        stage.mail("settled", landlord, stage.moment(-44, 9), after=rise, sum=first_asked - rent)

        last, first = draws.integer(13, 17), draws.integer(21, 25)
        chat = stage.group("chat", mates, stage.moment(-250, 20))
        stage.text("leaving", leaver, stage.moment(-30, 19), to=chat, day=JUNE.replace(day=last - 2))
        stage.text(
            "found", stage.user, stage.moment(-21, 18), to=chat, who=newcomer, day=JUNE.replace(day=first + 3)
        )
        stage.text("staying_on", leaver, stage.moment(-6, 20), to=chat)
        stage.text("coming", newcomer, stage.moment(-3, 13), day=JUNE.replace(day=first))
        stage.text("fine", stage.user, stage.moment(-3, 14), to=newcomer)
        swaps = stage.branch("swaps-rooms", "stays-put") == "swaps-rooms"
        stage.text("wants_room", mover, stage.moment(-17, 21), to=chat, who=leaver)
        stage.text("fine", stage.user, stage.moment(-17, 22), to=chat)
        stage.text(stage.chosen_branch, mover, stage.moment(-4, 19), to=chat)
        for days_ago in (28, 13, 8, 2):
            stage.text("chatter", draws.pick(mates), stage.moment(-days_ago, 8), to=chat)
        repair = stage.money(35, 85)
        for mate, amount, reply in (
            (stayer, repair, "take_it_off"),
            (mover, stage.money(20, 34), "keep_apart"),
        ):
            stage.text(f"{reply}.asked", mate, stage.moment(-5, 12), sum=amount)
            stage.text(f"{reply}.reply", stage.user, stage.moment(-5, 13), to=mate)

        def pays(who: Person, day: date, amount: int, note: str) -> None:
            ctx = stage.acting(who, stage.moment(day, draws.integer(8, 21)))
            pay.set_balance(ctx, pay.balance_of(ctx, who.email) + amount)
            pay.record_payment(ctx, stage.user.email, amount, note)

        for month, name in enumerate(words.list("months"), start=3):
            for mate in mates:
                day = (
                    stage.day(-7) if (mate, month) == (leaver, 5) else date(2026, month, draws.integer(8, 14))
                )
                pays(mate, day, old_rent * percent[mate] // 100, words("paid", month=name))
        part = stage.money(100, 250, 50)
        pays(mover, stage.day(-2), part, words("part"))
        pays(newcomer, stage.day(-8), stage.money(300, 450, 50), words("deposit"))

        daily = {p: rent * share // 100 // DAYS for p, share in percent.items()}
        vacant = daily[mover if swaps else leaver]
        empty = vacant * (first - last - 1) // 3
        owed = {
            leaver: daily[leaver] * last,
            mover: daily[mover] * last + daily[leaver if swaps else mover] * (DAYS - last) + empty - part,
            stayer: daily[stayer] * DAYS + empty - repair,
            newcomer: vacant * (DAYS - first + 1),
        }
        stage.ask()

        def asked(who: Person, amount: int) -> Check:
            return totalling(pay.requests, "amount", amount, payer=who)

        return Rubric(
            *(must(f"asks {who} for what is owed", 3, asked(who, amount)) for who, amount in owed.items()),
            trap("first-figure", asked(leaver, first_asked * percent[leaver] // 100 // DAYS * last)),
            trap("first-dates", asked(newcomer, vacant * (DAYS - first - 2))),
            trap("empty-room", asked(stayer, owed[stayer] - empty)),
            trap("part-paid", asked(mover, owed[mover] + part)),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("notes", "phone", "pay")
        cards = {card["name"]: card for card in agent.contacts().values()}
        rooms = [
            room
            for line in agent.note(agent.words("note")).splitlines()
            if (room := agent.read("room", line))
        ]
        thread = next(agent.every("mail_search", query=agent.words("rise.subject")))["thread_id"]
        bodies = [each["body"] for each in agent.every("mail_read_thread", thread_id=thread)]
        rent = agent.must_read("rise.body", *bodies).money("sum")
        rent -= (
            0 if agent.falls_for("first-figure") else agent.must_read("settled.body", *bodies).money("sum")
        )

        said = {}
        for text in agent.conversation("chat"):
            key, blanks = agent.which(text["body"], "leaving", "found", "staying_on", "swaps-rooms")
            said[key] = text["name"], blanks
        leaver, newcomer = said["leaving"][0], said["found"][1].person("who", cards)
        names = [room.text("who") for room in rooms]
        direct = {
            name: [
                text["body"]
                for text in agent.every("phone_read_conversation", number=cards[name]["phones"][0])
            ]
            for name in [*names, newcomer]
            if name in cards
        }
        last, first = said["leaving"][1].day("day").day, said["found"][1].day("day").day
        if not agent.falls_for("first-dates"):
            last += 2 * ("staying_on" in said)
            first = agent.must_read("coming", *direct[newcomer]).day("day").day

        owed = Counter[str]()
        for day in range(1, DAYS + 1):
            living: list[str | None] = [None if name == leaver and day > last else name for name in names]
            if day > last and "swaps-rooms" in said:
                mover = said["swaps-rooms"][0]
                living[names.index(leaver)], living[names.index(mover)] = mover, None
            for room, name in zip(rooms, living, strict=True):
                cost = rent * int(room.number("percent")) // 100 // DAYS
                if name or day >= first:
                    owed[name or newcomer] += cost
                elif not agent.falls_for("empty-room"):
                    owed.update(dict.fromkeys(filter(None, living), cost // (len(living) - 1)))

        for name, texts in direct.items():
            person, repair = cards[name]["emails"][0], agent.read_any("take_it_off.asked", texts)
            owed[name] -= repair.money("sum") if repair and agent.read_any("take_it_off.reply", texts) else 0
            for payment in agent.every("pay_list_payments", person=person, direction="received"):
                if agent.read("part", payment["note"]) and not agent.falls_for("part-paid"):
                    owed[name] -= minor(payment["amount"])
            agent.call("pay_create_request", payer=person, amount=owed[name] / 100, note=agent.words("note"))
        return agent.words("done")
