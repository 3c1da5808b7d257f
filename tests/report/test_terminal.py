import json

from deskwork.cli import main
from tests.analysis.made_runs import line, write_run


def test_every_table_fits_100_columns(tmp_path, capsys):
    lines = [
        line(n, n > repeat, seed=seed, lang=lang, repeat=repeat, model=model, harness=f"harness-{n % 9}")
        | {
            "cost_usd": 1234.5,
            "tokens_in": 10**9,
            "apps": [f"app-{n}"],
            "status": "finished" if n else "error",
        }
        for n in range(18)
        for seed in range(3)
        for repeat in range(2)
        for lang in ("en", "zh")
        for model in ("short", "openrouter/" + "a-very-long-name-" * 4)
    ]
    runs = [write_run(tmp_path / name, lines) for name in ("first", "second")]
    assert main(["report", *runs, "--by", "app", "--why"]) == 0
    out = capsys.readouterr().out
    assert max(map(len, out.splitlines())) <= 100
    for words in ("without errors", "all 3 seeds", "pass^2", "per solved", "app-17", "harness-8", "zh − en"):
        assert words in out


def test_json_has_the_promised_keys(played, capsys):
    assert main(["report", str(played.folder), "--json", "--why", "--by", "lang"]) == 0
    shown = json.loads(capsys.readouterr().out)
    best = {"model": None, "harness": "reference", "episodes": 3, "errors": 0, "pass_rate": 1, "score": 1}
    assert (best | {"scenario_rate": None}).items() <= shown["cells"][0].items()
    assert len(shown["cells"][0]["pass_interval"]) == 2
    assert shown["causes"]["careless"] == {"trap": 3}
    assert list(shown["slices"]["lang"]) == ["en", "ru", "zh"]


def test_the_demo_ends_at_its_site(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path)]) == 0
    assert capsys.readouterr().out.endswith(f"{(tmp_path / 'site' / 'index.html').as_uri()}\n")
    assert "by the agent" in "".join(p.read_text("utf-8") for p in (tmp_path / "site/episodes").iterdir())
