"""The documents suite's files open in LibreOffice, and right work survives it. `make audit` runs this."""

import subprocess
from dataclasses import replace
from pathlib import PurePosixPath

import pytest

import deskwork
from deskwork.audit.subject import Subject
from deskwork.language.codes import LANGS

OFFLINE = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]
SCENARIOS = [task.id.split("/")[1] for task in deskwork.list_tasks("documents", seeds=0)]
DROPPED = {"expense-summary": {"has bold, frozen heads"}, "kiosk-deck": {"ignores stray touches"}}
"""The checks on what LibreOffice really drops. docs/suites.md lists them."""


@pytest.fixture(scope="module")
def saved_again(tmp_path_factory):
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(files):
        folder, saved = tmp_path_factory.mktemp("files"), {}
        for kind in ("docx", "xlsx", "pptx"):
            paths = [path for path in files if PurePosixPath(path).suffix == f".{kind}"]
            names = [f"{number}.{kind}" for number in range(len(paths))]
            for name, path in zip(names, paths, strict=True):
                (folder / name).write_bytes(files[path])
            if paths:
                command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", "out", *names]
                subprocess.run([*OFFLINE, *command], cwd=folder, check=True, capture_output=True, timeout=600)
            saved |= {path: (folder / "out" / n).read_bytes() for n, path in zip(names, paths, strict=True)}
        return saved

    return convert


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_file_opens_and_the_deliverables_still_pass(scenario, saved_again):
    turn = SCENARIOS.index(scenario) % len(LANGS)
    subject = Subject(deskwork.list_tasks(f"documents/{scenario}/{turn}/{LANGS[turn]}")[0])
    inputs, left = subject.setting.inputs, subject.reference.files
    delivered = {path: data for path, data in left.items() if data != inputs.get(path)}
    saved = saved_again({f"inputs/{path}": data for path, data in inputs.items()} | delivered)
    files = {path: saved.get(path, data) for path, data in left.items()}
    checks = subject.task.grade(replace(subject.reference, files=files)).checks
    failed = {check.name: check.detail for check in checks if not check.ok}
    assert set(failed) == DROPPED.get(scenario, set()), failed
