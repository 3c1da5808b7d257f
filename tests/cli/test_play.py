import io

import pytest

from tests.harnesses.stepping import reference_conversations
from tests.runs.serving import QUICK

TASK = f"{QUICK}/1/en"


@pytest.fixture
def play(cli, monkeypatch):
    def run(typed, task=TASK, *options):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("play", task, *options)

    return run


def typed_out(say):
    if not say.calls:
        return "/answer " + say.text.replace("\n", "\\\n")
    ((tool, arguments),) = say.calls
    return f"result = apis.{tool.replace('_', '.', 1)}(**{arguments!r})"


@pytest.mark.parametrize("scenario", [QUICK, "assistant/out-of-office", "assistant/mentoring"])
def test_the_reference_passes_when_it_is_piped_in(play, scenario):
    conversations = reference_conversations([scenario], lambda *call: [call])
    typed = "\n".join(typed_out(say) for steps in conversations.values() for say in steps)
    status, out, _ = play(f"{typed}\nprint('too', 'late')", f"{scenario}/1/en")
    assert status == 0 and out.splitlines()[-1].startswith("Passed, with a score of 1.00, in ")
    assert all(first in out for first in conversations) and "too late" not in out


def test_a_piped_script_needs_no_empty_lines_and_may_have_them(play):
    script = """
import functools
@functools.cache
def double(n):
    twice = 2 * n

    return twice
if double(2) == 5:
    print('wrong')
else:
    print('right')
text = '''
/quit
'''
1 / 0
def (
len(text)
for n in (
1, 2):
    print(double(n))"""
    out = play(script)[1]
    assert "\nright\n" in out and "ZeroDivisionError" in out and "SyntaxError" in out
    assert "\n7\n2\n4\n" in out


def test_leaving_grades_the_work_as_it_stands(play):
    typed = "/docs wiki_search\n/docs почта\n/what\nexit()\nprint('too', 'late')"
    status, out, err = play(typed, TASK, "--all-apps")
    assert "apis.wiki.search" in out and "Nothing matches" in out and err.count("/answer TEXT") == 2
    assert status == 0 and "FAILED" in out and "Not passed" in out and "too late" not in out


@pytest.mark.parametrize("arguments", [["errands/absent/0/en"], [TASK, "--sandbox", "absent"]])
def test_a_wrong_call_is_refused(play, arguments):
    status, out, err = play("", *arguments)
    assert (status, out) == (2, "") and "absent" in err
