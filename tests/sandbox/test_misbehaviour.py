"""Whatever the code does, the call returns and the next one works."""

import pytest

from deskwork.sandbox import Output

PIPE = "import os\npipe = apis.pay.send.__closure__[1].cell_contents.__self__._replies\n"


def test_a_guest_that_exits_is_replaced(sandbox):
    output = sandbox.python("import os; print('last words'); os._exit(7)")
    assert output.text.startswith("last words\n[Python ended with exit code 7.")
    assert sandbox.python("1") == Output("1\n", True)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import os; os.closerange(0, 100)", "variables are lost"),
        (PIPE + "pipe.write(b'\\xff rubbish\\n')", "own pipe"),
        (PIPE + "pipe.write(b'[' * 100_000 + b'\\n')", "own pipe"),
        (PIPE + """pipe.write(b'{"id": 1, "tool": [], "arguments": 2}\\n')""", "own pipe"),
        (PIPE + "for _ in range(4000): pipe.write(bytes(1024**2))", "own pipe"),
    ],
    ids=["close", "rubbish", "deep", "shape", "gigabytes"],
)
def test_a_broken_guest_is_replaced(make_sandbox, best, code, message):
    sandbox = make_sandbox(best)
    output = sandbox.python(code)
    assert message in output.text
    assert not output.ok
    assert sandbox.python("1") == Output("1\n", True)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("input()", "EOFError"),
        ("import os; os.write(1, b'a\\xff\\0b')", "a\ufffd\ufffdb"),
        ("print('\\ud800')", "\\ud800"),
        ("'\ud800'", "UnicodeEncodeError"),
        ("1\0", "null bytes"),
        ("import os, sys; sys.stdout.close(); os.close(1); os.close(2); 1 / 0", "ZeroDivisionError"),
        ("def again(): again()\nagain()", "RecursionError"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("import os\nif os.fork(): os.wait()\nelse: apis.pay.send()", "only in the main process"),
    ],
    ids=[
        "stdin",
        "bytes",
        "print-surrogate",
        "surrogate",
        "nul",
        "streams",
        "recursion",
        "interrupt",
        "fork",
    ],
)
def test_odd_python_costs_no_state(sandbox, code, message):
    sandbox.python("kept = 1")
    assert message in sandbox.python(code).text
    assert sandbox.python("kept") == Output("1\n", True)


@pytest.mark.parametrize("command", ["cat", "echo \0\ud800", "sleep 600 &", "kill -9 0 &"])
def test_odd_commands_return(sandbox, command):
    assert "Timed out" not in sandbox.shell(command).text
    assert sandbox.shell("echo next") == Output("next\n", True)


def test_a_spoilt_workspace_is_usable_again(make_sandbox, backend):
    sandbox = make_sandbox(backend)
    for command in ("chmod 0 . ~", "rm -r $PWD $TMPDIR", "rm -r $PWD; touch $PWD"):
        sandbox.shell(command)
        assert sandbox.python("open('a', 'w').close()").ok, command
    sandbox.shell("echo 1/0 > json.py; rm -r $TMPDIR; chmod 0 . ~")
    sandbox.stop()
    assert sandbox.shell("touch b ~/b $TMPDIR/b").ok
