from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from pptx.enum.shapes import MSO_CONNECTOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from deskwork.authoring import Deliverable, build
from deskwork.grading.office.boxes import Box, Layer, bits
from tests.grading.office.trial import add_text_box, deck_of, fails, holds, png

DECK = Deliverable("deck.pptx")
SLIDE, STEPS = DECK.select(slide=1), DECK.select(exactly=["A", "B", "C"])
A, B = DECK.select(exactly="A"), DECK.select(exactly="B")


def row(*lefts, tops=(100, 100, 100), widths=(100, 100, 100)):
    return deck_of(*zip("ABC", lefts, tops, widths, [50] * 3, strict=False))


def test_bounds():
    holds(SLIDE.is_in_bounds(), row(0, 620))
    assert 'shape "B"' in fails(SLIDE.is_in_bounds(), row(0, 630))
    assert 'shape "B"' in fails(SLIDE.is_in_bounds(), row(0, 900))
    assert 'shape "A"' in fails(SLIDE.is_in_bounds(margin=20), row(10))
    turned = deck_of(("A", 100, 5, 200, 20))
    turned.slides[0].shapes[0].rotation = 90
    assert "-85" in fails(A.is_in_bounds(), turned)


def test_overlap():
    holds(SLIDE.does_not_overlap(), row(0, 99, 200))
    assert "overlaps" in fails(SLIDE.does_not_overlap(), row(0, 90))
    holds(A.does_not_overlap(B), row(0, 200, 50))
    assert "overlaps" in fails(A.does_not_overlap(SLIDE), row(0, 200, 50))
    grouped = row(0, 90)
    grouped.slides[0].shapes.add_group_shape(list(grouped.slides[0].shapes))
    fails(SLIDE.does_not_overlap(), grouped)


def test_a_label_on_a_panel_is_no_overlap_but_a_panel_on_a_label_is():
    panel, label = ("", 10, 10, 300, 300), ("A", 50, 50, 100, 50)
    holds(SLIDE.does_not_overlap(), deck_of(panel, label))
    fails(SLIDE.does_not_overlap(), deck_of(label, panel))
    fails(SLIDE.does_not_overlap(), deck_of(panel, panel))


def test_alignment_and_spacing():
    holds(STEPS.is_aligned("top"), row(0, 150, 300, tops=(100, 101, 100)))
    assert "at 106" in fails(STEPS.is_aligned("top"), row(0, 150, 300, tops=(100, 106, 100)))
    assert "only 1" in fails(A.is_aligned("top"), row(0))
    even = STEPS.is_evenly_spaced("across")
    holds(even, row(0, 150, 400, widths=(100, 200, 60)))
    holds(even, row(50, 200, 470, widths=(100, 200, 60)))
    assert "gaps of 50, 70" in fails(even, row(0, 150, 320))
    fails(even, row(0, 0, 0))


def test_relative_place():
    boxed = row(0)
    add_text_box(boxed.slides[0], "B", 300, 300, 100, 40)
    for check in (
        A.stands("left of", B),
        A.stands("above", B),
        B.stands("below", A),
        B.stands("right of", A),
    ):
        holds(check, boxed)
    assert "is not left of" in fails(A.stands("left of", B), row(0, 50))
    assert '"C"' in fails(A.stands("left of", DECK.select(exactly=["B", "C"])), row(200, 400, 0))
    holds(A.stands("inside", B), row(20, 0, widths=(50, 100)))
    fails(B.stands("inside", A), row(20, 0, widths=(50, 100)))


def test_taking_the_place_of_a_drawing_in_the_input():
    deck, inputs = Deliverable("deck.pptx", made_from="old.pptx"), {"old.pptx": row(0, 200)}
    check = deck.select(exactly="A").takes_place_of(deck.select(exactly="B"))
    holds(check, row(240), inputs)
    assert "40% across" in fails(check, row(260), inputs)
    assert "0% down" in fails(check, row(200, tops=[300]), inputs)


def test_cropping_keeps_proportions_and_stretching_does_not():
    deck, check = deck_of(), DECK.keeps_proportions()
    assert "no picture" in fails(check, deck)
    picture = deck.slides[0].shapes.add_picture(png(), 0, 0, Pt(200))
    holds(check, deck)
    picture.width = Pt(100)
    assert "50%" in fails(check, deck)
    picture.crop_left = 0.5
    holds(check, deck)


def joined(*heads, glued=True, backwards=False):
    deck = row(0, 300)
    first, second = list(deck.slides[0].shapes)[:: -1 if backwards else 1]
    line = deck.slides[0].shapes.add_connector(MSO_CONNECTOR.ELBOW, *map(Pt, (100, 125, 300, 125)))
    line.begin_connect(first, 3)
    if glued:
        line.end_connect(second, 1)
    for head in heads:
        line.line._get_or_add_ln().append(parse_xml(f'<a:{head} {nsdecls("a")} type="triangle"/>'))
    return deck


def test_an_arrow_points_where_its_head_is():
    shapes = [build.Shape("A", (50, 200, 100, 50)), build.Shape("B", (300, 300, 100, 50))]
    holds(
        A.points_to(B), build.Deck([build.Slide("Flow", shapes=shapes, connectors=[build.Connector(0, 1)])])
    )
    holds(A.points_to(B), joined("headEnd", backwards=True))
    holds(B.is_joined_to(A), joined())
    assert "other way" in fails(B.points_to(A), joined("tailEnd"))
    assert "both ways" in fails(A.points_to(B), joined("headEnd", "tailEnd"))
    assert "no arrowhead" in fails(A.points_to(B), joined())
    assert "loose end" in fails(A.points_to(B), joined("tailEnd", glued=False))
    moved = joined("tailEnd")
    moved.slides[0].shapes[1].top = Pt(400)
    assert "does not reach" in fails(A.points_to(B), moved)


CORNERS = st.tuples(*[st.integers(0, 12)] * 4)


@given(st.lists(CORNERS.map(lambda n: Box(n[0], n[1], n[0] + n[2], n[1] + n[3])), max_size=8))
def test_a_layer_agrees_with_comparing_every_pair(boxes):
    layer = Layer(boxes)
    for box in boxes:
        assert layer.crossing(box) == bits(map(box.crosses, boxes))
    for (position, outer), inner in product(enumerate(boxes), boxes):
        assert bool(layer.holding(inner) >> position & 1) == outer.grown(1.5).holds(inner)
