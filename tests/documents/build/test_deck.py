from io import BytesIO

import pytest
from pptx import Presentation

from deskwork.config.errors import AuthoringError
from deskwork.documents import build as b

CHART = b.Chart("bar", "Sales", ["May", "June"], [b.Series("Tea", [1, 2])])


def opened(*slides, **options):
    return Presentation(BytesIO(b.Deck(slides, **options).render()))


def test_content_sits_in_the_placeholders_of_a_wide_layout():
    bullets = b.Bullets(["<a>&", b.Bullets(["b"])])
    deck = opened(
        b.TitleSlide("Review"),
        b.Slide("Both", [bullets, CHART], notes="Pause here"),
        b.Slide("Table", [b.Table(["A", "B"], [["x", "1"]])], hidden=True),
        footer="Acme",
    )
    _, both, table = deck.slides
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert [slide.slide_layout.name for slide in deck.slides] == [
        "Title Slide",
        "Two Content",
        "Title and Content",
    ]
    title, text, chart, footer, number = both.placeholders
    assert (title.text, footer.text, number.text) == ("Both", "Acme", "2")
    assert [(line.text, line.level) for line in text.text_frame.paragraphs] == [("<a>&", 0), ("b", 1)]
    assert chart.chart.plots[0].series[0].values == (1, 2)
    assert both.notes_slide.notes_text_frame.text == "Pause here"
    assert (table.placeholders[1].table.cell(1, 1).text, table.element.get("show")) == ("1", "0")


def test_nothing_is_left_empty_or_off_the_slide():
    tall = b.Figure(b.Scan(["line"] * 40), "Receipt")
    deck = opened(b.TitleSlide("Part", section=True), b.Slide("Pictures", [tall, b.Figure(CHART)]))
    for shape in (shape for slide in deck.slides for shape in slide.shapes):
        assert not shape.has_text_frame or shape.text
        assert 0 <= shape.left <= deck.slide_width - shape.width
        assert 0 <= shape.top <= deck.slide_height - shape.height


def test_an_arrow_is_glued_to_the_facing_sides():
    shapes = [b.Shape("A", (100, 150, 100, 50)), b.Shape("B", (100, 300, 100, 50), kind="oval")]
    (slide,) = opened(b.Slide("Flow", shapes=shapes, connectors=[b.Connector(1, 0)])).slides
    _, upper, lower, arrow, _ = slide.shapes
    assert (arrow.begin_y, arrow.end_y) == (lower.top, upper.top + upper.height)
    glued = arrow.element.xpath(".//a:stCxn/@id | .//a:endCxn/@id")
    assert glued == [str(lower.shape_id), str(upper.shape_id)]


def test_refuses_a_loose_connector():
    with pytest.raises(AuthoringError, match="not there"):
        b.Slide("Flow", connectors=[b.Connector(0, 1)])


def test_shapes_can_be_grouped_and_a_title_moved():
    card, badge = b.Shape(b.Run("卡", font="楷体"), (100, 200, 150, 80)), b.Shape("1", (105, 205, 20, 20))
    title, group, _ = (
        opened(b.Slide("T", groups=[[card, badge]], title_box=(70, 30, 800, 70))).slides[0].shapes
    )
    assert (title.left.pt, group.left.pt, group.width.pt) == (70, 100, 150)
    assert [shape.text for shape in group.shapes] == ["卡", "1"]
    assert group.element.xpath(".//a:ea/@typeface") == ["楷体"]


def test_a_deck_knows_the_names_of_its_pictures():
    wide, tall = (b.Figure(b.Sketch([], size=size)) for size in ((40, 20), (20, 40)))
    slides = [b.Slide("T", [figure]) for figure in (wide, wide, tall)]
    parts = opened(*slides).part.package.iter_parts()
    sizes = {part.partname.filename: part.image.size for part in parts if part.partname.ext == "png"}
    assert sizes == dict(zip(b.Deck(slides).legible_figures, [(60, 30), (30, 60)], strict=True))
