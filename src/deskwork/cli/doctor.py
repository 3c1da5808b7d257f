import asyncio
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from deskwork.apps import base_world
from deskwork.cli.printing import note
from deskwork.cli.selection import add_only
from deskwork.config.cache import cache_folder
from deskwork.config.errors import UsageError
from deskwork.config.settings import SETTINGS_FILE, Settings, load_settings
from deskwork.harnesses.outside import installed_harnesses
from deskwork.language.locales import LANGUAGES
from deskwork.models.client import Model
from deskwork.models.probe import probe
from deskwork.models.spec import resolve_model
from deskwork.runs.options import Options
from deskwork.runs.readiness import MAX_NAMED, by_reason, flags_lacking
from deskwork.sandbox import survey_backends
from deskwork.tasks.catalogue import list_tasks
from deskwork.tasks.protocols import Task

OK, FAILED, OPTIONAL = "ok", "FAILED", "-"
STALL_SECONDS = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "origins", nargs="*", metavar="KIND:PATH", help="check only the sandbox and these tasks"
    )
    add_only(parser)
    parser.add_argument(
        "--model",
        action="append",
        help=f"check this one, and not those in {SETTINGS_FILE}; costs a few tokens; may repeat",
    )


def main(arguments: Namespace) -> int:
    settings = load_settings(Path.cwd())
    if arguments.origins:
        tasks = list_tasks(*arguments.origins, only=arguments.only)
        works = {"sandbox": _check_sandboxes(), "tasks": _check_tasks(tasks)}
        return _conclude(
            works | ({"models": _check_models(arguments.model, settings)} if arguments.model else {})
        )
    harnesses = installed_harnesses()
    models = list(dict.fromkeys(arguments.model or settings.models))
    works = {
        "sandbox": _check_sandboxes(),
        "cache": _check_cache(),
        "models": _check_models(models, settings),
    }
    print("Outside harnesses (optional)")
    for name, version, advice in harnesses:
        _show(OK if version else OPTIONAL, name, version or advice)
    return _conclude(works)


def _conclude(works: dict[str, bool]) -> int:
    faults = [part for part, ok in works.items() if not ok]
    print(f"\nTo mend: {', '.join(faults)}." if faults else "\nAll that is needed works.")
    return 1 if faults else 0


def _check_sandboxes() -> bool:
    print("Sandbox (one is enough)")
    obstacles = survey_backends()
    chosen = next((name for name, obstacle in obstacles.items() if obstacle is None), None)
    for name, obstacle in obstacles.items():
        if obstacle:
            _show(OPTIONAL if chosen else FAILED, name, obstacle)
        else:
            _show(OK, name, "works, and auto chooses it" if name == chosen else "works")
    return chosen is not None


def _check_tasks(tasks: list[Task]) -> bool:
    print("Tasks")
    blocked = {task.id: reasons for task in tasks if (reasons := task.obstacles())}
    _show(FAILED if blocked else OK, "can run", f"{len(tasks) - len(blocked)} of {len(tasks)}")
    if blocked:
        print(by_reason(blocked, MAX_NAMED))
    for advice, count in Counter(each for task in tasks for each in flags_lacking(task, Options())).items():
        _show(OPTIONAL, f"for {count}", advice)
    return not blocked


def _check_cache() -> bool:
    print("Cache")
    folder = cache_folder() / "worlds"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        _show(FAILED, "folder", f"{folder}: {error.strerror}. Set DESKWORK_CACHE to a writable folder.")
        return False
    _show(OK, "folder", f"{folder} is writable")
    for lang in LANGUAGES:
        try:
            _show(OK, f"world {lang}", f"version {base_world(lang).version}")
        except Exception as error:  # Whatever it is, such as an SQLite without FTS5, the other checks go on.
            _show(FAILED, f"world {lang}", f"{type(error).__name__}: {error}")
            return False
    return True


def _check_models(names: list[str], settings: Settings) -> bool:
    print("Models")
    if names:
        note("Each model is asked up to two short questions, which costs a few tokens.")
    else:
        _show(OPTIONAL, "none", f"Nothing was contacted. Name a model with --model or in {SETTINGS_FILE}.")
    outcomes = [asyncio.run(_check_model(name, settings)) for name in names]
    return all(outcomes)


async def _check_model(name: str, settings: Settings) -> bool:
    try:
        async with Model(resolve_model(name, settings), stall_timeout=STALL_SECONDS) as model:
            probed = await probe(model)
    except UsageError as error:
        _show(FAILED, name, str(error))
        return False
    vision = "sees pictures" if probed.vision else "sees no pictures"
    _show(OK, name, f"calls tools, {vision}, has {'a' if model.spec.priced else 'no'} known price")
    return True


def _show(mark: str, name: str, detail: str) -> None:
    print(f"  {mark:6}  {name:10}  {detail}", flush=True)
