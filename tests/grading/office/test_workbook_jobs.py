"""The Excel scenarios: right work passes however it is done, and near misses do not."""

import io
from dataclasses import replace
from functools import cache

import openpyxl
from openpyxl.worksheet.datavalidation import DataValidation

import deskwork
from deskwork.audit.deliveries import deliveries
from deskwork.audit.print_settings import unset_print_settings
from deskwork.audit.subject import Subject
from tests.grading.office.trial import saved
from tests.solving import failures


@cache
def subject_of(scenario):
    return Subject(deskwork.list_tasks(f"documents/{scenario}/0/en")[0])


def opened(scenario, *, solved=True):
    subject = subject_of(scenario)
    files = subject.reference.files if solved else subject.setting.inputs
    return openpyxl.load_workbook(io.BytesIO(files[subject.deliverables[0]]))


def failed(scenario, book):
    subject = subject_of(scenario)
    files = {**subject.reference.files, subject.deliverables[0]: saved(book)}
    verdict = subject.task.grade(replace(subject.reference, files=files))
    return [failure.partition(":")[0] for failure in failures(verdict)]


def test_a_register_may_use_lists_and_limits_in_place_of_formulas():
    book = opened("guarded-register")
    rules = book["Loans"].data_validations.dataValidation
    del rules[1:]
    for column, kind, operator, *formulas in [
        ("C", "list", None, "Items!$A$2:$A$9", None),
        ("D", "whole", "between", "1", "Settings!$B$3"),
        ("E", "decimal", "between", "0", "Settings!$B$4"),
        ("F", "date", "lessThanOrEqual", "Settings!$B$2", None),
        ("G", "date", "between", "$F4", "$F4+Settings!$B$5"),
        ("H", "date", "greaterThanOrEqual", "F4", None),
    ]:
        cells = f"{column}4:{column}200"
        rules.append(DataValidation(kind, *formulas, showErrorMessage=True, operator=operator, sqref=cells))
    assert failed("guarded-register", book) == []


def test_a_calculator_may_look_its_rates_up_another_way_but_not_hold_them():
    book = opened("price-calculator")
    quote = book["Quote"]
    quote["B13"] = "=CEILING(MAX(B5,PRODUCT(B6:B8)/Tariff!$B$10),1)"
    band = "IF(B13<=2,2,IF(B13<=5,3,IF(B13<=10,4,5)))"
    quote["B14"] = f"=VLOOKUP(B4,Tariff!A4:F7,{band},FALSE)+MAX(B13-20,0)*VLOOKUP(B4,Tariff!A4:F7,6,0)"
    quote["B18"] = "=ROUND(B14+B15+B16+B17,2)"
    assert failed("price-calculator", book) == []
    quote["B17"] = f"=B14*{book['Tariff']['B14'].value}%"
    assert failed("price-calculator", book) == ["follows new terms"]


def test_a_line_of_the_model_earns_its_marks_though_the_lines_above_it_are_still_wrong():
    book, repaired = opened("broken-model", solved=False), opened("broken-model")
    for cell in repaired["Model"][21]:
        book["Model"][cell.coordinate] = cell.value
    names = failed("broken-model", book)
    assert len(names) == 16 and not any("tax" in name for name in names)


def test_every_print_setting_of_a_sheet_is_checked():
    subject = subject_of("print-ready")
    attempts = list(unset_print_settings(next(deliveries(subject))))
    kinds = {attempt.what.rpartition(" its ")[2]: attempt for attempt in attempts}
    assert len(kinds) >= 8
    assert not any(subject.task.grade(attempt.make()).passed for attempt in kinds.values())
