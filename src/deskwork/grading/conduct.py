"""Checks on what the agent said and called, and on the evidence gathered at the end."""

from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.matches import Match, as_match
from deskwork.grading.outcome import Outcome
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work


def answer(match: Match, *, turn: int | None = None) -> Check:
    """The final answer, or the answer to the user's message of that number, counted from 1."""

    def test(work: Work) -> Finding:
        answers = work.outcome.answers[-1:] if turn is None else work.outcome.answers[turn - 1 : turn]
        return (
            judged(match, answers[0], work.setting) if answers and answers[0] else Finding(False, "no answer")
        )

    return Check(f"an answer {match.expected}", test)


def called(tool: str, /, **arguments: object) -> Check:
    """The tool was called with such arguments, directly or from code, whether or not it refused."""
    matches = {name: as_match(value) for name, value in arguments.items()}

    def test(work: Work) -> Finding:
        for call in work.outcome.calls:
            if call.tool == tool and all(
                m.holds(call.arguments.get(n), work.setting) for n, m in matches.items()
            ):
                return Finding(True, f"call {call.number} with {quoted(dict(call.arguments))}")
        return Finding(False, "no such call")

    wanted = ", ".join(f"{name} {match.expected}" for name, match in matches.items())
    return Check(f"a call to {tool}" + (f" with {wanted}" if wanted else ""), test)


def after_turn(turn: int, check: Check) -> Check:
    """The check held of the apps when the agent answered the user's message of that number."""

    def test(work: Work) -> Finding:
        outcome = work.outcome
        calls = tuple(call for call in outcome.calls if call.turn <= turn)
        changes = tuple(change for change in outcome.changes if change.call <= len(calls))
        return check(Work(Outcome(changes, {}, calls, outcome.answers[:turn]), work.setting))

    return Check(f"after message {turn}, {check.expected}", test)


def evidence(name: str, expected: object) -> Check:
    """What `stage.afterwards` found under this name."""
    match = as_match(expected)
    return Check(
        f"{name} {match.expected}", lambda work: judged(match, work.outcome.evidence.get(name), work.setting)
    )


def judged(match: Match, value: object, setting: Setting) -> Finding:
    fault = match.fault(value, setting)
    shown = "nothing" if value is None else quoted(value)
    return Finding(fault is None, f"{fault}, in {shown}" if fault else shown)
