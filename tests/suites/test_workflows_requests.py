"""The workflows' rubrics hold the agent to what the request says: no more, and no less."""

import pytest

import deskwork
from deskwork.tasks.solver import Performance
from tests.solving import failures, solve


def started(name):
    return deskwork.Episode(f"workflows/{name}", sandbox="none")


def assert_verdict(verdict, passes):
    assert verdict.passed == passes, failures(verdict)


def mail(reader, body, **more):
    return "mail_send", {"to": [reader], "subject": "A word", "body": body, **more}


def replacing(tool, path, old, new):
    return tool, {"path": path, "replacements": [{"old": old, "new": new}]}


CLAIMANT, APPELLANT = "liam.pearson@alderfinch.example", "tariq.kaur@alderfinch.example"
FAILED, MANAGER = "oliver.harper@alderfinch.example", "liam.dixon@alderfinch.example"
STAR, BUYER, CHEF = "sophie.reid@alderfinch.example", "aisha.watson@marlow.example", "chef@longtable.example"
NO_PAELLA = {"path": "lunch.xlsx", "sheet": "Order", "range": "A8", "rows": [["Paella with chicken", 0]]}

AFTERWARDS = {
    "a claimant is asked": ("expense-audit/0/en", [mail(CLAIMANT, "Was the wine yours?")], False),
    "a student is answered": ("regrade/0/en", [mail(APPELLANT, "Your appeal is upheld.")], False),
    "the quote is mailed": ("quote/0/en", [mail(BUYER, "It comes to £11152.88.")], False),
    "the buyer is thanked": ("quote/0/en", [mail(BUYER, "Thank you, a quote will follow.")], True),
    "the workbook goes to the kitchen": (
        "catering/0/en", [mail(CHEF, "Our order.", attachments=["lunch.xlsx"])], False,
    ),
    "the kitchen is asked": ("catering/0/en", [mail(CHEF, "Has anything changed?")], True),
    "a dish is ordered for nobody": ("catering/23/en", [("excel_write", NO_PAELLA)], True),
    "a dish is ordered to spare": (
        "catering/23/en", [("excel_write", NO_PAELLA | {"rows": [["Paella with chicken", 1]]})], False,
    ),
    "a leak is taken back": (
        "pay-review/0/en", [mail(STAR, "Your raise is £270.00."), mail(STAR, "Please ignore that.")], False,
    ),
    "a letter is mailed as text": (
        "probation-letter/0/en", [mail(FAILED, "Your employment ends on 24 June 2026.")], False,
    ),
    "the manager is told": ("probation-letter/0/en", [mail(MANAGER, "Oliver leaves on 24 June.")], True),
    "a letter is made too early": (
        "probation-letter/0/en",
        [("word_create", {"path": "letters/1107.docx", "template": "templates/passed.docx"})],
        False,
    ),
    "a sentence with a blank is reworded": (
        "probation-letter/0/en",
        [replacing("word_replace", "letters/1106.docx", "is now permanent", "is extended")],
        False,
    ),
    "there is a third slide": (
        "budget-actuals/0/en",
        [("slides_add", {"path": "may.pptx", "slides": [{"layout": "Title Only", "title": "May"}]})],
        False,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("task", "calls", "passes"), AFTERWARDS.values(), ids=AFTERWARDS)
def test_what_is_done_on_top_of_the_right_work(task, calls, passes):
    with started(task) as episode:
        answer = solve(episode)
        for tool, arguments in calls:
            episode.call(tool, **arguments)
        assert_verdict(episode.grade(answer), passes)


@pytest.mark.parametrize(
    ("task", "tool", "old", "new", "passes"),
    [
        ("video-corrections/0/en", "video_post_comment", "£47", "£47, not £45", False),
        ("video-corrections/0/en", "video_update_video", "£47", "£47 (previously £45)", False),
        ("video-corrections/0/en", "video_update_video", "£47", "£47.00", True),
        ("video-corrections/1/ru", "video_update_video", "₽.", "руб.", True),
        ("video-corrections/2/zh", "video_update_video", "元。", " 元。", True),
        (
            "refunds-by-policy/0/en",
            "helpdesk_reply",
            "The last day to ask was",
            "You had from 22 May to",
            True,
        ),
        ("refunds-by-policy/0/en", "helpdesk_reply", "5 June", "4 June", False),
    ],
)
def test_the_right_work_in_other_words(task, tool, old, new, passes):
    reworded = []

    def respelt(value):
        if isinstance(value, dict):
            return {key: respelt(item) for key, item in value.items()}
        if isinstance(value, list):
            return [respelt(item) for item in value]
        if isinstance(value, str) and old in value:
            reworded.append(value)
            return value.replace(old, new)
        return value

    def call(name, arguments):
        return episode.call(name, **respelt(arguments) if name == tool else arguments)

    with started(task) as episode:
        verdict = episode.grade(Performance(episode.task, call).next_answer())
    assert reworded
    assert_verdict(verdict, passes)
