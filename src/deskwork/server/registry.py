"""The live episodes: opened up to a limit, found by id or by key, and freed when idle."""

import asyncio
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException

from deskwork.config.errors import DeskworkError, UsageError
from deskwork.server.episode import LiveEpisode, Recorder, off_loop
from deskwork.tasks.finder import Finder
from deskwork.tasks.protocols import Confinement


@dataclass
class Registry:
    confinement: Confinement
    record: Recorder | None
    max_episodes: int
    idle_timeout: float
    finder: Finder = field(default_factory=Finder)
    _by_id: dict[str, LiveEpisode] = field(default_factory=dict)
    _by_key: dict[str, LiveEpisode] = field(default_factory=dict)
    _opening: int = 0
    # Arranging a task is pure Python: several at once would only starve the event loop.
    _one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)
    _stopping: asyncio.Event = field(default_factory=asyncio.Event)

    async def open(self, task_id: str) -> LiveEpisode:
        try:
            task = self.finder.find(task_id)
            if task.origin and (reasons := await off_loop(task.obstacles)):
                raise UsageError(f"{task.id} cannot run. {' '.join(reasons)}")
        except UsageError as error:
            raise HTTPException(400, str(error)) from None
        if len(self._by_id) + self._opening >= self.max_episodes:
            raise HTTPException(
                429, f"{self.max_episodes} episodes are live. Delete some, or raise --max-episodes."
            )
        self._opening += 1
        try:
            async with self._one_at_a_time:
                if self._stopping.is_set():
                    raise HTTPException(503, "The server is stopping.")
                episode = await off_loop(LiveEpisode, task, self.confinement, self.record)
                self._by_id[episode.id] = self._by_key[episode.key] = episode
                return episode
        except DeskworkError as error:
            raise HTTPException(500, f"{task.id} could not be set up. {error}") from error
        finally:
            self._opening -= 1

    def by_id(self, episode_id: str) -> LiveEpisode:
        return _in_use(self._by_id.get(episode_id))

    def by_key(self, key: str) -> LiveEpisode:
        return _in_use(self._by_key.get(key))

    async def free(self, episode: LiveEpisode) -> None:
        if self._by_id.pop(episode.id, None):
            del self._by_key[episode.key]
            await episode.close()

    async def tend(self) -> None:
        """Free idle episodes until `stop`, and then all that are left."""
        stopping = asyncio.create_task(self._stopping.wait())
        while not stopping.done():
            await asyncio.wait([stopping], timeout=min(self.idle_timeout / 4, 30))
            for episode in list(self._by_id.values()):
                if episode.idle_seconds > self.idle_timeout:
                    await self.free(episode)
        async with self._one_at_a_time:
            for episode in list(self._by_id.values()):
                await self.free(episode)

    def stop(self) -> None:
        self._stopping.set()


def _in_use(episode: LiveEpisode | None) -> LiveEpisode:
    if episode is None:
        raise HTTPException(404, "There is no such episode. It may have been deleted, or expired while idle.")
    episode.touch()
    return episode
