"""Deskwork as a stranger installs it. `make installs` runs these, and `make test` does not."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHONS = os.environ.get("PYTHONS", sys.executable).split()
# In a user namespace, root can take the part of an ordinary user.
ORDINARY = ["unshare", "--user", "--map-user=1000", "--map-group=1000"] if os.getuid() == 0 else []


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-3000:]
    return done.stdout.decode() + done.stderr.decode()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("deskwork-*.whl"))


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    """A repository of its own, since the checkout may have none, or changes that are not committed."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for command in (["init"], ["add", "."], ["commit", "--message", "All of it"]):
        run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *command, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize("python", PYTHONS)
def test_the_demo_and_a_new_pack_work_in_an_awkward_place(python, source, request, tmp_path):
    home = tmp_path / "Мои документы"
    run(python, "-m", "venv", home / "среда 1")
    programs, where = home / "среда 1" / "bin", request.getfixturevalue(source)
    run(programs / "python", "-m", "pip", "install", "--constraint", ROOT / "constraints.txt", where)

    def deskwork(*arguments):
        environment = {"HOME": str(home), "PATH": os.defpath, "LANG": "C", "LC_ALL": "C", "NO_COLOR": "1"}
        return run(*ORDINARY, programs / "deskwork", *arguments, cwd=home, env=environment)

    printed = deskwork("demo", "--out", "первый запуск")
    assert "reference" in printed and "100" in printed and "\x1b" not in printed
    assert list((home / "первый запуск").rglob("index.html"))
    deskwork("new", "app", "loans")
    assert "1 passed" in deskwork("run", "pack:loans", "--harness", "reference", "--out", "второй")
