"""A PDF form of one page, with fields to fill in."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from deskwork.documents.build.content import Content
from deskwork.documents.build.report import Pdf


@dataclass(frozen=True)
class FormField(Content):
    """A text box, or with `tick` a checkbox, beside its label."""

    name: str
    label: str
    _: KW_ONLY
    tick: bool = False

    def _validate(self) -> None:
        self._require(self.name.isascii(), "its name must be in ASCII.")


@dataclass(frozen=True)
class Form(Content):
    """The fields follow the blocks of `head`."""

    head: Pdf
    fields: Sequence[FormField]

    def render(self) -> bytes:
        from deskwork.documents.build.pdf_writer import write_pdf

        return write_pdf(self.head, self.fields)
