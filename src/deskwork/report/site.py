"""The static site: the leaderboard, the task library, and a page for each scenario, cell and episode."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from deskwork.analysis.diagnosis import Cause, Diagnosis, causes_in
from deskwork.analysis.differences import compare, every_pair
from deskwork.analysis.entries import Entry, grouped
from deskwork.analysis.slices import dimensions
from deskwork.analysis.summary import SCRIPTED, report_on
from deskwork.config.errors import UsageError
from deskwork.report.episodes import Attempt, write_episodes
from deskwork.report.pages import Pages, page_id
from deskwork.report.plot import cost_plot

Causes = Mapping[str, Counter[Cause]]


def write_site(
    entries: Sequence[Entry], folder: Path, *, title: str = "Results", scores_only: bool = False
) -> Path:
    """Gives the front page."""
    pages = Pages(folder, title, scores_only)
    try:
        pages.start()
        causes = {e.name: causes_in(e) for e in entries} if scores_only else _write_tasks(entries, pages)
        _write_overview(entries, causes, pages)
    except OSError as error:
        raise UsageError(f"Cannot write the site to {folder}: {error.strerror}.") from error
    return folder / "index.html"


def _write_overview(entries: Sequence[Entry], causes: Causes, pages: Pages) -> None:
    report = report_on(entries, [name for name in dimensions(entries) if name != "scenario"])
    of_models = [entry for entry in entries if entry.model]
    rivals = of_models if len(of_models) > 1 else entries
    # Neighbours are picked after the results are seen, so the correction is for every pair.
    neighbours = {(lower.name, higher.name) for higher, lower in pairwise(rivals)}
    firsts = [tally.attempts[0] for entry in entries for tally in entry.tasks.values()]
    pages.write(
        "index.html",
        "overview.html",
        report=report,
        cells=report.cells,
        places={cell.name: place for place, cell in enumerate(report.cells, 1)},
        models=list(dict.fromkeys(cell.model for cell in report.cells if cell.model)),
        scripted=SCRIPTED,
        scenarios=len({(result.suite, result.scenario) for result in firsts}),
        tasks=len({result.task for result in firsts}),
        languages=sorted({result.lang for result in firsts}),
        leads=[found for found in compare(every_pair(rivals)) if (found.first, found.second) in neighbours],
        plot=cost_plot(report.cells),
        causes=causes,
    )


def _write_tasks(entries: Sequence[Entry], pages: Pages) -> Causes:
    attempts = [Attempt(entry.name, entry.folder, result) for entry in entries for result in entry.results]
    attempts.sort(key=lambda a: (a.result.suite, a.result.scenario, a.result.lang, a.result.seed))
    failures: dict[str, list[tuple[Attempt, Diagnosis]]] = {entry.name: [] for entry in entries}
    library = []
    written = write_episodes(attempts, pages)
    for scenario, rows in grouped(
        written, lambda row: (row[0][0].result.suite, row[0][0].result.scenario)
    ).items():
        members = [attempt for row in rows for attempt, _ in row]
        for attempt, seen in (pair for row in rows for pair in row):
            if seen.diagnosis:
                failures[attempt.entry].append((attempt, seen.diagnosis))
        counted = [attempt for attempt in members if attempt.result.model] or members
        about = {
            "address": f"scenarios/{page_id(*scenario)}.html",
            "result": members[0].result,
            "request": next((seen.request for _, seen in rows[0] if seen.request), ""),
            "tasks": len(rows),
            "rate": sum(attempt.result.passed for attempt in counted) / len(counted),
        }
        grid = [grouped(row, lambda pair: pair[0].entry) for row in rows]
        pages.write(str(about["address"]), "scenario.html", about=about, grid=grid, entries=entries)
        library.append(about)
    pages.write("tasks.html", "tasks.html", library=library)
    pages.write("pair.html", "pair.html")
    for entry in entries:
        address = f"failures/{page_id(entry.name)}.html"
        pages.write(address, "failures.html", entry=entry, failures=failures[entry.name])
    return {name: Counter(diagnosis.cause for _, diagnosis in failed) for name, failed in failures.items()}
