"""Pointing a run at a scripted model server."""

import json
from contextlib import contextmanager
from pathlib import Path

from tests.model_server import ModelServer, Say

KEY = "sk-test-0123456789"
QUICK = "errands/club-costs"


@contextmanager
def models(script, *names, settings="", key=KEY):
    """Each name is a chat model in deskwork.toml, at $1 for each request of 100 tokens in."""
    with ModelServer(script, key=KEY) as server:
        table = (
            f'model = "openai/{{0}}"\nbase_url = "{server.url}"\napi_key_env = "TEST_API_KEY"\nretries = 0\n'
        )
        prices = "prices = {{ input = 10000, output = 0 }}\n"
        Path("deskwork.toml").write_text(
            "".join(f"[models.{n}]\n{(table + prices).format(n)}{settings}\n" for n in names)
        )
        Path(".env").write_text(f"TEST_API_KEY={key}\n")
        yield server


def gives_up(seen):
    return Say("I cannot do this.")


def never_stops(seen):
    return Say(calls=[("clock_now", {})])


def lines(out="out"):
    return [json.loads(line) for line in Path(out, "results.jsonl").read_text().splitlines()]


def trajectory(result, out="out"):
    return json.loads(Path(out, result.path, "trajectory.json").read_text())


def verdicts(out):
    fields = "task", "harness", "status", "passed", "score", "trap", "digest", "checks"
    return sorted(json.dumps([line[name] for name in fields]) for line in lines(out))
