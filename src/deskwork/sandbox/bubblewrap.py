"""bubblewrap's command line: new namespaces, and a file system that holds only what is granted."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from deskwork.sandbox.access import Access, entries, interpreter, site_folders
from deskwork.sandbox.launchers import hardened, inner_launcher, launcher

OPTIONS = (
    *("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--new-session", "--die-with-parent"),
    *("--hostname", "localhost", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
)
PROVIDED = {Path("/proc"), *(Path("/dev", name) for name in ("null", "zero", "random", "urandom"))}


def bubblewrap_command(command: Sequence[str], access: Access, options: Sequence[str] = ()) -> list[str]:
    mounts = (str(word) for mount in _mounts(access) for word in mount)
    bwrap = [shutil.which("bwrap") or "bwrap", *OPTIONS, *options, *mounts, "--remount-ro", "/"]
    if os.getuid() == 0:
        # Root owns the machine's devices and the files in /proc, and needs no powers to change their modes.
        bwrap = hardened([*bwrap, "--remount-ro", "/proc"], "/dev")
    if access.network.unlimited:
        return [*bwrap, "--share-net", "--", *command]
    if ports := [str(port) for port in access.network.ports]:
        listen = [*inner_launcher("listen", interpreter()), *ports, "--", *command]
        return [*launcher("bridge"), *ports, "--", *bwrap, "--", *listen]
    return [*bwrap, "--", *command]


def _mounts(access: Access) -> Iterator[tuple[str | Path, ...]]:
    readable, links = set(access.readable) - PROVIDED, set(access.links)
    # Each mount slows the next, so the libraries come as one, with their few secrets covered.
    for folder in site_folders():
        inside = set(entries(folder))
        if len(inside & readable) > len(inside) / 2:
            yield "--ro-bind", folder, folder
            for secret in sorted(entry for entry in inside - readable if not entry.is_symlink()):
                yield ("--tmpfs", secret) if secret.is_dir() else ("--ro-bind", "/dev/null", secret)
            readable -= inside
            links -= inside
    yield from (("--ro-bind", path, path) for path in sorted(readable))
    yield from (("--symlink", link.readlink(), link) for link in sorted(links))
    yield from (("--bind", path, path) for path in access.writable if path not in PROVIDED)
