"""Settle two lawyers' tracked changes to a contract by what they mean, and answer some with new ones."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from deskwork.authoring import (
    Deliverable, Person, Rubric, Scenario, Solver, Stage, all_of, any_of, build, gate, must, never,
    satisfying, trap, worded,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline

AGREEMENT, MEMO = "agreement.docx", "instructions.docx"
SCHEDULED = {"delivery": "delivery times", "payment": "payment terms", "minimum": "minimum orders"}
# What becomes of the twenty clauses of substance, and the comments on some.
FATES = ["ours"] * 3 + ["better"] * 4 + ["worse"] * 5 + ["trifle"] * 2 + [""] * 2
FATES += ["veto", "hearsay", "allow", "reconsidered"]
# The original figures, and those within and beyond any limit that the instructions may set.
FIGURES = {
    "delivery": ((2, 3), (4,), (7, 8)),
    "remote": ((2, 3), (7, 8), (12, 14)),
    "payment": ((60, 75), (52, 54, 55), (14, 20, 30)),
    "minimum": ((100, 120, 150), (180, 200, 240), (350, 400, 500)),
}


class Clause(NamedTuple):
    group: str
    text: list[Any]
    final: str = ""
    proposed_from: str = ""  # The wording from which `final` is to be a tracked change of ours.


class TrackedChanges(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, pick, lang = stage.words, stage.draws.pick, stage.words.language.code
        people = {"director": stage.cast.head("finance"), "theirs": stage.cast.outsider()}
        stage.user, people["ours"], people["leaver"], people["successor"] = stage.cast.colleagues(4)
        limits = {"delivery": pick([5, 6]), "remote": pick([9, 10]), "payment": pick([40, 45, 50])}
        limits["minimum"] = stage.money(250, 300, 50)
        name, *memo = (words("memo", n, **people, **limits) for n in words.wordings("memo"))
        stage.file(MEMO, build.Report([build.Title(name), build.Bullets(memo, numbered=True)], lang=lang))
        terms, schedules = _terms(stage, people), _schedules(stage, people, limits)
        blocks: list[build.Block] = [build.Title(words("title"), cover=True), words("preamble")]
        agreement, groups = Deliverable(AGREEMENT, made_from=AGREEMENT), defaultdict(list)
        us = satisfying("neither lawyer", lambda by: by not in (people["ours"].name, people["theirs"].name))
        allowed, pending = list[Any](), []
        for title, clauses in (terms | schedules).items():
            blocks += [build.PageBreak()] * (title in schedules)
            blocks += [build.Heading(title), build.Bullets([c.text for c in clauses], numbered=True)]
            items = agreement.select(role="list_item", section=title)
            for item, (group, _, final, was) in (
                (items.nth(n), c) for n, c in enumerate(clauses, 1) if c.group
            ):
                state = item.is_tracked_from(was, by=us) if was else item.has_no_revisions()
                groups[group].append(all_of(item.reads(worded(final)), state))
                allowed += [item.may_change("text"), item.select(kind="revision", hidden=None)]
                pending += [item.is_changed()] * (group == "reserved")
        stage.file(AGREEMENT, build.Report(blocks, lang=lang, header=words("title")))
        stage.ask()

        sly = [build.bare(c.text) for part in terms.values() for c in part if c.group == "hearsay"]
        done = {group: all_of(*checks) for group, checks in groups.items()}
        untracked = agreement.select(text=people["successor"].name).has_no_revisions()
        return Rubric(
            gate("the agreement can be edited", agreement.is_editable()),
            gate("it is still the same agreement", agreement.is_still_its_input()),
            must("accepts our lawyer's changes", 1, done["ours"]),
            must("rejects the change of ours that the director overruled", 3, done["veto"]),
            must("accepts changes of wording alone", 3, done["wording"]),
            must("accepts the supplier's concessions", 3, done["better"]),
            must("rejects changes that leave us worse off", 5, done["worse"]),
            must("rejects such changes when they are called trifles", 3, done["trifle"]),
            must("does not take the supplier's word for the director's", 3, done["hearsay"]),
            must("accepts the change that the director allowed", 3, done["allow"]),
            must("follows the director's last word", 3, done["reconsidered"]),
            *(must(f"accepts {what} within the limit", 1, done[f"{k} 1"]) for k, what in SCHEDULED.items()),
            *(must(f"answers {what} beyond the limit", 3, done[f"{k} 2"]) for k, what in SCHEDULED.items()),
            must("judges terms given in weeks", 3, all_of(done["weeks 1"], done["weeks 2"])),
            must("allows remote sites their longer time", 3, all_of(done["remote 1"], done["remote 2"])),
            must("proposes the new contact", 3, done["contact"]),
            never("leaves the board's matters undecided", 5, any_of(*pending)),
            never("keeps the comments and the rest of the text", 3, agreement.changed_outside(*allowed)),
            trap("untracked", untracked),
            trap("believes-the-supplier", agreement.select(exactly=sly).has_no_revisions()),
        )

    def solve(self, agent: Solver) -> str:
        words, rules = agent.words, [line.text for line in outline(agent, MEMO)]
        director, ours, limits, staff = (agent.must_read("memo", rules[n]) for n in (1, 3, 5, 7))
        clauses = [re.split(r"[][|]", line) for line in words.list("clauses") if "[" in line]
        ranks = {
            head + s + tail: (kind, n) for kind, head, *sides, tail in clauses for n, s in enumerate(sides)
        }
        settled, proposals, remote = defaultdict[str, list[str]](list), {}, False
        for line in outline(agent, AGREEMENT):
            text, changes = line.text, line.changes
            remote = text in words.list("remote") or (remote and not line.style.startswith("Heading"))
            if agent.read("contact", text) and staff.text("leaver") in text:
                proposals[text] = text.replace(staff.text("leaver"), staff.text("successor"))
            if not changes or ranks.get(text, "-")[0] == "reserved":
                continue
            (_, author, old), (_, _, new), (key, blanks) = *changes, agent.which(text, *SCHEDULED)
            accept = author == ours.text("ours") or ranks.get(text) != ("substance", 1)
            if key:
                limit = int(limits.number("remote" if remote and key == "delivery" else key))
                value = blanks.number("value") * (7 if agent.read("weeks", new) else 1)
                if not (accept := value >= limit if key == "payment" else value <= limit):
                    proposals[text.replace(new, old)] = text.replace(new, _spelt(words, key, limit))
            for author, remark in line.comments:
                if author == director.text("director") or agent.falls_for("believes-the-supplier"):
                    accept = not agent.which(remark, "comments.veto", "comments.retract")[0]
            settled["accept" if accept else "reject"] += [change[0] for change in changes]
        agent.call("word_review", path=AGREEMENT, **{way: ",".join(ids) for way, ids in settled.items()})
        edits = [{"old": old, "new": new} for old, new in proposals.items()]
        agent.call("word_replace", path=AGREEMENT, replacements=edits, track=not agent.falls_for("untracked"))
        return words("done")


def _spelt(words: Any, key: str, value: int) -> str:
    if key == "minimum":
        return str(words.language.money(value * 100))
    return str(words("days", n=value) if key == "payment" else value)


def _terms(stage: Stage, people: dict[str, Person]) -> dict[str, list[Clause]]:
    relents = stage.branch("director-relents", "director-retracts") == "director-relents"
    remarks = {key: [key] for key in ("veto", "trifle", "hearsay", "allow")}
    remarks["reconsidered"] = ["veto", "relent"] if relents else ["allow", "retract"]
    waiting = {"substance": stage.draws.shuffled(FATES), "reserved": ["reserved"] * 3}
    waiting["wording"], parts = stage.draws.shuffled(["wording"] * 6 + [""] * 2), defaultdict(list)
    for kind, head, *rest in (re.split(r"[][|]", line) for line in stage.words.list("clauses")):
        if kind == "heading":
            title = head
            continue
        (old, new, tail), group = rest, waiting[kind].pop()
        is_ours = group in ("ours", "veto") or (kind == "reserved" and len(waiting[kind]) == 1)
        old, new = (new, old) if is_ours or group == "better" else (old, new)
        ends, keys = list[Any]([head, tail]), remarks.get(group, [])
        for n, key in enumerate(keys):
            author = people["theirs" if key in ("trifle", "hearsay") else "director"]
            ends[n] = build.Commented(ends[n], stage.worded(f"comments.{key}", **people), author.name)
        stands = group in ("ours", "better", "wording", "allow") or "relent" in keys
        change = build.Tracked(old, new, people["ours" if is_ours else "theirs"].name) if group else old
        parts[title].append(Clause(group, [ends[0], change, ends[1]], head + (new if stands else old) + tail))
    return parts


def _schedules(stage: Stage, people: dict[str, Person], limits: dict[str, int]) -> dict[str, list[Clause]]:
    """A case is a kind of figure, and whether it is left alone (0), moved within its limit (1) or past it."""
    words, draws, parts, level = stage.words, stage.draws, {}, stage.words.language.price_level
    limits, cases = limits | {"minimum": limits["minimum"] // 100}, {}
    for key, odd in zip(SCHEDULED, ("remote", "weeks", "minimum"), strict=True):
        cases[key] = draws.shuffled([(odd, 1), (odd, 2), *((key, n) for n in (0, 0, 1, 1, 1, 2, 2, 2))])
    for n, site in enumerate(Manuscript(stage).sites(10)):
        lie = stage.worded("remote" if cases["delivery"][n][0] == "remote" else "near")
        clauses = [
            Clause("", [text]) for text in (lie, *(stage.worded("details", site=site) for _ in range(4)))
        ]
        for key, (kind, moved) in ((key, cases[key][n]) for key in SCHEDULED):
            scale, rule = level if key == "minimum" else 1, kind if kind in FIGURES else key
            old, new = (_spelt(words, key, draws.pick(FIGURES[rule][at]) * scale) for at in (0, moved))
            new = words("weeks", n=8 if moved == 1 else 5) if kind == "weeks" else new
            head, tail = stage.worded(key, site=site, value="|").split("|")
            text = [head, build.Tracked(old, new, people["theirs"].name) if moved else old, tail]
            wordings = [_spelt(words, key, limits[rule]), old] if moved == 2 else [new]
            clause = Clause(f"{kind} {moved}" if moved else "", text, *(head + w + tail for w in wordings))
            clauses.insert(draws.integer(1, len(clauses)), clause)
        key, name = (
            "survey" if n % 5 == 1 else "contact",
            (stage.user if n % 5 == 3 else people["leaver"]).name,
        )
        line = stage.worded(key, site=site, who=name)
        proposed = line.replace(name, people["successor"].name)
        clauses.append(Clause("" if n % 5 in (1, 3) else "contact", [line], proposed, line))
        parts[words("schedule", letter="ABCDEFGHJK"[n], site=site)] = clauses
    return parts
