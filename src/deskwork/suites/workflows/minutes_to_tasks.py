"""Turn minutes into tasks. Comments in the file and the chat afterwards amend them, and some exist."""

from datetime import date
from typing import Any

from deskwork.apps import chat, drive, todo
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, added, any_added, build, changed, containing, must, trap,
)  # fmt: skip


class MinutesToTasks(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, chair = stage.cast.colleague("marketing"), stage.cast.head("marketing")
        team = stage.cast.colleagues(4)
        name, jobs, everyone = words("project"), words.list("jobs"), [p.email for p in (chair, *team)]
        earlier = stage.acting(at=stage.moment(-15, 10))
        project = todo.create_project(earlier, name, members=everyone).id
        channel = chat.create_channel(earlier, words("channel"), topic=name, members=everyone).id

        plain, handed, delayed, doubted, dropped, moved, passed, same = draws.shuffled(range(len(jobs)))
        days = [stage.day(offset) for offset in range(5, 24) if stage.day(offset).weekday() < 5]
        owner = [draws.pick(team) for _ in jobs]
        due = [draws.pick(days[2:-3]) for _ in jobs]
        other = [draws.pick([person for person in team if person != first]) for first in owner]
        tasks = {
            job: todo.create_task(
                earlier, words("known", job), project, due=days[0] if job == moved else due[job],
                assignee=(other if job == passed else owner)[job].email,
            ).id
            for job in (same, moved, passed)
        }  # fmt: skip

        note = words("handover", who=other[handed])
        actions = [
            [build.Commented(line, note, chair.name)] if job == handed else line
            for job, title in enumerate(jobs)
            for line in [words("action", job=title, who=owner[job], day=due[job])]
        ]
        heading = build.Title(name, words("held", day=stage.day(-2), chair=chair))
        listed, file = build.Bullets(actions, numbered=True), "minutes-2026-06-08.docx"
        report = build.Report(
            [heading, words("summary"), build.Heading(words("actions")), listed], lang=words.language.code
        )
        filing = stage.acting(at=stage.moment(-2, 16))
        drive.add_file(
            filing, file, stage.rendered(file, report), drive.add_item(filing, "folder", name)["id"]
        )

        is_dropped = stage.branch("second-dropped", "second-kept") == "second-dropped"
        later, wished = draws.sample(days[-3:], 2)
        threads = [
            (delayed, "more_time", "compromise"),
            (dropped, "pointless", "agreed"),
            (doubted, "pointless", "agreed" if is_dropped else "refused"),
            (plain, "more_time", "refused"),
        ]
        for hour, (job, plea, verdict) in enumerate(draws.shuffled(threads), 10):
            text = stage.worded(plea, topic=words("topics", job), day=max(later, wished))
            post = chat.post(stage.acting(owner[job], stage.moment(-1, hour)), channel, text)
            text = stage.worded(verdict, day=min(later, wished))
            chat.reply(stage.acting(chair, stage.moment(-1, hour, 35)), post.id, text)
        stage.ask(project=name, channel=words("channel"), chair=chair)

        def new(job: int, **values: object) -> Check:
            terms = {"assignee": owner[job], "due": due[job], "is_done": False} | values
            return added(todo.tasks, project_id=project, title=containing(jobs[job]), **terms)

        return Rubric(
            must("adds the action whose date stands", 3, new(plain)),
            must("adds the action that was handed over", 3, new(handed, assignee=other[handed])),
            must("adds the action that got more time", 3, new(delayed, due=min(later, wished))),
            *[must("adds the action that the chair kept", 3, new(doubted))] * (not is_dropped),
            must("moves the date of a known task", 3, changed(todo.tasks, tasks[moved], due=due[moved])),
            must("reassigns a known task", 3, changed(todo.tasks, tasks[passed], assignee=owner[passed])),
            trap("unread-comment", new(handed)),
            trap("unread-chat", any_added(todo.tasks, title=containing(jobs[dropped]))),
            trap("doubles", any_added(todo.tasks, title=containing(jobs[same]))),
        )

    def solve(self, agent: Solver, project: str, channel: str, chair: str) -> str:
        folder = next(agent.every("drive_search", query=project, kind="folder"))["id"]
        file = next(agent.every("drive_search", folder_id=folder))
        agent.call("drive_download", file_id=file["id"], path=file["name"])
        lines = agent.call("word_read", path=file["name"]).splitlines()
        key = next(found["id"] for found in agent.every("todo_list_projects") if found["name"] == project)
        members = {p["name"]: p["email"] for p in agent.call("todo_get_project", project_id=key)["members"]}
        jobs, actions = agent.words.list("jobs"), dict[int, dict[str, Any]]()
        for job, title in enumerate(jobs):
            line = next(line[line.index(title) :] for line in lines if title in line)
            line, _, comment = line.partition(" <comment")
            action = who = agent.must_read("action", line)
            if comment and not agent.falls_for("unread-comment"):
                who = agent.must_read("handover", comment.partition('": ')[2].removesuffix(">"))
            actions[job] = {"assignee": members[who.text("who")], "due": action.day("day")}

        room = next(agent.every("chat_list_channels", query=channel))["id"]
        for post in (
            [] if agent.falls_for("unread-chat") else agent.every("chat_list_messages", channel_id=room)
        ):
            job = next(n for n, topic in enumerate(agent.words.list("topics")) if topic in post["text"])
            thread = agent.every("chat_get_thread", message_id=post["id"])
            ruling = next(reply["text"] for reply in thread if reply["author_name"] == chair)
            verdict, said = agent.which(ruling, "agreed", "compromise")
            if verdict == "agreed":
                del actions[job]
            elif verdict:
                actions[job]["due"] = said.day("day")

        known = {task["title"]: task for task in agent.every("todo_search", project_id=key)}
        for job, wanted in actions.items():
            task = known.get(agent.words("known", job))
            if task is None or agent.falls_for("doubles"):
                agent.call("todo_create_task", title=jobs[job], project_id=key, **wanted)
            elif task["assignee"] != wanted["assignee"]:
                agent.call("todo_assign_task", task_id=task["id"], assignee=wanted["assignee"])
            elif date.fromisoformat(task["due"]) != wanted["due"]:
                agent.call("todo_update_task", task_id=task["id"], due=wanted["due"])
        return agent.words("done")
