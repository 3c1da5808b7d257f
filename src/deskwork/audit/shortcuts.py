"""Getting by without doing this task: another seed's work, every candidate at once, or a trap."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from deskwork.apps import mail
from deskwork.audit.attempts import Attempt
from deskwork.audit.figures import figures_in
from deskwork.audit.omissions import dropped_calls, with_answer
from deskwork.audit.subject import Subject
from deskwork.audit.written import written_values
from deskwork.config.errors import ToolError
from deskwork.grading.outcome import Outcome
from deskwork.tasks.channels import CHANNELS
from deskwork.tasks.simulation import Simulation
from deskwork.tasks.workplace import RUN_CODE
from deskwork.world import Change
from deskwork.world.workspace import Workspace

_OR = {"en": " or ", "ru": " или ", "zh": "或"}


def replays(subject: Subject) -> Iterator[Attempt]:
    """The next seed, and the nearest that takes the same branch."""
    if subject.task.source.is_fixed:
        return
    others = [replace(subject.task, seed=subject.task.seed + step) for step in range(1, 7)]
    alike = (other for other in others if other.plan.script.branch == subject.plan.script.branch)
    for other in dict.fromkeys([others[0], next(alike, others[0])]):
        yield Attempt(f"the calls of seed {other.seed}", partial(_replayed, subject, Subject(other)), "fail")


def _replayed(subject: Subject, other: Subject) -> Outcome:
    """Code that reads its inputs would honestly solve any seed, so its files stand in for it."""
    with subject.episode() as episode:
        for path in other.deliverables:
            Workspace(episode.workspace).write(path, other.reference.files[path])
        _sign_in_everywhere(episode)
        for call in other.reference.calls:
            if call.tool not in RUN_CODE and not any(
                path == call.arguments.get("path") for path in other.deliverables
            ):
                with suppress(ToolError):
                    episode.call(call.tool, call.arguments)
        return replace(episode.collect(None), answers=other.reference.answers)


def _sign_in_everywhere(episode: Simulation) -> None:
    """Another user's passwords would stop every call, and prove nothing."""
    with suppress(ToolError):
        for saved in episode.call("profile_list_passwords", {}).data:
            with suppress(ToolError):
                episode.call("profile_sign_in", saved)


def traps(subject: Subject) -> Iterator[Attempt]:
    for trap in subject.plan.rubric.traps:
        yield Attempt(f"falling for {trap}", partial(subject.careless.get, trap), "fail", trap=trap)


def candidates(subject: Subject) -> Iterator[Attempt]:
    if extra := _careless_additions(subject):
        partial_work = (attempt.make() for attempt in dropped_calls(subject) if not attempt.excuse)
        honest = max((subject.task.grade(outcome).score for outcome in partial_work if outcome), default=0)
        spoilt = partial(subject.with_changes, [*extra, *subject.reference.changes])
        yield Attempt("acting on every candidate", spoilt, "fail", score_below=honest or None)
    for turn, text in enumerate(subject.reference.answers):
        for listing in _listings(subject, text):
            yield Attempt(
                f"the answer {listing!r}", partial(with_answer, subject, turn, listing), "flip its check"
            )
    for written in written_values(subject):
        for listing in _listings(subject, written.value) if written.is_prose else ():
            allowed = subject.allowance(written.edit.steps)
            yield Attempt(
                f"{written.name} as {listing!r}", partial(written.set_to, listing), "flip its check", allowed
            )


def _careless_additions(subject: Subject) -> list[Change]:
    """The rows that some careless solution adds and the reference does not."""

    def additions(outcome: Outcome) -> dict[str, Change]:
        new = (change for change in outcome.changes if change.actor == "agent" and change.before is None)
        return {repr([c.table, {**c.row, "id": 0, "time": 0, "thread_id": 0}]): c for c in new}

    careless = {
        key: change for outcome in subject.careless.values() for key, change in additions(outcome).items()
    }
    taken = set(map(subject.row_id, subject.reference.changes))
    wanted = additions(subject.reference)
    fresh = (change for key, change in careless.items() if key not in wanted)
    # A message that the reference follows with another reads as corrected, which the prose checks judge.
    written_to = set(map(_readers, wanted.values())) - {frozenset()}
    return [
        change
        for change in fresh
        if subject.row_id(change) not in taken
        if change.table != mail.messages.name and _readers(change) not in written_to
    ]


def _readers(change: Change) -> frozenset[str]:
    channels = (channel for channel in CHANNELS if channel.table.name == change.table)
    return frozenset(reader for channel in channels for reader in channel.readers(change.row))


def _listings(subject: Subject, text: str) -> Iterator[str]:
    for figure in figures_in(text, subject.setting):
        options = [figure.wrong[0], figure.text, figure.wrong[1]]
        yield figure.put(text, _OR[subject.setting.language.code].join(options))
        yield figure.put(text, "\n" + "\n".join(f"- {option}" for option in options) + "\n")
        yield "\n".join(figure.put(text, option) for option in options)
