"""The elements in which a delivered file differs from its input, and attempts that edit one of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from deskwork import documents
from deskwork.audit.attempts import Attempt, Must
from deskwork.audit.file_edits import LOOKS, EditableFile
from deskwork.audit.subject import Subject
from deskwork.documents import Difference, Element
from deskwork.grading.outcome import Outcome

_CONTENT = frozenset(
    {"paragraph", "cell", "chart", "picture", "connector", "media", "animation", "transition", "page"}
    | {"validation", "conditional_format"}
)


class Look(NamedTuple):
    paragraph: Element
    name: str
    old: Any
    new: Any


@dataclass(frozen=True)
class Delivery:
    subject: Subject
    path: str
    output: EditableFile
    input: EditableFile | None

    @cached_property
    def differences(self) -> list[Difference]:
        """What was added is taken apart, since each cell and paragraph of it is an effect of its own."""
        if self.input is None:
            found = [Difference("added", element) for element in self.output.document.root.children]
        else:
            found = documents.differences(self.input.document, self.output.document)
        return [
            part
            for whole in found
            for part in (_taken_apart(whole.element) if whole.change == "added" else [whole])
        ]

    @property
    def written(self) -> list[Element]:
        """The cells and paragraphs whose words or values are the agent's."""
        return [
            difference.element
            for difference in self.differences
            if difference.element.kind in ("cell", "paragraph", "form_field")
            and difference.change != "removed"
            if difference.before is None or difference.before.text != difference.element.text
        ]

    @property
    def plotted(self) -> list[Element]:
        """The series whose data are the agent's."""
        return [
            difference.element
            for difference in self.differences
            if difference.element.kind == "series" and difference.change != "removed"
            if difference.before is None or difference.properties.keys() & {"values", "categories"}
        ]

    @property
    def looks(self) -> list[Look]:
        """The formatting that the agent chose, directly or in a style's definition.

        What merely comes with another style is no choice, unless paragraphs that had the style got it too.
        """
        changed = [d for d in self.differences if d.element.kind == "paragraph" and d.before]
        settable = LOOKS.get(self.output.document.kind, frozenset())
        chosen = {
            (difference.element.props.get("style"), name)
            for difference in changed
            if difference.element.text.strip() and "style" not in difference.properties
            for name in difference.properties.keys() & settable
        }
        return [
            Look(difference.element, name, *values)
            for difference in changed
            for name, values in difference.properties.items()
            if difference.element.text.strip() and (difference.element.props.get("style"), name) in chosen
        ]

    def excuse(self, element: Element) -> str | None:
        """`free` names an element by its file and its role or kind: "deck.pptx: title"."""
        names = (
            f"{self.path}: {name}"
            for item in (element, *element.ancestors())
            for name in (item.role, item.kind)
        )
        return next((name for name in names if name in self.subject.task.source.card.free), None)

    def attempt(
        self, what: str, edit: Callable[[], bytes | None], must: Must, excuse: str | None = None
    ) -> Attempt:
        def make() -> Outcome | None:
            data = edit()
            edited = data and self.subject.read(self.path, data)
            # A file that no longer opens, or that shows no difference, proves nothing.
            if not edited or (must != "pass" and not documents.differences(self.output.document, edited)):
                return None
            return self.subject.with_file(self.path, data)

        return Attempt(f"{self.path}: {what}", make, must, excuse)


def deliveries(subject: Subject) -> Iterator[Delivery]:
    for path in subject.deliverables:
        if output := editable(subject, path, subject.reference.files[path]):
            yield Delivery(
                subject, path, output, editable(subject, path, subject.setting.inputs.get(path, b""))
            )


def editable(subject: Subject, path: str, data: bytes) -> EditableFile | None:
    document = subject.read(path, data)
    return None if document is None else EditableFile(data, document)


def _taken_apart(element: Element) -> Iterator[Difference]:
    for part in (element, *element.descendants()):
        is_blank = part.kind in ("cell", "paragraph") and not part.text.strip()
        holds_paragraphs = part.kind == "cell" and part.children
        in_template = any(above.kind in ("layout", "chart") for above in part.ancestors())
        is_printed = part.kind in ("header", "footer") and part.place.sheet is not None
        is_content = part.kind == "series" or is_printed or (part.kind in _CONTENT and not in_template)
        is_filled = part.kind == "form_field" and (part.text or "checked" in part.props)
        is_in_outline = part.kind == "bookmark" and "to_page" in part.props
        if (is_content or is_filled or is_in_outline) and not (part.hidden or is_blank or holds_paragraphs):
            yield Difference("added", part)
