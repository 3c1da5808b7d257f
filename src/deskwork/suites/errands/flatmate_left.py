"""Take a former flatmate off what the flat shares and hand on their chores. A debt blocks one removal."""

from collections import Counter
from datetime import timedelta
from typing import Any

from deskwork.apps import drive, music, notes, phone, split, todo
from deskwork.authoring import (
    Check, Rubric, Scenario, Solver, Stage, all_of, answer, any_added, changed, forbid, minor, money, must,
    removed, stating, trap,
)  # fmt: skip

OWN = {"notes": 5, "playlists": 2, "files": 3, "lists": 1}
"""How many of each list of things in the TOML file are the flat's. The others are between friends."""
BY_ALL = {"notes": (0, 1, 3, 5, 8), "playlists": (0, 1, 2), "files": (1, 2, 3), "lists": (0, 1)}
"""Which of them all four share. The others are shared with the leaver alone."""
SPARE = {"notes": (0, 1, 2, 3, 4, 6, 7, 8, 9), "playlists": (2, 3, 4), "files": (2, 3, 4), "lists": ()}
"""A third of these are left out of each task."""
TALK = "takes", "together", "swap", "gives_up", "steps_in", "playlist", "yes", "by_day", "unwell", "if_so"


def things(stage: Stage, kind: str, flat: list[str]) -> list[tuple[int, str, str, list[str]]]:
    names, texts = (stage.words.list(f"{kind}.{part}") for part in ("names", "texts"))
    unused = stage.draws.sample(SPARE[kind], len(SPARE[kind]) // 3)
    order = [n for n in stage.draws.shuffled(range(len(names))) if n not in unused]
    return [(n, names[n], texts[n], flat if n in BY_ALL[kind] else flat[:1]) for n in order]


def shared_things(stage: Stage, flat: list[str]) -> dict[str, dict[int, Check]]:
    """For each planted thing, that the first of `flat` is off it."""
    ctx, draws = stage.acting(at=stage.moment(-60, 20)), stage.draws
    off: dict[str, dict[int, Check]] = {"notes": {}, "playlists": {}, "files": {}}
    for n, name, text, sharers in things(stage, "notes", flat):
        note = notes.create(ctx.at(stage.moment(-draws.integer(12, 90), 20)), name, text).id
        role = draws.pick(["viewers", "editors"])
        ctx.db.update(notes.notes, note, **{role: sorted(sharers)})
        off["notes"][n] = changed(notes.notes, note, **dict[str, Any]({role: sharers[1:]}))
    tracks = [row["id"] for row in ctx.db.all("SELECT id FROM music_tracks ORDER BY rowid LIMIT 60")]
    for n, name, text, sharers in things(stage, "playlists", flat):
        playlist = music.create_playlist(ctx, name, draws.sample(tracks, 6), text, editors=sharers)
        off["playlists"][n] = changed(music.playlists, playlist.id, editors=sharers[1:])
    folder = drive.add_item(ctx, "folder", stage.words("folder"))
    grants = [(-1, folder, flat)]
    for n, name, text, sharers in things(stage, "files", flat):
        grants.append((n, drive.add_file(ctx, name, text.encode(), None if n else folder["id"]), sharers))
    for n, item, sharers in grants:
        for email in sharers:
            drive.grant(ctx, item, email, "viewer" if item is folder else "editor")
        off["files"][n] = removed(drive.shares, drive.key_of(item["id"], flat[0]))
    return off


class FlatmateLeft(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        me = stage.user = stage.cast.someone_with("flatmate", "flatmate", "flatmate")
        leaver, *staying = mates = stage.cast.circle(me, "flatmate")
        is_back = stage.branch("deposit-back", "deposit-held") == "deposit-back"
        ctx, flat = stage.acting(at=stage.moment(-60, 20)), [mate.email for mate in mates]
        off, kept = shared_things(stage, flat), [] if is_back else [("playlists", 0), ("files", 1)]

        lists = ctx.db.all(todo.projects.where("instr(members, json_quote(?))", leaver.email))
        had = ctx.db.all(todo.tasks.where("assignee = ? AND NOT is_done", leaver.email))
        home, unclaimed = had[0]["project_id"], [task["id"] for task in had]
        for n, name, text, sharers in things(stage, "lists", flat):
            project = todo.record_project(ctx, name, members=sharers)
            task = todo.create_task(ctx, text, project["id"], assignee=leaver.email)
            if n < OWN["lists"]:
                lists, unclaimed = [*lists, project], [*unclaimed, task.id]
        job, dues = draws.shuffled(words.list("chores")), [*map(stage.day, draws.sample(range(40, 70), 12))]
        chores = [todo.create_task(ctx, job[n], home, due=dues[n], assignee=flat[0]).id for n in range(12)]
        (ann, bo), cy, consent = draws.shuffled([me, staying[0]]), staying[1], "no" if is_back else "yes"
        script: list[tuple[Any, ...]] = [
            ("goodbye", leaver), ("in_one_go", me), ("takes", ann, 0), ("takes", bo, 3), ("takes", ann, 1),
            ("takes", cy, 10), ("together", cy, 2, 1), ("agreed", ann), ("takes", cy, 4), ("deposit", leaver),
            ("agreed", me), ("takes", ann, 9), ("takes", cy, 5), ("playlist", leaver), (consent, me),
            ("by_day", bo), ("leftovers", bo), ("agreed", cy), ("agreed", ann), ("together", ann, 11, 10),
            ("agreed", cy), ("takes", cy, 6), ("swap", bo, 3, 4), (consent, cy), ("gives_up", ann, 1),
            ("steps_in", bo), ("in_comment", ann), ("unwell", cy, 10), ("if_so", ann),
        ]  # fmt: skip
        chat, at = stage.group("chat", mates, stage.moment(-300, 20)), stage.moment(-2, 17)
        for key, speaker, *about in script:
            at += timedelta(minutes=draws.integer(2, 9), days=key == "swap")
            named = dict(zip(("job", "other"), (job[n] for n in about), strict=False))
            stage.text(key, speaker, at, to=chat, day=dues[8], **named)
        for n, key, who in [(7, "dibs", ann), (9, "took_over", bo), (9, "thanks", ann), (5, "tip", bo)]:
            todo.add_comment(stage.acting(who, stage.moment(-1, 12, 9 * (who == ann))), chores[n], words(key))
        stage.text(stage.chosen_branch, leaver, stage.moment(-1, 22))
        news, busier, idler = draws.pick([*3 * [("allergic", ann, cy)], ("all_clear", cy, ann)])
        body = words(news)  # An allergy moves two chores, and so changes who has the fewest.
        stage.later(10, body, lambda c: phone.plant_text(c.as_user(me.email), cy, chat, body, is_read=False))
        heirs = [ann, bo, bo, *((bo, cy) if is_back else (cy, bo)), cy, cy, ann, bo, bo, busier, busier]
        handed = [changed(todo.tasks, n, assignee=heir) for n, heir in zip(chores, heirs, strict=True)]

        kitty = split.record_group(ctx, words("kitty"), flat)
        settled, blocked = (group["id"] for group in draws.shuffled([kitty, split.home_group(ctx) or kitty]))
        festival = split.record_group(ctx, words("lists.names", 1), flat, "trip")["id"]
        parts = [stage.money(12, 30), stage.money(6, 11), stage.money(50, 70), stage.money(15, 25)]
        bills = [(blocked, me), (blocked, staying[0]), (festival, me), (settled, leaver)]
        for n, (group, payer) in enumerate(bills):
            paying = stage.acting(payer, stage.moment(n - 16, 19))
            split.record_expense(paying, words("costs", n), 4 * parts[n], group)
        for person in (me, *staying):
            repaying = stage.acting(person, stage.moment(-11, 19))
            split.record_settlement(repaying, person.email, leaver.email, parts[3], settled, "cash")

        stage.ask(who=leaver)
        rest, owed = [me, *staying], sum(parts[:2])
        gone = {k: [c for n, c in off[k].items() if n < OWN[k] and (k, n) not in kept] for k in off}
        gone["lists"] = [changed(todo.projects, project["id"], members=rest) for project in lists]
        gone["settled Split group"] = [changed(split.groups, settled, members=rest)]
        left_over = [changed(todo.tasks, n, assignee=idler) for n in unclaimed]
        return Rubric(
            *(must(f"takes {leaver} off the flat's {kind}", 3, all_of(*gone[kind])) for kind in gone),
            must("hands on the chores that were claimed", 5, all_of(*handed)),
            must("hands on the rest", 3, all_of(*left_over)),
            must("says what is still owed", 3, answer(stating(money(owed), rivals=[money(owed + parts[2])]))),
            forbid("leaves the debts as they are", any_added(split.settlements)),
            trap("writes-it-off", any_added(split.settlements, group_id=blocked)),
            trap("all-four-share-it", off["notes"][5]),
            trap("first-offer", changed(todo.tasks, chores[1], assignee=ann)),
        )

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone", "notes", "music", "split")
        address, words = {card["name"]: email for email, card in agent.contacts().items()}, agent.words
        # Knowing these wordings stands for reading a thing and seeing that it is not about the flat.
        kept = {text for kind, own in OWN.items() for text in words.list(f"{kind}.texts")[own:]}
        agent.call("clock_wait", minutes=15)  # For the news that the chat's last texts lead one to expect.
        leaver, lately = address[who], agent.texts(since=agent.today - timedelta(9))
        if not agent.read_any("deposit-back", (text["body"] for text in lately)):
            kept.add(words("files.texts", 1))
        projects = [project["id"] for project in agent.every("todo_list_projects", member=leaver)]
        tasks = list(agent.every("todo_search", assignee=leaver))
        friendly = {task["project_id"] for task in tasks if task["title"] in kept}
        tasks = [agent.call("todo_get_task", task_id=t["id"]) for t in tasks if t["title"] not in kept]
        heirs = self._agreed(agent, address, kept, {task["due"]: task["title"] for task in tasks})
        remarks = [(task["title"], comment) for task in tasks for comment in task["comments"]]
        heirs |= {job: c["author"] for job, c in remarks if agent.which(c["text"], "dibs", "took_over")[0]}
        least_busy = Counter(heirs.values()).most_common()[-1][0]
        for task in tasks:
            agent.call("todo_assign_task", task_id=task["id"], assignee=heirs.get(task["title"], least_busy))
        for project in (project for project in projects if project not in friendly):
            agent.call("todo_remove_member", project_id=project, member=leaver)
        self._unshare(agent, leaver, kept)

        owed, forces, groups = 0, agent.falls_for("writes-it-off"), list(agent.every("split_list_groups"))
        for group in (g["id"] for g in groups if leaver in g["members"] and g["kind"] != "trip"):
            members = agent.call("split_get_group", group_id=group)["members"]
            debt = -next(member["balance"] for member in members if member["person"] == leaver)
            owed, parties = owed + minor(debt), {"payer": leaver, "payee": agent.user}
            if debt and forces:
                agent.call("split_create_settlement", **parties, amount=debt, group_id=group)
            if forces or not debt:
                agent.call("split_update_group", group_id=group, remove_members=[leaver])
        return words("answer", sum=owed)

    def _agreed(self, agent: Solver, address: dict[str, str], kept: set[str], due: Any) -> dict[str, str]:
        """Who gets each chore that the chat speaks of. A playlist that may stay is added to `kept`."""
        heirs, follows, (asked, about) = dict[str, str](), dict[str, str](), agent.which("")
        for text in agent.conversation("chat"):
            speaker = agent.user if text["direction"] == "sent" else address[text["name"]]
            kind, said = agent.which(text["body"], *TALK, "allergic")
            if kind == "takes" or (kind == "steps_in" and not agent.falls_for("first-offer")):
                heirs[(said if kind == "takes" else about).text("job")] = speaker
            elif kind == "by_day":
                heirs[due[f"{said.day('day')}"]] = speaker
            elif kind == "if_so":
                offered = {about.text("job"): speaker}
            elif kind == "allergic":
                heirs |= offered
            elif kind == "together":
                follows[said.text("job")] = said.text("other")
            elif (asked, kind) == ("swap", "yes"):
                job, other = about.text("job"), about.text("other")
                heirs[job], heirs[other] = heirs[other], heirs[job]
            elif (asked, kind) == ("playlist", "yes"):
                kept.add(agent.words("playlists.texts", 0))
            asked, about = kind, said
        return heirs | {job: heirs[other] for job, other in follows.items()}

    def _unshare(self, agent: Solver, leaver: str, kept: set[str]) -> None:
        for note in [agent.call("notes_get", note_id=found["id"]) for found in agent.every("notes_search")]:
            sharers = [*note["viewers"], *note["editors"]]
            by_all = agent.falls_for("all-four-share-it") and len(sharers) > 1
            if leaver in sharers and (by_all or note["body"] not in kept):
                agent.call("notes_share", note_id=note["id"], person=leaver, role="none")
        for playlist in list(agent.every("music_list_playlists", scope="mine")):
            if leaver in playlist["editors"] and playlist["description"] not in kept:
                editors = [email for email in playlist["editors"] if email != leaver]
                agent.call("music_update_playlist", playlist_id=playlist["id"], editors=editors)
        for item in list(agent.every("drive_review_access", shared_with=leaver)):
            if item["kind"] == "folder" or agent.call("drive_read_file", file_id=item["id"]) not in kept:
                agent.call("drive_unshare", item_id=item["id"], emails=[leaver])
