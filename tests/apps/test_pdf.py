import io

import pytest
from pypdf import PdfWriter
from reportlab.pdfgen.canvas import Canvas

from deskwork.documents.build import Heading, PageBreak, Pdf, Scan
from tests.apps.called_file import CalledFile

THREE_PAGES = Pdf([Heading("One"), PageBreak(), Heading("Два"), PageBreak(), Heading("三")], footer="")


@pytest.fixture
def pdf(office):
    return CalledFile(office, "pdf", "a.pdf", THREE_PAGES.render())


@pytest.fixture
def form(office):
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.drawString(50, 760, "Request for a business trip, to be handed in a week before leaving")
    fields = canvas.acroForm
    fields.textfield(name="name", tooltip="Full name", x=50, y=700, width=200, height=20, maxlen=30)
    fields.textfield(name="number", value="17", x=50, y=660, fieldFlags="readOnly")
    fields.checkbox(name="agreed", x=50, y=620)
    fields.choice(name="city", value="Omsk", options=["Omsk", "Xian"], x=50, y=560)
    for x, value in ((50, "rail"), (90, "OfficeCar")):
        fields.radio(name="by", value=value, selected=value == "rail", x=x, y=520)
    canvas.showPage()
    canvas.save()
    return CalledFile(office, "pdf", "form.pdf", file.getvalue())


def texts(file):
    return [page.text for page in file.all("page")]


def test_describe(pdf):
    described = pdf("describe")
    assert (described["pages"], described["sizes"]) == (
        3,
        [{"pages": "1-3", "width": 595.3, "height": 841.9}],
    )
    assert described["bookmarks"][1] == {"title": "Два", "page": 2, "level": 1}


def test_read_gives_the_chosen_pages_and_positions(pdf):
    assert pdf("read", pages="2-") == "[Page 2 of 3]\nДва\n[Page 3 of 3]\n三"
    assert pdf("read", pages=1, positions=True).endswith("One@68")
    pdf.refuses("pages are 1 to 3", "read", pages="1-999999999")
    pdf.refuses("Write pages like", "read", pages="first")


def test_view_gives_a_picture(pdf):
    [picture] = pdf.office.result(pdf.person, "pdf_view", path="a.pdf", page=2).pictures
    assert picture.data.startswith(b"\x89PNG")
    pdf.refuses("no page 4", "view", page=4)


def test_create_sets_markdown_in_three_scripts(pdf):
    pdf.workspace.write("чек.png", Scan(["Paid"]).render())
    markdown = (
        "# Отчёт\n\n## 费用\n\n**Bold** <b> [site](https://a.example)\n\n1. one\n   - inner\n\n"
        "| Item | Sum |\n|---|---|\n| Такси | 900 |\n\n[pagebreak]\n\n![Receipt](чек.png)"
    )
    pdf("create", markdown=markdown, footer="{page}/{pages}", overwrite=True)
    first, second = texts(pdf)
    assert first.splitlines() == [
        "Отчёт",
        "费用",
        "Bold <b> site",
        "1. one",
        "– inner",
        "Item Sum",
        "Такси 900",
        "1/2",
    ]
    assert "Receipt" in second
    assert [link.props["url"] for link in pdf.all("link")] == ["https://a.example"]
    assert len(pdf.all("picture")) == 1


@pytest.mark.parametrize(
    ("words", "markdown"),
    [
        ("U\\+1F600", "😀"),
        ("outside the workspace", "![](../secret.png)"),
        ("taller than a page", "| a |\n|---|\n| " + "word " * 3000 + "|"),
    ],
    ids=["emoji", "outside", "tall"],
)
def test_create_refuses_what_it_cannot_set(pdf, words, markdown):
    pdf.refuses(words, "create", markdown=markdown, overwrite=True)


def test_assemble_merges_reorders_and_rotates(pdf):
    pdf("create", path="b.pdf", markdown="Cover", footer="")
    sources = [
        {"path": "b.pdf"},
        {"path": "a.pdf", "pages": "3-2"},
        {"path": "a.pdf", "pages": 3, "rotate": -90},
    ]
    pdf("assemble", path="c.pdf", sources=sources)
    assert texts(pdf.beside("c.pdf")) == ["Cover", "三", "Два", "三"]
    assert [page.props.get("rotation") for page in pdf.beside("c.pdf").all("page")] == [None, None, None, 270]
    assert {mark.text for mark in pdf.beside("c.pdf").all("bookmark")} == {"Два", "三"}
    pdf.refuses("already exists", "assemble", sources=sources)


def test_assembling_all_pages_changes_nothing(pdf, form):
    for file in (pdf, form):
        assert file.touched("assemble", sources=[{"path": file.path}], overwrite=True) == set()


def test_a_form_is_described_and_filled(form):
    assert {field["name"]: field["value"] for field in form("describe")["form_fields"]}["agreed"] is False
    answers = {"name": "Пётр 王", "agreed": True, "city": "xian", "by": "OfficeCar"}
    fields = [{"name": name, "value": value} for name, value in answers.items()]
    assert form.touched("fill_form", fields=fields) == {"changed form_field"}
    described = {field["name"]: field for field in form("describe")["form_fields"]}
    assert {name: field["value"] for name, field in described.items()} == answers | {
        "city": "Xian",
        "number": "17",
    }
    assert (described["by"]["options"], described["name"]["label"]) == (["rail", "OfficeCar"], "Full name")


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ("no field", "nmae", ""),
        ("read-only", "number", "1"),
        ("Omsk, Xian", "city", "Rome"),
        ("30", "name", "x" * 31),
    ],
)
def test_a_wrong_answer_is_refused(form, words, name, value):
    form.refuses(words, "fill_form", fields=[{"name": name, "value": value}])


def test_a_watermark_adds_text_and_nothing_else(form):
    stamps = [{"text": "草稿", "position": "center", "size": 60, "opacity": 0.2, "angle": 45}]
    assert form.touched("stamp", stamps=stamps) == {"added paragraph"}


def test_page_numbers_may_start_later(pdf):
    stamps = [{"text": "Стр. {page}/{pages}", "pages": "2-", "first_number": 1}]
    pdf("stamp", stamps=stamps)
    assert texts(pdf) == ["One", "Два\nСтр. 1/2", "三\nСтр. 2/2"]


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_stamp_is_placed_as_the_page_is_shown(pdf, angle):
    pdf("assemble", sources=[{"path": "a.pdf", "pages": "1", "rotate": angle}], overwrite=True)
    pdf("stamp", stamps=[{"text": "APPROVED", "x": 200, "y": 300}], save_as="b.pdf")
    [line] = [line.props for line in pdf.beside("b.pdf").all("paragraph") if line.text == "APPROVED"]
    assert (line["x"], line["y"], line["height"]) == pytest.approx((200, 300, 12), abs=2)
    assert texts(pdf) == ["One"]


def test_bookmarks_are_added_or_replaced(pdf):
    marks = [{"title": "附录", "page": 2}, {"title": "Inner", "page": 3, "level": 2}]
    assert pdf.touched("set_bookmarks", bookmarks=marks, keep_existing=True) == {"added bookmark"}
    pdf("set_bookmarks", bookmarks=marks)
    assert pdf("describe")["bookmarks"] == [{"level": 1} | mark for mark in marks]
    pdf.refuses("level 1 before it", "set_bookmarks", bookmarks=marks[1:])


def encrypted(data):
    writer, file = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    writer.encrypt("secret")
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("words", "spoil"),
    [
        ("is empty", lambda data: b""),
        ("truncated", lambda data: data[:2000]),
        ("really plain text", lambda data: b"hello"),
        ("encrypted", encrypted),
        ("damaged", lambda data: b"%PDF-1.4\n1 0 obj 1 0 R endobj\ntrailer <</Root 1 0 R>>\n%%EOF"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(pdf, words, spoil):
    pdf.workspace.write("a.pdf", spoil(pdf.data))
    pdf.refuses(words, "read")
    pdf.refuses(words, "stamp", stamps=[{"text": "x"}])
    pdf.refuses(words, "assemble", overwrite=True, sources=[{"path": "a.pdf"}])


def test_a_page_tree_that_multiplies_itself_is_refused(pdf):
    branches = [b"<</Type/Pages/Count 1/Kids[%b]>>" % (b"%d 0 R " % (n + 1) * 10) for n in range(2, 12)]
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", *branches, b"<</Type/Page/MediaBox[0 0 99 99]>>"]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % pair for pair in enumerate(objects, 1))
    pdf.workspace.write("a.pdf", b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF")
    pdf.refuses("limit|takes more than", "stamp", stamps=[{"text": "x"}])
