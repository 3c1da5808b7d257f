"""Where things stand on the plot of cost against pass rate. Positions run from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, inf, log10

from deskwork.analysis.cells import Cell

_MARGIN = 0.2  # In powers of ten.


@dataclass(frozen=True)
class CostPlot:
    points: list[tuple[float, Cell]]
    frontier: list[tuple[float, Cell]]
    """The points that nothing cheaper beats."""
    ticks: list[tuple[float, float]]


def cost_plot(cells: Sequence[Cell]) -> CostPlot | None:
    priced = [(log10(cost), cell) for cell in cells if 0 < (cost := cell.cost_per_episode or 0) < inf]
    if not priced:
        return None
    priced.sort(key=lambda point: (point[0], -point[1].pass_rate))
    left, right = priced[0][0] - _MARGIN, priced[-1][0] + _MARGIN
    points = [((cost - left) / (right - left), cell) for cost, cell in priced]
    frontier = points[:1]
    for point in points:
        if point[1].pass_rate > frontier[-1][1].pass_rate:
            frontier.append(point)
    multiples = (1, 2, 5) if right - left < 2 else (1, 3) if right - left < 3 else (1,)
    costs = [m * 10.0**power for power in range(floor(left), ceil(right)) for m in multiples]
    ticks = [((log10(cost) - left) / (right - left), cost) for cost in costs if left <= log10(cost) <= right]
    return CostPlot(points, frontier, ticks)
