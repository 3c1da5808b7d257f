"""Jobs that call a tool at set times, or when a mail arrives."""

from deskwork.apps.scheduler.managing import create_job, create_mail_rule, pause_job
from deskwork.apps.scheduler.running import run_due
from deskwork.apps.scheduler.tables import app, jobs, runs
from deskwork.apps.scheduler.triggers import MailFilter, Schedule

__all__ = [
    "MailFilter", "Schedule", "app", "create_job", "create_mail_rule", "jobs", "pause_job", "run_due", "runs",
]  # fmt: skip
