"""The worker's side: sets its own limits, then answers jobs until its parent goes."""

import fcntl
import gc
import os
import pickle
import pkgutil
import resource
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from deskwork.documents.errors import DAMAGE, Flaw

MEMORY_BYTES = 1000 * 2**20
# The engine recurses once for each link in a chain of formulas.
STACK_BYTES = 200 * 2**20
# A worker that has grown is replaced, so that one file's leftovers never count against the next.
REUSE_BELOW_BYTES = 200 * 2**20


def main() -> None:
    for fatal in (signal.SIGPROF, signal.SIGIO):
        signal.signal(fatal, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    _die_with_parent(int(sys.argv[1]))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # macOS has no such limit, and a lower one may be in force.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Native code may print.
    gc.set_threshold(500_000)  # A job keeps nearly all that it makes.
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=_serve, args=(sys.stdin.buffer, answers)).start()


def _die_with_parent(lifeline: int) -> None:
    """The kernel sends SIGIO when the pipe's other end closes, which ends even busy native code."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _serve(jobs: BinaryIO, answers: BinaryIO) -> None:
    with suppress(EOFError):
        while True:
            name, seconds = pickle.load(jobs)
            job = pkgutil.resolve_name(name)
            pickle.dump(True, answers)
            answers.flush()
            outcome, answer = _run(job, jobs, seconds)
            reusable = outcome != "exhausted" and _memory_in_use() < REUSE_BELOW_BYTES
            pickle.dump((outcome, answer, reusable), answers)
            answers.flush()


def _run(job: Callable[..., object], jobs: BinaryIO, seconds: float) -> tuple[str, object]:
    arguments = pickle.load(jobs)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return "done", job(*arguments)
    except Flaw as flaw:
        return "flaw", str(flaw)
    except (MemoryError, RecursionError):
        return "exhausted", None
    except DAMAGE as error:
        return "flaw", f"is damaged: {str(error)[:200]}"
    except Exception:
        raise  # Our own bug: the worker ends, and the parent reports the traceback.
    except BaseException:  # A Rust panic.
        traceback.print_exc()
        return "exhausted", None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _memory_in_use() -> int:
    # The peak that getrusage reports on Linux includes the parent's size at the time of the fork.
    with suppress(OSError):
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


if __name__ == "__main__":
    main()
