"""Which tasks a submission is for, and which of its files belong to each."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import ValidationError

from deskwork.config.errors import UsageError
from deskwork.config.jsontext import valid_text
from deskwork.runs.handout.layout import CONTENTS, Contents, folder_of
from deskwork.runs.handout.submission import Member
from deskwork.tasks.catalogue import find_task, sources
from deskwork.tasks.finder import Finder
from deskwork.tasks.protocols import Task
from deskwork.tasks.seeded import SeededTask

MAX_CONTENTS_BYTES = 10 * 2**20
_CODE_PAGES = {"ru": ("cp866", "cp1251"), "other": ("gb18030", "cp437", "cp1252")}


def contents_of(members: Sequence[Member]) -> Contents | None:
    found = min((m for m in members if m.parts[-1] == CONTENTS), key=lambda m: len(m.parts), default=None)
    if found is None or found.open is None:
        return None
    try:
        with found.open() as file:
            return Contents.model_validate_json(file.read(MAX_CONTENTS_BYTES))
    except ValidationError:
        raise UsageError(
            f"The submission's {CONTENTS} is damaged. Put back the one that was handed out, or delete it."
        ) from None


def listed_tasks(contents: Contents, finder: Finder) -> list[Task]:
    try:
        return [finder.find(task_id) for task_id in dict.fromkeys(each.id for each in contents.tasks)]
    except UsageError as error:
        raise UsageError(f"{error} If it is not built in, name your copy with --from KIND:PATH.") from None


def named_tasks(members: Sequence[Member]) -> list[Task]:
    """The built-in tasks whose folders are there."""
    starts = tuple(f"{source.suite}_{source.name}_" for source in sources())
    tasks = []
    for name in dict.fromkeys(part.casefold() for member in members for part in member.parts[:-1]):
        with suppress(UsageError):
            if name.startswith(starts) and folder_of(task := find_task(name.replace("_", "/"))) == name:
                tasks.append(task)
    return tasks


def refuse_changed(contents: Contents, tasks: Sequence[Task]) -> None:
    handed = {each.id: (each.world, each.digest) for each in contents.tasks}
    for task in tasks:
        if task.id in handed and handed[task.id] != (task.provenance.world, task.provenance.digest):
            raise UsageError(
                f"{task.id} has changed since Deskwork {contents.deskwork[:20]} handed it out. "
                "Grade it with that release, and the same copy of the tasks."
            )


def files_by_folder(
    members: Sequence[Member], tasks: Mapping[str, Task]
) -> tuple[dict[str, dict[str, Member]], list[str]]:
    """Each task's files by their paths in its folder, whatever wraps that, and the names of the strays."""
    folders = {name.casefold(): name for name in tasks}
    places: dict[str, tuple[str, ...]] = {}
    files: dict[str, dict[str, Member]] = {}
    strays = []
    for member in members:
        depths = [n for n, part in enumerate(member.parts[:-1], 1) if part.casefold() in folders]
        if not depths:
            strays += [] if member.parts[-1] == CONTENTS else [_shown(member.parts[1:])]
            continue
        place, inside = member.parts[: depths[-1]], member.parts[depths[-1] :]
        folder = folders[place[-1].casefold()]
        if places.setdefault(folder, place) != place:
            raise UsageError(f"{_shown(places[folder])} and {_shown(place)} are for one task. Keep one.")
        path = unicodedata.normalize("NFC", _decoded("/".join(inside), tasks[folder]))
        if files.setdefault(folder, {}).setdefault(path, member) is not member:
            raise UsageError(f"{folder} holds {path!r} twice, in different encodings. Keep one.")
    return files, strays


def _decoded(path: str, task: Task) -> str:
    """A ZIP does not say which code page its names are in. One that gives a name of the task's is right."""
    raw = path.encode(errors="surrogateescape")
    with suppress(UnicodeDecodeError):
        return raw.decode()
    first, second = ("ru", "other") if task.info.lang == "ru" else ("other", "ru")
    readings = []
    for code_page in (*_CODE_PAGES[first], *_CODE_PAGES[second]):
        with suppress(UnicodeDecodeError):
            readings.append(raw.decode(code_page))
    names = [*task.plan.script.files, *task.plan.rubric.paths] if isinstance(task, SeededTask) else []
    known = {name.casefold() for name in names}
    return next((reading for reading in readings if reading.casefold() in known), readings[0])


def _shown(parts: Sequence[str]) -> str:
    return repr(valid_text("/".join(parts))[:200])
