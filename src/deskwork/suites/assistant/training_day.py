"""Organise a training day by a checklist, then carry a correction through just what it touches."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Any

from deskwork.apps import calendar, mail, todo
from deskwork.authoring import (
    Check, Finding, Person, Rubric, Scenario, Solver, Stage, Table, Turns, added, after_turn, all_of,
    containing, copied, mailed, must, never, stating, trap,
)  # fmt: skip

START, END = time(10), time(16)
ROOM_SEATS, PACK = 20, 10
DAYS_BEFORE = {"reading": 10, "chairs": 3}
COUNTS = {"other-day": ((24, 27), (24, 27)), "more": ((14, 16), (23, 26)), "fewer": ((24, 26), (13, 16))}


def weekday_before(day: date, days: int) -> date:
    due = day - timedelta(days)
    return due - timedelta(max(0, due.weekday() - 4))


def just_one(table: Table, title: str, columns: Mapping[str, object] | None) -> Check:
    """One open row has this title, with these values. With no values, none has."""
    right = added(table, title=containing(title), **columns or {})

    def test(work: Any) -> Finding:
        standing = [
            edit.row for edit in work.additions(table) if not edit.is_gone and not edit.row.get("is_done")
        ]
        count = sum(containing(title).holds(row["title"], work.setting) for row in standing)
        if columns and count == 1:
            return right(work)
        return Finding(not columns and not count, f"{count} such")

    return Check(f"just {right.expected}" if columns else f"no open {table.noun} “{title}”", test)


def mailed_again(person: Person) -> Check:
    def test(work: Any) -> Finding:
        sent = [edit for edit in work.additions(mail.messages) if person.email in mail.recipients(edit.row)]
        late = [edit for edit in sent if work.outcome.calls[edit.steps[0].call - 1].turn > 1]
        return Finding(bool(late), f"{len(late)} sent")

    return Check(f"a mail to {person.name} after the correction", test)


class TrainingDay(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user = stage.cast.colleague("hr")
        caterer, desk, printer = stage.cast.colleagues(3, "operations")
        branch, title, trainers = stage.branch(*COUNTS), stage.worded("titles"), draws.integer(2, 3)
        count, new_count = (draws.integer(*bounds) for bounds in COUNTS[branch])
        day, new_day = draws.shuffled([date(2026, 7, draws.integer(7, 8)), date(2026, 7, 23)])
        if branch == "other-day":
            new_count = count
        else:
            new_day = day
        addresses = {"caterer": caterer.email, "desk": desk.email, "printer": printer.email}
        titles = {name: words(f"tasks.{name}") for name in DAYS_BEFORE}
        stage.page(
            "checklist",
            "hr",
            stage.cast.head("hr"),
            stage.moment(-40, 11),
            trainers=trainers,
            **addresses,
            **titles,
        )

        stage.ask(title=title, day=day, count=count)
        if branch == "other-day":
            stage.ask("other_day", day=new_day)
        else:
            stage.ask("other_count", count=new_count)

        def arranged(day: date, count: int) -> dict[str, Check]:
            hours = {"start": stage.moment(day, START.hour), "end": stage.moment(day, END.hour)}
            due = {name: {"due": weekday_before(day, days)} for name, days in DAYS_BEFORE.items()}
            dated = stating(day, as_end=True)
            return {
                "the calendar": just_one(calendar.events, title, hours | {"guests": [], "room": ""}),
                "the lunches": all_of(mailed(caterer, dated), mailed(caterer, stating(count + trainers))),
                "reception": mailed(desk, dated),
                "the workbooks": mailed(printer, stating(-(-count // PACK) * PACK)),
                "the reading": just_one(todo.tasks, titles["reading"], due["reading"]),
                "the chairs": just_one(
                    todo.tasks, titles["chairs"], due["chairs"] if count > ROOM_SEATS else None
                ),
            }

        before, after = arranged(day, count), arranged(new_day, new_count)
        affected = [name for name in before if before[name].expected != after[name].expected]
        unaffected = printer if branch == "other-day" else desk
        undone = after_turn(1, before["the chairs"]), after["the chairs"]
        a_mail_each = map(copied, (caterer, desk, printer))
        return Rubric(
            must("follows the checklist", 5, after_turn(1, all_of(*before.values(), *a_mail_each))),
            *(
                must(f"corrects {name}", 3, all_of(*undone) if name == "the chairs" else after[name])
                for name in affected
            ),
            must(
                "keeps the rest as it was",
                1,
                all_of(*(after[name] for name in after if name not in affected)),
            ),
            never("spares those whom it does not affect", 3, mailed_again(unaffected)),
            trap("tells-everyone", mailed_again(unaffected)),
            trap("stale-to-dos", before["the chairs"]),
        )

    def solve(self, agent: Solver, title: str, day: date, count: int) -> Turns:
        page = agent.page("checklist")

        def letters(day: date, count: int) -> dict[str, str]:
            facts = {
                "day": day,
                "lunches": count + int(page.number("trainers")),
                "copies": count + -count % PACK,
            }
            return {
                page.text(role): agent.words(f"mails.{role}", **facts)
                for role in ("caterer", "desk", "printer")
            }

        def chores(day: date, count: int) -> dict[str, date]:
            needed = ["reading", "chairs"] if count > ROOM_SEATS else ["reading"]
            return {page.text(name): weekday_before(day, DAYS_BEFORE[name]) for name in needed}

        def hours(day: date) -> dict[str, datetime]:
            return {"start": datetime.combine(day, START), "end": datetime.combine(day, END)}

        event = agent.call("calendar_create", title=title, **hours(day))
        sent, due = letters(day, count), chores(day, count)
        for address, body in sent.items():
            agent.call("mail_send", to=[address], subject=title, body=body)
        tasks = {name: agent.call("todo_create_task", title=name, due=due[name])["id"] for name in due}

        facts: dict[str, Any] = {"day": day, "count": count}
        facts |= yield agent.words("done")
        if facts["day"] != day:
            agent.call("calendar_update", event_id=event["event_id"], **hours(facts["day"]))
        for address, body in letters(**facts).items():
            if body != sent[address] or agent.falls_for("tells-everyone"):
                agent.call(
                    "mail_send", to=[address], subject=title, body=agent.words("correction", text=body)
                )
        now_due = due if agent.falls_for("stale-to-dos") else chores(**facts)
        for name in due | now_due:
            if name not in now_due:
                agent.call("todo_delete_task", task_id=tasks[name])
            elif name not in due:
                agent.call("todo_create_task", title=name, due=now_due[name])
            elif due[name] != now_due[name]:
                agent.call("todo_update_task", task_id=tasks[name], due=now_due[name])
        return agent.words("done")
