"""Validations and conditional formats are judged by their effect, and blocks and rows by their values."""

import pytest
from openpyxl.formatting.rule import CellIsRule, FormulaRule
from openpyxl.styles import PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from deskwork.authoring import Deliverable, Listing
from tests.grading.office.trial import book_of, fails, holds

BOOK = Deliverable("a.xlsx")
SHEET = BOOK.select(kind="sheet", sheet="Data")
RED, AMBER = PatternFill(bgColor="FFC7CE"), PatternFill(bgColor="FFEB9C")


def guarded(**rule):
    book = book_of([1], [2], [3])
    book.active.add_data_validation(DataValidation(**{"sqref": "B2:B9", "showErrorMessage": True} | rule))
    return book


@pytest.mark.parametrize(
    "rule",
    [
        {"type": "whole", "formula1": "1", "formula2": "$A$3"},
        {"type": "list", "formula1": '"1,2,3"'},
        {"type": "list", "formula1": "Data!$A$1:$A$3"},
        {"type": "custom", "formula1": "AND(B2=INT(B2),B2>0,B2<4)"},
    ],
)
def test_a_validation_may_be_written_in_any_way_but_must_stop_the_entry(rule):
    check = SHEET.validates({"B2": 1, "B9": 3}, {"B3": 0, "B4": 2.5, "B5": "x", "B8": 4})
    holds(check, guarded(**rule))
    assert "B3 accepts" in fails(check, guarded(**rule, errorStyle="warning"))
    assert "B8 accepts" in fails(check, guarded(**rule, sqref="B2:B7"))


def test_a_list_that_is_not_anchored_slides_away():
    check = SHEET.validates({"B9": 1}, {"B2": 7})
    assert "B9 refuses" in fails(check, guarded(type="list", formula1="A1:A3"))


def test_the_first_conditional_fill_that_applies_is_the_one_shown():
    book = book_of([1], [5], [9])
    book.active.conditional_formatting.add("A1:B4", FormulaRule(["$A1>8"], fill=RED))
    book.active.conditional_formatting.add("A1:A4", CellIsRule("greaterThan", ["4"], fill=AMBER))
    holds(SHEET.highlights("FFC7CE", ["A3", "B3", "B4"], ["A1", "A2"], {"A4": 10}), book)
    assert "A3 gets FFC7CE" in fails(SHEET.highlights("FFEB9C", ["A2", "A3"], ["A1"]), book)


def test_a_block_is_read_from_its_corner():
    book = book_of(["x", 1, 2], ["y", 3, "=B2+1"])
    holds(BOOK.shows_from("Data!B1", [1, 2], [3, 4]), book)
    assert "D1 is empty" in fails(BOOK.shows_from("Data!B1", [1, 2, 3]), book)


def test_some_rows_of_a_listing_are_judged_apart_but_may_not_be_hedged():
    table = Listing("a.xlsx", "Code", {"A-1": {"Units": 1}, "A-2": {"Units": 2}})
    rows = ["Code", "Units"], ["A-1", 1], ["A-2", 5]
    holds(table.has_right_rows(["A-1"]), book_of(*rows))
    assert "Units for A-2 is 5" in fails(table.has_right_rows(["A-2"]), book_of(*rows))
    assert "repeated" in fails(table.has_right_rows(["A-1"]), book_of(*rows, ["A-1", 7]))


@pytest.mark.parametrize("stops", [True, False])
def test_a_rule_with_no_fill_may_stop_those_after_it(stops):
    book = book_of([None], [1])
    book.active.conditional_formatting.add("A1:A2", FormulaRule(['A1=""'], stopIfTrue=stops))
    book.active.conditional_formatting.add("A1:A2", FormulaRule(["A1<5"], fill=RED))
    (holds if stops else fails)(SHEET.highlights("FFC7CE", ["A2"], ["A1"]), book)
