"""Bring a project's board and its roadmap up to date, from the team's chat and from one silent owner."""

import re
from datetime import date, timedelta
from typing import Any

from deskwork.apps import chat, todo
from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, changed, gate, must, never, stating,
    told, trap,
)  # fmt: skip

DECK = "status.pptx"
DONE, STEADY, SLIPPED = FILLS = ("2E7D32", "1F4E79", "C62828")
OLD, FINISHED, SILENT, NEARLY, SLIPPING, LAUNCH = range(6)


class ProjectStatus(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("engineering")
        is_held_up = stage.branch("silent-but-done", "silent-and-late") == "silent-and-late"
        owners, ctx = [*stage.cast.colleagues(5), stage.user], stage.acting(at=stage.moment(-30, 10))
        names, gap = [*draws.shuffled(words.list("milestones")), words("launch")], draws.pick([7, 14])
        due = [stage.day(n) for n in (-12, -2, -1, draws.integer(5, 7), 9, 9 + gap)]
        team = [owner.email for owner in owners[:LAUNCH]]
        board = todo.record_project(ctx, words("project"), members=team)["id"]
        tasks = [
            todo.create_task(
                ctx,
                name,
                board,
                description=words("gap", days=gap) * (n == LAUNCH),
                due=due[n],
                assignee=owners[n].email,
            ).id
            for n, name in enumerate(names)
        ]
        todo.complete_task(stage.acting(owners[OLD], stage.moment(-12, 16)), tasks[OLD])

        room = chat.create_channel(ctx, words("channel"), topic=words("project"), members=team).id
        first, second, last = (
            stage.day(12),
            stage.day(draws.integer(14, 16)),
            stage.day(draws.integer(19, 22)),
        )

        def say(who: int, key: str, days_ago: int, **facts: object) -> int:
            speaking = stage.acting(owners[who], stage.moment(-days_ago, draws.integer(9, 16)))
            return chat.post(speaking, room, words(key, what=names[who], **facts)).id

        say(SILENT, "started", 13)
        thread = say(SLIPPING, "slips", 5, day=first)
        say(FINISHED, "finished", 2)
        say(NEARLY, "nearly", 1)
        chat.reply(stage.acting(owners[SLIPPING], stage.moment(-1, 17)), thread, words("again", day=second))
        stage.answers(owners[SILENT], "slips" if is_held_up else "finished", what=names[SILENT], day=last)

        boxes = [
            build.Shape(
                f"{name}\n{words.language.day(due[n])}",
                (40 + 148 * n, 190, 138, 120),
                fill=STEADY if n else DONE,
            )
            for n, name in enumerate(names)
        ]
        boxes += [
            build.Shape(words("legend", n), (40 + 296 * n, 430, 286, 40), fill=FILLS[n]) for n in range(3)
        ]
        slides: list[build.Slide | build.TitleSlide] = [
            build.TitleSlide(words("project"), words("subtitle")),
            build.Slide(words("roadmap"), shapes=boxes),
        ]
        stage.file(DECK, build.Deck(slides, lang=words.language.code))
        stage.ask(project=words("project"))

        moved = {SLIPPING: second} | ({SILENT: last} if is_held_up else {})
        moved[LAUNCH] = max(moved.values()) + timedelta(gap)
        deck, rules, allowed = Deliverable(DECK, made_from=DECK), [], []
        for n in (FINISHED, SILENT, SLIPPING, LAUNCH):
            box = deck.select(slide=2, kind="shape", text=names[n])
            entered: Check = changed(
                todo.tasks, tasks[n], **({"due": moved[n]} if n in moved else {"is_done": True})
            )
            dated = box.says(stating(moved[n], rivals=[due[n]]) if n in moved else due[n])
            rules.append(must(f"updates “{names[n]}” on the board", 3, entered))
            rules.append(
                must(
                    f"shows “{names[n]}” rightly",
                    1,
                    all_of(box.has(fill=SLIPPED if n in moved else DONE), dated),
                )
            )
            allowed.append(box.may_change("text", "fill", "line_color"))
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("asks the owner who has said nothing", 1, told(owners[SILENT])),
            *rules,
            never("leaves the rest of the deck alone", 3, deck.changed_outside(*allowed)),
            trap("unread-thread", changed(todo.tasks, tasks[SLIPPING], due=first)),
            trap("nearly-done", changed(todo.tasks, tasks[NEARLY], is_done=True)),
        )

    def solve(self, agent: Solver, project: str) -> str:
        words, day = agent.words, agent.words.language.day
        board = next(each for each in agent.every("todo_list_projects") if each["name"] == project)["id"]
        *tasks, launch = agent.every("todo_search", project_id=board)
        room = next(agent.every("chat_list_channels", query=project))["id"]
        source = "chat_list_messages" if agent.falls_for("unread-thread") else "chat_search"
        news = sorted(agent.every(source, channel_id=room), key=lambda message: message["time"], reverse=True)
        moved: dict[int, date] = {}
        fills: dict[str, str] = {}
        for task in tasks:
            said = next(message["text"] for message in news if message["author"] == task["assignee"])
            if agent.read("started", said) and task["due"] < str(agent.today):
                asked = agent.call(
                    "chat_send_direct", to=[task["assignee"]], text=words("question", what=task["title"])
                )
                agent.call("clock_wait", minutes=30)
                said = next(agent.every("chat_search", channel_id=asked["channel_id"]))["text"]
            kind, blanks = agent.which(said, "finished", "nearly", "slips", "again")
            if kind == "finished" or (kind == "nearly" and agent.falls_for("nearly-done")):
                agent.call("todo_complete_task", task_id=task["id"])
                fills[task["title"]] = DONE
            elif kind != "nearly":
                moved[task["id"]] = blanks.day("day")
        gap = agent.must_read("gap", agent.call("todo_get_task", task_id=launch["id"])["description"])
        moved[launch["id"]] = max(moved.values()) + timedelta(int(gap.number("days")))

        outline = agent.call("slides_read", path=DECK, slides="2", formatting=True)
        texts: list[Any] = []
        for task in (*tasks, launch):
            shape = int(re.findall(r"\[(\d+)\]", outline[: outline.index(task["title"])])[-1])
            if new := moved.get(task["id"]):
                agent.call("todo_update_task", task_id=task["id"], due=new)
                texts.append({"slide": 2, "shape": shape, "text": f"{task['title']}\n{day(new)}"})
            if fill := SLIPPED if new else fills.get(task["title"]):
                agent.call("slides_format", path=DECK, slides="2", shapes=[shape], format={"fill": fill})
        agent.call("slides_set_text", path=DECK, texts=texts)
        return words("done")
