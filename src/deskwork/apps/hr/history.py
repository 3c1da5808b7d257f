"""Ten years of employment, and this year's absences. The summer is left free for scenarios to plant in."""

from datetime import date, datetime, time, timedelta

from deskwork.apps import people
from deskwork.apps.hr import absences
from deskwork.apps.hr.leave_requests import record_leave
from deskwork.apps.hr.notices import WORDS
from deskwork.apps.hr.staffing import STANDARD_ALLOWANCE
from deskwork.apps.hr.tables import app, employees, ratings, salary_changes, trips
from deskwork.apps.hr.views import LeaveKind
from deskwork.world import Context, Row

FIRST_PERSONNEL_NUMBER = 1001
RATED_YEARS = (2024, 2025)
RAISE_YEARS = (2022, 2023, 2024, 2025)
POUNDS_A_MONTH = {1: 2100, 2: 2500, 3: 3000, 4: 3600, 5: 4300, 6: 5200, 7: 7200, 8: 10500}
PERCENT_BY_DEPARTMENT = {"engineering": 125, "legal": 120, "finance": 108, "operations": 95, "support": 90}
TRAVELLERS = ("sales", "operations", "marketing")

FIRST_MONDAY = date(2026, 1, 12)
PAST_WEEKS = 21
FIRST_LATE_MONDAY = date(2026, 8, 24)


@app.history
def employment(ctx: Context) -> None:
    heads = {row["head"] for row in ctx.db.all(people.departments.where())}
    hires = [(_hire_date(ctx, person.email in heads), person) for person in people.employees(ctx)]
    hires.sort(key=lambda hire: hire[0])
    clerk = ctx.db.get(people.departments, "hr")["head"]
    for number, (hired_on, person) in enumerate(hires, FIRST_PERSONNEL_NUMBER):
        terms = _terms(ctx, person, hired_on, person.email in heads)
        ctx.db.insert(employees, email=person.email, personnel_number=number, hired_on=hired_on, **terms)
        _raises(ctx.as_user(clerk), person, hired_on, terms["salary"])
        _ratings(ctx.as_user(clerk), person, hired_on)
        _absences(ctx.as_user(person.email), person, hired_on)


def _hire_date(ctx: Context, is_head: bool) -> date:
    recent = not is_head and ctx.draws.chance(0.14)
    days = ctx.draws.integer(90, 350) if recent else ctx.draws.integer(1700 if is_head else 380, 3650)
    day = ctx.today - timedelta(days)
    monday = day - timedelta(day.weekday())
    # Nobody starts during the New Year holidays.
    return monday + timedelta(weeks=2) if (monday.month, monday.day // 10) == (1, 0) else monday


def _terms(ctx: Context, person: people.Person, hired_on: date, is_head: bool) -> Row:
    years = (ctx.today - hired_on).days // 365
    grade = (7 if person.manager else 8) if is_head else ctx.draws.integer(1, 3) + years // 3
    fraction = 1.0 if is_head else ctx.draws.pick([1.0] * 18 + [0.8, 0.5])
    percent = PERCENT_BY_DEPARTMENT.get(person.department or "", 100) + ctx.draws.integer(-6, 6)
    tens_of_pounds = POUNDS_A_MONTH[grade] * percent * round(fraction * 10) // 10_000
    return {
        "salary": tens_of_pounds * 1000 * ctx.language.price_level,
        "salary_since": hired_on,
        "grade": grade,
        "contract": "fixed_term" if years < 2 and ctx.draws.chance(0.3) else "permanent",
        "fraction": fraction,
        "leave_allowance": STANDARD_ALLOWANCE + (3 if years >= 5 else 0),
    }


def _raises(ctx: Context, person: people.Person, hired_on: date, salary: int) -> None:
    """Worked out backwards from today's salary."""
    words, step = WORDS(ctx.language), 1000 * ctx.language.price_level
    days = [date(year, 4, 1) for year in reversed(RAISE_YEARS)]
    days = [day for day in days if (day - hired_on).days > 270 and ctx.draws.chance(0.75)]
    for day in days:
        reason = ctx.draws.pick([0, 0, 0, 0, 1, 2])
        previous = salary // step * 100 // (100 + ctx.draws.integer(3, 6) + 2 * reason) * step
        change = {"effective_on": day, "previous_salary": previous, "salary": salary, "recorded_by": ctx.user}
        ctx.db.insert(salary_changes, employee=person.email, **change, reason=words("raises", reason))
        salary = previous
    if days:
        ctx.db.update(employees, person.email, salary_since=days[0])


def _ratings(ctx: Context, person: people.Person, hired_on: date) -> None:
    usual = ctx.draws.pick([2, 3, 3, 3, 3, 4, 4, 4])
    for year in RATED_YEARS:
        if hired_on < date(year, 10, 1):
            rating = usual + ctx.draws.pick([-1, 0, 0, 0, 1])
            row = {"employee": person.email, "year": year, "rating": rating, "recorded_by": ctx.user}
            ctx.db.insert(ratings, **row, comment="")


def _absences(ctx: Context, person: people.Person, hired_on: date) -> None:
    """Each has a week to itself, so that none overlap."""
    words = WORDS(ctx.language)
    mondays = [FIRST_MONDAY + timedelta(weeks=week) for week in ctx.draws.sample(range(PAST_WEEKS), 4)]
    holiday, short_break, illness, journey = (
        monday if (monday - hired_on).days > 30 and ctx.draws.chance(chance) else None
        for monday, chance in zip(mondays, (0.85, 0.6, 0.3, 0.5), strict=True)
    )
    if holiday:
        record_leave(_asking(ctx, holiday), holiday, holiday + timedelta(4))
    if short_break:
        period = short_break + timedelta(ctx.draws.integer(2, 4)), short_break + timedelta(4)
        kind: LeaveKind = "unpaid" if ctx.draws.chance(0.1) else "annual"
        note = ctx.draws.pick(words.list("leave_notes"))
        record_leave(_asking(ctx, short_break), *period, kind=kind, note=note)
    if illness:
        that_morning = ctx.at(datetime.combine(illness, time(8, 45)))
        record_leave(that_morning, illness, illness + timedelta(ctx.draws.integer(0, 3)), kind="sick")
    if journey and person.department in TRAVELLERS:
        plan = {key: ctx.draws.pick(words.list(f"trips.{key}")) for key in ("destination", "purpose")}
        out, back = journey + timedelta(1), journey + timedelta(ctx.draws.integer(1, 3))
        absences.record(_asking(ctx, journey), trips, ctx.user, out, back, "approved", **plan)
    if ctx.draws.chance(0.15):
        monday = FIRST_LATE_MONDAY + timedelta(weeks=ctx.draws.integer(0, 9))
        record_leave(_asking(ctx, ctx.today), monday, monday + timedelta(4))


def _asking(ctx: Context, before: date) -> Context:
    """On a working day, one to four weeks earlier."""
    day = before - timedelta(before.weekday() + 7 * ctx.draws.integer(1, 4) - ctx.draws.integer(0, 4))
    return ctx.at(datetime.combine(day, time(ctx.draws.integer(9, 17), ctx.draws.integer(0, 59))))
