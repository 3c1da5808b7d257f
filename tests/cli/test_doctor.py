from pathlib import Path

from deskwork.sandbox import backends, choose_backend
from tests.runs.serving import KEY, gives_up, models
from tests.sandbox.test_backends import Broken


def rows(out):
    return {words[1]: line for line in out.splitlines() if line.startswith("  ") and (words := line.split())}


def test_without_a_model_nothing_is_contacted_and_all_is_well(cli, monkeypatch):
    with models(gives_up) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        status, out, err = cli("doctor")
    assert (status, err, server.requests, server.probes) == (0, "", [], [])
    assert "auto chooses it" in rows(out)[choose_backend().name]
    assert "world zh" in out and "hermes" in rows(out)


def test_configured_models_are_probed_unless_some_are_named(cli):
    with models(gives_up, "one", "two"):
        status, out, err = cli("doctor")
        assert status == 0 and "costs a few tokens" in err
        assert all("calls tools" in rows(out)[name] for name in ("one", "two"))
        assert "one" not in rows(cli("doctor", "--model", "two")[1])


def test_every_fault_is_reported_at_once(cli, monkeypatch):
    monkeypatch.setattr(backends, "BACKENDS", (Broken(), backends.Unconfined()))
    Path("file").touch()
    monkeypatch.setenv("DESKWORK_CACHE", "file")
    with models(gives_up, "m", key="sk-wrong-0123456789"):
        status, out, _ = cli("doctor")
    assert status == 1 and out.endswith("To mend: sandbox, cache, models.\n")
    assert "kernel is too old" in rows(out)["broken"]
    assert "DESKWORK_CACHE" in rows(out)["folder"]
    assert "TEST_API_KEY" in rows(out)["m"] and "sk-wrong" not in out


def test_one_working_sandbox_is_enough(cli, monkeypatch):
    monkeypatch.setattr(backends, "BACKENDS", (Broken(), *backends.BACKENDS))
    status, out, _ = cli("doctor")
    assert status == 0 and "kernel is too old" in rows(out)["broken"]
