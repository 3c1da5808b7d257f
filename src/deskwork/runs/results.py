"""A run's results, a line of `results.jsonl` each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

from pydantic import BaseModel, ConfigDict, ValidationError

from deskwork.config.errors import UsageError
from deskwork.grading.verdict import Mark
from deskwork.runs.manifest import read_manifest
from deskwork.tasks.judging import JudgeMark

if TYPE_CHECKING:
    import pandas

RESULTS = "results.jsonl"
ELSEWHERE = "external"
"""In place of a sandbox's name: the work was handed in, and Deskwork did not see it done."""

Status = Literal["finished", "limit", "crashed", "error"]


class Job(NamedTuple):
    """One episode to run, in plain values."""

    task: str
    model: str | None
    harness: str
    repeat: int


class Result(BaseModel):
    """docs/formats.md describes the fields."""

    model_config = ConfigDict(extra="allow", frozen=True)

    task: str
    model: str | None
    harness: str
    repeat: int
    status: Status
    reason: str | None = None
    passed: bool = False
    score: float = 0.0
    trap: str | None = None
    steps: int = 0
    tool_calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    tokens_cached: int = 0
    tokens_reasoning: int = 0
    tokens_estimated: bool = False
    cost_usd: float | None = None
    seconds: float = 0.0
    path: str
    world: str | None = None
    digest: str | None = None
    grader: str | None = None
    sandbox: str
    deskwork: str
    id: str
    suite: str
    scenario: str
    seed: int
    lang: str
    split: str
    apps: list[str]
    labels: dict[str, Any]
    minutes: float
    price_usd: float
    value_basis: str
    criteria: str | None = None
    judged_alone: bool = False
    judge: str | None = None
    judge_score: float | None = None
    hybrid_score: float | None = None
    judge_cost_usd: float | None = None
    marks: tuple[JudgeMark, ...] = ()
    checks: tuple[Mark, ...] = ()

    @property
    def job(self) -> Job:
        return Job(self.task, self.model, self.harness, self.repeat)


def only_lacks_a_grade(result: Result) -> bool:
    return result.status == "error" and (result.reason or "").startswith("grader:")


def is_gradable(result: Result) -> bool:
    """Whether the agent had a fair chance, so that what it left counts."""
    return result.status != "error" or only_lacks_a_grade(result)


@dataclass(frozen=True, repr=False)
class Results(Sequence[Result]):
    """The results that count: for each task, model, harness and repeat, the last."""

    folder: Path
    _results: tuple[Result, ...]

    def __repr__(self) -> str:
        return f"<Results of {len(self)} episodes in {self.folder}>"

    def __len__(self) -> int:
        return len(self._results)

    @overload
    def __getitem__(self, index: int) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Result]: ...
    def __getitem__(self, index: int | slice) -> Result | Sequence[Result]:
        return self._results[index]

    def to_dataframe(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise UsageError("A data frame needs pandas: install Deskwork with its `pandas` extra.") from None
        return pandas.DataFrame([result.model_dump() for result in self], columns=list(Result.model_fields))


def load(folder: str | PathLike[str]) -> Results:
    """Read a run folder, also one that is still being written."""
    folder = Path(folder)
    read_manifest(folder)
    return Results(folder, tuple(latest_results(folder).values()))


def latest_results(folder: Path) -> dict[Job, Result]:
    return {result.job: result for result in _lines(folder / RESULTS)}


def _lines(path: Path) -> Iterator[Result]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    yield Result.model_validate_json(line)
            except ValidationError as error:
                if not line.endswith(b"\n"):
                    return  # A line that was being written when the run stopped.
                first = error.errors()[0]
                problem = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
                raise UsageError(
                    f"{path}, line {number}, is no result: {problem}. Mend or delete it."
                ) from None
