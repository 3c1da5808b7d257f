"""How long it takes to read and to compare large files, at one size and at ten times that size.

Run it with `python benchmarks/documents.py`. CPU time includes the worker's, and holds on a busy machine.
"""

import gc
import io
import random
import time
from collections.abc import Callable
from copy import deepcopy
from datetime import date
from statistics import median_low
from typing import Any

import docx
import openpyxl
import pptx
import psutil
from pptx.util import Pt
from reportlab.pdfgen.canvas import Canvas

from deskwork.documents import differences, read
from deskwork.documents.native.pool import stop_workers

TODAY = date(2025, 3, 10)
RANDOM = random.Random(0)
WORDS = ["".join(RANDOM.choices("etaoinshrdlu", k=RANDOM.randint(2, 9))) for _ in range(3000)]


def words(count: int) -> str:
    return " ".join(RANDOM.choices(WORDS, k=count))


def saved(file: Any) -> bytes:
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def report(pages: int) -> bytes:
    """A page has a heading, eight paragraphs of three runs, and a table of twelve cells: 450 words."""
    document = docx.Document()
    document.add_heading("text", 1)
    for _ in range(8):
        paragraph = document.add_paragraph("text")
        paragraph.add_run("text").bold = True
        paragraph.add_run("text")
    for cell in document.add_table(4, 3, "Light Grid Accent 1")._cells:
        cell.text = "cell"
    *page, end = document.element.body
    for block in [deepcopy(block) for _ in range(pages - 1) for block in page]:
        end.addprevious(block)
    for node in document.element.iter("{*}t"):
        node.text = words(1 if node.text == "cell" else 17)
    return saved(document)


def deck(slides: int) -> bytes:
    """A slide has a title, five bullets, six shapes and a table of twelve cells."""
    presentation = pptx.Presentation()
    for _ in range(slides):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = words(5)
        slide.placeholders[1].text = "\n".join(words(10) for _ in range(5))
        for number in range(6):
            slide.shapes.add_shape(1, Pt(100 * number), Pt(400), Pt(90), Pt(40)).text = words(2)
        for cell in slide.shapes.add_table(4, 3, 0, 0, Pt(300), Pt(100)).table.iter_cells():
            cell.text = words(1)
    return saved(presentation)


def workbook(cells: int) -> bytes:
    """One cell in ten is a formula."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in range(1, cells // 10 + 1):
        numbers = [RANDOM.randint(1, 9999) for _ in range(6)]
        sheet.append([*numbers, words(1), words(2), TODAY, f"=ROUND(A{row}*B{row}/7,2)"])
    return saved(book)


def pdf(pages: int) -> bytes:
    """A page has 450 words."""
    stream = io.BytesIO()
    canvas = Canvas(stream)
    for _ in range(pages):
        for line in range(45):
            canvas.drawString(50, 780 - 16 * line, words(10))
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def cpu_seconds() -> float:
    this = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (this, *this.children()))


def measure(make: Callable[[int], bytes], name: str, size: int, unit: str, repeats: int) -> None:
    read(make(10), name, today=TODAY)  # Imports the reader and starts the worker.
    data = make(size)
    timings = []
    for _ in range(repeats):
        gc.collect()
        wall, cpu = time.perf_counter(), cpu_seconds()
        document = read(data, name, today=TODAY)
        timings.append((time.perf_counter() - wall, cpu_seconds() - cpu))
    wall, cpu = median_low(timings)
    other = read(data, name, today=TODAY)
    start = time.process_time()
    assert not differences(document, other)
    comparing = time.process_time() - start
    print(f"{document.kind:5} {size:>9,} {unit:7} {wall:7.2f} {cpu:7.2f} {comparing:11.2f}", flush=True)


def main() -> None:
    print(f"{'seconds':23} {'wall':>7} {'CPU':>7} {'compare CPU':>11}")
    for make, name, size, unit in (
        (report, "a.docx", 200, "pages"),
        (deck, "a.pptx", 100, "slides"),
        (workbook, "a.xlsx", 100_000, "cells"),
        (pdf, "a.pdf", 200, "pages"),
    ):
        measure(make, name, size, unit, repeats=7)
        measure(make, name, 10 * size, unit, repeats=1)
    stop_workers()


if __name__ == "__main__":
    main()
