import asyncio
import json
import pickle
import traceback
from email.utils import formatdate
from time import time

import pytest

from deskwork.models.dialects.parts import REFUSED
from deskwork.models.errors import ContextFull, ModelError, ModelUnavailable, ProviderError
from deskwork.models.messages import Usage
from tests.model_server import Fail, ModelServer, Raw, Say, sse
from tests.models.calling import QUESTION, TOOLS, Wire, using

OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
STARTED = {"type": "message_start", "message": {"usage": {"input_tokens": 70, "output_tokens": 1}}}


def error(status, message, **fields):
    return Fail(status, {"error": {"message": message, **fields}})


@pytest.mark.parametrize(
    "failure",
    [
        error(429, "Too many tokens, please wait."),
        error(429, "You exceeded your current quota, please check your plan and billing details."),
        error(429, "Allocated quota exceeded", code="insufficient_quota"),
        Fail(502, "<html><img src='image.png'>Bad gateway</html>"),
        Fail(529, OVERLOADED),
        Raw([json.dumps(OVERLOADED)]),
        Raw(sse(OVERLOADED)),
        Raw(sse({"type": "response.failed", "response": {"status": "failed", "error": {"message": "Oops"}}})),
        Raw(sse({"choices": [{"delta": {"content": "Half"}, "finish_reason": "error"}]}, "[DONE]")),
        Raw(sse({"choices": [{"delta": {"content": "Half"}}]})),
        Raw(sse("[DONE]")),
        Raw(['{"choices": [{"mess'], drop=True),
        Raw(['{"choices": []}']),
        Raw(["<html>Sign in</html>"]),
        Raw([]),
    ],
)
def test_a_passing_failure_is_retried_and_never_an_empty_answer(wire, failure):
    assert wire.ask(failure, Say("Hi")).message.text == "Hi"
    assert (len(wire.requests), len(wire.waits)) == (2, 1)


def test_retries_run_out(wire):
    with pytest.raises(ProviderError, match="failed 3 times: HTTP 503: busy"):
        wire.ask(error(503, "busy"), retries=2)


def test_keep_alives_do_not_hold_off_the_stall_timer(wire):
    idle = "".join([": waiting\n\n", *sse({"type": "ping"})]) if wire.stream else "\n"
    with pytest.raises(ProviderError, match=r"2 times: it sent no data for 0\.05 seconds"):
        wire.ask(Raw([idle] * 100_000, pause=0.01), stall_timeout=0.05, retries=1)


def test_data_holds_off_the_stall_timer():
    slow = Raw(sse(*[{"choices": [{"delta": {"content": "."}}]}] * 60, "[DONE]"), pause=0.02)
    assert Wire().ask(slow, stall_timeout=1, retries=0).message.text == "." * 60


def first_wait(failure, **entry):
    """The first back-off that is announced. It is never slept."""

    async def act(model):
        waits = []

        def give_up(seconds):
            waits.append(seconds)
            request.cancel()

        request = asyncio.create_task(model.complete(QUESTION, TOOLS, on_backoff=give_up))
        await asyncio.wait([request])
        return waits[0]

    with ModelServer(lambda seen: failure) as server:
        return using(Wire().spec(server.url, **entry), act)


def test_retry_after_is_obeyed_and_announced_before_the_wait():
    date = formatdate(time() + 600, usegmt=True)
    for headers in ({"Retry-After": "500"}, {"retry-after-ms": "500000"}, {"Retry-After": date}):
        assert 500 <= first_wait(Fail(429, headers=headers)) < 700


def test_waits_double_with_jitter(monkeypatch):
    spans = []
    monkeypatch.setattr("random.uniform", lambda low, high: spans.append(high) or 0)
    with pytest.raises(ProviderError):
        Wire().ask(Fail(500, headers={"Retry-After": "soon"}), retries=3, backoff=0.002)
    assert spans == [0.001, 0.002, 0.004]


def test_a_retry_after_of_hours_is_not_waited_for():
    with pytest.raises(ProviderError, match="429"):
        Wire().ask(Fail(429, headers={"Retry-After": "86400"}))


def test_failed_attempts_are_billed():
    wire, prices = Wire("anthropic"), {"input": 1e6, "output": 0}
    broken = Raw(sse(STARTED, OVERLOADED))
    assert wire.ask(broken, Say("Hi"), prices=prices).usage == Usage(170, 21, cost_usd=170)
    with pytest.raises(ProviderError) as raised:
        wire.ask(broken, retries=1, prices=prices)
    assert pickle.loads(pickle.dumps(raised.value)).usage == Usage(140, 2, cost_usd=140)


@pytest.mark.parametrize(
    ("failure", "kind"),
    [
        (error(400, "Too much.", code="context_length_exceeded"), ContextFull),
        (error(400, "This model's maximum context length is 4096 tokens."), ContextFull),
        (error(400, "prompt is too long: 210000 tokens > 200000 maximum"), ContextFull),
        (error(400, "The input token count (1200000) exceeds the maximum allowed"), ContextFull),
        (error(400, "Range of input length should be [1, 30720]"), ContextFull),
        (error(400, "Your request exceeded model token limit: 262144"), ContextFull),
        (error(400, "输入超过最大长度"), ContextFull),
        (error(500, "the request exceeds the available context size"), ContextFull),
        (Fail(413, "<html>413</html>"), ContextFull),
        (Raw(sse({"error": {"code": 400, "message": "Prompt exceeds max length"}})), ContextFull),
        (Raw(['error: {"code": 400, "message": "context size exceeded"}\n\n']), ContextFull),
        (error(401, "No."), ModelUnavailable),
        (error(402, "Pay."), ModelUnavailable),
        (error(403, "Not in your region."), ModelUnavailable),
        (error(404, "model: tiny"), ModelUnavailable),
        (error(400, "Model Not Exist"), ModelUnavailable),
        (error(400, "Your credit balance is too low."), ModelUnavailable),
        (error(429, "No more.", code="insufficient_quota"), ModelUnavailable),
        (Fail(400, [{"error": {"message": "API key not valid."}}]), ModelUnavailable),
        (Fail(307, headers={"Location": "/v1/responses"}), ModelUnavailable),
        (error(403, "Stopped by moderation."), ProviderError),
        (error(400, "temperature is not supported"), ProviderError),
    ],
)
def test_a_lasting_failure_is_told_apart_and_not_retried(chat, failure, kind):
    with pytest.raises(kind):
        chat.ask(failure)
    assert len(chat.requests) == 1


@pytest.mark.parametrize(
    "failure",
    [
        error(400, "The response was filtered.", code="content_filter"),
        error(400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy."),
        error(400, "Output blocked by content filtering policy"),
        error(400, "Content Exists Risk"),
        error(403, "Your input was flagged.", metadata={"flagged_input": "The prompt is too long."}),
        Raw(sse({"error": {"code": "data_inspection_failed", "message": "Inappropriate content."}})),
    ],
)
def test_a_content_filter_is_a_refusal_and_earns_no_second_try(chat, failure):
    assert chat.ask(failure, Say("Hi")).message.text == REFUSED and len(chat.requests) == 1


def test_a_wrong_key_or_name_stops_the_model(wire):
    with pytest.raises(ModelUnavailable, match=r"provided: .*\[hidden\]\. Check KEY"):
        wire.ask(Say(), environ={"KEY": "sk-wrong"})
    with (
        ModelServer(None, models=["other"]) as server,
        pytest.raises(ModelUnavailable, match="does not exist"),
    ):
        using(wire.spec(server.url), lambda model: model.complete(QUESTION, TOOLS))


@pytest.mark.parametrize(
    "answer", [lambda text: error(400, text), lambda text: Fail(500, text), lambda text: Raw([f"<p>{text}"])]
)
def test_no_secret_is_repeated_even_if_the_server_echoes_it(answer):
    def echo(seen):
        headers = " ".join(seen.headers[name] for name in ("x-team", "x-api-key", "authorization"))
        return answer(f"{headers} t0p/s3cret {seen.query} hunter2")

    with ModelServer(echo) as server, pytest.raises(ModelError) as raised:
        url = server.url.replace("//", "//ann:hunter2@") + "?sig=signature9"
        spec = Wire("anthropic").spec(
            url, {"TEAM": "t0p/s3cret"}, headers={"X-Team": "Token ${TEAM}"}, retries=0
        )
        using(spec, lambda model: model.complete(QUESTION, TOOLS))
    assert raised.value.__context__ is None
    shown = "".join(traceback.format_exception_only(raised.value)) + repr(spec) + json.dumps(spec.describe())
    assert shown.count("[hidden]") == 6
    assert not [
        secret for secret in ("sk-test", "s3cret", "hunter2", "YW5u", "signature9") if secret in shown
    ]
