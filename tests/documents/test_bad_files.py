import io
import random
import re
import struct
import zipfile
from contextlib import suppress

import docx
import openpyxl
import pytest

from deskwork.documents import Unreadable, check_package, differences, read
from tests.documents.samples import (
    TODAY,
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

FILES = {"xlsx": saved(workbook()), "docx": saved(report()), "pptx": saved(deck()), "pdf": statement()}
SHEET, BODY = "xl/worksheets/sheet1.xml", "word/document.xml"


def refusals(data, name):
    """What the reader and the guard each say."""
    reasons = []
    for attempt in (lambda: read(data, name, today=TODAY), lambda: check_package(data, name)):
        with pytest.raises(Unreadable) as refusal:
            attempt()
        reasons.append(str(refusal.value))
    assert reasons[0] == reasons[1]
    return reasons[0]


def one_cell(address, value):
    book = openpyxl.Workbook()
    book.active[address] = value
    return saved(book)


@pytest.mark.parametrize("suffix", FILES)
def test_sound_files_pass_the_guard_and_empty_or_truncated_ones_are_refused(suffix):
    check_package(FILES[suffix], f"a.{suffix.upper()}")
    assert refusals(b"", f"a.{suffix}") == f"a.{suffix} is empty."
    with pytest.raises(Unreadable, match="is truncated"):
        opened(FILES[suffix][: len(FILES[suffix]) // 2], suffix)


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (FILES["docx"], "a.xlsx", "is really a Word document, not an Excel workbook"),
        (FILES["xlsx"], "a.csv", "is really an Excel workbook, not a CSV file"),
        (FILES["pdf"], "a.pptx", "is really a PDF, not a PowerPoint deck"),
        (b"a,b\n1,2", "a.xlsx", "is really plain text"),
        (picture().read(), "a.pdf", "is really a PNG picture"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "is encrypted"),
        (b"x", "a.exe", "is not an xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mislabelled_file_is_named_for_what_it_is(data, name, reason):
    assert reason in refusals(data, name)


def test_bombs_are_refused():
    assert "unpacks to more than" in refusals(
        repacked(FILES["docx"], {"padding": bytes(100 * 2**20)}), "a.docx"
    )
    assert "XML tags" in refusals(
        edited(FILES["docx"], BODY, "<w:body>", "<w:body>" + "<w:p/>" * 2_000_000), "a.docx"
    )
    entities = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><w:document'
    assert "declares a DTD" in refusals(edited(FILES["docx"], BODY, "<w:document", entities), "a.docx")


def test_a_part_that_understates_its_size_is_refused():
    data = bytearray(repacked(FILES["docx"], {"padding": bytes(2**20)}))
    entry = data.rindex(b"PK\x01\x02")
    struct.pack_into("<I", data, entry + 16, zipfile.crc32(bytes(10)))
    struct.pack_into("<I", data, entry + 24, 10)
    assert "damaged" in refusals(bytes(data), "a.docx")


def test_huge_ranges_are_read_but_kept_from_the_editing_libraries():
    merge = '</sheetData><mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>'
    for data in (one_cell("XFD1048576", 7), edited(one_cell("A1", 7), SHEET, "</sheetData>", merge)):
        assert opened(data, "xlsx").text == "7"
        with pytest.raises(Unreadable):
            check_package(data, "a.xlsx")


def test_a_formula_that_fills_the_sheet_is_refused():
    with pytest.raises(Unreadable, match=r"spill|recalculate"):
        opened(one_cell("A1", "=SEQUENCE(1000,1000)"), "xlsx")


def test_styles_based_on_each_other_are_read():
    file = docx.Document()
    file.styles["Normal"].base_style = file.styles["Quote"]
    file.add_paragraph("Round")
    assert opened(file, "docx").text == "Round"


@pytest.mark.parametrize("suffix", ["xlsx", "docx", "pptx"])
def test_spoilt_attributes_give_a_document_or_a_refusal(suffix):
    chance, original = random.Random(suffix), opened(FILES[suffix], suffix)
    parts = sorted({element.source.part for element in original.elements})
    contents = {part: zipfile.ZipFile(io.BytesIO(FILES[suffix])).read(part) for part in parts}
    survivors = 0
    for _ in range(60):
        part = chance.choice(parts)
        start, end = chance.choice(
            [m.span(1) for m in re.finditer(rb' (?!xmlns)[\w:]+="([^"]*)"', contents[part])]
        )
        junk = chance.choice([b"", b"-1", b"0", b"99999999999", b"nan", b"1e999", b"x"])
        with suppress(Unreadable):
            spoilt = opened(
                repacked(FILES[suffix], {part: contents[part][:start] + junk + contents[part][end:]}), suffix
            )
            assert all(map(str, differences(original, spoilt)))
            survivors += 1
    assert survivors > 10
