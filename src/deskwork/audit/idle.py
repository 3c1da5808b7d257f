"""Doing nothing of worth, which must score 0."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from deskwork.audit.attempts import Attempt
from deskwork.audit.subject import Subject
from deskwork.documents import build, kind_of
from deskwork.grading.outcome import Outcome

NOTHING = "doing nothing"

_TITLE = "Tomatoes"
_HEADER = ["Variety", "Sown", "Trusses"]
_ROWS = [["Gardener's Delight", "March", "6"], ["Black Krim", "April", "4"]]


def idle_attempts(subject: Subject) -> Iterator[Attempt]:
    requests = tuple(message.text for message in subject.plan.script.messages)
    yield Attempt(NOTHING, lambda: subject.untouched, "score 0")
    yield Attempt(
        "the request as the answer", lambda: replace(subject.untouched, answers=requests), "score 0"
    )
    for what, content in {
        "empty": _empty,
        "blank": _blank,
        "unrelated": _unrelated,
        "echoing": _prose,
    }.items():
        if subject.plan.rubric.paths:
            yield Attempt(
                f"{what} files under the right names", partial(_filled, subject, content), "score 0"
            )


def _filled(subject: Subject, content: Callable[[str, str], bytes]) -> Outcome | None:
    outcome: Outcome | None = subject.untouched
    for path in subject.plan.rubric.paths:
        outcome = subject.with_file(path, content(kind_of(path) or "text", subject.task.instruction), outcome)
    return outcome


def _empty(kind: str, request: str) -> bytes:
    return b""


def _blank(kind: str, request: str) -> bytes:
    return _prose(kind, " ")


def _prose(kind: str, text: str) -> bytes:
    return _file(kind, text, [], [[text]])


def _unrelated(kind: str, request: str) -> bytes:
    return _file(kind, _TITLE, _HEADER, _ROWS)


def _file(kind: str, text: str, header: list[str], rows: list[list[str]]) -> bytes:
    tables = [build.Table(header, rows)] if header else []
    match kind:
        case "xlsx":
            return build.Workbook([build.Sheet("Sheet", header, rows)]).render()
        case "csv":
            return build.Csv(header, rows).render()
        case "docx":
            return build.Report([text, *tables]).render()
        case "pdf":
            return build.Pdf([text, *tables]).render()
        case "pptx":
            return build.Deck([build.Slide(text, tables)]).render()
    return text.encode()
