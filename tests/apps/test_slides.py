import pytest

from deskwork.documents.build import (
    Bullets,
    Chart,
    Connector,
    Deck,
    Run,
    Scan,
    Series,
    Shape,
    Slide,
    Table,
    TitleSlide,
)
from tests.apps.open_file import OpenFile

PLAN = Deck(
    [
        TitleSlide("Plan Q1", "Board"),
        Slide(
            "Goals",
            [Bullets([["Grow in Q", Run("1", italic=True)], Run("Hire", bold=True)])],
            notes="Q1 only",
        ),
        Slide("Costs", [Table(["Item", "Q1"], [["Rent", "10"], ["Fuel", "20"]])]),
        Slide(
            "Sales", [Chart("column", "Net Q1", ["North", "South"], [Series("Net", [3, 4])])], notes="Good"
        ),
        Slide(
            "Flow",
            shapes=[Shape("Order", (100, 200, 100, 50)), Shape("Ship", (400, 200, 100, 50))],
            connectors=[Connector(0, 1)],
        ),
    ],
    footer="Acme",
)
FADE = (
    '<p:timing><p:tnLst><p:par><p:cTn id="1"><p:childTnLst><p:par><p:cTn id="2" presetClass="entr">'
    '<p:childTnLst><p:set><p:cBhvr><p:tgtEl><p:spTgt spid="3"/></p:tgtEl></p:cBhvr></p:set></p:childTnLst>'
    "</p:cTn></p:par></p:childTnLst></p:cTn></p:par></p:tnLst>"
    '<p:bldLst><p:bldP spid="3"/></p:bldLst></p:timing>'
)


@pytest.fixture
def plan(office):
    return OpenFile(office, "slides", "plan.pptx", PLAN)


def titles(file):
    return [slide.props.get("title") for slide in file.all("slide")]


def box(element):
    return tuple(element.props[name] for name in ("x", "y", "width", "height"))


def test_a_new_deck_gets_suitable_layouts_and_real_placeholders(office):
    deck = OpenFile(office, "slides", "new.pptx")
    assert "Two Content: title, body, body" in deck.call("create")
    slides = [
        {"title": "Итоги", "bodies": ["2026"]},
        {"title": "Цели", "bodies": ["- **Рост**\n  Север"], "notes": "Коротко"},
        {"title": "Схема"},
    ]
    assert deck.call("add", slides=slides) == "Added slides 1-3."
    assert [s.props["layout"] for s in deck.all("slide")] == [
        "Title Slide",
        "Title and Content",
        "Title Only",
    ]
    assert deck.one("Рост", "shape").props["placeholder"]
    assert (deck.one("Рост").text, deck.one("Рост").props["bold"]) == ("Рост", True)
    assert (deck.one("Север").props["level"], deck.all("note")[0].text) == (2, "Коротко")


def test_a_template_gives_its_layouts_and_none_of_its_slides(office):
    OpenFile(office, "slides", "house.potx", PLAN).patch(
        "[Content_Types].xml", "presentation.main", "template.main"
    )
    deck = OpenFile(office, "slides", "new.pptx")
    assert "0 slides" in deck.call("create", template="house.potx")
    assert not any(b"Grow" in data or b"template.main" in data for data in deck.parts().values())


def test_read_shows_ids_tables_charts_and_notes(plan):
    text = plan.call("read")
    for expected in (
        "[3] roundRect x=100 y=200",
        "A2: Rent | B2: 10",
        "values=[3, 4]",
        "Notes: Good",
        "start_id=3",
    ):
        assert expected in text
    assert "size=20" in plan.call("read", slides="2", formatting=True)
    assert "overflow" not in text
    plan.call("set_text", texts=[{"slide": 5, "shape": 3, "text": "Order " * 30}])
    assert "overflow" in plan.call("read", slides="5")


def test_an_added_slide_has_the_footer_of_the_others_and_changes_none(plan):
    changes = plan.changes("add", slides=[{"title": "Risks", "bodies": ["Few"]}], after=1)
    assert changes == [("added", "slide", "Risks\nFew\nAcme\n2")]


def test_slides_move_hide_and_go_with_the_links_to_them(plan):
    plan.call("format", slides="5", shapes=[3], format={"link": "#2"})
    assert plan.all("link")[0].props["to_slide"] == 2
    plan.call("arrange", action="move", slides="5,4", after=1)
    plan.call("arrange", action="delete", slides="4")
    plan.call("arrange", action="hide", slides="1")
    assert titles(plan) == ["Plan Q1", "Flow", "Sales", "Costs"]
    assert plan.all("slide")[0].hidden
    assert not plan.all("link")
    assert not any(b"Grow" in data for data in plan.parts().values())


def test_a_copied_slide_has_its_own_chart_and_notes(plan):
    assert [change[:2] for change in plan.changes("arrange", action="copy", slides="4")] == [
        ("added", "slide")
    ]
    shape = plan.all("chart")[1].props["id"]
    plan.call("chart", slide=6, shape=shape, categories=["East"], series=[{"name": "Net", "values": [9]}])
    assert [series.props["values"] for series in plan.all("series")] == [(3, 4), (9,)]
    assert [note.text for note in plan.all("note")] == ["Q1 only", "Good", "Good"]


def test_slides_are_copied_from_another_deck(office, plan):
    merged = OpenFile(office, "slides", "merged.pptx")
    merged.call("create")
    merged.call("arrange", action="copy", slides="all", source=plan.path)
    assert merged.document.text == plan.document.text


def test_set_text_keeps_each_line_s_look(plan):
    texts = [{"slide": 2, "shape": 3, "text": "Grow in Q1\nHire two\nTrain"}, {"slide": 3, "text": "Brief"}]
    assert plan.changes("set_text", texts=texts) == [
        ("changed", "paragraph", "Hire two", "text"),
        ("added", "paragraph", "Train"),
        ("added", "note", "Brief"),
    ]


def test_replace_reaches_split_runs_tables_notes_and_chart_titles(plan):
    changes = plan.changes("replace", replacements=[{"old": "Q1", "new": "Q2"}])
    assert "Q1" not in plan.document.text
    assert all("Q2" in text for _, _, text, *_ in changes)


def test_footers_and_numbers_come_and_go(plan):
    plan.call("footers", text="", numbers=False)
    assert "Acme" not in plan.document.text
    plan.call("footers", text="Draft", numbers=True, slides="3")
    assert plan.one("Draft").place.slide == 3
    assert [(field.role, field.text) for field in plan.all("field")] == [("page", "3")]


def test_connectors_are_glued_and_follow_their_shapes(plan):
    oval = {"kind": "oval", "text": "Bill", "x": 600, "y": 400, "width": 100, "height": 50, "fill": "FFF2CC"}
    assert plan.changes("add_shapes", slide=5, shapes=[oval]) == [("added", "shape", "Bill")]
    key = plan.one("Bill", "shape").props["id"]
    plan.call("connect", slide=5, connectors=[{"start": 4, "end": key, "elbow": True}])
    plan.call("arrange_shapes", slide=5, place=[{"shape": key, "x": 200, "width": 200}])
    props = plan.all("connector")[1].props
    assert (props["start_text"], props["end_text"]) == ("Ship", "Bill")
    assert [props[name] for name in ("start_x", "start_y", "end_x", "end_y")] == [450, 250, 300, 400]


def test_the_outline_shows_a_connectors_dashes_and_arrowheads(plan):
    joined = {"start": 4, "end": 3}
    plan.call(
        "connect",
        slide=5,
        connectors=[joined | {"dashed": True, "arrow": "both"}, joined | {"arrow": "none"}],
    )
    *_, dashed, plain = (line for line in plan.call("read", slides="5").splitlines() if "] connector" in line)
    assert dashed.endswith("line_dash=dash start_arrow=triangle end_arrow=triangle")
    assert "dash" not in plain and "arrow" not in plain


def test_positions_are_those_on_the_slide_even_in_a_scaled_group(plan):
    plan.call("arrange_shapes", slide=5, group=[3, 4])
    group = plan.all("group")[0].props["id"]
    plan.call("arrange_shapes", slide=5, place=[{"shape": group, "width": 800}, {"shape": 3, "x": 50}])
    boxes = [(50, 200, 200, 50), (700, 200, 200, 50)]
    assert [box(shape) for shape in plan.all("group")[0].children] == boxes
    plan.call("arrange_shapes", slide=5, ungroup=group)
    assert [box(plan.one(text, "shape")) for text in ("Order", "Ship")] == boxes
    assert not plan.all("group")


def test_a_deleted_shape_leaves_no_glue_or_animation_behind(plan):
    plan.patch("ppt/slides/slide5.xml", "</p:sld>", f"{FADE}</p:sld>")
    plan.call("arrange_shapes", slide=5, delete=[3])
    xml = plan.parts()["ppt/slides/slide5.xml"]
    assert [word for word in (b"Order", b"stCxn", b"timing", b"endCxn") if word in xml] == [b"endCxn"]


def test_a_table_is_edited_in_place(plan):
    shape = plan.all("table")[0].props["id"]
    changes = plan.changes("table", slide=3, shape=shape, cells=[{"cells": "B2", "text": "15"}])
    assert changes == [("changed", "paragraph", "15", "text")]
    plan.call("table", slide=3, shape=shape, rows=[["Tax", 77]], delete_rows="2")
    assert plan.all("table")[0].text == "Item\tQ1\nFuel\t20\nTax\t77"
    assert plan.one("77").props == plan.one("20").props


def test_tables_and_charts_take_over_empty_placeholders(plan):
    plan.call("add", slides=[{"title": "Both", "bodies": ["", ""]}])
    plan.call("table", slide=6, rows=[["A", "B"], ["x", ""]], cells=[{"cells": "A2:B2", "merge": True}])
    series = [{"name": "Net", "values": [1, None, 3], "color": "C00000"}]
    plan.call(
        "chart", slide=6, kind="line", categories=["a", "b", "c"], series=series, title="Trend", labels=True
    )
    _, table, chart, *_ = plan.all("slide")[5].children
    assert (table.props["merged"], table.props["placeholder"]) == (("A2:B2",), True)
    assert (chart.props["type"], chart.props["title"], chart.props["x"]) == ("line", "Trend", 492)
    wanted = {"values": (1, None, 3), "color": "C00000", "labels": ("value",)}
    assert wanted.items() <= chart.children[0].props.items()
    assert any(b'dLblPos val="t"' in data for data in plan.parts().values())
    plan.refuses("Pass `box`", "table", slide=6, rows=[["A"]])


def test_new_chart_data_changes_nothing_else(plan):
    shape = plan.all("chart")[0].props["id"]
    series = [{"name": "Net", "values": [5, 6]}]
    changes = plan.changes("chart", slide=4, shape=shape, categories=["North", "South"], series=series)
    assert changes == [("changed", "series", "Net", "values")]


def test_a_picture_is_never_stretched_and_can_be_looked_at(office, plan):
    office.workspace.write("scan.png", Scan(["Total 5"]).render())
    plan.call("add_picture", slide=5, picture="scan.png", box={"x": 0, "y": 300, "width": 900, "height": 100})
    key = plan.all("picture")[0].props["id"]
    plan.call("arrange_shapes", slide=5, place=[{"shape": key, "height": 50}])
    props = plan.all("picture")[0].props
    assert props["width"] == pytest.approx(50 * props["pixels"][0] / props["pixels"][1], abs=0.1)
    assert len(plan.result("read", slides="5", picture=key).pictures) == 1


def test_format_reaches_a_shape_or_a_passage(plan):
    changes = plan.changes("format", slides="5", shapes=[3], format={"fill": "C00000", "font": "Georgia"})
    assert [change[:3] for change in changes] == [
        ("changed", "shape", "Order"),
        ("changed", "paragraph", "Order"),
    ]
    plan.call("format", slides="all", passage="Grow", format={"link": "https://example.org"})
    assert [(link.text, link.props["url"]) for link in plan.all("link")] == [("Grow", "https://example.org")]


@pytest.mark.parametrize(
    ("reason", "tool", "arguments"),
    [
        ("no slide 999999999", "arrange", {"action": "delete", "slides": "1-999999999"}),
        ("Did you mean Blank", "add", {"slides": [{"layout": "Blanc"}]}),
        ("0 other text", "add", {"slides": [{"layout": "Title Only", "bodies": ["x"]}]}),
        ("no shape 99", "set_text", {"texts": [{"slide": 1, "shape": 99, "text": ""}]}),
        ("U\\+0000", "set_text", {"texts": [{"slide": 1, "text": "\0"}]}),
        ("A link begins", "format", {"slides": "1", "format": {"link": "file:///a.txt"}}),
        ("not placeholders", "arrange_shapes", {"slide": 5, "group": [2, 3]}),
        ("not a chart", "chart", {"slide": 5, "shape": 3, "title": "x"}),
    ],
)
def test_a_refused_call_changes_nothing(plan, reason, tool, arguments):
    plan.refuses(reason, tool, **arguments)


def test_a_template_with_no_place_for_a_number_still_gets_one(plan):
    for part in ("slideLayouts/slideLayout1", "slideMasters/slideMaster1"):
        plan.patch(f"ppt/{part}.xml", 'type="sldNum"', 'type="dt"')
    plan.call("footers", numbers=True, slides="1")
    number = plan.all("slide")[0].children[-1]
    assert (number.role, number.text, number.props["y"]) == ("slide_number", "1", 504)


def test_a_first_slide_with_an_empty_body_is_no_cover(office):
    deck = OpenFile(office, "slides", "new.pptx")
    deck.call("create")
    deck.call("add", slides=[{"title": "Sales", "bodies": [""]}])
    assert deck.all("slide")[0].props["layout"] == "Title and Content"
