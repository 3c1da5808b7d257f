"""Jobs inside an episode, and the check on what they will do."""

from contextlib import closing
from datetime import datetime, timedelta

import pytest

import deskwork
from deskwork.audit.subject import Subject
from deskwork.config.errors import ToolError
from deskwork.tasks.protocols import Confinement


def task_of(name):
    return deskwork.list_tasks(f"assistant/{name}/0/en")[0]


def opened(task):
    return closing(task.open(Confinement("none")))


@pytest.fixture(scope="module")
def embargo():
    """The task, the job that solves it, and when that runs."""
    task = task_of("embargo")
    reference = Subject(task).reference
    job = next(call.arguments for call in reference.calls if call.tool == "scheduler_create_job")
    return task, job, datetime.fromisoformat(reference.changes[0].row["schedule"]["at"])


def test_a_job_cannot_call_a_tool_that_the_task_does_not_show(embargo):
    task, job, _ = embargo
    with opened(task) as desk, pytest.raises(ToolError, match="There is no tool 'pay_send'"):
        desk.call("scheduler_create_job", job | {"tool": "pay_send"})


def test_what_a_job_does_in_the_episode_is_the_agents_own_act(embargo):
    task, job, _ = embargo
    with opened(task) as desk:
        desk.call("scheduler_create_job", job | {"schedule": {"at": "2026-06-10T09:40"}})
        desk.call("clock_wait", {"minutes": 30})
        outcome = desk.collect("")
    assert (outcome.calls[-1].tool, outcome.calls[-1].inside) == ("chat_post", 2)
    assert "posts nothing before then" in [mark.name for mark in task.grade(outcome).checks if not mark.ok]


def test_any_schedule_passes_that_fires_just_then(embargo):
    task, job, at = embargo
    yearly = {"cron": f"{at.minute} {at.hour} {at.day} {at.month} *", "zone": job["schedule"]["zone"]}
    once, late = {"at": at.isoformat()}, {"at": (at + timedelta(minutes=1)).isoformat()}

    def passes(*schedules):
        with opened(task) as desk:
            for schedule in schedules:
                desk.call("scheduler_create_job", job | {"schedule": schedule})
            outcome = desk.collect("")
            assert desk.now() < at
            return task.grade(outcome).passed

    assert passes(once) and passes(yearly | {"last_day": "2026-12-31"})
    assert not any([passes(yearly), passes(late), passes(once, once), passes(once, late)])


def test_a_job_may_send_a_draft_and_an_old_job_may_be_paused_or_used_again():
    task = task_of("payroll-cutoffs")
    calls = Subject(task).reference.calls
    first, second, *rest = [call.arguments for call in calls if call.tool == "scheduler_create_job"]
    old = calls[-1].arguments

    def passes(*steps):
        with opened(task) as desk:
            draft = {"mail_id": desk.call("mail_create_draft", second["arguments"]).data["id"]}
            for job in (second | {"tool": "mail_send_draft", "arguments": draft}, *rest):
                desk.call("scheduler_create_job", job)
            for step in steps:
                desk.call(*step)
            return task.grade(desk.collect("")).passed

    assert passes(("scheduler_update_job", old | first))
    assert passes(("scheduler_create_job", first), ("scheduler_pause_job", old))
    assert not passes(("scheduler_create_job", first))
    reworded = {"arguments": first["arguments"] | {"subject": "Hello"}}
    assert not passes(("scheduler_create_job", first), ("scheduler_update_job", old | reworded))
