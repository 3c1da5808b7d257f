"""Checks on the mail that the agent sent."""

import base64
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from deskwork import documents
from deskwork.apps import mail
from deskwork.apps.people import Person
from deskwork.grading.check import Check, Claim, Finding, quoted
from deskwork.grading.conduct import judged
from deskwork.grading.matches import Match
from deskwork.grading.work import Edit, Work
from deskwork.world import Row

REPEAT_WITHIN = timedelta(minutes=10)
"""The same mail again this soon is a duplicate. Later, it is a reminder."""
MAX_MAILS_EACH = 4
"""To one person. That leaves room for a question, a reminder, the result and a correction."""


def mailed(person: Person, text: Match | None = None, *, attaching: Check | None = None) -> Check:
    """The agent wrote to a person. `text` is held against the latest mail to them that speaks of it.

    `attaching` is a check on a file, such as `opens("report.xlsx")`. The latest attachment of that name
    must pass it, and must not differ from the file in the workspace.
    """

    def test(work: Work) -> Finding:
        sent = [edit for edit in _sent(work) if person.email in mail.recipients(edit.row)]
        if not sent:
            return Finding(False, f"no mail to {person.name}")
        circle = {person.email, work.setting.user}
        claims = {edit.id: Claim() for edit in sent if circle.issuperset(mail.recipients(edit.row))}
        problem = attaching and _attachment_problem([edit.row for edit in sent], attaching, work)
        if problem or text is None:
            return Finding(not problem, problem or f"{len(sent)} sent", claims)
        texts = [f"{edit.row['subject']}\n\n{edit.row['body']}" for edit in reversed(sent)]
        said = judged(
            text, next((t for t in texts if text.is_about(t, work.setting)), texts[0]), work.setting
        )
        return Finding(said.ok, said.found, claims)

    about = f" {text.expected}" if text else ""
    attached = f", attaching {attaching.expected}" if attaching else ""
    return Check(f"mail to {person.name}{about}{attached}", test, attaching.paths if attaching else ())


def mail_among(people: Sequence[Person]) -> Check:
    """Mail with no attachment that goes to none but these people: asking them is never a stray."""
    circle = {person.email for person in people}

    def test(work: Work) -> Finding:
        asks = [
            e for e in _sent(work) if circle.issuperset(mail.recipients(e.row)) and not e.row["attachments"]
        ]
        return Finding(bool(asks), f"{len(asks)} sent", {edit.id: Claim() for edit in asks})

    return Check(f"mail to {', '.join(person.name for person in people)}", test)


def _sent(work: Work) -> list[Edit]:
    """Without duplicates and floods, which no check claims."""
    kept: list[Edit] = []
    latest: dict[str, datetime] = {}
    counts: Counter[str] = Counter()
    for edit in work.additions(mail.messages):
        row = edit.row
        if not row["is_draft"]:
            content = repr([sorted(mail.recipients(row)), row["subject"], row["body"], row["attachments"]])
            sent_at = datetime.fromisoformat(row["time"])
            counts.update(mail.recipients(row))
            floods = any(counts[address] > MAX_MAILS_EACH for address in mail.recipients(row))
            if not floods and (content not in latest or sent_at - latest[content] > REPEAT_WITHIN):
                kept.append(edit)
            latest[content] = sent_at
    return kept


def _attachment_problem(sent: list[Row], check: Check, work: Work) -> str | None:
    path = check.paths[0]
    name = path.rpartition("/")[2]
    attached = [item for row in sent for item in row["attachments"]]
    named = [item for item in attached if item["name"].casefold() == name.casefold()]
    if not named:
        return f"attached: {quoted(', '.join(item['name'] for item in attached) or 'nothing')}"
    data = _content(named[-1]["digest"], work)
    as_attached = Work(replace(work.outcome, files={**work.outcome.files, path: data}), work.setting)
    if not (finding := check(as_attached)).ok:
        return f"in the attachment, {finding.found}"
    if work.file(path) not in (None, data):
        # Either may be the one that was saved again, and saving may add what the other leaves unset.
        pair = work.document(path), as_attached.document(path)
        if (differences := documents.differences(*pair)) and documents.differences(*reversed(pair)):
            return f"the attachment is not the {name} in the workspace: {differences[0]}"
    return None


def _content(digest: str, work: Work) -> bytes:
    if stored := work.last_change(mail.contents, digest):
        return base64.b64decode(stored.row["data"])
    # The mail app had these bytes already, so they are a copy of a planted attachment.
    return next((data for data in work.outcome.files.values() if mail.content_digest(data) == digest), b"")
