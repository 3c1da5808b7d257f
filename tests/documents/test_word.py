import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from docx.shared import Pt

from deskwork.documents import Area, Selector, build
from tests.documents.samples import append_xml, field, only, opened, report

TEXT_BOX = """<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
<mc:Choice Requires="wps"><w:drawing {namespaces}><wp:anchor>
  <wp:positionH relativeFrom="page"><wp:posOffset>127000</wp:posOffset></wp:positionH>
  <wp:extent cx="1270000" cy="635000"/><wp:wrapSquare/><wp:docPr id="9" name="Box"/>
  <a:graphic><a:graphicData><wsp xmlns="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">
    <spPr><a:solidFill><a:srgbClr val="ffee00"/></a:solidFill></spPr><txbx>{content}</txbx>
  </wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></mc:Choice>
<mc:Fallback><w:pict><shape style="width:100pt"><textbox>{content}</textbox></shape></w:pict></mc:Fallback>
</mc:AlternateContent></w:r>""".format(
    namespaces=nsdecls("wp", "a"),
    content="<w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent>",
)


def with_markup(markup):
    document = docx.Document()
    append_xml(document.add_paragraph(), markup)
    return document


def test_formatting_comes_through_the_style_chain_and_the_theme():
    document = docx.Document()
    document.styles["Heading 1"].font.italic = True
    own = document.styles.add_style("Chapter", WD_STYLE_TYPE.PARAGRAPH)
    own.base_style, own.font.size = document.styles["Heading 1"], Pt(20)
    document.add_paragraph("One", "Chapter").runs[0].bold = False
    heading = only(opened(document, "docx"), role="heading")
    expected = {
        "style": "Chapter",
        "level": 1,
        "size": 20,
        "italic": True,
        "font": "Calibri",
        "color": "365F91",
    }
    assert heading.props.items() >= expected.items()
    assert "bold" not in heading.props


def test_emphasis_inside_an_italic_style_is_upright():
    document = docx.Document()
    document.add_paragraph("Said ", "Quote").add_run("this", "Emphasis")
    assert ["italic" in span.props for span in only(opened(document, "docx"), role="quote").spans] == [
        True,
        False,
    ]


def test_runs_that_look_alike_are_one_span():
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text, bold in (("Pri", None), ("ce: ", False), ("1", True), ("20", True)):
        paragraph.add_run(text).bold = bold
    found = only(opened(document, "docx"), kind="paragraph")
    assert [span.text for span in found.spans] == ["Price: ", "120"]
    assert "bold" not in found.props


def test_deleted_and_hidden_text_is_marked_and_not_shown():
    file = report()
    file.add_paragraph("Seen").add_run(" unseen").font.hidden = True
    document = opened(file, "docx")
    assert only(document, kind="paragraph", text="Pay").text == "Pay within 45"
    assert only(document, role="deletion", hidden=True).text == "30"
    assert only(document, role="insertion").props == {"author": "Bo"}
    assert only(document, kind="hidden_text", hidden=True).text == " unseen"
    assert "unseen" not in document.text


def test_a_table_has_merges_and_the_look_of_its_style():
    document = opened(report(), "docx")
    (grid,) = document.grids
    assert {column: cell.value for column, cell in grid.rows[3].items()} == {1: "Total", 3: "30"}
    assert grid.merged == [Area(3, 1, 3, 2)]
    assert only(document, kind="paragraph", range="B1").props["bold"]
    assert "bold" not in only(document, kind="paragraph", range="B2").props
    assert grid.cell("B2").props["fill"] == "D3DFEE"


def test_cells_merged_downwards_are_one():
    document = docx.Document()
    table = document.add_table(3, 2)
    table.cell(0, 0).merge(table.cell(2, 0)).text = "All"
    table.cell(2, 1).text = "Last"
    (grid,) = opened(document, "docx").grids
    assert (grid.merged, grid.cell("B3").value) == ([Area(1, 1, 3, 1)], "Last")


def test_lists_are_counted():
    items = Selector(role="list_item").select(opened(report(), "docx"))
    assert [item.props["label"] for item in items] == ["1.", "2.", "•"]


def test_sections_inherit_headers():
    document = opened(report(), "docx")
    assert only(document, kind="section", section=2).props["orientation"] == "landscape"
    header = only(document, kind="header", section=2)
    assert (header.text, header.props) == ("Northwind", {"linked": True})
    assert only(document, role="page", section=1).props == {"code": "PAGE"}


def test_a_field_shows_its_result_and_not_its_code():
    document = opened(with_markup(field(r"REF total \h", "Table 2")), "docx")
    assert document.text == "Table 2"
    assert only(document, kind="field", role="ref").props["target"] == "total"


def test_links_and_comments_know_their_words():
    document = opened(report(), "docx")
    assert (only(document, kind="link").text, only(document, kind="link").props) == (
        "Our site",
        {"url": "https://example.com/"},
    )
    assert only(document, kind="comment").props == {"author": "Ann", "target_text": "12%"}


def test_a_text_box_is_read_once():
    document = opened(with_markup(TEXT_BOX), "docx")
    assert document.text == "Boxed"
    assert only(document, kind="shape").props.items() >= {"x": 10, "width": 100, "fill": "FFEE00"}.items()


def test_content_controls_and_footnotes_are_read():
    file = with_markup(
        '<w:sdt><w:sdtPr><w:tag w:val="client"/></w:sdtPr>'
        "<w:sdtContent><w:r><w:t>Acme</w:t></w:r></w:sdtContent>"
        '</w:sdt><w:r><w:footnoteReference w:id="2"/></w:r>'
    )
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Since 1990</w:t></w:r></w:p></w:footnote>'
    markup = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, markup, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document = opened(file, "docx")
    assert document.text == "Acme\nSince 1990"
    assert only(document, kind="control", text="Acme").props["tag"] == "client"
    assert only(document, role="footnote").text == "Since 1990"


def test_the_text_starts_with_the_body_and_not_with_a_page_number():
    assert opened(build.Report(["Body"], header="Head").render(), "docx").text == "Body\nHead\n1"
