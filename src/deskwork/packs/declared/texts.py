"""What a task's author means by a plain text: a sum of money, a percentage or a label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from deskwork.documents import Value
from deskwork.grading.facts import Number, Term, as_fact
from deskwork.grading.listings import is_total
from deskwork.grading.setting import Setting
from deskwork.language import reading
from deskwork.language.codes import Lang
from deskwork.language.folding import fold

_PUNCTUATION = re.compile(r"[.,:*。]+(?!\w)|(?<=\b[^\W\d])\.")


@dataclass(frozen=True)
class _Label(Term):
    def fills(self, value: Value, setting: Setting) -> bool:
        is_alike = isinstance(value, str) and _meaning(value) == _meaning(self.text)
        return is_alike or super().fills(value, setting)


def figure_in(text: str, lang: Lang) -> Number | None:
    """The sum or percentage that is the whole text."""
    found = reading.as_number(text, lang)
    if not found or found.text != text.strip() or not (found.currency or found.percent):
        return None
    places = 2 if found.currency and (found.value * 100) % 1 == 0 else None
    return Number(found.value, places, is_money=bool(found.currency), currency=found.currency)


def as_labels(facts: Sequence[object]) -> list[object]:
    """Texts whose punctuation is free, unless that would make two of them the same."""
    texts = {fact for fact in facts if isinstance(fact, str) and isinstance(as_fact(fact), Term)}
    meanings = Counter(map(_meaning, texts))
    clear = {text for text in texts if _meaning(text) and meanings[_meaning(text)] == 1}
    return [_Label(fact) if isinstance(fact, str) and fact in clear else fact for fact in facts]


def _meaning(text: str) -> str:
    return "total" if is_total(text) else _PUNCTUATION.sub("", fold(text)).strip()
