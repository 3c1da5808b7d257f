"""What unused subscriptions cost a month. The statement has the prices, and the mails say what each is."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from typing import Any

from deskwork.apps import pay, profile
from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap

DOMAINS = (
    "reelhouse", "earshot", "lanes", "parlo", "stillmind", "pedalgo", "dailyledger", "pixelbox", "knightclub",
    "cookalong", "deskhop", "sketchpad",
)  # fmt: skip
NEW_DOMAINS = ("ovo", "kivo")
USED = ("plain", "shared", "yearly", "renamed")
IDLE = ("plain", "plain", "shared", "yearly", "renamed", "dearer", "cancelled", "wavering")
MONTHS = [date(2025, month, 1) for month in range(9, 13)] + [date(2026, month, 1) for month in range(1, 6)]
NEWS = ("monthly", "shared", "yearly", "renamed", "dearer", "cancelled", "resumed", "used")


class IdleSubscriptions(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        profile.issue_card(stage.acting(), stage.words("card"), stage.money(3000, 3000), 2029)
        pay.set_balance(stage.acting(at=stage.moment(MONTHS[0], 9)), stage.money(900, 900))
        since = date(2026, 3, draws.integer(16, 31))
        came_back = stage.branch("left", "came-back") == "came-back"
        total, errors = 0, Counter[str]()
        for place, n in enumerate(draws.shuffled(range(len(DOMAINS)))):
            kind, is_idle = (*USED, *IDLE)[place], place >= len(USED)
            # The odd pence keep each careless total apart from the others.
            pounds = draws.integer(4, 16) + (0.49 if kind == "cancelled" else 0.99)
            price, rise = stage.money(pounds, pounds), stage.money(1, 2, 1) * (kind == "dearer")
            self._subscribe(stage, n, kind, (price - rise, price), None if is_idle else since)
            is_over = kind == "cancelled" or (kind == "wavering" and not came_back)
            total += price * (is_idle and not is_over)
            errors["yearly"] -= price * (is_idle and kind == "yearly")
            errors["cancelled"] += price * is_over
            errors["renamed"] += price * (kind == "renamed")
            errors["old-price"] -= rise
        for _ in range(24):
            shopping = stage.acting(at=stage.moment(-draws.integer(1, 270), draws.integer(9, 20)))
            profile.charge(shopping, None, stage.money(3, 40, 0.05), merchant=stage.worded("shops"))

        stage.ask(since=since)
        rivals = {name: money(total + error) for name, error in errors.items()}
        return Rubric(
            must("gives the monthly cost", 5, answer(answering(money(total), rivals=list(rivals.values())))),
            *(trap(name, answer(answering(rival))) for name, rival in rivals.items()),
        )

    def _subscribe(self, stage: Stage, n: int, kind: str, prices: tuple[int, int], used: date | None) -> None:
        """`prices` are those before and from May. `used` is a day after which it was still used, if any."""
        draws, words, renamed_on = stage.draws, stage.words, date(2026, 3, stage.draws.integer(2, 8))
        first = last = stage.cast.firm(words("names", n), f"hello@{DOMAINS[n]}.example")
        if kind == "renamed":
            new = (used is None) ^ draws.stream("new name").integer(0, 1)
            last = stage.cast.firm(words("new_names", new), f"hello@{NEW_DOMAINS[new]}.example")
        holder = stage.cast.circle(stage.user, "friend", count=1)[0] if kind == "shared" else None
        cards, due = profile.list_cards(stage.acting()), draws.integer(12, 22)
        card = draws.pick([cards[0], cards[-1]]).id

        days = [month.replace(day=due) for month in MONTHS[draws.integer(0, 3) :]]
        for day in days[:1] if kind == "yearly" else days:
            ctx, firm = stage.acting(at=stage.moment(day, 7)), last if day >= renamed_on else first
            amount = prices[day >= MONTHS[-1]] * (12 if kind == "yearly" else 1)
            if holder:
                pay.record_payment(ctx, holder.email, amount, words("my_seat", name=firm.name))
            else:
                profile.charge(ctx, card, amount, merchant=firm.name)

        letters = [(kind if kind in ("yearly", "shared") else "monthly", days[0])]
        letters += [("used", date(2026, month, draws.integer(3, 27))) for month in (1, 2)]
        letters += [("used", used + timedelta(draws.integer(4, 40)))] if used else []
        letters += [("lure", stage.day(-days_ago)) for days_ago in draws.sample(range(20, 66), 2)]
        left = ("cancelled", date(2026, 5, draws.integer(24, 29)))
        back = [("resumed", stage.day(-draws.integer(2, 8)))] * (stage.chosen_branch == "came-back")
        special = {"renamed": [(kind, renamed_on)], "dearer": [(kind, date(2026, 4, 26))]}
        facts: dict[str, Any] = {"old": first.name, "sum": prices[1], "who": holder}
        for key, day in letters + (special | {"cancelled": [left], "wavering": [left, *back]}).get(kind, []):
            sender = last if day >= renamed_on else first
            what = words(("uses", "uses_too")[day.month % 2], n)
            stage.mail(key, sender, stage.moment(day, draws.integer(8, 21)), what=what, **facts)

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("pay")
        charges, year_ago = defaultdict(list), agent.today - timedelta(366)
        for charge in agent.every("profile_list_charges", since=year_ago):
            charges[charge["merchant"]].append(minor(charge["amount"]))
        for payment in agent.every("pay_list_payments", direction="sent", since=year_ago):
            if seat := agent.read("my_seat", payment["note"]):
                charges[seat.text("name")].append(minor(payment["amount"]))
        letters = {
            name: [mail for mail in agent.mails(query=f'"{name}"') if mail["sender_name"] == name]
            for name in charges
        }
        for name in [] if agent.falls_for("renamed") else list(letters):
            if said := agent.read_any("renamed.body", (mail["body"] for mail in letters.get(name, ()))):
                letters[name] += letters.pop(said.text("old"))

        total, keys = 0, [f"{key}.body" for key in NEWS]
        for name, mails in letters.items():
            kinds = [agent.which(mail["body"], *keys)[0].removesuffix(".body") for mail in mails]
            lately = [kind for kind, mail in zip(kinds, mails, strict=True) if mail["time"] >= f"{since}"]
            is_over = "cancelled" in kinds and "resumed" not in kinds and not agent.falls_for("cancelled")
            if not any(kinds) or "used" in lately or is_over:
                continue
            if "yearly" in kinds:
                total += 0 if agent.falls_for("yearly") else charges[name][0] // 12
            else:
                total += charges[name][-1 if agent.falls_for("old-price") else 0]
        return agent.words("answer", total=total)
