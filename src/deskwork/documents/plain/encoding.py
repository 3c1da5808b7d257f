"""Text from bytes, in the encodings that English, Russian and Chinese programs save."""

import codecs
import re

from deskwork.documents.errors import Flaw

MAX_TEXT_BYTES = 32 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 2**16
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_PUNCTUATION = "–—‘’“”«»…€£°\u00a0"
# What sensible text looks like in each legacy encoding. General detectors need far more than the few
# words of a small table; with three candidates, the shape of the words is enough.
_RUSSIAN = re.compile(r"(?<![^\W\d_])(?:[А-ЯЁ]?[а-яё]+|[А-ЯЁ]+|(?:[А-ЯЁ][а-яё]+){2,})(?![^\W\d_])|№")
_WESTERN = re.compile(r"(?<![À-ÿ])[À-ÿ]{1,2}(?=[A-Za-z])|(?<=[A-Za-z])[À-ÿ]{1,2}(?![À-ÿ])|[¥§©®±½×]")
_UNLIKE_RUSSIAN = re.compile(r"[^аеёиоуыэюя]{5}|[аеёиоуыэюя][ьъы]|^[ьъы]|[ьъй][ьъы]|[^аеёиоуыэюя]й")


def decode(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise Flaw(f"is larger than {MAX_TEXT_BYTES >> 20} MB")
    try:
        text = data.decode(_unicode_encoding(data))
    except UnicodeDecodeError:
        text = data.decode(_legacy_encoding(data), errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if len(_CONTROLS.findall(text[:_SAMPLE])) > min(len(text), _SAMPLE) / 20:
        raise Flaw("is really binary data, not text")
    if not text.strip():
        raise Flaw("is empty")
    return text.replace("\0", "")


def _unicode_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if max(even, odd) > max(3 * min(even, odd), min(len(data), _SAMPLE) / 40):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _legacy_encoding(data: bytes) -> str:
    """The candidate that explains most of the bytes beyond ASCII. A tie goes to the earlier."""
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE]
    cyrillic, western = sample.decode("cp1251", "replace"), sample.decode("cp1252", "replace")
    marks = sum(map(western.count, _PUNCTUATION))
    words = (
        word for word in _RUSSIAN.findall(cyrillic) if word.isupper() or not _UNLIKE_RUSSIAN.search(word)
    )
    scores = {
        "cp1252": marks + sum(map(len, _WESTERN.findall(western))),
        "cp1251": marks + sum(len(word) for word in words),
        "gb18030": _chinese_score(sample.decode("gb18030", "replace")),
    }
    return max(scores, key=scores.__getitem__)


def _chinese_score(text: str) -> float:
    """GB2312 puts its punctuation and its 3,755 common characters below 0xD8."""
    if "\ufffd" in text[:-1]:
        return 0
    codes = (character.encode("gb2312", "ignore") for character in text if not character.isascii())
    return sum(2.1 if code and code[0] < 0xD8 else 1 for code in codes)
