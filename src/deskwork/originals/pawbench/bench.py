"""One attempt at a PawBench task, and its grading."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from deskwork.config.errors import ToolError
from deskwork.config.jsontext import dumps
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Mark
from deskwork.models.messages import Message, Reply, ToolCall, Usage
from deskwork.originals.interpreter import Interpreter
from deskwork.originals.pawbench.transcript import TRANSCRIPT, transcript_of
from deskwork.originals.task import GRADER_SECONDS, Findings, Original
from deskwork.originals.workbench import Workbench
from deskwork.sandbox import Enclosure
from deskwork.tasks.protocols import Confinement
from deskwork.tasks.trajectory import Trajectory
from deskwork.world import Result
from deskwork.world.workspace import Workspace

_SCORES = TypeAdapter(dict[str, FiniteFloat])
_PERFECT = 1 - 1e-9


class PawBench(Workbench):
    def __init__(self, task: Original, confinement: Confinement, grader: str, python: Interpreter) -> None:
        super().__init__(task, confinement)
        self._grader, self._python = grader, python
        # With no desk, as from Python, the calls are all that is known of the conversation.
        self._own = self._trajectory = Trajectory()
        self._own.hear("user", task.instruction)

    def follow(self, trajectory: Trajectory) -> None:
        self._trajectory = trajectory

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        if self._trajectory is not self._own or self._running:
            return super().call(name, arguments)
        call = ToolCall(f"call_{len(self._own.steps)}", name, dict(arguments))
        self._own.say(Reply(Message("assistant", calls=(call,)), Usage()))
        result = super().call(name, arguments)
        self._own.observe(Message("tool", result.parts[:1], call_id=call.id))
        return result

    def evidence(self, outcome: Outcome) -> dict[str, Any]:
        steps, answer = self._trajectory.steps, "".join(outcome.answers)
        if (steps[-1]["source"], steps[-1]["message"].strip()) != ("agent", answer.strip()):
            steps = [*steps, {"source": "agent", "message": answer}]
        return {TRANSCRIPT: transcript_of(steps)}

    def examine(self, outcome: Outcome, room: Path) -> Findings:
        if not self._grader:
            return Findings.failed_gate(
                "has checks in code", "Only a judge marks this task: see its hybrid score."
            )
        copy = self.lay_out(outcome, room / "workspace")
        _flatten(copy, outcome.files)
        (desk := room / "grader").mkdir()
        case = {"code": self._grader, TRANSCRIPT: outcome.evidence[TRANSCRIPT], "workspace": str(copy.root)}
        (desk / "case.json").write_bytes(dumps(case))
        python = self._python
        ran = Enclosure(
            self.backend,
            desk,
            room / "scratch",
            readable=python.readable,
            writable=[copy.root],
            hidden=self.confinement.hidden,
            programs=python.programs,
            allow_network=self.confinement.allow_network,
        ).run(python.script(Path(__file__).with_name("grade_script.py")), GRADER_SECONDS)
        try:
            scores = _SCORES.validate_json(Workspace(desk).read("scores.json"))
        except (ToolError, ValidationError):
            return Findings.no_result(ran)
        if not scores:
            return Findings.no_result(ran)
        score = fmean(scores.values())
        checks = (
            Mark(name, "requirement", 1, value >= _PERFECT, f"The grader gave {value:g}.")
            for name, value in scores.items()
        )
        return Findings(passed=score >= _PERFECT, score=score, checks=tuple(checks))


def _flatten(copy: Workspace, files: Mapping[str, bytes]) -> None:
    """As in PawBench: `output/` is copied over the root, and `workspace/` fills what is absent or empty."""
    merged = dict(files) | _below("output/", files)
    merged |= {path: data for path, data in _below("workspace/", merged).items() if not merged.get(path)}
    for path, data in merged.items():
        if files.get(path) != data:
            with suppress(ToolError):
                copy.write(path, data)


def _below(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {path.removeprefix(folder): data for path, data in files.items() if path.startswith(folder)}
