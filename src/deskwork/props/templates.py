"""A Word template with a table of blanks: planting it, checking a copy, and filling one in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from deskwork.documents import build
from deskwork.grading.check import Check, all_of
from deskwork.grading.office import Deliverable
from deskwork.tasks.solver import Solver
from deskwork.tasks.stage import Stage


@dataclass(frozen=True)
class Template:
    """Its words are three lists of phrases: `key.text` (the title first), `key.header` and `key.labels`."""

    key: str
    source: str
    path: str
    """Where the filled-in copy belongs."""

    @property
    def copy(self) -> Deliverable:
        return Deliverable(self.path, made_from=self.source)

    def plant(self, stage: Stage, *more: build.Table) -> None:
        (title, *text), header, labels = (
            stage.words.list(f"{self.key}.{part}") for part in ("text", "header", "labels")
        )
        table = build.Table(header, [[label, _blank(n)] for n, label in enumerate(labels)])
        blocks: list[build.Title | build.Table | str] = [build.Title(title), table, *text, *more]
        stage.file(self.source, build.Report(blocks, lang=stage.words.language.code))

    def shows(self, stage: Stage, *facts: object) -> list[Check]:
        """A check for each label, in their order."""
        labels = stage.words.list(f"{self.key}.labels")
        return [self.copy.figure(label).shows(fact) for label, fact in zip(labels, facts, strict=True)]

    def is_reworded(self, *, may_add: bool = False) -> Check:
        """A copy is there, and more than its blanks has changed. For `never`."""
        tables = self.copy.select(kind="table")
        allowed = tables.nth(1).select(range="B2:B99"), tables.without(tables.nth(1))
        more = [self.copy.select(kind="paragraph").may_be_added()] if may_add else []
        return all_of(self.copy.opens(), self.copy.changed_outside(*allowed, *more))

    def fill(self, agent: Solver, *values: object) -> None:
        texts = (agent.words.language.day(v, "year") if isinstance(v, date) else str(v) for v in values)
        replacements = [{"old": _blank(n), "new": text} for n, text in enumerate(texts)]
        agent.call("word_create", path=self.path, template=self.source)
        agent.call("word_replace", path=self.path, replacements=replacements)

    def tabulate(self, agent: Solver, rows: Sequence[Sequence[object]]) -> None:
        """In the filled-in copy, put these rows in place of the last table's sample row."""
        table = int(re.findall(r"\[(\d+)\] Table", agent.call("word_read", path=self.path))[-1])
        texts = [list(map(str, row)) for row in rows]
        agent.call("word_edit_table", path=self.path, table=table, add_rows=texts, delete_rows="2")


def _blank(index: int) -> str:
    return f"<<{index + 1}>>"
