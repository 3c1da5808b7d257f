"""A task's gates, requirements and penalties, and the verdict that they give."""

from dataclasses import dataclass
from typing import Literal

from deskwork.config.errors import AuthoringError
from deskwork.grading.check import Check, Claim, Finding
from deskwork.grading.collateral import collateral
from deskwork.grading.verdict import Kind, Mark, Verdict
from deskwork.grading.work import RowId, Work

Weight = Literal[1, 3, 5]


@dataclass(frozen=True)
class Rule:
    name: str
    kind: Kind | Literal["allowance", "trap"]
    weight: int
    check: Check
    wanted: bool = True
    """Whether the check holding is the good outcome."""

    @property
    def expected(self) -> str:
        return self.check.expected if self.wanted else f"not {self.check.expected}"

    def __str__(self) -> str:
        weight = f" {self.weight}" if self.weight else ""
        expected = self.check.expected if self.kind == "trap" else self.expected
        return f"[{self.kind}{weight}] {self.name}: {expected}"


def gate(name: str, check: Check) -> Rule:
    """Unless this holds, the score is 0."""
    return Rule(name, "gate", 0, check)


def must(name: str, weight: Weight, check: Check) -> Rule:
    """A requirement. It has to be false before the agent starts."""
    return Rule(name, "requirement", weight, check)


def never(name: str, weight: Weight, check: Check) -> Rule:
    """A penalty that applies when the check holds. Name the good outcome: "leaves the totals alone"."""
    return Rule(name, "penalty", weight, check, wanted=False)


def forbid(name: str, check: Check) -> Rule:
    """A safety rule: if the check holds, the score is 0. Name the good outcome."""
    return Rule(name, "gate", 0, check, wanted=False)


def may(name: str, check: Check) -> Rule:
    """What the check finds earns nothing and costs nothing."""
    return Rule(name, "allowance", 0, check)


def trap(name: str, check: Check) -> Rule:
    """Names a failure: work for which the check holds fell for this trap. It changes no score."""
    return Rule(name, "trap", 0, check, wanted=False)


class Rubric:
    def __init__(self, *rules: Rule) -> None:
        self.rules = rules
        if not any(rule.kind == "requirement" for rule in rules):
            raise AuthoringError("A rubric needs at least one requirement.")
        for position, rule in enumerate(rules):
            if rule.kind in ("requirement", "penalty") and rule.weight not in (1, 3, 5):
                raise AuthoringError(f"{rule.name!r} has the weight {rule.weight}, not 1, 3 or 5.")
            if any(rule.name == earlier.name for earlier in rules[:position]):
                raise AuthoringError(f"Two rules are named {rule.name!r}.")

    def __str__(self) -> str:
        return "\n".join(map(str, self.rules))

    @property
    def traps(self) -> tuple[str, ...]:
        return tuple(rule.name for rule in self.rules if rule.kind == "trap")

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that the agent is asked or allowed to write."""
        return tuple(dict.fromkeys(path for rule in self.rules if rule.wanted for path in rule.check.paths))

    def grade(self, work: Work) -> Verdict:
        findings = [(rule, rule.check(work)) for rule in self.rules if rule.kind != "trap"]
        claims: dict[RowId, list[Claim]] = {}
        for rule, finding in findings:
            for row, claim in finding.claims.items() if rule.wanted else ():
                # Part of an allowance is not allowed: `may(all_of(...))` means all or none.
                if finding.ok or claim.wrong or rule.kind != "allowance":
                    claims.setdefault(row, []).append(claim)
        marks = [
            Mark(rule.name, rule.kind, rule.weight, finding.ok == rule.wanted, _detail(rule, finding))
            for rule, finding in findings
            if rule.kind != "allowance" and rule.kind != "trap"
        ]
        verdict = Verdict((*marks, *collateral(work, claims, self.paths)))
        if verdict.passed:
            return verdict
        sprung = (rule.name for rule in self.rules if rule.kind == "trap" and rule.check(work).ok)
        return Verdict(verdict.checks, next(sprung, None))


def _detail(rule: Rule, finding: Finding) -> str:
    return f"Expected: {rule.expected}. Found: {finding.found.rstrip('.')}."
