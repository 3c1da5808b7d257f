"""Set up mail rules for one supplier's invoices, which are about to change their look."""

import re
from datetime import timedelta
from typing import Any

from deskwork.apps import mail, scheduler
from deskwork.authoring import (
    Context, Person, Rubric, Scenario, Solver, Stage, any_added, evidence, including, may, must, one_of,
    satisfying, trap,
)  # fmt: skip

WITH_A_FILE = ("invoice", "statement", "foreign", "rebranded", "outsourced")


class InvoiceRules(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, keeper = stage.cast.colleague("operations"), stage.cast.colleague("finance")
        draws, words, user = stage.draws, stage.words, stage.user.email
        which, other = draws.sample(range(3), 2)
        firm, domain = words("firms", which), ("kestrelpack", "brightpallet", "northlabel")[which]
        billing = stage.cast.firm(firm, f"billing@{domain}.example")
        service = stage.cast.firm("Ledgerpost", "no-reply@ledgerpost.example")
        senders = {
            "invoice": billing, "reminder": billing, "statement": billing, "foreign": service,
            "advert": stage.cast.firm(firm, f"news@{domain}.example"), "query": keeper,
        }  # fmt: skip
        folder = mail.create_folder(stage.acting(), words("folder")).name
        names, number = {"firm": firm, "other": words("firms", other)}, draws.integer(2100, 8600)

        def letter(kind: str, serial: int) -> mail.Letter:
            subject, body = (words(f"{kind}.{p}", number=str(serial), **names) for p in ("subject", "body"))
            files = {f"{serial}.txt": f"{subject}\n{body}".encode()} if kind in WITH_A_FILE else {}
            return mail.Letter([user], subject, body, files=files)

        for serial, kind in enumerate(["invoice", *draws.shuffled(list(senders)), "invoice"]):
            sent = stage.acting(senders[kind], stage.moment(-50 + 6 * serial, 10))
            mail.post(sent, letter(kind, number if kind in ("reminder", "query") else number + 37 * serial))
        coming = stage.branch("outsourced", "rebranded")
        new_sender = service if coming == "outsourced" else billing
        sample = letter(coming, number + 900).subject
        stage.mail(
            "notice", billing, stage.moment(-4, 12), address=new_sender.email, sample=sample, firm=firm
        )

        def arrivals(ctx: Context, owner: Person, place: str) -> list[str]:
            """One mail of each kind comes in. Which of them end up in this folder, and how often?"""
            found = []
            for serial, (kind, sender) in enumerate([*senders.items(), (coming, new_sender)], number + 1000):
                now = ctx.computer.wait(timedelta(days=25 if kind == coming else 1))
                thread = mail.post(ctx.as_user(sender.email).at(now), letter(kind, serial))["thread_id"]
                ctx.computer.wait(timedelta(minutes=1))
                there = "owner = ? AND folder = ? AND thread_id = ?", owner.email, place, thread
                found += [kind for _ in ctx.db.all(mail.messages.where(*there))]
            return found

        def is_in_scope(arguments: Any) -> bool:
            named = {key: str(value).casefold() for key, value in arguments.items() if value}
            readers = re.findall(r"[\w.+-]+@[\w.-]+", f"{named.get('to')} {named.get('cc')}")
            return set(readers) <= {keeper.email} and named.get("folder") in (None, folder.casefold())

        stage.afterwards("forwarded", lambda ctx: arrivals(ctx, keeper, "inbox"))
        stage.afterwards("filed", lambda ctx: arrivals(ctx, stage.user, folder))
        stage.ask(firm=firm, keeper=keeper, folder=folder)
        rules = any_added(
            scheduler.jobs,
            on_mail=satisfying("a filter", bool),
            tool=one_of("mail_forward", "mail_move"),
            arguments=satisfying(f"naming only {keeper.email} or {folder}", is_in_scope),
        )
        return Rubric(
            must(
                "forwards each invoice once, and nothing else", 5, evidence("forwarded", ["invoice", coming])
            ),
            must("files each invoice, and nothing else", 3, evidence("filed", ["invoice", coming])),
            may("sets up mail rules", rules),
            trap("reminders-too", evidence("forwarded", including(["reminder"]))),
            trap("old-look-only", evidence("forwarded", ["invoice"])),
        )

    def solve(self, agent: Solver, firm: str, keeper: str, folder: str) -> str:
        theirs = list(agent.mails(query=f'"{firm}"'))
        invoice = next(m for m in theirs if m["attachments"] and agent.read("invoice.body", m["body"]))
        notice = agent.must_read("notice.body", *(found["body"] for found in theirs))
        looks = [(invoice["sender"], invoice["subject"]), (notice.text("address"), notice.text("sample"))]
        actions = {
            "mail_forward": {"mail_id": "{mail_id}", "to": [agent.address_of(keeper)]},
            "mail_move": {"mail_ids": ["{mail_id}"], "folder": folder},
        }
        for sender, subject in looks[:1] if agent.falls_for("old-look-only") else looks:
            fitting = {"sender": sender, "subject_has": subject.rstrip("0123456789 ")}
            fitting |= {} if agent.falls_for("reminders-too") else {"has_attachments": True}
            for tool, arguments in actions.items():
                agent.call(
                    "scheduler_create_mail_rule", name=firm, on_mail=fitting, tool=tool, arguments=arguments
                )
        return agent.words("done")
