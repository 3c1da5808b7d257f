"""Phrases written side by side in every language, in a TOML file.

    late.en = "{who:given} owes {sum:money} and is {days:day|days} late."
    late.ru = "{who:given} {who:должен|должна} {sum:money}, просрочка — {days:день|дня|дней}."
    late.zh = "{who}欠{sum:money}，已逾期{days}天。"

A phrase may be a list with the same length in each language, so that one index means one thing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from string import Formatter
from typing import Any

from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.config.toml_files import read_toml
from deskwork.language.codes import LANGS
from deskwork.language.locales import Language


class Phrasebook:
    """The phrases of one file, or of one table in it. The file is read on first use."""

    def __init__(self, path: Path, table: str | None = None, langs: Sequence[str] = LANGS) -> None:
        """With one language, a phrase need not name it."""
        self.path = path
        self._langs = langs
        self._table = table

    def __call__(self, language: Language) -> "Words":
        return Words(self, language)

    def entry(self, key: str) -> Mapping[str, Any]:
        if key not in self._entries:
            raise AuthoringError(f"{self.path.name} has no phrase {key!r}.{did_you_mean(key, self._entries)}")
        return self._entries[key]

    @cached_property
    def _entries(self) -> dict[str, Mapping[str, Any]]:
        document = read_toml(self.path)
        return dict(self._walk(document[self._table] if self._table else document, ""))

    def _walk(self, table: Any, key: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
        is_unnamed = len(self._langs) == 1 and not (isinstance(table, dict) and table.keys() & {*LANGS})
        is_table = isinstance(table, dict)
        if is_unnamed and not is_table:
            yield key, {self._langs[0]: table}
        elif is_unnamed or (is_table and all(isinstance(value, dict) for value in table.values())):
            for name, value in table.items():
                yield from self._walk(value, f"{key}.{name}" if key else name)
        elif not is_table or set(table) != set(self._langs):
            raise AuthoringError(f"{self.path.name}: {key!r} needs exactly {', '.join(self._langs)}.")
        elif len({len(text) if isinstance(text, list) else None for text in table.values()}) > 1:
            raise AuthoringError(f"{self.path.name}: {key!r} must be as long a list in each language.")
        else:
            yield key, table


@dataclass(frozen=True)
class Words:
    """A phrasebook in one language."""

    book: Phrasebook
    language: Language

    def __call__(self, key: str, index: int | None = None, /, **values: object) -> str:
        """The phrase, or that item of a list of phrases, with its blanks filled."""
        try:
            return _Filler(self.language).vformat(self._template(key, index), (), values)
        except (KeyError, AttributeError) as missing:
            raise AuthoringError(f"{self.book.path.name}: {key!r} cannot be filled: {missing}.") from None

    def list(self, key: str) -> list[str]:
        return list(self.book.entry(key)[self.language.code])

    def wordings(self, key: str) -> Sequence[int | None]:
        """The indexes of a list of phrases, or None alone for a single phrase."""
        entry = self.book.entry(key)[self.language.code]
        return range(len(entry)) if isinstance(entry, list) else [None]

    def blanks(self, key: str) -> Mapping[str, Sequence[str]]:
        """Each blank of a phrase, with the ways in which it is written there."""
        found = defaultdict(list)
        for _, field, spec, _ in Formatter().parse(self._template(key, None)):
            if field:
                found[field].append(spec or "")
        return found

    def read(self, key: str, text: str, index: int | None = None, /) -> dict[str, str] | None:
        """Find the phrase, on lines of its own, in a text and return what stands in its blanks.

        This is how a reference solution reads a mail: it knows the wording, and not the facts.
        """
        pieces = list(Formatter().parse(self._template(key, index)))
        pattern = "".join(re.escape(literal) + ("(.+?)" if field else "") for literal, field, _, _ in pieces)
        found = re.search(f"(?m)^{pattern}$", text)
        if found is None:
            return None
        blanks = [(field, spec or "") for _, field, spec, _ in pieces if field is not None]
        values: dict[str, str] = {}
        # A choice of words (he|she) says less than the same field written out, so it comes last.
        for (field, _), value in sorted(
            zip(blanks, found.groups(), strict=True), key=lambda b: "|" in b[0][1]
        ):
            values.setdefault(field, value)
        return values

    def _template(self, key: str, index: int | None) -> str:
        entry = self.book.entry(key)[self.language.code]
        return str(entry if index is None else entry[index]).strip()


class _Filler(Formatter):
    def __init__(self, language: Language) -> None:
        self._language = language

    def format_field(self, value: Any, format_spec: str) -> str:
        language = self._language
        match value:
            case list() | tuple():
                return language.join([self.format_field(item, format_spec) for item in value])
            case datetime() | time() if format_spec == "time" or isinstance(value, time):
                return f"{value:%H:%M}"
            case date():
                return language.day(value, format_spec)
            case int() if format_spec == "money":
                return language.money(value)
            case int() | Decimal() if "|" in format_spec:
                return f"{language.number(value)} {format_spec.split('|')[language.plural_form(value)]}"
            case Decimal() if not format_spec:
                return language.number(value)
        return format(value, format_spec)
