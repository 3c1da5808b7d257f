"""A real `deskwork serve` process, and plain HTTP to it."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from deskwork.tasks.catalogue import find_task
from deskwork.tasks.solver import Performance

DESKWORK = [sys.executable, "-m", "deskwork"]
TOKEN = "operator-token"
OPERATOR = {"Authorization": f"Bearer {TOKEN}"}
TASK = "errands/settle-dinner/0/en"


def send(method, url, body=None, headers=()):
    """The status, and the body: parsed if it is JSON. The path goes as it is written."""
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=120)) as connection:
        connection.request(
            method, parts.path, json.dumps(body) if isinstance(body, dict) else body, dict(headers)
        )
        response = connection.getresponse()
        data = response.read()
    is_json = response.getheader("Content-Type") == "application/json"
    return response.status, json.loads(data) if is_json else data


def ok(method, url, body=None, headers=()):
    status, content = send(method, url, body, headers)
    assert status == 200, content
    return content


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    temp: Path

    def open(self, task=TASK):
        return Episode(self, task, **ok("POST", f"{self.url}/episodes", {"task": task}, OPERATOR))


@dataclass
class Episode:
    server: Server
    task: str
    id: str
    system_prompt: str
    instruction: str
    workspace: str
    url: str
    mcp_url: str

    @property
    def operator_url(self):
        return f"{self.server.url}/episodes/{self.id}"

    def call(self, tool, arguments):
        return ok("POST", f"{self.url}/tools/{tool}", arguments)

    def operate(self, action, **body):
        return ok("POST", f"{self.operator_url}/{action}", body, OPERATOR)

    def solution(self, call=None):
        return Performance(find_task(self.task), call or self.call)

    def start_endless_call(self, pool):
        code = "import time; open('started', 'w').close(); time.sleep(1000)"
        call = pool.submit(send, "POST", f"{self.url}/tools/python_run", {"code": code})
        wait_until(Path(self.workspace, "started").exists)
        return call


@contextmanager
def serving(folder, *options, token=TOKEN):
    temp = folder / "temp"
    temp.mkdir(exist_ok=True)
    environment = os.environ | {"DESKWORK_TOKEN": token, "TMPDIR": str(temp)}
    command = [*DESKWORK, "serve", "--port", "0", "--sandbox", "none", *map(str, options)]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process, process.stdout.readline().split()[-1], temp)
        finally:
            process.terminate()
