from datetime import date, timedelta

import pytest

from deskwork.apps import hr, people
from deskwork.world import ToolError
from tests.apps.office import Office


@pytest.fixture
def cast(office):
    boss, ann, bob = office.staff("sales")[:3]
    return office.staff("hr")[1], boss, ann, bob


def salary(office, person):
    return office.call(person, "hr_get_employee")["salary"]


def change(office, clerk, person, amount, day):
    return office.call(
        clerk, "hr_change_salary", employee=person.email, salary=amount, effective_on=day, reason="Merit"
    )


def test_all_staff_see_the_org_chart_and_outsiders_do_not(office, cast):
    _, boss, ann, _ = cast
    sales = next(unit for unit in office.call(ann, "hr_list_departments") if unit["key"] == "sales")
    assert (sales["head"], sales["headcount"]) == (boss.email, 20)
    assert office.call(ann, "hr_org_chart", department="SALES", manager=boss.email)["total"] == 19
    assert "salary" not in office.call(ann, "hr_org_chart", query=boss.name)["items"][0]
    with pytest.raises(ToolError, match="There are: management"):
        office.call(ann, "hr_org_chart", department="zoo")
    with pytest.raises(ToolError, match="staff"):
        office.call(people.outsiders(office.ctx)[0], "hr_org_chart")


def test_records_are_seen_by_oneself_the_manager_and_hr(office, cast):
    clerk, boss, ann, bob = cast
    assert [office.call(person, "hr_list_employees")["total"] for person in (clerk, boss, ann)] == [
        104,
        20,
        1,
    ]
    listed = office.call(clerk, "hr_list_employees", department="sales", query=ann.email)["items"]
    assert listed == [office.call(boss, "hr_get_employee", employee=ann.email)]
    for tool in ("get_employee", "list_salary_changes", "list_ratings", "list_leave", "get_leave_balance"):
        with pytest.raises(ToolError, match="may see"):
            office.call(bob, f"hr_{tool}", employee=ann.email)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("change_salary", {"salary": 1, "effective_on": "2026-07-01", "reason": "x"}),
        ("record_rating", {"year": 2026, "rating": 5}),
        ("update_employee", {"grade": 1}),
        ("transfer", {"title": "x"}),
        ("appoint_head", {}),
        ("terminate", {"leaving_on": "2026-07-01"}),
    ],
)
def test_a_manager_changes_no_record(office, cast, tool, arguments):
    with pytest.raises(ToolError, match="Only the HR"):
        office.call(cast[1], f"hr_{tool}", employee=cast[2].email, **arguments)


def test_a_scheduled_salary_applies_from_its_day(office, cast):
    clerk, _, ann, _ = cast
    before = salary(office, ann)
    assert change(office, clerk, ann, 9000, "2026-07-01")["previous_salary"] == before == salary(office, ann)
    with pytest.raises(ToolError, match="already changes"):
        change(office, clerk, ann, 9100, "2026-07-01")
    office.wait(timedelta(days=21))
    assert salary(office, ann) == 9000
    assert office.agents_tables() == ["hr_salary_changes"]


def test_inserting_and_deleting_a_change_keeps_the_history_joined_up(office, cast):
    clerk, _, ann, _ = cast
    before = office.call(ann, "hr_get_employee")
    change(office, clerk, ann, 9000, "2026-07-01")
    backdated = change(office, clerk, ann, 8000, "2026-06-01")
    assert salary(office, ann) == 8000
    assert hr.salary_on(office.ctx, ann.email, date(2026, 5, 31)) == before["salary"] * 100
    assert office.call(ann, "hr_list_salary_changes")["items"][0]["previous_salary"] == 8000
    office.call(clerk, "hr_delete_salary_change", salary_change_id=backdated["id"])
    assert office.call(ann, "hr_get_employee") == before
    (left,) = office.call(ann, "hr_list_salary_changes", since="2026-01-01")["items"]
    assert left["previous_salary"] == before["salary"]


def test_a_rating_replaces_that_years_rating(office, cast):
    clerk, boss, ann, _ = cast
    office.call(clerk, "hr_record_rating", employee=ann.email, year=2026, rating=2, comment="So far")
    office.call(clerk, "hr_record_rating", employee=ann.email, year=2026, rating=4)
    (rating,) = office.call(boss, "hr_list_ratings", year=2026)["items"]
    assert (rating["rating"], rating["comment"]) == (4, "So far")
    with pytest.raises(ToolError, match="worked here"):
        office.call(clerk, "hr_record_rating", employee=ann.email, year=2027, rating=4)


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_someone_is_hired_moved_and_let_go(office, cast):
    clerk, boss, _, _ = cast
    email = f"zed@{people.company_domain(office.ctx)}"
    offer = {"email": email, "given_name": "Zed", "family_name": "Zorn", "sex": "male", "title": "Rep"}
    offer |= {"department": "sales", "hired_on": "2026-06-01", "salary": 3000, "grade": 2}
    assert office.call(clerk, "hr_hire", **offer)["manager"] == boss.email
    with pytest.raises(ToolError, match="nobody has yet"):
        office.call(clerk, "hr_hire", **offer)
    assert office.call(clerk, "hr_update_employee", employee=email, fraction=0.5)["fraction"] == 0.5
    office.call(clerk, "hr_transfer", employee=email, department="legal", office="east")
    zed = people.by_email(office.ctx, email)
    assert (zed.department, zed.office, zed.manager) == ("legal", "east", office.staff("legal")[0].email)
    office.call(zed, "hr_request_leave", first_day="2026-07-06", last_day="2026-07-07")
    office.call(clerk, "hr_terminate", employee=email, leaving_on="2026-06-09")
    assert office.call(zed, "hr_list_leave")["items"][0]["status"] == "cancelled"
    assert office.call(clerk, "hr_org_chart", query="Zorn")["total"] == 0
    assert office.call(clerk, "hr_list_employees", query="Zorn")["total"] == 0
    assert office.call(clerk, "hr_list_employees", query="Zorn", include_former=True)["total"] == 1
    assert office.agents_tables() == [*["hr_employees"] * 2, "people_directory", "hr_leave", "hr_employees"]


def test_the_org_chart_keeps_its_heads_and_has_no_loops(office, cast):
    clerk, boss, ann, _ = cast
    with pytest.raises(ToolError, match="reports to them"):
        office.call(clerk, "hr_transfer", employee=boss.email, manager=ann.email)
    with pytest.raises(ToolError, match="successor"):
        office.call(clerk, "hr_transfer", employee=boss.email, department="legal")
    office.call(clerk, "hr_appoint_head", employee=ann.email)
    with pytest.raises(ToolError, match="still report"):
        office.call(clerk, "hr_terminate", employee=boss.email, leaving_on="2026-07-01")


def test_the_history_is_one_company_in_every_language(tmp_path):
    def records(lang):
        office = Office(tmp_path, lang)
        rows = office.ctx.db.all(hr.employees.where())
        office.world.close()
        return [(row["hired_on"], row["salary"] / office.ctx.language.price_level) for row in rows]

    assert records("en") == records("ru") == records("zh")


def test_salaries_agree_with_their_latest_change(office):
    latest = {
        row["employee"]: row for row in office.ctx.db.all(hr.salary_changes.where().order_by("effective_on"))
    }
    assert len(latest) > 50
    for email, row in latest.items():
        record = office.ctx.db.get(hr.employees, email)
        assert (record["salary"], record["salary_since"]) == (row["salary"], row["effective_on"])
