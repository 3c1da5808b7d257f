import re

import pytest

from deskwork.config.errors import AuthoringError
from deskwork.documents import Selector
from tests.documents.samples import opened, report, workbook


def texts(document, **conditions):
    return [element.text for element in Selector(**conditions).select(document)]


def test_text_is_found_whatever_its_case_or_by_a_pattern():
    document = opened(report(), "docx")
    assert texts(document, kind="paragraph", text="REVENUE  grew") == ["Revenue grew by 12%"]
    assert texts(document, kind="cell", text=re.compile(r"^Q\d$")) == ["Q1", "Q2"]
    assert texts(document, role=("title", "caption")) == ["Annual report", "Figure 1"]


def test_a_section_is_a_number_or_a_heading():
    document = opened(report(), "docx")
    assert texts(document, section="outlook") == ["Outlook", "Steady."]
    assert texts(document, role="heading", section=1) == ["Results"]


def test_a_range_takes_cells_and_what_lies_over_them():
    document = opened(workbook(), "xlsx")
    assert texts(document, kind="cell", sheet="sales", range="B:B") == ["Qty", "2", "4", "6"]
    assert [element.kind for element in Selector(range="H5").select(document)] == ["chart"]


def test_hidden_elements_are_selected_only_on_request():
    document = opened(report(), "docx")
    assert [texts(document, kind="revision", hidden=hidden) for hidden in (False, True, None)] == [
        ["45"],
        ["30"],
        ["30", "45"],
    ]


def test_a_selector_describes_itself_and_refuses_slips():
    assert str(Selector(kind="shape", slide=[2, 1])) == "kind 'shape', slide 1 or 2"
    with pytest.raises(AuthoringError, match="Did you mean paragraph"):
        Selector(kind="paragraf")
    with pytest.raises(AuthoringError, match="B2:D9"):
        Selector(range="Sales!A1")
