"""The audit of one task, row by row."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from deskwork.audit.alterations import alterations
from deskwork.audit.attempts import Attempt
from deskwork.audit.damage import damage
from deskwork.audit.idle import NOTHING, idle_attempts
from deskwork.audit.omissions import omissions
from deskwork.audit.shortcuts import candidates, replays, traps
from deskwork.audit.subject import Subject
from deskwork.audit.variations import respellings, whole_variations
from deskwork.config.errors import DeskworkError, ToolError
from deskwork.grading.collateral import NO_DAMAGE, NO_STRAYS
from deskwork.grading.verdict import Verdict
from deskwork.tasks.protocols import Provenance
from deskwork.tasks.seeded import SeededTask

DEFAULT_SAMPLE = 16

Source = Callable[[Subject], Iterable[Attempt]]

# Each row's attempts: those that are always made, and those of which a sample is.
_ROWS: dict[str, tuple[Source | None, Source | None]] = {
    "idle": (idle_attempts, None),
    "left out": (None, omissions),
    "wrong value": (None, alterations),
    "damage": (None, damage),
    "another seed": (replays, None),
    "every candidate": (None, candidates),
    "traps": (traps, None),
    "another way": (whole_variations, respellings),
}
ROWS = ("reference", *_ROWS, "checks flip", "same digest")

_REMEDIES = {
    "idle": "Make each requirement false until the work is done.",
    "left out": "Add a check for this part, or take it out of the reference.",
    "wrong value": "Check this value, or take it out of the reference.",
    "damage": "Narrow what the checks allow, or add a `never` with `changed_outside`.",
    "another seed": "Draw what the checks ask for from the seed.",
    "every candidate": "Check for the one right value, as a number or a date and not as words to contain.",
    "traps": "Make the careless solution fail a check, and meet only its own `trap`.",
    "another way": "Loosen the check: give a figure as a number or a date, and a sentence with `worded`.",
}


@dataclass(frozen=True)
class Fault:
    row: str
    attempt: str
    problem: str


@dataclass
class TaskAudit:
    task: str
    provenance: Provenance | None = None
    made: Counter[str] = field(default_factory=Counter)
    possible: Counter[str] = field(default_factory=Counter)
    exempt: Counter[str] = field(default_factory=Counter)
    exemptions: Counter[str] = field(default_factory=Counter)
    """By name."""
    faults: list[Fault] = field(default_factory=list)

    def note(self, row: str, attempt: str, problem: str | None) -> None:
        self.made[row] += 1
        self.possible[row] += 1
        if problem:
            self.faults.append(Fault(row, attempt, problem))


def audit_task(task: SeededTask, sample: int | None = DEFAULT_SAMPLE) -> TaskAudit:
    """All rows but the digest, which is checked in batches. A `sample` of None makes every attempt."""
    audit, row = TaskAudit(task.id), "reference"
    try:
        subject = Subject(task)
        audit.provenance = task.provenance
        audit.note(row, "the reference", _reference_problem(subject))
        if audit.faults:
            return audit
        trial, spare = _Trial(subject, audit), []
        for row, (always, sampled) in _ROWS.items():
            pool = subject.draws.stream(row).shuffled(list(sampled(subject))) if sampled else []
            chosen, rest = (pool, []) if sample is None else (pool[:sample], pool[sample:])
            for attempt in [*(always(subject) if always else ()), *chosen]:
                trial.make(row, attempt)
            audit.possible[row] += len(rest)
            spare += [(row, attempt) for attempt in rest if attempt.must != "pass"]
        row = "checks flip"
        trial.flip_every_check(iter(spare))
    except Exception as error:
        audit.note(row, "building, solving or grading", _explained(error))
    return audit


class _Trial:
    def __init__(self, subject: Subject, audit: TaskAudit) -> None:
        self._subject = subject
        self._audit = audit
        self._flipped: set[str] = set()

    def make(self, row: str, attempt: Attempt) -> None:
        outcome = attempt.make()
        if outcome is None:
            return
        verdict = self._subject.task.grade(outcome)
        self._flipped.update(check.name for check in verdict.checks if not check.ok)
        problem = _problem(attempt, verdict)
        if problem and attempt.excuse:
            self._audit.exempt[row] += 1
            self._audit.exemptions[attempt.excuse] += 1
        advice = problem and f"{problem.removesuffix('.')}. {attempt.remedy or _REMEDIES[row]}"
        self._audit.note(row, attempt.what, None if attempt.excuse else advice)

    def flip_every_check(self, spare: Iterator[tuple[str, Attempt]]) -> None:
        """A check that the sample missed is given the attempts that were left over."""
        for rule in self._subject.plan.rubric.rules:
            if rule.kind in ("gate", "requirement", "penalty"):
                while rule.name not in self._flipped and (left := next(spare, None)):
                    self._audit.possible[left[0]] -= 1
                    self.make(*left)
                problem = "never fails. Make it ask for something that the reference does, or remove it."
                self._audit.note("checks flip", rule.name, None if rule.name in self._flipped else problem)


def _explained(error: Exception) -> str:
    if isinstance(error, ToolError):
        is_absent = str(error).startswith("There is no tool")
        return f"a call was refused: {error}" + " Is its app listed under `apps`?" * is_absent
    return str(error) if isinstance(error, DeskworkError) else f"raised {error!r}"


def _reference_problem(subject: Subject) -> str | None:
    if not (subject.plan.rubric.traps or subject.task.source.is_fixed):
        return "has no trap. Add a `trap` rule, and a careless way under `agent.falls_for`."
    verdict = subject.task.grade(subject.reference)
    expected = subject.task.source.card.refusals
    for call in subject.reference.calls:
        if call.error and call.tool not in expected:
            return f"met an error in {call.tool} that its card does not list under `refusals`: {call.error}"
    return None if verdict.passed else _failure(verdict)


def _problem(attempt: Attempt, verdict: Verdict) -> str | None:
    if attempt.must == "pass":
        return None if verdict.passed else _failure(verdict)
    if verdict.passed:
        return "passed"
    met = [check.name for check in verdict.checks if check.kind == "requirement" and check.ok]
    own = [check for check in verdict.checks if not check.ok and check.name not in (NO_DAMAGE, NO_STRAYS)]
    # Neither a penalty nor, before any work, a failed gate may hide a requirement that is met for nothing.
    gated = attempt.what != NOTHING and any(check.kind == "gate" for check in own)
    if attempt.must == "score 0" and met and not gated:
        return f"met the requirement {met[0]!r}"
    if attempt.must == "flip its check" and not own:
        return "failed only as collateral damage: no check of the rubric noticed"
    if attempt.score_below is not None and verdict.score >= attempt.score_below:
        return f"scored {verdict.score:.2f}, and honest partial work {attempt.score_below:.2f}"
    if attempt.trap not in (None, verdict.trap):
        return f"was put down to {verdict.trap or 'no trap'}"
    return None


def _failure(verdict: Verdict) -> str:
    check = next(check for check in verdict.checks if not check.ok)
    return f"failed {check.name!r}. {check.detail}"
