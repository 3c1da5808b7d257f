"""One episode from start to verdict. The same function runs a job wherever it is sent."""

import asyncio
import time
import traceback
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache, partial
from inspect import isawaitable
from pathlib import Path
from typing import Any

from deskwork.config.errors import DeskworkError, UsageError
from deskwork.config.jsontext import valid_text
from deskwork.config.release import __version__
from deskwork.config.user_code import place_of
from deskwork.documents import WorkerFailure
from deskwork.grading.outcome import Outcome
from deskwork.harnesses.baselines import Baseline
from deskwork.models.errors import ModelError
from deskwork.runs.folder import episode_path
from deskwork.runs.matrix import Matrix
from deskwork.runs.results import Job, Result
from deskwork.runs.saved import Ending
from deskwork.sandbox import SandboxError
from deskwork.tasks.desk import Agent, Completer, Desk
from deskwork.tasks.limits import LimitReached
from deskwork.tasks.opening import desk_for
from deskwork.tasks.protocols import Confinement, Environment, Task, UserMessage, located


class CutOff(BaseException):
    """The run takes an episode back, to stay pending. Like a cancellation, no harness may catch it."""


@dataclass(frozen=True)
class Attempt:
    result: Result
    ending: Ending
    outcome: Outcome
    trajectory: dict[str, Any]
    pictures: dict[str, bytes]


async def attempt(job: Job, matrix: Matrix, model: Completer | None, hidden: tuple[Path, ...]) -> Attempt:
    task, harness, options = matrix.tasks[job.task], matrix.harnesses[job.harness], matrix.options
    started = time.monotonic()
    result = unattempted(job, matrix)
    hidden += (task.origin.path,) if task.origin else ()
    confinement = Confinement(options.sandbox, hidden, options.allow_network, options.faults)
    try:
        environment = await asyncio.to_thread(task.open, confinement)
    except Exception as error:
        ending = Ending("error", f"set-up: {_reason(error)}")
        return Attempt(result.model_copy(update=ending.fields), ending, Outcome(), {}, {})

    try:
        desk = desk_for(task, environment, options.system_prompt)
        desk.model, desk.limits, desk.confinement = model, options.limits, confinement
        if spec := matrix.models.get(job.model or ""):
            desk.max_tools, desk.model_name = spec.max_tools, spec.remote_name
        if isinstance(harness, Baseline):
            start: Callable[[], Agent] = cache(partial(harness.play, desk, task, job.repeat))
        else:
            start = partial(harness.start, desk)
        ending, answer = await _work(desk, start, located(task.instruction, environment))
        try:
            outcome = await asyncio.to_thread(_final_outcome, environment, answer)
        except Exception as error:
            ending, outcome = Ending("error", f"set-up: {_reason(error)}"), Outcome()
    finally:
        await asyncio.to_thread(environment.close)

    usage = desk.usage
    measured = {name: getattr(usage, name) for name in _USAGE} | {
        "steps": desk.steps,
        "tool_calls": len(outcome.calls),
        "seconds": round(time.monotonic() - started, 3),
    }
    result = await asyncio.to_thread(graded, result.model_copy(update=measured), task, ending, outcome)
    agent = {"name": harness.name, "version": harness.version, "model_name": job.model}
    trajectory = desk.trajectory.to_json(agent, usage, {"task": job.task, **ending.fields})
    return Attempt(result, ending, outcome, trajectory, desk.trajectory.pictures)


def _final_outcome(environment: Environment, answer: str) -> Outcome:
    environment.halt()
    return environment.collect(answer)


def unattempted(job: Job, matrix: Matrix, reason: str | None = None) -> Result:
    task = matrix.tasks[job.task]
    return Result(
        **job._asdict(),
        **asdict(task.info),
        status="error",
        reason=reason,
        path=episode_path(job),
        sandbox=matrix.options.sandbox,
        deskwork=__version__,
        **_unjudged(task),
    )


UNJUDGED: dict[str, Any] = dict.fromkeys(("judge", "judge_score", "hybrid_score", "judge_cost_usd")) | {
    "marks": ()
}
_USAGE = ("tokens_in", "tokens_out", "tokens_cached", "tokens_reasoning", "tokens_estimated", "cost_usd")


def graded(result: Result, task: Task, ending: Ending, outcome: Outcome) -> Result:
    """The result with a fresh verdict. All but an `error` are graded as they stand."""
    fields: dict[str, Any] = {"passed": False, "score": 0.0, "checks": (), "trap": None}
    fields |= asdict(task.provenance) | ending.fields | _unjudged(task)
    try:
        if ending.status != "error":
            verdict = task.grade(outcome)
            fields |= {name: getattr(verdict, name) for name in ("passed", "score", "checks", "trap")}
    except Exception as error:
        fields |= {"status": "error", "reason": f"grader: {_reason(error)}"}
    return result.model_copy(update=fields)


def _unjudged(task: Task) -> dict[str, Any]:
    judging = task.judging
    return UNJUDGED | {
        "criteria": judging and judging.digest,
        "judged_alone": bool(judging and judging.alone),
    }


async def _work(desk: Desk, start: Callable[[], Agent], instruction: str) -> tuple[Ending, str]:
    """How the episode ended, and the final answer."""
    deadline = asyncio.timeout(desk.limits.timeout)
    desk.on_backoff = lambda seconds: deadline.reschedule((deadline.when() or 0) + seconds)
    try:
        async with desk.cleanups, deadline:
            return Ending("finished"), await _converse(desk, start, instruction)
    except LimitReached as limit:
        return Ending("limit", limit.reason), ""
    except ModelError as error:
        return Ending("error", f"provider: {error}"), ""
    except (SandboxError, WorkerFailure) as error:
        return Ending("error", f"set-up: {error}"), ""
    except Exception as error:
        return Ending("limit", "time") if deadline.expired() else _crash(error), ""


def _crash(error: Exception) -> Ending:
    if isinstance(error, DeskworkError):
        return Ending("crashed", _reason(error))
    reason = _reason(error) + valid_text(place_of(error, Path.cwd()))
    return Ending("crashed", reason, valid_text("".join(traceback.format_exception(error))))


async def _converse(desk: Desk, start: Callable[[], Agent], instruction: str) -> str:
    message: UserMessage | None = UserMessage(instruction, afresh=True)
    while message is not None:
        if message.afresh:
            desk.trajectory.hear("system", desk.system_prompt)
            agent = start()
        desk.trajectory.hear("user", message.text)
        if not isawaitable(sending := agent.send(message.text)):
            raise UsageError("`send` must be an `async def`.")
        answer = await sending
        if not isinstance(answer, str):
            raise UsageError(f"`send` must return the answer as a string, and not {type(answer).__name__}.")
        message = desk.environment.reply(answer)
    return answer


def _reason(error: Exception) -> str:
    return valid_text(str(error) if isinstance(error, DeskworkError) else repr(error))[:2000]
