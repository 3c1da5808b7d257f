import socket

import pytest

from deskwork.config.errors import UsageError
from deskwork.models.messages import Usage
from deskwork.models.probe import Probe, probe
from tests.model_server import Fail, ModelServer, Say, in_turn
from tests.models.calling import Wire, using

READY = Say(calls=[("report_ready", {"word": "ready"})])


@pytest.mark.parametrize("vision", [True, False])
def test_the_probe_finds_out_about_vision(wire, vision):
    async def act(model):
        return await probe(model), model.vision

    with ModelServer(None, vision=vision) as server:
        assert using(wire.spec(server.url), act) == (Probe(vision, Usage(200, 40)), vision)


def test_stated_vision_is_not_checked():
    with ModelServer(None, vision=False) as server:
        assert using(Wire().spec(server.url, vision=True), probe) == Probe(True, Usage(100, 20))


def test_a_server_that_drops_pictures_silently_has_no_vision():
    with ModelServer(in_turn(READY, Say("Blue.")), answer_probe=False) as server:
        assert not using(Wire().spec(server.url), probe).vision


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (Say('<tool_call>{"name": "report_ready"}</tool_call>'), "--enable-auto-tool-choice.*--jinja"),
        (Fail(400, "this model does not support tools"), "--tool-call-parser"),
        (Say(reasoning="Well", cut_off=True), "raise max_tokens"),
        (Fail(401), "Check KEY"),
        (Fail(503), "failed 3 times"),
    ],
)
def test_a_server_set_up_wrongly_is_explained(chat, answer, advice):
    with ModelServer(in_turn(answer), answer_probe=False) as server, pytest.raises(UsageError, match=advice):
        using(chat.spec(server.url), probe)


def test_an_endpoint_that_is_down_is_not_retried():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(UsageError, match="failed: it cannot be reached"):
            using(Wire().spec(f"http://127.0.0.1:{closed.getsockname()[1]}/v1"), probe)
