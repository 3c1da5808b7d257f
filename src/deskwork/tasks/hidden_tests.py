"""Tests of the agent's code. Their inputs go to a sandbox, and the right answers stay in these checks."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import orjson

from deskwork.config.jsontext import deeper_than, dumps
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.work import Work
from deskwork.tasks.stage import Content, Stage
from deskwork.tasks.trials import EVIDENCE, UNSEEN, Case, Report

MAX_DEPTH = 32


class HiddenTests:
    """`code` are the files under test, which the agent may write."""

    def __init__(self, stage: Stage, *code: str) -> None:
        self._stage = stage
        self._code = code
        stage.script.code += code

    def run(
        self, command: str, files: Mapping[str, Content | None] | None = None, *, goes_on: bool = False
    ) -> "Trial":
        """A Python script and its arguments, run from the workspace, with `files` in the folder `unseen`.

        That folder is emptied first, unless the case `goes_on` from the one before.
        """
        script = self._stage.script
        inputs = {
            name: None if content is None else self._stage.rendered(f"{UNSEEN}/{name}", content)
            for name, content in (files or {}).items()
        }
        script.cases.append(Case(command.split(), inputs, goes_on))
        script.notes.append(f"hidden test: {command}, with {list(inputs)}, going on: {goes_on}")
        return Trial(script.cases[-1], len(script.cases) - 1, self._code)


@dataclass(frozen=True)
class Trial:
    """One run. A text is compared line by line, and any other value with the output read as JSON."""

    case: Case
    index: int
    code: tuple[str, ...]

    def prints(self, expected: object) -> Check:
        return self._check(f"prints {_shown(expected)}", lambda ran: _fault(ran, ran.printed, expected))

    def writes(self, name: str, expected: object) -> Check:
        path = f"{UNSEEN}/{name}"
        self.case.outputs += [] if path in self.case.outputs else [path]
        return self._check(
            f"writes {_shown(expected)} to {path}", lambda ran: _fault(ran, ran.files.get(path), expected)
        )

    def exits(self, *, failing: bool) -> Check:
        return self._check(
            "exits with an error" if failing else "exits with 0",
            lambda ran: None if bool(ran.code) == failing else _ending(ran),
        )

    def _check(self, expected: str, fault_in: Callable[[Report], str | None]) -> Check:
        def test(work: Work) -> Finding:
            reports = work.outcome.evidence.get(EVIDENCE, ())
            if self.index >= len(reports):
                return Finding(False, "not run: the script is missing, or an earlier case did not end")
            ran = Report.model_validate(reports[self.index])
            fault = "it was stopped at a limit" if ran.code is None else fault_in(ran)
            return Finding(not fault, fault or "so it does")

        return Check(f"case {self.index + 1}, `{' '.join(self.case.command)}`, {expected}", test, self.code)


def _shown(expected: object) -> str:
    """The checksum identifies the grader where the value is cut short."""
    data = dumps(expected)
    return f"{quoted(data.decode())} ({zlib.crc32(data):08x})"


def _ending(ran: Report) -> str:
    return f"exit code {ran.code}" + (f", after {quoted(ran.errors)}" if ran.errors else "")


def _fault(ran: Report, text: str | None, expected: object) -> str | None:
    if ran.code:
        return _ending(ran)
    if text is None:
        return "no such file"
    if isinstance(expected, str):
        return next(_differences(text.rstrip().splitlines(), expected.rstrip().splitlines(), "lines"), None)
    try:
        found = orjson.loads(text)
    except orjson.JSONDecodeError:
        return f"no JSON, but {quoted(text)}"
    if deeper_than(MAX_DEPTH, found):
        return "JSON that is nested too deeply"
    return next(_differences(found, orjson.loads(dumps(expected)), "output"), None)


def _differences(found: object, expected: object, where: str) -> Iterator[str]:
    if isinstance(found, dict) and isinstance(expected, dict):
        yield from (f"{where} lacks {key}" for key in expected if key not in found)
        yield from (f"{where} also has {quoted(key)}" for key in found if key not in expected)
        for key in (key for key in expected if key in found):
            yield from _differences(found[key], expected[key], f"{where}[{key}]")
    elif isinstance(found, list) and isinstance(expected, list):
        for index, (item, wanted) in enumerate(zip(found, expected, strict=False)):
            yield from _differences(item, wanted, f"{where}[{index}]")
        if len(found) != len(expected):
            yield f"{where} has {len(found)} items, not {len(expected)}"
    elif found != expected or isinstance(found, bool) != isinstance(expected, bool):
        yield f"{where} is {quoted(found)}, not {quoted(expected)}"
