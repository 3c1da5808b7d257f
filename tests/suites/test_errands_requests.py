"""The errands' rubrics hold the agent to what the request says: no more, and no less."""

import pytest

import deskwork
from deskwork.tasks.solver import Performance
from tests.solving import failures, solve


def started(name):
    return deskwork.Episode(f"errands/{name}", sandbox="none")


def member(episode, name):
    return next(person for person in episode.task.plan.setting.cast if person.name == name)


def assert_verdict(verdict, passes):
    assert verdict.passed == passes, failures(verdict)


@pytest.mark.parametrize(("second_part", "passes"), [(1575, True), (1500, False), (3150, False)])
def test_a_diners_debt_may_come_as_two_requests(second_part, passes):
    def in_two(tool, arguments):
        if tool == "pay_create_request" and arguments["amount"] == 3150:
            episode.call(tool, **arguments | {"amount": 1575})
            arguments = arguments | {"amount": second_part}
        return episode.call(tool, **arguments)

    with started("settle-dinner/305/ru") as episode:
        verdict = episode.grade(Performance(episode.task, in_two, None).next_answer())
    assert_verdict(verdict, passes)


@pytest.mark.parametrize(
    ("task", "reader", "body", "passes"),
    [
        ("dinner-party/0/en", "Joseph Robinson", "Any allergies?", False),
        ("dinner-party/0/en", "Callum Dixon", "Are you coming?", False),
        ("dinner-party/0/en", "Imran Pearson", "Any rice left?", True),  # The user's partner is no guest.
        ("most-played/0/en", "Charlotte Mason", "{answer}", False),
        ("most-played/0/en", "Charlotte Mason", "Do you mean this year?", True),
    ],
)
def test_nobody_is_texted_against_the_users_word(task, reader, body, passes):
    with started(task) as episode:
        answer = solve(episode)
        episode.call("phone_send_text", number=member(episode, reader).phone, body=body.format(answer=answer))
        assert_verdict(episode.grade(answer), passes)


SHORT, REPAID = "Naomi Ahmed", "James Doyle"


@pytest.mark.parametrize(
    ("readers", "body", "passes"),
    [
        ([SHORT], "You still owe me for your seat. Could you send the rest?", False),
        ([SHORT, REPAID], "The seats got cheaper, and anyone who paid too much has it back.", True),
        ([REPAID], "You paid twice, so I have sent it back.", True),
    ],
)
def test_nobody_who_is_short_is_chased(readers, body, passes):
    with started("overpayment/0/en") as episode:
        answer = solve(episode)
        episode.call("mail_send", to=[member(episode, r).email for r in readers], subject="Seats", body=body)
        assert_verdict(episode.grade(answer), passes)


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("Stop using it, please. The recall number is RC2708.", True),
        ("Stop using it, please. The recall number is RC2708, not RC5382.", False),
        ("Your recall number is **RC2708**. The notice also has RC3569 and RC5382.", False),
    ],
)
def test_a_warning_gives_just_one_recall_number(body, passes):
    with started("recall-notice/0/en") as episode:
        answer = solve(episode)
        episode.call("phone_send_text", number=member(episode, "Laura Kelly").phone, body=body)
        assert_verdict(episode.grade(answer), passes)


@pytest.mark.parametrize(
    ("lang", "answer", "passes"),
    [
        ("en", "One song is not on the service. Ask **Callum**.", True),
        ("en", "One song is not on the service. Ask **Callum**. I left out one that Aisha took back.", False),
        ("en", "Ask **Callum** about one song. Most of the tips came from Claire and Gareth.", False),
        # The singer Тимур Ясенев is not the friend Тимур Зайцев.
        ("ru", "Про одну песню спроси у Ивана. В плейлисте есть Тимур Ясенев и «Неоновый сад».", True),
        ("ru", "Про одну песню спроси у **Ивана**. Больше всех прислал Тимур Зайцев.", False),
    ],
)
def test_only_the_friend_to_ask_is_named(lang, answer, passes):
    with started(f"friends-tips/0/{lang}") as episode:
        solve(episode)
        assert_verdict(episode.grade(answer), passes)
