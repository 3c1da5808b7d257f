import os
import re

import pytest

from deskwork.apps.editing.markup import Piece, narrowed, pieces
from deskwork.documents.build import (
    Bullets,
    Commented,
    Footnote,
    Heading,
    Paragraph,
    Report,
    Run,
    Table,
    Tracked,
)
from deskwork.world import ToolError
from tests.apps.open_file import OpenFile

OFFER = Report(
    [
        Heading("Offer"),
        Paragraph(
            ["Dear {{cli", Run("ent}}", italic=True), ", the price is ", Run("1\u00a0200", bold=True), "."]
        ),
        Bullets(["Sign", "Pay"], numbered=True),
        Table(["Item", "For"], [["Desk", "{{client}}"]]),
        Paragraph([Commented("Terms", "Too vague", "Li"), " apply", Footnote("Ask {{client}}")]),
        Paragraph(["Due in ", Tracked("30", "45", "Li"), " days", Tracked("", " net", "Omar")]),
    ],
    header="For {{client}}",
)
BOX = "<w:txbxContent><w:p><w:r><w:t>Draft</w:t></w:r></w:p></w:txbxContent>"
TEXT_BOX = (
    '<w:p><w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>'
    '<wp:extent cx="900000" cy="900000"/><wp:docPr id="7" name="Box"/><a:graphic xmlns:a="urn:a">'
    f"<a:graphicData><wps:wsp><wps:txbx>{BOX}</wps:txbx></wps:wsp></a:graphicData></a:graphic></wp:inline>"
    f"</w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict>"
    "</mc:Fallback></mc:AlternateContent></w:r></w:p>"
)


@pytest.fixture
def offer(office):
    return OpenFile(office, "word", "offer.docx", OFFER)


@pytest.mark.parametrize(
    "text", ["2*3*4", "138****1234 or 139****5678", "a * b * c", "[1](see below)", "{name}"]
)
def test_text_that_only_looks_marked_stays_text(text):
    assert pieces(text) == [Piece(text)]


@pytest.mark.parametrize(
    ("old", "new"), [("a b", "a b c"), ("a", "a"), ("b", "a b"), ("a a", "a"), ("合同", "")]
)
def test_a_narrowed_replacement_gives_the_new_text(old, new):
    start, end, middle = narrowed(old, new)
    assert start < end
    assert old[:start] + middle + old[end:] == new


def test_create_writes_styled_blocks_with_inline_marks(office):
    memo = OpenFile(office, "word", "memo.docx")
    blocks = [
        {"kind": "heading", "text": "План", "level": 4},
        {"text": r"**Срок** и *цена*: [сайт](https://example.org/a) \*"},
        {"kind": "number", "text": "One"},
        {"kind": "bullet", "text": "Inner", "level": 2},
        {"kind": "number", "text": "Two"},
    ]
    assert memo.call("create", blocks=blocks) == "Created memo.docx with blocks 1-5."
    assert (memo.one("План").role, memo.one("План").props["level"]) == ("heading", 4)
    assert memo.one("Срок").text == "Срок и цена: сайт *"
    assert [span.text for span in memo.one("Срок").spans if span.props.get("bold")] == ["Срок"]
    assert memo.one("сайт", "link").props["url"] == "https://example.org/a"
    assert memo.one("Two").props["label"] == "2."
    memo.refuses("already exists", "create")


def test_create_from_a_dotx_template_gives_a_document(office):
    template = OpenFile(office, "word", "house.dotx", OFFER)
    template.patch("[Content_Types].xml", "document.main", "template.main")
    letter = OpenFile(office, "word", "letter.docx")
    letter.call("create", template="house.dotx")
    assert letter.document.text == template.document.text
    assert b"template.main" not in letter.parts()["[Content_Types].xml"]


def test_read_shows_numbers_tables_notes_comments_and_changes(offer):
    text = offer.call("read")
    for expected in ("[1] (Heading 1) Offer", "[4] (List Number) 2. Pay", "A2: [8] Desk", "For {{client}}"):
        assert expected in text
    assert 'comment 0 by Li on "Terms": Too vague' in text
    assert re.search(r'change \d+, deletion by Li: "30"', text)
    assert '"1\u00a0200": bold' in offer.call("read", formatting=True, find="dear")


def test_read_pages_through_a_long_table(office):
    rows = [[f"item-{n}-end", "x" * 200] for n in range(150)]
    long = OpenFile(office, "word", "long.docx", Report([Table(["Item", "Note"], rows)]))
    pages = [long.call("read")]
    while more := re.search(r"start=(\d+)\]$", pages[-1]):
        pages.append(long.call("read", start=int(more[1])))
    assert len(pages) > 1
    assert re.findall(r"item-\d+-end", "".join(pages)) == [row[0] for row in rows]


def test_an_item_inserted_after_a_list_item_joins_its_list(offer):
    offer.call("insert", blocks=[{"kind": "number", "text": "Stamp"}], after=3)
    assert [offer.one(text).props["label"] for text in ("Sign", "Stamp", "Pay")] == ["1.", "2.", "3."]
    assert offer.changes("insert", blocks=[{"text": "Hello"}], after=0) == [("added", "paragraph", "Hello")]


def test_replace_reaches_split_runs_headers_cells_and_notes(offer):
    changes = offer.changes("replace", replacements=[{"old": "{{client}}", "new": "Acme"}])
    assert sorted(text.strip() for _, _, text, *_ in changes) == [
        "Acme",
        "Ask Acme",
        "Dear Acme, the price is 1\u00a0200.",
        "For Acme",
    ]


def test_replace_keeps_each_look_and_never_replaces_its_own_result(offer):
    swaps = [{"old": "is 1 200", "new": "is 990"}, {"old": "990", "new": "5"}]
    assert "NOT FOUND" in offer.call("replace", replacements=swaps)
    assert [span.text.strip() for span in offer.one("Dear").spans if span.props.get("bold")] == ["990"]
    offer.refuses("None of the old texts", "replace", replacements=[{"old": "nowhere", "new": ""}])


def test_both_copies_of_a_text_box_change(offer):
    offer.patch("word/document.xml", "<w:body>", f"<w:body>{TEXT_BOX}")
    assert offer.call("replace", replacements=[{"old": "Draft", "new": "Final"}]).endswith(": 1")
    assert offer.parts()["word/document.xml"].count(b"Final") == 2


def test_edit_rewrites_moves_and_deletes_by_the_old_numbers(offer):
    offer.call("edit", rewrite=[{"block": 1, "text": "Quote"}], move="5", after=1, delete="3")
    blocks = [e.text for e in offer.document.root.children[1:]]
    assert (blocks[0], blocks[1][:4], blocks[3]) == ("Quote", "Item", "Pay")
    assert offer.one("Quote").role == "heading"


def test_a_deleted_paragraph_takes_its_comment_and_footnote_along(offer):
    assert offer.changes("edit", delete="10") == [("removed", "paragraph", "Terms apply")]
    assert not any(b"Too vague" in data or b"Ask {{" in data for data in offer.parts().values())


def test_tracked_edits_can_be_rejected_without_trace(offer):
    before = offer.document.text
    offer.call("replace", replacements=[{"old": "4", "new": "6"}, {"old": "price", "new": "fee"}], track=True)
    offer.call("insert", blocks=[{"text": "New"}], after=1, track=True)
    offer.call("edit", delete="4,6", track=True)
    assert "65 days" in offer.document.text
    assert "Desk" not in offer.document.text
    offer.call("review", reject="all", author=offer.person.name)
    assert offer.document.text == before


def test_accepting_a_tracked_deletion_removes_paragraphs_and_tables(offer):
    offer.call("edit", delete="3,5", track=True)
    offer.call("review", accept="all")
    assert not offer.all("revision") + offer.all("table")
    assert [e.text for e in offer.all("paragraph") if e.role == "list_item"] == ["Pay"]


def test_review_settles_changes_by_author_and_id(offer):
    offer.call("review", reject="all", author="Li")
    assert offer.one("Due").text == "Due in 30 days net"
    offer.call("review", accept=re.search(r"change (\d+)", offer.call("read"))[1])
    assert (offer.one("Due").text, offer.all("revision")) == ("Due in 30 days net", [])


def test_review_adds_and_deletes_comments(offer):
    comments = [{"block": 2, "text": "Net?", "passage": "price"}]
    changes = offer.changes("review", comments=comments, delete_comments="0")
    assert changes == [("added", "comment", "Net?"), ("removed", "comment", "Too vague")]
    assert offer.one("Net?", "comment").props == {"author": offer.person.name, "target_text": "price"}


@pytest.mark.parametrize(
    ("reason", "tool", "arguments"),
    [
        ("no block 999999999", "edit", {"delete": "1-999999999"}),
        ("is a table", "edit", {"rewrite": [{"block": 5, "text": "x"}]}),
        ("among themselves", "edit", {"move": "5", "after": 6}),
        ("U\\+0001", "insert", {"blocks": [{"text": "\x01"}]}),
        ("Did you mean Heading", "insert", {"blocks": [{"text": "x", "style": "Headng 1"}]}),
        ("six hex digits", "format", {"blocks": "1", "format": {"color": "red"}}),
        ("no tracked change", "review", {"accept": "77"}),
        ("no embedded picture", "read", {"picture": 1}),
    ],
)
def test_a_refused_call_changes_nothing(offer, reason, tool, arguments):
    offer.refuses(reason, tool, **arguments)


@pytest.mark.parametrize(("app", "path"), [("word", "a.docx"), ("slides", "a.pptx")])
def test_files_that_cannot_be_opened_name_the_cause(office, app, path):
    file = OpenFile(office, app, path)
    for data, reason in ((b"", "is empty"), (b"%PDF-1.4", "really a PDF"), (OFFER.render()[:900], path)):
        office.workspace.write(path, data)
        file.refuses(reason, "replace", replacements=[{"old": "a", "new": "b"}])
    office.workspace.delete(path)
    os.mkfifo(office.workspace.root / path)
    with pytest.raises(ToolError, match="special file"):
        file.call("read")


def test_one_call_cannot_write_without_bound(offer):
    offer.refuses("One call writes", "replace", replacements=[{"old": "e", "new": "x" * 199_000}])
    offer.refuses("One call writes", "insert", blocks=[{"text": "{page}" * 9000}])
