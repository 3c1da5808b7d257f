"""A task under audit, with the outcomes that its own solutions leave."""

import base64
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property

import apsw
import orjson

from deskwork import documents
from deskwork.apps import mail
from deskwork.grading.outcome import Outcome
from deskwork.grading.rubric import Rule
from deskwork.grading.work import RowId, Work, read_document
from deskwork.tasks.protocols import Confinement
from deskwork.tasks.seeded import SeededTask
from deskwork.tasks.simulation import Simulation, Tested
from deskwork.tasks.solver import Performance
from deskwork.world import Change, Draws
from deskwork.world.world import World


class Subject:
    def __init__(self, task: SeededTask) -> None:
        self.task = task
        self.plan = task.plan
        self.setting = task.plan.setting
        self.draws = Draws("audit", task.id)
        self._tested: Tested = {}

    @cached_property
    def reference(self) -> Outcome:
        return self.play()

    @cached_property
    def careless(self) -> dict[str, Outcome]:
        return {trap: self.play(trap) for trap in self.plan.rubric.traps}

    @cached_property
    def untouched(self) -> Outcome:
        with self.episode() as episode:
            return episode.collect("")

    @cached_property
    def deliverables(self) -> list[str]:
        """The files that the reference wrote and that the rubric or the user names. The rest are scratch."""
        asked = " ".join(message.text for message in self.plan.script.messages)
        return [
            path
            for path, data in self.reference.files.items()
            if data != self.setting.inputs.get(path)
            if path in self.plan.rubric.paths or path.rpartition("/")[2] in asked
        ]

    @contextmanager
    def episode(self) -> Iterator[Simulation]:
        # Only the scenario's own code runs here, so no confinement is needed.
        with closing(self.task.open(Confinement("none"))) as simulation:
            simulation.tested = self._tested
            yield simulation

    def world(self) -> closing[World]:
        return closing(World(self.plan.state))

    def play(
        self, trap: str | None = None, before_each: Callable[[Simulation], None] | None = None
    ) -> Outcome:
        with self.episode() as episode:

            def call(tool: str, arguments: dict[str, object]) -> object:
                if before_each:
                    before_each(episode)
                return episode.call(tool, arguments).data

            performance = Performance(self.task, call, trap)
            while episode.reply(performance.next_answer()):
                pass
            return episode.collect(None)

    def read(self, path: str, data: bytes) -> documents.Document | None:
        try:
            return read_document(data, path, self.setting.today)
        except documents.Unreadable:
            return None

    def row_id(self, change: Change) -> RowId:
        return change.table, change.row[self.setting.tables[change.table].key]

    def allowance(self, changes: Sequence[Change]) -> str | None:
        """The `may` rule that covers these changes, if no other rule asks for any of them."""
        rows = {self.row_id(change) for change in changes if change.actor == "agent"}
        rules = [rule for rule, claimed in self._claims if rows & claimed]
        return rules[0].name if rules and all(rule.kind == "allowance" for rule in rules) else None

    def with_changes(self, changes: Sequence[Change]) -> Outcome | None:
        """The reference with other changes, or None if the database could not hold them."""
        return self._examined(replace(self.reference, changes=tuple(changes)), check_rows=True)

    def with_file(self, path: str, data: bytes | None, outcome: Outcome | None = None) -> Outcome | None:
        """With a file replaced or deleted, also where it was attached: else the copy would give it away."""
        outcome = outcome or self.reference
        files = {name: content for name, content in outcome.files.items() if name != path}
        changes = outcome.changes
        if data is not None:
            files[path] = data
            if path in outcome.files:
                changes = tuple(_reattached(change, outcome.files[path], data) for change in changes)
        return self._examined(replace(outcome, files=files, changes=changes))

    @cached_property
    def _claims(self) -> list[tuple[Rule, set[RowId]]]:
        work = Work(self.reference, self.setting)
        return [(rule, set(rule.check(work).claims)) for rule in self.plan.rubric.rules if rule.wanted]

    def _examined(self, outcome: Outcome, *, check_rows: bool = False) -> Outcome | None:
        """Evidence follows from the rows and files, so it is gathered again."""
        if not (check_rows or self.plan.script.examinations or self.plan.script.cases):
            return outcome
        with self.episode() as episode:
            try:
                episode.adopt(outcome)
            except apsw.ConstraintError:
                return None
            return replace(outcome, evidence=episode.collect(None).evidence)


def _reattached(change: Change, old: bytes, new: bytes) -> Change:
    """Every app keeps a file's bytes as `data` under their digest, and refers to them by it."""
    old_digest, new_digest = mail.content_digest(old), mail.content_digest(new)
    if "data" in change.row and change.row.get("digest") == old_digest:
        content = {"digest": new_digest, "data": base64.b64encode(new).decode()}
        return replace(change, before=None, after=change.row | content)
    rows = orjson.dumps([change.before, change.after]).replace(old_digest.encode(), new_digest.encode())
    before, after = orjson.loads(rows)
    return replace(change, before=before, after=after)
