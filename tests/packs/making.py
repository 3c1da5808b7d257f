from pathlib import Path

import deskwork
from deskwork.audit.trial import audit_task
from deskwork.cli import main

HEAD = 'request = "Do it."\nminutes = 1\nprice_usd = 1\n'


def command(*arguments):
    assert main(list(map(str, arguments))) == 0


def write(files):
    for path, content in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(content.encode() if isinstance(content, str) else content)


def declared(text, files=None, manifest=""):
    """The one task of a new pack."""
    beside = {f"acme/tasks/one/{path}": content for path, content in (files or {}).items()}
    write({"acme/pack.toml": f'name = "acme"\n{manifest}', "acme/tasks/one/task.toml": text, **beside})
    (task,) = deskwork.list_tasks("pack:acme")
    return task


def faults(task):
    audit = audit_task(task, 6)
    assert audit.faults or audit.made.total() > 8
    return audit.faults
