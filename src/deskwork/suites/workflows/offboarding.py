"""Hand over a leaver's customers by industry, by their own word, and within a limit that this uses up."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from math import ceil
from typing import Any

from deskwork.apps import calendar, crm, drive, hr, people
from deskwork.authoring import (
    Check, Listing, Person, Row, Rubric, Scenario, Solver, Stage, Table, all_of, any_of, build, changed,
    minor, money, must, never, trap,
)  # fmt: skip
from deskwork.props.templates import Template

NOTE = Template("note", "handover-template.docx", "handover.docx")
INDUSTRIES = ("hotel", "clinic", "office", "retail", "restaurant")
SOONER, LATER = date(2026, 6, 19), date(2026, 6, 30)
BETWEEN, JULY = date(2026, 6, 24), date(2026, 7, 8)
SAID = ("wish", "same", "switch", "veto", "retract")
REACHABLE = "NOT has_left AND merged_into IS NULL AND email != ''"


class Offboarding(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, head = stage.draws, stage.words, stage.cast.head("sales")
        ctx = stage.acting(head)
        books = Counter(row["owner"] for row in ctx.db.all(crm.accounts.where("merged_into IS NULL")))
        stage.user = stage.cast.colleague("sales", where=lambda person: 10 <= books[person.email] <= 15)
        team, me = stage.cast.colleagues(4, "sales", where=lambda p: books[p.email]), stage.user.email
        stays_longer = stage.branch("stays-longer", "leaves-sooner") == "stays-longer"
        announced, last = (SOONER, LATER) if stays_longer else (LATER, SOONER)
        hr.terminate(stage.acting(stage.cast.head("hr"), stage.moment(-5, 12)), me, last)
        stage.page("policy", "sales", head, stage.moment(-210, 10))

        def mine(table: Table, condition: str, *values: object) -> list[Row]:
            return ctx.db.all(table.where(f"owner = ? AND {condition}", me, *values).order_by("created_at"))

        accounts = mine(crm.accounts, "merged_into IS NULL")
        usual, spoken, overflow = _share_out(stage, accounts, team, announced)
        heirs, deals = usual | spoken | overflow, mine(crm.deals, "stage NOT IN ('won', 'lost')")
        for deal, day in zip(draws.sample(deals, 3), (stage.day(6), BETWEEN, JULY), strict=True):
            deal |= ctx.db.update(crm.deals, deal["id"], stage="negotiation", probability=75, close_date=day)
        handed = [deal for deal in deals if deal["stage"] != "negotiation" or deal["close_date"] > last]
        for event in ctx.db.all(calendar.events.where("organiser = ? AND start > ?", me, stage.now)):
            if any(not people.by_email(ctx, guest).department for guest in event["guests"]):
                ctx.db.update(calendar.events, event["id"], cancelled=True)
        earlier, jottings, visits, files = stage.acting(at=stage.moment(-20, 15)), words("jottings"), [], []
        folder = drive.add_item(earlier, "folder", words("folder"))["id"]
        drive.add_file(earlier, words("private"), jottings.encode(), folder)
        for account, day in zip(draws.sample(accounts, 3), (stage.day(7), BETWEEN, JULY), strict=True):
            key, firm, start = account["id"], account["name"], stage.moment(day, 16)
            crm.log_activity(earlier, "follow_up", stage.worded("chore"), key, day=day + timedelta(1))
            file = drive.add_file(earlier, words("file", firm=firm), jottings.encode(), folder)
            files.append(changed(drive.items, file["id"], owner=heirs[key]))
            event = calendar.add_event(earlier, words("visit", firm=firm), start, start + timedelta(hours=1))
            visits += [changed(calendar.events, event["id"], guests=[heirs[key]])] * (day > last)
        # One more file and one more visit, whose names give no customer away.
        owned = {account["id"] for account in accounts}
        host = draws.pick([c for c in ctx.db.all(crm.contacts.where(REACHABLE)) if c["account_id"] in owned])
        heir, start = heirs[host["account_id"]], stage.moment(JULY + timedelta(6), 11)
        archive = drive.add_item(earlier, "folder", words("archive"), folder)["id"]
        talks = words("talks.text", firm=host["account"]).encode()
        file = drive.add_file(earlier, words("talks.name"), talks, archive)
        files.append(changed(drive.items, file["id"], owner=heir))
        showing = words("showing"), start, start + timedelta(hours=1), [host["email"]]
        event = calendar.add_event(earlier, *showing, description=words("on-site"))
        visits.append(changed(calendar.events, event["id"], guests=[host["email"], heir]))
        chores = mine(crm.activities, "NOT is_done AND day > ? AND account_id NOT NULL", last)
        NOTE.plant(stage, build.Table(["Account", "Successor"], [["<<account>>", "<<successor>>"]]))
        stage.ask(head=head)

        def given(keys: Iterable[int], to: dict[int, Person] = heirs) -> list[Check]:
            return [changed(crm.accounts, key, owner=to[key]) for key in keys]

        def passed_on(table: Table, rows: list[Row]) -> Check:
            return all_of(*(changed(table, row["id"], owner=heirs[row["account_id"]]) for row in rows))

        leave, value = hr.get_leave_balance(stage.acting()), money(sum(deal["amount"] for deal in handed))
        unused = ceil(leave.allowance * (6 if stays_longer else 5) / 12) - leave.approved
        dated, rested, valued = NOTE.shows(stage, last, unused, value)
        table = Listing(NOTE.path, "Account", {a["name"]: {"Successor": heirs[a["id"]]} for a in accounts})
        plain = [key for key in usual if key not in spoken | overflow]
        return Rubric(
            must("follows what the customers said", 5, all_of(*given(spoken))),
            must("keeps to the limit", 5, all_of(*given(overflow))),
            must("shares out the other accounts", 3, all_of(*given(plain))),
            must("hands over the deals", 5, passed_on(crm.deals, handed)),
            must("hands over the follow-ups", 3, passed_on(crm.activities, chores)),
            must("hands over the files", 3, all_of(*files)),
            must("invites the successors to the visits", 1, all_of(*visits)),
            must("notes each successor", 3, all_of(table.has_its_rows(), table.has_right("Successor"))),
            must("notes the last day and the unused leave", 3, all_of(dated, rested)),
            must("notes the value of the deals", 1, valued),
            never("keeps the template's wording", 1, NOTE.is_reworded(may_add=True)),
            trap("announced-date", NOTE.shows(stage, announced, unused, value)[0]),
            trap("unread-notes", any_of(*given([k for k in spoken if usual[k] != heirs[k]], usual))),
            trap("wishes-outside-limit", any_of(*given(overflow, usual))),
        )

    def solve(self, agent: Solver, head: str) -> str:
        words, me, _ = agent.words, agent.user, agent.page("policy")
        bodies = [mail["body"] for mail in agent.mails(query=f'"{words("plan.subject")}"')]
        last = date.fromisoformat(agent.call("hr_get_employee", employee=me)["leaving_on"])
        if agent.falls_for("announced-date"):
            last = agent.must_read("plan.body", *bodies).day("last")
        firms = {account["name"]: account for account in agent.every("crm_list_accounts", owner=me)}
        names, after = _successors(agent, firms, bodies), last + timedelta(1)
        staff = {post["name"]: post["email"] for post in agent.every("hr_org_chart", department="sales")}
        heirs, value = {firm: staff[name] for firm, name in names.items()}, 0
        for deal in list(agent.every("crm_list_deals", owner=me, stage="open")):
            if deal["stage"] != "negotiation" or deal["close_date"] > str(last):
                agent.call("crm_update_deal", deal_id=deal["id"], owner=heirs[deal["account"]])
                value += minor(deal["amount"])
        for chore in list(agent.every("crm_list_activities", owner=me, is_done=False, since=after)):
            if chore["account"]:
                agent.call("crm_update_activity", activity_id=chore["id"], owner=heirs[chore["account"]])
        folder = next(agent.every("drive_search", query=words("folder"), owner=me, kind="folder"))["id"]
        files = {item["name"]: item["id"] for item in agent.every("drive_list_folder", folder_id=folder)}
        events = {event["title"]: event["event_id"] for event in agent.every("calendar_search", since=after)}
        (talks,) = agent.every("drive_list_folder", folder_id=files[words("archive")])
        about = agent.must_read("talks.text", agent.call("drive_read_file", file_id=talks["id"])).text("firm")
        agent.call("drive_transfer_ownership", item_id=talks["id"], to=heirs[about])
        showing = events[words("showing")]
        guests = {guest["email"] for guest in agent.call("calendar_get", event_id=showing)["guests"]}
        for firm, heir in heirs.items():
            agent.call("crm_update_account", account_id=firms[firm]["id"], owner=heir)
            contacts = agent.call("crm_get_account", account_id=firms[firm]["id"])["contacts"]
            if any(contact["email"] in guests for contact in contacts):
                agent.call("calendar_update", event_id=showing, add_guests=[heir])
            if file := files.get(words("file", firm=firm)):
                agent.call("drive_transfer_ownership", item_id=file, to=heir)
            if event := events.get(words("visit", firm=firm)):
                agent.call("calendar_update", event_id=event, add_guests=[heir])
        leave = agent.call("hr_get_leave_balance")
        unused = ceil(leave["allowance"] * (after.month - 1) / 12) - leave["approved"]
        NOTE.fill(agent, last, unused, words.language.money(value))
        table = int(re.findall(r"\[(\d+)\] Table", agent.call("word_read", path=NOTE.path))[-1])
        agent.call("word_edit_table", path=NOTE.path, table=table, add_rows=[*names.items()], delete_rows="2")
        return words("done")


def _share_out(stage: Stage, accounts: list[Row], team: list[Person], last: date) -> list[dict[int, Person]]:
    """Plant the plan and the calls. Returns successors by industry, by a customer's word and by the limit."""
    draws, head, (capped, second, third, reserve) = stage.draws, stage.cast.head("sales"), team
    wish, same, switch, veto, *plain = (row["id"] for row in draws.shuffled(accounts))
    industry = {row["id"]: row["industry"] for row in accounts}
    ranked = sorted(INDUSTRIES, key=lambda name: -sum(industry[key] == name for key in plain))
    usual = {key: team[ranked.index(industry[key]) // 2] for key in industry}
    other = {key: third if usual[key] == second else second for key in industry}
    queue = [key for key in industry if key in plain and usual[key] == capped]
    room = draws.integer(1, len(queue) - 1)

    kinds: Row = {f"i{n}": stage.words(f"industries.{name}") for n, name in enumerate(ranked)}
    kinds |= {"a": capped, "b": second, "c": third, "reserve": reserve}
    thread = stage.mail("plan", head, stage.moment(-14, 10), last=last, **kinds)
    stage.mail("worry", capped, stage.moment(-13, 15), to=[head, stage.user], after=thread, limit=room + 1)
    stage.mail("limit", head, stage.moment(-8, 9), to=[capped, stage.user], after=thread, limit=room + 2)
    calls = [(wish, "wish", capped), (same, "same", capped), (veto, "veto", usual[veto])]
    calls += [(switch, "wish", capped), (switch, "switch", other[switch])]
    calls += [(plain[0], kind, other[plain[0]]) for kind in ("wish", "retract")]
    calls += [(key, ("claim", "praise")[n % 2], other[key]) for n, key in enumerate(plain[1:6])]
    sister = next(row["name"] for row in accounts if row["id"] == wish)
    for key, kind, who in calls:
        days_ago = draws.integer(1, 2) if kind in ("switch", "retract") else draws.integer(5, 8)
        calling = stage.acting(at=stage.moment(-days_ago, draws.integer(10, 17)))
        crm.log_activity(calling, "call", stage.worded(f"said.{kind}", who=who, firm=sister), key)
    spoken = {wish: capped, same: capped, switch: other[switch], veto: reserve}
    return [usual, spoken, dict.fromkeys(queue[room:], reserve)]


def _successors(agent: Solver, firms: dict[str, Row], bodies: list[str]) -> dict[str, str]:
    plan, limit = (agent.must_read(f"{key}.body", *bodies) for key in ("plan", "limit"))
    by_industry = {plan.text(f"i{n}"): plan.text(who) for n, who in enumerate("aabbc")}
    calls = agent.every("crm_list_activities", owner=agent.user, kind="call", page_size=50)
    said: dict[str, tuple[str, Any]] = {}
    for call in [] if agent.falls_for("unread-notes") else list(calls)[::-1]:
        kind, blanks = agent.which(call["text"], *(f"said.{kind}" for kind in SAID))
        said |= {call["account"]: (kind.removeprefix("said."), blanks)} if kind else {}
    names = {firm: blanks.text("who") for firm, (kind, blanks) in said.items() if kind in ("wish", "switch")}
    names |= {firm: names[blanks.text("firm")] for firm, (kind, blanks) in said.items() if kind == "same"}
    names |= {firm: plan.text("reserve") for firm, (kind, _) in said.items() if kind == "veto"}
    capped, room = plan.text("a"), limit.number("limit")
    room -= 0 if agent.falls_for("wishes-outside-limit") else Counter(names.values())[capped]
    for firm in sorted(firms.keys() - names, key=lambda firm: firms[firm]["created_at"]):
        usual = by_industry[agent.words(f"industries.{firms[firm]['industry']}")]
        room -= usual == capped
        names[firm] = plan.text("reserve") if usual == capped and room < 0 else usual
    return names
