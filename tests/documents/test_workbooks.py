import io
import json
from itertools import islice
from zipfile import ZipFile

import openpyxl
from lxml import etree
from openpyxl.styles import Font
from openpyxl.styles.colors import Color

from deskwork.documents import Area, fingerprint
from deskwork.documents.native import pool
from tests.documents.samples import deck, edited, only, opened, picture, report, saved, workbook


def test_cells_have_values_formulas_and_looks():
    sales, summary = opened(workbook(), "xlsx").grids
    assert [cell.value for cell in sales.rows[3].values()][:4] == ["Юг", 4, 2.25, 9]
    assert (sales.cell("D3").formula, sales.cell("D3").number_format) == ("=B3*C3", '#,##0.00 "₽"')
    look = {"bold": True, "color": "FFFFFF", "fill": "1F4E79", "align": "center", "border_bottom": 0.75}
    assert sales.cell("A1").props.items() >= look.items()
    assert summary.merged == [Area(1, 1, 1, 3)]
    assert summary.cell("B2").value == 6


def test_a_theme_colour_takes_its_tint():
    book = openpyxl.Workbook()
    book.active["A1"] = "x"
    book.active["A1"].font = Font(color=Color(theme=4, tint=0.4))
    assert only(opened(book, "xlsx"), kind="cell").props["color"] == "95B3D7"


def test_a_chart_shows_the_recalculated_cells():
    document = opened(workbook(), "xlsx", changed={"Sales!B2": 10})
    chart, series = only(document, kind="chart"), only(document, kind="series")
    assert (
        chart.props.items()
        >= {"type": "column", "title": "Totals", "anchor": "G2", "legend": "right"}.items()
    )
    assert (series.text, series.props["values"]) == ("Total", (15, 9, 18))
    assert series.props["values_ref"] == "'Sales'!$D$2:$D$4"
    assert series.props["categories"] == ("North", "Юг", "华东")
    assert only(document, kind="axis", role="value").text == "Roubles"


def test_what_surrounds_the_cells_is_read():
    document = opened(workbook(), "xlsx")
    assert only(document, kind="comment").props == {"range": "A2", "author": "Ann"}
    assert only(document, kind="table").props["range"] == "A1:E4"
    assert only(document, kind="validation").props["formulas"] == ('"North,South"',)
    assert only(document, kind="conditional_format", range="B3").props["color"] == "FF0000"
    assert only(document, kind="link").props["url"] == "https://example.com/"
    assert only(document, kind="footer").text == "Page &[Page]"
    assert only(document, kind="picture").props["fingerprint"] == fingerprint(picture(encoding="BMP").read())
    assert only(document, kind="sheet", sheet="Sum up").props["print_area"] == "A1:E9"
    assert only(document, kind="sheet", sheet="Sales").props["freeze"] == "A2"


def test_hidden_cells_are_marked_and_left_out_of_the_text():
    book = openpyxl.Workbook()
    sheet = book.active
    for address in ("A1", "A2", "B1", "C1", "C3", "D3"):
        sheet[address] = f"in {address}"
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["C1"].number_format = ";;;"
    book.create_sheet("Secret").sheet_state = "hidden"
    book["Secret"]["A1"] = "secret"
    merge = '</sheetData><mergeCells><mergeCell ref="C3:D3"/></mergeCells>'
    document = opened(edited(saved(book), "xl/worksheets/sheet1.xml", "</sheetData>", merge), "xlsx")
    assert document.text == "in A1\nin C3"
    assert [cell.address for cell in document.grids[0].cells() if cell.hidden] == ["B1", "C1", "A2", "D3"]
    assert document.grids[1].hidden


def test_json_has_values_by_sheet_and_address():
    shown = json.loads(json.dumps(opened(workbook(), "xlsx").to_json()))
    assert shown["kind"] == "xlsx"
    assert "North\t2\t1.5\t3\t2025-01-02" in shown["text"]
    assert shown["sheets"]["Sales"].items() >= {"D2": 3, "E2": "2025-01-02"}.items()


def test_a_workbook_without_formulas_needs_no_worker(monkeypatch):
    monkeypatch.setattr(pool, "_take_worker", None)
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    assert opened(book, "xlsx").text == "1"


def test_sources_lead_back_to_the_xml():
    tags = {
        "paragraph": {"p"},
        "cell": {"tc"},
        "picture": {"pic"},
        "series": {"ser"},
        "validation": {"dataValidation"},
        "conditional_format": {"cfRule"},
        "revision": {"ins", "del"},
    }
    for file, suffix in ((workbook(), "xlsx"), (report(), "docx"), (deck(), "pptx")):
        data = saved(file)
        for element in opened(data, suffix).elements:
            part, position, address = element.source
            root = etree.fromstring(ZipFile(io.BytesIO(data)).read(part))
            if address:
                assert root.find(f".//{{*}}c[@r='{address}']") is not None
            elif element.kind in tags:
                assert (
                    etree.QName(next(islice(root.iter("*"), position, None))).localname in tags[element.kind]
                )
