"""The long Word scenarios, done in other ways than their references take."""

from copy import deepcopy
from dataclasses import replace

import docx
from docx.shared import Pt

import deskwork
from deskwork.audit.subject import Subject
from deskwork.documents.build.docx_text import field
from tests.grading.office.trial import in_word, saved
from tests.solving import failures

REPORT = "report.docx"


def solved(task):
    subject = Subject(deskwork.list_tasks(f"documents/{task}")[0])
    return subject, in_word(subject.reference.files[REPORT])


def failed(subject, report):
    files = {**subject.reference.files, REPORT: saved(report)}
    verdict = subject.task.grade(replace(subject.reference, files=files))
    return [failure.partition(":")[0] for failure in failures(verdict)]


def test_a_cover_may_be_a_different_first_page_and_a_running_head_a_field():
    subject, report = solved("page-sections/1/en")
    cover, front, first, *rest = report.sections
    cover._sectPr.getparent().remove(cover._sectPr)
    report.paragraphs[3].add_run().add_break(docx.enum.text.WD_BREAK.PAGE)
    front.different_first_page_header_footer = True
    first.header.paragraphs[0].clear()
    field(first.header.paragraphs[0], 'STYLEREF "Heading 1"', "A chapter")
    for section in rest:
        section.header.is_linked_to_previous = True
    assert failed(subject, report) == ["gives the foreword its number"]
    numbers = front._sectPr.find("{*}pgNumType")
    numbers.set(numbers.tag.replace("pgNumType", "start"), "0")
    assert failed(subject, report) == []


def test_body_text_may_get_its_look_from_a_new_style_but_not_from_one_that_reaches_too_far():
    subject, report = solved("house-style/0/en")
    style = report.styles.add_style("Report Body", 1)
    for paragraph in (p for p in report.paragraphs if p.style.name == "Body Text"):
        style.font.name, style.font.size = paragraph.runs[0].font.name, paragraph.runs[0].font.size
        style.element.get_or_add_pPr()[:] = deepcopy(paragraph._p.xpath("w:pPr/w:spacing | w:pPr/w:jc"))
        style.paragraph_format.space_before = None
        for direct in paragraph._p.xpath(".//w:rFonts | .//w:sz | w:pPr/w:spacing | w:pPr/w:jc"):
            direct.getparent().remove(direct)
        paragraph.style = style
    assert failed(subject, report) == []
    next(run for p in report.paragraphs for run in p.runs if run.italic).font.size = Pt(9)
    report.styles["Normal"].font.name = "Impact"
    assert failed(subject, report) == [
        "gives the body text the size now in force",
        "leaves the cover, the emphasis and the rest alone",
    ]
