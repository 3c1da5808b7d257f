import pytest

from deskwork.world import ToolError


def newest(office, person, **filters):
    return office.call(person, "mail_search", **{"folder": "inbox"} | filters)["items"][0]


def send(office, sender, to, subject="Zebra plan", body="Stripes.", **more):
    return office.call(sender, "mail_send", to=[p.email for p in to], subject=subject, body=body, **more)


def test_a_mail_reaches_everyone_and_hides_the_blind_copy(office, trio):
    ann, bob, cat = trio
    sent = send(office, ann, [bob], bcc=[cat.email])
    assert office.call(ann, "mail_read", mail_id=sent["id"])["bcc"] == [cat.email]
    for person in (bob, cat):
        mail = office.call(person, "mail_read", mail_id=newest(office, person)["id"])
        assert (mail["body"], mail["sender"], mail["bcc"], mail["is_read"]) == (
            "Stripes.",
            ann.email,
            [],
            False,
        )


def test_only_the_senders_copy_is_the_agents_doing(office, trio):
    ann, bob, cat = trio
    send(office, ann, [bob, cat])
    assert [change.row["owner"] for change in office.changes("agent")] == [ann.email]
    assert [change.row["owner"] for change in office.changes("app")] == [bob.email, cat.email]


def test_nobody_reads_or_files_another_persons_mail(office, trio):
    ann, bob, cat = trio
    sent = send(office, ann, [bob])
    for tool, arguments in [
        ("mail_read", {"mail_id": sent["id"]}),
        ("mail_forward", {"mail_id": sent["id"], "to": [cat.email]}),
        ("mail_delete", {"mail_ids": [sent["id"]]}),
        ("mail_read_thread", {"thread_id": sent["thread_id"]}),
    ]:
        with pytest.raises(ToolError, match="There is no"):
            office.call(cat, tool, **arguments)
    assert office.call(cat, "mail_search", query="zebra")["total"] == 0


def test_a_mistyped_colleague_is_suggested_and_nobody_gets_the_mail(office, trio):
    ann, bob, cat = trio
    with pytest.raises(ToolError, match=f"Did you mean {cat.email}"):
        office.call(ann, "mail_send", to=[bob.email, cat.email[1:]], subject="Zebra", body="")
    assert office.world.db.journal == []
    assert office.call(bob, "mail_search", query="zebra")["total"] == 0


def test_replies_and_forwards_stay_in_the_thread(office, trio):
    ann, bob, cat = trio
    sent = send(office, ann, [bob], cc=[cat.email])
    office.call(bob, "mail_reply", mail_id=newest(office, bob)["id"], body="Just you.")
    office.call(bob, "mail_reply", mail_id=newest(office, bob)["id"], body="Everyone.", reply_all=True)

    def thread(person):
        return [
            m["body"] for m in office.call(person, "mail_read_thread", thread_id=sent["thread_id"])["items"]
        ]

    assert thread(ann) == ["Stripes.", "Just you.", "Everyone."]
    assert thread(cat) == ["Stripes.", "Everyone."]
    assert newest(office, ann)["subject"] == "Re: Zebra plan"


def test_attachments_travel_with_a_forward_and_can_be_saved(office, trio):
    ann, bob, cat = trio
    office.workspace.write("out/prices.csv", "чай;5".encode())
    send(office, ann, [bob], attachments=["out/prices.csv"])
    office.call(bob, "mail_forward", mail_id=newest(office, bob)["id"], to=[cat.email], note="FYI")
    mail = newest(office, cat, has_attachments=True)
    assert office.call(cat, "mail_read_attachment", mail_id=mail["id"], name="prices.csv") == "чай;5"
    office.call(cat, "mail_save_attachment", mail_id=mail["id"], name="prices.csv")
    assert office.workspace.read("prices.csv") == "чай;5".encode()
    office.workspace.write("prices.csv", b"mine")
    with pytest.raises(ToolError, match="already named"):
        office.call(cat, "mail_save_attachment", mail_id=mail["id"], name="prices.csv")


def test_a_draft_goes_nowhere_until_it_is_sent(office, trio):
    ann, bob, _ = trio
    draft = office.call(ann, "mail_create_draft", subject="Zebra", body="First go")
    with pytest.raises(ToolError, match="recipients"):
        office.call(ann, "mail_send_draft", mail_id=draft["id"])
    office.call(ann, "mail_update_draft", mail_id=draft["id"], to=[bob.email], body="Second go")
    assert office.call(bob, "mail_search", query="zebra")["total"] == 0
    office.call(ann, "mail_send_draft", mail_id=draft["id"])
    assert (newest(office, bob)["subject"], newest(office, bob)["preview"]) == ("Zebra", "Second go")
    with pytest.raises(ToolError, match="not a draft"):
        office.call(ann, "mail_send_draft", mail_id=draft["id"])


def test_folders_hold_mail_through_a_rename(office, trio):
    ann = trio[0]
    mail = newest(office, ann)
    office.call(ann, "mail_create_folder", name="Проекты")
    office.call(ann, "mail_move", mail_ids=[mail["id"]], folder="проекты")
    office.call(ann, "mail_mark", mail_ids=[mail["id"]], read=False, starred=True)
    office.call(ann, "mail_rename_folder", name="Проекты", new_name="Work")
    assert office.call(ann, "mail_list_folders")[-1] == {"name": "Work", "total": 1, "unread": 1}
    assert newest(office, ann, folder="work", starred=True, unread=True)["id"] == mail["id"]
    with pytest.raises(ToolError, match="not empty"):
        office.call(ann, "mail_delete_folder", name="Work")
    office.call(ann, "mail_move", mail_ids=[mail["id"]], folder="archive")
    office.call(ann, "mail_delete_folder", name="Work")
    assert office.call(ann, "mail_list_folders")[-1]["name"] == "trash"


def test_deleting_goes_through_the_trash(office, trio):
    ann = trio[0]
    mail = newest(office, ann)
    office.call(ann, "mail_delete", mail_ids=[mail["id"]])
    assert newest(office, ann, folder="trash")["id"] == mail["id"]
    office.call(ann, "mail_delete", mail_ids=[mail["id"]])
    assert office.call(ann, "mail_search", folder="trash")["total"] == 0


def test_someone_away_answers_automatically_on_those_days_only(office, trio):
    ann, bob, _ = trio
    office.call(bob, "mail_set_auto_reply", message="Away.", first_day="2026-06-11", last_day="2026-06-12")
    send(office, ann, [bob])
    assert office.call(ann, "mail_search", query="away zebra")["total"] == 0
    office.call(ann, "clock_wait", minutes=24 * 60)
    send(office, ann, [bob])
    assert newest(office, ann)["preview"] == office.call(bob, "mail_get_auto_reply")["message"] == "Away."
    office.call(bob, "mail_clear_auto_reply")
    assert office.call(bob, "mail_get_auto_reply") is None


def test_search_filters_and_pages(office, trio):
    ann, bob, cat = trio
    for number in range(5):
        send(office, ann, [bob if number else cat], subject=f"Zebra {number}")
    page = office.call(ann, "mail_search", query="zebra", recipient=bob.email, page_size=3)
    assert (page["total"], page["next_page"], page["items"][0]["subject"]) == (4, 2, "Zebra 4")
    last = office.call(ann, "mail_search", query="zebra", recipient=bob.email, page_size=3, page=2)
    assert (last["next_page"], [mail["subject"] for mail in last["items"]]) == (None, ["Zebra 1"])
    assert (
        office.call(bob, "mail_search", sender=ann.email, since="2026-06-10", until="2026-06-10")["total"]
        == 4
    )
    assert office.call(bob, "mail_search", query="zebra", until="2026-06-09")["total"] == 0


@pytest.mark.parametrize(
    ("body", "finds", "misses"),
    [
        (
            "Two invoices, INV-2041.",
            ["invoice", "INVOICES", "inv-2041", '"two invoices"'],
            ["inv-204", "voice"],
        ),
        (
            "Счёт за аренду зала",
            ["счет", "АРЕНДА", "аренды зал", "счетов"],
            ["аренда склада", '"зала аренду"'],
        ),
        ("请报销上海差旅费", ["差旅", "上海 报销", "差旅费"], ["旅差", "北京"]),
        ("Plain", [], ['"', "*", "NOT plain", "a:b(", "plain OR zebra"]),
    ],
)
def test_search_reads_all_three_languages_and_no_syntax(office, trio, body, finds, misses):
    ann, bob, _ = trio
    send(office, ann, [bob], subject="-", body=body)
    found = {
        query: office.call(bob, "mail_search", query=query, since="2026-06-10")["total"]
        for query in finds + misses
    }
    assert found == dict.fromkeys(finds, 1) | dict.fromkeys(misses, 0)
