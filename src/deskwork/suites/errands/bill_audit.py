"""Square a flat's shared bills with the suppliers' mail, and with a rule about absence that has changed."""

from collections import Counter
from datetime import date, timedelta
from itertools import product
from typing import Any

from deskwork.apps import notes, phone, split
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, added, any_added, any_of, build, corrected, may, minor, must,
    removed, satisfying, trap,
)  # fmt: skip

MONTHS = JAN, FEB, MAR, APR, MAY = 1, 2, 3, 4, 5
PRICES = {"gas": (42, 78), "heating": (84, 150), "service": (60, 72), "bins": (24, 36)}
METERED = GAS, HEATING = 0, 1
OLD_LIMIT, NEW_LIMIT = 14, 8
NEWS = ("away", "tags_along", "longer", "early", "guest", "no_guest", "lodger", "new_limit")


class BillAudit(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = user = stage.cast.someone_with("flatmate", "flatmate", "flatmate")
        draws, words, mates = stage.draws, stage.words, stage.cast.circle(user, "flatmate")
        home, flat = (split.home_group(stage.acting()) or {})["id"], [user, *mates]
        notes.create(stage.acting(at=stage.moment(-170, 20)), words("note"), words("rules", nights=OLD_LIMIT))
        away, (giver, taker) = self._absences(stage, mates), draws.sample(mates, 2)
        fixed = "missing", "doubled", "mistyped", "misfiled", "promised", "honoured", "fee", "recalled"
        story = dict(zip(draws.shuffled(list(product((2, 3), MONTHS[1:]))), fixed, strict=True))
        story |= {(GAS, APR): "credit", (HEATING, draws.pick([FEB, APR])): "revised"}
        story |= {(draws.pick(METERED), MAY): "missing", (HEATING, MAR): "by_post"}
        credit, fee, rise = stage.money(6, 18, 0.12), stage.money(4.8, 9.6, 1.2), stage.money(4.8, 12, 0.12)
        firms = list(map(stage.cast.firm, words.list("firms"), (f"bills@{kind}.example" for kind in PRICES)))
        rules = [may("explains an entry", any_added(split.comments))]

        for (kind, prices), month in product(enumerate(PRICES.values()), MONTHS):
            twist, cost = story.get((kind, month), ""), stage.money(*prices, 0.12)
            at = stage.moment(date(2026, month + 1, 1), 9 + kind, draws.integer(0, 59))
            names: Any = {"kind": words("kinds", kind), "month": words("months", month - JAN)}
            change = {"credit": -credit, "fee": fee}.get(twist, 0)
            extra, total = f"{words(twist, sum=abs(change))}\n" if change else "", cost + change
            bill = stage.mail("bill", firms[kind], at, cost=cost, extra=extra, total=total, **names)
            replies = {"revised": ["revised"], "recalled": ["revised", "recalled"], "doubled": ["thanks"]}
            for days, key in enumerate(replies.get(twist, []), start=7):
                stage.mail(key, firms[kind], at + timedelta(days), after=bill, sum=cost + rise)

            shares = {p.email: 100 for p in flat if kind not in METERED or p not in away[month]}
            if twist in ("promised", "honoured"):
                shares[giver.email] += shares.pop(taker.email)
            how: Any = {"split": "shares", "weights": shares} if twist == "honoured" or month == JAN else {}
            how |= {"paid_by": (giver if twist == "misfiled" else user).email, "category": "utilities"}
            typed, rows = total + (fee if twist == "mistyped" else 0), []
            for copy in range({"missing": 0, "doubled": 2}.get(twist, 1)):
                ctx = stage.acting(draws.pick(flat), at + timedelta(3 + 2 * copy))
                rows.append(split.record_expense(ctx, stage.worded("entry", **names), typed, home, **how))
            for days, (key, who) in enumerate([("cover", giver), ("cover_thanks", taker)], start=5):
                if twist in ("promised", "honoured"):
                    ctx = stage.acting(who, at + timedelta(days))
                    split.add_comment(ctx, rows[0]["id"], stage.worded(key, who=taker))
            if twist in ("by_post", "promised", "mistyped") or (kind, month) == (GAS, FEB):
                paper, late = ("by_post", 1) if twist == "by_post" else ("on_paper", 0)
                head = firms[kind].name, words.language.day(at.date() + timedelta(12 * late), "year")
                scan = build.Scan([*head, words(paper, **names), words("charges", cost=cost + rise * late)])
                ctx, file = stage.acting(at=at + timedelta(4 + 12 * late)), f"IMG_{month}{kind}40.png"
                split.record_receipt(ctx, rows[0]["id"], file, stage.rendered(file, scan))

            cost += rise * (twist in ("revised", "by_post")) - credit * ((kind, month) == (GAS, MAR))
            parts, name = split.divide(cost, user.email, "shares", shares), words("entry", 0, **names)
            right: Any = {"group_id": home, "amount": cost, "paid_by": user.email, "parts": parts}
            if not rows:
                rules.append(must(f"enters “{name}”", 3, added(split.expenses, added_by=user, **right)))
            elif rows[1:]:
                once = any_of(*(removed(split.expenses, row["id"]) for row in rows))
                rules.append(must(f"leaves “{name}” in once", 1, once))
            elif any(rows[0][column] != value for column, value in right.items()):
                mended = corrected(split.expenses, rows[0]["id"], also=["description"], **right)
                rules.append(must(f"puts “{name}” right", 3, mended))
            if blunder := {"honoured": "comments", "credit": "old-limit", "recalled": "recalled"}.get(twist):
                evenly = {p.email: (cost + rise * (twist == "recalled")) // len(flat) for p in flat}
                rules.append(trap(blunder, corrected(split.expenses, rows[0]["id"], parts=evenly)))
        stage.ask()
        alone = any_added(split.expenses, parts=satisfying("one person", lambda parts: len(parts) == 1))
        return Rubric(*rules, trap("third-time", alone))

    def _absences(self, stage: Stage, mates: list[Person]) -> dict[int, list[Person]]:
        """Who is let off in each month. No count of nights comes within one of a limit."""
        draws, ctx, (skier, roamer, trainee) = stage.draws, stage.acting(), mates
        chat = stage.group("chat", mates, stage.moment(-200, 20))

        def say(key: str, who: Person, month: int, day: int, hour: int, /, **facts: Any) -> None:
            at = stage.moment(date(2026, month, day), hour, draws.integer(0, 59))
            stage.text(key, who, at, to=facts.pop("to", chat), **facts)

        trips = (
            (skier, JAN, 6, 18), (skier, FEB, 4, 17), (roamer, FEB, 4, 9), (roamer, FEB, 19, 7),
            (trainee, MAR, 11, 16), (roamer, MAR, 21, 22), (skier, MAY, 6, 11), (trainee, MAY, 14, 5),
            (roamer, MAY, 18, 10),
        )  # fmt: skip
        for who, month, day, nights in trips:
            leaves, number = date(2026, month, day + draws.integer(0, 1)), phone.number_of(ctx, who)
            # Their everyday texts would have them at home.
            theirs = phone.texts.where("owner = ? AND number = ? AND group_id IS NULL", ctx.user, number)
            span = theirs.within_days("time", leaves, leaves + timedelta(nights + 7), ctx.language.zone)
            for text in ctx.db.all(span):
                ctx.db.delete(phone.texts, text["id"])
            key = "tags_along" if (who, day) == (roamer, 4) else "away"
            plan = {"leaves": leaves, "back": leaves + timedelta(nights), "nights": nights, "host": skier}
            say(key, who, month, day - 3, 21 if who == roamer else 20, **plan)
        say("lodger", skier, MAR, 19, 10, host=trainee, nights=draws.integer(5, 6))
        say("longer", trainee, MAY, 18, 19, nights=draws.integer(5, 7))
        say("guest", skier, MAY, 4, 21)
        say("new_limit", roamer, MAR, 9, 12, nights=NEW_LIMIT)
        for hour, who in enumerate((skier, stage.user, trainee), start=13):
            say("yes", who, MAR, 9, hour)
        say("other_idea", trainee, APR, 20, 12)
        say("no", stage.user, APR, 20, 14)
        for month, (day, who) in product(MONTHS, [(2, trainee), (13, stage.user), (28, skier)]):
            say("chatter", who, month, day, 18)
        say("no_guest", skier, MAY, 8, 11, to=stage.user)
        # Whether the skier has a turn left in May depends on February.
        let_off = {JAN: [skier], FEB: [roamer], MAR: [], APR: [roamer], MAY: [trainee]}
        if is_early := stage.branch("home-early", "stays-on") == "home-early":
            say("early", skier, FEB, 15, 19)
        let_off[MAY if is_early else FEB].append(skier)
        return let_off

    def solve(self, agent: Solver) -> str:
        agent.sign_in("notes", "phone", "split")
        limit = int(agent.must_read("rules", agent.note(agent.words("note"))).number("nights"))
        home = next(agent.every("split_list_groups", kind="home"))["id"]
        flat = {m["name"]: m["person"] for m in agent.call("split_get_group", group_id=home)["members"]}
        let_off = self._let_off(agent, limit)
        for kind, name in enumerate(agent.words.list("kinds")):
            entries = list(agent.every("split_list_expenses", group_id=home, query=name))
            for month, cost in self._costs(agent, name).items():
                called = agent.words("months", month - JAN)
                named = [each["id"] for each in entries if called in each["description"]]
                old, *doubles = [agent.call("split_get_expense", expense_id=key) for key in named] or [None]
                for double in doubles:
                    agent.call("split_delete_expense", expense_id=double["id"])
                if old and old["receipt"]:
                    paper = agent.look("split_read_receipt", expense_id=old["id"])
                    cost = agent.must_read("charges", paper).money("cost")
                shares = {flat[who]: 1 for who in flat if kind not in METERED or (who, month) not in let_off}
                for comment in old["comments"] if old and not agent.falls_for("comments") else ():
                    if said := agent.read("cover", comment["text"]):
                        shares[comment["author"]] += shares.pop(flat[said.person("who", flat)])
                parts = {person: cost * n // sum(shares.values()) for person, n in shares.items()}
                among = [{"person": person, "value": n} for person, n in shares.items()]
                entry = {"amount": cost / 100, "paid_by": agent.user, "among": among, "split": "shares"}
                had = old and (old["paid_by"], {p["person"]: minor(p["amount"]) for p in old["parts"]})
                if old is None:
                    agent.call("split_create_expense", description=f"{name} {called}", group_id=home, **entry)
                elif had != (agent.user, parts):
                    agent.call("split_update_expense", expense_id=old["id"], **entry)
        return agent.words("done")

    def _costs(self, agent: Solver, kind: str) -> dict[int, int]:
        costs, mails = Counter[int](), agent.every("mail_search", query=kind)
        for thread in dict.fromkeys(
            m["thread_id"] for m in mails if agent.read("bill.subject", m["subject"])
        ):
            first, *later = (each["body"] for each in agent.every("mail_read_thread", thread_id=thread))
            month = JAN + agent.words.list("months").index(agent.must_read("period", first).text("month"))
            revised = agent.read_any("revised.body", later)
            if revised and (agent.falls_for("recalled") or not agent.read_any("recalled.body", later)):
                costs[month] += revised.money("sum")
            else:
                costs[month] += agent.must_read("charges", first).money("cost")
            if credit := agent.read("credit", first):
                costs[month - 1] -= credit.money("sum")
        return {month: cost for month, cost in costs.items() if month != JAN}

    def _let_off(self, agent: Solver, limit: int) -> set[tuple[str, int]]:
        trips, latest, limits = list[Any](), dict[str, Any](), dict.fromkeys(MONTHS, limit)
        for text in agent.texts(since=date(2026, 1, 1), direction="received"):
            key, said = agent.which(text["body"], *NEWS)
            who = said.person("host", latest) if key in ("tags_along", "lodger") else text["name"]
            trip = latest.get(who, {})
            if key in ("away", "tags_along"):
                leaves = said.day("leaves") if key == "away" else trip["leaves"]
                back = said.day("back") if key == "away" else leaves + timedelta(int(said.number("nights")))
                latest[text["name"]] = {"who": text["name"], "leaves": leaves, "back": back}
                trips.append(latest[text["name"]])
            elif key in ("lodger", "longer"):
                trip["leaves" if key == "lodger" else "back"] += timedelta(int(said.number("nights")))
            elif key == "early":
                trip["back"] = date.fromisoformat(text["time"][:10])
            elif key in ("guest", "no_guest"):
                trip["lent"] = key == "guest"
            elif key == "new_limit" and not agent.falls_for("old-limit"):
                limits |= dict.fromkeys((APR, MAY), int(said.number("nights")))
        gone = Counter(
            ((trip["leaves"] + timedelta(night)).month, trip["who"])
            for trip in trips
            for night in range(0 if trip.get("lent") else (trip["back"] - trip["leaves"]).days)
        )
        enough = {who: [month for month in MONTHS if gone[month, who] >= limits[month]] for who in latest}
        turns = None if agent.falls_for("third-time") else 2
        return {(who, month) for who, months in enough.items() for month in months[:turns]}
