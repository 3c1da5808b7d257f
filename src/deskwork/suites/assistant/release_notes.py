"""Write release notes to a guide and a glossary. Duplicates' votes set the order, and a mail amends it."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_of, build, mentioning, must, never, satisfying,
    stating, trap,
)  # fmt: skip

NOTES, TRACKER, GLOSSARY, GUIDE = "release_notes.md", "tracker.csv", "glossary.csv", "style_guide.md"
CODENAMES = ("Otter", "Falcon", "Badger", "Heron")
NAMES = ("EasyCart", "ParcelView", "GiftBox", "RoomFit")
SECTIONS = {"feature": range(6), "bug": range(6, 11)}
"""The places of each type's changes in the list of phrases."""
HEADS = ["ticket", "type", "component", "release", "votes", "duplicate_of", "summary"]


class Change(NamedTuple):
    place: int
    ticket: str
    old: int
    new: int

    @property
    def component(self) -> int:
        return self.place % len(CODENAMES)


def closing(change: Change) -> object:
    ending = re.compile(rf"[(（]{change.ticket}[)）][.。]?\s*$")
    return satisfying(f"ending in ({change.ticket})", ending.search)


class ReleaseNotes(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, lead = stage.cast.colleague("marketing"), stage.cast.colleague("engineering")
        draws, words, limit = stage.draws, stage.words, int(stage.words("limit"))
        tickets, figures = (
            (f"WEB{n}" for n in draws.sample(range(200, 900), 14)),
            draws.sample(range(12, 96), 22),
        )
        changes = []
        for place in range(11):
            low, high = sorted(figures[2 * place : 2 * place + 2])
            changes.append(Change(place, next(tickets), *((low, high) if place < 6 else (high, low))))
        features, bugs = (draws.shuffled([changes[n] for n in places]) for places in SECTIONS.values())
        postponed, pulled = bugs.pop(), features.pop()
        votes = dict(zip([*features, *bugs, postponed, pulled], range(230, 10, -20), strict=True))

        def row(change: Change, ticket: str, count: int, original: str = "") -> list[str | int]:
            kind, component = "feature" if change.place < 6 else "bug", CODENAMES[change.component]
            summary = words("changes", change.place, name=component, old=change.old, new=change.new)
            release = "4.3" if change == postponed else "4.2"
            return [ticket, kind, component, release, count, original, words("same") if original else summary]

        votes = {change: count + draws.integer(0, 9) for change, count in votes.items()}
        doubled = {features[1]: next(tickets), bugs[0]: next(tickets)}
        rows = [row(c, c.ticket, count - 45 * (c in doubled)) for c, count in votes.items()]
        rows += [row(change, ticket, 45, change.ticket) for change, ticket in doubled.items()]
        rows.append([chore := next(tickets), "chore", CODENAMES[0], "4.2", 3, "", words("chore")])
        stage.file(TRACKER, build.Csv(HEADS, sorted(rows)))
        stage.file(
            GLOSSARY, build.Csv(["component", "public_name"], list(zip(CODENAMES, NAMES, strict=True)))
        )
        stage.file(GUIDE, words("guide", limit=limit, **{kind: words(kind) for kind in SECTIONS}))

        names, banned, stale = list(NAMES), list(CODENAMES), {c.ticket: [c.old] for c in changes}
        first = stage.mail("pulled", lead, stage.moment(-2, 15), topic=words("topics", pulled.place))
        subject = features[2]
        if stage.branch("renamed", "retuned") == "renamed":
            banned.append(names[subject.component])
            names[subject.component] = "HomeMate"
            stage.mail("renamed", lead, stage.moment(-1, 12), after=first, old=banned[-1], new="HomeMate")
        else:
            stale[subject.ticket].append(subject.new)
            features[2] = subject._replace(new=subject.new + draws.integer(100, 110))
            topic = words("topics", subject.place)
            stage.mail("retuned", lead, stage.moment(-1, 12), after=first, topic=topic, new=features[2].new)
        stage.ask(lead=lead)

        notes = Deliverable(NOTES)
        points = notes.select(role="list_item")
        told = [(notes.select(role="list_item", text=change.ticket), change) for change in (*features, *bugs)]
        too_long = points.says(
            satisfying(f"with a line of over {limit}", lambda text: max(map(len, text.splitlines())) > limit)
        )
        strays = notes.says(mentioning(pulled.ticket, postponed.ticket, chore, *doubled.values()))
        jargon = notes.says(mentioning(*banned))
        second = points.nth(2).says(mentioning(features[2].ticket))
        return Rubric(
            must("has the two headings", 1, notes.select(role="heading").reads(*map(words, SECTIONS))),
            *(
                must(
                    f"lists each {kind} by its votes",
                    3,
                    notes.select(role="list_item", section=words(kind)).reads(*map(closing, own)),
                )
                for kind, own in zip(SECTIONS, (features, bugs), strict=True)
            ),
            must("uses the public names", 3, all_of(*(p.says(names[c.component]) for p, c in told))),
            must(
                "gives the new figures",
                3,
                all_of(*(p.says(stating(c.new, rivals=stale[c.ticket])) for p, c in told)),
            ),
            never("leaves out what is not for the notes", 3, strays),
            never("uses no internal or dropped name", 3, jargon),
            never("gives no old figure", 1, any_of(*(p.says(mentioning(c.old)) for p, c in told))),
            never("keeps to the length", 1, too_long),
            trap("misses-the-mail", strays),
            trap("pastes-the-tracker", any_of(jargon, too_long)),
            trap("own-votes-only", second),
        )

    def solve(self, agent: Solver, lead: str) -> str:
        def rows(path: str) -> list[dict[str, str]]:
            return list(csv.DictReader(agent.call("files_read", path=path).splitlines()))

        agent.call("files_read", path=GUIDE)
        tracker, topics = rows(TRACKER), agent.words.list("topics")
        thread = [mail["body"] for mail in agent.mails(query=f'"{agent.words("pulled.subject")}"')]
        pulled = (
            ""
            if agent.falls_for("misses-the-mail")
            else agent.must_read("pulled.body", *thread).text("topic")
        )
        renamed, retuned = (agent.read_any(f"{key}.body", thread) for key in ("renamed", "retuned"))
        names = {row["component"]: row["public_name"] for row in rows(GLOSSARY)}
        votes: Counter[str] = Counter()
        for row in tracker:
            original = "" if agent.falls_for("own-votes-only") else row["duplicate_of"]
            votes[original or row["ticket"]] += int(row["votes"])
        lines = []
        for kind, places in SECTIONS.items():
            lines.append(f"\n## {agent.words(kind)}\n")
            for row in sorted(
                (r for r in tracker if r["release"] == "4.2"), key=lambda r: -votes[r["ticket"]]
            ):
                for place in places:
                    said = agent.read("changes", row["summary"], place)
                    if not said or topics[place:][:1] == [pulled]:
                        continue
                    name = names[row["component"]]
                    name = renamed.text("new") if renamed and renamed.text("old") == name else name
                    source = retuned if retuned and topics[place:][:1] == [retuned.text("topic")] else said
                    text = agent.words("points", place, name=name, new=source.text("new"))
                    text = row["summary"] if agent.falls_for("pastes-the-tracker") else text
                    lines.append(f"- {text} ({row['ticket']})")
        agent.call("files_write", path=NOTES, content="\n".join(lines).strip())
        return agent.words("done")
