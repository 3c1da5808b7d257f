"""File mailed receipts as the earlier ones are filed. Not every attachment is one, and one was reissued."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from deskwork.apps import drive, mail
from deskwork.authoring import (
    Check, Row, Rubric, Scenario, Solver, Stage, added, any_added, must, satisfying, trap,
)  # fmt: skip

DOMAINS = ("brightwire", "tapwell", "parkdent", "clearsight", "spokeworks", "chainring")
"""In the order of the firms in the TOML file, where each two share a topic."""
NEW_YEAR = date(2026, 1, 1)


@dataclass(frozen=True)
class Paper:
    firm: int
    day: date
    number: int
    amount: int
    kind: str = "receipt"


def shelves(stage: Stage, by_topic: bool) -> dict[tuple[int, int], int]:
    """The folders' ids, by year and by the number of the topic or quarter."""
    summer, folders = stage.acting(at=stage.moment(date(2025, 7, 1), 20)), {}
    top = drive.add_item(summer, "folder", stage.words("top"))["id"]
    for year, quarters in ((2025, (2, 3)), (2026, (0, 1))):
        ctx = summer if year == 2025 else summer.at(stage.moment(NEW_YEAR, 20))
        above = drive.add_item(ctx, "folder", str(year), top)["id"]
        for n in range(3) if by_topic else quarters:
            name = stage.words("topics", n) if by_topic else f"Q{n + 1}"
            folders[year, n] = drive.add_item(ctx, "folder", name, above)["id"]
    return folders


class FileReceipts(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague()
        names = words.list("firms")
        firms = [stage.cast.firm(n, f"office@{d}.example") for n, d in zip(names, DOMAINS, strict=True)]
        by_topic = stage.branch("by-topic", "by-quarter") == "by-topic"
        numbers = iter(draws.sample(range(10_000, 99_999, 97), 50))

        def paper(firm: int, day: date, kind: str = "receipt") -> Paper:
            return Paper(firm % len(firms), day, next(numbers), stage.money(12, 180), kind)

        def text(p: Paper) -> str:
            return words(p.kind, firm=names[p.firm], day=p.day, number=p.number, sum=p.amount) + "\n"

        def send(*papers: Paper, key: str = "cover", late: int = 0, **more: Any) -> Row:
            at = stage.moment(papers[-1].day + timedelta(late or draws.integer(0, 2)), draws.integer(9, 18))
            files = {f"doc-{p.number}.txt": text(p) for p in papers}
            return stage.mail(key, firms[papers[0].firm], at, attach=files, **more)

        folders = shelves(stage, by_topic)

        def place(p: Paper) -> tuple[str, int]:
            if by_topic:
                return f"{p.day}_{names[p.firm]}.txt", folders[p.day.year, p.firm // 2]
            return f"{names[p.firm]}_{p.number}.txt", folders[p.day.year, (p.day.month - 1) // 3]

        # No two share a day, so that no two get one name.
        first = draws.integer(0, 5)
        old = [paper(first + n, date(2025, 7, 7) + timedelta(20 * n + draws.integer(0, 9))) for n in range(8)]
        days = [NEW_YEAR + timedelta(day) for day in draws.sample([*range(6, 82, 3), *range(95, 150, 3)], 21)]
        new = [paper(first + n, day) for n, day in enumerate(days)]
        filed, (void, resent, *plain), others = new[:4], new[4:16], new[16:]
        quotes = [
            replace(p, kind=kind)
            for p, kind in zip(others, 2 * ["quote", "invoice"] + ["quote"], strict=True)
        ]
        year_end, quarter_end = paper(first, date(2025, 12, 30)), paper(first + 1, date(2026, 3, 30))
        pair = [paper(first + 2, stage.day(-9)), paper(first + 2, stage.day(-4))]
        corrected = paper(void.firm, void.day)

        for each in [*old, *filed, resent, *plain, *quotes]:
            send(each)
        send(year_end, late=4)
        send(quarter_end, late=3)
        send(*pair)
        send(corrected, key="reissue", late=6, after=send(void))
        for each in (resent, filed[0]):
            send(each, key="copy", late=8)
        for each in [*old, year_end, *filed]:
            name, folder = place(each)
            drive.add_file(
                stage.acting(at=stage.moment(each.day + timedelta(5), 21)), name, text(each).encode(), folder
            )

        def holding(p: Paper) -> object:
            digest = mail.content_digest(text(p).encode())
            return satisfying(f"that of {p.kind} {p.number}", lambda found: found == digest)

        def is_filed(p: Paper) -> Check:
            name, folder = place(p)
            return added(drive.items, name=name, folder_id=folder, digest=holding(p))

        stage.ask()
        return Rubric(
            *(
                must(f"files receipt {p.number}", 3, is_filed(p))
                for p in [resent, *plain, quarter_end, *pair, corrected]
            ),
            trap("quote", any_added(drive.items, digest=holding(quotes[0]))),
            trap("void-receipt", any_added(drive.items, digest=holding(void))),
        )

    def solve(self, agent: Solver) -> str:
        top = next(item for item in agent.every("drive_list_folder") if item["name"] == agent.words("top"))
        below = list(agent.every("drive_search", folder_id=top["id"]))
        by_id = {item["id"]: item for item in below}
        year = next(item["id"] for item in below if item["name"] == str(agent.today.year))
        folders = {item["name"]: item["id"] for item in below if item["folder_id"] == year}
        have, topics, by_date = set(), {}, False
        for item in (item for item in below if item["kind"] == "file"):
            said = agent.must_read("receipt", agent.call("drive_read_file", file_id=item["id"]))
            have.add(said.text("number"))
            topics[said.text("firm")] = by_id[item["folder_id"]]["name"]
            by_date = item["name"].startswith(said.day("day").isoformat())

        superseded = set()
        kinds = ["receipt", "quote"] if agent.falls_for("quote") else ["receipt"]
        for found in agent.mails(has_attachments=True, since=agent.today.replace(month=1, day=1)):
            if found["thread_id"] in superseded:
                continue
            if agent.read("reissue.body", found["body"]):
                if agent.falls_for("void-receipt"):
                    continue
                superseded.add(found["thread_id"])
            for name in (attachment["name"] for attachment in found["attachments"]):
                kind, said = agent.which(
                    agent.call("mail_read_attachment", mail_id=found["id"], name=name), *kinds
                )
                if not kind or said.text("number") in have:
                    continue
                firm, number, day = said.text("firm"), said.text("number"), said.day("day")
                have.add(number)
                agent.call("mail_save_attachment", mail_id=found["id"], name=name)
                folder = folders[topics[firm] if by_date else f"Q{(day.month + 2) // 3}"]
                title = f"{day}_{firm}.txt" if by_date else f"{firm}_{number}.txt"
                agent.call("drive_upload", path=name, folder_id=folder, name=title)
        return agent.words("done")
