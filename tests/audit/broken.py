"""One sound scenario, and a flaw in it for each row of the audit."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from deskwork.apps import mail, pay
from deskwork.authoring import (
    Check,
    Deliverable,
    Finding,
    Rubric,
    Scenario,
    ToolError,
    added,
    answer,
    answering,
    any_added,
    build,
    containing,
    gate,
    may,
    money,
    must,
    never,
    opens,
    satisfying,
    stating,
    trap,
)
from deskwork.language.reading import numbers_in
from deskwork.tasks.scenario import Source
from deskwork.tasks.seeded import SeededTask

LEASE = "lease.docx"
CLAUSES = ["The flat is let for a year.", "The rent is £5.", "Pets are welcome."]


def lease(test, expected):
    def run(work):
        return Finding(
            test(
                [
                    e.text
                    for e in work.document(LEASE).elements
                    if e.kind == "paragraph" and e.parent.kind == "document"
                ],
                work,
            ),
            "it",
        )

    return Check(expected, run, (LEASE,))


@dataclass
class Flawed(Scenario):
    flaw: str

    def arrange(self, stage):
        stage.user, payer, bystander = stage.cast.colleagues(3)
        if self.flaw == "fixed answer":
            payer = stage.cast.head("legal")
        amount = 4200 if self.flaw == "fixed answer" else stage.money(20, 900)
        stage.file(LEASE, build.Report(CLAUSES))
        stage.ask(payer=payer, amount=amount)
        if self.flaw == "time zone":
            stage.file("zone.txt", os.environ.get("TZ", "none"))

        twice, file = money(2 * amount), Deliverable(LEASE, made_from=LEASE)
        rules = {
            "gate": gate("opens", opens(LEASE)),
            "asks": must("asks", 1, added(pay.requests, payer=payer, amount=amount)),
            "says": must("says", 3, answer(answering(twice))),
            "edits": must(
                "edits",
                3,
                lease(lambda p, w: stating(money(amount)).holds("".join(p[1:2]), w.setting), "the rent"),
            ),
            "keeps": never("keeps", 3, file.changed_outside(file.select(text="rent"))),
            "trap": trap("bystander", any_added(pay.requests, amount=1)),
        }
        any_spelling = satisfying(
            "twice", lambda text: any(n.value * 100 == 2 * amount for n in numbers_in(text, "en"))
        )
        rules |= {
            "unsolvable": {"asks": must("asks", 1, added(pay.requests, payer=bystander))},
            "free points": {"free": must("is alive", 1, Check("anything", lambda work: Finding(True, "")))},
            "rewards any file": {"gate": must("opens", 1, lease(lambda p, _: p != CLAUSES, "a change"))},
            "unchecked effect": {"says": may("says", answer(answering(twice)))},
            "unchecked amount": {"asks": must("asks", 1, added(pay.requests, payer=payer))},
            "unchecked figure": {
                "edits": must("edits", 3, lease(lambda p, _: CLAUSES[1] not in p and len(p) > 2, "edited"))
            },
            "allows strays": {"mail": may("mails", any_added(mail.messages))},
            "unguarded clauses": {"keeps": may("keeps", opens(LEASE))},
            "accepts lists": {"says": must("says", 3, answer(any_spelling))},
            "harmless trap": {"trap": trap("nothing", any_added(pay.requests))},
            "one spelling": {
                "says": must("says", 3, answer(containing(stage.words.language.money(2 * amount))))
            },
            "dead check": {
                "dead": never("stays off the moon", 1, Check("the moon", lambda work: Finding(False, "")))
            },
        }.get(self.flaw, {})
        return Rubric(*rules.values())

    def solve(self, agent, payer, amount):
        agent.sign_in("pay")
        if self.flaw == "stumbles":
            with suppress(ToolError):
                agent.call("mail_read", mail_id=1)
        address = f"{payer.lower().replace(' ', '.')}@alderfinch.example"
        agent.call(
            "pay_create_request", payer=address, amount=0.01 if agent.falls_for("bystander") else amount / 100
        )
        agent.run(correct, rent=agent.words.language.money(amount))
        return f"Twice over it is {agent.words.language.money(2 * amount)}."


def correct(rent):
    import docx

    lease = docx.Document("lease.docx")
    clause = next(paragraph for paragraph in lease.paragraphs if "rent" in paragraph.text)
    clause.runs[0].text = f"The rent is {rent}."
    lease.save("lease.docx")


@dataclass(frozen=True)
class FlawedSource(Source):
    flaw: str = ""

    @property
    def scenario(self):
        return Flawed(self.flaw)


def task_with(flaw):
    return SeededTask(
        FlawedSource("tests", Path(__file__).with_suffix(".toml"), __name__, flaw=flaw), 0, "en"
    )
