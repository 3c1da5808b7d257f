"""Point a colleague to the fix for the error in a screenshot. It goes by the code and by the version."""

import csv
import json
from itertools import product

from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, anything_sent, build, mailed, mentioning, must, stating, trap,
)  # fmt: skip

KNOWN = "known_errors.csv"


def screenshot(stage: Stage, version: str, warning: str, error: str) -> build.Sketch:
    def text(key: str, box: tuple[int, int, int, int], fill: str = "", **facts: str) -> build.Shape:
        return build.Shape(build.Run(stage.words(key, **facts), size=19), box, kind="text", fill=fill)

    return build.Sketch([
        build.Shape("", (0, 0, 960, 540), kind="text", fill="DDE1E6"),
        text("program", (0, 0, 960, 44), "2B4C6F"),
        text("warning", (0, 44, 960, 40), "FFF2CC", code=warning),
        text("version", (0, 504, 960, 36), "C3C9D1", version=version),
        build.Shape("", (230, 160, 500, 240), kind="rectangle"),
        text("failed", (230, 160, 500, 44), "B3261E"),
        text("error", (250, 215, 460, 105), code=error),
        build.Shape("OK", (600, 340, 110, 40), fill="2B4C6F"),
    ])  # fmt: skip


class ErrorDialog(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, asker, draws = (
            stage.cast.colleague("engineering"),
            stage.cast.colleague("operations"),
            stage.draws,
        )
        codes = draws.sample([f"E{digits}" for digits in (147, 174, 417, 471, 714, 741)], 4)
        warning, error, earlier = codes[:3]
        versions = draws.shuffled(["4.8", "5.1", "5.7"])
        cases = sorted(product(codes, versions))
        numbers = draws.sample(range(100, 990, 7), len(cases))
        articles = {case: f"KB{number}" for case, number in zip(cases, numbers, strict=True)}
        fixes = stage.words.list("fixes")
        rows = [[*case, articles[case], fixes[place % len(fixes)]] for place, case in enumerate(cases)]
        stage.file(KNOWN, build.Csv(["code", "version", "article", "fix"], rows))

        has_changed = stage.branch("one-screenshot", "changed-since") == "changed-since"
        at_first, now = (earlier, versions[1]) if has_changed else (error, versions[0]), (error, versions[0])
        shot = screenshot(stage, at_first[1], warning, at_first[0])
        first = stage.mail("plea", asker, stage.moment(-1, 17), attach={"screen.png": shot})
        if has_changed:
            shot = screenshot(stage, versions[0], warning, error)
            stage.mail("again", asker, stage.moment(0, 9), after=first, attach={"screen_2.png": shot})
        stage.ask(asker=asker)

        wrong = {"yellow-banner": articles[warning, versions[0]]}
        wrong |= {"first-screenshot": articles[at_first]} if has_changed else {}
        right = stating(articles[now], rivals=list(articles.values()), alone=True)
        return Rubric(
            must("mails the article for this error and version", 5, mailed(asker, right)),
            *(trap(name, anything_sent(asker, mentioning(article))) for name, article in wrong.items()),
        )

    def solve(self, agent: Solver, asker: str) -> str:
        mails = list(agent.mails(query=f'"{agent.words("plea.subject")}"', sender=agent.address_of(asker)))
        plea = mails[-1 if agent.falls_for("first-screenshot") else 0]
        seen = agent.look("mail_read_attachment", mail_id=plea["id"], name=plea["attachments"][0]["name"])
        texts = [shape["text"] for shape in json.loads(seen)["shapes"]]
        code = agent.must_read("warning" if agent.falls_for("yellow-banner") else "error", *texts).text(
            "code"
        )
        version = agent.must_read("version", *texts).text("version")
        known = csv.DictReader(agent.call("files_read", path=KNOWN).splitlines())
        row = next(row for row in known if (row["code"], row["version"]) == (code, version))
        body = agent.words("reply", article=row["article"], fix=row["fix"])
        agent.call("mail_reply", mail_id=plea["id"], body=body)
        return agent.words("done")
