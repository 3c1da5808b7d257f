from io import BytesIO
from zipfile import ZipFile

import pytest
from docx import Document
from openpyxl import load_workbook

from deskwork.config.errors import AuthoringError
from deskwork.documents import build as b

MARKUP = '<b>&amp; "x"</b>'


def opened(*blocks, **options):
    return Document(BytesIO(b.Report(blocks, **options).render()))


def part(name, *blocks):
    return ZipFile(BytesIO(b.Report(blocks).render())).read(name)


def test_roles_are_styles_and_text_is_literal():
    document = opened(b.Title("T", "S"), b.Heading("H", 2), MARKUP, b.Bullets(["I"]), author="Anna")
    assert [(p.style.name, p.text) for p in document.paragraphs] == [
        ("Title", "T"),
        ("Subtitle", "S"),
        ("Heading 2", "H"),
        ("Body Text", MARKUP),
        ("List Bullet", "I"),
    ]
    assert (document.core_properties.title, document.core_properties.author) == ("T", "Anna")
    assert not document.element.xpath("//w:r/w:rPr")


def test_direct_formatting_makes_an_untidy_paragraph():
    runs = (
        b.Run("Fake", bold=True, size=14, font="Impact", colour="FF0000"),
        b.Run("!", link="https://a.example"),
    )
    (paragraph,) = opened(b.Paragraph(runs, b.Layout(align="center", before=3, line=2))).paragraphs
    font, layout = paragraph.runs[0].font, paragraph.paragraph_format
    assert (font.bold, font.size.pt, font.name, str(font.color.rgb)) == (True, 14, "Impact", "FF0000")
    assert (layout.alignment.name, layout.space_before.pt, layout.line_spacing) == ("CENTER", 3, 2)
    assert paragraph.hyperlinks[0].url == "https://a.example"


def test_each_numbered_list_starts_again():
    steps = b.Bullets(["a", b.Bullets(["b"]), "c"], numbered=True)
    body = opened(steps, steps).element
    assert body.xpath("//w:numId/@w:val") == ["1", "2", "1", "3", "4", "3"]
    assert body.xpath("//w:ilvl/@w:val") == ["0", "1", "0"] * 2


def test_a_table_repeats_its_header_merges_and_aligns_numbers():
    table = b.Table(
        ["A", "B", "C"], [["x", "y", "1 200,5"], ["Итого", "", "£3"]], merges=[(2, 0, 2, 1)], caption="Z"
    )
    document = opened(table, lang="ru")
    rows = document.tables[0].rows
    assert document.paragraphs[0].text == "Таблица 1 — Z"
    assert [cell.text for cell in rows[2].cells] == ["Итого", "Итого", "£3"]
    assert [cell.paragraphs[0].alignment is not None for cell in rows[1].cells] == [False, False, True]
    assert len(document.element.xpath("//w:tblHeader")) == 1


def test_contents_and_page_numbers_are_fields():
    blocks = b.Contents(1), b.Heading("One ✅"), b.Heading("Deep", 2), b.PageBreak(), b.Heading("Two")
    document = opened(*blocks)
    assert [p.text for p in document.paragraphs if p.style.name == "toc 1"] == ["One ✅\t1", "Two\t2"]
    assert document.element.xpath("//w:instrText/text()")[0].startswith(" TOC ")
    assert set(document.element.xpath("//@w:anchor")) <= set(
        document.element.xpath("//w:bookmarkStart/@w:name")
    )
    assert document.sections[0].footer._element.xpath("//w:instrText/text()") == [" PAGE "]


def test_review_marks():
    text = b.Paragraph(
        (b.Commented("Fee", "Why?", "Li"), b.Tracked("10", MARKUP, "O'Neil"), b.Footnote("a<b"))
    )
    document = opened(text)
    assert [(comment.author, comment.text) for comment in document.comments] == [("Li", "Why?")]
    assert document.element.xpath("//w:del//w:delText/text() | //w:ins//w:t/text()") == ["10", MARKUP]
    assert b"a&lt;b" in part("word/footnotes.xml", text)


def test_a_chart_is_native_and_has_its_data():
    chart = b.Chart("line", "Sales", ["May", "June"], [b.Series("Tea", [1, 2])])
    assert b"<c:lineChart>" in part("word/charts/chart1.xml", chart)
    data = load_workbook(BytesIO(part("word/embeddings/data1.xlsx", chart))).active
    assert list(data.values) == [(None, "Tea"), ("May", 1), ("June", 2)]


def test_language_and_east_asian_font_are_set():
    styles = opened(lang="ru", theme=b.CLARET).styles.element
    assert styles.xpath("//w:docDefaults//w:lang/@w:val | //w:docDefaults//w:rFonts/@w:eastAsia") == [
        "宋体",
        "ru-RU",
    ]


@pytest.mark.parametrize(
    ("describe", "complaint"),
    [
        (lambda: b.Table(["A"], [["1", "2"]]), "differ in length"),
        (lambda: b.Table(["A"], [[1]]), "as text"),
        (lambda: b.Report([b.Run("x")]), "no block"),
        (lambda: b.Bullets("abc"), "sequence of items"),
    ],
)
def test_refuses_a_wrong_description(describe, complaint):
    with pytest.raises(AuthoringError, match=complaint):
        describe()
