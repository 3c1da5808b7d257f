"""Full-text search that works in all three languages, on SQLite's `unicode61` tokenizer."""

import re

from deskwork.config.errors import ToolError
from deskwork.language.folding import fold

MAX_TERMS = 32

_HAN = re.compile(r"[\u3400-\u9fff]+")
_TERM = re.compile(r'"([^"]*)"|([^\s,;、。"]+)')
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(
    r"(?<=[а-я]{3})(?:ами|ями|ого|его|о[вйм]|е[вйм]|[аяыи][хм]|[аеиоуыьюяй]{1,2})$|(?<=[a-z]{4})s$"
)


def searchable(text: str | None) -> str:
    """Text as it is indexed. Chinese has no spaces, so each character becomes a word."""
    return _HAN.sub(lambda run: f" {' '.join(run[0])} ", fold(text or ""))


def match_expression(query: str) -> str:
    """Every word must be there, in any inflection; "quoted words" must stand together."""
    phrases = []
    for quoted, bare in _TERM.findall(fold(query)):
        if words := " ".join(_WORD.findall(searchable(quoted or bare))):
            whole = quoted or words[-1].isdigit()
            phrases.append(f'"{words}"' if whole else f'"{_ENDING.sub("", words)}"*')
    return " ".join(few_enough(phrases)) or '""'


def few_enough(terms: list[str]) -> list[str]:
    if len(terms) > MAX_TERMS:
        raise ToolError(f"A search takes at most {MAX_TERMS} words.")
    return terms
