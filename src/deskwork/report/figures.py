"""How figures are written."""

from math import floor, log10

from deskwork.analysis.differences import Difference
from deskwork.analysis.intervals import Interval


def percent(rate: float | None, digits: int = 0) -> str:
    return "–" if rate is None else f"{rate:.{digits}%}"


def span(interval: Interval) -> str:
    return f"{interval[0] * 100:.0f}–{interval[1]:.0%}"


def points(difference: float | None) -> str:
    return "–" if difference is None else f"{difference * 100:+z.1f}".replace("-", "−").replace("+0.0", "0.0")


def gap(found: Difference) -> str:
    low, high = map(points, found.interval)
    return f"{points(found.difference)}{'*' if found.real else ''} ({low} to {high})"


def chance(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def money(amount: float | None) -> str:
    """To the cent, or to two figures where that is finer."""
    if amount is None:
        return "–"
    return f"${amount:,.{1 - floor(log10(amount)) if 0 < amount < 0.1 else 2}f}"


def compact(count: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if count >= size:
            return f"{count / size:.1f}{suffix}"
    return f"{count:.0f}"
