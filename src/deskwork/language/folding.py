"""Text reduced to what a reader would call the same."""

import re
import unicodedata

_SAME = (
    {"ё": "е", "‘": "'", "’": "'", "“": '"', "”": '"', "«": '"', "»": '"'}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
)
_VARIANT = re.compile(f"[{''.join(_SAME)}]")  # Several times faster than `translate` beyond ASCII.


def fold(text: str) -> str:
    """Drop letter case, character width, ё, the style of quotes and dashes, and extra spaces."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(_VARIANT.sub(lambda found: _SAME[found[0]], plain).split())
