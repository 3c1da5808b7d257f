import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from deskwork.config.errors import AuthoringError
from deskwork.documents import build as b


def pages(*blocks, **options):
    return PdfReader(BytesIO(b.Pdf(blocks, **options).render())).pages


def words(page):
    return " ".join(page.extract_text().split())


@pytest.mark.parametrize("theme", [b.HARBOUR, b.CLARET])
def test_three_scripts_and_markup_come_back_as_text_in_embedded_fonts(theme):
    text = "Счёт № 5: 1 200 ₽, £3, 合计 <b>&amp;</b>"
    (page,) = pages(text, b.Table(["A"], [["b"]]), b.Bullets(["c"]), theme=theme)
    assert text in words(page)
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/FontDescriptor"]


def test_a_long_table_repeats_its_header_on_numbered_pages():
    table = b.Table(["Item", "Sum"], [[f"row{n}", "1"] for n in range(80)])
    found = [words(page) for page in pages(table, footer=("Page ", b.PAGE, " of ", b.PAGES))]
    assert len(found) == 3
    for number, text in enumerate(found, 1):
        assert text.startswith("Item Sum")
        assert text.endswith(f"Page {number} of 3")
    assert " ".join(found).count("row") == 80


def test_a_cover_is_bare_and_contents_give_true_pages():
    blocks = b.Title("Plan", cover=True), b.Contents(), b.PageBreak(), b.Heading("Costs")
    cover, contents, _ = map(words, pages(*blocks, header="Acme"))
    assert cover == "Plan"
    assert sorted(re.findall(r"[A-Za-z]+|\d+", contents)) == ["2", "3", "Acme", "Contents", "Costs"]


def test_changes_are_accepted_and_footnotes_close_the_document():
    (page,) = pages(b.Paragraph((b.Tracked("old", "new", "Li"), b.Footnote("Net."))), footer="")
    assert words(page).replace(" ", "") == "new11.Net."


def test_a_missing_glyph_is_refused():
    with pytest.raises(AuthoringError, match=r"U\+2705"):
        pages("Done ✅")
