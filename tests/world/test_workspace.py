import os
import threading

import pytest

from deskwork.world import ToolError
from deskwork.world.workspace import Workspace


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "secret").write_text("secret")
    return tmp_path / "outside"


@pytest.fixture
def workspace(tmp_path, outside):
    root = tmp_path / "workspace"
    root.mkdir()
    (root / "own").write_text("own")
    (root / "door").symlink_to(outside)
    (root / "alias").symlink_to(outside / "secret")
    (root / "dangling").symlink_to(outside / "new")
    os.mkfifo(root / "pipe")
    return Workspace(root)


@pytest.mark.parametrize(
    "path",
    [
        "../outside/secret", "a/../../outside/secret", "{outside}/secret", "door/secret", "door/deeper/new",
        "alias", "dangling", "pipe", "own/below", "a\0b", "x" * 300, "a/" * 40 + "b", ".", "",
    ],
)  # fmt: skip
def test_no_path_leads_outside_or_hangs(workspace, outside, path):
    path = path.replace("{outside}", str(outside))
    for action in (
        lambda: workspace.read(path),
        lambda: workspace.write(path, b"x"),
        lambda: workspace.move("own", path),
    ):
        with pytest.raises(ToolError):
            action()
    assert {entry.name: entry.read_text() for entry in outside.iterdir()} == {"secret": "secret"}


def test_links_are_listed_and_deleted_but_never_followed(workspace, outside):
    assert {entry.path: entry.kind for entry in workspace.walk()} == {
        "own": "file", "door": "other", "alias": "other", "dangling": "other", "pipe": "other",
    }  # fmt: skip
    for refused in (lambda: list(workspace.walk("door")), lambda: workspace.delete("door/secret")):
        with pytest.raises(ToolError):
            refused()
    workspace.delete("door")
    assert (outside / "secret").exists() and not workspace.exists("door")


def test_a_folder_swapped_for_a_link_mid_call_leaks_nothing(workspace, outside):
    workspace.write("real/secret", b"harmless")
    root, stop = workspace.root, threading.Event()

    def swap():
        while not stop.is_set():
            for name in ("real", "door"):
                (root / name).rename(root / "moving")
                (root / "moving").rename(root / name)

    swapper = threading.Thread(target=swap)
    swapper.start()
    seen = set()
    for _ in range(3000):
        try:
            seen.add(workspace.read("moving/secret"))
        except ToolError:
            seen.add(b"refused")
    stop.set()
    swapper.join()
    assert seen and seen <= {b"harmless", b"refused"}


def test_an_absolute_path_inside_is_accepted(workspace):
    assert workspace.write(f"{workspace.root}/a/./b.txt", b"1") == "a/b.txt"
    assert workspace.read("a/../a/b.txt") == b"1"
