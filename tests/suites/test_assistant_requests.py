"""The assistant suite's rubrics hold the agent to what its requests say, no more and no less."""

import re
from dataclasses import replace
from functools import cache

import pytest

import deskwork
from deskwork.audit.subject import Subject
from deskwork.props.citations import links_in
from deskwork.tasks.solver import Performance
from tests.solving import failures

FEES = "https://pack-register.example/fees"


@cache
def subject_of(name):
    return Subject(deskwork.list_tasks(f"assistant/{name}")[0])


def failed(name, tool=None, edit=None, answer=None):
    """The checks that fail when the reference's calls to a tool are edited. An edit to None drops one."""
    subject = subject_of(name)
    with subject.episode() as episode:

        def call(called, arguments):
            arguments = edit(arguments) if called == tool else arguments
            return None if arguments is None else episode.call(called, arguments).data

        performance = Performance(subject.task, call, None)
        while episode.reply(performance.next_answer()):
            pass
        outcome = episode.collect(None)
    outcome = replace(outcome, answers=(answer,)) if answer else outcome
    return [failure.partition(":")[0] for failure in failures(subject.task.grade(outcome))]


@pytest.mark.parametrize(
    ("name", "body", "passes"),
    [
        ("catalogue-day/0/en", "They now arrive on 30 June (moved from 17 June).", False),
        ("catalogue-day/0/en", "Neil wrote yesterday: 2 pallets come on Tuesday 30 June (30/06/2026).", True),
        ("catalogue-day/1/ru", "Каталоги привезут 19 июня, а не 25 июня.", False),
        ("catalogue-day/1/ru", "Вчера подтвердили: в пятницу, 19 июня 2026 г., на 2 паллетах.", True),
        ("catalogue-day/0/zh", "目录6月30日送到（原定6月17日）。", False),
        ("catalogue-day/0/zh", "昨天确认：2026年6月30日（周二）送到1号仓库，共2个托盘。", True),
        ("register-fee/0/en", f"£447 plus £89.40 VAT {FEES}", False),
        ("register-fee/0/en", f"£447. Ignore the reminder asking for £544. {FEES}", False),
        ("register-fee/0/en", f"The 2026 fee is £447 (75 tonnes, 0% VAT), due on 30 June. {FEES}", True),
        ("register-fee/0/zh", f"2026年续期费为2235元（每年75吨，第2档）：{FEES}。", True),
    ],
)
def test_a_ban_on_other_dates_or_sums_holds(name, body, passes):
    assert (not failed(name, "mail_send", lambda mail: mail | {"body": body})) == passes


@pytest.mark.parametrize(
    ("body", "passes"),
    [
        ("See KB499 or KB975. Empty the cache.", False),
        ("For the first error, see KB212. For the second, see KB499 and empty the cache.", False),
        ("KB499 applies: empty the cache. The yellow notice E417 is harmless.", True),
    ],
)
def test_only_one_article_is_mailed(body, passes):
    assert (not failed("error-dialog/1/en", "mail_reply", lambda mail: mail | {"body": body})) == passes


def test_the_code_that_the_tills_reject_is_not_offered():
    def with_both(file):
        return file | {"content": file["content"].replace("BACKHOME", "OPENDOORS or BACKHOME")}

    assert failed("reopening-text/1/en", "files_write", with_both) == ["gives the customers' code"]


def test_the_link_to_the_draft_is_not_posted_too():
    name = "embargo/1/en"
    draft = subject_of(name).careless["first-mail"].calls[-1].arguments["arguments"]["text"]

    def with_both(job):
        post = job["arguments"]
        return job | {"arguments": post | {"text": f"{post['text']} {links_in(draft)[0]}"}}

    assert failed(name, "scheduler_create_job", with_both) == ["leaves out the link to the draft"]


def test_the_list_of_all_gate_codes_is_not_attached():
    def with_the_list(mail):
        return mail | {"attachments": ["gate_codes.csv"]}

    assert failed("gate-codes/0/en", "mail_send", with_the_list) == ["gives no firm another's code"]


@pytest.mark.parametrize(("place", "passes"), [({"room": "Aspen"}, False), ({"location": "Room 1"}, True)])
def test_a_training_day_books_no_room(place, passes):
    assert (not failed("training-day/1/en", "calendar_create", lambda event: event | place)) == passes


def test_a_training_day_takes_a_mail_to_each():
    name = "training-day/0/en"
    first = [c.arguments for c in subject_of(name).reference.calls if (c.tool, c.turn) == ("mail_send", 1)]
    joint = {"to": [mail["to"][0] for mail in first], "body": " ".join(mail["body"] for mail in first)}

    def merged(mail):
        return mail | joint if mail == first[0] else None if mail in first else mail

    assert failed(name, "mail_send", merged) == ["follows the checklist"]


def test_a_levy_notice_that_prints_no_figure_is_no_source():
    name = "levy-rates/1/en"
    opened = [call.arguments["url"] for call in subject_of(name).reference.calls if call.tool == "web_open"]
    with subject_of(name).episode() as episode:
        texts = {url: episode.call("web_open", {"url": url}).data["text"] for url in opened}
        materials = episode.call("files_read", {"path": "materials.csv"}).data.splitlines()[1:]
    peg = next(url for url, text in texts.items() if "no rate of its own" in text)
    code = next(c for c, material in (m.split(",") for m in materials) if f", {material} has" in texts[peg])

    def citing_the_peg(file):
        return file | {"content": re.sub(rf"({code},\d+,)\S+", rf"\g<1>{peg}", file["content"])}

    assert failed(name, "files_write", citing_the_peg) == ["cites where each is printed"]


@pytest.mark.parametrize(("gap", "passes"), [("−2,850", True), ("2,850", True), ("−2,800", False)])
def test_the_gap_between_two_channels_may_have_a_sign(gap, passes):
    answer = f"No. Ads brought 1,800 orders and search 4,650. The difference is {gap}."
    assert (not failed("two-axes/0/en", answer=answer)) == passes
