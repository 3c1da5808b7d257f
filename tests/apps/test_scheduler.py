from datetime import date, timedelta

import pytest

from deskwork.apps import mail, scheduler
from deskwork.apps.scheduler.managing import MAX_JOBS
from deskwork.apps.scheduler.running import MAX_RUNS_A_DAY
from deskwork.world import ToolError
from deskwork.world.world import Cue

DAILY = {"cron": "0 12 * * *"}


@pytest.fixture
def create(office, ann, bob):
    ping = {"tool": "mail_send", "arguments": {"to": [bob.email], "subject": "Ping", "body": "?"}}
    return lambda schedule=DAILY, **action: office.call(
        ann, "scheduler_create_job", name="Ping", schedule=schedule, **ping | action
    )["id"]


def pings(office, actor="agent"):
    sent = [c.row for c in office.changes(actor) if c.table == "mail_messages" and c.row["folder"] == "sent"]
    return [row["time"][5:16] for row in sent]


@pytest.mark.parametrize(
    ("schedule", "times"),
    [
        ({"at": "2026-06-15T08:00", "zone": "Asia/Tokyo"}, ["06-15T00:00"]),
        ({"at": "2026-06-15T08:00Z", "zone": "Asia/Tokyo"}, ["06-15T09:00"]),
        ({"cron": "0 9 LW * *", "first_day": "2026-09-30"}, ["09-30T09:00", "10-30T09:00", "11-30T09:00"]),
        (
            {"cron": "0 9 * * 1", "skip_days": ["2026-06-22"], "last_day": "2026-06-29"},
            ["06-15T09:00", "06-29T09:00"],
        ),
        ({"cron": "0 9 11 * 5"}, ["06-11T09:00", "06-12T09:00", "06-19T09:00"]),
        (
            {"cron": "0 9 * * 2", "zone": "America/New_York", "first_day": "2026-10-20"},
            ["10-20T14:00", "10-27T13:00", "11-03T14:00"],
        ),
    ],
)
def test_a_preview_gives_the_times_in_the_companys_zone(office, ann, schedule, times):
    assert [time[5:16] for time in office.call(ann, "scheduler_preview", schedule=schedule, count=3)] == times


def test_a_job_fires_as_the_agent_until_it_is_paused_or_deleted(office, ann, create):
    job = {"job_id": create()}
    office.wait(timedelta(days=2))
    assert office.call(ann, "scheduler_pause_job", **job)["next_runs"] == []
    office.wait(timedelta(days=2))
    office.call(ann, "scheduler_pause_job", **job, paused=False)
    office.call(ann, "scheduler_update_job", **job, schedule={"cron": "15 13 * * *"})
    office.wait(timedelta(days=1))
    office.call(ann, "scheduler_delete_job", **job)
    office.wait(timedelta(days=2))
    assert pings(office) == ["06-10T12:00", "06-11T12:00", "06-14T13:15"]
    assert office.call(ann, "scheduler_list_runs", **job)["total"] == 3


@pytest.mark.parametrize(("cron", "runs"), [("30 1 * * *", 1), ("30 * * * *", 25)])
def test_the_night_when_clocks_go_back(office, create, cron, runs):
    create({"cron": cron, "first_day": "2026-10-25", "last_day": "2026-10-25"})
    office.wait(timedelta(days=140))
    assert len(pings(office)) == runs


def test_a_planted_job_becomes_the_agents_once_the_agent_changes_it(office, ann, bob):
    letter = {"to": [bob.email], "subject": "Ping", "body": "?"}
    job = scheduler.create_job(
        office.ctx.as_user(ann.email), "Ping", scheduler.Schedule(**DAILY), "mail_send", letter
    )
    office.wait(timedelta(days=1))
    assert (pings(office), pings(office, "script")) == ([], ["06-10T12:00"])
    office.call(ann, "scheduler_update_job", job_id=job.id, arguments=letter | {"body": "!"})
    office.wait(timedelta(days=1))
    assert pings(office) == ["06-11T12:00"]


def test_a_failed_run_is_listed_and_leaves_nothing_behind(office, ann, bob, create):
    nobody = bob.email.replace("@", "x@")
    create(arguments={"to": [bob.email, nobody], "subject": "Ping", "body": "?"})
    office.wait(timedelta(days=1))
    [run] = office.call(ann, "scheduler_list_runs", failed=True)["items"]
    assert nobody in run["error"] and office.call(ann, "scheduler_list_jobs")["items"][0]["last_run"] == run
    assert not [change for change in office.world.db.journal if change.table == "mail_messages"]
    assert office.call(bob, "mail_search", query="Ping")["total"] == 0


def test_a_job_needs_the_user_to_be_signed_in(office, ann, create):
    create(tool="notes_create", arguments={"title": "Ping"})
    office.ctx.db.all("UPDATE profile_accounts SET is_signed_in = false")
    office.wait(timedelta(days=1))
    assert "sign" in office.call(ann, "scheduler_list_runs")["items"][0]["error"]


def test_what_a_job_sends_sets_off_the_scenarios_cues(office, create):
    heard = []
    cue = Cue(
        timedelta(minutes=5), lambda ctx, _: heard.append(ctx.now), lambda c: c.row.get("folder") == "inbox"
    )
    office.world.script([cue])
    create()
    office.wait(timedelta(days=1))
    assert [f"{moment:%H:%M}" for moment in heard] == ["12:05"]


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"schedule": {}}, "either"),
        ({"schedule": {"at": "2026-06-10T09:00"}}, "never run"),
        ({"schedule": {"at": "2026-07-10T09:00", "last_day": "2026-08-01"}}, "only with"),
        ({"schedule": DAILY | {"last_day": "2026-06-09"}}, "never run"),
        ({"schedule": DAILY | {"zone": "Paris"}}, "no time zone"),
        ({"schedule": {"cron": "* * * * *"}}, "4 times an hour"),
        ({"schedule": {"cron": "* 0 9 * * *"}}, "five fields"),
        ({"schedule": {"cron": "0 9 31 2 *"}}, "day-of-month"),
        ({"tool": "mail_sned"}, "Did you mean mail_send"),
        ({"tool": "python_run"}, "unattended"),
        ({"tool": "clock_wait"}, "unattended"),
        ({"tool": "mail_search"}, "unattended"),
        ({"tool": "scheduler_create_job"}, "cannot use the scheduler"),
        ({"arguments": {"to": []}}, "`subject` is required"),
        ({"arguments": {"body": "x" * 20_000}}, "20,000 bytes"),
        ({"arguments": {"attachments": ["a.txt"]}}, "workspace"),
        ({"tool": "mail_delete", "arguments": {"mail_ids": ["{mail_id}"]}}, "Only a mail rule"),
    ],
)
def test_an_unsound_job_is_refused_at_once(create, wrong, reason):
    with pytest.raises(ToolError, match=reason):
        create(**wrong)


def test_jobs_cannot_run_away(office, ann, create):
    for _ in range(MAX_JOBS):
        create({"cron": "*/15 * * * *"})
    with pytest.raises(ToolError, match="Delete one"):
        create()
    office.wait(timedelta(days=30))
    listed = office.call(ann, "scheduler_list_jobs", page_size=100)["items"]
    assert len(pings(office)) == MAX_RUNS_A_DAY and all(job["is_paused"] for job in listed)


def test_nobody_reaches_the_jobs_of_another(office, bob, create):
    with pytest.raises(ToolError, match="no scheduled job"):
        office.call(bob, "scheduler_delete_job", job_id=create())
    assert office.call(bob, "scheduler_list_jobs")["total"] == 0


def test_a_mail_rule_acts_once_on_each_new_mail_that_fits(office, ann, bob):
    def send(sender, subject):
        office.call(sender, "mail_send", to=[ann.email], subject=subject, body="?")

    send(bob, "Zebra before")
    fitting = {"sender": bob.email[bob.email.index("@") :], "subject_has": "ZEBRA", "subject_lacks": "stripe"}
    filing = {"tool": "mail_move", "arguments": {"mail_ids": ["{mail_id}"], "folder": "archive"}}
    office.call(ann, "scheduler_create_mail_rule", name="Zebras", on_mail=fitting, **filing)
    for sender, subject in [(bob, "A zebra"), (bob, "Zebra stripes"), (bob, "Horse"), (ann, "My zebra")]:
        send(sender, subject)
    filed = office.call(ann, "mail_search", folder="archive")["items"]
    assert [found["subject"] for found in filed] == ["A zebra"]
    assert [run["mail_id"] for run in office.call(ann, "scheduler_list_runs")["items"]] == [filed[0]["id"]]


def test_a_rule_does_not_answer_an_automatic_reply(office, ann, bob):
    mail.set_auto_reply(office.ctx.as_user(bob.email), "Away", date(2026, 6, 10), date(2026, 6, 20))
    answering = {"tool": "mail_reply", "arguments": {"mail_id": "{mail_id}", "body": "Got it"}}
    office.call(ann, "scheduler_create_mail_rule", name="Thanks", on_mail={"sender": bob.email}, **answering)
    office.call(bob, "mail_send", to=[ann.email], subject="Hello", body="?")
    office.wait(timedelta(days=1))
    assert office.call(ann, "scheduler_list_runs")["total"] == 1
