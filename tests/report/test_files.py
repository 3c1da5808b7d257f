import csv
import json
import shutil

import pytest

from deskwork.cli import main
from tests.analysis.made_runs import line, write_run


def everything_in(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file())


def test_a_file_that_could_run_is_offered_as_text(site):
    names = {path.name.partition("-")[2] for path in (site / "files").iterdir()}
    assert {"notes.html.txt", "sums.csv.txt", "_b_x.txt", "summary.xlsx"} <= names


def test_scores_only_shows_no_task_even_over_a_full_site(site, played, tmp_path):
    out = shutil.copytree(site, tmp_path / "site")
    (out / "CNAME").write_text("kept")
    trap = next(result.trap for result in played if result.trap)
    secrets = [b"expense-summary", b"summary.xlsx", b"Expected", trap.encode()]
    assert all(secret in everything_in(out) for secret in secrets)
    assert main(["report", str(played.folder), "--html", str(out), "--scores-only"]) == 0
    assert [secret for secret in [*secrets, bytes(played.folder)] if secret in everything_in(out)] == []
    assert [path.name for path in out.rglob("*.html")] == ["index.html"]
    assert (out / "CNAME").exists()


def test_no_path_or_link_leads_out_of_a_run(played, tmp_path):
    source = played.folder / next(result.path for result in played if result.model)
    outside = shutil.copytree(source, tmp_path / "outside")
    (outside / "workspace" / "notes.html").write_bytes(b"\x89PNG private")
    paths = ["../outside", str(outside), "linked", "own"]
    run = tmp_path / "run"
    write_run(run, [line(f"../../{n}", False, path=path) for n, path in enumerate(paths)])
    (run / "linked").symlink_to(outside)
    own = shutil.copytree(source, run / "own")
    (own / "workspace" / "link.txt").symlink_to(outside / "workspace" / "notes.html")
    picture = {"type": "image", "source": {"path": "../../outside/workspace/notes.html"}}
    (own / "trajectory.json").write_text(json.dumps({"steps": [{"source": "user", "message": [picture]}]}))
    assert main(["report", str(run), "--html", str(tmp_path / "site")]) == 0
    written = everything_in(tmp_path / "site")
    assert b"private" not in written
    assert written.count(b"missing or damaged") == 3
    assert {path.name for path in tmp_path.iterdir()} == {"outside", "run", "site"}


def test_several_processes_write_the_same_site(played, tmp_path, monkeypatch):
    assert main(["report", str(played.folder), "--html", str(tmp_path / "one")]) == 0
    monkeypatch.setattr("deskwork.report.episodes.EPISODES_PER_WORKER", 3)
    assert main(["report", str(played.folder), "--html", str(tmp_path / "two")]) == 0
    assert everything_in(tmp_path / "one") == everything_in(tmp_path / "two")


def test_a_run_with_no_result_yet_has_a_site(tmp_path):
    assert main(["report", write_run(tmp_path / "run", []), "--html", str(tmp_path / "site")]) == 0
    assert b"No episode has finished yet" in everything_in(tmp_path / "site")


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--html", "run"], "neither an earlier site nor empty"),
        (["--html", "run/run.json"], "Cannot write"),
        (["--csv", "run"], "Cannot write"),
        (["--scores-only"], "Add --html"),
    ],
)
def test_a_wrong_target_is_refused(tmp_path, monkeypatch, capsys, flags, reason):
    monkeypatch.chdir(tmp_path)
    assert main(["report", write_run(tmp_path / "run", [line()]), *flags]) == 2
    assert reason in capsys.readouterr().err


def test_csv_holds_no_formula(tmp_path):
    run = write_run(tmp_path / "run", [line(model="=cmd()", harness="@x", apps=["\t+1"])])
    assert main(["report", run, "--csv", str(tmp_path / "out.csv"), "--by", "app"]) == 0
    whole, part = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines())
    assert (whole["model"], whole["harness"], whole["pass_rate"]) == ("'=cmd()", "'@x", "1.0")
    assert (part["by"], part["value"], part["pass_high"]) == ("app", "'\t+1", "1.0")
