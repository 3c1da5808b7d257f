"""Carry a house move's checklists over to a to-do list that already has some of them."""

from datetime import date, timedelta

from deskwork.apps import notes, todo
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, added, all_of, any_added, any_of, containing, must, trap,
)  # fmt: skip

LISTS = ("papers", "packing", "old_flat", "new_flat")
TIMINGS = ("by", "by", "before", "before", "after", "undated")


class NotesToTodo(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        words, ctx = stage.words, stage.acting(at=stage.moment(-4, 22))
        booked = stage.day(draws.integer(24, 34))
        offered = booked + timedelta(draws.integer(3, 6))
        takes_it = stage.branch("move-put-back", "offer-not-taken") == "move-put-back"
        moving, not_moving = (offered, booked) if takes_it else (booked, offered)
        firm = words("firm")
        stage.text("booked", firm, stage.moment(-15, 11), day=booked)
        stage.text("rebooked" if takes_it else "offer", firm, stage.moment(-2, 14), day=offered)
        notes.create(
            stage.acting(at=stage.moment(-14, 20)), words("about.title"), words("about.body"), words("move")
        )

        project = todo.record_project(ctx, words("move"))["id"]
        rules, repeats, finished_again, misdated = [], list[Check](), list[Check](), []
        for key in LISTS:
            section = todo.create_section(ctx, project, words(f"{key}.title")).id
            titles, lines = draws.shuffled(words.list(f"{key}.items")), []
            ticked, (finished, *begun), left = titles[:2], titles[2:4], titles[4:]
            checks: list[Check] = []
            for title in draws.shuffled(titles):
                timing = draws.pick(
                    TIMINGS[2:5] if title == left[0] else TIMINGS if title in left else ("by", "undated")
                )
                if timing == "after" and key in ("packing", "old_flat"):
                    timing = "before"
                gap, day = draws.integer(2, 9), stage.day(draws.integer(3, 14))
                shift = {"before": timedelta(-gap), "after": timedelta(gap)}.get(timing)
                due = moving + shift if shift else day if timing == "by" else None
                line = words(timing, item=title, day=day, days=gap)
                lines.append(notes.item_line(line, is_ticked=title in ticked))
                same = containing(title)
                if title in left:
                    place = {"project_id": project, "section_id": section}
                    checks.append(added(todo.tasks, title=same, due=due, **place))
                    misdated += [any_added(todo.tasks, title=same, due=not_moving + shift)] if shift else []
                elif title not in ticked:
                    task = todo.create_task(ctx, title, section_id=section, due=due)
                    (repeats if title in begun else finished_again).append(any_added(todo.tasks, title=same))
                    if title == finished:
                        todo.complete_task(stage.acting(at=stage.moment(-1, 19)), task.id)
            written = stage.acting(at=stage.moment(-draws.integer(5, 13), 21))
            notes.create(written, words(f"{key}.title"), "\n".join(lines), words("move"))
            rules.append(must(f"carries over the {key.replace('_', ' ')} list", 3, all_of(*checks)))

        stage.ask(folder=words("move"))
        return Rubric(
            *rules,
            trap("already-there", any_of(*repeats)),
            trap("already-finished", any_of(*finished_again)),
            trap("moving-day", any_of(*misdated)),
        )

    def solve(self, agent: Solver, folder: str) -> str:
        agent.sign_in("notes", "phone")
        lists = [agent.call("notes_get", note_id=n["id"]) for n in agent.every("notes_search", folder=folder)]
        texts = [text["body"] for text in agent.every("phone_read_conversation", number=agent.words("firm"))]
        key, latest = agent.which(texts[0], "rebooked", "offer")
        is_new_day = (key == "rebooked") != agent.falls_for("moving-day")
        moving = (latest if is_new_day else agent.must_read("booked", *texts)).day("day")

        project = next(p["id"] for p in agent.every("todo_list_projects") if p["name"] == folder)
        sections = {
            s["name"]: s["id"] for s in agent.call("todo_get_project", project_id=project)["sections"]
        }
        status = "open" if agent.falls_for("already-finished") else "any"
        there = {task["title"] for task in agent.every("todo_search", project_id=project, status=status)}
        for note in lists:
            for line in note["body"].splitlines():
                if line.startswith("- [ ] "):
                    title, due = self._item(agent, line.removeprefix("- [ ] "), moving)
                    if title not in there or agent.falls_for("already-there"):
                        agent.call(
                            "todo_create_task", title=title, section_id=sections[note["title"]], due=due
                        )
        return agent.words("done")

    def _item(self, agent: Solver, line: str, moving: date) -> tuple[str, date | None]:
        timing, said = agent.which(line, "before", "after", "by")
        if not timing:
            return line, None
        if timing == "by":
            return said.text("item"), said.day("day")
        days = int(said.number("days"))
        return said.text("item"), moving + timedelta(days if timing == "after" else -days)
