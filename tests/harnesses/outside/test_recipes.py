"""Reading `[harnesses.NAME]`, and finding what is installed."""

from pathlib import Path

import pytest

import deskwork
from deskwork.config.errors import UsageError
from deskwork.harnesses import find_harness
from deskwork.harnesses.outside import installed_harnesses
from tests.runs.serving import QUICK, gives_up, models


def put(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    Path(path).chmod(0o755)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ('comand = ["x"]', "mine.comand is not a setting. Did you mean command?"),
        ('protocol = "acp"', "mine.command is missing"),
        ('command = "agent --go"', "mine.command should be a valid list"),
        ('command = ["x"]\nprotocol = "apc"', "mine.protocol should be 'command' or 'acp'"),
        ('command = ["x", "{{mcp_ulr}}"]', "mine.command cannot hold {{mcp_ulr}}. Did you mean mcp_url?"),
        ('command = ["x", "{{mcp-url}}"]', "mine.command cannot hold {{mcp-url}}. Did you mean mcp_url?"),
        ('command = ["x"]\nenvironment.A = "{{message}}"', "mine.environment cannot hold {{message}}"),
        ('command = ["x"]\nfiles."../a" = ""', "mine.files names '../a'"),
        ('command = ["x"]\nreadable = ["gone"]', "mine.readable names 'gone'"),
        ('command = ["x"]\nomit = ["("]', "mine.omit[1] should be a valid regular expression"),
        ('extends = "hermess"', "Did you mean hermes?"),
        ('command = ["no-such-program"]', "is not installed. No program `no-such-program` is found"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(table, said):
    Path("deskwork.toml").write_text(f"[harnesses.mine]\n{table}")
    with pytest.raises(UsageError) as refusal:
        find_harness("mine")
    assert said in str(refusal.value) and str(Path("deskwork.toml").absolute()) in str(refusal.value)


def test_a_harness_that_is_not_installed_is_refused_before_anything_is_written(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match=r"codex harness is not installed.*npm install"):
        deskwork.run(QUICK, models="openai/any", harnesses="codex", out="out")
    assert not Path("out").exists()


def test_versions_are_read_without_running_anything(monkeypatch):
    monkeypatch.setenv("PATH", str(Path("npm/bin").absolute()))
    put(".harnesses/hermes/bin/hermes")
    put(".harnesses/hermes/pyvenv.cfg")
    put(".harnesses/hermes/lib/python3.11/site-packages/hermes_agent-1.2.dist-info/METADATA", "Version: 1.2")
    put("npm/lib/node_modules/@openai/codex/bin/codex.js")
    put("npm/lib/node_modules/@openai/codex/package.json", '{"version": "3.4"}')
    Path("npm/bin").mkdir()
    Path("npm/bin/codex").symlink_to("../lib/node_modules/@openai/codex/bin/codex.js")
    versions = {name: version for name, version, _ in installed_harnesses()}
    assert versions == {"hermes": "1.2", "codex": "3.4", "openclaw": None, "qwenpaw": None, "opencode": None}


def test_a_table_changes_only_what_it_names_and_secrets_are_not_recorded():
    put(".harnesses/hermes/bin/hermes")
    table = 'extends = "hermes"\ncontext_tokens = 9\nenvironment = { SEARCH_API_KEY = "hush" }'
    Path("deskwork.toml").write_text(f"[harnesses.small]\n{table}")
    small, usual = find_harness("small").configuration, find_harness("hermes").configuration
    assert (small["context_tokens"], small["files"]) == (9, usual["files"])
    assert small["environment"] == usual["environment"] | {"SEARCH_API_KEY": "[hidden]"}


@pytest.mark.parametrize(
    ("setting", "said"),
    [("own_tools = 120", "and m takes 128"), ('sandboxes = ["bubblewrap"]', "needs the sandbox bubblewrap")],
)
def test_a_harness_that_cannot_work_in_this_run_is_refused_before_it(setting, said):
    table = f'[harnesses.mine]\ncommand = ["python"]\n{setting}'
    with models(gives_up, "m", settings=table), pytest.raises(UsageError, match=said):
        deskwork.run(QUICK, models="m", harnesses="mine", out="out", sandbox="none")
