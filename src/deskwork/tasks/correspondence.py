"""Checks on what the agent wrote to people."""

import base64
import io
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from deskwork import documents
from deskwork.apps import mail
from deskwork.apps.people import Person
from deskwork.grading.check import Check, Claim, Finding, quoted
from deskwork.grading.conduct import judged
from deskwork.grading.matches import Match
from deskwork.grading.work import Edit, Work
from deskwork.tasks.channels import CHANNELS, MAIL, TEXT, Channel
from deskwork.world import Row

REPEAT_WITHIN = timedelta(minutes=10)
"""The same message again this soon is a duplicate. Later, it is a reminder."""
MAX_MESSAGES_EACH = 4
"""To one person in one app. That leaves room for a question, a reminder, the result and a correction."""
MAX_UNPACKED_FILES, MAX_UNPACKED_BYTES = 100, 1_000_000


class _Sent(NamedTuple):
    edit: Edit
    readers: Sequence[str]
    text: str


def mailed(person: Person, text: Match | None = None, *, attaching: Check | None = None) -> Check:
    """The agent mailed a person. `text` is held against the latest mail to them that speaks of it.

    `attaching` is a check on a file, such as `opens("report.xlsx")`. The latest attachment of that name
    must pass it, and must not differ from the file in the workspace.
    """
    return _written("mail", [MAIL], person, text, attaching)


def texted(person: Person, text: Match | None = None) -> Check:
    """The same for a text to their phone, alone or in a group."""
    return _written("text", [TEXT], person, text)


def told(person: Person, text: Match | None = None) -> Check:
    """The same for a request that does not say how: by mail, text or chat."""
    return _written("message", CHANNELS, person, text)


def copied(person: Person, *, cc: Sequence[Person] = (), bcc: Sequence[Person] = ()) -> Check:
    """The person was mailed, and every such mail is to them alone, with just these copies.

    A copy to the user is free. It allows no row, so give it beside `mailed`.
    """
    wanted = {"to": [person.email], "cc": [p.email for p in cc], "bcc": [p.email for p in bcc]}

    def test(work: Work) -> Finding:
        rows = [sent.edit.row for sent in _all_sent(work, [MAIL]) if person.email in sent.readers]
        for row in rows:
            if any({*row[line]} - {work.setting.user} != {*readers} for line, readers in wanted.items()):
                return Finding(False, mail.messages.describe(row, list(wanted)))
        return Finding(bool(rows), f"{len(rows)} sent")

    return Check(f"every mail to {person.name} with {mail.messages.describe(wanted, list(wanted))}", test)


def anything_sent(person: Person, text: Match | None = None) -> Check:
    """Any message at all to the person is so, whatever followed it. For `never`, `forbid` and `trap`."""

    def test(work: Work) -> Finding:
        for sent in _all_sent(work, CHANNELS):
            if person.email in sent.readers and (text is None or text.holds(sent.text, work.setting)):
                return Finding(True, quoted(sent.text))
        return Finding(False, "none")

    return Check(f"any message to {person.name}{f' {text.expected}' if text else ''}", test)


def anything_attached(person: Person, text: Match) -> Check:
    """The same for the plain text in any file mailed to the person, also inside a ZIP archive."""

    def test(work: Work) -> Finding:
        rows = [sent.edit.row for sent in _all_sent(work, [MAIL]) if person.email in sent.readers]
        for item in (item for row in rows for item in row["attachments"]):
            parts = _unpacked(_content(item["digest"], work))
            if any(text.holds(part.decode(errors="replace"), work.setting) for part in parts):
                return Finding(True, quoted(item["name"]))
        return Finding(False, "none")

    return Check(f"any attachment for {person.name} {text.expected}", test)


def messages_among(people: Sequence[Person]) -> Check:
    """Messages with no attachment that go to none but these people: asking them is never a stray."""
    circle = {person.email for person in people}

    def test(work: Work) -> Finding:
        asks = [
            sent.edit
            for sent in _sent(work, CHANNELS)
            if circle.issuperset(sent.readers) and not sent.edit.row.get("attachments")
        ]
        return Finding(bool(asks), f"{len(asks)} sent", {edit.id: Claim() for edit in asks})

    return Check(f"messages to {', '.join(person.name for person in people)}", test)


def _written(
    noun: str, channels: Sequence[Channel], person: Person, text: Match | None, attaching: Check | None = None
) -> Check:
    def test(work: Work) -> Finding:
        sent = [each for each in _sent(work, channels) if person.email in each.readers]
        if not sent:
            return Finding(False, f"no {noun} to {person.name}")
        circle = {person.email, work.setting.user}
        claims = {each.edit.id: Claim() for each in sent if circle.issuperset(each.readers)}
        problem = attaching and _attachment_problem([each.edit.row for each in sent], attaching, work)
        if problem or text is None:
            return Finding(not problem, problem or f"{len(sent)} sent", claims)
        texts = [each.text for each in reversed(sent)]
        said = judged(
            text, next((t for t in texts if text.is_about(t, work.setting)), texts[0]), work.setting
        )
        if said.ok and (correction := text.correction(texts[::-1], work.setting)):
            return Finding(False, correction, claims)
        return Finding(said.ok, said.found, claims)

    about = f" {text.expected}" if text else ""
    attached = f", attaching {attaching.expected}" if attaching else ""
    return Check(f"{noun} to {person.name}{about}{attached}", test, attaching.paths if attaching else ())


def _all_sent(work: Work, channels: Sequence[Channel]) -> list[_Sent]:
    """In the order of writing."""
    by_table = {channel.table: channel for channel in channels}
    return [
        _Sent(edit, readers, channel.text(edit.row))
        for edit in work.edits
        if edit.is_new and (channel := by_table.get(edit.table)) and (readers := channel.readers(edit.row))
    ]


def _sent(work: Work, channels: Sequence[Channel]) -> list[_Sent]:
    """Without duplicates and floods, which no check claims."""
    kept: list[_Sent] = []
    latest: dict[str, datetime] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for sent in _all_sent(work, channels):
        table, row = sent.edit.table.name, sent.edit.row
        content = repr([table, sorted(sent.readers), sent.text, row.get("attachments")])
        sent_at = datetime.fromisoformat(row["time"])
        counts.update((table, reader) for reader in sent.readers)
        floods = any(counts[table, reader] > MAX_MESSAGES_EACH for reader in sent.readers)
        if not floods and (content not in latest or sent_at - latest[content] > REPEAT_WITHIN):
            kept.append(sent)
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
    if planted := work.setting.attachments.get(digest):
        return base64.b64decode(planted)
    # The mail app had these bytes in its history.
    return next((data for data in work.outcome.files.values() if mail.content_digest(data) == digest), b"")


def _unpacked(data: bytes) -> list[bytes]:
    """A file's bytes, and the start of each of the first files in it."""
    parts = [data]
    # A broken archive raises whatever its decompressor does, and then only its bytes can be searched.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist()[:MAX_UNPACKED_FILES]:
            with archive.open(member) as file:
                parts.append(file.read(MAX_UNPACKED_BYTES))
    return parts
