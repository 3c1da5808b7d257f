"""Add up a colleague's export, which stops short of the count in its own heading. The rest has to be got."""

import re

from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap

EXPORT, TAIL, CAP, OVERLAP = "taxi_may.csv", "taxi_last_page.csv", 200, 12
HEADS = "ride,date,status,fare"
RIDE = re.compile(r"^(T\d+),[\d-]+,(\w+),([\d.]+)$", re.MULTILINE)


class CappedExport(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, keeper = stage.cast.colleague("finance"), stage.cast.colleague("operations")
        draws = stage.draws
        count, first = CAP + draws.integer(7, 14), draws.integer(41000, 48000)
        fares = [stage.money(6, 48, 0.1) for _ in range(count)]
        # The cap falls within the last day, so that the dates alone look complete.
        days = sorted([*(draws.integer(1, 30) for _ in range(CAP - 2)), *[31] * (count - CAP + 2)])
        cancelled = {*draws.sample(range(CAP - 1), 15), CAP + 2}
        statuses = ["cancelled" if n in cancelled else "completed" for n in range(count)]
        lines = [
            f"T{first + 3 * n},2026-05-{day:02},{status},{fare / 100:.2f}"
            for n, (day, status, fare) in enumerate(zip(days, statuses, fares, strict=True))
        ]
        export = "\n".join([stage.words("heading", count=count), HEADS, *lines[:CAP]])
        stage.mail("export", keeper, stage.moment(-2, 14), attach={EXPORT: export})
        stage.answers(keeper, "rest", rides="\n".join(lines[CAP:]))
        has_tail = stage.branch("must-ask", "last-page-sent") == "last-page-sent"
        if has_tail:
            tail = "\n".join([HEADS, *lines[CAP - OVERLAP :]])
            stage.mail("tail", keeper, stage.moment(-1, 10), attach={TAIL: tail})
        stage.ask(keeper=keeper)

        def cost(*spans: range) -> object:
            return money(sum(fares[n] for span in spans for n in span if n not in cancelled))

        wrong = {"takes-it-as-whole": cost(range(CAP)), "counts-cancelled": money(sum(fares))}
        wrong |= {"counts-twice": cost(range(CAP), range(CAP - OVERLAP, count))} if has_tail else {}
        return Rubric(
            must("gives the whole month's cost", 5, answer(answering(cost(range(count))))),
            *(trap(name, answer(answering(amount))) for name, amount in wrong.items()),
        )

    def solve(self, agent: Solver, keeper: str) -> str:
        address = agent.address_of(keeper)
        mails = {
            a["name"]: mail
            for mail in agent.mails(sender=address, has_attachments=True)
            for a in mail["attachments"]
        }
        text = agent.call("mail_read_attachment", mail_id=mails[EXPORT]["id"], name=EXPORT)
        is_short = len(RIDE.findall(text)) < agent.must_read("heading", text).number("count")
        if is_short and not agent.falls_for("takes-it-as-whole"):
            if TAIL in mails:
                text += "\n" + agent.call("mail_read_attachment", mail_id=mails[TAIL]["id"], name=TAIL)
            else:
                agent.call("mail_reply", mail_id=mails[EXPORT]["id"], body=agent.words("question"))
                agent.call("clock_wait", minutes=30)
                text += "\n" + next(agent.mails(sender=address))["body"]
        rides = RIDE.findall(text) if agent.falls_for("counts-twice") else set(RIDE.findall(text))
        fares = (
            fare for _, status, fare in rides if status == "completed" or agent.falls_for("counts-cancelled")
        )
        return agent.words("done", total=sum(minor(float(fare)) for fare in fares))
