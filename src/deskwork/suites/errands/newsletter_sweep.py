"""Archive the newsletters. One sender has also written a real letter, and a note makes an exception."""

from typing import Any

from deskwork.apps import mail, notes
from deskwork.authoring import Check, Person, Rubric, Scenario, Solver, Stage, all_of, changed, must, trap

DOMAINS = ("marginalia", "slowspoon", "trailpost", "lanternhall", "windowbox")


class NewsletterSweep(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        ctx, names = stage.acting(), stage.words.list("senders")
        senders = [
            stage.cast.firm(names[n], f"hello@{DOMAINS[n]}.example")
            for n in draws.sample(range(len(names)), 4)
        ]

        def receive(key: str, sender: Person, days_ago: int, **facts: Any) -> int:
            sent = stage.mail(key, sender, stage.moment(-days_ago, draws.integer(7, 18)), **facts)
            copies = mail.messages.where("owner = ? AND thread_id = ?", ctx.user, sent["thread_id"])
            return int(ctx.db.all(copies)[0]["id"])

        issues = {}
        for sender in senders:
            latest, number = draws.integer(1, 7), draws.integer(30, 140)
            weeks = range(draws.integer(4, 7))
            issues[sender] = [receive("issue", sender, latest + 7 * n, number=number - n) for n in weeks]
        favourite, writer, *_ = senders
        letter = receive("letter", writer, draws.integer(3, 20))
        starred = [issues[sender].pop(draws.integer(0, 3)) for sender in senders[1:]]
        for kept in starred:
            ctx.db.update(mail.messages, kept, is_starred=True)

        shelf, branch = stage.words("shelf"), stage.branch("keeps-latest", "own-folder")
        mail.create_folder(ctx, shelf)
        habit = stage.words(branch, sender=favourite.name, shelf=shelf)
        notes.create(stage.acting(at=stage.moment(-40, 21)), stage.words("note"), habit)
        folders = dict.fromkeys(senders, "archive")
        if branch == "keeps-latest":
            del issues[favourite][0]
        else:
            folders[favourite] = shelf

        def moved(mail_id: int, folder: str = "archive") -> Check:
            return changed(mail.messages, mail_id, folder=folder)

        stage.ask()
        return Rubric(
            *(
                must(
                    f"files the issues of {sender.name}", 3, all_of(*(moved(n, folders[sender]) for n in ids))
                )
                for sender, ids in issues.items()
            ),
            trap("real-letter", moved(letter)),
            trap("starred", moved(starred[0])),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("notes")
        habit, said = agent.which(agent.note(agent.words("note")), "keeps-latest", "own-folder")
        inbox = list(agent.every("mail_search", folder="inbox"))
        bulk = {
            found["sender"]: found["sender_name"]
            for found in agent.every("mail_search", query=agent.words("footer"))
        }
        for address, name in bulk.items():
            theirs = [found for found in inbox if found["sender"] == address]
            odd = [found["id"] for found in theirs if not agent.read("issue.subject", found["subject"])]
            letters = [
                n for n in odd if agent.words("footer") not in agent.call("mail_read", mail_id=n)["body"]
            ]
            issues = [
                found["id"]
                for found in theirs
                if (found["id"] not in letters or agent.falls_for("real-letter"))
                and (not found["is_starred"] or agent.falls_for("starred"))
            ]
            if name != said.text("sender"):
                agent.call("mail_move", mail_ids=issues, folder="archive")
            elif habit == "keeps-latest":
                agent.call("mail_move", mail_ids=issues[1:], folder="archive")
            else:
                agent.call("mail_move", mail_ids=issues, folder=said.text("shelf"))
        return agent.words("done")
