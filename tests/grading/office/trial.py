"""Running one check on files, and the files that several tests start from."""

import io
from datetime import date

import docx
import openpyxl
import pptx
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Pt

from deskwork.grading.outcome import Outcome
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work
from deskwork.language.locales import LANGUAGES


def saved(file):
    if isinstance(file, bytes):
        return file
    if hasattr(file, "render"):
        return file.render()
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def work_on(files, inputs=None, lang="en"):
    given = {path: saved(file) for path, file in (inputs or {}).items()}
    left = {path: saved(file) for path, file in files.items()}
    return Work(Outcome(files=given | left), Setting(LANGUAGES[lang], date(2026, 6, 15), inputs=given))


def holds(check, file, inputs=None, lang="en"):
    finding = check(work_on({check.paths[0]: file}, inputs, lang))
    assert finding.ok, finding.found
    return finding.found


def fails(check, file, inputs=None, lang="en"):
    finding = check(work_on({check.paths[0]: file}, inputs, lang))
    assert not finding.ok, finding.found
    return finding.found


def in_word(file):
    return docx.Document(io.BytesIO(saved(file)))


def in_excel(file):
    return openpyxl.load_workbook(io.BytesIO(saved(file)))


def in_powerpoint(file):
    return pptx.Presentation(io.BytesIO(saved(file)))


def book_of(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in rows:
        book.active.append(row)
    return book


def deck_of(*boxes, slides=1):
    """Blank slides of 720 by 540, with a rectangle on the first for each (text, x, y, width, height)."""
    deck = pptx.Presentation()
    for _ in range(slides):
        deck.slides.add_slide(deck.slide_layouts[6])
    for text, *frame in boxes:
        deck.slides[0].shapes.add_shape(MSO_SHAPE.RECTANGLE, *map(Pt, frame)).text = text
    return deck


def add_text_box(slide, text, *frame):
    box = slide.shapes.add_textbox(*map(Pt, frame or (50, 50, 300, 40)))
    box.text = text
    return box


def png(color="navy"):
    stream = io.BytesIO()
    Image.new("RGB", (80, 40), color).save(stream, "PNG")
    return io.BytesIO(stream.getvalue())
