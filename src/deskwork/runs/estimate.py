"""What a run would cost and could show, worked out without calling a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt

from deskwork.config.jsontext import dumps
from deskwork.models.estimate import BYTES_PER_TOKEN
from deskwork.models.messages import Usage
from deskwork.runs.matrix import Matrix
from deskwork.runs.results import Job
from deskwork.tasks.protocols import ToolSpec

# Rough assumptions, which docs/running.md states.
STEPS = {"L1": 5, "L2": 10, "L3": 16}
PROMPT_TOKENS = 400
TOKENS_ADDED_EACH_STEP = 1200
TOKENS_OUT_EACH_STEP = 300
TOOLS_LOOKED_UP = 15  # By a harness that does not show them all.
JUDGE_TOKENS_IN = 10_000  # For each criterion.
DISAGREEMENT = 0.3
SCENARIO_CORRELATION = 0.5
_Z_SUM = 1.96 + 0.84  # A two-sided test at 5%, with 80% power.


@dataclass(frozen=True)
class CellEstimate:
    model: str | None
    harness: str
    episodes: int
    tokens: int
    cost_usd: float | None


def estimate_cells(matrix: Matrix, jobs: Sequence[Job]) -> list[CellEstimate]:
    @cache
    def one(model: str | None, harness: str, tools: tuple[ToolSpec, ...], complexity: str) -> Usage:
        if model is None:
            return Usage(cost_usd=0)
        schemas = (
            len(dumps([(tool.name, tool.description, tool.parameters) for tool in tools])) // BYTES_PER_TOKEN
        )
        if hasattr(matrix.harnesses[harness], "fewest_tools"):
            schemas = min(schemas, schemas * TOOLS_LOOKED_UP // len(tools))
        total = Usage()
        for step in range(min(STEPS.get(complexity, STEPS["L3"]), matrix.options.max_steps)):
            usage = Usage(schemas + PROMPT_TOKENS + step * TOKENS_ADDED_EACH_STEP, TOKENS_OUT_EACH_STEP)
            total += Usage(usage.tokens_in, usage.tokens_out, cost_usd=matrix.models[model].cost(usage))
        return total

    estimates = []
    for model, harness in matrix.cells:
        tasks = [matrix.tasks[job.task] for job in jobs if (job.model, job.harness) == (model, harness)]
        each = (
            one(model, harness, tuple(task.tools), task.info.labels.get("complexity", "L3")) for task in tasks
        )
        usage = sum(each, Usage())
        cost = usage.cost_usd if tasks else 0.0
        estimates.append(CellEstimate(model, harness, len(tasks), usage.tokens_in + usage.tokens_out, cost))
    return estimates


def judge_cost(matrix: Matrix, jobs: Sequence[Job]) -> float | None:
    questions = sum(len(judging.criteria) for job in jobs if (judging := matrix.tasks[job.task].judging))
    each = matrix.judge.cost(Usage(JUDGE_TOKENS_IN, TOKENS_OUT_EACH_STEP)) if matrix.judge else 0
    return None if each is None else each * questions


def smallest_difference(matrix: Matrix) -> float:
    """In pass rate between two cells. The episodes of one scenario count as less than independent."""
    episodes = len(matrix.tasks) * matrix.options.repeats
    per_scenario = episodes / matrix.scenarios
    effective = episodes / (1 + (per_scenario - 1) * SCENARIO_CORRELATION)
    return min(1.0, _Z_SUM * sqrt(DISAGREEMENT / effective))
