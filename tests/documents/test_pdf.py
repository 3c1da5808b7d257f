import io

import pytest
from PIL import Image
from pypdf import PdfWriter

from deskwork.documents import Unreadable, build, fingerprint, render_pdf_page
from tests.documents.samples import only, opened, picture, statement


def test_lines_have_a_page_a_place_and_a_look():
    document = opened(statement(), "pdf")
    assert document.text == "Statement\nAnn Lee\nTotal 1,250.00"
    title = only(document, kind="paragraph", page=1)
    assert title.props.items() >= {"x": 72, "size": 18, "bold": True, "color": "FF0000"}.items()
    assert title.props["y"] == pytest.approx(65, abs=5)
    assert [word for word, _, _ in only(document, kind="paragraph", page=2).props["words"]] == [
        "Total",
        "1,250.00",
    ]
    assert only(document, kind="hidden_text", hidden=True).text == "Secret"


def test_pictures_rules_links_fields_and_bookmarks_are_read():
    document = opened(statement(), "pdf")
    assert only(document, kind="picture").props["fingerprint"] == fingerprint(picture().read())
    assert only(document, kind="shape").props["width"] == pytest.approx(456, abs=3)
    assert only(document, kind="link").props["to_page"] == 2
    assert only(document, kind="form_field").props["name"] == "payer"
    assert only(document, kind="bookmark", text="The total").props["to_page"] == 2


def test_places_are_those_on_the_turned_page():
    writer, stream = PdfWriter(clone_from=io.BytesIO(statement())), io.BytesIO()
    writer.pages[0].rotate(90)
    writer.write(stream)
    props = only(opened(stream.getvalue(), "pdf"), kind="picture").props
    assert [props[name] for name in ("x", "y", "width", "height")] == [740, 400, 40, 80]


def test_a_page_is_drawn():
    image = Image.open(io.BytesIO(render_pdf_page(statement(), 1, dpi=72)))
    assert (image.format, image.size) == ("PNG", (600, 800))
    assert image.convert("RGB").getpixel((425, 40)) == (0, 0, 128)
    with pytest.raises(Unreadable, match="has no page 3: its pages are 1 to 2"):
        render_pdf_page(statement(), 3)


def test_a_password_is_named():
    with pytest.raises(Unreadable, match="is encrypted"):
        opened(statement(encrypt="secret"), "pdf")


@pytest.mark.parametrize(
    "rows", [["ABC", "123", "456", "789"], ["A", "1", "2", "3"], ["甲乙", *["是否"] * 12]]
)
def test_a_table_of_single_characters_is_read_row_by_row(rows):
    header, *body = map(list, rows)
    data = build.Pdf([build.Table(header, body)], footer="").render()
    assert opened(data, "pdf").text.splitlines() == [" ".join(row) for row in rows]
