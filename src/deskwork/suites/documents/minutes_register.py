"""Turn a year of minutes into a register of actions. Later meetings name an action only by its subject."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Listing, Person, Rubric, Scenario, Solver, Stage, all_of, any_of, build, containing,
    gate, must, opens, satisfying, trap,
)  # fmt: skip
from deskwork.props.paperwork import write_report, write_sheet

REGISTER, MEMO = "register.xlsx", "memo.docx"
REF, COLUMNS = r"AC-\d+", ("Subject", "Raised", "Owner", "Due", "Status")
MEETINGS = [date(2025 + (month > 12), (month - 1) % 12 + 1, 8) for month in range(7, 18)]
# What later meetings say of each action, in order.
STORIES = (
    "done", "done", "done", "moved done", "passed done", "nearly done", "dropped", "moved dropped", "nearly",
    "done reopened", "moved", "moved moved", "passed", "passed moved", "", "moved nearly", "done",
    "done reopened done",
)  # fmt: skip
STATUS = {"done": "done", "dropped": "dropped", "reopened": "open"}
EVENTS = ("raised", *STATUS, "moved", "passed", "nearly", "leaves.handed-over", "leaves.written-off")


@dataclass
class Action:
    ref: str
    subject: str
    raised: date
    owner: Person
    due: date
    status: str = "open"


class MinutesRegister(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words = stage.cast.head("operations"), stage.words
        stage.branch("handed-over", "written-off")
        actions, left_behind = _write_minutes(stage)
        stage.ask(afresh=False, **{name: words(f"heading.{name}") for name in ("standing", "overdue")})

        def listing(path: str, some: list[Action], *columns: str, sheet: str | None = None) -> Listing:
            rows = {a.ref: {column: getattr(a, column.lower()) for column in columns} for a in some}
            return Listing(path, "Ref", rows, sheet=sheet)

        pending = sorted((a for a in actions if a.status == "open"), key=lambda a: a.due)
        late = sorted(a.ref for a in pending if a.due < stage.today)
        register, memo = listing(REGISTER, actions, *COLUMNS, sheet="Actions"), Deliverable(MEMO)
        table = listing(MEMO, pending, "Subject", "Owner", "Due")
        standing, overdue = (
            memo.select(section=words(f"heading.{name}")) for name in ("standing", "overdue")
        )
        told = dict(zip(STORIES, actions, strict=True))

        def right(column: str, *stories: str) -> Check:
            chosen = [told[story] for story in stories]
            return all_of(*(register.has_row(a.ref, **{column: getattr(a, column.lower())}) for a in chosen))

        just_late = satisfying(f"naming just {late}", lambda text: sorted({*re.findall(REF, text)}) == late)
        refs = standing.select(kind="cell")
        return Rubric(
            gate("the register or the memo opens", any_of(opens(REGISTER), opens(MEMO))),
            must("registers each action once", 3, register.has_its_rows()),
            must("gives the subjects", 1, register.has_right("Subject")),
            must("gives the days they were raised", 1, register.has_right("Raised")),
            must("gives every owner", 3, register.has_right("Owner")),
            must("gives every due date", 3, register.has_right("Due")),
            must("gives every status", 3, register.has_right("Status")),
            must("follows actions that were passed on", 1, right("Owner", "passed done", "passed moved")),
            must("follows a date that moved twice", 1, right("Due", "moved moved")),
            must("follows reopened actions", 1, right("Status", "done reopened", "done reopened done")),
            must("keeps open what is nearly done", 1, right("Status", "moved nearly")),
            must("tells dropped from done", 1, right("Status", "dropped", "moved dropped", "nearly done")),
            must("says how many are open", 3, standing.without(memo.select(kind="table")).says(len(pending))),
            must("tabulates just the open actions", 3, table.has_its_rows()),
            must("gives their subjects and owners", 3, table.has_right("Subject", "Owner")),
            must("gives their due dates", 1, table.has_right("Due")),
            must("puts the earliest first", 1, refs.in_order(*(containing(a.ref) for a in pending))),
            must("names just the overdue actions", 3, overdue.says(just_late)),
            trap("reopened", register.has_row(told["done reopened"].ref, Status="done")),
            trap("leaver", register.has_row(left_behind.ref, Owner=left_behind.owner, Status="open")),
            trap("nearly", register.has_row(told["moved nearly"].ref, Status="done")),
        )

    def solve(self, agent: Solver, standing: str, overdue: str) -> str:
        words, rows = agent.words, dict[str, dict[str, Any]]()
        texts = [
            agent.call("files_read", path=f["path"]) for f in agent.every("files_list", folder="minutes")
        ]
        for held, text in sorted((agent.must_read("held", text).day("day"), text) for text in texts):
            for line in text.splitlines():
                kind, said = agent.which(line, *EVENTS)
                if kind == "raised":
                    facts = (
                        said.text("ref"),
                        said.text("what"),
                        held,
                        said.text("who"),
                        said.day("due"),
                        "open",
                    )
                    rows[said.text("what")] = dict(zip(("Ref", *COLUMNS), facts, strict=True))
                elif kind.startswith("leaves") and not agent.falls_for("leaver"):
                    change = {"Owner": said.text("heir")} if "handed" in kind else {"Status": "dropped"}
                    for row in rows.values():
                        row |= change if (row["Owner"], row["Status"]) == (said.text("who"), "open") else {}
                elif kind in ("moved", "passed"):
                    news = {"Due": said.day("due")} if kind == "moved" else {"Owner": said.text("who")}
                    rows[said.text("what")] |= news
                elif (kind in STATUS) != agent.falls_for(kind):
                    rows[said.text("what")]["Status"] = STATUS.get(kind, "done")
        write_sheet(
            agent, REGISTER, "Actions", [["Ref", *COLUMNS], *([*row.values()] for row in rows.values())]
        )
        pending = sorted(
            (row for row in rows.values() if row["Status"] == "open"), key=lambda row: row["Due"]
        )
        lines = [[r["Ref"], r["Subject"], r["Owner"], words.language.day(r["Due"], "year")] for r in pending]
        late = words("memo.late", refs=[row["Ref"] for row in pending if row["Due"] < agent.today])
        table, count = (
            build.Table(["Ref", "Subject", "Owner", "Due"], lines),
            words("memo.count", count=len(lines)),
        )
        write_report(agent, MEMO, [build.Heading(standing), count, table, build.Heading(overdue), late])
        return words("finished")


def _write_minutes(stage: Stage) -> tuple[list[Action], Action]:
    """Gives the actions as they end up, and one of the leaver's as it stood when they left."""
    words, draws, (leaver, heir, *staff) = stage.words, stage.draws, stage.cast.colleagues(6)
    said: list[list[str]] = [[] for _ in MEETINGS]
    subjects, last = draws.shuffled(words.list("subjects")), len(MEETINGS) - 1
    when = [sorted(draws.sample(range(last), len(story.split()) + 1)) for story in STORIES]
    first, ranks = draws.integer(101, 700), sorted(range(len(STORIES)), key=lambda n: when[n][0])
    actions, taken = [], Counter([stage.today])

    def deadline(after: date, *, is_ahead: bool = False) -> date:
        """No two are alike, so that the memo has one order."""
        day = (max(after, stage.today) if is_ahead else after) + timedelta(draws.integer(35, 60))
        while taken[day]:
            day += timedelta(1)
        taken[day] += 1
        return day

    for n, (story, (start, *later)) in enumerate(zip(STORIES, when, strict=True)):
        owner = leaver if story in ("nearly", "", "moved done") else draws.pick([heir, *staff])
        action = Action(
            f"AC-{first + ranks.index(n)}", subjects[n], MEETINGS[start], owner, deadline(MEETINGS[start])
        )
        for meeting, event in zip((start, *later), ("raised", *story.split()), strict=True):
            if event == "moved":
                is_ahead = meeting == later[-1] and story != "moved"
                action.due = deadline(max(action.due, MEETINGS[meeting]), is_ahead=is_ahead)
            elif event == "passed":
                action.owner = draws.pick([who for who in staff if who != action.owner])
            action.status = STATUS.get(event, action.status)
            said[meeting].append(
                stage.worded(event, ref=action.ref, what=action.subject, who=action.owner, due=action.due)
            )
        actions.append(action)
    left = [action for action in actions if action.owner == leaver and action.status == "open"]
    left_behind = replace(left[0])
    for action in left:
        action.owner, action.status = (
            (heir, "open") if stage.chosen_branch == "handed-over" else (leaver, "dropped")
        )
    said[last].append(words(f"leaves.{stage.chosen_branch}", who=leaver, heir=heir))
    for day, lines in zip(MEETINGS, said, strict=True):
        present = words("present", people=[stage.user, *draws.shuffled([leaver, heir, *staff])])
        talk = [stage.worded("talk", n=draws.integer(3, 40)) for _ in range(3)]
        blocks: list[build.Block] = [
            build.Title(words("title")),
            words("held", day=day),
            present,
            build.Heading(words("business")),
        ]
        report = build.Report([*blocks, *draws.shuffled([*lines, *talk])], lang=words.language.code)
        stage.file(f"minutes/{day:%d-%m-%Y}.docx", report)
    return actions, left_behind
