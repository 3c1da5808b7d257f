"""The reference with one of its effects left out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from deskwork.audit.attempts import Attempt
from deskwork.audit.deliveries import Delivery, deliveries
from deskwork.audit.figures import figures_in
from deskwork.audit.print_settings import unset_print_settings
from deskwork.audit.subject import Subject
from deskwork.audit.written import without
from deskwork.documents import Difference, describe
from deskwork.grading.outcome import Outcome


def omissions(subject: Subject) -> Iterator[Attempt]:
    yield from dropped_calls(subject)
    for path in subject.deliverables:
        yield Attempt(
            f"{path} not written", partial(subject.with_file, path, subject.setting.inputs.get(path)), "fail"
        )
    for delivery in deliveries(subject):
        for difference in delivery.differences:
            what, excuse = f"without this: {difference}", delivery.excuse(difference.element)
            yield delivery.attempt(what, partial(_undone, delivery, difference), "flip its check", excuse)
        yield from unset_print_settings(delivery)
        for paragraph, name, old, new in delivery.looks:
            unset = 0 if isinstance(new, int | float) else None
            undone = partial(delivery.output.with_look, paragraph, name, unset if old is None else old)
            what = f"{describe(paragraph)} with its {name} as it was"
            yield delivery.attempt(what, undone, "flip its check", delivery.excuse(paragraph))
    for turn, text in enumerate(subject.reference.answers):
        for figure in figures_in(text, subject.setting):
            spoilt = partial(with_answer, subject, turn, figure.put(text, ""))
            yield Attempt(f"the answer without {figure.text}", spoilt, "flip its check")


def dropped_calls(subject: Subject) -> Iterator[Attempt]:
    tools = {call.number: call.tool for call in subject.reference.calls}
    for number, group in groupby(subject.reference.changes, lambda change: change.call):
        changes = [change for change in group if change.actor != "script"]
        if any(change.actor == "agent" for change in changes):
            spoilt = partial(subject.with_changes, without(subject, changes))
            what = f"without call {number}, {tools[number]}"
            yield Attempt(what, spoilt, "flip its check", subject.allowance(changes))


def with_answer(subject: Subject, turn: int, text: str) -> Outcome:
    answers = subject.reference.answers
    return replace(subject.reference, answers=(*answers[:turn], text, *answers[turn + 1 :]))


def _undone(delivery: Delivery, difference: Difference) -> bytes | None:
    if delivery.input and difference.before:
        return delivery.output.reverted(difference.element, delivery.input, difference.before)
    if delivery.input and difference.change == "removed":
        return delivery.output.restored(delivery.input, difference.element)
    return delivery.output.without(difference.element)
