from dataclasses import replace

import pytest

from deskwork.authoring import AuthoringError, Deliverable, build
from deskwork.grading.work import Work
from tests.grading.office.trial import book_of, holds, saved, work_on

REPORT, BOOK = Deliverable("a.docx", made_from="b.docx"), Deliverable("a.xlsx")
BODY = REPORT.select(role="body")
MISTAKES = {
    "not an xlsx": lambda: Deliverable("a.png"),
    "Did you mean slide": lambda: REPORT.select(slides=1),
    "use `where`": lambda: REPORT.select(level=1),
    "at least one condition": lambda: REPORT.select(),
    "no role": lambda: REPORT.select(role="headings"),
    "would select anything": lambda: REPORT.select(text=" "),
    "counts from 1": lambda: BODY.nth(0),
    "use `is_gone`": lambda: BODY.count(0),
    "either a number": lambda: BODY.count(2, at_most=3),
    "Did you mean color": lambda: BODY.has(colour="FF0000"),
    "A colour is written": lambda: BODY.has(color="red"),
    "not 'centre'": lambda: BODY.has(align="centre"),
    "size is a number": lambda: BODY.has(size="12pt"),
    "use `one_of`": lambda: BODY.has(font={"A", "B"}),
    "at least one property": lambda: BODY.may_change(),
    "only with properties of text": lambda: BODY.has(align="left", on="x"),
    "is no fact": lambda: BODY.says(1.5),
    "at least 2": lambda: BODY.in_order("A"),
    "made_from": lambda: BOOK.changed_outside(),
    "selection from a.docx": lambda: REPORT.changed_outside(BOOK.select(range="A1")),
    "A cell is written": lambda: BOOK.cell("A1:B2"),
    "needs its sheet": lambda: BOOK.after({"B2": 1}, BOOK.opens()),
    "same workbook": lambda: BOOK.after({"S!B2": 1}, REPORT.opens()),
    "for each category": lambda: BOOK.plots([1, 2], by=["a"]),
    "type is one of": lambda: BOOK.plots([1], type="columns"),
    "not 'north'": lambda: BODY.is_aligned("north"),
    "with a scheme": lambda: BODY.links_to("example.com"),
    "The flaws are": lambda: REPORT.has_flaws("typos"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_refused_when_the_check_is_made(message):
    with pytest.raises(AuthoringError, match=message):
        MISTAKES[message]()


def test_a_mistake_about_an_input_is_not_blamed_on_the_agent():
    file = build.Report(["Text"])
    with pytest.raises(AuthoringError, match="no input file"):
        holds(REPORT.changed_outside(), file)
    with pytest.raises(AuthoringError, match="nothing to look like"):
        holds(BODY.looks_like("b.docx", "font", role="heading"), file, {"b.docx": file})


def test_a_check_says_what_it_expects_in_a_fixed_order():
    check = REPORT.select(role={"title", "heading"}, section="Costs").has(size=14, font="Georgia")
    assert check.expected == "in a.docx, role 'heading' or 'title', section 'Costs': font Georgia, size 14"
    assert check.paths == ("a.docx",)


def test_a_check_can_be_held_against_another_copy_of_the_file():
    check, work = BOOK.figure("Total").shows(5), work_on({"a.xlsx": book_of(["Total", 5])})
    attached = Work(replace(work.outcome, files={"a.xlsx": saved(book_of(["Total", 4]))}), work.setting)
    assert (check(work).ok, check(attached).ok) == (True, False)


def test_changing_an_input_cell_leaves_other_checks_their_own_reading():
    work = work_on({"a.xlsx": book_of([1, "=A1*2"])})
    assert work.document("a.xlsx", changed={"Data!A1": 4}).grids[0].cell("B1").value == 8
    assert work.document("a.xlsx").grids[0].cell("B1").value == 2
