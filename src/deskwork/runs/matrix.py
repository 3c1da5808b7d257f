"""A run's episodes: model × harness × task × repeat, checked before any of them starts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.config.settings import load_settings
from deskwork.harnesses import find_harness
from deskwork.harnesses.baselines import Baseline
from deskwork.harnesses.outside import OutsideHarness
from deskwork.models.spec import ModelSpec, resolve_model
from deskwork.runs.manifest import Json, Manifest
from deskwork.runs.options import Options
from deskwork.runs.readiness import left_out, refuse_faults
from deskwork.runs.results import Job
from deskwork.sandbox import choose_backend
from deskwork.tasks.catalogue import MAX_TASKS, spread
from deskwork.tasks.desk import Harness
from deskwork.tasks.protocols import Task
from deskwork.tasks.seeded import SeededTask


@dataclass(frozen=True)
class Matrix:
    tasks: Mapping[str, Task]
    models: Mapping[str, ModelSpec]
    harnesses: Mapping[str, Harness | Baseline]
    options: Options
    judge: ModelSpec | None = None
    left_out: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def cells(self) -> list[tuple[str | None, str]]:
        return [
            (model, name)
            for name, harness in self.harnesses.items()
            for model in ([None] if isinstance(harness, Baseline) else self.models)
        ]

    @property
    def scenarios(self) -> int:
        return len({(info.suite, info.scenario) for info in (task.info for task in self.tasks.values())})

    def jobs(self) -> Iterator[Job]:
        """Task by task across all cells, so that a run stopped at any point is a fair paired sample."""
        tasks, cells = spread(list(self.tasks.values())), self.cells
        for repeat in range(self.options.repeats):
            yield from (Job(task.id, model, harness, repeat) for task in tasks for model, harness in cells)

    def manifest(self) -> Manifest:
        return Manifest(
            tasks=list(self.tasks),
            repeats=self.options.repeats,
            models={name: described(spec) for name, spec in self.models.items()},
            harnesses={
                name: {"version": harness.version, "configuration": dict(harness.configuration)}
                for name, harness in self.harnesses.items()
            },
            options=asdict(self.options),
            origins=list(dict.fromkeys(str(task.origin) for task in self.tasks.values() if task.origin)),
            left_out=dict(self.left_out),
            judge=self.judge and described(self.judge),
        )


def described(spec: ModelSpec) -> Json:
    return spec.describe() | {"identity": spec.identity()}


def build_matrix(
    tasks: Sequence[Task],
    models: Sequence[str],
    harnesses: Sequence[str],
    options: Options,
    *,
    need_keys: bool = True,
) -> Matrix:
    """Everything that can be wrong with a command is refused here, before anything is spent or written."""
    found = {name: find_harness(name) for name in harnesses}
    tasks = [task.with_all_apps() for task in tasks] if options.all_apps else tasks
    driven = [name for name, harness in found.items() if not isinstance(harness, Baseline)]
    if driven and not models:
        raise UsageError(f"The harness {driven[0]} needs a model, such as --model openai/NAME.")
    if models and not driven:
        raise UsageError("The baselines use no model. Add --harness tools, or leave --model out.")
    specs = {name: resolve_model(name, load_settings(Path.cwd()), need_key=need_keys) for name in models}
    judge = find_judge(options, need_key=need_keys)
    _check_scripts(tasks, found.values(), options)
    unfit = left_out(tasks, options)
    tasks = [task for task in tasks if task.id not in unfit]
    for spec in specs.values():
        _check_model(spec, options)
        for name in driven:
            _check_tool_count(spec, name, found[name], tasks)
    options = replace(
        options, sandbox=_sandbox(options.sandbox, scripted=not driven and not any(t.origin for t in tasks))
    )
    for harness in found.values():
        if isinstance(harness, OutsideHarness):
            harness.check_sandbox(options.sandbox)
    matrix = Matrix({task.id: task for task in tasks}, specs, found, options, judge, unfit)
    if not 0 < len(tasks) * len(matrix.cells) * options.repeats <= 10 * MAX_TASKS:
        raise UsageError(f"A run has from 1 to {10 * MAX_TASKS:,} episodes.")
    return matrix


def find_judge(options: Options, *, need_key: bool = True) -> ModelSpec | None:
    if options.judge is None:
        return None
    spec = resolve_model(options.judge, load_settings(Path.cwd()), need_key=need_key)
    _check_model(spec, replace(options, max_cost=None))
    return spec


def _check_scripts(tasks: Sequence[Task], harnesses: Iterable[Harness | Baseline], options: Options) -> None:
    if foreign := next((task for task in tasks if not isinstance(task, SeededTask)), None):
        for harness in harnesses:
            if isinstance(harness, Baseline) and harness.works:
                raise UsageError(
                    f"{foreign.id} has no solution for {harness.name} to play. Only idle needs none."
                )
    if options.faults:
        refuse_faults(tasks)


def _check_model(spec: ModelSpec, options: Options) -> None:
    if (options.budget or options.max_cost) and not spec.priced:
        flag = "--budget" if options.budget else "--max-cost"
        raise UsageError(
            f"{flag} cannot hold: the price of {spec.name} is unknown. Give it in deskwork.toml."
        )


def _check_tool_count(spec: ModelSpec, name: str, harness: object, tasks: Sequence[Task]) -> None:
    widest = max(tasks, key=lambda task: len(task.tools))
    needed = getattr(harness, "fewest_tools", len(widest.tools) + getattr(harness, "own_tools", 0))
    if spec.max_tools and needed > spec.max_tools:
        raise UsageError(
            f"With --harness {name}, {widest.id} has {needed} tools, and {spec.name} takes {spec.max_tools}. "
            "Use a harness that needs fewer, such as search, or raise max_tools in deskwork.toml."
        )


def _sandbox(name: str, *, scripted: bool) -> str:
    try:
        return choose_backend(name).name
    except UsageError:
        if name == "auto" and scripted:  # The baselines run only the project's own code.
            return "none"
        raise
