import platform
import sys
import time

import pytest

from deskwork.sandbox import Limits, Output, session


def test_a_time_out_interrupts_and_keeps_the_state(make_sandbox, backend):
    sandbox = make_sandbox(backend, limits=Limits(seconds=0.3))
    output = sandbox.python("kept = 1\nprint('begun')\nwhile True: apis.pay.send(a='x' * 1000)")
    assert not output.ok
    assert output.text.startswith("begun\n")
    assert output.text.endswith("[Timed out after 0.3 s. Variables are kept.]\n")
    assert "Timed out" in sandbox.shell("sleep 600").text
    assert sandbox.python("kept, apis.pay.send(a=2)['a']").text == "(1, 2)\n"


def test_a_slow_tool_costs_no_state(make_sandbox, best, monkeypatch):
    monkeypatch.setattr(session, "GRACE_SECONDS", 1)
    sandbox = make_sandbox(best, limits=Limits(seconds=0.2), call_tool=lambda *_: time.sleep(1.3))
    assert "Variables are kept" in sandbox.python("kept = 1\napis.pay.send()").text
    assert sandbox.python("kept").text == "1\n"


def test_code_that_will_not_be_interrupted_is_killed(make_sandbox, best, monkeypatch, survivors):
    monkeypatch.setattr(session, "GRACE_SECONDS", 0)
    sandbox = make_sandbox(best, limits=Limits(seconds=0.5))
    code = "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\nwhile True: pass"
    output = sandbox.python(code)
    assert "Timed out" in output.text
    assert "variables are lost" in output.text
    assert not survivors()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_memory_is_limited(make_sandbox, backend):
    sandbox = make_sandbox(backend, limits=Limits(memory_bytes=200 * 1024**2))
    assert sandbox.python("len(bytes(50 * 1024**2))").ok
    assert "MemoryError" in sandbox.python("len(bytes(300 * 1024**2))").text
    assert "MemoryError" in sandbox.shell("python -c 'bytes(300 * 1024**2)'").text


def test_limits_cannot_be_raised(make_sandbox, confining):
    output = make_sandbox(confining).python(
        "import resource\nresource.setrlimit(resource.RLIMIT_DATA, (-1, -1))"
    )
    assert "not allowed to raise" in output.text


def test_file_size_is_limited(make_sandbox, backend, tmp_path):
    sandbox = make_sandbox(backend, limits=Limits(file_bytes=10_000))
    assert "File too large" in sandbox.python("with open('a', 'wb') as file: file.write(bytes(50_000))").text
    assert not sandbox.shell("head -c 50000 /dev/zero > b").ok
    assert [(tmp_path / "workspace" / name).stat().st_size for name in "ab"] == [10_000, 10_000]


@pytest.mark.parametrize("fork", ["os.fork()", "ctypes.CDLL(None).syscall(57)"], ids=["libc", "raw"])
def test_processes_are_limited(make_sandbox, confining, survivors, fork):
    if "57" in fork and platform.machine() != "x86_64":
        pytest.skip("only x86 has a fork system call")
    sandbox = make_sandbox(confining, limits=Limits(processes=5))
    code = f"import ctypes, os, time\nfor _ in range(30):\n    if {fork} == 0: time.sleep(600)\n"
    if confining.name == "sandlock":  # It alone can refuse a fork. The others end the sandbox.
        sandbox.python(code)
        launchers = 2
        assert launchers < len(survivors()) <= launchers + 5
    else:
        assert "More than 5 processes ran at once" in sandbox.python(f"{code}time.sleep(600)").text
        assert not survivors()
    assert sandbox.python("1").ok


def test_processes_that_ended_do_not_count(make_sandbox, confining):
    sandbox = make_sandbox(confining, limits=Limits(processes=16))
    assert sandbox.shell("for i in $(seq 40); do (true &); done; echo done").text.endswith("done\n")


def test_long_output_keeps_its_ends(make_sandbox, best):
    sandbox = make_sandbox(best, limits=Limits(output_bytes=10))
    assert sandbox.shell("printf 0123456789") == Output("0123456789", True)
    output = sandbox.shell("printf start; head -c 50000000 /dev/zero; printf close")
    assert output == Output("start\n[50,000,000 bytes of output were cut here.]\nclose", True)
