"""The Office libraries share their parsers among threads. Unprepared ones crash Python, so they run apart."""

import subprocess
import sys

import pytest

PARSING_AT_ONCE = """
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
import deskwork, docx, pptx
from deskwork.grading.outcome import Outcome

parsers, both = (docx.oxml.parse_xml, pptx.oxml.parse_xml), Barrier(2, timeout=120)
for parse in parsers:
    parse("<first/>")
episodes = [deskwork.Episode("errands/settle-dinner/0/en") for _ in parsers]

def work(number):
    ENTRY
    both.wait()
    for turn in range(60):
        tags = [f"t{number}_{turn}_{each}" for each in range(2000)]
        root = parsers[number]("<r>" + "".join(f"<{tag}></{tag}>" for tag in tags) + "</r>")
        assert [child.tag for child in root] == tags
    return "sound"

print(*ThreadPoolExecutor(2).map(work, range(2)))
"""


@pytest.mark.parametrize(
    "entry",
    [
        "deskwork.Episode(f'errands/settle-dinner/{number + 1}/en').close()",
        "episodes[number].call('clock_now')",
        "episodes[number].task.grade(Outcome())",
    ],
    ids=["built a task", "called a tool", "graded"],
)
def test_threads_that_have_worked_on_episodes_can_parse_at_once(entry):
    code = PARSING_AT_ONCE.replace("ENTRY", entry)
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300)
    assert (ran.returncode, ran.stdout) == (0, "sound sound\n"), ran.stderr
