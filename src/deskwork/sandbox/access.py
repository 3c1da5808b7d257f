"""Which paths the guest may use.

Backends only ever allow. A folder that holds something hidden is left out, and its other entries are
granted one by one, so the kernel decides on real files and no spelling of a path gets round it.
"""

import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from deskwork.config.cache import cache_folder
from deskwork.sandbox.errors import SandboxError

PACKAGE = Path(__file__).resolve().parents[1]
PROGRAM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
SYSTEM = (
    *PROGRAM_FOLDERS,
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/local/lib", "/usr/share"),
    *("/etc/ld.so.cache", "/etc/fonts", "/etc/mime.types", "/dev/random", "/dev/urandom", "/dev/zero"),
    "/etc/alternatives",
    *("/System/Library", "/private/var/db/dyld", "/private/var/select"),  # macOS, and then Homebrew.
    *(f"{prefix}/{name}" for prefix in ("/opt/homebrew", "/usr/local") for name in ("Cellar", "opt")),
)
PYTHON_PARTS = ("lib", "Python", "Resources")  # The last two are a macOS framework's.
NETWORK_SETTINGS = (
    *("/etc/hosts", "/etc/nsswitch.conf", "/etc/resolv.conf", "/etc/ca-certificates", "/etc/pki/ca-trust"),
    *(f"/etc/{tls}/{name}" for tls in ("ssl", "pki/tls") for name in ("certs", "cert.pem", "openssl.cnf")),
)


@dataclass(frozen=True, slots=True)
class Network:
    ports: Sequence[int] = ()
    """TCP ports on 127.0.0.1 that may be connected to."""
    unlimited: bool = False


@dataclass(frozen=True, slots=True)
class Access:
    """Real paths, each granted with everything under it. The rest of the machine is hidden."""

    readable: Sequence[Path]
    writable: Sequence[Path]
    links: Sequence[Path]
    """The symbolic links on the way to them, for a backend that builds a file system of its own."""
    network: Network


def interpreter() -> Path:
    """The Python behind any virtual environment."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def standard_library() -> Path:
    return Path(sysconfig.get_path("stdlib")).resolve()


def site_folders() -> list[Path]:
    """Where this process finds installed libraries, in the order that it looks."""
    sites = {*site.getsitepackages(), site.getusersitepackages()}
    return list(dict.fromkeys(Path(entry).resolve() for entry in sys.path if entry in sites))


def entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []


def secrets(hidden: Iterable[Path]) -> set[Path]:
    """Everything that could give an answer away: `hidden`, Deskwork, and the traces of their installation."""
    paths = {path.resolve() for path in (PACKAGE, cache_folder(), Path(".env"), *hidden)}
    if PACKAGE.parent.name == "src":
        paths.add(PACKAGE.parents[1])  # A checkout's tests and history tell as much as its source.
    # A hidden module can be read back from its bytecode.
    paths |= {path.parent / "__pycache__" for path in paths if path.suffix == ".py"}
    sites = site_folders()
    for folder in sites:
        names = (PACKAGE.name, *(f"{path.stem.lower()}-" for path in paths if path.parent == folder))
        paths.update(entry for entry in entries(folder) if _is_install_trace(entry.name.lower(), names))
    # The Python behind a virtual environment may hold another copy of Deskwork.
    base_sites = {Path(folder).resolve() for folder in site.getsitepackages([sys.base_prefix])}
    return paths | {folder for folder in base_sites if folder.exists() and folder not in sites}


def _is_install_trace(name: str, packages: tuple[str, ...]) -> bool:
    return name.startswith((*packages, "__editable__", "__pycache__")) or name.endswith((".pth", ".egg-link"))


def plan_access(
    readable: Iterable[Path], writable: Sequence[Path], hidden: Set[Path], network: Network
) -> Access:
    """The system, Python and `readable`, without `hidden`. Where paths nest, the inner one decides."""
    for path in hidden:
        if any(path.is_relative_to(folder) for folder in writable):
            raise SandboxError(f"{path} cannot be hidden, because the agent works there. Move it elsewhere.")
    system = (*SYSTEM, *(NETWORK_SETTINGS if network.ports or network.unlimited else ()))
    python = (interpreter(), standard_library(), *(Path(sys.base_prefix, name) for name in PYTHON_PARTS))
    links: set[Path] = set()
    real: dict[Path, Path] = {}

    def follow(path: Path) -> Path:
        """Resolves a path, and notes the links in it."""
        if path not in real and path != path.parent:
            real[path] = step = Path(os.path.normpath(follow(path.parent) / path.name))
            if os.path.islink(step):  # noqa: PTH114
                links.add(step)
                real[path] = follow(step.parent / step.readlink())
        return real.get(path, path)

    roots = {follow(path.absolute()) for path in (*map(Path, system), *python, *readable)}
    surroundings = (Path.home(), Path.cwd(), Path(tempfile.gettempdir()), *(each.parent for each in writable))
    private = {path.resolve() for path in surroundings} - roots
    closed = hidden | private
    split = {parent for path in closed for parent in path.parents}

    def grant(path: Path) -> Iterator[Path]:
        if path in closed or not os.path.exists(path):  # noqa: PTH110
            return
        if path.is_symlink():
            links.add(path)
        elif path in split:
            for entry in entries(path):
                yield from grant(entry)
        else:
            yield path

    granted = {path for root in roots for path in grant(root)}

    def outermost(paths: Set[Path]) -> list[Path]:
        return sorted(path for path in paths if granted.isdisjoint(path.parents))

    return Access(outermost(granted), [*writable, Path(os.devnull)], outermost(links), network)
