from io import BytesIO

import pytest
from PIL import Image

from deskwork.config.errors import AuthoringError
from deskwork.documents import build as b


def opened(picture):
    return Image.open(BytesIO(picture.render()))


def area(picture, colour):
    counts = {found: count for count, found in opened(picture).getcolors(2**24)}
    return counts.get(tuple(bytes.fromhex(colour)), 0)


@pytest.mark.parametrize("kind", ["column", "bar"])
@pytest.mark.parametrize("values", [(10, 30), (-10, 30), (0.001, 0.003), (-1e6, -3e6)])
def test_bars_are_drawn_to_scale(kind, values):
    chart = b.Chart(
        kind, "", ["A"], [b.Series(name, [value]) for name, value in zip("xy", values, strict=True)]
    )
    small, large = (area(chart, colour) for colour in b.HARBOUR.palette[:2])
    assert large / small == pytest.approx(3, rel=0.03)


def test_slices_are_drawn_to_scale():
    pie = b.Chart("pie", "", ["A", "B"], [b.Series("x", [1, 3])], theme=b.FOREST)
    small, large = (area(pie, colour) for colour in b.FOREST.palette[:2])
    assert large / small == pytest.approx(3, rel=0.03)


def test_a_line_of_zeros_is_still_drawn():
    assert area(b.Chart("line", "", ["A", "B"], [b.Series("x", [0, 0])]), b.HARBOUR.accent) > 1000


@pytest.mark.parametrize("word", ["total ", "итого ₽ ", "合计", "x"])
def test_long_lines_wrap(word):
    assert opened(b.Scan([word * 60])).height > opened(b.Scan([word])).height + 30


def test_refuses_what_it_cannot_draw():
    with pytest.raises(AuthoringError, match=r"U\+1F600"):
        b.Scan(["😀"]).render()
    with pytest.raises(AuthoringError, match="a value a category"):
        b.Chart("bar", "", ["A"], [b.Series("x", [1, 2])])
