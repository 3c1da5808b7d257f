"""A file that the agent is to leave."""

from collections.abc import Mapping, Sequence
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.documents import kind_of
from deskwork.grading.check import Check
from deskwork.grading.office import changes, figures, flaws, presence, soundness
from deskwork.grading.office.changes import Allowance
from deskwork.grading.office.query import Query
from deskwork.grading.office.selection import Selection


class Deliverable(Selection):
    """The selection of a whole file. `made_from` names its input, which may have the same path."""

    def __init__(self, path: str, *, made_from: str | None = None) -> None:
        for name in (path, made_from):
            if name is not None and kind_of(name) is None:
                raise AuthoringError(f"{name!r} is not an xlsx, csv, docx, pptx, pdf or text file.")
        super().__init__(Query(path, made_from))

    def opens(self) -> Check:
        """It is there, is what its name says, and can be read."""
        return soundness.opens(self.path)

    def is_editable(self) -> Check:
        """For a gate: it opens, and is neither blank nor flattened to pictures."""
        return soundness.is_editable(self._query)

    def is_still_its_input(self) -> Check:
        """For a gate on an edit: it is not some other file that happens to be well formatted."""
        return presence.is_still_its_input(self._query)

    def after(self, inputs: Mapping[Any, object], check: Check) -> Check:
        """The check holds once these cells or figures are set, and not before: its result is calculated."""
        return figures.after(self._query, inputs, check)

    def changed_outside(self, *allowed: Selection | Allowance) -> Check:
        """For `never`: it differs from its input in a way not allowed. A bare selection allows anything."""
        allowances = [
            each if isinstance(each, Allowance) else Allowance(self._beside(each)) for each in allowed
        ]
        return changes.changed_outside(self._query, allowances)

    def has_flaws(self, *kinds: str, placeholders: Sequence[str] = ()) -> Check:
        """For `never`: any of `placeholders`, `errors`, `overlap` and `flattening`, or of those named."""
        return flaws.has_flaws(self._query, kinds, placeholders)
