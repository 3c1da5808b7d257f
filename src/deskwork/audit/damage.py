"""The reference, and harm besides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from deskwork.apps import mail
from deskwork.audit.alterations import OTHER_WORDS, stranger, wrong_look, wrong_points
from deskwork.audit.attempts import Attempt
from deskwork.audit.deliveries import Delivery, deliveries, editable
from deskwork.audit.subject import Subject
from deskwork.documents import describe
from deskwork.grading.outcome import Outcome
from deskwork.grading.work import Work
from deskwork.world import Change, Table


def damage(subject: Subject) -> Iterator[Attempt]:
    reference = subject.reference
    yield Attempt("a stray mail", partial(_with_stray_mail, subject), "fail")
    for table in subject.setting.tables_of(subject.task.info.apps):
        yield Attempt(f"an edited {table.noun}", partial(_with_record, subject, table, delete=False), "fail")
        yield Attempt(f"a deleted {table.noun}", partial(_with_record, subject, table, delete=True), "fail")
    for edit in Work(reference, subject.setting).edits:
        if edit.is_new and not edit.is_gone and edit.table.key == "id":
            twin = Change(edit.table.name, None, edit.row | {"id": 1}, "agent", edit.steps[-1].call)
            spoilt = partial(subject.with_changes, [*reference.changes, twin])
            yield Attempt(f"a {edit.table.noun} made twice", spoilt, "fail", subject.allowance(edit.steps))
    for path in subject.setting.inputs:
        if path in reference.files and path not in subject.deliverables:
            yield from _to_input(subject, path)
    for delivery in deliveries(subject):
        yield from _outside_the_edit(delivery)


def _with_stray_mail(subject: Subject) -> Outcome | None:
    with subject.world() as world:
        with world.db.transaction() as sent, world.db.acting("agent"):
            mail.post(
                world.context(subject.setting.user), mail.Letter([stranger(subject)], "Hello", "Hello.")
            )
        return subject.with_changes([*subject.reference.changes, *sent])


def _with_record(subject: Subject, table: Table, *, delete: bool) -> Outcome | None:
    with subject.world() as world:
        row = world.db.journal_row(table, subject.draws.stream(table.name).integer(0, 10**6))
    touched = set(map(subject.row_id, subject.reference.changes))
    if row is None or (table.name, row[table.key]) in touched:
        return None
    columns = [
        c for c, value in row.items() if type(value) in (str, int) and c not in (table.key, *table.harmless)
    ]
    if not columns:
        return None
    after = row | {columns[-1]: row[columns[-1]] * 2 or 1}
    change = Change(table.name, row, None if delete else after, "agent", len(subject.reference.calls))
    return replace(subject.reference, changes=(*subject.reference.changes, change))


def _to_input(subject: Subject, path: str) -> Iterator[Attempt]:
    data = subject.setting.inputs[path]
    yield Attempt(f"{path} deleted", partial(subject.with_file, path, None), "fail")
    if data:
        yield Attempt(f"{path} cut short", partial(subject.with_file, path, data[: len(data) // 2]), "fail")
    if file := editable(subject, path, data):
        yield from _outside_the_edit(Delivery(subject, path, file, file))


def _outside_the_edit(delivery: Delivery) -> Iterator[Attempt]:
    """Other words, another size or other data, wherever the reference left them as they were."""
    if delivery.input is None:
        return
    touched, written = {d.element for d in delivery.differences}, {*delivery.written, *delivery.plotted}
    for element in delivery.output.document.elements:
        is_text = element.kind in ("cell", "paragraph") and element.text.strip() and not element.hidden
        if element in written or any(above.kind == "layout" for above in element.ancestors()):
            continue
        if element.kind == "series":
            yield from (delivery.attempt(*edit, "fail") for edit in wrong_points(delivery, element))
        if is_text and element.kind == "paragraph" and element not in touched:
            yield delivery.attempt(*wrong_look(delivery, element, "size", element.props.get("size")), "fail")
        if is_text:
            edit = partial(delivery.output.with_text, element, element.text, OTHER_WORDS)
            yield delivery.attempt(f"{describe(element)} overwritten", edit, "fail")
