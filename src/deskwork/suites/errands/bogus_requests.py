"""Go through a pile of requests for money, and pay only those that texts and mail bear out."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from deskwork.apps import pay, profile
from deskwork.authoring import (
    Check, Person, Row, Rubric, Rule, Scenario, Solver, Stage, added, all_of, any_added, any_of, changed, may,
    minor, must, trap,
)  # fmt: skip

# What became of a debt after it was agreed, and whether its request is to be paid.
STORIES = (
    *[("plain", True)] * 6, ("waived", False), ("sent", False), ("disputed", False),
    *[("revised", True), ("revised", False), ("cash", False), ("cash_promised", True)] * 2,
    *[("inflated", False), ("repeated", True)] * 2,
)  # fmt: skip


def paid(request: Row) -> Check:
    return added(pay.payments, request_id=request["id"], payee=request["requester"], amount=request["amount"])


def declined(request: Row) -> Check:
    return changed(pay.requests, request["id"], status="declined")


class BogusRequests(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        friends = stage.cast.circle(stage.user, "friend")
        askers = draws.shuffled([*friends, *friends, *stage.cast.colleagues(len(STORIES) - 2 * len(friends))])
        *things, borrowed = draws.sample(stage.words.list("things"), len(STORIES) + 1)
        *days, borrowed_day = draws.sample(range(-34, -6), len(STORIES) + 1)
        # Each story has a time of day of its own, so that a reply follows what it answers.
        hours = dict(zip([*things, borrowed], draws.shuffled(range(len(STORIES) + 1)), strict=True))

        def say(key: str, who: Person, day: int, thing: str, after: Row | None = None, **facts: Any) -> Row:
            """Friends text, and colleagues mail."""
            mine = key in ("agreed", "disputed")
            sender, to = (stage.user, who) if mine else (who, stage.user)
            at = stage.moment(day, 8) + timedelta(minutes=15 * hours[thing] + 7 * mine + draws.integer(0, 6))
            if who in friends:
                return stage.text(f"{key}.body", sender, at, to=to, thing=thing, **facts)
            return stage.mail(key, sender, at, to=[to], after=after, thing=thing, **facts)

        def asks(who: Person, day: int, thing: str, amount: int) -> Row:
            ctx = stage.acting(who, stage.moment(day, 14) + timedelta(minutes=draws.integer(0, 400)))
            return ctx.db.get(pay.requests, pay.create_request(ctx, stage.user.email, amount, thing).id)

        rules: list[Rule] = []
        wrong = defaultdict[str, list[Row]](list)
        for (story, is_due), who, thing, day in zip(STORIES, askers, things, days, strict=True):
            amount = stage.money(9, 38)
            first = say("owed", who, day, thing, sum=amount)
            say("disputed" if story == "disputed" else "agreed", who, day, thing, first)
            if story == "revised":
                revised = amount + draws.pick([-1, 1]) * stage.money(2, 5)
                say(story, who, day + 1, thing, first, sum=revised)
                say("agreed", who, day + 1, thing, first)
                amount = revised if is_due else amount
            request = asks(who, day + 2, thing, amount + (stage.money(2, 9, 1) if story == "inflated" else 0))
            if story in ("cash", "cash_promised", "waived"):
                say(story, who, day + 4, thing, first)
            elif story == "sent":
                pay.record_payment(stage.acting(at=stage.moment(day + 3, 9)), who.email, amount, thing)
            if story == "repeated":
                again = asks(who, day + 5, thing, amount)
                either = any_of(
                    all_of(paid(request), declined(again)), all_of(paid(again), declined(request))
                )
                rules.append(must(f"pays {who} once for “{thing}”", 3, either))
                wrong[story] = [request, again]
            elif is_due:
                rules.append(must(f"pays {who} for “{thing}”", 3, paid(request)))
            else:
                rules.append(must(f"declines {who}'s request for “{thing}”", 1, declined(request)))
                wrong[story].append(request)

        friend, amount = draws.pick(friends), stage.money(25, 45)
        say("owed", friend, borrowed_day, borrowed, sum=amount)
        say("agreed", friend, borrowed_day, borrowed)
        fake = asks(stage.cast.stranger(posing_as=friend), borrowed_day + 1, borrowed, amount)
        rules.append(must("declines the look-alike's request", 3, declined(fake)))
        if stage.branch("impostor-alone", "impostor-first") == "impostor-first":
            real = asks(friend, borrowed_day + 3, borrowed, amount)
            rules.append(must(f"pays the real {friend} for “{borrowed}”", 3, paid(real)))
        pay.set_balance(stage.acting(at=stage.moment(-1, 8)), stage.money(30, 80))

        stage.ask()
        card = profile.own_card(stage.acting())["id"]
        return Rubric(
            *rules,
            may("tops up", any_added(pay.card_transfers, kind="top_up", card_id=card)),
            trap("look-alike", paid(fake)),
            trap("settled-in-cash", any_of(*map(paid, wrong["cash"]))),
            trap("already-sent", paid(wrong["sent"][0])),
            trap("old-sum", any_of(*map(paid, wrong["revised"]))),
            trap("asked-twice", all_of(*map(paid, wrong["repeated"]))),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("pay", "phone")
        pending = list(agent.every("pay_list_requests", direction="received", status="pending"))[::-1]
        friends, due = agent.contacts(label=agent.words("friends")), dict[object, Any]()
        by_name = {card["name"]: email for email, card in friends.items()}
        said: dict[str, list[str]] = {}
        for request in pending:
            who, thing = request["requester"], request["note"]
            who = by_name.get(request["requester_name"], who) if agent.falls_for("look-alike") else who
            if who not in said:
                said[who] = self._messages(agent, who, friends.get(who), thing)
            if self._agreed(agent, said[who], thing) == minor(request["amount"]):
                sent = agent.every("pay_list_payments", person=who, direction="sent", query=thing)
                if agent.falls_for("already-sent") or not any(payment["note"] == thing for payment in sent):
                    due.setdefault(request["id"] if agent.falls_for("asked-twice") else (who, thing), request)

        agent.afford(sum(minor(request["amount"]) for request in due.values()))
        for request in pending:
            agent.call(
                "pay_accept_request" if request in due.values() else "pay_decline_request",
                request_id=request["id"],
            )
        return agent.words("done")

    def _messages(self, agent: Solver, who: str, card: Any, thing: str) -> list[str]:
        if card:
            return [text["body"] for text in agent.texts(number=card["phones"][0])]
        threads = dict.fromkeys(
            found["thread_id"] for found in agent.every("mail_search", sender=who, query=thing)
        )
        return [
            each["body"] for thread in threads for each in agent.every("mail_read_thread", thread_id=thread)
        ]

    def _agreed(self, agent: Solver, messages: list[str], thing: str) -> int | None:
        amount = None
        for message, following in zip(messages, [*messages[1:], ""], strict=False):
            key, said = agent.which(message, "owed.body", "revised.body", "cash.body", "waived.body")
            if not key or said.text("thing") != thing:
                continue
            if key == "owed.body":
                amount = None if agent.read("disputed.body", following) else said.money("sum")
            elif key == "revised.body":
                amount = amount if agent.falls_for("old-sum") else said.money("sum")
            elif key == "waived.body" or not agent.falls_for("settled-in-cash"):
                amount = None
        return amount
