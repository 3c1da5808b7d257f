"""What every check is: a description, and a test of the work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from deskwork.config.errors import AuthoringError
from deskwork.documents import Unreadable
from deskwork.grading.work import RowId, Work

SHOWN_CHARACTERS = 300


@dataclass(frozen=True)
class Claim:
    """A check's word that a change to a row was asked for, so that it is no collateral damage."""

    columns: frozenset[str] | None = None
    """None for the whole row."""
    wrong: bool = False
    """These columns were to be changed, but not to what they now hold."""

    def __or__(self, other: "Claim") -> "Claim":
        if self.columns is None or other.columns is None:
            return Claim()
        return Claim(self.columns | other.columns, self.wrong or other.wrong)


@dataclass(frozen=True)
class Finding:
    ok: bool
    found: str
    claims: Mapping[RowId, Claim] = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    expected: str
    """What it looks for, in plain words and with every value, since it also identifies the grader."""
    test: Callable[[Work], Finding]
    paths: tuple[str, ...] = ()
    """The workspace files that it judges. The agent may write these."""

    def __call__(self, work: Work) -> Finding:
        try:
            return self.test(work)
        except Unreadable as problem:
            return Finding(False, str(problem))


def all_of(*checks: Check) -> Check:
    """Holds when every one does."""
    return _combined(checks, "; and ", all)


def any_of(*checks: Check) -> Check:
    """For work that can be done in several ways. Only the changes of the first that holds are allowed."""
    return _combined(checks, "; or ", any)


def but_not(holding: Check, failing: Check) -> Check:
    """The first holds and the second does not. Only the changes of the first are allowed."""

    def test(work: Work) -> Finding:
        first, second = holding(work), failing(work)
        return Finding(first.ok and not second.ok, (second if first.ok else first).found, first.claims)

    return Check(f"{holding.expected}; but not {failing.expected}", test, holding.paths)


def _combined(checks: tuple[Check, ...], joint: str, rule: Callable[[list[bool]], bool]) -> Check:
    if not checks:
        raise AuthoringError("An empty list of checks would prove nothing.")

    def test(work: Work) -> Finding:
        findings = [check(work) for check in checks]
        ok = rule([finding.ok for finding in findings])
        deciding = [finding for finding in findings if finding.ok == ok]
        claiming = deciding[:1] if rule is any else findings
        claims: dict[RowId, Claim] = {}
        for row, claim in (item for finding in claiming for item in finding.claims.items()):
            claims[row] = claims.get(row, claim) | claim
        return Finding(ok, "; ".join(dict.fromkeys(finding.found for finding in deciding)), claims)

    paths = tuple(dict.fromkeys(path for check in checks for path in check.paths))
    return Check(joint.join(check.expected for check in checks), test, paths)


def quoted(text: object) -> str:
    """An agent's text, short enough for a verdict."""
    line = " ".join(str(text)[: 4 * SHOWN_CHARACTERS].split())
    return f"“{line[:SHOWN_CHARACTERS]}…”" if len(line) > SHOWN_CHARACTERS else f"“{line}”"
