import csv
import io
import json
from pathlib import Path

import pytest

import deskwork
from tests.harnesses.stepping import DRAW
from tests.model_server import Raw, Say, in_turn, sse
from tests.runs.serving import QUICK, models


def chat(cli, *filters):
    status, out, notes = cli("export", "out", "--format", "chat", *filters)
    assert status == 0
    return [json.loads(line) for line in out.splitlines()], notes


@pytest.mark.parametrize("harness", ["tools", "code", "search"])
def test_a_conversation_is_what_the_model_was_sent(cli, harness):
    script = in_turn(
        Say(calls=[("tools_find", {"query": "python_run, files_read"}), ("no such", "{")], reasoning="Hm."),
        Say("Drawing.", [("python_run", {"code": f"{DRAW}; apis.files.read(path='dot.png')"})]),
        Say("I have", cut_off=True),
        Say("Done."),
    )
    with models(script, "m") as server:
        deskwork.run(QUICK, seeds=0, models="m", harnesses=harness, out="out")
    (line,), _ = chat(cli)
    sent = server.requests[-1]
    assert sent.pictures and "tokens" not in line and line["tools"] == sent.body["tools"]
    assert line["messages"] == [*sent.body["messages"], {"role": "assistant", "content": "Done."}]


@pytest.mark.parametrize("stream", [True, False])
def test_token_ids_and_log_probabilities_are_kept(cli, stream):
    def choice(ids, **rest):
        return {"token_ids": ids, "logprobs": {"content": [{"logprob": -n / 10} for n in ids]}, **rest}

    whole = choice([5, 6, 7], message={"content": "No."}, finish_reason="stop")
    pieces = sse(
        {"prompt_token_ids": [1, 2], "choices": [{"delta": {"role": "assistant"}, "logprobs": None}]},
        {"prompt_token_ids": None, "choices": [choice([5, 6], delta={"content": "No"})]},
        {"choices": [choice([7], delta={"content": "."}, finish_reason="stop")]},
        "[DONE]",
    )
    answer = Raw(pieces if stream else [json.dumps({"prompt_token_ids": [1, 2], "choices": [whole]})])
    misshapen = {"message": {"content": "So"}, "finish_reason": "length", "token_ids": ["a"], "logprobs": 3}
    with models(in_turn(Raw([json.dumps({"choices": [misshapen]})]), answer), "m"):
        deskwork.run(QUICK, seeds=0, models="m", out="out")
    (line,), _ = chat(cli)
    kept = {"prompt_token_ids": [1, 2], "completion_token_ids": [5, 6, 7], "logprobs": [-0.5, -0.6, -0.7]}
    assert line["tokens"] == [dict.fromkeys(kept), kept]


def test_filters_and_the_table(cli):
    scenarios = ["assistant/out-of-office", "errands/new-account-manager"]
    deskwork.run(*scenarios, seeds=0, harnesses=["reference", "idle"], out="out")
    lines, notes = chat(cli, "--passed", "--split", "train")
    assert [(line["harness"], line["conversation"]) for line in lines] == [("reference", 0), ("reference", 1)]
    assert all(line["messages"][0]["role"] == "system" for line in lines) and "train split" not in notes
    lines, notes = chat(cli, "--task", "errands", "--min-score", "0.5")
    assert [line["task"] for line in lines] == [f"{scenarios[1]}/0/en"] and "train split: 1" in notes

    assert cli("export", "out", "--format", "csv", "--harness", "idle", "--out", "t.csv")[:2] == (0, "")
    rows = list(csv.DictReader(io.StringIO(Path("t.csv").read_text(encoding="utf-8"))))
    assert [(row["harness"], row["passed"]) for row in rows] == [("idle", "False")] * 2
    assert all(row["failed_checks"] and row["label_complexity"].startswith("L") for row in rows)
    for wrong, says in [("--out=t.csv", "exists"), ("--lang=ru", "has: en"), ("--task=errand", "matches")]:
        status, _, error = cli("export", "out", "--format", "csv", wrong)
        assert status == 2 and says in error


def test_a_run_from_elsewhere_is_not_trusted(cli):
    (result,) = deskwork.run(QUICK, seeds=0, harnesses="reference", out="out")

    def rewrite(**fields):
        Path("out/results.jsonl").write_text(result.model_copy(update=fields).model_dump_json())

    rewrite(digest="older", reason="=1+1")
    (line,), notes = chat(cli)
    assert line["tools"] is None and "null in 1" in notes
    assert ",'=1+1," in cli("export", "out", "--format", "csv")[1]
    rewrite(status="error")
    assert chat(cli)[0] == []
    Path("out", result.path).rename("elsewhere")
    rewrite(path="../elsewhere")
    status, _, error = cli("export", "out", "--format", "chat", "--out", "c.jsonl")
    assert status == 2 and "missing or damaged" in error and not Path("c.jsonl").exists()
