import sys
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from deskwork.sandbox import Output


def test_variables_last_and_the_last_expression_is_shown(sandbox):
    assert sandbox.python("word = 'Привет, 世界'") == Output("", True)
    assert sandbox.python("1\nword") == Output("'Привет, 世界'\n", True)


def test_output_keeps_its_order_and_survives_an_error(sandbox):
    output = sandbox.python("import os, sys\nprint(1)\nprint(2, file=sys.stderr)\nos.system('echo 3')\n1 / 0")
    assert output.text.startswith("1\n2\n3\nTraceback")
    assert not output.ok


def test_a_traceback_shows_only_the_agents_code(sandbox):
    text = sandbox.python("import json\ntry: json.loads('{')\nexcept ValueError: apis.mail.refuse()").text
    files = [line for line in text.splitlines() if line.startswith("  File")]
    assert len(files) == 2
    assert all("<cell" in line for line in files)
    assert text.endswith("\nToolError: No such mailbox.\n")


def test_a_syntax_error_runs_nothing(sandbox):
    text = sandbox.python("print('r' + 'an')\nawait x").text
    assert "SyntaxError" in text
    assert "ran" not in text


def test_exit_ends_the_call_and_not_the_prompt(sandbox):
    assert sandbox.python("kept = 1\nexit(3)") == Output("[Exit code 3.]\n", False)
    assert sandbox.python("exit()").ok
    assert sandbox.python("kept").text == "1\n"


def test_both_work_in_the_workspace(sandbox):
    assert sandbox.shell("echo 'answer = 42' > written.py; basename $PWD; cd ..").text == "workspace\n"
    assert sandbox.python("import written\nwritten.answer").text == "42\n"


def test_the_shell_reports_failure(sandbox):
    assert sandbox.shell("echo a; printf b >&2; exit 4") == Output("a\nb\n[Exit code 4.]\n", False)


def test_the_shell_takes_a_long_command(sandbox):
    assert sandbox.shell(f"wc -c <<'END'\n{'x' * 300_000}\nEND").text.strip() == "300001"


def test_everyday_file_work_succeeds(sandbox):
    assert sandbox.shell("echo 'echo hi' > a.sh && chmod +x a.sh && ./a.sh && touch ~/b && mktemp").ok
    code = "import shutil, tempfile\nshutil.move(shutil.copy2('a.sh', tempfile.mkdtemp()), 'b.sh')"
    assert sandbox.python(code) == Output("'b.sh'\n", True)


def test_pipelines_work_in_every_shell(sandbox):
    output = sandbox.python("""
import os, subprocess
loop = "for i in $(seq 15); do echo a | cat | cat >/dev/null; done"
os.system(loop), subprocess.call(loop, shell=True), subprocess.call(["sh", "-c", loop]), os.system("exit 2")
""")
    assert output.text == "(0, 0, 0, 512)\n"


def test_asyncio_works(sandbox):
    assert sandbox.python("import asyncio\nasyncio.run(asyncio.to_thread(int, '7'))").text == "7\n"


def test_the_shell_has_the_same_python(sandbox):
    code = "import sys, lxml.etree; print(sys.version)"
    assert sandbox.shell(f"python -c '{code}'; python3 -c '{code}'").text == f"{sys.version}\n" * 2


def test_office_libraries_work(sandbox):
    output = sandbox.python("""
import datetime, docx, openpyxl, pptx
book = openpyxl.Workbook()
book.active["A1"] = datetime.datetime.now()
book.save("a.xlsx")
docx.Document().save("a.docx")
pptx.Presentation().save("a.pptx")
docx.Document("a.docx"), pptx.Presentation("a.pptx")
print(openpyxl.load_workbook("a.xlsx").active["A1"].value.date())
""")
    assert output == Output("2025-03-03\n", True)


def test_pandas_works(make_sandbox, best):
    pytest.importorskip("pandas")
    output = make_sandbox(best).python("""
import pandas as pd
pd.DataFrame({"day": [pd.Timestamp.now(tz="Europe/Moscow").date()], "n": [2]}).to_excel("a.xlsx")
table = pd.read_excel("a.xlsx")
apis.pay.send(day=table.day[0], total=table.n.sum(), each=table.n)
""")
    assert output.text == "{'tool': 'pay_send', 'day': '2025-03-02T00:00:00', 'total': 2, 'each': [2]}\n"


def test_python_has_the_worlds_clock(sandbox):
    output = sandbox.python("""
import logging, time
from datetime import UTC, date, datetime
logging.Formatter("%(asctime)s").format(logging.makeLogRecord({}))
print(date.today(), f"{datetime.now().astimezone():%H %z} {datetime.now(UTC):%d %H}", time.strftime("%F"))
start = datetime.now()
time.sleep(0.01)
datetime.now() > start
""")
    assert output.text == "2025-03-03 01 +0800 02 17 2025-03-03\nTrue\n"


def test_the_shell_has_the_worlds_clock(sandbox):
    command = "date '+%F %H %z'; python -c 'import datetime; print(datetime.date.today())'"
    assert sandbox.shell(command).text == "2025-03-03 01 +0800\n2025-03-03\n"


@pytest.mark.skipif(sys.platform != "linux", reason="GNU date")
@pytest.mark.parametrize(
    ("arguments", "day"),
    [
        ("-d yesterday", "2025-03-02"),
        ("--date='+3 days'", "2025-03-06"),
        ("-d 14:00", "2025-03-03"),
        ("-d '2020-01-31 +1 day'", "2020-02-01"),
        ("-d 'March 5'", "2025-03-05"),
        ("-u", "2025-03-02"),
        ("-d @0", "1970-01-01"),
    ],
)
def test_date_counts_from_the_worlds_day(sandbox, arguments, day):
    assert sandbox.shell(f"date {arguments} +%F").text == f"{day}\n"


def test_the_clock_follows_a_tool_that_moves_it(make_sandbox, best):
    moments = [datetime(2025, 3, 3, 9, tzinfo=ZoneInfo("Europe/Moscow"))]
    sandbox = make_sandbox(
        best, now=lambda: moments[-1], call_tool=lambda *_: moments.append(moments[-1] + timedelta(days=1))
    )
    assert sandbox.python("from datetime import date\napis.pay.send()\ndate.today().day").text == "4\n"
