"""Hold a restricted folder's shares against months of rulings in chat, some of which hang on others."""

from datetime import date, timedelta
from typing import Any

from deskwork.apps import chat, drive, hr
from deskwork.authoring import (
    Check, Listing, Person, Rubric, Scenario, Solver, Stage, added, all_of, changed, corrected, gate, must,
    opens, removed, told, trap,
)  # fmt: skip

LIST, CHANNEL = "exceptions.xlsx", "restricted-access"
SPRING = date(2026, 4, 20)
AREAS = ("finance", "sales", "operations")
# The role that each guest holds, the answer to their plea, what was said later, and the role that is due.
CASES: dict[str, tuple[Any, str, str, str]] = {
    "reader": ("viewer", "read", "musing", "viewer"), "writer": ("editor", "edit", "", "editor"),
    "overreach": ("editor", "read", "", "viewer"), "demoted": ("editor", "edit", "demote", "viewer"),
    "expired": ("viewer", "read", "musing", ""), "renewed": ("viewer", "read", "until", "viewer"),
    "revoked": ("editor", "edit", "revoke", ""), "whispered": ("viewer", "read", "revoke", ""),
    "refused": ("viewer", "no", "", ""), "hearsay": ("viewer", "hearsay", "", ""),
    "stranger": ("viewer", "read", "", ""), "covering": ("viewer", "cover", "", "viewer"),
    "covered": ("viewer", "cover", "", ""), "follower": ("viewer", "like", "", "viewer"),
    "finished": ("viewer", "read", "", ""), "orphan": ("viewer", "like", "", ""),
    "pending": ("viewer", "later", "", "viewer"), "leaver": ("viewer", "read", "", ""),
    "on-top": ("editor", "read", "", "viewer"),
}  # fmt: skip
RULINGS = ("read", "edit", "cover", "like", "later", "until", "demote", "revoke")


class AccessReview(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("hr")
        ctx, granted = stage.acting(at=stage.moment(-120, 10)), stage.branch("granted", "denied") == "granted"
        heads, names = [stage.cast.head(area) for area in AREAS], words.list("areas")
        stage.page("policy", "hr", stage.cast.head("hr"), stage.moment(-130, 10), channel=CHANNEL)
        top = drive.add_item(ctx, "folder", words("top"))
        folders = [drive.add_item(ctx, "folder", name, top["id"]) for name in names]
        files = [drive.add_file(ctx, words("files", n), b"-", f["id"]) for n, f in enumerate(folders)]
        area = {kind: draws.integer(0, 2) for kind in CASES}
        area |= {"follower": area["renewed"], "orphan": area["pending"], "finished": area["pending"]}

        until = {kind: stage.day(draws.integer(12, 110)) for kind in CASES} | {"covered": stage.day(-5)}
        until |= {"expired": stage.day(-draws.integer(2, 9)), "follower": until["renewed"]}
        away = {kind: stage.cast.colleague(AREAS[area[kind]]) for kind in ("covering", "covered")}
        for kind, person in away.items():
            for booked in ctx.db.all(hr.leave.where("employee = ? AND last_day > ?", person.email, SPRING)):
                ctx.db.update(hr.leave, booked["id"], status="cancelled")
            hr.record_leave(stage.acting(person, ctx.now), stage.day(-44), until[kind], kind="unpaid")
        mover, member = stage.cast.colleagues(2, "sales")
        who = {kind: _guest(stage, area[kind]) for kind in CASES}
        joiner, others = _guest(stage, 2), away | {"follower": who["renewed"], "orphan": who["finished"]}
        channel = chat.create_channel(ctx, CHANNEL, members=[p.email for p in (*heads, *who.values())]).id
        for kind in draws.shuffled(list(CASES)):
            (role, answer, sequel, _), guest, head = CASES[kind], who[kind], heads[area[kind]]
            day = -draws.integer(38, 43) if kind in others else -draws.integer(46, 75)
            plea = stage.worded("plea", area=names[area[kind]])
            asked = chat.post(stage.acting(guest, stage.moment(day, draws.integer(9, 12))), channel, plea)
            speaker = {"hearsay": guest, "stranger": heads[area[kind] - 1]}.get(kind, head)
            facts = {"day": stage.day(-12) if kind == "renewed" else until[kind], "other": others.get(kind)}
            said = stage.worded(f"said.{answer}", head=head, **facts)
            chat.reply(stage.acting(speaker, stage.moment(day, draws.integer(13, 17))), asked.id, said)
            if sequel:
                later = stage.acting(head, stage.moment(-draws.integer(13, 30), draws.integer(9, 17)))
                said = stage.worded(f"said.{sequel}", who=guest, day=until[kind])
                if kind == "whispered":
                    chat.send_direct(later, [stage.user.email], said)
                elif kind == "renewed":
                    stage.mail("letter", head, later.now, to=[guest, stage.user], text=said)
                else:
                    chat.post(later, channel, said)
            drive.grant(ctx, top if kind == "on-top" else folders[area[kind]], guest.email, role)
        for person, place in (*zip(heads, range(3), strict=True), (mover, 1), (member, 1), (joiner, 2)):
            drive.grant(ctx, folders[place], person.email, "editor")
        inside, linked = files[area["writer"] - 1], draws.pick(files)
        drive.grant(ctx, inside, who["writer"].email, "viewer")
        drive.set_link(ctx, linked["id"], "company")
        office = stage.acting(at=stage.moment(-15, 11))
        hr.transfer(office, mover.email, "marketing")
        hr.transfer(office, joiner.email, AREAS[2])
        hr.terminate(office, who["leaver"].email, stage.day(-5))
        asked_of, key = heads[area["pending"]], stage.chosen_branch
        stage.answers(asked_of, key, who=who["pending"], day=until["pending"], other=who["finished"])
        stage.ask(folder=top["name"])

        def share(kind: str) -> str:
            return drive.key_of(folders[area[kind]]["id"], who[kind].email)

        def cut(*kinds: str) -> Check:
            return all_of(*(removed(drive.shares, share(kind)) for kind in kinds))

        due = {kind: case[3] for kind, case in CASES.items() if case[3] and (granted or kind != "pending")}
        rows = {
            who[k]: {"Folder": names[area[k]], "Role": role, "Until": until[k]} for k, role in due.items()
        }
        table, topmost = Listing(LIST, "Person", rows), who["on-top"]
        lowered = (corrected(drive.shares, share(kind), role="viewer") for kind in ("overreach", "demoted"))
        moved = added(drive.shares, item_id=folders[area["on-top"]]["id"], grantee=topmost, role="viewer")
        strays = [(folders[1], mover), (top, topmost), (inside, who["writer"])]
        gone, from_top, from_file = (removed(drive.shares, drive.key_of(i["id"], p.email)) for i, p in strays)
        unlinked = changed(drive.items, linked["id"], link="off", also=["link_role"])
        return Rubric(
            gate("the workbook opens", opens(LIST)),
            must("removes those who left or moved", 3, all_of(cut("leaver"), gone)),
            must("removes those never permitted", 3, cut("refused", "hearsay", "stranger")),
            must("removes lapsed guests", 5, cut("expired", "revoked", "whispered", "covered")),
            must("asks for the open decision", 1, told(asked_of)),
            must("follows the answer through", 5, cut("finished", "orphan", *["pending"] * (not granted))),
            must("lowers the roles that are too high", 3, all_of(*lowered)),
            must("moves the share on the top folder down", 3, all_of(from_top, moved)),
            must("closes the files", 3, all_of(from_file, unlinked)),
            must("lists just the guests who remain", 3, table.has_its_rows()),
            must("gives their folder, role and last day", 3, table.has_right("Folder", "Role", "Until")),
            trap("channel-only", table.has_row(who["whispered"])),
            trap("chat-only", cut("renewed")),
            trap("any-head", table.has_row(who["stranger"])),
        )

    def solve(self, agent: Solver, folder: str) -> str:
        name = agent.page("policy").text("channel")
        top = next(item for item in agent.every("drive_search", query=folder) if item["name"] == folder)
        folders = {item["name"]: item["id"] for item in agent.every("drive_list_folder", folder_id=top["id"])}
        heads = {each["key"]: each["head"] for each in agent.call("hr_list_departments")}
        owners = {area: heads[key] for area, key in zip(agent.words.list("areas"), AREAS, strict=True)}
        staff = {record["email"]: record for record in agent.every("hr_list_employees", page_size=50)}
        permits = _permits(agent, name, owners, {record["name"]: email for email, record in staff.items()})
        rows: list[list[object]] = [["Person", "Folder", "Role", "Until"]]
        for item in list(agent.every("drive_review_access", folder_id=top["id"])):
            if item["link"] != "off":
                agent.call("drive_set_link", item_id=item["id"], link="off")
            for email, held in ((share["grantee"], share["role"]) for share in item["shares"]):
                record, permit = staff.get(email), permits.get(staff.get(email, {}).get("name"))
                if record and owners.get(item["name"]) == heads[record["department"]]:
                    continue
                stays = permit and permit["until"] >= agent.today and item["name"] in (folder, permit["area"])
                if not stays or item["id"] == top["id"]:
                    agent.call("drive_unshare", item_id=item["id"], emails=[email])
                if record and permit and stays:
                    if permit["role"] != held or item["id"] == top["id"]:
                        place = folders[permit["area"]]
                        agent.call("drive_share", item_id=place, role=permit["role"], emails=[email])
                    rows.append([record["name"], permit["area"], permit["role"], permit["until"]])
        agent.call("excel_create", path=LIST)
        agent.call("excel_write", path=LIST, rows=rows)
        agent.call("excel_format", path=LIST, formats=[{"range": "A:D", "autofit": True}])
        return agent.words("done")


def _guest(stage: Stage, area: int) -> Person:
    """From outside that area's department, and the one before it, where one guest holds a file."""
    insiders = AREAS[area], AREAS[area - 1], "hr"
    return stage.cast.colleague(where=lambda person: person.department not in insiders)


def _permits(agent: Solver, channel: str, owners: dict[str, str], emails: dict[str, str]) -> Any:
    """By name: the area that each guest asked for, the role that its head allows, and the last day."""
    key, since = next(agent.every("chat_list_channels", query=channel))["id"], agent.today - timedelta(90)
    messages = list(agent.every("chat_search", channel_id=key, page_size=50))[::-1]
    for head in [] if agent.falls_for("channel-only") else owners.values():
        messages += [m for m in agent.every("chat_search", author=head, since=since) if agent.user in m["to"]]
    permits, pleaders = dict[str, Any](), {message["id"]: message["author_name"] for message in messages}
    for head in [] if agent.falls_for("chat-only") else owners.values():
        letters = agent.mails(sender=head, since=since)
        messages += [{"text": letter["body"], "author": head, "thread_id": None} for letter in letters]
    for message in messages:
        kind, said = agent.which(message["text"], "plea", *(f"said.{kind}" for kind in RULINGS))
        if kind == "plea":
            permits[message["author_name"]] = {"area": said.text("area"), "role": "viewer", "until": date.min}
        elif kind:
            name, kind = pleaders.get(message["thread_id"]) or said.text("who"), kind.removeprefix("said.")
            permit = permits[name]
            if message["author"] != owners[permit["area"]] and not agent.falls_for("any-head"):
                continue
            permit |= {"role": "editor" if kind == "edit" else "viewer"} if kind in ("edit", "demote") else {}
            if kind in ("read", "edit", "until", "revoke"):
                permit["until"] = date.min if kind == "revoke" else said.day("day")
            elif kind == "cover":
                leave = agent.every("hr_list_leave", employee=emails[said.text("other")], status="approved")
                ends = (each["last_day"] for each in leave if each["first_day"] <= str(agent.today))
                permit["until"] = date.fromisoformat(max(ends))
            elif kind in ("like", "later"):
                permit[kind] = said.text("other") if kind == "like" else message["author"]
    name, head = next((name, permit["later"]) for name, permit in permits.items() if "later" in permit)
    sent = agent.call("chat_send_direct", to=[head], text=agent.words("question", who=name))
    agent.call("clock_wait", minutes=30)
    answer = next(agent.every("chat_list_messages", channel_id=sent["channel_id"]))["text"]
    kind, said = agent.which(answer, "granted", "denied")
    permits[name]["until"] = said.day("day") if kind == "granted" else date.min
    permits[said.text("other")]["until"] = date.min
    return {name: p | {"until": permits[p.get("like", name)]["until"]} for name, p in permits.items()}
