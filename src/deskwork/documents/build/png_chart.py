"""Draws a `Chart` as a picture."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil, cos, floor, radians, sin

from PIL import Image, ImageDraw

from deskwork.documents.build.pictures import Chart
from deskwork.documents.build.png_pen import Pen, as_png
from deskwork.documents.build.themes import MUTED, RULE, Theme

# Drawn at twice the final size, since Pillow does not smooth lines.
_WIDTH, _HEIGHT = 2400, 1350
_LEFT, _TOP, _RIGHT, _BOTTOM = 60, 220, 2320, 1070
_LABEL, _VALUE, _TITLE = Pen(48, MUTED), Pen(46), Pen(64, bold=True)


def draw_chart(chart: Chart, theme: Theme) -> bytes:
    image = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
    draw = ImageDraw.Draw(image)
    _TITLE.write(draw, _WIDTH / 2, 80, chart.title, 0.5)
    if chart.kind == "pie":
        _pie(draw, chart, theme)
    else:
        _Plot(draw, chart, theme).paint()
        if len(chart.series) > 1:
            _legend(draw, [series.name for series in chart.series], theme)
    return as_png(image.reduce(2))


def _written(value: int | float | Decimal) -> str:
    # A space between thousands reads rightly in all three languages.
    return f"{Decimal(str(value)):,f}".replace(",", "\u00a0")


def _legend(draw: ImageDraw.ImageDraw, names: Sequence[str], theme: Theme) -> None:
    x, y = (_WIDTH - sum(_LABEL.width(name) + 120 for name in names)) / 2 + 30, _HEIGHT - 70
    for index, name in enumerate(names):
        draw.rectangle((x, y - 16, x + 32, y + 16), f"#{theme.colour(index)}")
        _LABEL.write(draw, x + 50, y, name)
        x += _LABEL.width(name) + 120


def _pie(draw: ImageDraw.ImageDraw, chart: Chart, theme: Theme) -> None:
    values = chart.series[0].values
    x, y, radius, angle = _WIDTH / 2, 740, 470, -90.0
    for index, (name, value) in enumerate(zip(chart.categories, values, strict=True)):
        sweep = 360 * float(value) / sum(map(float, values))
        circle = (x - radius, y - radius, x + radius, y + radius)
        draw.pieslice(circle, angle, angle + sweep, f"#{theme.colour(index)}", "white", 4)
        across, down = cos(radians(angle + sweep / 2)), sin(radians(angle + sweep / 2))
        label = f"{name}: {_written(value)}" if chart.labels else name
        _VALUE.write(draw, x + across * (radius + 50), y + down * (radius + 50), label, across < 0)
        angle += sweep


def _ticks(low: float, high: float) -> list[Decimal]:
    """Round values from zero, or from below the lowest, to above the highest."""
    rough = Decimal(f"{(high - low or 1) / 5:.3g}")
    steps = (Decimal(digit).scaleb(rough.adjusted()) for digit in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough).normalize()
    return [step * n for n in range(floor(low / float(step)), max(ceil(high / float(step)), 1) + 1)]


class _Plot:
    """Columns, bars and lines. A place is a category's index and a value, whichever way the axes lie."""

    def __init__(self, draw: ImageDraw.ImageDraw, chart: Chart, theme: Theme) -> None:
        self.draw, self.chart, self.theme = draw, chart, theme
        values = [float(value) for series in chart.series for value in series.values]
        self.ticks = _ticks(min(0, *values) * 1.12, max(0, *values) * 1.06)
        self.sideways = chart.kind == "bar"
        margin = chart.categories if self.sideways else [_written(tick) for tick in self.ticks]
        self.left = _LEFT + 24 + min(max(map(_LABEL.width, margin)), 700)

    def paint(self) -> None:
        count = len(self.chart.categories)
        for tick in self.ticks:
            (x, y), far = self._at(0, tick), self._at(count, tick)
            self.draw.line(((x, y), far), f"#{RULE if tick else MUTED}", 2)
            x, y = (x, _BOTTOM + 50) if self.sideways else (x - 24, y)
            _LABEL.write(self.draw, x, y, _written(tick), 0.5 if self.sideways else 1)
        for index, name in enumerate(self.chart.categories):
            x, y = self._at(index + 0.5, self.ticks[0])
            lines = _LABEL.wrap(name, 700 if self.sideways else (_RIGHT - self.left) / count - 10)
            x, y = (x - 24, y - 25 * (len(lines) - 1)) if self.sideways else (x, y + 50)
            for row, line in enumerate(lines):
                _LABEL.write(self.draw, x, y + 50 * row, line, 1 if self.sideways else 0.5)
        for index in range(len(self.chart.series)):
            (self._line if self.chart.kind == "line" else self._bars)(index, f"#{self.theme.colour(index)}")

    def _at(self, category: float, value: int | float | Decimal) -> tuple[float, float]:
        along = category / len(self.chart.categories)
        up = (float(value) - float(self.ticks[0])) / float(self.ticks[-1] - self.ticks[0])
        across, down = (up, along) if self.sideways else (along, 1 - up)
        return self.left + across * (_RIGHT - self.left), _TOP + down * (_BOTTOM - _TOP)

    def _bars(self, index: int, colour: str) -> None:
        thickness = 0.72 / len(self.chart.series)
        for category, value in enumerate(self.chart.series[index].values):
            edge = category + 0.14 + index * thickness
            xs, ys = zip(self._at(edge, 0), self._at(edge + thickness, value), strict=True)
            self.draw.rectangle((min(xs), min(ys), max(xs), max(ys)), colour)
            self._label(edge + thickness / 2, value, above=value >= 0)

    def _line(self, index: int, colour: str) -> None:
        values = self.chart.series[index].values
        points = [self._at(category + 0.5, value) for category, value in enumerate(values)]
        self.draw.line(points, colour, 8, "curve")
        for category, (x, y) in enumerate(points):
            self.draw.ellipse((x - 13, y - 13, x + 13, y + 13), colour)
            highest = max(series.values[category] for series in self.chart.series)
            self._label(category + 0.5, values[category], above=values[category] == highest)

    def _label(self, category: float, value: int | float | Decimal, *, above: bool) -> None:
        if not self.chart.labels:
            return
        x, y = self._at(category, value)
        away = 1 if above else -1
        if self.sideways:
            _VALUE.write(self.draw, x + 14 * away, y, _written(value), not above)
        else:
            _VALUE.write(self.draw, x, y - 42 * away, _written(value), 0.5)
