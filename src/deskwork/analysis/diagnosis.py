"""Why an episode failed, by rule. The first rule that fits names the cause."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from deskwork.analysis.entries import Entry
from deskwork.analysis.record import Record, read_record
from deskwork.grading.collateral import NO_DAMAGE
from deskwork.grading.verdict import Mark
from deskwork.runs.results import Result

Cause = Literal[
    "trap", "wrong", "damage", "claimed", "gave-up", "looped", "malformed", "limit", "crashed", "error",
    "unknown",
]  # fmt: skip

CAUSES: dict[Cause, str] = {
    "trap": "fell for a trap",
    "wrong": "wrong or missing value",
    "damage": "collateral damage",
    "claimed": "claimed success, delivered nothing",
    "gave-up": "gave up",
    "looped": "looped",
    "malformed": "malformed calls",
    "limit": "hit a limit",
    "crashed": "harness crashed",
    "error": "no fair chance",
    "unknown": "episode not saved",
}
LOOP = 4
MALFORMED = 3

_BAD_CALL = re.compile(r"Wrong arguments for |There is no tool ")
_ONLY_READS = re.compile(r"_(read|view|list|search|find|describe|get)(_|$)")
_GIVING_UP = re.compile(
    r"\b(can(no|['’])t|could ?n[o'’]t|unable|not (able|possible)|impossible|failed to|give up|sorry)\b"
    r"|не (могу|смог|уда[лёе]|получ[иа])|невозможно|к сожалению|无法|不能|未能|没能|找不到|抱歉|[?？]\s*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Diagnosis:
    cause: Cause
    evidence: str = ""


def causes_in(entry: Entry) -> Counter[Cause]:
    """Reads the folder of each failed episode."""
    failed = (result for result in entry.results if not result.passed)
    return Counter(diagnose(result, read_record(entry.folder, result.path)).cause for result in failed)


def diagnose(result: Result, record: Record | None) -> Diagnosis:
    """Of an episode that did not pass."""
    if result.status == "error" or result.status == "crashed":
        return Diagnosis(result.status, result.reason or "")
    empty_handed = record is not None and not _delivered(result, record)
    # An agent that stumbled and then did the work did not fail for stumbling.
    if record and (empty_handed or result.status == "limit") and (stuck := _stuck(record)):
        return stuck
    if result.status == "limit":
        return Diagnosis("limit", f"It ran out of {result.reason or 'room'}.")
    if result.trap:
        return Diagnosis("trap", f"The scenario calls it “{result.trap}”.")
    if record is None:
        return Diagnosis("unknown")
    if empty_handed:
        return Diagnosis("gave-up" if _gives_up(record.answer) else "claimed", record.answer)
    return _fault_in([check for check in result.checks if not check.ok])


def delivered_files(result: Result, record: Record) -> list[str]:
    """The files that a check or the answer names. A run does not record which were there before."""
    words = " ".join([record.answer, *(check.detail for check in result.checks)])
    return [path for path in record.files if path in words]


def _delivered(result: Result, record: Record) -> bool:
    if any(check.ok and check.kind == "requirement" for check in result.checks):
        return True
    if any(change.actor == "agent" for change in record.changes):
        return True
    if any(check.name == NO_DAMAGE and not check.ok for check in result.checks):
        return True
    if result.labels.get("output") == "answer":
        return not _gives_up(record.answer)
    could_write = any(not call.error and not _ONLY_READS.search(call.tool) for call in record.calls)
    return could_write and any(path in check.detail for path in record.files for check in result.checks)


def _gives_up(answer: str) -> bool:
    return not answer.strip() or bool(_GIVING_UP.search(answer))


def _stuck(record: Record) -> Diagnosis | None:
    made = [(step, call) for step in record.steps for call in step.tool_calls or ()]
    malformed = sum(len(step.extra.broken_arguments) for step in record.steps)
    malformed += sum(bool(_BAD_CALL.match(call.error or "")) for call in record.calls)
    if malformed >= MALFORMED or 0 < len(made) == malformed:
        return Diagnosis("malformed", f"Calls with broken arguments or to no known tool: {malformed}.")
    repeats = Counter((call.function_name, repr(call.arguments), step.result(call)) for step, call in made)
    for (tool, _, _), count in repeats.most_common(1):
        if count >= LOOP:
            return Diagnosis("looped", f"The same call to {tool} gave the same result {count} times.")
    return None


def _fault_in(failed: list[Mark]) -> Diagnosis:
    """A record with a wrong value is also a stray, so a penalty is the cause only when nothing else is."""
    unmet = [check for check in failed if check.kind == "requirement"]
    harm = [check for check in failed if check.name == NO_DAMAGE or not unmet]
    cause: Cause = "damage" if harm else "wrong"
    return Diagnosis(cause, "".join(f"Failed: {check.name}." for check in (harm or failed)[:1]))
