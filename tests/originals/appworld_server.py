"""Stands in for `appworld serve environment`: the same routes, and a world that holds one answer."""

import io
import json
from contextlib import redirect_stdout
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

names = {}


def initialize(task_id, experiment_name, load_ground_truth):
    assert Path("data/tasks", task_id, "specs.json").exists() and Path("data/base_dbs/world.db").exists()
    saved = Path("experiments/outputs", experiment_name, "tasks", task_id, "dbs/answer")
    saved.parent.mkdir(parents=True)
    names.update(saved=saved, complete_task=saved.write_text, Path=Path)


def execute(task_id, code):
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    return printed.getvalue()


def task_completed(task_id):
    return names["saved"].exists()


class Routes(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = json.dumps({"output": globals()[self.path[1:]](**body)})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(reply.encode())


def run(port):
    HTTPServer(("127.0.0.1", port), Routes).serve_forever()
