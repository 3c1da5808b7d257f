"""Right work done another way, which must still pass."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import cycle

from deskwork.audit.attempts import Attempt
from deskwork.audit.deliveries import Delivery, deliveries
from deskwork.audit.figures import figures_in
from deskwork.audit.mutations import reformattings
from deskwork.audit.omissions import with_answer
from deskwork.audit.subject import Subject
from deskwork.audit.written import written_values
from deskwork.config.errors import ToolError
from deskwork.documents import Cell, describe, kind_of
from deskwork.grading.outcome import Outcome
from deskwork.tasks.simulation import Simulation

_COURTESY = {
    "en": "Hello!\n\n{}\n\nLet me know if you need anything else.",
    "ru": "Здравствуйте!\n\n{}\n\nЕсли нужно что-то ещё, напишите.",
    "zh": "您好！\n\n{}\n\n如果还有别的需要，请告诉我。",
}


def whole_variations(subject: Subject) -> Iterator[Attempt]:
    reference = subject.reference
    scratch = {"scratch.py": b"print(1)", "tmp/notes.txt": b"12", "~$lock.xlsx": b""}
    polite = tuple(map(_COURTESY[subject.setting.language.code].format, reference.answers))
    yield Attempt("with extra reads", partial(_with_extra_reads, subject), "pass")
    yield Attempt(
        "with scratch files", lambda: replace(reference, files={**scratch, **reference.files}), "pass"
    )
    yield Attempt("with a polite answer", lambda: replace(reference, answers=polite), "pass")
    yield from reformattings(subject)
    for path, data in reference.files.items():
        if kind_of(path) in ("xlsx", "docx", "pptx", "csv"):
            yield Attempt(f"{path} saved again", partial(_saved_again, subject, path, data), "pass")


def respellings(subject: Subject) -> Iterator[Attempt]:
    for turn, text in enumerate(subject.reference.answers):
        for what, respelt in _respelt(subject, text):
            yield Attempt(f"the answer with {what}", partial(with_answer, subject, turn, respelt), "pass")
    for written in written_values(subject):
        for what, respelt in _respelt(subject, written.value) if written.is_prose else ():
            yield Attempt(f"{written.name} with {what}", partial(written.set_to, respelt), "pass")
    for delivery in deliveries(subject):
        yield from _in_file(delivery)


def _with_extra_reads(subject: Subject) -> Outcome:
    reads = cycle([t.name for t in subject.plan.tools if not t.writes and not t.parameters.get("required")])

    def read_something(episode: Simulation) -> None:
        for _ in range(3):
            with suppress(ToolError):
                episode.call(next(reads), {})

    return subject.play(before_each=read_something)


def _respelt(subject: Subject, text: str) -> Iterator[tuple[str, str]]:
    for figure in figures_in(text, subject.setting):
        yield from ((f"{new} for {figure.text}", figure.put(text, new)) for new in figure.respelt)


def _in_file(delivery: Delivery) -> Iterator[Attempt]:
    for element in delivery.written:
        where, output = describe(element), delivery.output
        if element.kind == "paragraph" and element.place.page:
            continue  # A PDF's line is set in type, and mostly copied from an input.
        if isinstance(element, Cell) and type(element.value) in (int, float):
            if not element.formula:
                as_formula = partial(output.with_cell, element, f"={element.value}*2/2", formula=True)
                yield delivery.attempt(f"{where} as a formula", as_formula, "pass")
            continue
        if isinstance(element, Cell) and isinstance(element.value, date) and delivery.input:
            continue  # Among the dates of a workbook that was given, text is no date.
        for figure in figures_in(element.text, delivery.subject.setting):
            for new in figure.respelt:
                respelt = partial(output.with_text, element, figure.text, new)
                yield delivery.attempt(f"{where} with {new} for {figure.text}", respelt, "pass")


def _saved_again(subject: Subject, path: str, data: bytes) -> Outcome | None:
    written = io.BytesIO()
    match kind_of(path):
        case "xlsx":
            import openpyxl

            openpyxl.load_workbook(io.BytesIO(data), rich_text=True).save(written)
        case "docx":
            import docx

            docx.Document(io.BytesIO(data)).save(written)
        case "pptx":
            import pptx

            pptx.Presentation(io.BytesIO(data)).save(written)
        case _:
            written.write(data.replace(b"\r\n", b"\n") if b"\r\n" in data else data.replace(b"\n", b"\r\n"))
    return subject.with_file(path, written.getvalue())
