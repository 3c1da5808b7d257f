"""Why a run's episodes failed, for the terminal."""

from collections.abc import Sequence
from textwrap import TextWrapper

from deskwork.analysis.diagnosis import CAUSES, diagnose
from deskwork.analysis.entries import grouped
from deskwork.analysis.record import read_record
from deskwork.cli.printing import note
from deskwork.cli.tables import WIDTH
from deskwork.config.errors import UsageError, did_you_mean
from deskwork.runs.results import Result, Results
from deskwork.runs.saved import TRACEBACK
from deskwork.tasks.catalogue import is_named

REASONS_SHOWN = 3
_END_CHARACTERS = 200
_INDENTED = TextWrapper(WIDTH, "  ", "    ", break_long_words=False, break_on_hyphens=False)


def print_failures(results: Results, only: Sequence[str]) -> None:
    chosen = [result for result in results if not only or is_named(result.task, only)]
    if only and not chosen:
        near = did_you_mean(only[0], {result.scenario for result in results})
        raise UsageError(f"No episode in {results.folder} matches {' or '.join(only)}.{near}")
    failed = [result for result in chosen if not result.passed]
    for result in sorted(failed, key=lambda each: (each.task, each.path)):
        cause = diagnose(result, read_record(results.folder, result.path)).cause
        player = f"{result.model} · {result.harness}" if result.model else result.harness
        print(_plain(f"{result.task} · {player}: {CAUSES[cause]}, score {result.score:.2f}"))
        for line in _evidence(result):
            print(_INDENTED.fill(_plain(line)))
        print(f"  {_plain(str(results.folder / result.path))}\n")
    print(f"{len(failed)} of {len(chosen)} episodes failed.")


def note_crashes(results: Results) -> None:
    """For each harness, its commonest reasons."""
    crashed = (result for result in results if result.status == "crashed")
    for harness, own in grouped(crashed, lambda result: result.harness).items():
        alike = sorted(grouped(own, lambda result: result.reason).values(), key=len, reverse=True)
        for first, *rest in alike[:REASONS_SHOWN]:
            note(_plain(f"{1 + len(rest)} crashed in {harness}: {_ends_of(first.reason or '')}"))
            if (traceback := results.folder / first.path / TRACEBACK).is_file():
                note(f"  The traceback: {traceback}")
        if others := sum(map(len, alike[REASONS_SHOWN:])):
            note(f"{others} more crashed in {harness}.")


def _evidence(result: Result) -> list[str]:
    ending = [f"{result.status}: {result.reason}"] if result.reason else []
    trap = [f"trap: {result.trap}"] if result.trap else []
    return [*ending, *trap, *(f"✗ {check.name}. {check.detail}" for check in result.checks if not check.ok)]


def _ends_of(reason: str) -> str:
    """A program's output says what went wrong at its end."""
    if len(reason) <= 2 * _END_CHARACTERS:
        return reason
    return f"{reason[:_END_CHARACTERS]} … {reason[-_END_CHARACTERS:]}"


def _plain(text: str) -> str:
    """What an agent wrote must not drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
