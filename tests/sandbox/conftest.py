import os
import socketserver
import threading
from datetime import datetime
from zoneinfo import ZoneInfo

import psutil
import pytest

from deskwork.config.errors import ToolError, UsageError
from deskwork.sandbox import Limits, Sandbox, choose_backend
from deskwork.sandbox.backends import BACKENDS

NOW = datetime(2025, 3, 3, 1, 30, tzinfo=ZoneInfo("Asia/Shanghai"))


def backend_or_skip(name):
    try:
        return choose_backend(name)
    except UsageError as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))


def echo(name, arguments):
    if name == "mail_refuse":
        raise ToolError("No such mailbox.")
    return {"tool": name, **arguments}


def build(backend, folder, **options):
    defaults = {
        "now": lambda: NOW,
        "tools": ["mail_send_draft", "mail_refuse", "pay_send"],
        "call_tool": echo,
        "limits": Limits(),
    }
    return Sandbox(backend, folder / "workspace", folder / "scratch", **defaults | options)


@pytest.fixture(scope="session", params=[backend.name for backend in BACKENDS])
def backend(request):
    return backend_or_skip(request.param)


@pytest.fixture(scope="session", params=[backend.name for backend in BACKENDS if backend.confined])
def confining(request):
    return backend_or_skip(request.param)


@pytest.fixture(scope="session")
def best():
    """For behaviour that does not depend on the backend."""
    try:
        return choose_backend()
    except UsageError:
        return choose_backend("none")


@pytest.fixture
def make_sandbox(tmp_path):
    made = []

    def make(backend, **options):
        made.append(build(backend, tmp_path, **options))
        return made[-1]

    yield make
    for sandbox in made:
        sandbox.stop()


@pytest.fixture(scope="module")
def sandbox(backend, tmp_path_factory):
    """Shared by the tests of a module, since starting is the slow part."""
    shared = build(backend, tmp_path_factory.mktemp("shared"), limits=Limits(seconds=120))
    yield shared
    shared.stop()


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        while data := self.request.recv(65536):
            self.request.sendall(data)


@pytest.fixture
def echo_port():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Echo) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server.server_address[1]
        server.shutdown()


@pytest.fixture
def survivors(tmp_path):
    """Lists the processes that work in this test's folder."""
    folder = f"{tmp_path}{os.sep}"
    return lambda: [
        each for each in psutil.process_iter(["cwd"]) if (each.info["cwd"] or "").startswith(folder)
    ]
