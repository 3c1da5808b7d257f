"""Runs a command, and leaves none of its processes behind: keeper.py LIFELINE PROCESSES MEMORY COMMAND...

The end comes when the command exits, or when the pipe LIFELINE can be read. The kernel closes that
pipe when Deskwork dies, however it dies. On Linux the keeper also watches the limits that the kernel
cannot hold: RLIMIT_NPROC does not bind root, and RLIMIT_DATA counts memory that is only reserved.
"""

import ctypes
import os
import select
import signal
import sys
import time

PR_SET_CHILD_SUBREAPER = 36
WATCH_SECONDS = 0.2
LAUNCHERS = 3  # The most processes that a backend needs for itself.


def keep(lifeline: int, processes: int, memory_bytes: int, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans become our children, so neither setsid nor a double fork gets away.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signals, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    os.set_inheritable(lifeline, False)
    child = os.posix_spawn(command[0], command, os.environ, setpgroup=0, setsigmask=())
    next_look = time.monotonic() + WATCH_SECONDS
    try:
        while lifeline not in (ready := select.select([lifeline, signals], [], [], WATCH_SECONDS)[0]):
            if ready and signal.SIGTERM in os.read(signals, 4096):
                break
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    code = os.waitstatus_to_exitcode(ended[1])
                    return code if code >= 0 else 128 - code
            if time.monotonic() >= next_look:
                next_look = time.monotonic() + WATCH_SECONDS
                if not within_limits(processes, memory_bytes):
                    break
        return 128 + signal.SIGKILL
    finally:
        kill_everything()


def within_limits(processes: int, memory_bytes: int) -> bool:
    family = children(os.getpid())
    for pid in family:  # It grows as we go.
        if len(family) > processes + LAUNCHERS:
            return complain(f"More than {processes} processes ran at once.")
        if sizes := numbers(f"/proc/{pid}/statm"):
            _, resident, shared, *_ = sizes
            if (resident - shared) * os.sysconf("SC_PAGE_SIZE") > memory_bytes:
                return complain(f"A process used more than {memory_bytes:,} bytes of memory.")
        family += children(pid)
    return True


def complain(reason: str) -> bool:
    if select.select([], [2], [], 0)[1]:  # A full pipe must not hold up the killing.
        os.write(2, f"{reason}\n".encode())
    return False


def children(pid: int) -> list[int]:
    try:
        threads = os.listdir(f"/proc/{pid}/task")  # noqa: PTH208
    except OSError:
        return []
    return [child for thread in threads for child in numbers(f"/proc/{pid}/task/{thread}/children")]


def numbers(path: str) -> list[int]:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return [int(word) for word in file.read().split()]
    except OSError:
        return []


def kill_everything() -> None:
    """Each round hands us the children of those it killed, until there are none."""
    while True:
        for pid in dependants():
            try:
                # A whole group at once, so that forking cannot outrun us.
                group = os.getpgid(pid)
                os.kill(pid if group == os.getpgrp() else -group, signal.SIGKILL)
            except OSError:
                continue
        try:
            os.wait()
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        except ChildProcessError:
            return


def dependants() -> list[int]:
    me = os.getpid()
    if sys.platform == "linux":
        return [int(name) for name in os.listdir("/proc") if name.isdigit() and parent(name) == me]  # noqa: PTH208
    # Other systems give orphans to init, and only our session still marks them.
    with os.popen("/bin/ps -A -o pid=") as listing:
        return [pid for pid in map(int, listing) if pid != me and session(pid) == me]


def parent(pid: str) -> int | None:
    try:
        with open(f"/proc/{pid}/stat", "rb") as stat:  # noqa: PTH123
            return int(stat.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return None


def session(pid: int) -> int | None:
    try:
        return os.getsid(pid)
    except OSError:
        return None


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]))
