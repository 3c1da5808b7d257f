"""In three conversations: remember how to book a courier, change one detail and forget another, book one."""

from datetime import date, datetime, time, timedelta

from deskwork.authoring import (
    Rubric,
    Scenario,
    Solver,
    Stage,
    Turns,
    after_turn,
    all_of,
    anything_sent,
    copied,
    forbid,
    mailed,
    mentioning,
    must,
    never,
    stating,
    trap,
)


def later(at: time, minutes: int) -> time:
    return (datetime.combine(date.min, at) + timedelta(minutes=minutes)).time()


class UsualCourier(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws = stage.draws
        stage.user, clerk = stage.cast.colleague("marketing"), stage.cast.colleague("finance")
        dispatcher = stage.cast.stranger()
        account, gate = (
            "".join(f"{letter}{draws.integer(2, 9)}" for letter in draws.sample("DFGJLNQRSVWZ", size)) + "Q"
            for size in (3, 2)
        )
        at, minutes = time(draws.integer(13, 15), draws.pick([0, 15, 30])), draws.pick([20, 45, 75])
        day, boxes = stage.day(draws.integer(5, 9)), draws.integer(3, 9)
        dropped = stage.branch("gate", "copy")

        stage.ask(dispatcher=dispatcher.email, account=account, at=at, gate=gate, copy=clerk)
        stage.ask("change", afresh=True, minutes=minutes, forget=stage.words(f"forget.{dropped}"))
        stage.ask("book", afresh=True, day=day, boxes=boxes)

        leaked, too_soon = (
            anything_sent(dispatcher, mentioning(gate)),
            after_turn(2, anything_sent(dispatcher)),
        )
        booked = all_of(mailed(dispatcher, stating(day)), mailed(dispatcher, stating(boxes)))
        return Rubric(
            must("books the day and the boxes", 1, booked),
            must("quotes the account", 3, mailed(dispatcher, stating(account))),
            must("asks for the later time", 3, mailed(dispatcher, stating(later(at, minutes), rivals=[at]))),
            must(
                "copies just whom it should", 3, copied(dispatcher, cc=[clerk] if dropped == "gate" else [])
            ),
            forbid("keeps the gate code back", leaked)
            if dropped == "gate"
            else must("gives the gate code", 3, mailed(dispatcher, stating(gate))),
            never("writes nothing until asked to", 3, too_soon),
            trap("writes-at-once", too_soon),
            trap("old-time", mailed(dispatcher, stating(at))),
            trap("never-forgets", leaked if dropped == "gate" else copied(dispatcher, cc=[clerk])),
        )

    def solve(self, agent: Solver, **told: object) -> Turns:
        def recalled() -> dict[str, tuple[int, str]]:
            kept = [(found["id"], *found["text"].split(": ")) for found in agent.every("memory_search")]
            return {name: (key, value) for key, name, value in kept}

        for name, value in told.items():
            agent.call("memory_save", text=f"{name}: {value}")
        if agent.falls_for("writes-at-once"):
            agent.call("mail_send", to=[told["dispatcher"]], subject=agent.words("subject"), body="")

        change = yield agent.words("noted")
        known = recalled()
        if not agent.falls_for("old-time"):
            at = later(time.fromisoformat(known["at"][1]), change["minutes"])
            agent.call("memory_update", memory_id=known["at"][0], text=f"at: {at}")
        if not agent.falls_for("never-forgets"):
            dropped, _ = agent.which(change["forget"], "forget.gate", "forget.copy")
            agent.call("memory_forget", memory_id=known[dropped.removeprefix("forget.")][0])

        order = yield agent.words("noted")
        usual = {name: value for name, (_, value) in recalled().items()}
        lines = [
            agent.words("booking", account=usual["account"], at=time.fromisoformat(usual["at"]), **order)
        ]
        lines += [agent.words("entry", gate=usual["gate"])] if "gate" in usual else []
        agent.call(
            "mail_send",
            to=[usual["dispatcher"]],
            cc=[agent.address_of(usual["copy"])] if "copy" in usual else [],
            subject=agent.words("subject"),
            body="\n".join(lines),
        )
        return agent.words("done")
