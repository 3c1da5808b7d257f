from collections import Counter

import pytest

import deskwork
from deskwork.config.errors import UsageError

TASK = "errands/settle-dinner/0/en"


def attempt(episode, tool, **arguments):
    try:
        episode.call(tool, **arguments)
    except deskwork.ToolError as error:
        return str(error)
    return "done"


def drafts_saved(episode):
    while True:
        try:
            return episode.call("mail_search", query="zebra", folder="drafts")["total"]
        except deskwork.ToolError:
            continue


def save_drafts(episode, count):
    return [attempt(episode, "mail_create_draft", subject=f"zebra {number}") for number in range(count)]


def test_faults_come_at_their_rate_and_some_time_outs_take_effect():
    with deskwork.Episode(TASK, faults=0.3) as episode:
        ends = Counter(end.split()[0] for end in save_drafts(episode, 300))
        done, limited, timed_out = ends["done"], ends["Too"], ends["mail_create_draft"]
        assert done + limited + timed_out == 300 and 185 < done < 235 and limited > 15
        assert done + 15 < drafts_saved(episode) < done + timed_out - 15


def test_the_same_calls_meet_the_same_faults_whatever_else_is_called_and_after_a_restore():
    with deskwork.Episode(TASK, faults=0.5) as first, deskwork.Episode(TASK, faults=0.5) as second:
        expected = save_drafts(first, 20)
        drafts_saved(second)
        assert save_drafts(second, 10) == expected[:10]
        saved = second.snapshot()
        save_drafts(second, 3)
        second.restore(saved)
        assert save_drafts(second, 10) == expected[10:] and len(set(expected)) == 3


def test_the_users_own_computer_never_fails():
    with deskwork.Episode(TASK, faults=0.9) as episode:
        assert {attempt(episode, tool) for tool in ["clock_now", "files_list"] * 10} == {"done"}


@pytest.mark.parametrize("rate", [-0.1, 1, 30, float("nan")])
def test_a_rate_that_is_no_share_is_refused(rate):
    with pytest.raises(UsageError, match=r"from 0 to 0\.9"):
        deskwork.Episode(TASK, faults=rate)


def test_the_reference_copes_and_a_run_does_not_mix_rates(tmp_path):
    deskwork.run(TASK, harnesses=["reference"], out=tmp_path, faults=0.5)
    (result,) = deskwork.load(tmp_path)
    assert result.passed and "timed out" in (tmp_path / result.path / "trajectory.json").read_text()
    with pytest.raises(UsageError, match=r"--faults was 0\.5"):
        deskwork.run(TASK, harnesses=["reference"], out=tmp_path)
