"""What someone did in `deskwork play`, kept as a task's reference."""

from pathlib import Path

from deskwork.apps import APPS
from deskwork.config.errors import UsageError
from deskwork.grading.outcome import Outcome
from deskwork.packs.declared.entries import EXPECTED, REFERENCE_FILE
from deskwork.packs.declared.scenario import Declared
from deskwork.packs.declared.writing import lines_of
from deskwork.tasks.protocols import Task
from deskwork.tasks.seeded import SeededTask


class Recorder:
    def __init__(self, task: Task) -> None:
        """Refuses before the work is done, and not after."""
        if not isinstance(task, SeededTask) or not isinstance(task.source.scenario, Declared):
            raise UsageError("--record is for a pack's task.toml. Other tasks have their own solution.")
        self._task, self._names = task, task.plan.script.said[0]["names"]
        self.path = task.source.path.with_name(REFERENCE_FILE)
        if self.path.exists():
            raise UsageError(f"{self.path} exists. Delete it to record another.")

    def save(self, outcome: Outcome) -> list[Path]:
        """Returns the files of `expected` that were there already, and are left as they are."""
        local = {
            tool.name for app in APPS.values() if app.local and app.name != "clock" for tool in app.tools
        }
        kept = {tool.name for tool in self._task.tools if tool.writes} - local
        calls = [
            {"tool": call.tool, "arguments": self._names.blanked(dict(call.arguments))}
            for call in outcome.calls
            if call.tool in kept and not call.error
        ]
        answer = lines_of({"answer": outcome.answers[-1] if outcome.answers else ""})
        self.path.write_text("\n[[calls]]\n".join([answer, *map(lines_of, calls)]), encoding="utf-8")
        inputs, there = self._task.plan.script.files, []
        for name, data in outcome.files.items():
            file = self.path.parent / EXPECTED / name
            if data == inputs.get(name) or name.startswith("."):
                continue
            if file.exists():
                there.append(file)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
        return there
