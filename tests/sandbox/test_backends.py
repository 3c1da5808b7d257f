import subprocess
import sys

import pytest

from deskwork.config.errors import UsageError
from deskwork.sandbox import SandboxError, backends, choose_backend


class Broken:
    name = "broken"
    confined = True
    trials = 0

    def obstacle(self):
        self.trials += 1
        return "the kernel is too old"

    def wrap(self, command, access, limits):
        return ["/bin/sh", "-c", "echo no such feature >&2; exit 1"]


def test_auto_never_falls_back_to_none_and_tries_only_once(monkeypatch):
    broken = Broken()
    monkeypatch.setattr(backends, "BACKENDS", (broken, backends.Unconfined()))
    for _ in range(2):
        with pytest.raises(UsageError, match=r"(?s)broken: the kernel is too old.*'none'"):
            choose_backend()
    assert broken.trials == 1
    assert not choose_backend("none").confined


def test_auto_takes_the_first_that_works(monkeypatch, confining):
    monkeypatch.setattr(backends, "BACKENDS", (Broken(), backends.Unconfined(), confining))
    assert choose_backend() is confining


def test_an_unknown_name_is_explained():
    with pytest.raises(UsageError, match="Did you mean sandlock"):
        choose_backend("sandlok")


def test_a_failure_to_start_gives_its_reason(make_sandbox, survivors):
    with pytest.raises(SandboxError, match="no such feature"):
        make_sandbox(Broken()).python("1")
    assert not survivors()


def test_importing_loads_nothing_that_belongs_to_one_system():
    code = "import sys, deskwork.sandbox; print({'sandlock', 'resource', 'ctypes'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
