import pytest
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from deskwork.documents import Area, Selector
from tests.documents.samples import deck, only, opened

MOTION = f"""<p:sld {nsdecls("p")}><p:transition spd="slow" advTm="3000"><p:push dir="u"/></p:transition>
<p:timing><p:tnLst><p:par><p:cTn id="5" presetID="10" presetClass="entr" nodeType="afterEffect">
  <p:stCondLst><p:cond delay="250"/></p:stCondLst>
  <p:childTnLst><p:animEffect><p:cBhvr><p:cTn id="6" dur="500"/>
  <p:tgtEl><p:spTgt spid="4"/></p:tgtEl></p:cBhvr></p:animEffect></p:childTnLst>
</p:cTn></p:par></p:tnLst></p:timing></p:sld>"""


def box(element):
    return tuple(element.props[name] for name in ("x", "y", "width", "height"))


def test_placeholders_inherit_from_the_layout_and_the_master():
    document = opened(deck(), "pptx")
    assert box(only(document, kind="shape", role="title", slide=2)) == pytest.approx((36, 21.63, 648, 90))
    title = only(document, kind="paragraph", role="title", slide=2)
    assert title.props.items() >= {"size": 44, "font": "Calibri", "align": "center"}.items()
    bullet = only(document, kind="paragraph", text="Costs")
    assert (bullet.role, bullet.props["level"], bullet.props["size"]) == ("list_item", 2, 28)


def test_slides_are_in_presentation_order_and_hidden_ones_are_not_shown():
    file = deck()
    file.slides[1]._element.set("show", "0")
    order = file.slides._sldIdLst
    order.insert(0, order[3])
    document = opened(file, "pptx")
    assert [slide.props["title"] for slide in Selector(kind="slide").select(document)] == [
        "Figures",
        "Review",
        "Process",
    ]
    assert "Costs" not in document.text
    assert only(document, kind="link", slide=4).props["to_slide"] == 1
    assert only(document, role="speaker", slide=2).text == "Welcome everyone"


@pytest.mark.parametrize(("rotation", "expected"), [(0, (100, 300, 160, 40)), (180, (340, 300, 160, 40))])
def test_a_group_moves_scales_and_turns_its_members(rotation, expected):
    file = deck()
    group = file.slides[2].shapes[-1]
    group.width, group.rotation = Pt(400), rotation
    assert box(only(opened(file, "pptx"), kind="picture")) == expected


def test_a_connector_knows_its_ends():
    expected = {"start_text": "Order", "end_text": "Ship", "start_x": 150, "end_x": 300, "geometry": "line"}
    assert only(opened(deck(), "pptx"), kind="connector").props.items() >= expected.items()


def test_tables_and_charts_are_read():
    document = opened(deck(), "pptx")
    (grid,) = document.grids
    assert (grid.merged, grid.cell("B2").value, grid.cell("A1").props["fill"]) == (
        [Area(1, 1, 1, 2)],
        "10",
        "4F81BD",
    )
    expected = {"type": "column", "values": (10, 20.5), "categories": ("Q1", "Q2"), "labels": ("value",)}
    assert only(document, kind="series").props.items() >= expected.items()


def test_transitions_and_animations_are_read():
    file = deck()
    file.slides[2]._element.extend(parse_xml(MOTION))
    document = opened(file, "pptx")
    expected = {"effect": "push", "direction": "u", "duration": 1, "advance_after": 3, "on_click": True}
    assert only(document, kind="transition").props == expected
    expected = {
        "effect": "fade",
        "trigger": "after_previous",
        "delay": 0.25,
        "duration": 0.5,
        "target_text": "Ship",
    }
    assert only(document, kind="animation", role="entrance").props.items() >= expected.items()


def test_what_a_layout_draws_is_read_once():
    file = deck()
    mark = file.slides[2].shapes.add_textbox(0, 0, Pt(50), Pt(20))
    mark.text = "Confidential"
    file.slide_layouts[5].shapes._spTree.append(mark._element)
    assert only(opened(file, "pptx"), kind="layout").text == "Confidential"
