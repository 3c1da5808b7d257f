"""Finding tasks by selector."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice
from pathlib import Path
from typing import cast, get_args

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.language.codes import LANGS, Lang
from deskwork.tasks.info import Labels, Split
from deskwork.tasks.scenario import Source
from deskwork.tasks.seeded import SeededTask

DEFAULT_SEEDS = (0, 1, 2)
MAX_TASKS = 1_000_000

_SUITES = Path(__file__).parents[1] / "suites"
_SEED = re.compile("[0-9]{1,100}")


@cache
def sources() -> tuple[Source, ...]:
    cards = sorted(_SUITES.glob("*/*.toml"))
    return tuple(Source(p.parent.name, p, f"deskwork.suites.{p.parent.name}.{p.stem}") for p in cards)


def list_tasks(
    *selectors: str,
    seeds: str | int | Iterable[int] | None = None,
    lang: str | Iterable[str] = "en",
    split: str | None = None,
    labels: Mapping[str, str] | None = None,
    sample: int | None = None,
) -> list[SeededTask]:
    """The tasks that the selectors name, or all of them. `seeds` and `lang` fill in what they leave open."""
    chosen_seeds, langs = None if seeds is None else parse_seeds(seeds), parse_langs(lang)
    found = (task for selector in selectors or ["*"] for task in _select(selector, chosen_seeds, langs))
    tasks = list(dict.fromkeys(found))
    if split is not None:
        if split not in get_args(Split):
            raise UsageError(f"There is no split {split!r}. Splits: {', '.join(get_args(Split))}.")
        tasks = _narrowed(
            [task for task in tasks if task.source.card.split == split], f"is in the split {split}"
        )
    for key, value in (labels or {}).items():
        if key not in Labels.model_fields:
            raise UsageError(f"There is no label {key!r}. Labels: {', '.join(Labels.model_fields)}.")
        known = sorted({item for task in tasks for item in _label(task, key)})
        tasks = _narrowed(
            [t for t in tasks if value in _label(t, key)], f"has {key}={value}, only {', '.join(known)}"
        )
    if sample is not None:
        if sample < 1:
            raise UsageError(f"A sample has at least 1 task, not {sample}.")
        drawn = set(spread(tasks)[:sample])
        tasks = [task for task in tasks if task in drawn]
    return tasks


def find_task(task_id: str) -> SeededTask:
    tasks = list_tasks(task_id)
    if task_id.count("/") != 3 or len(tasks) != 1:
        raise UsageError(f"{task_id!r} is not one task's whole id, such as {tasks[0].id}.")
    return tasks[0]


def spread(tasks: Sequence[SeededTask]) -> list[SeededTask]:
    """An order of which every beginning is an even sample: over suites and scenarios first, then seeds."""
    shuffled = sorted(tasks, key=lambda task: hashlib.blake2b(task.id.encode()).digest())
    rounds: Counter[Source] = Counter()
    places: Counter[tuple[int, str]] = Counter()
    numbered = []
    for task in shuffled:
        rounds[task.source] += 1
        group = rounds[task.source], task.source.suite
        places[group] += 1
        numbered.append((group, places[group], task))
    numbered.sort(key=lambda item: (item[0][0], (item[1] - 0.5) / places[item[0]]))
    return [task for _, _, task in numbered]


def parse_seeds(seeds: str | int | Iterable[int]) -> list[int]:
    if isinstance(seeds, str):
        ranges = [
            re.fullmatch(rf"\s*({_SEED.pattern})(?:-({_SEED.pattern}))?\s*", p) for p in seeds.split(",")
        ]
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


def _select(selector: str, seeds: Sequence[int] | None, langs: Sequence[Lang]) -> Iterator[SeededTask]:
    if selector == "smoke":
        chosen, seeds = [source for source in sources() if source.card.smoke], seeds or [0]
    elif selector == "standard":
        chosen = [source for source in sources() if source.card.split in ("test", "challenge")]
    else:
        chosen, seeds, langs = _by_pattern(selector, seeds or DEFAULT_SEEDS, langs)
    seeds = seeds or DEFAULT_SEEDS
    _refuse_too_many(len(chosen) * len(seeds) * len(langs))
    return (SeededTask(source, seed, lang) for source in chosen for seed in seeds for lang in langs)


def _by_pattern(
    selector: str, seeds: Sequence[int], langs: Sequence[Lang]
) -> tuple[list[Source], Sequence[int], Sequence[Lang]]:
    suite, scenario, seed, lang, *rest = *selector.rstrip("/").split("/"), "*", "*", "*"
    # A glob in one part, such as *dinner*, may span the suite and the scenario.
    pattern = suite if "/" not in selector and "*" in suite else f"{suite}/{scenario}"
    names = {f"{source.suite}/{source.name}": source for source in sources()}
    chosen = [source for name, source in names.items() if fnmatchcase(name, pattern)]
    seeds = [int(seed)] if _SEED.fullmatch(seed) else [s for s in seeds if fnmatchcase(str(s), seed)]
    langs = langs if lang == "*" else [code for code in LANGS if fnmatchcase(code, lang)]
    if chosen and seeds and langs and len(rest) <= 3:
        return chosen, seeds, langs
    near = [name for name, source in names.items() if did_you_mean(selector, [source.name])]
    known = ["smoke", "standard", *{source.suite for source in sources()}, *names]
    advice = did_you_mean("/".join(selector.split("/")[:2]), known) if not chosen else ""
    advice = advice or (f" Did you mean {near[0]}?" if near and not chosen else "")
    raise UsageError(f"No task matches {selector!r}.{advice or ' An id is suite/scenario/seed/lang.'}")


def _label(task: SeededTask, key: str) -> list[str]:
    value = getattr(task.source.card.labels, key)
    return value if isinstance(value, list) else [value]


def _narrowed(tasks: list[SeededTask], condition: str) -> list[SeededTask]:
    if not tasks:
        raise UsageError(f"None of the selected tasks {condition}.")
    return tasks


def _refuse_too_many(count: int) -> None:
    if count > MAX_TASKS:
        raise UsageError(f"That would be more than {MAX_TASKS:,} tasks. Select fewer at a time.")
