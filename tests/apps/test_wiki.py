import pytest

from deskwork.apps import people, wiki
from deskwork.world import ToolError


@pytest.fixture
def call(office, ann):
    return lambda tool, **arguments: office.call(ann, f"wiki_{tool}", **arguments)


def create(call, title="Zebra", body="Stripes.", **more):
    return call("create_page", title=title, body=body, **more or {"space": "sales"})["id"]


def titles(found):
    return [item["title"] for item in found["items"]]


def test_every_edit_keeps_a_revision_as_the_apps_doing(office, call):
    page = create(call)
    call("edit_page", page_id=page, old_text="Stripes", new_text="Spots", summary="Corrected")
    call("append_to_page", page_id=page, text="Hooves.")
    call("rename_page", page_id=page, title="Giraffe")
    assert call("get_page", page_id=page)["body"] == "Spots.\n\nHooves."
    call("replace_page", page_id=page, body="Tall.")
    assert call("replace_page", page_id=page, body="Tall.")["version"] == 5
    assert call("list_revisions", page_id=page)["items"][3]["summary"] == "Corrected"
    first = call("get_revision", page_id=page, version=1)
    assert (first["title"], first["body"], "OLD" in first["warning"]) == ("Zebra", "Stripes.", True)
    with pytest.raises(ToolError, match="from 1 to 5"):
        call("get_revision", page_id=page, version=6)
    assert [change.table for change in office.changes("agent")] == ["wiki_pages"] * 5
    assert [change.table for change in office.changes("app")] == ["wiki_revisions"] * 5


@pytest.mark.parametrize(("old", "why"), [("", "not in"), ("dog", "not in"), ("ana", "more than once")])
def test_a_passage_must_occur_exactly_once(call, old, why):
    with pytest.raises(ToolError, match=why):
        call("edit_page", page_id=create(call, body="banana"), old_text=old, new_text="x")


def test_an_appended_row_joins_the_table_and_a_new_table_does_not(call):
    table = "| a |\n|---|\n| 1 |"
    page = create(call, body=table)
    call("append_to_page", page_id=page, text="| 2 |")
    call("append_to_page", page_id=page, text=table)
    assert call("get_page", page_id=page)["body"] == f"{table}\n| 2 |\n\n{table}"


@pytest.mark.parametrize(
    ("word", "query"), [("zebra", "Zebras"), ("жёлудями", "желуди"), ("这里有斑马出没", "斑马")]
)
def test_search_puts_titles_first_and_shows_the_match(call, word, query):
    create(call, title=word)
    create(call, title="Long", body=f"{'filler ' * 90}{word}{' filler' * 90}")
    found = call("search", query=query)
    assert titles(found) == [word, "Long"]
    assert word in found["items"][1]["snippet"]
    assert len(found["items"][1]["snippet"]) < 210
    assert call("search", query=query, space="finance")["total"] == 0


def test_labels_are_tidied_and_filter_a_search(call):
    page = create(call, space="sales", labels=["Zoo", "old"])
    assert call("label_page", page_id=page, add=["ZOO ", "new"], remove=["Old"])["labels"] == ["zoo", "new"]
    assert titles(call("search", label="Zoo")) == ["Zebra"]


def test_archiving_takes_the_branch_and_restoring_brings_back_only_that(office, call):
    top = create(call)
    kept, dropped = (create(call, f"Zebra {name}", parent_id=top) for name in ("kept", "dropped"))
    call("archive_page", page_id=dropped)
    call("archive_page", page_id=top)
    assert [call("search", query="zebra", include_archived=flag)["total"] for flag in (False, True)] == [0, 3]
    assert "ARCHIVED" in call("get_page", page_id=kept)["warning"]
    with pytest.raises(ToolError, match="is archived"):
        call("append_to_page", page_id=kept, text="More")
    with pytest.raises(ToolError, match="Restore that first"):
        call("restore_page", page_id=kept)
    call("restore_page", page_id=top)
    assert titles(call("list_children", page_id=top)) == ["Zebra kept"]
    assert [change.row["id"] for change in office.changes("agent")[3:]] == [dropped, top, top]


def test_a_branch_moves_whole_and_never_into_itself(office, call):
    top = create(call)
    child = create(call, "Foal", parent_id=top)
    with pytest.raises(ToolError, match="under itself"):
        call("move_page", page_id=top, parent_id=child)
    with pytest.raises(ToolError, match="not in finance"):
        create(call, space="finance", parent_id=top)
    call("move_page", page_id=top, space="finance")
    moved = call("get_page", page_id=child)
    assert (moved["space"], moved["path"]) == ("finance", ["Zebra"])
    assert call("list_children", space="finance")["items"][-1]["children"] == 1
    assert len(office.changes("agent")) == 3


def test_a_departments_space_is_closed_to_everyone_else(office, call):
    lawyer = office.staff("legal")[1]
    page = office.call(lawyer, "wiki_create_page", title="Zebra", body="Secret", space="legal")["id"]
    assert "legal" not in [space["key"] for space in call("list_spaces")]
    assert call("search", query="zebra")["total"] == 0
    for tool in ("get_page", "list_children", "list_revisions", "list_comments", "archive_page"):
        with pytest.raises(ToolError, match="can see no"):
            call(tool, page_id=page)
    with pytest.raises(ToolError, match="No space"):
        create(call, space="legal")
    with pytest.raises(ToolError, match="staff only"):
        office.call(people.outsiders(office.ctx)[0], "wiki_search")


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_a_comment_reaches_the_creator_and_belongs_to_its_author(office, ann, call):
    page, bob = create(call), office.staff("sales")[2]
    comment = office.call(bob, "wiki_add_comment", page_id=page, text="Why?")["id"]
    assert bob.name in office.call(ann, "mail_search", folder="inbox")["items"][0]["subject"]
    with pytest.raises(ToolError, match="wrote no"):
        call("delete_comment", comment_id=comment)
    office.call(bob, "wiki_edit_comment", comment_id=comment, text="How?")
    assert [item["text"] for item in call("list_comments", page_id=page)["items"]] == ["How?"]
    office.call(bob, "wiki_delete_comment", comment_id=comment)
    assert call("get_page", page_id=page)["comments"] == 0


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_each_standing_page_is_its_latest_revision(office):
    db = office.ctx.db
    pages = db.all(wiki.pages.where())
    assert len(pages) == 24
    for page in pages:
        latest = db.first(wiki.revisions.where("page_id = ?", page["id"]).order_by("version DESC"))
        assert (latest["body"], latest["time"]) == (page["body"], page["updated_at"])
        assert page["created_at"] <= page["updated_at"] < office.ctx.now
    assert db.value("SELECT count(*) FROM wiki_comments WHERE time < ?", office.ctx.now) == 12
