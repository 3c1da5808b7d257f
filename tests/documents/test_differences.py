import io
import shutil
import subprocess

import docx
import openpyxl
import pptx
import pytest
from openpyxl.styles import Font
from pptx.util import Pt

from deskwork.documents import Document, Element, differences
from tests.documents.samples import (
    deck,
    edited,
    opened,
    picture,
    repacked,
    report,
    saved,
    statement,
    workbook,
)

SAMPLES = {"xlsx": workbook, "docx": report, "pptx": deck}
LOADERS = {"xlsx": openpyxl.load_workbook, "docx": docx.Document, "pptx": pptx.Presentation}


def between(before, after, suffix):
    return [str(found) for found in differences(opened(before, suffix), opened(after, suffix))]


def after(suffix, edit):
    file = SAMPLES[suffix]()
    edit(file)
    return between(SAMPLES[suffix](), file, suffix)


@pytest.mark.parametrize("suffix", SAMPLES)
def test_saving_again_in_python_changes_nothing(suffix):
    data = saved(SAMPLES[suffix]())
    assert between(data, LOADERS[suffix](io.BytesIO(data)), suffix) == []


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", SAMPLES)
def test_saving_again_in_libreoffice_changes_nothing(suffix, tmp_path):
    original = tmp_path / f"sample.{suffix}"
    SAMPLES[suffix]().save(original)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        suffix,
        "--outdir",
        tmp_path / "out",
        original,
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    assert between(original.read_bytes(), (tmp_path / "out" / original.name).read_bytes(), suffix) == []


def test_a_changed_input_is_reported_without_its_consequences():
    assert after("xlsx", lambda book: book["Sales"].cell(2, 2, 3)) == [
        'cell B2 on sheet "Sales": value was 2, is now 3'
    ]


def test_a_constant_pasted_over_a_formula_is_reported():
    expected = ['cell D2 on sheet "Sales": formula was "=B2*C2", is now not set']
    assert after("xlsx", lambda book: book["Sales"].cell(2, 4, 3)) == expected
    assert after("xlsx", lambda book: book["Sales"].cell(2, 4, "= b2 * c2")) == []


@pytest.mark.parametrize(
    ("suffix", "edit", "words"),
    [
        ("xlsx", lambda b: b["Sales"].cell(2, 2, "2"), 'value was 2, is now "2"'),
        ("xlsx", lambda b: b["Sales"].cell(2, 3, 1.501), "value was 1.5, is now 1.501"),
        (
            "xlsx",
            lambda b: setattr(b["Sales"]["A2"], "font", Font("Calibri", 11, i=True)),
            "italic was off, is now on",
        ),
        ("xlsx", lambda b: setattr(b["Sales"]["D2"], "number_format", "0"), "number format was"),
        ("xlsx", lambda b: b["Sales"]._charts.clear(), 'chart "Totals" on sheet "Sales" was removed'),
        (
            "xlsx",
            lambda b: setattr(b["Sales"]._charts[0].ser[0].val.numRef, "f", "Sales!B2:B4"),
            "values ref was",
        ),
        ("xlsx", lambda b: setattr(b["Sales"]._charts[0], "anchor", "G20"), 'anchor was "G2", is now "G20"'),
        ("xlsx", lambda b: b.move_sheet("Sales", 1), "order was"),
        ("xlsx", lambda b: setattr(b["Sum up"], "sheet_state", "hidden"), "hidden was off, is now on"),
        ("xlsx", lambda b: b["Sum up"].unmerge_cells("A1:C1"), "merged was"),
        ("xlsx", lambda b: setattr(b["Sales"], "freeze_panes", None), "freeze was"),
        ("docx", lambda d: setattr(d.paragraphs[2].runs[1], "text", "13%"), 'is now "Revenue grew by 13%"'),
        ("docx", lambda d: setattr(d.paragraphs[2].runs[1], "bold", False), "bold was on, is now off"),
        ("docx", lambda d: setattr(d.paragraphs[2], "alignment", 0), 'align was "justify", is now "left"'),
        ("docx", lambda d: d.paragraphs[1].insert_paragraph_before("New"), 'paragraph "New" was added'),
        ("docx", lambda d: d.paragraphs[-1]._p.addnext(d.paragraphs[3]._p), "order was"),
        ("docx", lambda d: setattr(d.tables[0].cell(1, 1), "text", "11"), 'text was "10", is now "11"'),
        ("docx", lambda d: setattr(d.sections[0].header.paragraphs[0], "text", "X"), 'text was "Northwind"'),
        ("docx", lambda d: setattr(d.sections[0], "left_margin", Pt(20)), "margin left was 90, is now 20"),
        ("docx", lambda d: setattr(d.inline_shapes[0], "width", Pt(100)), "width was 160, is now 100"),
        (
            "pptx",
            lambda p: p.slides._sldIdLst.insert(0, p.slides._sldIdLst[2]),
            "slide 3: order was 3, is now 1",
        ),
        ("pptx", lambda p: p.slides._sldIdLst.remove(p.slides._sldIdLst[0]), "slide 1 was removed"),
        ("pptx", lambda p: setattr(p.slides[2].shapes[1], "top", Pt(220)), "y was 200, is now 220"),
        ("pptx", lambda p: setattr(p.slides[2].shapes[4], "left", Pt(150)), "x was 200, is now 250"),
        (
            "pptx",
            lambda p: setattr(p.slides[2].shapes[1].line, "width", Pt(4)),
            "line width was 0.75, is now 4",
        ),
        (
            "pptx",
            lambda p: p.slides[2].shapes[3].end_connect(p.slides[2].shapes[0], 0),
            'end text was "Ship"',
        ),
        ("pptx", lambda p: setattr(p.slides[0].notes_slide.notes_text_frame, "text", ""), "was removed"),
        (
            "pptx",
            lambda p: setattr(p.slides[3].shapes[2].chart, "has_title", False),
            'title was "By quarter"',
        ),
    ],
)
def test_damage_is_noticed(suffix, edit, words):
    found = after(suffix, edit)
    assert any(words in line for line in found), found


def test_links_and_connectors_follow_what_they_point_at():
    def edit(presentation):
        presentation.slides[2].shapes[1].text_frame.paragraphs[0].runs[0].text = "Buy"
        presentation.slides.add_slide(presentation.slide_layouts[6])
        presentation.slides._sldIdLst.insert(0, presentation.slides._sldIdLst[4])

    assert after("pptx", edit) == [
        'paragraph "Order" on slide 3: text was "Order", is now "Buy"',
        "slide 1 was added",
    ]


def test_a_row_put_into_a_table_leaves_the_others_alone():
    def insert(document):
        table = document.tables[0]
        row = table.add_row()
        row.cells[0].text = "Ink"
        table.rows[0]._tr.addnext(row._tr)

    before = opened(report(), "docx")
    insert(file := report())
    found = differences(before, opened(file, "docx"))
    assert [(item.change, item.element.address) for item in found] == [
        ("added", f"{column}2") for column in "ABC"
    ]


def test_a_chart_s_figure_is_compared():
    data = saved(deck())
    chart = opened(data, "pptx").elements[-1].source.part
    (found,) = between(data, edited(data, chart, ">20.5<", ">20.6<"), "pptx")
    assert found == 'series "Sales" on slide 4: values was (10, 20.5), is now (10, 20.6)'


@pytest.mark.parametrize(
    ("color", "encoding", "count"),
    [("navy", "BMP", 0), ("navy", "JPEG", 0), ("red", "PNG", 1), ("red", "JPEG", 1)],
)
def test_a_picture_may_be_encoded_anew_but_not_replaced(color, encoding, count):
    data = saved(report())
    swapped = repacked(data, {"word/media/image1.png": picture(color, encoding).read()})
    assert len(between(data, swapped, "docx")) == count


def test_pdfs_and_csv_files_are_compared():
    assert between(statement(), statement(), "pdf") == []
    (found,) = between(statement(), statement("1,350.00"), "pdf")
    assert 'is now "Total 1,350.00"' in found
    assert between(b"a,b\n1,2", b"a;b\r\n1;3", "csv") == [
        'cell B2 on sheet "sample": value was "2", is now "3"'
    ]


def test_a_contents_entry_is_not_taken_for_the_line_that_it_repeats():
    def document(*paragraphs):
        root = Element("document")
        for role, text in paragraphs:
            root.children.append(Element("paragraph", role=role, text=text, parent=root))
        return Document("docx", root)

    before = document(("body", "Table 5 Power"), ("body", "The end."))
    after = document(("body", "Table 5. Power"), ("body", "The end."), ("contents_entry", "Table 5 Power\t9"))
    found = [(each.change, each.element.role) for each in differences(before, after)]
    assert found == [("changed", "body"), ("added", "contents_entry")]
