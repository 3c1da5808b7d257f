"""All that a report says of some runs, and the reasons not to rank them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deskwork.analysis.cells import Cell, cell_of
from deskwork.analysis.differences import Difference, language_gaps
from deskwork.analysis.entries import Entry
from deskwork.analysis.matrix import Matrix, matrix_of
from deskwork.analysis.slices import Slices, slices_by
from deskwork.runs.manifest import COMPARABLE_OPTIONS, read_manifest

SCRIPTED = (
    "Scripted rows are no model's work: reference is each scenario's own solution, "
    "careless falls for one of its traps, and idle does nothing."
)


@dataclass(frozen=True)
class Report:
    cells: list[Cell]
    """The best first."""
    warnings: list[str]
    """While there are any, the cells are not a ranking."""
    remarks: list[str]
    """What the figures leave out."""
    value_basis: str
    """A sentence on where the minutes and prices come from."""
    matrix: Matrix | None
    language_gaps: dict[str, list[Difference]]
    slices: dict[str, Slices]


def report_on(entries: Sequence[Entry], by: Sequence[str] = ()) -> Report:
    cells = [cell_of(entry) for entry in entries]
    rates = [(cell.model, cell.harness, cell.pass_rate) for cell in cells if cell.model]
    return Report(
        cells=cells,
        warnings=warnings_about(entries),
        remarks=list(_remarks(entries, cells)),
        value_basis=_value_basis(entries),
        matrix=matrix_of(rates) if len({harness for _, harness, _ in rates}) > 1 else None,
        language_gaps=language_gaps([entry for entry in entries if entry.model]),
        slices={dimension: slices_by(dimension, entries) for dimension in by},
    )


def _remarks(entries: Sequence[Entry], cells: Sequence[Cell]) -> Iterator[str]:
    folders = {entry.folder for entry in entries}
    if absent := len({task for folder in folders for task in read_manifest(folder).left_out}):
        yield f"Selected tasks that could not run, and are in no figure: {absent}. run.json has the reasons."
    if alone := len({result.task for entry in entries for result in entry.results if result.judged_alone}):
        yield f"Tasks that only a judge marks: {alone}. They have no pass or score: read the hybrid score."
    if any(cell.not_judged and not cell.judge for cell in cells):
        yield "No judge was used, so there is no hybrid score. Some of these tasks have criteria for --judge."
    if missing := sum(cell.not_judged for cell in cells if cell.judge):
        yield f"Episodes that were not judged: {missing}. Run the same command again to retry them."
    if len({cell.judge for cell in cells if cell.judge}) > 1:
        yield "These rows had different judges, so their hybrid scores cannot be compared."


def _value_basis(entries: Sequence[Entry]) -> str:
    tasks = {(task, tally.attempts[0].value_basis) for e in entries for task, tally in e.tasks.items()}
    counts = sorted(Counter(basis for _, basis in tasks).items())
    parts = [f"{basis} for {count:,} {'task' if count == 1 else 'tasks'}" for basis, count in counts]
    return f"Basis of a person's hours and price: {'; '.join(parts) or 'none'}."


def warnings_about(entries: Sequence[Entry]) -> list[str]:
    """They name no task, so that a scores-only site can show them."""
    warnings = []
    everything = {task for entry in entries for task in entry.tasks}
    if any(len(entry.tasks) < len(everything) for entry in entries):
        common = everything.intersection(*(entry.tasks for entry in entries))
        warnings.append(
            f"Not comparable: these rows did not all run the same tasks ({len(common)} of {len(everything)} "
            "are common to all). `deskwork compare` pairs them on those that they share."
        )
    made = {(task, *version) for e in entries for task, t in e.tasks.items() for version in t.versions}
    if len(made) > len({task for task, *_ in made}):
        warnings.append(
            "Not comparable: some tasks ran with different data, digests or graders. "
            "`deskwork compare` leaves them out, and `deskwork regrade` brings a run to the present graders."
        )
    options = [read_manifest(folder).options for folder in {e.folder for e in entries if e.model}]
    differing = [
        f"--{name.replace('_', '-')}"
        for name in COMPARABLE_OPTIONS
        if name != "sandbox"
        and any((each.get(name) or None) != (options[0].get(name) or None) for each in options)
    ]
    if differing:
        warnings.append(f"Not the same chance: these runs differ in {', '.join(differing)}.")
    if unconfined := [entry.name for entry in entries if entry.unconfined]:
        warnings.append(
            f"Unconfined: {', '.join(unconfined)} ran with the sandbox `none`, "
            "where an agent's code could read the answers."
        )
    return warnings
