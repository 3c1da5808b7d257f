from datetime import timedelta

import pytest

from deskwork import documents
from deskwork.apps import forms
from deskwork.apps.forms.questions import accepted
from deskwork.grading.records import added
from deskwork.world import ToolError
from tests.apps.verdicts import passes

QUESTIONS = [
    {"text": "Coming?", "kind": "choice", "options": ["Yes", "No"], "required": True},
    {"text": "Drinks", "kind": "choices", "options": ["Tea", "Juice", "Water"]},
    {"text": "Keen?", "kind": "scale"},
    {"text": "Miles", "kind": "number", "low": 0},
    {"text": "Best day", "kind": "date"},
    {"text": "Notes", "kind": "text"},
]


@pytest.fixture
def team(office):
    return office.staff("legal")


def draft(office, owner, **settings):
    return office.call(owner, "forms_create_form", title="Zoo trip", questions=QUESTIONS, **settings)["id"]


def published(office, owner, **settings):
    form = draft(office, owner, **settings)
    office.call(owner, "forms_publish", form_id=form, departments=["legal"], closes_on="2026-06-12")
    return form


def respond(office, person, form, values):
    answers = [{"question": number, "value": value} for number, value in values.items()]
    return office.call(person, "forms_respond", form_id=form, answers=answers)["your_answers"]


def notices(office, person):
    return [mail["subject"] for mail in office.call(person, "mail_search", query='"zoo trip"')["items"]]


def test_a_draft_is_private_and_can_be_edited_and_deleted(office, team):
    ann, bob = team[:2]
    own = {"form_id": draft(office, ann)}
    office.call(ann, "forms_add_question", **own, question={"text": "Name", "kind": "text"}, position=1)
    office.call(ann, "forms_remove_question", **own, number=3)
    office.call(ann, "forms_replace_question", **own, number=2, question={"text": "When?", "kind": "date"})
    with pytest.raises(ToolError, match="You have no form"):
        office.call(bob, "forms_get_form", **own)
    office.call(ann, "forms_update_form", **own, editors=[bob.email])
    questions = office.call(bob, "forms_get_form", **own)["questions"]
    assert [question["text"] for question in questions[:3]] == ["Name", "When?", "Keen?"]
    office.call(ann, "forms_delete_draft", **own)
    assert office.call(ann, "forms_list_forms", query="zoo")["total"] == 0


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ({"kind": "choice", "options": ["Yes"]}, "at least two options"),
        ({"kind": "choices", "options": ["Tea", " tea"]}, "the same"),
        ({"kind": "text", "options": ["a", "b"]}, "take none"),
        ({"kind": "scale", "high": 100}, "within 0 to 10"),
        ({"kind": "number", "low": 2, "high": 1}, "not be above"),
    ],
)
def test_a_question_must_make_sense(office, team, question, why):
    with pytest.raises(ToolError, match=why):
        office.call(team[0], "forms_create_form", title="Zoo", questions=[{"text": "Q"} | question])


def test_publishing_tells_each_person_once_and_is_one_row(office, team):
    ann, bob, guest = *team[:2], office.staff("sales")[1]
    form = published(office, ann)
    assert office.call(guest, "forms_list_forms", status="open")["total"] == 0
    office.call(ann, "forms_publish", form_id=form, emails=[guest.email, bob.email])
    assert notices(office, bob) == notices(office, guest) == [f"{ann.name} asks you to fill in “Zoo trip”"]
    assert [
        f["id"] for f in office.call(guest, "forms_list_forms", role="invited", status="open")["items"]
    ] == [form]
    assert passes(office, added(forms.forms, status="open", audience=[*team, guest]))
    for tool in "forms_list_responses", "forms_get_summary", "forms_close", "forms_remind":
        with pytest.raises(ToolError, match="Only the form's owner"):
            office.call(bob, tool, form_id=form)


def test_a_person_has_one_response_which_can_be_changed_and_withdrawn(office, team):
    ann, bob = team[:2]
    form = published(office, ann)
    respond(office, bob, form, {1: "yes", 2: ["water", "Tea"], 3: "4", 4: 0, 5: "2026-07-01", 6: "Hi"})
    kept = {"1": "Yes", "2": ["Tea", "Water"], "3": 5, "4": 0, "5": "2026-07-01"}
    assert respond(office, bob, form, {3: 5, 6: ""}) == kept
    (listed,) = office.call(ann, "forms_list_responses", form_id=form)["items"]
    assert (listed["name"], listed["answers"]) == (bob.name, kept)
    office.call(bob, "forms_withdraw_response", form_id=form)
    assert office.call(ann, "forms_list_responses", form_id=form)["total"] == 0


@pytest.mark.parametrize(
    ("values", "why"),
    [
        ({1: " "}, "Question 1 .* needs an answer"),
        ({1: ["Yes", "No"]}, "one of: Yes; No"),
        ({2: ["Beer"]}, "any of: Tea"),
        ({3: 6}, "from 1 to 5"),
        ({3: 2.5}, "whole number"),
        ({4: "nan"}, "a number from 0"),
        ({5: "Friday"}, "a date"),
        ({7: "x"}, "no question 7"),
    ],
)
def test_a_wrong_answer_is_refused(office, team, values, why):
    with pytest.raises(ToolError, match=why):
        respond(office, team[1], published(office, team[0]), {1: "Yes"} | values)


def test_a_form_closes_by_hand_or_after_its_last_day(office, team):
    ann, bob = team[:2]
    form = published(office, ann)
    office.call(ann, "forms_close", form_id=form)
    with pytest.raises(ToolError, match="is closed"):
        respond(office, bob, form, {1: "Yes"})
    office.call(ann, "forms_publish", form_id=form)
    office.wait(timedelta(days=2))
    assert respond(office, bob, form, {1: "Yes"})
    office.wait(timedelta(days=1))
    with pytest.raises(ToolError, match="is closed"):
        respond(office, bob, form, {1: "No"})


def test_no_edit_spoils_the_answers_given(office, team):
    ann, bob = team[:2]
    own = {"form_id": published(office, ann)}
    respond(office, bob, own["form_id"], {1: "No"})
    for tool, arguments, why in [
        ("forms_remove_question", {"number": 6}, "responses already"),
        ("forms_add_question", {"question": QUESTIONS[5], "position": 1}, "only come last"),
        ("forms_replace_question", {"number": 1, "question": QUESTIONS[1]}, "answered 'No'"),
        ("forms_delete_draft", {}, "only be closed"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, tool, **own, **arguments)
    wider = QUESTIONS[0] | {"options": ["Yes", "Maybe", "No"]}
    office.call(ann, "forms_replace_question", **own, number=1, question=wider)
    assert respond(office, bob, own["form_id"], {1: "Maybe"}) == {"1": "Maybe"}


def test_results_are_summed_up_and_exported_as_text(office, team):
    ann, bob, cat = team[:3]
    own = {"form_id": published(office, ann)}
    respond(office, bob, own["form_id"], {1: "Yes", 2: ["Tea", "Juice"], 3: 4, 4: 0.1, 6: "=1+1"})
    respond(office, cat, own["form_id"], {1: "Yes", 2: "Tea", 3: 5, 4: 0.2})
    coming, drinks, keen, miles, *_ = office.call(ann, "forms_get_summary", **own)["questions"]
    assert (coming["counts"], drinks["counts"]) == ({"Yes": 2, "No": 0}, {"Tea": 2, "Juice": 1, "Water": 0})
    assert (keen["mean"], keen["counts"]["5"], miles["total"]) == (4.5, 1, 0.3)
    for path, note in ("out.xlsx", "=1+1"), ("out.csv", "'=1+1"):
        office.call(ann, "forms_export_responses", **own, path=path)
        (grid,) = documents.read(office.workspace.read(path), path, today=office.ctx.today).grids
        assert [grid.cell(at).value for at in ("A2", "E1", "E2", "I2")] == [
            bob.name,
            "Drinks",
            "Tea; Juice",
            note,
        ]


def test_only_the_silent_are_reminded_and_once_a_day(office, team):
    ann, bob, cat, *rest = team
    own = {"form_id": published(office, ann)}
    respond(office, bob, own["form_id"], {1: "No"})
    silent = [person["email"] for person in office.call(ann, "forms_list_unanswered", **own)["items"]]
    assert silent == [person.email for person in (ann, cat, *rest)]
    office.call(ann, "forms_remind", **own, emails=[cat.email])
    office.call(ann, "forms_remind", **own)
    assert [len(notices(office, person)) for person in (ann, bob, cat, rest[0])] == [0, 1, 2, 2]
    with pytest.raises(ToolError, match="reminded today"):
        office.call(ann, "forms_remind", **own)


def test_an_anonymous_form_gives_no_name_away(office, team):
    ann, bob, cat = team[:3]
    own = {"form_id": published(office, ann, anonymous=True)}
    respond(office, bob, own["form_id"], {1: "No"})
    office.call(ann, "forms_export_responses", **own, path="out.csv")
    assert office.workspace.read("out.csv").decode().splitlines()[1] == "No,,,,,"
    listed = office.call(ann, "forms_list_responses", **own)["items"]
    assert listed == [{"respondent": None, "name": None, "time": None, "answers": {"1": "No"}}]
    for tool, arguments in [
        ("forms_list_unanswered", {}),
        ("forms_list_responses", {"respondent": bob.email}),
        ("forms_remind", {"emails": [bob.email]}),
        ("forms_update_form", {"anonymous": False}),
    ]:
        with pytest.raises(ToolError, match="anonymous"):
            office.call(ann, tool, **own, **arguments)
    office.call(ann, "forms_remind", **own)
    assert [len(notices(office, person)) for person in (bob, cat)] == [1, 2]


def test_a_scenario_plants_a_past_form_without_notices(office, team):
    ann, bob = team[:2]
    then = office.ctx.as_user(ann.email).at(office.ctx.now - timedelta(days=30))
    form = forms.create_form(then, "Zoo trip", [forms.Question(**question) for question in QUESTIONS])
    forms.open_form(then, form.id, [bob.email], then.today)
    forms.record_response(then.as_user(bob.email), form.id, {1: "Yes", 5: then.today})
    seen = office.call(bob, "forms_get_form", form_id=form.id)
    assert (seen["status"], seen["your_answers"]["5"], notices(office, bob)) == ("closed", "2026-05-11", [])


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_the_history_holds_only_what_the_forms_would_accept(office):
    db = office.ctx.db
    past = {form["id"]: form for form in db.all(forms.forms.where())}
    for response in db.all(forms.responses.where()):
        form = past[response["form_id"]]
        assert response["respondent"] in form["audience"] and "1" in response["answers"]
        assert form["created_at"].date() <= response["time"].date() <= form["closes_on"] < office.ctx.today
        for number, answer in response["answers"].items():
            assert accepted(form["questions"][int(number) - 1], 0, answer) == answer
    assert len({form["title"] for form in past.values()}) == len(past) > 50
