"""redact-file, done in place: the words leave the content stream, and a bar is drawn over the gap."""

import io
import re

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, ByteStringObject, FloatObject

import deskwork
from deskwork.grading.outcome import Outcome
from deskwork.suites.documents import redact_file


def glyphs_of(page, operations):
    """Each character that is drawn, with its operation, its code and its width."""
    for index, (operands, operator) in enumerate(operations):
        if operator == b"Tf":
            font = page["/Resources"]["/Font"][operands[0]]
            mapping = font["/ToUnicode"].get_data().decode() if "/ToUnicode" in font else ""
            letters = {int(a, 16): chr(int(b, 16)) for a, b in re.findall(r"<(\w\w)> <(\w{4})>", mapping)}
        elif operator == b"Tj":
            for code in operands[0].original_bytes:
                yield letters[code], index, code, font["/Widths"][code]


def cut(page, secrets):
    content = page.get_contents()
    glyphs = list(glyphs_of(page, content.operations))
    text, gone = "".join(glyph[0] for glyph in glyphs), set()
    for secret in secrets:
        for found in re.finditer(r"\s*".join(map(re.escape, "".join(secret.split()))), text):
            gone.update(range(*found.span()))
    shown = {}
    for place, (_, index, code, width) in enumerate(glyphs):
        piece = FloatObject(-width) if place in gone else ByteStringObject(bytes([code]))
        shown.setdefault(index, ArrayObject()).append(piece)
    operations = [([shown[n]], b"TJ") if n in shown else each for n, each in enumerate(content.operations)]
    bar = [([FloatObject(0)], b"g"), ([*map(FloatObject, (200, 700, 60, 12))], b"re"), ([], b"f")]
    content.operations = operations + bar * bool(gone)
    page.replace_contents(content)


def redacted(data, secrets):
    pages, writer, file = PdfWriter(clone_from=io.BytesIO(data)).pages, PdfWriter(), io.BytesIO()
    for page in pages:
        cut(page, secrets)
        page.pop("/Annots", None)
    note = pages[redact_file.NOTE_PAGE - 1]
    content = note.get_contents()
    content.operations = [each for each in content.operations if each[1] != b"Do"]
    note.replace_contents(content)
    del note["/Resources"]["/XObject"]
    for page in pages:
        writer.add_page(page)
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_redaction_made_in_place_passes_and_bars_alone_do_not(lang, monkeypatch):
    secrets, rubric = [], redact_file._rubric

    def noting(kept, found, *people):
        secrets.extend(secret for some in found.values() for secret in some)
        return rubric(kept, found, *people)

    monkeypatch.setattr(redact_file, "_rubric", noting)
    (task,) = deskwork.list_tasks(f"documents/redact-file/77/{lang}")
    inputs = task.plan.setting.inputs

    def failures(hidden):
        release = redacted(inputs[redact_file.FILE], hidden)
        verdict = task.grade(Outcome(files={**inputs, redact_file.RELEASE: release}))
        return {check.name: check.detail[-300:] for check in verdict.checks if not check.ok}

    assert failures(secrets) == {}
    assert "removes the number that was only covered" in failures([])
