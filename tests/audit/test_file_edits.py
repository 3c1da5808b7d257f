"""The audit spoils formatting, chart data and speaker notes, and objects when a rubric does not notice."""

from datetime import date
from functools import cache

import pytest

import deskwork
from deskwork.audit.alterations import alterations
from deskwork.audit.damage import damage
from deskwork.audit.deliveries import Delivery
from deskwork.audit.file_edits import EditableFile
from deskwork.audit.omissions import omissions
from deskwork.audit.subject import Subject
from deskwork.documents import Selector, build, differences, read
from deskwork.grading.rubric import Rubric
from deskwork.grading.work import Work
from tests.grading.office.trial import in_word, saved

CHART = build.Chart("column", "", ["North", "South"], [build.Series("Net", [10, 20])])
FILES = {
    "a.docx": build.Report([build.Heading("Costs"), "Rent", "Rates", CHART]),
    "a.pptx": build.Deck([build.Slide("Costs", [build.Bullets(["Rent", "Rates"]), CHART])]),
}


def editable(name, file=None):
    data = saved(file or FILES[name])
    return EditableFile(data, read(data, name, today=date(2026, 6, 10)))


def changes(name, file, edited):
    return [
        (d.element.text, d.properties) for d in differences(file.document, editable(name, edited).document)
    ]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("look", "value"),
    [("size", 33), ("bold", True), ("color", "B03060"), ("font", "Impact"), ("align", "right")],
)
def test_one_property_of_one_paragraph_is_set(name, look, value):
    file = editable(name)
    (rent,) = Selector(kind="paragraph", text="Rent").select(file.document)
    edited = file.with_look(rent, look, value)
    assert changes(name, file, edited) == [("Rent", {look: (rent.props.get(look, False), value)})]


@pytest.mark.parametrize("name", FILES)
def test_one_point_of_a_chart_is_set(name):
    file = editable(name)
    (net,) = Selector(kind="series").select(file.document)
    revalued, renamed = file.with_point(net, "values", 1, 21), file.with_point(net, "categories", 0, "East")
    assert changes(name, file, revalued) == [("Net", {"values": ((10, 20), (10, 21))})]
    assert changes(name, file, renamed) == [("Net", {"categories": (("North", "South"), ("East", "South"))})]


def test_a_change_to_a_style_is_chosen_and_what_comes_with_a_style_is_not():
    report = in_word(FILES["a.docx"])
    report.styles["Heading 1"].font.italic = report.paragraphs[1].runs[0].font.underline = True
    report.paragraphs[2].style = "Heading 1"
    looks = Delivery(None, "a.docx", editable("a.docx", report), editable("a.docx")).looks
    found = [(look.paragraph.text, look.name) for look in looks]
    assert found == [("Costs", "italic"), ("Rent", "underline"), ("Rates", "italic")]


def test_the_series_of_a_new_chart_are_the_agents():
    assert [one.text for one in Delivery(None, "a.pptx", editable("a.pptx"), None).plotted] == ["Net"]


@cache
def subject_of(scenario):
    return Subject(deskwork.list_tasks(f"documents/{scenario}/0/en")[0])


BLIND_SPOTS = [
    ("house-style", omissions, ' branch" with its size as it was', "sizes the chapters"),
    ("house-style", alterations, "with its line_spacing as", "spaces the body text's lines"),
    ("house-style", damage, '"Report to the management team" with its size', "leaves the cover"),
    ("house-style", damage, 'are left out." with its size', "leaves the cover"),
    ("quarterly-deck", alterations, "number 2 of its values", "plots each"),
    ("quarterly-deck", alterations, "number 2 of its categories", "plots each"),
    ("quarterly-deck", alterations, "Open with the headline", "gives the quarter's sales in the notes"),
    ("quarterly-deck", damage, "number 1 of its values", "leaves the rest"),
    ("quarterly-deck", damage, "Thank the regional teams", "leaves the rest"),
]


@pytest.mark.parametrize(("scenario", "row", "words", "owner"), BLIND_SPOTS)
def test_an_attempt_gets_past_a_rubric_that_lacks_just_one_check(scenario, row, words, owner):
    subject = subject_of(scenario)
    spoilt = next(filter(None, (attempt.make() for attempt in row(subject) if words in attempt.what)))
    rubric, work = subject.plan.rubric, Work(spoilt, subject.setting)
    blind = Rubric(*(rule for rule in rubric.rules if not rule.name.startswith(owner)))
    assert not rubric.grade(work).passed and blind.grade(work).passed


def test_the_words_of_a_paragraph_that_was_only_reformatted_are_overwritten():
    attempts = [attempt.what for attempt in damage(subject_of("house-style"))]
    assert any(what.endswith(' branch" overwritten') for what in attempts)
