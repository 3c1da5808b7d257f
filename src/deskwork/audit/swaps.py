"""The reference with two of the figures that it changed in each other's places."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from deskwork.audit.attempts import Attempt
from deskwork.audit.deliveries import Delivery
from deskwork.audit.file_edits import EditableFile
from deskwork.documents import Element, describe
from deskwork.language import reading

_DIGITS = re.compile(r"\d(?:.*\d)?")
_REMEDY = "Check each figure in its own paragraph, or the whole sentence with `worded`."


class _Edited(NamedTuple):
    paragraph: Element
    start: int
    end: int

    @property
    def digits(self) -> str:
        return self.paragraph.text[self.start : self.end]


def swaps(delivery: Delivery) -> Iterator[Attempt]:
    for first, second in pairwise(_edited_figures(delivery)):
        between = first.paragraph.text[first.end : second.start]
        # In a bare list, such as of citations, either order may be right.
        is_listed = first.paragraph is second.paragraph and len(re.findall(r"[^\W\d]+", between)) < 2
        if first.digits != second.digits and not is_listed:
            what = f"{first.digits} in {describe(first.paragraph)} swapped with {second.digits}"
            attempt = delivery.attempt(
                what, partial(_swapped, delivery.output, first, second), "flip its check"
            )
            yield replace(attempt, remedy=_REMEDY)


def _edited_figures(delivery: Delivery) -> Iterator[_Edited]:
    """Only one that took the place of an input's figure surely belongs where it stands."""
    lang = delivery.subject.setting.language.code
    for difference in delivery.differences:
        old, new = difference.before, difference.element
        if old is None or new.kind != "paragraph" or old.text == new.text:
            continue
        before, after = reading.numbers_in(old.text, lang), reading.numbers_in(new.text, lang)
        for was, now in zip(before, after, strict=True) if len(before) == len(after) else ():
            if was.value != now.value and (digits := _DIGITS.search(new.text, now.start, now.end)):
                yield _Edited(new, *digits.span())


def _swapped(file: EditableFile, first: _Edited, second: _Edited) -> bytes | None:
    text = first.paragraph.text
    if first.paragraph is second.paragraph:
        swapped = second.digits + text[first.end : second.start] + first.digits
        return file.with_text(first.paragraph, text[first.start : second.end], swapped)
    half = file.with_text(first.paragraph, first.digits, second.digits)
    return half and EditableFile(half, file.document).with_text(second.paragraph, second.digits, first.digits)
