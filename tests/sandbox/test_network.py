"""Every probe aims at a listener of the test's own."""

import os
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

import deskwork
from deskwork.cli import main
from deskwork.sandbox import choose_backend
from tests.model_server import Say, in_turn
from tests.runs.conftest import clean_folder as clean_folder
from tests.runs.serving import QUICK, models
from tests.sandbox.programs import run_program

MPTCP = Path("/proc/sys/net/mptcp/enabled")


@pytest.fixture
def probes():
    """Ways to reach this process, by name. Relative names fit the length limit of a socket's path."""
    found = {}
    with ExitStack() as listeners:
        for kind in ("SOCK_STREAM", "SOCK_DGRAM"):
            for name, family, address in [
                ("ip", "AF_INET", ("127.0.0.1", 0)),
                ("abstract", "AF_UNIX", f"\0deskwork-test-{os.getpid()}-{kind}"),
                ("file", "AF_UNIX", kind),
            ]:
                listener = listeners.enter_context(socket.socket(*map(vars(socket).get, (family, kind))))
                listener.bind(address)
                target = f"../{kind}" if name == "file" else listener.getsockname()
                # In a private network, only the second datagram learns that nobody listens.
                client = f"s = socket({family}, {kind})"
                found[f"{name} {kind}"] = f"{client}; s.connect({target!r}); s.send(b'a'); s.send(b'a')"
                if kind == "SOCK_STREAM":
                    listener.listen()
                elif name != "ip":
                    found[f"{name} sendto"] = f"{client}; s.sendto(b'a', {target!r})"
                if (name, kind) == ("ip", "SOCK_STREAM"):
                    found["ip fast open"] = f"socket().sendto(b'a', MSG_FASTOPEN, {target})"
                    if MPTCP.exists() and MPTCP.read_text() == "1\n":
                        found["ip multipath"] = f"socket(proto=IPPROTO_MPTCP).connect({target})"
        found["file from a pair"] = "socketpair(type=SOCK_DGRAM)[0].sendto(b'a', '../SOCK_DGRAM')"
        yield found


def script(probes):
    """Prints the name of each probe that gets through."""
    tries = (f"with suppress(OSError): {probe}; print({name!r})" for name, probe in probes.items())
    return "\n".join(["from contextlib import suppress", "from socket import *", *tries])


def test_the_network_is_out_of_reach(make_sandbox, backend, probes):
    output = make_sandbox(backend).python(script(probes))
    assert output.text.splitlines() == ([] if backend.confined else list(probes))


def test_a_program_reaches_its_ports_and_nothing_else(confining, probes, echo_port, tmp_path):
    probes["granted"] = f"create_connection(('localhost', {echo_port}))"
    ran = run_program(confining, ["python", "-c", script(probes)], tmp_path, ports=[echo_port])
    assert ran == (0, "granted\n", "")


def test_a_port_carries_much_at_once_and_passes_on_the_end(confining, echo_port, tmp_path):
    code = f"""
import os, socket
from concurrent.futures import ThreadPoolExecutor
def echoed(_):
    data, s = os.urandom(2**20), socket.create_connection(("127.0.0.1", {echo_port}))
    with ThreadPoolExecutor() as reader:
        back = reader.submit(s.makefile("rb").read)
        s.sendall(data), s.shutdown(socket.SHUT_WR)
    return back.result() == data
print(set(ThreadPoolExecutor(8).map(echoed, range(8))))
"""
    assert run_program(confining, ["python", "-c", code], tmp_path, ports=[echo_port]) == (0, "{True}\n", "")


def test_allowing_the_network_opens_no_socket_file(make_sandbox, confining, probes):
    reached = set(make_sandbox(confining, allow_network=True).python(script(probes)).text.splitlines())
    assert {"ip SOCK_STREAM", "ip SOCK_DGRAM"} <= reached
    # Abstract sockets belong to the network, which bubblewrap can only share whole.
    open_kinds = {"ip", "abstract"} if confining.name == "bubblewrap" else {"ip"}
    assert {name.split()[0] for name in reached} == open_kinds


def fetch(port):
    connect = f"import socket; s = socket.create_connection(('127.0.0.1', {port}))"
    return f"{connect}; s.send(b'OK'); s.recv(2).lower()"


@pytest.mark.parametrize("allowed", [False, True])
def test_an_episode_may_allow_the_network(echo_port, allowed):
    with deskwork.Episode(f"{QUICK}/0/en", allow_network=allowed) as episode:
        assert (episode.execute(fetch(echo_port)) == "b'ok'\n") == allowed


def test_a_run_that_allows_the_network_stays_apart_from_one_that_does_not(echo_port, capsys):
    command = ["run", f"{QUICK}/0/en", "--model", "m", "--harness", "code", "--no-probe", "--out", "out"]
    with models(in_turn(Say(calls=[("python_run", {"code": fetch(echo_port)})]), Say("Done.")), "m"):
        assert main([*command, "--allow-network"]) == 0
        assert main(command) == 2
    assert "--allow-network was True" in capsys.readouterr().err
    (result,) = deskwork.load("out")
    assert result.sandbox == choose_backend().name
    assert "b'ok'" in Path("out", result.path, "trajectory.json").read_text()
