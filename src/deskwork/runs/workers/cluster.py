"""A worker as an actor on a Ray cluster."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from deskwork.config.errors import UsageError
from deskwork.runs.workers.messages import Line, Lost, ToRun, ToWorker
from deskwork.runs.workers.process import SECONDS_TO_STOP
from deskwork.runs.workers.worker import work


@contextmanager
def joined(address: str) -> Iterator[int]:
    """Gives the cluster's cores. A connection that the user's program has made is used, and left open."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ImportError:
        raise UsageError("--ray needs Ray: install Deskwork with its `ray` extra.") from None
    is_ours = not ray.is_initialized()
    if is_ours:
        try:
            ray.init(address, logging_level="error")
        except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            raise UsageError(f"The Ray cluster at {address} cannot be joined: {error}") from None
    try:
        yield int(ray.cluster_resources().get("CPU", 1))
    finally:
        if is_ours:
            ray.shutdown()


async def start_actor() -> Line:
    import ray

    actors: Any = ray.remote(num_cpus=1, scheduling_strategy="SPREAD")(_Actor)
    return _Calls(actors.remote())


class _Actor:
    def __init__(self) -> None:
        self._inbox = asyncio.Queue[ToWorker | None]()
        self._outbox = asyncio.Queue[ToRun]()

    async def run(self) -> None:
        async def inbox() -> AsyncIterator[ToWorker]:
            while (message := await self._inbox.get()) is not None:
                yield message

        await work(inbox(), self._outbox.put_nowait)

    async def put(self, message: ToWorker | None) -> None:
        self._inbox.put_nowait(message)

    async def take(self) -> list[ToRun]:
        first = await self._outbox.get()
        return [first, *(self._outbox.get_nowait() for _ in range(self._outbox.qsize()))]


class _Calls:
    def __init__(self, actor: Any) -> None:
        self._actor = actor
        self._running = asyncio.ensure_future(actor.run.remote())
        self._has_spoken = False

    def send(self, message: ToWorker) -> None:
        self._actor.put.remote(message)

    async def receive(self) -> Sequence[ToRun]:
        from ray.exceptions import RayError

        taking = asyncio.ensure_future(self._actor.take.remote())
        try:
            await asyncio.wait([taking, self._running], return_when=asyncio.FIRST_COMPLETED)
            if not taking.done():
                self._running.result()
            messages: Sequence[ToRun] = await taking
        except RayError as error:
            raise Lost(str(error).strip()[-1000:]) from None
        finally:
            taking.cancel()
        self._has_spoken = True
        return messages

    async def close(self) -> None:
        import ray

        self._actor.put.remote(None)
        # One that still waits for a core has nothing to tidy.
        with suppress(ray.exceptions.RayError, TimeoutError):
            await asyncio.wait_for(self._running, SECONDS_TO_STOP if self._has_spoken else 0)
        ray.kill(self._actor)
