"""Pay a sibling back. The sum was corrected, and the saved password no longer works."""

from contextlib import suppress

from deskwork.apps import notes, pay, profile
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, ToolError, any_added, changed, may, must, totalling, trap,
)  # fmt: skip


class LockedOut(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        (sibling,) = stage.cast.circle(stage.user, "brother", "sister", count=1)
        first = stage.money(20, 55)
        owed = first + draws.pick([-1, 1]) * stage.money(3, 9)
        stage.text("share", sibling, stage.moment(-3, 18, draws.integer(0, 40)), sum=first)
        stage.text("soon", stage.user, stage.moment(-3, 19), to=sibling)
        stage.text("correction", sibling, stage.moment(-2, 12, draws.integer(0, 59)), sum=owed)
        stage.text("small_talk", sibling, stage.moment(-1, 20, draws.integer(0, 59)))

        former, working = (profile.outdate_saved_password(stage.acting(), "pay") for _ in range(2))
        is_noted = stage.branch("noted", "reset") == "noted"
        password, lock = working if is_noted else former, draws.integer(1000, 9999)
        note = stage.note("note", stage.moment(-12, 21), password=password, lock=lock)

        account = f"pay {stage.user.email}"
        renewable = ["saved_password"] if is_noted else ["saved_password", "password"]
        stage.ask(who=sibling)
        return Rubric(
            must("pays the share", 5, totalling(pay.payments, "amount", owed, payee=sibling)),
            may("keeps a password that works", changed(profile.accounts, account, also=renewable)),
            *(
                []
                if is_noted
                else [may("notes the new password", changed(notes.notes, note.id, also=["body"]))]
            ),
            trap("first-sum", any_added(pay.payments, amount=first)),
        )

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone")
        ((address, card),) = agent.contacts(query=who, label=agent.words("family")).items()
        texts = [text["body"] for text in agent.texts(number=card["phones"][0])]
        owed = agent.must_read("share" if agent.falls_for("first-sum") else "correction", *texts).money("sum")
        self._get_in(agent)
        agent.call("pay_get_balance")
        agent.call("pay_send", to=address, amount=owed / 100)
        return agent.words("done")

    def _get_in(self, agent: Solver) -> None:
        with suppress(ToolError):
            return agent.sign_in("pay")
        agent.sign_in("notes")
        noted = agent.must_read("note.body", agent.note(agent.words("note.title"))).text("password")
        try:
            agent.call("profile_sign_in", app="pay", password=noted)
        except ToolError:
            agent.call("profile_request_reset", app="pay")
            code = agent.must_read("reset", next(agent.mails(query="Pay", since=agent.today))["body"]).text(
                "code"
            )
            agent.call("profile_set_password", app="pay", new_password="heron-Kettle-58", reset_code=code)
        return None
