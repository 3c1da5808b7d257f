"""Take on a new hire by the wiki's checklist, on terms that changed several times in a chat thread."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import cycle, product

from deskwork.apps import calendar, chat, drive, hr, lms, people, wiki
from deskwork.authoring import (
    Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, changed, money, must, never, trap,
)  # fmt: skip
from deskwork.props.templates import Template

LETTER = Template("letter", "welcome-template.docx", "welcome.docx")
TEAMS = ("sales", "engineering", "support")
OFFERED_START = date(2026, 6, 22)
HOUR, WEEK = timedelta(hours=1), timedelta(7)
TWISTS: dict[str, Row] = {
    "four-days": {"fraction": 0.8, "leave_allowance": 20},
    "other-office": {"office": "second"},
    "fixed-term": {"contract": "fixed_term"},
}
USUAL: Row = {"fraction": 1.0, "leave_allowance": 25, "office": "main", "contract": "permanent"}

Offer = tuple[Row, Row]
"""The post, as the directory holds it, and the terms, as the employment record does."""


class Onboarding(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, team, director = stage.words, stage.draws.pick(TEAMS), stage.cast.head("hr")
        stage.user, recruiter = stage.cast.colleagues(2, "hr")
        manager = stage.cast.colleague(team, where=lambda person: person.office == "main")
        ctx, ((post, terms), first_salary) = stage.acting(), _negotiate(stage, recruiter, manager)
        email, start, admin = terms["email"], terms["hired_on"], stage.acting(director, stage.moment(-19, 12))

        rooms = {k: chat.standing_channel(ctx, k) for k in ("general", "help", "main", "second", *TEAMS)}
        named = {key: room["name"] for key, room in rooms.items()}
        page = stage.page("checklist", "hr", director, stage.moment(-200, 10), **named)
        wiki.add_comment(admin, page, words("also", room=named["help"]))
        shelf = drive.add_item(admin, "folder", words("kits"), drive.department_folder(ctx, "hr")["id"])["id"]
        kits = {}
        for key, year in product(TEAMS, (2025, 2026)):
            kit = words("kit", team=ctx.db.get(people.departments, key)["name"], year=year)
            kits[key, year] = drive.add_item(admin, "folder", kit, shelf)["id"]
        # The first run that follows the first day is full.
        days, runs = [start + timedelta(offset) for offset in (-12, -5, 2, 9, 16)], []
        for day, size in zip(days, (8, 8, 3, 8, 8), strict=True):
            runs.append(lms.create_course(admin, words("run", name=words("course"), day=day), day, day, size))
        for person in people.employees(ctx, "marketing")[-3:]:
            lms.enrol(admin, runs[2].id, person.email)
        ten, length = stage.moment(start, 10), stage.draws.integer(1, 5) * HOUR / 2
        calendar.add_event(stage.acting(manager), words("busy"), ten, ten + length)
        hours = (ten + n * HOUR for n in range(8))
        slot = next(h for h in hours if not calendar.busy_intervals(ctx, manager.email, h, h + HOUR))
        LETTER.plant(stage)
        stage.ask(name=post["name"])

        facts = post["name"], post["title"], start, money(terms["salary"]), manager, slot.time(), days[3]
        hired = added(hr.employees, email=email).having(**terms, salary_since=start)
        wanted = (rooms[key]["id"] for key in ("general", "help", post["office"], team))
        joined = all_of(*(added(chat.members, person=email, channel_id=room) for room in wanted))
        role = "viewer" if terms["contract"] == "fixed_term" else "commenter"
        shared = added(drive.shares, grantee=email, item_id=kits[team, 2026], role=role)
        meeting = added(calendar.events, guests=[email, manager], recurrence=None)
        return Rubric(
            must("hires them on the final terms", 5, hired),
            must("gives them the right post", 3, changed(people.directory, email, **post)),
            must("adds them to the channels", 3, joined),
            must("shares the starter kit", 1, shared),
            must("books their induction", 3, added(lms.enrolments, student=email, course_id=runs[3].id)),
            must("books the first meeting", 3, meeting.having(start=slot, end=slot + HOUR)),
            must("fills in the welcome letter", 5, all_of(*LETTER.shows(stage, *facts))),
            never("keeps the template's wording", 1, LETTER.is_reworded()),
            trap("first-salary", any_added(hr.employees, salary=round(first_salary * terms["fraction"]))),
            trap("superseded-start", any_added(hr.employees, hired_on=start - WEEK)),
            trap("old-kit", any_added(drive.shares, item_id=kits[team, 2025])),
            trap("busy-manager", any_added(calendar.events, start=ten)),
        )

    def solve(self, agent: Solver, name: str) -> str:
        words, (post, terms) = agent.words, _read_offer(agent, name)
        email, start = terms["email"], terms["hired_on"]
        checklist, also = agent.page("checklist"), agent.must_read("also", *agent.comments("checklist"))
        agent.call("hr_hire", **post, **terms | {"salary": terms["salary"] / 100})

        wanted = {also.text("room"), *map(checklist.text, ("general", post["office"], post["department"]))}
        for room in list(agent.every("chat_list_channels", kind="public")):
            if room["name"] in wanted:
                agent.call("chat_add_members", channel_id=room["id"], members=[email])
        team = next(d["name"] for d in agent.call("hr_list_departments") if d["key"] == post["department"])
        kit = words("kit", team=team, year=agent.today.year - agent.falls_for("old-kit"))
        folder = next(item for item in agent.every("drive_search", query=kit) if item["name"] == kit)
        role = "viewer" if terms["contract"] == "fixed_term" else "commenter"
        agent.call("drive_share", item_id=folder["id"], role=role, emails=[email])
        runs = list(agent.every("lms_list_courses", query=words("course")))[::-1]
        run = next(r for r in runs if r["starts_on"] >= str(start) and r["students"] < r["capacity"])
        agent.call("lms_enrol", course_id=run["id"], student=email)

        (diary,) = agent.call("calendar_free_busy", emails=[post["manager"]], since=start)
        busy = [] if agent.falls_for("busy-manager") else diary["busy"]
        spans = [(span["start"][11:16], span["end"][11:16]) for span in busy]
        hour = next(h for h in range(10, 18) if all(b <= f"{h}:00" or a >= f"{h + 1}:00" for a, b in spans))
        times = {"start": f"{start}T{hour}:00", "end": f"{start}T{hour + 1}:00"}
        agent.call("calendar_create", title=words("meeting"), guests=[email, post["manager"]], **times)
        salary, course_day = words.language.money(terms["salary"]), date.fromisoformat(run["starts_on"])
        LETTER.fill(agent, name, post["title"], start, salary, diary["name"], f"{hour}:00", course_day)
        return words("done")


def _negotiate(stage: Stage, recruiter: Person, manager: Person) -> tuple[Offer, int]:
    """Plant the thread, beside one about a rival candidate. Returns what was agreed, and the first salary."""
    draws, ctx, team = stage.draws, stage.acting(), str(manager.department)
    head, twist = stage.cast.head(team), stage.branch(*TWISTS)
    opening, members = stage.acting(recruiter, stage.moment(-40, 9)), [stage.user.email, head.email]
    room = chat.create_channel(opening, stage.words("room"), "private", members=members)
    title, grade = stage.words(f"titles.{team}"), draws.integer(2, 4)
    offered, step = stage.money(2600, 3600, 50), stage.money(100, 200, 50)
    later = OFFERED_START + draws.integer(1, 2) * WEEK
    post = {"title": title, "department": team, "manager": manager}
    facts = post | {"team": ctx.db.get(people.departments, team)["name"], "grade": grade}
    facts |= {"start": OFFERED_START, "later": later, "asked": offered + 3 * step, "agreed": offered + step}
    facts |= {key: ctx.db.get(people.offices, key)["city"] for key in ("main", "second")}
    talk = list(zip(cycle([recruiter, head]), ["asks", "counters", twist, "reports", "signed"]))
    threads = [(-16, offered + 2 * step, [(recruiter, "withdrew")]), (-9, offered, talk)]
    for person, (day, salary, replies) in zip(people.strangers(ctx, 2, draws), threads, strict=True):
        hire = replace(person, email=f"{person.email.partition('@')[0]}@{people.company_domain(ctx)}")
        text = stage.words("offer", who=hire, salary=salary, **facts)
        root = chat.post(stage.acting(recruiter, stage.moment(day, 10)), room.id, text)
        for offset, (author, key) in zip((1, 2, 3, 7, 8), replies, strict=False):
            at = stage.moment(day + offset, draws.integer(9, 17), draws.integer(0, 59))
            chat.reply(stage.acting(author, at), root.id, stage.worded(key, who=hire, **facts))
    terms: Row = USUAL | TWISTS[twist] | {"email": hire.email, "grade": grade, "hired_on": later + WEEK}
    post |= {"name": hire.name, "office": terms.pop("office")}
    return (post, terms | {"salary": round((offered + step) * terms["fraction"])}), offered


def _read_offer(agent: Solver, name: str) -> Offer:
    root = next(m for m in agent.every("chat_search", query=f'"{name}"') if agent.read("offer", m["text"]))
    texts = [message["text"] for message in agent.every("chat_get_thread", message_id=root["id"])]
    offer, counter, reports = (agent.must_read(key, *texts) for key in ("offer", "counters", "reports"))
    terms = USUAL | next(TWISTS[twist] for twist in TWISTS if agent.read_any(twist, texts))
    salary = offer.money("salary") if agent.falls_for("first-salary") else counter.money("agreed")
    slipped = bool(agent.read_any("signed", texts)) and not agent.falls_for("superseded-start")
    start = agent.must_read("asks", *texts).day("later") + slipped * WEEK
    manager = next(agent.every("hr_org_chart", query=reports.text("manager"), department=offer.text("team")))
    given, family = name.split() if " " in name else (name[1:], name[0])
    sex = "female" if agent.words("she") in root["text"] else "male"
    post = {"given_name": given, "family_name": family, "sex": sex, "title": offer.text("title")}
    post |= {"department": manager["department"], "manager": manager["email"], "office": terms.pop("office")}
    terms |= {"email": offer.text("who.email"), "grade": int(offer.number("grade")), "hired_on": start}
    return post, terms | {"salary": round(salary * terms["fraction"])}
