import gzip
import re
import shutil
import socket
from pathlib import Path

import pytest

import deskwork
from deskwork.sandbox import PrivateNetwork
from tests.model_server import Say
from tests.originals.packs import models, write

pytestmark = pytest.mark.skipif(bool(PrivateNetwork.obstacle()), reason="needs bubblewrap")

PORT = 30777
TASK = "tasks/finalpool/book-rent"
ARGUMENTS = """
import argparse, subprocess, sys
from pathlib import Path
parser = argparse.ArgumentParser()
for name in ("agent_workspace", "launch_time", "groundtruth_workspace", "res_log_file"):
    parser.add_argument("--" + name)
given, here = parser.parse_args(), Path(__file__).parents[1]
def sql(query):
    return subprocess.check_output(["psql", "-XqAt", "-c", query], text=True).strip()
"""
SET_UP = f"""{ARGUMENTS}
import socket, time
sql("INSERT INTO entries VALUES (10)")
(here / "tmp").mkdir()
(here / "tmp" / "rent").write_text("700")
subprocess.Popen([sys.executable, "-m", "http.server", "{PORT}", "--directory", here / "tmp"])
while socket.socket().connect_ex(("127.0.0.1", {PORT})):
    time.sleep(0.02)
"""
EVALUATION = f"""{ARGUMENTS}
Path(given.res_log_file).write_text("overwritten")
wanted = Path(given.groundtruth_workspace, "total.txt").read_text()
assert (here.parents[2] / "local_servers/ledger/server.py").exists()
print("booked", booked := sql("SELECT sum(amount) FROM entries"))
sys.exit(booked != wanted or Path(given.agent_workspace, "total.txt").read_text() != wanted)
"""
SERVER = """
name: the_ledger
params:
  command: python
  args: ["${local_servers_paths}/ledger/server.py", "${task_dir}/mail.json"]
  env: {PG_HOST: cowork_pg}
"""


def checkout_in(root, dump="CREATE TABLE entries (amount int); INSERT INTO entries VALUES (1);"):
    files = {
        "configs/mcp_servers/any.yaml": SERVER,
        "docker-compose.yml": "POSTGRES_DB: other_gym",
        "local_servers/ledger/server.py": Path(__file__).with_name("ledger_server.py").read_text(),
        f"{TASK}/task_config.json": {
            "needed_mcp_servers": ["the_ledger"],
            "needed_local_tools": ["python_execute"],
        },
        f"{TASK}/docs/task.md": "Проведите аренду.",
        f"{TASK}/docs/agent_system_prompt.md": "Folder: !!<<<<||||workspace_dir||||>>>>!!",
        f"{TASK}/mail.json": "settings",
        f"{TASK}/initial_workspace/memo.txt": "See the site.",
        f"{TASK}/groundtruth_workspace/total.txt": "711",
        f"{TASK}/preprocess/main.py": SET_UP,
        f"{TASK}/evaluation/main.py": EVALUATION,
    }
    (write(root, files) / "db").mkdir()
    (root / "db/init.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))
    return f"cowork:{root}"


def test_episodes_run_at_once_each_with_its_own_database_and_site(tmp_path, monkeypatch):
    def agent(seen):
        folder, results = re.search(r"Folder: (\S+)", seen.system)[1], seen.tool_results
        steps = [
            lambda: ("theledger_fetch", {"url": f"http://localhost:{PORT}/rent"}),
            lambda: ("theledger_add_entry", {"amount": int(results[0])}),
            lambda: ("theledger_shell", {"command": f"printf {results[1]} > {folder}/total.txt"}),
        ]
        return Say(calls=[steps[len(results)]()]) if len(results) < len(steps) else Say("Готово.")

    pack = checkout_in(tmp_path / "cowork")
    before = sorted((tmp_path / "cowork").rglob("*"))
    with models(monkeypatch, agent):
        results = deskwork.run(pack, models="openai/m", harnesses=["tools", "idle"], repeats=2, out="run")
    found = sorted((r.harness, r.status, r.passed, r.checks[0].detail[:10].strip()) for r in results)
    assert (
        found
        == [("idle", "finished", False, "booked 11")] * 2 + [("tools", "finished", True, "booked 711")] * 2
    )
    assert (results[0].task, results[0].lang) == ("cowork/book-rent", "ru")
    assert sorted((tmp_path / "cowork").rglob("*")) == before


def test_the_agent_reaches_the_site_but_not_the_answers_or_the_machine(tmp_path):
    with (
        deskwork.Episode(checkout_in(tmp_path / "cowork")) as episode,
        socket.create_server(("127.0.0.1", 0)) as ours,
    ):
        answers = [
            root / TASK / "groundtruth_workspace/total.txt"
            for root in (tmp_path / "cowork", episode.workspace.with_name("checkout"))
        ]
        assert all(path.exists() for path in answers)
        peek = f"cat {answers[0]} {answers[1]} /proc/*/cwd/{TASK}/*/total.txt ../server-0/task/* memo.txt"
        seen = episode.call("theledger_shell", command=peek)
        assert "settings" in seen and "See the site." in seen
        assert seen.count("No such file") == 3
        code = f"""
import os, socket
print(os.path.exists({str(answers[1])!r}), apis.theledger.add_entry(amount=700))
print([socket.socket().connect_ex(("localhost", port)) == 0 for port in ({PORT}, {ours.getsockname()[1]})])
os.symlink({str(answers[1])!r}, "total.txt")
"""
        assert episode.execute(code) == "False 711\n[True, False]\n"
        assert not episode.grade().passed

        with pytest.raises(deskwork.ToolError, match="amount"):
            episode.call("theledger_add_entry", amount="much")
        with pytest.raises(deskwork.ToolError, match="the_ledger ended"):
            episode.call("theledger_die")
        episode.call("theledger_shell", command="rm total.txt; printf 711 > total.txt")
        assert episode.grade().passed
        folder = episode.workspace.parent
    assert not folder.exists()
    lines = (path.read_bytes() for path in Path("/proc").glob("[0-9]*/cmdline") if path.exists())
    assert not any(bytes(folder) in line for line in lines)


def test_a_failed_set_up_is_an_error_and_not_a_zero(tmp_path):
    pack = checkout_in(tmp_path / "cowork")
    write(tmp_path / "cowork" / TASK, {"preprocess/main.py": "exit('no seed')", "task_config.json": {}})
    (result,) = deskwork.run(pack, harnesses="idle", out="run")
    assert result.status == "error" and result.reason.endswith("exit code 1: no seed")


def test_doctor_says_what_is_missing(tmp_path, cli):
    root = tmp_path / "cowork"
    pack = checkout_in(root)
    write(root, {"local_servers/ledger/server.py": "exit('no driver')"})
    assert re.search("the_ledger ended.*no driver", cli("doctor", pack)[1])

    uv = "params: {command: uv, args: [--directory, '${local_servers_paths}/mail', run, mail]}"
    needs = {"needed_mcp_servers": ["mail", "fax"]}
    write(root, {"configs/mcp_servers/mail.yaml": uv, f"{TASK}/task_config.json": needs})
    write(root, {f"{TASK}/evaluation/main.py": "import no_such_driver"})
    (root / "db/init.sql.gz").write_bytes(b"no archive")
    status, out, _ = cli("doctor", pack)
    reasons = [
        "`uv sync` in",
        "names fax",
        "pip install no_such_driver",
        "cannot be loaded",
        "cowork/book-rent",
    ]
    assert status == 1 and [reason for reason in reasons if reason not in out] == []
    shutil.rmtree(root / "db")
    assert "init.sql.gz is missing" in cli("run", pack, "--harness", "idle", "--out", "run")[2]
