"""Users' own tasks, selected as `pack:PATH`. docs/packs.md gives the format. Internal."""

from collections.abc import Sequence

from deskwork.config.errors import UsageError
from deskwork.language.codes import Lang
from deskwork.packs.sources import PackSource, sources_in
from deskwork.tasks.origins import Origin
from deskwork.tasks.seeded import SeededTask


def load(origin: Origin, seeds: Sequence[int], langs: Sequence[Lang]) -> list[SeededTask]:
    """A task in none of the languages that were asked for comes in its own first one."""
    tasks = [
        SeededTask(source, seed, lang)
        for source in sources_in(origin)
        for seed in ([0] if source.is_fixed else seeds)
        for lang in _languages(source, langs)
    ]
    if not tasks:
        raise UsageError(f"{origin.path} has no task yet. Add one with `deskwork new task NAME`.")
    return tasks


def _languages(source: PackSource, asked: Sequence[Lang]) -> Sequence[Lang]:
    try:
        return [lang for lang in asked if lang in source.languages] or source.languages[:1]
    except UsageError:  # It is raised again if the task is chosen, and must not block the others.
        return source.pack.manifest.languages[:1]
