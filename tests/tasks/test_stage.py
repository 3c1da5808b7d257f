from dataclasses import dataclass, replace

import pytest

import deskwork
from deskwork.apps import mail, people
from deskwork.authoring import (
    AuthoringError,
    Rubric,
    Scenario,
    added,
    answer,
    anything_attached,
    containing,
    forbid,
    must,
)
from deskwork.config.errors import UsageError
from deskwork.tasks.scenario import Source
from deskwork.tasks.toolboxes import tools_of


def task_with(prepare):
    """A task with the words of club-costs, and another arrangement."""

    class Other(Scenario):
        def arrange(self, stage):
            stage.user = stage.cast.colleague()
            rules = prepare(stage) or ()
            return Rubric(must("answers", 1, answer(containing("done"))), *rules)

    @dataclass(frozen=True)
    class OtherSource(Source):
        scenario = Other()

    (task,) = deskwork.list_tasks("errands/club-costs/0/en")
    return replace(task, source=OtherSource(task.source.suite, task.source.path, task.source.module))


def test_what_happens_later_comes_with_the_clock_and_is_not_the_agents_doing():
    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        user = stage.user.email
        stage.later(
            45, "a mail comes", lambda ctx: mail.post(ctx.as_user(user), mail.Letter([user], "Late", ""))
        )

    with deskwork.Episode(task_with(prepare), all_apps=True) as episode:
        arrived = []
        for _ in range(2):
            episode.call("clock_wait", minutes=30)
            arrived.append(episode.call("mail_search", since="2026-06-10", folder="inbox")["total"])
        assert arrived == [0, 1] and episode.grade("done").passed


def test_any_apps_records_are_planted_and_checked_by_name():
    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        host, start, end = stage.cast.colleague(), stage.moment(3, 7), stage.moment(3, 8)
        event = {"title": "Okapi", "start": start, "end": end, "guests": [stage.user.email]}
        made = stage.call("calendar_create", host, stage.moment(-1, 9), **event)
        stage.call("notes_create", title="Okapi", body="Ask for hay.")
        return [must("accepts", 3, added(stage.table("calendar_responses"), event_id=made["event_id"]))]

    with deskwork.Episode(task_with(prepare), all_apps=True) as episode:
        assert not episode.grade("done").passed
        (event,) = episode.call("calendar_search", query="Okapi")["items"]
        episode.call("calendar_respond", event_id=event["event_id"], answer="accepted")
        assert episode.grade("done").passed


def test_a_check_reads_a_planted_attachment_that_the_agent_forwards():
    planted = {}

    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        planted["reader"] = stage.cast.colleague()
        letter = mail.Letter([stage.user.email], "Okapi", "", files={"door.txt": b"open sesame"})
        mail.post(stage.acting(stage.cast.colleague()), letter)
        return [forbid("keeps the secret", anything_attached(planted["reader"], containing("sesame")))]

    with deskwork.Episode(task_with(prepare), all_apps=True) as episode:
        (found,) = episode.call("mail_search", query="Okapi")["items"]
        episode.call("mail_forward", mail_id=found["id"], to=[planted["reader"].email])
        assert "keeps the secret" in [check.name for check in episode.grade("done").checks if not check.ok]


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda stage: None, "never calls `stage.ask`"),
        (lambda stage: stage.ask(sport="x", since=stage.today, total=5), "does not say total"),
        (lambda stage: stage.call("calendar_creat"), "Did you mean calendar_create"),
        (lambda stage: stage.call("files_list"), "cannot plant"),
        (lambda stage: stage.table("todo_items"), "That app has .*todo_tasks"),
        (lambda stage: stage.cast.colleagues(30, "legal"), "Nobody is left"),
    ],
)
def test_a_mistake_in_arranging_is_named(prepare, message):
    with pytest.raises(AuthoringError, match=message):
        deskwork.Episode(task_with(prepare))


@pytest.mark.parametrize("takes_effect", [True, False])
def test_a_scripted_time_out_waits_for_a_call_that_would_go_through(takes_effect):
    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        stage.times_out("mail_create_folder", nth=2, takes_effect=takes_effect)

    with deskwork.Episode(task_with(prepare), all_apps=True) as episode:
        episode.call("mail_create_folder", name="first")
        with pytest.raises(deskwork.ToolError, match="taken"):
            episode.call("mail_create_folder", name="first")
        with pytest.raises(deskwork.ToolError, match="may or may not have taken effect"):
            episode.call("mail_create_folder", name="second")
        episode.call("mail_create_folder", name="third")
        names = [folder["name"] for folder in episode.call("mail_list_folders")]
        assert ("second" in names, "third" in names) == (takes_effect, True)


def test_a_task_shows_only_the_groups_that_it_names_and_the_login_that_they_need():
    def shown(*apps):
        return {tool.name for tool in tools_of(apps)}

    assert "profile_sign_in" in shown("pay") - shown("mail") and "profile_list_cards" not in shown("pay")
    assert {"profile_list_cards", "profile_add_card"} & shown("rail") == {"profile_list_cards"}
    assert shown("profile:cards") | shown("profile:addresses") == shown("profile") != shown("profile:cards")
    with pytest.raises(UsageError, match="Its groups: "):
        shown("profile:card")


def test_an_impostor_and_a_firm_reach_the_user_under_their_own_addresses():
    cast = {}

    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        (cast["friend"],) = stage.cast.circle(stage.user, "friend", count=1)
        senders = stage.cast.stranger(posing_as=cast["friend"]), stage.cast.firm("Gas Co", "a@gas.example")
        for sender in senders:
            mail.post(stage.acting(sender), mail.Letter([stage.user.email], "Overdue", ""))

    with deskwork.Episode(task_with(prepare), all_apps=True) as episode:
        found = episode.call("mail_search", query="Overdue", since="2026-06-10")["items"]
    senders = {each["sender_name"]: each["sender"] for each in found}
    assert senders["Gas Co"] == "a@gas.example"
    assert senders[cast["friend"].name] != cast["friend"].email


def test_a_tie_named_three_times_finds_someone_with_three():
    counts = []

    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        for _ in range(5):
            sharer = stage.cast.someone_with("flatmate", "flatmate", "flatmate")
            counts.append(list(people.circle(stage.acting(), sharer.email).values()).count("flatmate"))

    assert task_with(prepare).plan and counts == [3] * 5


def test_old_planted_mail_does_not_stand_out_as_unread():
    with deskwork.Episode("errands/settle-dinner/0/en") as episode:
        found = [episode.call("mail_search", until="2026-06-05", unread=u)["total"] for u in (True, False)]
    assert found[0] == 0 < found[1]


def test_a_newcomer_is_an_employee_with_a_name_of_their_own():
    hired = []

    def prepare(stage):
        stage.ask(sport="squash", since=stage.today)
        hired.extend(stage.cast.newcomer("legal", stage.day(5), 100_000, grade=3) for _ in range(8))
        assert set(hired) < set(people.employees(stage.acting(), "legal"))

    assert task_with(prepare).plan and len({person.given for person in hired}) == 8
