import io

from pypdf import PdfWriter

from deskwork.authoring import PagesOf, PdfFile, build
from tests.grading.office.trial import fails, holds

OUT = PdfFile("out.pdf")


def rewritten(pdf, edit):
    writer, file = PdfWriter(clone_from=io.BytesIO(pdf.render())), io.BytesIO()
    edit(writer)
    writer.write(file)
    return file.getvalue()


def test_a_secret_is_found_under_a_bar_but_not_inside_a_longer_word():
    pdf = build.Pdf([build.Paragraph(["Annual rota: ring ", build.Covered("0770 0900")])])
    assert "still there" in fails(OUT.pages_withhold("07700900"), pdf)
    holds(OUT.pages_withhold("Ann"), pdf)


def test_a_secret_is_found_in_properties_and_in_a_comment_that_was_only_unhooked():
    check, noted = OUT.metadata_withholds("Анна"), build.Pdf(["Text"], notes=[(1, "Это Анна")])
    holds(check, build.Pdf(["Text"]))
    fails(check, build.Pdf(["Text"], author="Анна Ли"))
    fails(check, rewritten(noted, lambda writer: writer.pages[0].pop("/Annots")))


def test_a_page_number_is_not_joined_to_the_last_line_of_a_sparse_page():
    table = build.Table(["月份", "延误"], [["五月", "29"]] * 6)
    holds(OUT.has_page_numbers(), build.Pdf([build.Heading("附表"), table], lang="zh"))
    fails(OUT.has_page_numbers(), build.Pdf(["1"], footer=""))


def test_pages_must_be_those_of_the_input():
    inputs = {"in.pdf": build.Pdf(["One", build.PageBreak(), "Two"], footer="")}
    check = OUT.consists_of(PagesOf("in.pdf", 2))
    holds(check, build.Pdf(["Two"]), inputs=inputs)
    assert "is not page 2" in fails(check, build.Pdf(["One"]), inputs=inputs)
