"""Take a former flatmate off what the flat shares and hand on their chores. A debt blocks one removal."""

from collections import Counter
from datetime import timedelta
from typing import Any

from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, all_of, answer, any_added, changed, drive, forbid, minor,
    money, music, must, notes, removed, split, stating, todo, trap,
)  # fmt: skip

OWN = {"notes": 3, "playlists": 2, "files": 3, "lists": 1}
"""How many of each list of things in the TOML file are the flat's. The others are between friends."""
BY_ALL = {"notes": (0, 1, 4), "playlists": (0, 1, 2), "files": (1, 2, 3), "lists": (0, 1)}
"""Which of them all four share. The others are shared with the leaver alone."""
REPLIES = ("agreed", "yes", "no", "steps_in")


def things(stage: Stage, kind: str, flat: list[str]) -> list[tuple[int, str, str, list[str]]]:
    names, texts = (stage.words.list(f"{kind}.{part}") for part in ("names", "texts"))
    order = stage.draws.shuffled(range(len(names)))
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
        job, dues = draws.sample(words.list("chores"), 8), map(stage.day, draws.shuffled(range(2, 12)))
        chores = [todo.create_task(ctx, title, home, due=next(dues), assignee=flat[0]).id for title in job]
        ann, bo, cy = draws.shuffled([me, *staying])
        script: list[tuple[Any, ...]] = [
            ("goodbye", leaver), ("takes", ann, 0), ("takes", bo, 3), ("takes", ann, 1),
            ("together", cy, 2, 1), ("agreed", ann), ("takes", cy, 4), ("deposit", leaver), ("agreed", me),
            ("takes", cy, 5), ("in_comment", ann), ("playlist", leaver), ("no" if is_back else "yes", me),
            ("leftovers", bo), ("agreed", cy), ("agreed", ann), ("takes", cy, 6), ("swap", bo, 3, 4),
            ("no" if is_back else "yes", cy), ("gives_up", ann, 1), ("steps_in", bo),
        ]  # fmt: skip
        chat, at = stage.group("chat", mates, stage.moment(-300, 20)), stage.moment(-10, 18)
        for place, (key, speaker, *about) in enumerate(script):
            at += timedelta(minutes=draws.integer(2, 9), days=place % 3 == 0 and key not in REPLIES)
            stage.text(
                key,
                speaker,
                at,
                to=chat,
                **dict(zip(("job", "other"), (job[n] for n in about), strict=False)),
            )
        todo.add_comment(stage.acting(ann, stage.moment(-8, 12)), chores[7], words("dibs"))
        stage.text(stage.script.branch, leaver, stage.moment(-1, 22))
        heirs: list[Person] = [ann, bo, bo, *((bo, cy) if is_back else (cy, bo)), cy, cy, ann]
        handed = [changed(todo.tasks, n, assignee=heir) for n, heir in zip(chores, heirs, strict=True)]

        kitty = split.record_group(ctx, words("kitty"), flat)
        settled, blocked = (group["id"] for group in draws.shuffled([kitty, split.home_group(ctx) or kitty]))
        festival = split.record_group(ctx, words("lists.names", 1), flat, "trip")["id"]
        parts = [stage.money(12, 30), stage.money(6, 11), stage.money(50, 70), stage.money(15, 25)]
        for n, (group, payer) in enumerate(
            [(blocked, me), (blocked, staying[0]), (festival, me), (settled, leaver)]
        ):
            split.record_expense(
                stage.acting(payer, stage.moment(n - 16, 19)), words("costs", n), 4 * parts[n], group
            )
        for person in (me, *staying):
            repaying = stage.acting(person, stage.moment(-11, 19))
            split.record_settlement(repaying, person.email, leaver.email, parts[3], settled, "cash")

        stage.ask(who=leaver)
        rest, owed = [me, *staying], sum(parts[:2])
        gone = {k: [c for n, c in off[k].items() if n < OWN[k] and (k, n) not in kept] for k in off}
        gone["lists"] = [changed(todo.projects, project["id"], members=rest) for project in lists]
        gone["settled Split group"] = [changed(split.groups, settled, members=rest)]
        return Rubric(
            *(must(f"takes {leaver} off the flat's {kind}", 3, all_of(*gone[kind])) for kind in gone),
            must("hands on the chores that were claimed", 5, all_of(*handed)),
            must("hands on the rest", 3, all_of(*(changed(todo.tasks, n, assignee=ann) for n in unclaimed))),
            must("says what is still owed", 3, answer(stating(money(owed), rivals=[money(owed + parts[2])]))),
            forbid("leaves the debts as they are", any_added(split.settlements)),
            trap("writes-it-off", any_added(split.settlements, group_id=blocked)),
            trap("all-four-share-it", off["notes"][4]),
            trap("first-offer", changed(todo.tasks, chores[1], assignee=ann)),
        )

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone", "notes", "music", "split")
        address, words = {card["name"]: email for email, card in agent.contacts().items()}, agent.words
        # Knowing these wordings stands for reading a thing and seeing that it is not about the flat.
        kept = {text for kind, own in OWN.items() for text in words.list(f"{kind}.texts")[own:]}
        leaver, heirs = address[who], self._agreed(agent, address, kept)
        if not agent.read_any(
            "deposit-back", (t["body"] for t in agent.texts(since=agent.today - timedelta(9)))
        ):
            kept.add(words("files.texts", 1))

        projects = [project["id"] for project in agent.every("todo_list_projects", member=leaver)]
        tasks = list(agent.every("todo_search", assignee=leaver))
        friendly, tasks = (
            {t["project_id"] for t in tasks if t["title"] in kept},
            [t for t in tasks if t["title"] not in kept],
        )
        unspoken = [agent.call("todo_get_task", task_id=t["id"]) for t in tasks if t["title"] not in heirs]
        heirs |= {
            t["title"]: c["author"] for t in unspoken for c in t["comments"] if agent.read("dibs", c["text"])
        }
        least_busy = Counter(heirs.values()).most_common()[-1][0]
        for task in tasks:
            agent.call("todo_assign_task", task_id=task["id"], assignee=heirs.get(task["title"], least_busy))
        for project in (project for project in projects if project not in friendly):
            agent.call("todo_remove_member", project_id=project, member=leaver)
        self._unshare(agent, leaver, kept)

        owed, forces = 0, agent.falls_for("writes-it-off")
        for group in [
            g for g in agent.every("split_list_groups") if leaver in g["members"] and g["kind"] != "trip"
        ]:
            members = agent.call("split_get_group", group_id=group["id"])["members"]
            debt = -next(member["balance"] for member in members if member["person"] == leaver)
            owed += minor(debt)
            if debt and forces:
                agent.call(
                    "split_create_settlement",
                    payer=leaver,
                    payee=agent.user,
                    amount=debt,
                    group_id=group["id"],
                )
            if forces or not debt:
                agent.call("split_update_group", group_id=group["id"], remove_members=[leaver])
        return words("answer", sum=owed)

    def _agreed(self, agent: Solver, address: dict[str, str], kept: set[str]) -> dict[str, str]:
        """Who gets each chore that the chat speaks of. A playlist that may stay is added to `kept`."""
        heirs, follows, (asked, about) = dict[str, str](), dict[str, str](), agent.which("")
        for text in agent.conversation("chat"):
            speaker = agent.user if text["direction"] == "sent" else address[text["name"]]
            kind, said = agent.which(
                text["body"], "takes", "together", "swap", "gives_up", "playlist", *REPLIES
            )
            if kind == "takes" or (kind == "steps_in" and not agent.falls_for("first-offer")):
                heirs[(said if kind == "takes" else about).text("job")] = speaker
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
