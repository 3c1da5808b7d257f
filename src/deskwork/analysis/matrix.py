"""The model × harness matrix, and how much of its variation each side explains."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from deskwork.analysis.entries import grouped


@dataclass(frozen=True)
class VarianceShares:
    model: float
    harness: float
    interaction: float
    """What neither explains alone, with the noise."""


@dataclass(frozen=True)
class Matrix:
    values: dict[str, dict[str, float]]
    """By model, the best first, and then by harness."""
    harness_gaps: dict[str, float]
    """Each model's best harness less its worst, where it ran more than one."""
    harness_means: dict[str, float | None]
    """The best first. These and the shares count only the models that ran every harness."""
    variance: VarianceShares | None


def matrix_of(cells: Iterable[tuple[str, str, float]]) -> Matrix:
    """From (model, harness, value). A pair that is given more than once takes its mean."""
    values: dict[str, dict[str, float]] = {}
    for (model, harness), same in grouped(cells, lambda cell: cell[:2]).items():
        values.setdefault(model, {})[harness] = fmean(value for _, _, value in same)
    harnesses = sorted({harness for row in values.values() for harness in row})
    whole = [row for row in values.values() if len(row) == len(harnesses)]
    means = {harness: fmean(row[harness] for row in whole) for harness in harnesses if whole}
    return Matrix(
        values=dict(sorted(values.items(), key=lambda item: -fmean(item[1].values()))),
        harness_gaps={m: max(row.values()) - min(row.values()) for m, row in values.items() if len(row) > 1},
        harness_means={name: means.get(name) for name in sorted(harnesses, key=lambda h: -means.get(h, 0))},
        variance=_shares(whole, means) if min(len(whole), len(harnesses)) > 1 else None,
    )


def _shares(rows: list[dict[str, float]], harness_means: dict[str, float]) -> VarianceShares | None:
    grand = fmean(harness_means.values())
    total = fmean((value - grand) ** 2 for row in rows for value in row.values())
    if total < 1e-18:
        return None
    model = fmean((fmean(row.values()) - grand) ** 2 for row in rows) / total
    harness = fmean((value - grand) ** 2 for value in harness_means.values()) / total
    return VarianceShares(model, harness, max(0.0, 1 - model - harness))
