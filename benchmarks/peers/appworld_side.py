"""AppWorld's side, run in its own environment: `prepare`, `first` or `measure`, in an empty folder.

Its data is a separate download, so its real apps run on tables of filler. That is far less data than a real
task has, which favours AppWorld. Tables and the call to time are found by trial, so none is named here.
"""

import json
import sqlite3
import statistics
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from appworld import AppWorld

TASK, RECORDS = "filler_1", 20
NOW = "2026-06-10 09:30:00"


def write(path, data):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(data))


def filler(name, kind, number):
    """All rows belong to the first user."""
    if name == "user_id":
        return 1
    if name == "email":
        return f"user{number}@example.com"
    if kind in ("INTEGER", "FLOAT", "BOOLEAN"):
        return 1 if kind == "BOOLEAN" else number
    return {"DATETIME": NOW, "DATE": NOW[:10], "JSON": "[]"}.get(kind, f"text {number}")


def fill(path):
    with closing(sqlite3.connect(path)) as db, db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            kinds = {column[1]: column[2] for column in db.execute(f'PRAGMA table_info("{table}")')}
            rows = [[filler(*column, number) for column in kinds.items()] for number in range(1, RECORDS + 1)]
            with suppress(sqlite3.Error):
                if "id" in kinds:
                    db.executemany(f'INSERT INTO "{table}" VALUES ({",".join("?" * len(kinds))})', rows)


def prepare():
    from appworld.api_docs import prepare_api_docs
    from appworld.apps import get_all_apps
    from appworld.collections.models import ModelCollection
    from appworld.common.constants import DB_VERSION

    base, task = Path("data/base_dbs").absolute(), Path("data/tasks", TASK)
    base.mkdir(parents=True)
    (task / "dbs").mkdir(parents=True)
    ModelCollection.load(str(base), load_apps=get_all_apps(), create_db=True)
    for app in get_all_apps():
        fill(base / f"{app}.db")
        (task / "dbs" / f"{app}.jsonl").touch()
    for app in get_all_apps(skip_admin=True):
        docs = {doc["api_name"]: doc | {"canary_string": ""} for doc in prepare_api_docs(app)}
        write(f"data/api_docs/standard/{app}.json", docs)
    specs = {"instruction": "Nothing.", "supervisor": {}, "datetime": NOW, "db_version": DB_VERSION}
    write(task / "specs.json", specs)


def episode():
    return AppWorld(TASK, load_ground_truth=False, max_api_calls_per_interaction=10**6)


def median_ms(action, times):
    # AppWorld freezes the usual clocks.
    def once():
        started = time.clock_gettime(time.CLOCK_BOOTTIME)
        action()
        return time.clock_gettime(time.CLOCK_BOOTTIME) - started

    action()
    return statistics.median(once() for _ in range(times)) * 1000


def listings(world):
    """The calls that give 20 records when asked for a page of 20, and need nothing but a login."""
    for app, docs in world.task.api_docs.items():
        apis, known = getattr(world.apis, app), {}
        with suppress(Exception):
            user = {"username": filler("email", "", 1), "password": filler("password", "", 1)}
            known["access_token"] = apis.login(**user)["access_token"]
        for name, doc in docs.items():
            with suppress(Exception):
                given = {p["name"]: known[p["name"]] for p in doc["parameters"] if p["required"]}
                if "page_limit" in str(doc["parameters"]):
                    call = partial(getattr(apis, name), page_limit=RECORDS, **given)
                    if [type(record) for record in call()] == [dict] * RECORDS:
                        yield call


def measure():
    reset = median_ms(lambda: episode().close(), 20)
    with episode() as world:
        times = [median_ms(call, 7) for call in listings(world)]
    print(json.dumps({"open": reset, "lists": times}))


if __name__ == "__main__":
    {"prepare": prepare, "first": lambda: episode().close(), "measure": measure}[sys.argv[1]]()
