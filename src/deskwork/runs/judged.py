"""Adding a judge's marks to a result. Nothing here touches its verdict."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from deskwork.judge.marking import judge
from deskwork.models.client import Model
from deskwork.runs.results import Result
from deskwork.runs.saved import load_episode
from deskwork.runs.spending import PaidModel, Purse, unless_cut_off
from deskwork.tasks.protocols import Task


def lacks_marks(result: Result, task: Task, judge_name: str) -> bool:
    if result.judge != judge_name:
        return True
    if result.status == "error" or task.judging is None:
        return False
    return result.judge_score is None or result.criteria != task.judging.digest


@dataclass(frozen=True)
class Judge:
    model: Model
    purse: Purse

    async def marked(self, result: Result, task: Task, run: Path) -> Result:
        """A task with no criteria has its score as its hybrid score, so the mean covers the whole run."""
        spec, judging = self.model.spec, task.judging
        if judging is None or result.status == "error":
            return result.model_copy(update={"judge": spec.name, "hybrid_score": result.score})
        _, outcome = await asyncio.to_thread(load_episode, run, result.path)
        paid = PaidModel(self.model, result.job, self.purse, judges=True)
        found = None
        with unless_cut_off():
            found = await judge(paid, spec.identity() | {"endpoint": spec.endpoint}, task, judging, outcome)
        if found is None:
            return result.model_copy(update={"judge": spec.name})
        cost = found.usage.cost_usd if found.usage.tokens_in else 0.0
        return result.model_copy(
            update={
                "judge": spec.name,
                "criteria": judging.digest,
                "marks": found.marks,
                "judge_score": found.score,
                "hybrid_score": judging.hybrid(result.score, found.score),
                "judge_cost_usd": None if cost is None else cost + (result.judge_cost_usd or 0),
            }
        )
