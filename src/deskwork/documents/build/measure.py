"""How much room text takes, judged without a font."""

from collections.abc import Sequence
from unicodedata import east_asian_width


def text_width(text: str) -> int:
    """The longest line, in Latin letters: a Chinese character counts as two."""
    return max(sum(1 + (east_asian_width(char) in "WF") for char in line) for line in text.split("\n"))


def shares(weights: Sequence[float], total: float) -> list[float]:
    return [total * weight / sum(weights) for weight in weights]
