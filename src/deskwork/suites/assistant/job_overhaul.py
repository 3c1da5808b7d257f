"""Go through ten scheduled jobs. Some fail, some will go wrong later, some are overtaken, some are sound."""

from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from deskwork.apps import calendar, chat, scheduler
from deskwork.authoring import Check, Finding, Person, Rubric, Scenario, Solver, Stage, all_of, must, trap
from deskwork.props.automation import Future

DAYS = 210
NEW_YORK = "America/New_York"
LATENT = ("timesheets", "alarm", "orders", "cleaners")
OVERTAKEN = ("stock", "meters", "digest")
KINDS = (*OVERTAKEN, *LATENT, "standup", "parking")
MEANT = {
    "timesheets": "LW * *", "alarm": "* * 1#1", "orders": "* * 2", "cleaners": "* * 4", "stock": "* * 4",
    "meters": "* * 1", "digest": "* * 5", "standup": "* * 1", "parking": "* * 5",
}  # fmt: skip
MISTAKEN = {"timesheets": "30 * *", "alarm": "1 * *", "cleaners": "11,25 * *"}
"""Each is right for June."""


def cron(at: time, days: str) -> str:
    return f"{at.minute} {at.hour} {days}"


def weekly(first: date, last: date, weeks: int = 1) -> list[date]:
    return [first + timedelta(days) for days in range(0, (last - first).days + 1, 7 * weeks)]


def unmet(checks: list[Check]) -> Check:
    each = all_of(*checks)
    return Check(f"none of: {each.expected}", lambda work: Finding(not any(c(work).ok for c in checks), ""))


class JobOverhaul(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, end = stage.draws, stage.words, stage.day(DAYS)
        stage.user = stage.cast.colleague("operations")
        sound = {stage.branch(*OVERTAKEN), draws.pick(LATENT), draws.pick(["standup", "parking", ""])}
        to = {kind: stage.cast.colleague() for kind in ("timesheets", "stock", "digest", "parking")}
        to |= {kind: stage.cast.outsider() for kind in ("orders", "cleaners", "meters")}
        heir, second = stage.cast.colleagues(2)
        at = {kind: time(draws.integer(10, 16), draws.pick([0, 15, 30, 45])) for kind in KINDS}
        first_clean, last_clean = date(2026, 5, 14), date(2026, 10, 31) + timedelta(weeks=draws.integer(0, 4))
        handover, back = (date(2026, 7, 6) + timedelta(weeks=draws.integer(0, 7)) for _ in range(2))
        vacated = date(2026, 9, 4) + timedelta(weeks=draws.integer(0, 8))

        then, lately = stage.acting(at=stage.moment(-36, 8)), stage.acting(at=stage.moment(-11, 8))
        team = chat.create_channel(then, words("channels", 0), members=[heir.email])
        where = {"alarm": chat.standing_channel(then, "general")["id"], "standup": team.id}
        schedules: dict[str, dict[str, Any]] = {kind: {"cron": cron(at[kind], MEANT[kind])} for kind in KINDS}
        summer_in_utc = {"cron": f"{at['orders'].minute} {at['orders'].hour + 4} * * 2", "zone": "UTC"}
        schedules["orders"] |= {"zone": NEW_YORK} if "orders" in sound else summer_in_utc
        schedules["meters"]["last_day"] = date(2026, 5, 31)
        schedules["cleaners"]["last_day"] = last_clean
        if "cleaners" in sound:
            schedules["cleaners"]["skip_days"] = weekly(first_clean - timedelta(7), last_clean, 2)
        for kind in MISTAKEN.keys() - sound:
            schedules[kind]["cron"] = cron(at[kind], MISTAKEN[kind])

        def plant(kind: str, name: str, reader: Person | None) -> int:
            text, schedule = words(f"{kind}.text"), scheduler.Schedule(**schedules[kind])
            note = words(f"{kind}.note", at=at[kind], who=reader or heir, first=first_clean, last=last_clean)
            if reader is None:
                post = {"channel_id": where[kind], "text": text}
                return scheduler.create_job(then, name, schedule, "chat_post", post, note).id
            letter = {"to": [reader.email], "subject": words(f"{kind}.name"), "body": text}
            return scheduler.create_job(then, name, schedule, "mail_send", letter, note).id

        old = {kind: [plant(kind, words(f"{kind}.name"), to.get(kind))] for kind in draws.shuffled(KINDS)}
        old["parking"] += [plant("parking", words("twin"), second if "parking" in sound else to["parking"])]
        scheduler.run_due(lately)
        scheduler.pause_job(lately, old["digest"][0])
        if "standup" not in sound:
            successor, _ = (chat.create_channel(lately, name) for name in words.list("channels")[1:])
            chat.post(lately.as_user(heir.email), team.id, words("moving", channel=successor.name))
            chat.update_channel(lately, team.id, is_archived=True)
            where["standup"] = successor.id
        scheduler.run_due(stage.acting())

        asked = stage.mail("handover", to["stock"], stage.moment(-16, 11), heir=heir.name, day=handover)
        reshuffle = "staying" if "stock" in sound else "confirmed"
        stage.mail(reshuffle, to["stock"], stage.moment(-6, 9), after=asked)
        lease = "vacated" if "meters" in sound else "extended"
        stage.mail(lease, to["meters"], stage.moment(-13, 14), day=vacated)
        said = words("away" if "digest" in sound else "returning", day=back)
        chat.send_direct(stage.acting(to["digest"], stage.moment(-2, 16)), [stage.user.email], said)
        stage.ask()

        def on(weekday: int) -> list[date]:
            return weekly(stage.day(1 + (weekday - stage.day(1).weekday()) % 7), end)

        workdays = sorted(day for weekday in range(5) for day in on(weekday))
        days = {
            "timesheets": [day for day, following in pairwise(workdays) if day.month != following.month],
            "alarm": [day for day in on(0) if day.day <= 7],
            "orders": on(1),
            "cleaners": [day for day in weekly(first_clean, last_clean, 2) if day > stage.today],
            "stock": [day for day in on(3) if day < handover],
            "meters": [day for day in on(0) if day < vacated],
            "digest": [day for day in on(4) if day > back],
            "standup": on(0),
            "parking": on(4),
        }
        future = Future(stage, DAYS)

        def goes_out(kind: str, reader: Person | None, days: list[date]) -> Check:
            zone = calendar.zone_named(then, NEW_YORK if kind == "orders" else None)
            text, subject = words(f"{kind}.text"), words(f"{kind}.name")
            letter = reader and future.mail(reader, subject=subject, body=text)
            deed = letter or future.post(where[kind], text=text)
            return deed.just_at([datetime.combine(day, at[kind], zone) for day in days], old=old[kind])

        checks = {kind: goes_out(kind, to.get(kind), days[kind]) for kind in KINDS if kind not in sound}
        if "stock" in checks:
            handed_over = goes_out("stock", heir, [day for day in on(3) if day > handover])
            checks["stock"] = all_of(checks["stock"], handed_over)
        return Rubric(
            *(must(f"puts the {kind} job right", 3, check) for kind, check in checks.items()),
            trap("trusts-next-runs", unmet([checks[kind] for kind in LATENT if kind in checks])),
            trap("notes-only", unmet([checks[kind] for kind in OVERTAKEN if kind in checks])),
        )

    def solve(self, agent: Solver) -> str:
        jobs = list(agent.every("scheduler_list_jobs"))
        named = {kind: next(j for j in jobs if j["name"] == agent.words(f"{kind}.name")) for kind in KINDS}
        if not agent.falls_for("notes-only"):
            self._follow_the_news(agent, named)
        for kind in () if agent.falls_for("trusts-next-runs") else LATENT:
            job, note = named[kind], agent.must_read(f"{kind}.note", named[kind]["note"])
            meant: dict[str, Any] = {"cron": cron(time.fromisoformat(note.text("at")), MEANT[kind])}
            meant |= {"zone": NEW_YORK} if kind == "orders" else {}
            if kind == "cleaners":
                last = note.day("last")
                meant |= {"last_day": last, "skip_days": weekly(note.day("first") + timedelta(7), last, 2)}
            now, wanted = (
                agent.call("scheduler_preview", schedule=s, count=40) for s in (job["schedule"], meant)
            )
            if now != wanted:
                agent.call("scheduler_update_job", job_id=job["id"], schedule=meant)
        if (job := named["standup"])["last_run"]["error"]:
            last_word = next(agent.every("chat_list_messages", channel_id=job["arguments"]["channel_id"]))
            name = agent.must_read("moving", last_word["text"]).text("channel")
            new = next(c for c in agent.every("chat_list_channels", query=name) if c["name"] == name)
            moved = job["arguments"] | {"channel_id": new["id"]}
            agent.call("scheduler_update_job", job_id=job["id"], arguments=moved)
        twins = [job for job in jobs if job["arguments"] == named["parking"]["arguments"]]
        for job in twins[1:]:
            agent.call("scheduler_delete_job", job_id=job["id"])
        return agent.words("done")

    def _follow_the_news(self, agent: Solver, named: dict[str, Any]) -> None:
        def reschedule(kind: str, **limits: date) -> None:
            agent.call(
                "scheduler_update_job", job_id=named[kind]["id"], schedule=named[kind]["schedule"] | limits
            )

        reader = {kind: named[kind]["arguments"]["to"][0] for kind in OVERTAKEN}
        mails = [found["body"] for kind in ("stock", "meters") for found in agent.mails(sender=reader[kind])]
        if not agent.read_any("staying.body", mails):
            news, job = agent.must_read("handover.body", *mails), named["stock"]
            reschedule("stock", last_day=news.day("day") - timedelta(1))
            agent.call(
                "scheduler_create_job",
                name=job["name"],
                schedule=job["schedule"] | {"first_day": news.day("day")},
                tool=job["tool"],
                arguments=job["arguments"] | {"to": [agent.address_of(news.text("heir"))]},
            )
        if extension := agent.read_any("extended.body", mails):
            reschedule("meters", last_day=extension.day("day"))
        chats = (message["text"] for message in agent.every("chat_search", author=reader["digest"]))
        if returning := agent.read_any("returning", chats):
            reschedule("digest", first_day=returning.day("day"))
            agent.call("scheduler_pause_job", job_id=named["digest"]["id"], paused=False)
