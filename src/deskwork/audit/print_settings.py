"""A workbook with one of a sheet's print settings put back as it was."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

from deskwork.audit.attempts import Attempt
from deskwork.audit.deliveries import Delivery
from deskwork.documents import describe

# Where openpyxl keeps each: in which part of a sheet, and under which name.
_PLACES = {
    "orientation": ("page_setup", "orientation"),
    "paper": ("page_setup", "paperSize"),
    "fit_height": ("page_setup", "fitToHeight"),
    "print_area": ("", "_print_area"),
    "print_titles": ("", "_print_rows"),
    **{f"margin_{side}": ("page_margins", side) for side in ("top", "bottom", "left", "right")},
}


def unset_print_settings(delivery: Delivery) -> Iterator[Attempt]:
    for difference in delivery.differences:
        sheet = difference.element
        for name in sorted(difference.properties.keys() & _PLACES.keys()) if sheet.kind == "sheet" else ():
            edit = partial(_put_back, delivery, sheet.props["name"], name)
            yield delivery.attempt(f"{describe(sheet)} with its {name} as it was", edit, "flip its check")


def _put_back(delivery: Delivery, sheet: str, name: str) -> bytes | None:
    import openpyxl

    sides = delivery.subject.setting.inputs, delivery.subject.reference.files
    old, new = (openpyxl.load_workbook(io.BytesIO(files[delivery.path])) for files in sides)
    if sheet not in old:
        return None
    part, attribute = _PLACES[name]
    holders: list[Any] = [getattr(book[sheet], part) if part else book[sheet] for book in (old, new)]
    setattr(holders[1], attribute, getattr(holders[0], attribute))
    written = io.BytesIO()
    new.save(written)
    return written.getvalue()
