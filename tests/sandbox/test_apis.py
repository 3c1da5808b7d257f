import pytest


def test_a_call_reaches_its_tool(sandbox):
    assert sandbox.python("apis.mail.send_draft(to='李')").text == "{'tool': 'mail_send_draft', 'to': '李'}\n"


def test_a_refusal_can_be_caught(sandbox):
    code = "try: apis.mail.refuse()\nexcept ToolError as error: print(error)"
    assert sandbox.python(code).text == "No such mailbox.\n"


def test_arguments_become_plain_data(sandbox):
    output = sandbox.python("""
import datetime, decimal, pathlib
values = [datetime.date(2025, 1, 2), decimal.Decimal("1E+2"), {10, 9}, pathlib.Path("a/b")]
apis.pay.send(values=values)["values"]
""")
    assert output.text == "['2025-01-02', '100', [9, 10], 'a/b']\n"


def test_dir_lists_what_there_is(sandbox):
    assert sandbox.python("dir(apis), dir(apis.mail)").text == "(['mail', 'pay'], ['refuse', 'send_draft'])\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("apis.pay.send(1)", "by name"),
        ("apis.mail.sned", "It has: refuse, send_draft"),
        ("apis.pay.send(a=object())", "cannot take"),
        ("apis.pay.send(a=float('nan'))", "ValueError"),
        ("apis.pay.send(a='\\ud800')", "surrogates"),
        ("apis.pay.send(a='x' * 5_000_000)", "more than 4,194,304 bytes"),
        ("apis.pay.send(a=eval('[' * 50 + ']' * 50))", "nested more than 32"),
        ("apis.pay.send.__closure__[1].cell_contents('pay_secret', {})", "no tool 'pay_secret'"),
    ],
)
def test_a_bad_call_is_explained_and_costs_no_state(sandbox, code, message):
    output = sandbox.python(f"kept = 1\n{code}")
    assert message in output.text
    assert not output.ok
    assert sandbox.python("kept").text == "1\n"


def test_large_data_crosses_both_ways(sandbox):
    assert sandbox.python("len(apis.pay.send(a='x' * 3_000_000)['a'])").text == "3000000\n"


def test_threads_get_their_own_answers(sandbox):
    output = sandbox.python("""
from concurrent.futures import ThreadPoolExecutor
list(ThreadPoolExecutor(4).map(lambda n: apis.pay.send(n=n)["n"], range(200))) == list(range(200))
""")
    assert output.text == "True\n"


def test_a_bug_in_a_tool_is_not_blamed_on_the_agent(make_sandbox, best):
    sandbox = make_sandbox(best, call_tool=lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        sandbox.python("apis.pay.send()")
    assert sandbox.python("1").ok
