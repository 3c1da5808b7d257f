import pytest

from deskwork.apps import notes
from deskwork.world import ToolError

LIST = "For the picnic\n- [ ] Milk\n  * [X] Bread\n- [ ] milk\n\nBring a rug"


@pytest.fixture
def which(office, ann):
    return {"note_id": notes.create(office.ctx.as_user(ann.email), "Zebra", LIST).id}


def titles(office, person, **filters):
    return [note["title"] for note in office.call(person, "notes_search", **filters)["items"]]


def test_folders_and_tags_keep_their_first_spelling(office, ann):
    office.call(ann, "notes_create", title="One", folder="Дача", tags=["#Seeds", "seeds", " "], pinned=True)
    two = office.call(ann, "notes_create", title="Two", body="x" * 300)["id"]
    office.call(ann, "notes_update", note_id=two, folder=" дача", tags=["SEEDS"])
    overview = office.call(ann, "notes_list_folders_and_tags")
    assert {"name": "Дача", "notes": 2} in overview["folders"]
    assert {"name": "Seeds", "notes": 2} in overview["tags"]
    assert titles(office, ann, folder="ДАЧА") == titles(office, ann, tag="#seeds") == ["Two", "One"]
    assert titles(office, ann, since="2026-06-10", pinned=True) == ["One"]
    assert office.call(ann, "notes_search")["items"][0]["preview"] == "x" * 100 + "…"
    cleared = office.call(ann, "notes_update", note_id=two, folder="", tags=[])
    assert (cleared["folder"], cleared["tags"]) == ("", [])


def test_checklist_tools_touch_only_their_lines(office, ann, which):
    office.call(ann, "notes_add_items", **which, items=["Green\napples", "- [ ] Tea"])
    office.call(ann, "notes_tick_items", **which, items=["MILK", "tea"])
    office.call(ann, "notes_tick_items", **which, items=["Bread"], ticked=False)
    body = office.call(ann, "notes_remove_items", **which, items=["milk"])["body"]
    assert body == "For the picnic\n- [x] Milk\n  * [ ] Bread\n- [ ] Green apples\n- [x] Tea\n\nBring a rug"
    row = office.changes("agent")[-1].after
    assert (row["ticked"], row["unticked"]) == (["Milk", "Tea"], ["Bread", "Green apples"])
    assert {change.table for change in office.changes("agent")} == {"notes_notes"}
    with pytest.raises(ToolError, match="no item 'Bring a rug'"):
        office.call(ann, "notes_tick_items", **which, items=["Bread", "Bring a rug"])
    assert office.call(ann, "notes_get", **which)["body"] == body


@pytest.mark.parametrize("start", ["", "Plan", "Plan\n"])
def test_adding_an_item_and_appending_its_line_come_to_the_same(office, ann, start):
    one, two = (office.call(ann, "notes_create", title="Plan", body=start)["id"] for _ in range(2))
    added = office.call(ann, "notes_add_items", note_id=one, items=["Tea"])["body"]
    appended = office.call(ann, "notes_append", note_id=two, text="- [ ] Tea")["body"]
    assert added.splitlines() == appended.splitlines() == [*start.splitlines(), "- [ ] Tea"]


def test_an_earlier_version_is_kept_and_brought_back(office, ann, which):
    office.call(ann, "notes_update", **which, title="Yak", body="Gone")
    office.call(ann, "notes_update", **which, body="Gone", pinned=True)
    assert titles(office, ann, query="picnic") == []
    [version] = office.call(ann, "notes_list_versions", **which)["items"]
    other = office.call(ann, "notes_create", title="Other")["id"]
    with pytest.raises(ToolError, match="no version"):
        office.call(ann, "notes_restore_version", note_id=other, version_id=version["id"])
    assert office.call(ann, "notes_restore_version", **which, version_id=version["id"])["body"] == LIST
    assert titles(office, ann, query="picnic") == ["Zebra"]
    assert [v["body"] for v in office.call(ann, "notes_list_versions", **which)["items"]] == ["Gone", LIST]


def test_sharing_gives_just_the_role(office, ann, bob, which):
    def refused(tool, why, **arguments):
        with pytest.raises(ToolError, match=why):
            office.call(bob, tool, **which, **arguments)

    refused("notes_get", "no note")
    office.call(ann, "notes_share", **which, person=bob.email, role="viewer")
    assert titles(office, bob, shared_with_me=True) == ["Zebra"]
    refused("notes_append", "only read", text="Mine")
    refused("notes_list_versions", "only read")
    office.call(ann, "notes_share", **which, person=bob.email, role="editor")
    assert office.call(bob, "mail_search", query="Zebra")["total"] == 1
    assert office.call(bob, "notes_append", **which, text="Mine")["updated_by"] == bob.email
    refused("notes_update", "Only the note's owner", pinned=True)
    refused("notes_delete", "Only the note's owner")
    refused("notes_share", "Only the note's owner", person=ann.email, role="none")
    office.call(ann, "notes_share", **which, person=bob.email, role="none")
    refused("notes_get", "no note")


def test_the_bin_hides_a_note_until_it_is_restored_or_emptied(office, ann, bob, which):
    office.call(ann, "notes_share", **which, person=bob.email, role="editor")
    office.call(ann, "notes_append", **which, text="More")
    office.call(ann, "notes_delete", **which)
    assert (titles(office, ann, query="zebra"), titles(office, ann, in_bin=True)) == ([], ["Zebra"])
    assert titles(office, bob, in_bin=True) == titles(office, bob, query="zebra") == []
    with pytest.raises(ToolError, match="in the bin"):
        office.call(ann, "notes_append", **which, text="More")
    office.call(bob, "notes_empty_bin")
    assert not office.call(ann, "notes_restore", **which)["in_bin"]
    office.call(ann, "notes_delete", **which)
    office.call(ann, "notes_empty_bin")
    assert titles(office, ann, in_bin=True) == [] and titles(office, ann)
    assert not office.ctx.db.all(notes.versions.where("note_id = ?", which["note_id"]))


def test_a_note_cannot_grow_without_end(office, ann, which):
    with pytest.raises(ToolError, match="at most 50,000"):
        office.call(ann, "notes_append", **which, text="x" * 50_000)


def test_the_history_is_past_and_its_versions_lead_to_its_notes(office):
    db = office.ctx.db
    assert db.value("SELECT count(DISTINCT owner) FROM notes_notes") == len(office.staff())
    assert not db.all(notes.notes.where("updated_at > ? OR created_at > updated_at", office.ctx.now))
    drafts = db.all(notes.versions.where())
    assert drafts and all(db.get(notes.notes, d["note_id"])["body"].startswith(d["body"]) for d in drafts)
