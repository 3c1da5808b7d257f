"""Finding tasks by selector."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.language.codes import LANGS, Lang
from deskwork.tasks.info import Labels, Split
from deskwork.tasks.origins import Origin, installed_pack, is_origin, kinds, parse_origin
from deskwork.tasks.scenario import Source
from deskwork.tasks.seeded import SeededTask

if TYPE_CHECKING:
    from deskwork.tasks.protocols import Task

DEFAULT_SEEDS = (0, 1, 2)
MAX_TASKS = 1_000_000

_SUITES = Path(__file__).parents[1] / "suites"
SEED = re.compile("[0-9]{1,100}")


@cache
def sources() -> tuple[Source, ...]:
    cards = sorted(_SUITES.glob("*/*.toml"))
    return tuple(Source(p.parent.name, p, f"deskwork.suites.{p.parent.name}.{p.stem}") for p in cards)


@cache
def reserved_names() -> set[str]:
    return {"smoke", "standard", *kinds(), *(source.suite for source in sources())}


def list_tasks(
    *selectors: str,
    seeds: str | int | Iterable[int] | None = None,
    lang: str | Iterable[str] = "en",
    split: str | None = None,
    labels: Mapping[str, str] | None = None,
    only: str | Iterable[str] = (),
    sample: int | None = None,
) -> "list[Task]":
    """The tasks that the selectors name, or all of them. `seeds` and `lang` fill in what they leave open."""
    if wrong := [selector for selector in selectors if not isinstance(selector, str)]:
        raise UsageError(f"A selector is text, and not {wrong[0]!r}. Give several as separate arguments.")
    chosen_seeds, langs = None if seeds is None else parse_seeds(seeds), parse_langs(lang)
    found = (task for selector in selectors or ["*"] for task in _select(selector, chosen_seeds, langs))
    tasks = _distinct(found)
    if globs := [only] if isinstance(only, str) else list(only):
        near = did_you_mean(globs[0], {task.id.split("/")[1] for task in tasks})
        tasks = _narrowed(narrowed_by_name(tasks, globs), f"matches {' or '.join(globs)}", near)
    for task in tasks:
        if isinstance(task, SeededTask) and task.origin:
            _ = task.source.card  # A pack's broken file is reported now, if its task is chosen.
    if split is not None:
        if split not in get_args(Split):
            raise UsageError(f"There is no split {split!r}. Splits: {', '.join(get_args(Split))}.")
        tasks = _narrowed([task for task in tasks if task.info.split == split], f"is in the split {split}")
    for key, value in (labels or {}).items():
        keys = dict.fromkeys([*Labels.model_fields, *(k for t in tasks if t.origin for k in t.info.labels)])
        if key not in keys:
            raise UsageError(f"There is no label {key!r}. Labels: {', '.join(keys)}.")
        known = sorted({item for task in tasks for item in _label(task, key)})
        tasks = _narrowed(
            [t for t in tasks if value in _label(t, key)],
            f"has {key}={value}, only {', '.join(known) or 'none'}",
        )
    if sample is not None:
        if sample < 1:
            raise UsageError(f"A sample has at least 1 task, not {sample}.")
        drawn = set(spread(tasks)[:sample])
        tasks = [task for task in tasks if task in drawn]
    return tasks


def narrowed_by_name(tasks: "Iterable[Task]", globs: Sequence[str]) -> "list[Task]":
    return [task for task in tasks if not globs or is_named(task.id, globs)]


def is_named(task_id: str, globs: Sequence[str]) -> bool:
    """A glob may match the id or a leading part of it, with or without the first part."""
    parts = task_id.split("/")
    names = ("/".join(parts[start:end]) for start in (0, 1) for end in range(2, len(parts) + 1))
    return any(fnmatchcase(name, glob) for name in names for glob in globs)


def one_task(selector: str, only: Sequence[str] = ()) -> "Task":
    """A built-in task's whole id, or a `KIND:PATH` that `only` narrows to one task."""
    if not is_origin(selector):
        return list_tasks(find_task(selector).id, only=only)[0]
    tasks = list_tasks(selector, only=only)
    if len(tasks) != 1:
        raise UsageError(f"That selects {len(tasks)} tasks. Choose one, as with --only {tasks[0].id}.")
    return tasks[0]


def find_task(task_id: str) -> "Task":
    """A built-in one. The id may be a stranger's, so it never leads to a path."""
    if is_origin(task_id):
        raise UsageError(f"{task_id!r} is not one task's whole id, since an id holds no path.")
    tasks = list_tasks(task_id)
    if task_id.count("/") != 3 or len(tasks) != 1:
        raise UsageError(f"{task_id!r} is not one task's whole id, such as {tasks[0].id}.")
    return tasks[0]


def spread(tasks: "Sequence[Task]") -> "list[Task]":
    """An order of which every beginning is an even sample: over suites and scenarios first, then seeds."""
    shuffled = sorted(tasks, key=lambda task: hashlib.blake2b(task.id.encode()).digest())
    rounds: Counter[tuple[str, str]] = Counter()
    places: Counter[tuple[int, str]] = Counter()
    numbered = []
    for task in shuffled:
        info = task.info
        rounds[info.suite, info.scenario] += 1
        group = rounds[info.suite, info.scenario], info.suite
        places[group] += 1
        numbered.append((group, places[group], task))
    numbered.sort(key=lambda item: (item[0][0], (item[1] - 0.5) / places[item[0]]))
    return [task for _, _, task in numbered]


def parse_seeds(seeds: str | int | Iterable[int]) -> list[int]:
    if isinstance(seeds, str):
        ranges = [re.fullmatch(rf"\s*({SEED.pattern})(?:-({SEED.pattern}))?\s*", p) for p in seeds.split(",")]
        bounds = [(int(found[1]), int(found[2] or found[1])) for found in ranges if found]
        if len(bounds) < len(ranges) or any(low > high for low, high in bounds):
            raise UsageError(f"Seeds are written like 7, 0-9 or 3,8, and not {seeds!r}.")
        _refuse_too_many(sum(high - low + 1 for low, high in bounds))
        return [seed for low, high in bounds for seed in range(low, high + 1)]
    listed = [seeds] if isinstance(seeds, int) else list(islice(seeds, MAX_TASKS + 1))
    if not listed or any(not isinstance(seed, int) or seed < 0 for seed in listed):
        raise UsageError("Give one or more seeds, each a whole number from 0.")
    return listed


def parse_langs(lang: str | Iterable[str]) -> list[Lang]:
    codes = [code.strip() for code in lang.split(",")] if isinstance(lang, str) else list(lang)
    if codes == ["all"]:
        return list(LANGS)
    if not codes or any(code not in LANGS for code in codes):
        raise UsageError(f"Languages are {', '.join(LANGS)} or all, and not {','.join(codes)!r}.")
    return cast(list[Lang], codes)


def _select(selector: str, seeds: Sequence[int] | None, langs: Sequence[Lang]) -> "Iterable[Task]":
    if is_origin(selector):
        return parse_origin(selector).load(seeds or DEFAULT_SEEDS, langs)
    first = selector.partition("/")[0]
    if "*" not in first and first not in reserved_names() and (pack := installed_pack(first)):
        return _in_pack(pack, selector, seeds or DEFAULT_SEEDS, langs)
    if selector == "smoke":
        chosen, seeds = [source for source in sources() if source.card.smoke], seeds or [0]
    elif selector == "standard":
        chosen = [source for source in sources() if source.card.split in ("test", "challenge")]
    else:
        chosen, seeds, langs = _by_pattern(selector, seeds or DEFAULT_SEEDS, langs)
    seeds = seeds or DEFAULT_SEEDS
    _refuse_too_many(len(chosen) * len(seeds) * len(langs))
    return (SeededTask(source, seed, lang) for source in chosen for seed in seeds for lang in langs)


def _in_pack(pack: Origin, selector: str, seeds: Sequence[int], langs: Sequence[Lang]) -> "list[Task]":
    _, name, seed, lang, *_ = *selector.rstrip("/").split("/"), "*", "*", "*"
    tasks = pack.load([int(seed)] if SEED.fullmatch(seed) else seeds, langs if lang == "*" else LANGS)
    chosen = [task for task in tasks if fnmatchcase(task.id, f"*/{name}/{seed}/{lang}")]
    return _narrowed(chosen, f"matches {selector}", did_you_mean(name, {t.id.split("/")[1] for t in tasks}))


def _by_pattern(
    selector: str, seeds: Sequence[int], langs: Sequence[Lang]
) -> tuple[list[Source], Sequence[int], Sequence[Lang]]:
    suite, scenario, seed, lang, *rest = *selector.rstrip("/").split("/"), "*", "*", "*"
    # A glob in one part, such as *dinner*, may span the suite and the scenario.
    pattern = suite if "/" not in selector and "*" in suite else f"{suite}/{scenario}"
    names = {f"{source.suite}/{source.name}": source for source in sources()}
    chosen = [source for name, source in names.items() if fnmatchcase(name, pattern)]
    seeds = [int(seed)] if SEED.fullmatch(seed) else [s for s in seeds if fnmatchcase(str(s), seed)]
    langs = langs if lang == "*" else [code for code in LANGS if fnmatchcase(code, lang)]
    if chosen and seeds and langs and len(rest) <= 3:
        return chosen, seeds, langs
    near = [name for name, source in names.items() if did_you_mean(selector, [source.name])]
    known = ["smoke", "standard", *{source.suite for source in sources()}, *names]
    advice = did_you_mean("/".join(selector.split("/")[:2]), known) if not chosen else ""
    advice = advice or (f" Did you mean {near[0]}?" if near and not chosen else "")
    if suite in kinds():
        advice = f" An id holds no path: select {suite}:PATH, and narrow it with --only."
    elif "/" in selector and "*" not in suite and not did_you_mean(suite, known):
        advice += " A pack that is not installed is selected as pack:PATH."
    raise UsageError(f"No task matches {selector!r}.{advice or ' An id is suite/scenario/seed/lang.'}")


def _distinct(found: "Iterable[Task]") -> "list[Task]":
    tasks: dict[str, Task] = {}
    for task in found:
        first = tasks.setdefault(task.id, task)
        if first.origin != task.origin:
            raise UsageError(
                f"{task.id} is in both {first.origin or 'Deskwork'} and {task.origin}. Select one."
            )
    return list(tasks.values())


def _label(task: "Task", key: str) -> list[str]:
    value = task.info.labels.get(key, [])
    return value if isinstance(value, list) else [value]


def _narrowed(tasks: "list[Task]", condition: str, advice: str = "") -> "list[Task]":
    if not tasks:
        raise UsageError(f"None of the selected tasks {condition}.{advice}")
    return tasks


def _refuse_too_many(count: int) -> None:
    if count > MAX_TASKS:
        raise UsageError(f"That would be more than {MAX_TASKS:,} tasks. Select fewer at a time.")
