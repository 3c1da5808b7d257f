"""A worker as a process on this machine. It speaks over its standard streams, and ends when they close."""

import asyncio
import os
import pickle
import sys
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import BinaryIO

from deskwork.runs.workers.messages import Line, Lost, ToRun, ToWorker
from deskwork.runs.workers.worker import work

SECONDS_TO_STOP = 20
_LENGTH_BYTES = 8


async def start_process() -> Line:
    # Unlike `multiprocessing`, this never imports the user's script again.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the run, which then stops its workers.
    )
    return _Pipes(process)


class _Pipes:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._to, self._from = process, process.stdin, process.stdout

    def send(self, message: ToWorker) -> None:
        if not self._to.is_closing():
            self._to.write(_framed(message))

    async def receive(self) -> Sequence[ToRun]:
        try:
            length = int.from_bytes(await self._from.readexactly(_LENGTH_BYTES))
            return [pickle.loads(await self._from.readexactly(length))]
        except asyncio.IncompleteReadError:
            raise Lost(f"it ended with status {await self._process.wait()}.") from None

    async def close(self) -> None:
        self._to.close()
        try:
            await asyncio.wait_for(self._process.communicate(), SECONDS_TO_STOP)
        except TimeoutError:
            self._process.kill()


def _framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_LENGTH_BYTES) + data


async def _inbox(stream: BinaryIO) -> AsyncIterator[ToWorker]:
    loop, queue = asyncio.get_running_loop(), asyncio.Queue[ToWorker | None]()

    def read() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while length := int.from_bytes(stream.read(_LENGTH_BYTES)):
                loop.call_soon_threadsafe(queue.put_nowait, pickle.loads(stream.read(length)))
        with suppress(RuntimeError):  # The worker could not start, and has stopped already.
            loop.call_soon_threadsafe(queue.put_nowait, None)

    threading.Thread(target=read, daemon=True).start()
    while (message := await queue.get()) is not None:
        yield message


def _main() -> None:
    from_run, to_run = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A harness that prints or reads must not touch the messages.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: ToRun) -> None:
        with suppress(BrokenPipeError):
            to_run.write(_framed(message))
            to_run.flush()

    asyncio.run(work(_inbox(from_run), send))


if __name__ == "__main__":
    _main()
