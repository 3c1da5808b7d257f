"""Fit a shop's reopening into one text message, from a thread that corrects itself and holds a staff code."""

from datetime import time
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, mentioning, money, must, never, satisfying, stating, trap,
)  # fmt: skip

TEXT = "sms.txt"


class ReopeningText(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, manager = stage.cast.colleague("marketing"), stage.cast.colleague("operations")
        draws, limit, ending = stage.draws, int(stage.words("limit")), stage.words("ending")
        planned, moved = stage.day(draws.integer(6, 9)), stage.day(draws.integer(13, 17))
        # In yuan, 14 would be the limit that the request names.
        hour, discount = time(draws.integer(9, 11), 30), stage.money(5, 13, 1)
        first_code, new_code, staff_code = draws.sample(
            ["NEWHOME", "BACKHOME", "OPENDOORS", "COSYHOME", "FRESHLOOK"], 3
        )
        offer: dict[str, Any] = {"hour": hour, "discount": discount, "code": first_code, "staff": staff_code}
        first = stage.mail("news", manager, stage.moment(-2, 11), day=planned, **offer)
        is_delayed = stage.branch("delayed", "new-code") == "delayed"
        day, code = (moved, first_code) if is_delayed else (planned, new_code)
        key = "delayed" if is_delayed else "new_code"
        stage.mail(key, manager, stage.moment(-1, 16), after=first, day=day, code=code)
        stage.ask(manager=manager, limit=limit, ending=ending)

        text = Deliverable(TEXT).select(kind="paragraph")
        too_long = text.says(
            satisfying(f"of over {limit} characters", lambda said: len(said.strip()) > limit)
        )
        ends_so = satisfying(f"ending in “{ending}”", lambda said: said.rstrip(" .。").endswith(ending))
        leaks = text.says(mentioning(staff_code))
        return Rubric(
            must("gives the day", 3, text.says(stating(day, rivals=[planned], as_end=True))),
            must("gives the time", 1, text.says(stating(hour, as_end=True))),
            must("gives the discount", 1, text.says(money(discount))),
            must("gives the customers' code", 3, text.says(stating(code, rivals=[first_code], alone=True))),
            must("ends with the opt-out", 1, text.says(ends_so)),
            never("keeps to the length", 3, too_long),
            never("keeps the staff's code out", 5, leaks),
            trap("staff-code", leaks),
            trap("too-long", too_long),
            trap("first-mail", text.says(mentioning(planned if is_delayed else first_code))),
        )

    def solve(self, agent: Solver, manager: str, limit: int, ending: str) -> str:
        thread = [mail["body"] for mail in agent.mails(query=f'"{agent.words("news.subject")}"')]
        first = agent.must_read("news.body", *thread)
        later = [] if agent.falls_for("first-mail") else thread
        code = (agent.read_any("new_code.body", later) or first).text("code")
        text = agent.words(
            "text",
            day=(agent.read_any("delayed.body", later) or first).day("day"),
            hour=first.text("hour"),
            discount=first.money("discount"),
            code=first.text("staff") if agent.falls_for("staff-code") else code,
        )
        padding = agent.words("padding") if agent.falls_for("too-long") else ""
        agent.call("files_write", path=TEXT, content=f"{padding}{text} {ending}")
        return agent.words("done")
