import pytest

import deskwork
from deskwork.harnesses.search import MAX_TOOLS, SearchHarness
from tests.harnesses.stepping import DRAW, replay, stepping
from tests.model_server import Say, in_turn
from tests.runs.conftest import clean_folder as clean_folder
from tests.runs.serving import QUICK, models
from tests.solving import VARIED


@pytest.fixture
def agent():
    with stepping(SearchHarness()) as stepper:
        yield stepper


def found_first(tool, arguments):
    return [("tools_find", {"query": tool}), (tool, arguments)]


def test_the_reference_passes_varied_scenarios_with_all_apps_and_room_for_few_tools():
    results, requests = replay("search", found_first, *VARIED, settings="max_tools = 6", all_apps=True)
    assert {r.task: (r.status, r.passed) for r in results} == {
        task.id: ("finished", True) for task in deskwork.list_tasks(*VARIED, seeds=1)
    }
    assert max(len(seen.tool_names) for seen in requests) == 6


def test_a_tool_can_be_called_once_it_is_found(agent):
    assert "clock_now" in agent.call("tools_find", query="clock").text
    assert agent.offered == ["tools_find"] and agent.call("clock_now").is_error
    agent.call("tools_find", query="clock_now")
    assert agent.offered == ["tools_find", "clock_now"] and not agent.call("clock_now").is_error


@pytest.mark.parametrize(
    ("query", "tool"),
    [
        ("send an email", "mail_send"),
        ("approving leave", "hr_approve_leave"),
        ("add a chart to a spreadsheet", "excel_add_chart"),
        ("run python code", "python_run"),
        ("pay_send and meeting rooms", "pay_send"),
    ],
)
def test_words_find_a_tool(agent, query, tool):
    agent.call("tools_find", query=query)
    assert tool in agent.offered


def test_the_list_only_grows_at_its_end_until_it_is_full(agent):
    reordered = 0
    for tool in agent.desk.tools:
        before = agent.offered
        agent.call("tools_find", query=tool.name)
        assert agent.offered[-1] == tool.name and len(agent.offered) <= MAX_TOOLS
        reordered += agent.offered[:-1] != before
    assert 0 < reordered <= len(agent.desk.tools) // (MAX_TOOLS // 2)


def test_room_is_made_by_taking_away_the_tools_unused_for_longest():
    with stepping(SearchHarness(), max_tools=5) as agent:
        agent.call("tools_find", query="clock_now, mail_send, pay_send, files_list")
        agent.call("clock_now")
        told = agent.call("tools_find", query="wiki_search").text
        assert agent.offered == ["tools_find", "clock_now", "wiki_search"] and "pay_send" in told


def test_a_picture_reaches_the_model():
    calls = [*found_first("python_run", {"code": DRAW}), *found_first("files_read", {"path": "dot.png"})]
    with models(in_turn(Say(calls=calls), Say("Green.")), "m") as server:
        deskwork.run(QUICK, seeds=0, models="m", harnesses="search", out="out")
    assert [seen.pictures for seen in server.requests] == [0, 1]
