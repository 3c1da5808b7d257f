"""The Word and PowerPoint scenarios: right work passes however it is done, and near misses do not."""

import io
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import docx
import pptx
import pytest
from pptx.chart.data import CategoryChartData

import deskwork
from deskwork.audit.subject import Subject
from tests.grading.office.trial import saved
from tests.solving import failures
from tests.suites.libreoffice import OFFLINE, failed_once_saved_again

FILES = {"house-style": "report.docx", "quarterly-deck": "review.pptx"}
CASES = ["0/en", "1/ru", "2/zh"]

every_case = pytest.mark.parametrize("case", CASES)


@cache
def subject_of(scenario, case):
    return Subject(deskwork.list_tasks(f"documents/{scenario}/{case}")[0])


def opened(scenario, case):
    """The input, and what the reference made of it."""
    subject, path = subject_of(scenario, case), FILES[scenario]
    load = docx.Document if path.endswith("docx") else pptx.Presentation
    return [load(io.BytesIO(files[path])) for files in (subject.setting.inputs, subject.reference.files)]


def failed(scenario, case, file):
    subject = subject_of(scenario, case)
    files = {**subject.reference.files, FILES[scenario]: saved(file)}
    return failures(subject.task.grade(replace(subject.reference, files=files)))


@pytest.mark.parametrize("scenario", FILES)
def test_the_reference_needs_no_code(scenario):
    calls = subject_of(scenario, CASES[0]).reference.calls
    assert {call.tool.partition("_")[0] for call in calls} in ({"word"}, {"slides", "excel"})


@every_case
def test_a_deck_may_be_retyped_and_its_regions_and_products_reordered(case):
    deck, model = (opened("quarterly-deck", case)[1] for _ in range(2))
    for number in (0, 1):
        deck.slides[number].placeholders[1].text = model.slides[number].placeholders[1].text
    deck.slides[1].notes_slide.notes_text_frame.text = model.slides[1].notes_slide.notes_text_frame.text
    chart, plot = deck.slides[2].shapes[1].chart, model.slides[2].shapes[1].chart.plots[0]
    ranked = sorted(zip(*(series.values for series in plot.series), plot.categories, strict=True))
    data = CategoryChartData(number_format="#,##0")
    data.categories = [row[-1] for row in ranked]
    for column, series in enumerate(plot.series):
        data.add_series(series.name, [row[column] for row in ranked])
    chart.replace_data(data)
    header, *products, total = (
        [cell.text for cell in row.cells] for row in model.slides[3].shapes[1].table.rows
    )
    texts = [text for row in (header, *reversed(products), total) for text in row]
    for cell, text in zip(deck.slides[3].shapes[1].table.iter_cells(), texts, strict=True):
        for index, run in enumerate(cell.text_frame.paragraphs[0].runs):
            run.text = "" if index else text
    assert failed("quarterly-deck", case, deck) == []


def test_a_deck_fails_when_its_chart_loses_its_colours():
    _, deck = opened("quarterly-deck", "0/en")
    for colour in deck.slides[2].shapes[1].chart._chartSpace.xpath("//c:ser//a:srgbClr"):
        colour.set("val", "FF00FF")
    (failure,) = failed("quarterly-deck", "0/en", deck)
    assert failure.startswith("leaves the rest alone") and "FF00FF" in failure


@every_case
@pytest.mark.parametrize("scenario", FILES)
def test_the_reference_passes_once_libreoffice_has_saved_it(scenario, case, tmp_path_factory):
    if not (shutil.which("soffice") and shutil.which("bwrap")) or subprocess.call([*OFFLINE, "true"]):
        pytest.skip("needs LibreOffice, and a network namespace to run it in")
    assert failed_once_saved_again(subject_of(scenario, case), tmp_path_factory) == {}
