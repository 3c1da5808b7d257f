import io
import zipfile

import pytest

from deskwork.apps import drive, mail, people
from deskwork.documents import build
from deskwork.world import ToolError


@pytest.fixture
def bob(office):
    return office.staff("finance")[1]


@pytest.fixture
def admin(office):
    return office.staff("engineering")[0]


def folder(office, person, name="Zoo", **where):
    return office.call(person, "drive_create_folder", name=name, **where)["id"]


def upload(office, person, name="plan.md", data=b"Feed the okapi", **where):
    office.workspace.write(name, data)
    return office.call(person, "drive_upload", path=name, **where)["id"]


def share(office, owner, item, person, role):
    return office.call(owner, "drive_share", item_id=item, emails=[person.email], role=role)


def found(office, person, **filters):
    return [item["path"] for item in office.call(person, "drive_search", **filters)["items"]]


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_an_upload_is_found_read_and_downloaded_by_its_owner_alone(office, ann, bob):
    zoo = folder(office, ann)
    file = upload(office, ann, folder_id=zoo)
    assert found(office, ann, query="okapi") == found(office, ann, folder_id=zoo) == ["Zoo/plan.md"]
    assert office.call(ann, "drive_read_file", file_id=file) == "Feed the okapi"
    office.call(ann, "drive_download", file_id=file, path="back/plan.md")
    assert office.workspace.read("back/plan.md") == b"Feed the okapi"
    assert found(office, bob, query="okapi") == found(office, ann, query="okapi", until="2026-06-09") == []
    with pytest.raises(ToolError, match="access to no file"):
        office.call(bob, "drive_read_file", file_id=file)


def test_a_word_file_is_read_in_place(office, ann):
    file = upload(office, ann, "a.docx", build.Report([build.Paragraph("Okapi census")]).render())
    assert "Okapi census" in office.call(ann, "drive_read_file", file_id=file)


def test_versions_are_kept_and_restored(office, ann):
    file = upload(office, ann)
    office.workspace.write("plan.md", b"Feed the tapir")
    for _ in range(2):
        office.call(ann, "drive_upload_version", file_id=file, path="plan.md")
    assert found(office, ann, query="okapi") == []
    with pytest.raises(ToolError, match="overwrite=true"):
        office.call(ann, "drive_download", file_id=file, version=1)
    office.call(ann, "drive_restore_version", file_id=file, version=1)
    assert [v["version"] for v in office.call(ann, "drive_list_versions", file_id=file)["items"]] == [3, 2, 1]
    assert office.call(ann, "drive_read_file", file_id=file) == "Feed the okapi"
    assert office.call(ann, "drive_read_file", file_id=file, version=2) == "Feed the tapir"
    with pytest.raises(ToolError, match="versions 1 to 3"):
        office.call(ann, "drive_restore_version", file_id=file, version=4)


def test_renaming_moving_and_copying_never_replace_anything(office, ann):
    zoo, file = folder(office, ann), upload(office, ann)
    copy = office.call(ann, "drive_copy", file_id=file, folder_id=zoo)["id"]
    with pytest.raises(ToolError, match="is there already"):
        office.call(ann, "drive_move", item_id=file, folder_id=zoo)
    office.call(ann, "drive_rename", item_id=copy, name="copy.md")
    assert office.call(ann, "drive_move", item_id=file, folder_id=zoo)["path"] == "Zoo/plan.md"
    for name, why in ("PLAN.md", "is there already"), ("../x", "cannot be a name"), (" ", "cannot be a name"):
        with pytest.raises(ToolError, match=why):
            office.call(ann, "drive_rename", item_id=copy, name=name)
    assert office.call(ann, "drive_read_file", file_id=copy) == "Feed the okapi"


def test_folders_neither_loop_nor_nest_without_end(office, ann):
    chain = [folder(office, ann)]
    for _ in range(18):
        chain.append(folder(office, ann, folder_id=chain[-1]))
    with pytest.raises(ToolError, match="into itself"):
        office.call(ann, "drive_move", item_id=chain[0], folder_id=chain[3])
    pair = folder(office, ann, "Pair")
    upload(office, ann, folder_id=pair)
    with pytest.raises(ToolError, match="20 levels"):
        office.call(ann, "drive_move", item_id=pair, folder_id=chain[-1])


def test_a_folder_comes_back_from_the_bin_without_what_was_binned_before(office, ann):
    zoo = folder(office, ann)
    kept, dropped = upload(office, ann, folder_id=zoo), upload(office, ann, "old.md", folder_id=zoo)
    for item in dropped, zoo:
        office.call(ann, "drive_move_to_bin", item_id=item)
    assert found(office, ann, query="okapi") == [] and len(found(office, ann, in_bin=True)) == 3
    assert drive.items.is_discarded([c for c in office.changes("agent") if c.row["id"] == kept][-1].row)
    with pytest.raises(ToolError, match=f"folder with id {zoo} first"):
        office.call(ann, "drive_restore", item_id=kept)
    office.call(ann, "drive_restore", item_id=zoo)
    assert [item["id"] for item in office.call(ann, "drive_list_folder", folder_id=zoo)["items"]] == [kept]


def test_a_role_in_a_folder_holds_for_what_is_in_it(office, ann, bob):
    zoo = folder(office, ann)
    file = upload(office, ann, folder_id=zoo)
    share(office, ann, zoo, bob, "viewer")
    assert office.latest_subject(bob) == f"{ann.name} shared “Zoo” with you"
    assert office.call(bob, "drive_get_item", item_id=file)["your_role"] == "viewer"
    for tool, arguments in [
        ("drive_add_comment", {"item_id": file, "text": "Hm"}),
        ("drive_upload", {"path": "plan.md", "name": "b.md", "folder_id": zoo}),
        ("drive_upload_version", {"file_id": file, "path": "plan.md"}),
        ("drive_share", {"item_id": file, "emails": [bob.email], "role": "editor"}),
        ("drive_set_link", {"item_id": file, "link": "anyone"}),
        ("drive_move_to_bin", {"item_id": file}),
    ]:
        with pytest.raises(ToolError, match="yours is viewer"):
            office.call(bob, tool, **arguments)
    access = office.call(bob, "drive_list_access", item_id=file)
    assert [(a["grantee"], a["role"], a["inherited_from"]) for a in access] == [
        (ann.email, "owner", None),
        (bob.email, "viewer", zoo),
    ]
    with pytest.raises(ToolError, match="on that folder"):
        office.call(ann, "drive_unshare", item_id=file, emails=[bob.email])
    office.call(ann, "drive_unshare", item_id=zoo, emails=[bob.email])
    assert found(office, bob, query="okapi") == []


def test_a_shared_file_hides_its_folder_and_stays_in_it(office, ann, bob):
    file = upload(office, ann, folder_id=folder(office, ann))
    office.call(ann, "drive_share", item_id=file, departments=["Finance"], role="editor")
    (item,) = (item for item in office.call(bob, "drive_list_folder")["items"] if item["id"] == file)
    assert (item["path"], item["folder_id"]) == ("plan.md", None)
    with pytest.raises(ToolError, match="editor of its folder"):
        office.call(bob, "drive_move", item_id=file, folder_id=folder(office, bob))


def test_a_link_opens_a_file_without_listing_it(office, ann, bob):
    file, outsider = upload(office, ann), people.outsiders(office.ctx)[0]
    assert office.call(ann, "drive_set_link", item_id=file, link="company").endswith(f"/{file}")
    assert office.call(bob, "drive_read_file", file_id=file) and found(office, bob, query="okapi") == []
    with pytest.raises(ToolError, match="access to no"):
        office.call(outsider, "drive_read_file", file_id=file)
    office.call(ann, "drive_set_link", item_id=file, link="anyone")
    assert office.call(outsider, "drive_read_file", file_id=file) == "Feed the okapi"


def test_an_administrator_reviews_and_revokes_but_neither_reads_nor_grants(office, ann, bob, admin):
    leaked, linked, inside = (upload(office, ann, name) for name in ("a.md", "b.md", "c.md"))
    office.call(ann, "drive_share", item_id=leaked, emails=["someone@else.example"], role="editor")
    office.call(ann, "drive_set_link", item_id=linked, link="anyone")
    share(office, ann, inside, bob, "viewer")

    def review(person, **filters):
        return [
            i["id"] for i in office.call(person, "drive_review_access", owner=ann.email, **filters)["items"]
        ]

    assert review(admin, open_to_outsiders=True) == [leaked, linked] and review(bob) == []
    assert review(admin, shared_with=bob.email) == [inside]
    office.call(admin, "drive_unshare", item_id=leaked, emails=["someone@else.example"])
    office.call(admin, "drive_set_link", item_id=linked, link="off")
    assert review(admin, open_to_outsiders=True) == []
    with pytest.raises(ToolError, match="access to no"):
        office.call(admin, "drive_read_file", file_id=leaked)
    with pytest.raises(ToolError, match="access to no"):
        share(office, admin, leaked, admin, "viewer")


def test_a_folder_is_handed_over_with_what_its_owner_had_in_it(office, ann, bob, admin):
    zoo, heir = folder(office, ann), office.staff("sales")[2]
    share(office, ann, zoo, bob, "editor")
    files = upload(office, ann, folder_id=zoo), upload(office, bob, "bob.md", folder_id=zoo)
    with pytest.raises(ToolError, match="role of owner"):
        office.call(bob, "drive_transfer_ownership", item_id=zoo, to=bob.email)
    with pytest.raises(ToolError, match="must be an employee"):
        office.call(ann, "drive_transfer_ownership", item_id=zoo, to=people.outsiders(office.ctx)[0].email)
    office.call(admin, "drive_transfer_ownership", item_id=zoo, to=heir.email)
    assert [office.call(heir, "drive_get_item", item_id=f)["owner"] for f in files] == [heir.email, bob.email]
    assert found(office, ann, query="okapi") == [] and "the owner of “Zoo”" in office.latest_subject(ann)


def test_comments_reach_the_owner_and_are_resolved(office, ann, bob):
    file = upload(office, ann)
    share(office, ann, file, bob, "commenter")
    own = office.call(ann, "drive_add_comment", item_id=file, text="Draft")["id"]
    asked = office.call(bob, "drive_add_comment", item_id=file, text="Twice a day?")["id"]
    assert office.latest_subject(ann) == f"{bob.name} commented on “plan.md”"
    with pytest.raises(ToolError, match="role of editor"):
        office.call(bob, "drive_resolve_comment", comment_id=own)
    office.call(ann, "drive_resolve_comment", comment_id=asked)
    listed = office.call(bob, "drive_list_comments", item_id=file)["items"]
    assert [(c["text"], c["is_resolved"]) for c in listed] == [("Draft", False), ("Twice a day?", True)]


def test_an_archive_keeps_folders_and_names(office, ann):
    zoo = folder(office, ann)
    upload(office, ann, "корм.md", folder_id=folder(office, ann, "饲料", folder_id=zoo))
    drive.add_item(office.ctx.as_user(ann.email), "spreadsheet", "Rota", zoo)
    made = office.call(ann, "drive_pack", item_ids=[zoo, upload(office, ann)], name="zoo.zip")
    assert (made["files"], made["left_out"]) == (2, ["Zoo/Rota"])
    office.call(ann, "drive_download", file_id=made["id"])
    with zipfile.ZipFile(io.BytesIO(office.workspace.read("zoo.zip"))) as archive:
        assert archive.read("Zoo/饲料/корм.md") == b"Feed the okapi"
    unpacked = office.call(ann, "drive_unpack", file_id=made["id"], folder_id=folder(office, ann, "Out"))
    assert [item["path"] for item in unpacked] == ["Out/Zoo/饲料/корм.md", "Out/plan.md"]
    assert office.call(ann, "drive_read_file", file_id=unpacked[0]["id"]) == "Feed the okapi"


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: zipped({"fine.txt": "", "../up.txt": ""}), "cannot be a name"),
        (lambda: zipped({"/root.txt": ""}), "cannot be a name"),
        (lambda: zipped({"C:\\x.txt": ""}), "cannot be a name"),
        (lambda: zipped({"a.txt": "", "A.txt": ""}), "same path"),
        (lambda: zipped({"a/" * 30 + "b": ""}), "20 levels"),
        (lambda: zipped({str(number): "" for number in range(501)}), "1 to 500 files"),
        (lambda: zipped({"big": bytes(21 * 2**20)}), "20 MB"),
        (lambda: b"no archive", "cannot be unpacked"),
    ],
)
def test_a_bad_archive_leaves_nothing_behind(office, ann, make, why):
    file = upload(office, ann, "in.zip", make())
    before = office.call(ann, "drive_search")["total"]
    with pytest.raises(ToolError, match=why):
        office.call(ann, "drive_unpack", file_id=file)
    assert office.call(ann, "drive_search")["total"] == before


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_the_history_is_consistent(office, ann):
    db = office.ctx.db
    for file in db.all("SELECT * FROM drive_items JOIN drive_contents USING (digest)"):
        assert file["data"].decode() == file["text"] and mail.content_digest(file["data"]) == file["digest"]
        assert file["created_at"] <= file["updated_at"] < office.ctx.now
    assert not db.all(
        "SELECT 1 FROM drive_items GROUP BY coalesce(folder_id, owner), name HAVING count(*) > 1"
    )
    assert not db.all(
        "SELECT 1 FROM drive_versions JOIN hr_employees ON author = email WHERE time < hired_on"
    )
    assert db.value("SELECT count(*) FROM drive_administrators") > 1
    top = {item["id"] for item in office.call(ann, "drive_list_folder")["items"]}
    seen = [drive.department_folder(office.ctx, key)["id"] in top for key in ("sales", "all", "hr")]
    assert seen == [True, True, False]
