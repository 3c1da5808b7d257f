import docx
from openpyxl.worksheet.hyperlink import Hyperlink
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from deskwork.authoring import Deliverable, build
from tests.documents.samples import append_xml, field, statement
from tests.grading.office.trial import book_of, deck_of, fails, holds

DECK, REPORT, BOOK = Deliverable("deck.pptx"), Deliverable("report.docx"), Deliverable("book.xlsx")
A, B = DECK.select(exactly="A"), DECK.select(exactly="B")


def two_shapes(first="A"):
    return deck_of((first, 0, 0, 99, 99), ("B", 200, 0, 99, 99), slides=3)


def test_a_link_to_a_slide_by_number_or_by_jump():
    check, direct, jumping = A.links_to(DECK.select(slide=2)), two_shapes(), two_shapes()
    assert "has no link" in fails(check, direct)
    direct.slides[0].shapes[0].click_action.target_slide = direct.slides[1]
    jump = f'<a:hlinkClick {nsdecls("a")} action="ppaction://hlinkshowjump?jump=nextslide"/>'
    jumping.slides[0].shapes[0].text_frame.paragraphs[0].runs[0].font._element.append(parse_xml(jump))
    holds(check, direct)
    holds(check, jumping)
    direct.slides[0].shapes[0].click_action.target_slide = direct.slides[2]
    assert "leads to slide “3”" in fails(check, direct)


def test_a_link_to_an_address():
    check, as_field = REPORT.links_to("https://example.com/Terms", on="terms"), docx.Document()
    append_xml(as_field.add_paragraph(), field('HYPERLINK "https://EXAMPLE.com/Terms/"', "Our terms"))

    def linked(words, path):
        return build.Report(
            [build.Paragraph(["terms ", build.Run(words, link=f"https://example.com/{path}")])]
        )

    holds(check, as_field)
    holds(check, linked("terms", "Terms"))
    assert "leads to" in fails(check, linked("terms", "terms"))
    assert "no link on" in fails(check, linked("here", "Terms"))


def test_a_cross_reference_must_be_live_and_reach_its_target():
    check = REPORT.select(text="See").links_to(REPORT.select(role="heading", text="Costs"))

    def referring(markup):
        document = docx.Document()
        append_xml(document.add_paragraph("See "), markup)
        for number, name in enumerate(("Costs", "Sales")):
            append_xml(
                document.add_heading(name), f'<w:bookmarkStart w:id="{number}" w:name="_Ref{number}"/>'
            )
        return document

    holds(check, referring(field(r"REF _Ref0 \h", "Costs")))
    holds(check, referring('<w:hyperlink w:anchor="_Ref0"><w:r><w:t>Costs</w:t></w:r></w:hyperlink>'))
    assert '"Sales"' in fails(check, referring(field("REF _Ref1", "Costs")))
    assert "nowhere" in fails(check, referring(field("REF _Ref7", "Costs")))
    assert "no link" in fails(check, referring("<w:r><w:t>Costs</w:t></w:r>"))


def test_a_link_to_a_sheet_in_three_ways():
    book = book_of(["Go"], ["Go"], ['=HYPERLINK("#\'Q 2\'!A1","Go")'], ["Stay"])
    book.create_sheet("Q 2")["A1"] = "Here"
    book.active["A1"].hyperlink = "#'Q 2'!A1"
    book.active["A2"].hyperlink = Hyperlink("A2", location="'Q 2'!$A$1")
    second = BOOK.select(kind="sheet", sheet="Q 2")
    holds(BOOK.select(sheet="Data", range="A1:A3").links_to(second), book)
    holds(BOOK.select(sheet="Data", range="A1:A3").links_to(second.select(range="A1")), book)
    assert "A4" in fails(BOOK.select(exactly="Stay").links_to(second), book)


def test_a_link_over_a_line_of_a_pdf():
    pdf = Deliverable("a.pdf")
    holds(pdf.select(text="Statement").links_to(pdf.select(page=2)), statement())
    holds(pdf.select(kind="bookmark").links_to(pdf.select(page=2)), statement())
    assert "page “2”" in fails(pdf.select(text="Statement").links_to(pdf.select(page=1)), statement())
    assert "no link" in fails(pdf.select(text="1,250").links_to(pdf.select(page=2)), statement())


def animated(*steps, first="A"):
    deck, effects = two_shapes(first), ""
    for index, trigger, *paragraph in steps:
        lines = "".join(f'<p:txEl><p:pRg st="{n}" end="{n}"/></p:txEl>' for n in paragraph)
        effects += (
            f'<p:par><p:cTn presetClass="entr" presetID="10" nodeType="{trigger}Effect"><p:tgtEl>'
            f'<p:spTgt spid="{deck.slides[0].shapes[index].shape_id}">{lines}</p:spTgt>'
            "</p:tgtEl></p:cTn></p:par>"
        )
    deck.slides[0].element.append(parse_xml(f"<p:timing {nsdecls('p')}>{effects}</p:timing>"))
    return deck


def test_animations_in_order_with_their_triggers():
    slide = DECK.select(slide=1)
    check = slide.plays(A.animated(effect="fade", trigger="click"), B.animated(trigger="after_previous"))
    holds(check, animated((0, "click"), (1, "after")))
    holds(check, animated((0, "click", 1), (1, "after", 0), first="Z\nA"))
    assert "step 1 animates “B”" in fails(check, animated((1, "click"), (0, "after")))
    assert "step 1 animates" in fails(check, animated((0, "click", 0), (1, "after"), first="Z\nA"))
    assert "trigger with_previous" in fails(check, animated((0, "click"), (1, "with")))
    assert "has 1 animations" in fails(check, animated((0, "click")))
    assert "role entrance" in fails(slide.plays(A.animated("exit")), animated((0, "click")))


def test_every_slide_has_the_transition():
    deck, check = deck_of(slides=2), DECK.has_transition(effect="fade", advance_after=5)
    markup = f'<p:transition {nsdecls("p")} advTm="5000"><p:fade/></p:transition>'
    deck.slides[0].element.append(parse_xml(markup))
    assert "slide 2 has no transition" in fails(check, deck)
    deck.slides[1].element.append(parse_xml(markup))
    holds(check, deck)
    assert "effect fade" in fails(DECK.select(slide=2).has_transition(effect="push"), deck)
