"""Grading what a test did in the office, as a scenario's rubric would."""

from deskwork.apps import APPS
from deskwork.grading.outcome import Outcome
from deskwork.grading.rubric import Rubric, must
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work


def passes(office, *checks):
    tables = {table.name: table for app in APPS.values() for table in app.tables}
    work = Work(
        Outcome(tuple(office.world.db.journal)), Setting(office.ctx.language, office.ctx.today, "", tables)
    )
    return (
        Rubric(*(must(f"rule {number}", 1, check) for number, check in enumerate(checks))).grade(work).passed
    )
