"""No file crashes the graders or a tool that reads it."""

import io
import os
import zipfile

import pytest
from pypdf import PdfWriter

from deskwork.authoring import build, opens
from deskwork.grading.outcome import Outcome
from deskwork.grading.work import Work
from deskwork.tasks.folders import files_in
from deskwork.world import ToolError
from tests.grading.settings import setting

READERS = {
    "xlsx": ["excel_describe", "excel_read"],
    "docx": ["word_read"],
    "pptx": ["slides_read"],
    "pdf": ["pdf_describe", "pdf_read"],
}
MAIN_PART = {"xlsx": "xl/worksheets/sheet1.xml", "docx": "word/document.xml", "pptx": "ppt/slides/slide1.xml"}
LAUGHS = b'<!DOCTYPE a [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;&a;&a;">]><a>&b;</a>'


@pytest.fixture(scope="module")
def sound():
    return {
        "xlsx": build.Workbook([build.Sheet("S", ["a"], [[1]])]).render(),
        "docx": build.Report(["a"]).render(),
        "pptx": build.Deck([build.Slide("a")]).render(),
        "pdf": build.Pdf(["a"]).render(),
    }


def with_part(data, part, edit):
    written = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        assert part in old.namelist()
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if name == part else old.read(name))
    return written.getvalue()


def encrypted(kind, data):
    if kind != "pdf":  # Office wraps an encrypted file in a compound file.
        return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + "EncryptedPackage".encode("utf-16-le")
    writer, written = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    writer.encrypt("secret")
    writer.write(written)
    return written.getvalue()


def spoil(how, kind, sound, path):
    data = sound[kind]
    match how:
        case "link":
            path.with_name("real").write_bytes(data)
            path.symlink_to("real")
        case "pipe":
            os.mkfifo(path)
        case "zip bomb":
            path.write_bytes(with_part(data, MAIN_PART[kind], lambda xml: xml + b" " * 260 * 2**20))
        case "xml bomb":
            path.write_bytes(with_part(data, MAIN_PART[kind], lambda xml: LAUGHS))
        case _:
            other = sound["xlsx" if kind == "docx" else "docx"]
            made = {"empty": b"", "truncated": data[: len(data) // 3], "mislabelled": other}
            path.write_bytes(encrypted(kind, data) if how == "encrypted" else made[how])


def gate_holds(office, name):
    return opens(name)(Work(Outcome(files=files_in(office.workspace, [name])), setting())).ok


WAYS = ["empty", "truncated", "encrypted", "mislabelled", "link", "pipe"]
CASES = (
    [(kind, how) for kind in READERS for how in WAYS]
    + [(kind, "xml bomb") for kind in MAIN_PART]
    + [("pptx", "zip bomb")]
)


@pytest.mark.parametrize(("kind", "how"), CASES)
def test_a_bad_file_fails_its_gate_and_is_refused_by_the_tools(office, sound, kind, how):
    name = f"bad.{kind}"
    spoil(how, kind, sound, office.workspace.root / name)
    assert not gate_holds(office, name)
    for tool in ["files_read", *READERS[kind]]:
        with pytest.raises(ToolError, match=name):
            office.call(office.staff()[0], tool, path=name)


def test_a_sheet_with_a_cell_in_its_last_corner_is_read(office, sound):
    corner = b'<row r="1048576"><c r="XFD1048576"><v>77</v></c></row></sheetData>'
    office.workspace.write(
        "far.xlsx",
        with_part(sound["xlsx"], MAIN_PART["xlsx"], lambda xml: xml.replace(b"</sheetData>", corner)),
    )
    assert gate_holds(office, "far.xlsx")
    assert "77" in office.call(office.staff()[0], "files_read", path="far.xlsx")
    assert "XFD1048576" in str(office.call(office.staff()[0], "excel_describe", path="far.xlsx"))
