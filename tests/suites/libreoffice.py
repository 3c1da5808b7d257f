"""Grading a reference's files after LibreOffice has opened and saved them."""

import subprocess
from dataclasses import replace
from pathlib import PurePosixPath

OFFLINE = ["bwrap", "--dev-bind", "/", "/", "--unshare-net"]


def saved_again(files, folder, profile):
    saved = {}
    for kind in ("docx", "xlsx", "pptx"):
        paths = [path for path in files if PurePosixPath(path).suffix == f".{kind}"]
        names = [f"{number}.{kind}" for number in range(len(paths))]
        for name, path in zip(names, paths, strict=True):
            (folder / name).write_bytes(files[path])
        if paths:
            office = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
            command = [*OFFLINE, *office, "--convert-to", kind, "--outdir", "out", *names]
            subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=600)
        saved |= {path: (folder / "out" / name).read_bytes() for name, path in zip(names, paths, strict=True)}
    return saved


def failed_once_saved_again(subject, tmp_path_factory):
    """The inputs are only opened. One profile serves all, since making it is slow."""
    inputs, left = subject.setting.inputs, subject.reference.files
    delivered = {path: data for path, data in left.items() if data != inputs.get(path)}
    opened = {f"inputs/{path}": data for path, data in inputs.items()} | delivered
    saved = saved_again(opened, tmp_path_factory.mktemp("files"), tmp_path_factory.getbasetemp() / "office")
    files = {path: saved.get(path, data) for path, data in left.items()}
    checks = subject.task.grade(replace(subject.reference, files=files)).checks
    return {check.name: check.detail for check in checks if not check.ok}
