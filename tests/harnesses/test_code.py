import pytest

import deskwork
from deskwork.config.content import Picture
from deskwork.harnesses.code import CodeHarness
from tests.harnesses.stepping import DRAW, replay, stepping
from tests.model_server import Say, in_turn
from tests.runs.conftest import clean_folder as clean_folder
from tests.runs.serving import QUICK, gives_up, models
from tests.solving import VARIED

OFFERED = ["api_docs", "python_run", "shell_run"]


@pytest.fixture
def agent():
    with stepping(CodeHarness()) as stepper:
        yield stepper


def as_code(tool, arguments):
    code = f"apis.{tool.replace('_', '.', 1)}(**{arguments!r})"
    return [(tool, arguments) if tool in OFFERED else ("python_run", {"code": code})]


def test_the_reference_passes_varied_scenarios_as_code_with_all_apps():
    results, requests = replay("code", as_code, *VARIED, all_apps=True)
    assert {r.task: (r.status, r.passed, r.digest) for r in results} == {
        task.id: ("finished", True, task.provenance.digest) for task in deskwork.list_tasks(*VARIED, seeds=1)
    }
    assert all(seen.tool_names == OFFERED for seen in requests)


def test_variables_and_output_outlast_an_exception(agent):
    failed = agent.call("python_run", code="x = 41\nprint('so far')\napis.mail.read(mail_id=10**9)").text
    assert failed.startswith("so far\n") and "ToolError" in failed
    assert agent.call("python_run", code="x + 1").text.strip() == "42"


def test_the_docs_list_an_app_and_give_a_function_in_full(agent):
    assert "wiki" in agent.loop.toolbox.tools[0].description
    listed = agent.call("api_docs", query="Wiki").text.splitlines()
    assert len(listed) > 10 and all(line.startswith("apis.wiki.") for line in listed)
    page = agent.call("api_docs", query="apis.mail.search").text
    assert page.count("Arguments:") == 1 and '"query"' in page and '"next_page"' in page
    assert "apis.calendar.free_busy" in agent.call("api_docs", query="when are people free").text


@pytest.mark.parametrize("arguments", [{"query": "почта"}, {"query": '"*( ^'}, {"query": ""}, {"q": "mail"}])
def test_a_search_that_cannot_be_answered_is_refused(agent, arguments):
    assert agent.call("api_docs", **arguments).is_error


def test_an_app_is_reached_only_through_code(agent):
    refused = agent.call("clock_now")
    assert refused.is_error and "apis.clock.now(...)" in refused.text
    assert agent.desk.environment.collect(None).calls == ()


def test_a_picture_that_code_asks_for_reaches_the_model():
    look = Say(calls=[("python_run", {"code": f"{DRAW}\nseen = apis.files.read(path='dot.png')"})])
    with models(in_turn(look, Say("Green.")), "m") as server:
        deskwork.run(QUICK, seeds=0, models="m", harnesses="code", out="out")
    assert [seen.pictures for seen in server.requests] == [0, 1]


def test_pictures_are_few_and_shown_once(agent):
    many = agent.call("python_run", code=f"{DRAW}\nfor _ in range(20): apis.files.read(path='dot.png')")
    assert sum(isinstance(part, Picture) for part in many.content) == 8 and "first 8" in many.text
    assert agent.call("python_run", code="1").content == ("1\n",)


def test_all_apps_widens_an_episode_alike_for_every_task():
    first, second = deskwork.list_tasks("errands", seeds=0)[:2]
    with deskwork.Episode(first, all_apps=True) as wide, deskwork.Episode(first) as narrow:
        assert wide.call("wiki_list_spaces") and wide.task.provenance == first.provenance
        assert wide.tools == second.with_all_apps().tools
        with pytest.raises(deskwork.ToolError):
            narrow.call("wiki_list_spaces")


def test_all_apps_refuses_too_many_tools_and_a_run_made_without_it():
    run = {"seeds": 0, "models": "m", "out": "out"}
    with models(gives_up, "m") as server:
        with pytest.raises(deskwork.UsageError, match=r"--harness tools.* takes 128"):
            deskwork.run(QUICK, harnesses=["code", "tools"], all_apps=True, **run)
        assert not server.probes
        deskwork.run(QUICK, harnesses="code", **run)
        with pytest.raises(deskwork.UsageError, match="--all-apps was unset"):
            deskwork.run(QUICK, harnesses="search", all_apps=True, **run)
