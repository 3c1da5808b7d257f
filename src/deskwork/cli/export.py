import csv
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TextIO

from deskwork.cli.printing import note
from deskwork.cli.selection import add_origins
from deskwork.config.csv_cells import as_text
from deskwork.config.errors import UsageError
from deskwork.config.jsontext import dumps
from deskwork.runs.manifest import read_manifest
from deskwork.runs.results import Result, load

_BY_VALUE = ("model", "harness", "split", "lang", "status")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument(
        "--format",
        choices=["chat", "csv"],
        required=True,
        help="a JSON line for each conversation, or a row for each episode",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="write here, and not to stdout")
    add_origins(parser)
    group = parser.add_argument_group("choosing episodes")
    group.add_argument("--passed", action="store_true", help="only those that passed")
    group.add_argument("--min-score", type=float, default=0, metavar="X", help="from 0 to 1")
    group.add_argument(
        "--task", action="append", metavar="GLOB", help="an id, its beginning or a glob; may repeat"
    )
    for name in _BY_VALUE:
        group.add_argument(f"--{name}", action="append", help="may repeat")


def main(arguments: Namespace) -> int:
    if not 0 <= arguments.min_score <= 1:
        raise UsageError(f"--min-score is from 0 to 1, and not {arguments.min_score}.")
    results = load(arguments.run)
    chosen = _chosen(results, arguments)
    with _output(arguments.out) as file:
        if arguments.format == "csv":
            _write_table(chosen, file)
        else:
            had_a_chance = [result for result in chosen if result.status != "error"]
            _write_chat(arguments.run, had_a_chance, arguments.origins, file)
    note(f"{len(chosen):,} of {len(results):,} episodes were selected.")
    return 0


def _chosen(results: Sequence[Result], arguments: Namespace) -> list[Result]:
    """A value that no episode has is refused, since a slip would silently shrink the data."""
    chosen = [r for r in results if r.score >= arguments.min_score and (r.passed or not arguments.passed)]
    for name in _BY_VALUE:
        known = {getattr(result, name) for result in results} - {None}
        wanted = getattr(arguments, name)
        if unknown := [value for value in wanted or () if value not in known]:
            listed = ", ".join(sorted(known)) or "none"
            raise UsageError(f"No episode has the {name} {unknown[0]!r}. The run has: {listed}.")
        chosen = [result for result in chosen if not wanted or getattr(result, name) in wanted]
    globs = arguments.task or ["*"]
    for glob in arguments.task or ():
        if not any(_matches(result, glob) for result in results):
            raise UsageError(f"No episode's task matches {glob!r}.")
    return [result for result in chosen if any(_matches(result, glob) for glob in globs)]


def _matches(result: Result, glob: str) -> bool:
    return fnmatchcase(f"{result.task}/", f"{glob.rstrip('/')}/*")


def _write_chat(run: Path, results: list[Result], origins: list[str], file: TextIO) -> None:
    from deskwork.report.conversations import conversations_of
    from deskwork.tasks.finder import Finder

    manifest = read_manifest(run)
    all_apps, finder = bool(manifest.options.get("all_apps")), Finder.of_run(run, manifest.origins, origins)
    written = Counter[str]()
    for result in results:
        for line in conversations_of(run, result, finder, all_apps=all_apps):
            file.write(f"{dumps(line).decode()}\n")
            written.update(all=1, no_tools=line["tools"] is None, held_out=result.split != "train")
    note(f"Conversations written: {written['all']:,}.")
    if written["no_tools"]:
        note(
            f"`tools` is null in {written['no_tools']:,}: the harness had tools of its own, "
            "or the same task is neither in this release nor in --from KIND:PATH."
        )
    if written["held_out"]:
        note(f"Not of the train split: {written['held_out']:,}. --split train leaves them out.")


def _write_table(results: list[Result], file: TextIO) -> None:
    rows = [_row(result) for result in results]
    columns = dict.fromkeys(column for row in rows for column in row) or ["task"]
    writer = csv.DictWriter(file, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


def _row(result: Result) -> dict[str, object]:
    fields = result.model_dump(exclude={"id", "labels", "checks"})
    fields |= {f"label_{key}": value for key, value in result.labels.items()}
    fields["failed_checks"] = [check.name for check in result.checks if not check.ok]
    return {name: as_text(_cell(value)) for name, value in fields.items()}


def _cell(value: Any) -> object:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return dumps(value).decode() if isinstance(value, list | tuple | dict) else value


@contextmanager
def _output(path: Path | None) -> Iterator[TextIO]:
    """A file that exists is never replaced, and none is left half written."""
    if path is None:
        yield sys.stdout
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
            try:
                yield file
                file.flush()
            except BaseException:
                path.unlink()
                raise
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error
