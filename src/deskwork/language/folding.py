"""Text reduced to what a reader would call the same."""

import unicodedata

_SAME = str.maketrans(
    {"ё": "е", "‘": "'", "’": "'", "“": '"', "”": '"', "«": '"', "»": '"'}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff", "")
)


def fold(text: str) -> str:
    """Drop letter case, character width, ё, the style of quotes and dashes, and extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_SAME).split())
