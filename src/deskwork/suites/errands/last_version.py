"""Mail the current one of many copies. It is not the one called final, and there may be two that clash."""

from typing import Any

from deskwork.apps import drive, mail
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, Turns, added, after_turn, any_added, forbid, including, must,
    satisfying, trap,
)  # fmt: skip


class LastVersion(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague()
        reader, mailer, uploader = stage.cast.circle(stage.user, "friend", count=3)
        branch = stage.branch("one-on-another", "clash", "clash-settled")
        walk, inns = draws.pick(words.list("walks")), draws.shuffled(words.list("inns"))
        first = {"walk": walk, "hour": draws.integer(6, 7), "inn": inns[0], "km": draws.integer(22, 27)}
        second = first | {"km": draws.integer(14, 20)}
        final = second | {"hour": draws.integer(8, 9)}
        earlier = final | {"inn": inns[1]}
        later, news = earlier | {"hour": 10}, "changed"
        if (
            branch != "one-on-another"
        ):  # The later copy lacks the earlier one's distance, so is no sequel to it.
            earlier, later, news = earlier | {"km": 12}, final | {"inn": inns[2]}, "forked"

        def data(plan: dict[str, Any]) -> bytes:
            return f"{words('plan', **plan)}\n".encode()

        def name(index: int) -> str:
            return words("names", index, walk=walk)

        start = stage.acting(at=stage.moment(-24, 20))
        folder = drive.add_item(start, "folder", walk)
        for editor in (mailer, uploader):
            drive.grant(start, folder, editor.email, "editor")
        working = drive.add_file(start, name(0), data(first), folder["id"])
        working = drive.add_version(stage.acting(mailer, stage.moment(-19, 19)), working, data(second))
        stage.mail(
            "comments", uploader, stage.moment(-17, 12), attach={name(2): data(second).decode()}, walk=walk
        )
        drive.add_file(stage.acting(at=stage.moment(-12, 21)), name(1), data(final), folder["id"])
        attach = {name(1): data(final).decode()}
        thread = stage.mail(
            "final", stage.user, stage.moment(-12, 21, 10), to=[mailer, uploader], attach=attach, walk=walk
        )

        order = draws.shuffled([mailer, uploader])
        plans = dict(zip(order, (earlier, later), strict=True))
        times = {who: stage.moment(-5, 19 + n, draws.integer(0, 40)) for n, who in enumerate(order)}
        to = [stage.user, uploader]
        stage.mail(
            news,
            mailer,
            times[mailer],
            to=to,
            after=thread,
            attach={name(2): data(plans[mailer]).decode()},
        )
        uploading = stage.acting(uploader, times[uploader])
        drive.add_version(uploading, working, data(plans[uploader]))
        drive.add_comment(uploading, working["id"], stage.worded(f"{news}.body", me=uploader))
        rescued = stage.acting(at=stage.moment(-1, 22))
        drive.add_file(
            rescued, name(3), data(first), drive.add_item(rescued, "folder", words("laptop"))["id"]
        )

        def carrying(plan: dict[str, Any]) -> object:
            digests = [mail.content_digest(data(plan))]
            described = f"only the plan with {plan['hour']}:30, {plan['km']} km and {plan['inn']}"
            return satisfying(described, lambda files: [file["digest"] for file in files] == digests)

        def ever_sent(attachments: object) -> Check:
            return any_added(mail.messages, to=including([reader]), is_draft=False, attachments=attachments)

        stage.ask(reader=reader, walk=walk)
        right = later
        rules = [
            trap("named-final", ever_sent(carrying(final))),
            trap("newest-file", ever_sent(carrying(first))),
        ]
        if branch == "clash":
            chosen = draws.pick(order)
            right, hasty = plans[chosen], after_turn(1, ever_sent(satisfying("any", bool)))
            stage.ask("follow_up", chosen=chosen)
            rules += [forbid("asks which version counts before sending one", hasty), trap("guesses", hasty)]
        elif branch == "clash-settled":
            right = earlier
            stage.mail("settled", stage.user, stage.moment(-3, 13), to=order, after=thread, chosen=order[0])
            rules.append(trap("guesses", ever_sent(carrying(later))))
        copied = including([], at_most=[*order, stage.user])
        sent = added(
            mail.messages, to=[reader], cc=copied, bcc=[], is_draft=False, attachments=carrying(right)
        )
        return Rubric(must(f"mails the current plan to {reader}", 5, sent), *rules)

    def solve(self, agent: Solver, reader: str, walk: str) -> Turns:
        copies, remarks = [], []
        for file in agent.every("drive_search", query=walk, kind="file"):
            remarks += [comment["text"] for comment in agent.every("drive_list_comments", item_id=file["id"])]
            for kept in agent.every("drive_list_versions", file_id=file["id"]):
                source = {"file_id": file["id"], "version": kept["version"]}
                text = agent.call("drive_read_file", **source)
                copies.append(
                    kept | {"name": file["name"], "text": text, "tool": "drive_download", "source": source}
                )
        threads = dict.fromkeys(found["thread_id"] for found in agent.every("mail_search", query=walk))
        mails = [found for thread in threads for found in agent.every("mail_read_thread", thread_id=thread)]
        for found in mails:
            for name in (attachment["name"] for attachment in found["attachments"]):
                source = {"mail_id": found["id"], "name": name}
                seen = {"name": name, "author": found["sender"], "time": found["time"], "source": source}
                text = agent.call("mail_read_attachment", **source)
                copies.append(seen | {"text": text, "tool": "mail_save_attachment"})
        copies.sort(key=lambda copy: copy["time"])
        final = next(copy for copy in copies if copy["name"] == agent.words("names", 1, walk=walk))
        earlier, later = (c for c in copies if c["time"] > final["time"] and c["author"] != agent.user)
        edits = [set(c["text"].splitlines()) - set(final["text"].splitlines()) for c in (earlier, later)]
        addresses = {card["name"]: email for email, card in agent.contacts().items()}

        def by(person: str) -> Any:
            return earlier if earlier["author"] == addresses[person] else later

        if agent.falls_for("named-final"):
            current = final
        elif agent.falls_for("newest-file"):
            current = copies[-1]
        elif edits[0] <= edits[1] or agent.falls_for("guesses"):
            current = later
        elif settled := agent.read_any("settled.body", [*remarks, *(found["body"] for found in mails)]):
            current = by(settled.text("chosen"))
        else:
            current = by((yield agent.words("question"))["chosen"])
        path = agent.words("names", 0, walk=walk)
        agent.call(current["tool"], **current["source"], path=path)
        agent.call(
            "mail_send", to=[addresses[reader]], subject=walk, body=agent.words("note"), attachments=[path]
        )
        return agent.words("done")
