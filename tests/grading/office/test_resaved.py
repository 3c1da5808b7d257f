"""Right work still passes after LibreOffice has saved it again."""

import shutil
import subprocess
from pathlib import Path

import pytest
from docx.shared import Pt

from deskwork.authoring import Deliverable, build
from tests.grading.office.trial import in_powerpoint, in_word, saved, work_on

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")

CHART = build.Chart("column", "Sales", ["North", "South"], [build.Series("Net", [10, 20])])
REPORT = Deliverable("report.docx", made_from="old.docx")
BOOK, DECK = Deliverable("book.xlsx", made_from="old.xlsx"), Deliverable("deck.pptx", made_from="old.pptx")
HEADINGS, ORDER, SHIP = (
    REPORT.select(role="heading"),
    DECK.select(exactly="Order"),
    DECK.select(exactly="Ship"),
)
STEPS = DECK.select(exactly=["Order", "Ship", "Bill"])
REQUIREMENTS = [
    *(file.is_editable() for file in (REPORT, BOOK, DECK)),
    *(file.plots({"Net": [10, 20]}, by=["North", "South"], title="Sales") for file in (REPORT, BOOK, DECK)),
    HEADINGS.reads("Costs", "Итоги 总结"),
    HEADINGS.has(size=20),
    HEADINGS.looks_like("old.docx", "font", "color", "space_before"),
    REPORT.select(section="Costs").says(400),
    REPORT.figure("Rent").shows(400),
    REPORT.links_to("https://example.com/terms", on="terms"),
    REPORT.keeps_proportions(),
    BOOK.after({BOOK.figure("North"): 15}, BOOK.figure("Total").shows(35)),
    BOOK.select(exactly="Region").has(bold=True),
    BOOK.select(kind="chart").covers_no_cells(),
    DECK.select(kind="slide").reads("Flow", "Figures"),
    DECK.is_in_bounds(),
    STEPS.is_aligned("top"),
    STEPS.is_evenly_spaced("across"),
    ORDER.points_to(SHIP),
    ORDER.links_to(DECK.select(slide=2)),
]
PENALTIES = [
    *(file.has_flaws() for file in (REPORT, BOOK, DECK)),
    REPORT.changed_outside(HEADINGS.may_change("size")),
    BOOK.changed_outside(BOOK.select(range="B3").may_change("value")),
    DECK.changed_outside(DECK.select(kind="link").may_be_added()),
]


def report():
    terms = build.Paragraph(["Rent is 400, on our ", build.Run("terms", link="https://example.com/terms")])
    table = build.Table(["Item", "Sum"], [["Rent", "400"]])
    closing = [build.Heading("Итоги 总结"), CHART, build.Figure(CHART)]
    return build.Report([build.Heading("Costs"), terms, table, *closing])


def book(south):
    chart, columns = (
        build.SheetChart("column", "Sales", "Region", ["Net"]),
        ["Region", build.Column("Net", total=True)],
    )
    return build.Workbook([build.Sheet("Sales", columns, [["North", 10], ["South", south]], charts=[chart])])


def deck():
    shapes = [
        build.Shape(text, (100 + 250 * n, 250, 150, 60)) for n, text in enumerate(["Order", "Ship", "Bill"])
    ]
    flow = build.Slide("Flow", shapes=shapes, connectors=[build.Connector(0, 1)])
    return build.Deck([flow, build.Slide("Figures", [CHART])])


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resaved")
    document, slides = in_word(report()), in_powerpoint(deck())
    document.styles["Heading 1"].font.size = Pt(20)
    order = next(shape for shape in slides.slides[0].shapes if shape.has_text_frame and shape.text == "Order")
    order.click_action.target_slide = slides.slides[1]
    files = {"report.docx": document, "book.xlsx": book(20), "deck.pptx": slides}
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    for name, file in files.items():
        (folder / name).write_bytes(saved(file))
        # One call converts to one format only.
        conversion = ["--convert-to", Path(name).suffix[1:], "--outdir", folder / "out", folder / name]
        subprocess.run([*command, *conversion], check=True, capture_output=True, timeout=300)
    inputs = {"old.docx": report(), "old.xlsx": book(19), "old.pptx": deck()}
    return work_on({name: (folder / "out" / name).read_bytes() for name in files}, inputs)


def test_requirements_are_still_met(work):
    assert [(check.expected, found.found) for check in REQUIREMENTS if not (found := check(work)).ok] == []


def test_no_penalty_applies(work):
    assert [(check.expected, found.found) for check in PENALTIES if (found := check(work)).ok] == []
