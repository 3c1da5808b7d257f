import io
import re
from datetime import timedelta

import pytest
from PIL import Image

from deskwork.apps import people, phone
from deskwork.apps.phone.history import EXCHANGES, TALK
from deskwork.world import ToolError
from deskwork.world.world import Cue

STRANGER = "01632 960001"


@pytest.fixture
def ann(trio):
    return trio[0]


@pytest.fixture
def earlier(office, ann):
    return office.ctx.as_user(ann.email).at(office.ctx.now - timedelta(hours=2))


def mother(office, person):
    return next(other for other, tie in people.circle(office.ctx, person.email).items() if tie == "mother")


def bodies(page):
    return [text["body"] for text in page["items"]]


@pytest.mark.parametrize(
    ("office", "spellings"),
    [
        ("en", ["+44 7700 900123", "07700 900123", "+44 (0)7700-900123", "00447700900123", "447700900123"]),
        ("ru", ["+7 900 555-01-23", "8 (900) 555-01-23", "79005550123", "900 555 0123"]),
        ("zh", ["+86 199 5550 0123", "19955500123", "（+86）199-5550-0123", "008619955500123"]),
    ],
    indirect=["office"],
)
def test_a_number_is_the_same_in_every_usual_spelling(office, ann, spellings):
    kept = {office.call(ann, "phone_send_text", number=number, body="Hi")["number"] for number in spellings}
    assert kept == {re.sub("[ -]", "", spellings[0])}
    for wrong in (spellings[0][:-1], spellings[3][:-1], "Mum", ann.email):
        with pytest.raises(ToolError, match="not a whole phone number"):
            office.call(ann, "phone_send_text", number=wrong, body="Hi")


def test_a_text_is_one_row_that_names_the_person(office, trio):
    ann, bob, cat = trio
    sent = office.call(ann, "phone_send_text", number=bob.phone, body="Zebra at six")
    [change] = office.changes("agent")
    assert (change.after["people"], change.after["group_id"]) == ([bob.email], None)
    [got] = office.call(bob, "phone_search_texts", query="zebras", unread=True)["items"]
    assert got["number"] == office.call(ann, "phone_get_settings")["number"]
    assert office.call(cat, "phone_search_texts", query="zebra")["total"] == 0
    with pytest.raises(ToolError, match="no text"):
        office.call(bob, "phone_delete_texts", text_ids=[sent["id"]])
    office.call(ann, "phone_delete_texts", text_ids=[sent["id"]] * 2)
    assert bodies(office.call(ann, "phone_read_conversation", number=bob.phone)) == []
    assert bodies(office.call(bob, "phone_read_conversation", number=ann.phone)) == ["Zebra at six"]


def test_conversations_show_saved_names_and_unread_marks(office, ann, earlier):
    mum = mother(office, ann)
    text = phone.plant_text(earlier, mum, ann, "Ring me", is_read=False)
    phone.plant_text(office.ctx.as_user(ann.email), STRANGER, ann, "Hi, new number")
    unknown, known, *_ = office.call(ann, "phone_list_conversations")["items"]
    assert (unknown["number"], unknown["name"], unknown["unread"]) == ("+441632960001", None, 0)
    assert (known["name"], known["unread"], known["last_text"]) == (mum.name, 1, "Ring me")
    office.call(ann, "phone_mark_texts", text_ids=[text["id"]])
    assert office.call(ann, "phone_search_texts", unread=True)["total"] == 0


def test_a_group_reaches_its_members_of_the_moment(office, trio):
    ann, bob, cat = trio
    with pytest.raises(ToolError, match="at least two"):
        office.call(ann, "phone_create_group", name="Quiz", numbers=[bob.phone, ann.phone])
    group = office.call(ann, "phone_create_group", name="Quiz", numbers=[bob.phone, STRANGER])
    which = {"group_id": group["id"]}
    assert office.call(bob, "phone_list_conversations")["items"][0]["name"] == "Quiz"
    office.call(ann, "phone_send_text", **which, body="First")
    for tool in ("phone_read_conversation", "phone_get_group", "phone_update_group"):
        with pytest.raises(ToolError, match="in no group"):
            office.call(cat, tool, **which)
    office.call(bob, "phone_update_group", **which, add=[cat.phone], remove=[bob.phone], name="Pub quiz")
    office.call(ann, "phone_send_text", **which, body="Second")
    assert office.changes("agent")[-1].after["people"] == [cat.email]
    seen = [bodies(office.call(person, "phone_read_conversation", **which)) for person in trio]
    assert seen == [["Second", "First"], ["First"], ["Second"]]
    assert len(office.call(cat, "phone_get_group", **which)["members"]) == 2


def test_a_picture_is_looked_at_saved_and_sent_on(office, trio, earlier):
    ann, bob, _ = trio
    photo = io.BytesIO()
    Image.new("RGB", (8, 8), "red").save(photo, "PNG")
    text = phone.plant_text(earlier, STRANGER, ann, "", pictures={"bill.png": photo.getvalue()})
    assert len(office.result(ann, "phone_view_picture", text_id=text["id"], name="bill.png").pictures) == 1
    office.call(ann, "phone_save_picture", text_id=text["id"], name="bill.png", path="kept.png")
    office.call(ann, "phone_send_text", number=bob.phone, body="", pictures=["kept.png"])
    [got] = office.call(bob, "phone_search_texts", has_pictures=True)["items"]
    office.call(bob, "phone_save_picture", text_id=got["id"], name="kept.png", path="got.png")
    assert office.workspace.read("got.png") == photo.getvalue()
    office.workspace.write("words.png", b"words")
    with pytest.raises(ToolError, match="not a PNG"):
        office.call(ann, "phone_send_text", number=bob.phone, body="", pictures=["words.png"])
    with pytest.raises(ToolError, match="Another file"):
        office.call(ann, "phone_save_picture", text_id=text["id"], name="bill.png", path="words.png")


def test_a_scripted_person_replies_where_they_were_asked(office, trio, earlier):
    ann, bob, cat = trio
    group = phone.plant_group(earlier, "Trip", [ann, bob, cat])["id"]

    def reply(ctx, asked):
        phone.reply_to_text(ctx, asked, bob, "Count me in")

    office.world.script([Cue(timedelta(minutes=5), reply, phone.texted(earlier, bob))])
    for to in ({"number": cat.phone}, {"number": bob.phone}, {"group_id": group}):
        office.call(ann, "phone_send_text", **to, body="Coming?")
    office.wait(timedelta(minutes=10))
    replies = office.call(ann, "phone_search_texts", number=bob.phone, unread=True)["items"]
    assert [text["group_id"] for text in replies] == [group, None]


def test_a_blocked_number_does_not_get_through(office, trio):
    ann, bob, _ = trio
    office.call(ann, "phone_block_number", number=bob.phone)
    assert "already" in office.call(ann, "phone_block_number", number=bob.phone)
    assert [change.after["person"] for change in office.changes("agent")] == [bob.email]
    office.call(bob, "phone_send_text", number=ann.phone, body="Lost")
    phone.plant_call(office.ctx, bob, ann, 0)
    assert office.call(ann, "phone_list_calls", number=bob.phone)["total"] == 0
    with pytest.raises(ToolError, match="have blocked"):
        office.call(ann, "phone_send_text", number=bob.phone, body="Hi")
    office.call(ann, "phone_unblock_number", number=bob.phone)
    office.call(bob, "phone_send_text", number=ann.phone, body="Found")
    assert bodies(office.call(ann, "phone_read_conversation", number=bob.phone)) == ["Found"]


def test_a_service_takes_no_replies_and_can_be_blocked(office, ann, earlier):
    text = phone.plant_text(earlier, "PrizeDraw", ann, "You have won")
    with pytest.raises(ToolError, match="no replies"):
        office.call(ann, "phone_send_text", number="PrizeDraw", body="Stop")
    office.call(ann, "phone_block_number", number="prizedraw")
    office.call(ann, "phone_delete_texts", text_ids=[text["id"]])
    assert office.call(ann, "phone_get_settings")["blocked"] == [{"number": "PrizeDraw", "name": None}]
    office.call(ann, "phone_unblock_number", number="PrizeDraw")
    assert office.call(ann, "phone_get_settings")["blocked"] == []


def test_a_voicemail_comes_with_its_missed_call(office, trio, earlier):
    ann, bob, _ = trio
    which = {"voicemail_id": phone.plant_voicemail(earlier, STRANGER, "The dentist here")["id"]}
    assert office.call(ann, "phone_list_voicemail", query="dentist", unread=True)["total"] == 1
    office.call(ann, "phone_mark_voicemail", **which)
    assert office.call(ann, "phone_list_voicemail", unread=True)["total"] == 0
    with pytest.raises(ToolError, match="no voicemail"):
        office.call(bob, "phone_delete_voicemail", **which)
    office.call(ann, "phone_delete_voicemail", **which)
    assert office.call(ann, "phone_list_voicemail", number=STRANGER)["total"] == 0
    [call] = office.call(ann, "phone_list_calls", since="2026-06-10")["items"]
    assert (call["kind"], call["number"]) == ("missed", "+441632960001")


def test_an_alarm_rings_next_when_its_schedule_says(office, ann):
    def next_ring(**schedule):
        return office.call(ann, "phone_create_alarm", **schedule)["next_ring"][:16]

    assert next_ring(time="9:00") == "2026-06-11T09:00"
    assert next_ring(time="22:15:00") == "2026-06-10T22:15"
    assert next_ring(time="06:00", days=["wed"]) == "2026-06-17T06:00"
    assert next_ring(time="06:00", day="2026-07-01") == "2026-07-01T06:00"
    for wrong, why in [
        ({"time": "7 pm"}, "24-hour"),
        ({"time": "08:00", "day": "2026-06-10"}, "has passed"),
        ({"time": "08:00", "day": "2026-06-12", "days": ["fri"]}, "not both"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, "phone_create_alarm", **wrong)


def test_an_alarm_is_changed_turned_off_and_deleted(office, trio):
    ann, bob, _ = trio
    before = office.call(ann, "phone_list_alarms")
    which = {"alarm_id": office.call(ann, "phone_create_alarm", time="05:00")["id"]}
    weekly = office.call(ann, "phone_update_alarm", **which, days=["sun", "mon", "sun"], snooze_minutes=0)
    assert (weekly["days"], weekly["day"], weekly["snooze_minutes"]) == (["mon", "sun"], None, 0)
    assert office.call(ann, "phone_update_alarm", **which, is_on=False)["next_ring"] is None
    with pytest.raises(ToolError, match="no alarm"):
        office.call(bob, "phone_delete_alarm", **which)
    office.call(ann, "phone_delete_alarm", **which)
    assert office.call(ann, "phone_list_alarms") == before


def test_do_not_disturb_starts_and_ends_by_the_clock(office, ann):
    mum, hour = mother(office, ann), {"starts": "2026-06-10T10:00", "ends": "2026-06-10T11:00"}
    mode = office.call(ann, "phone_set_do_not_disturb", is_on=True, **hour, allowed_numbers=[mum.phone])
    assert (mode["is_silent_now"], mode["allowed"][0]["name"]) == (False, mum.name)
    for expected in (True, False):
        office.wait(timedelta(hours=1))
        assert office.call(ann, "phone_get_settings")["do_not_disturb"]["is_silent_now"] == expected
    with pytest.raises(ToolError, match="must be later"):
        office.call(ann, "phone_set_do_not_disturb", is_on=True, **hour)


def test_an_exchange_has_the_same_speakers_in_every_language():
    for key in (*TALK, "family_group", "friends_group"):
        for versions in zip(*EXCHANGES.entry(key).values(), strict=True):
            assert len({tuple(re.findall("[<>]+", version)) for version in versions}) == 1, versions


def test_the_history_is_with_ones_own_circle_and_leaves_nothing_open(office):
    ctx = office.ctx
    for table in (phone.texts, phone.voicemails):
        assert not ctx.db.all(table.where("NOT is_read OR time > ?", ctx.now))
    for person in office.staff()[::9]:
        circle = {other.email: phone.number_of(ctx, other) for other in people.circle(ctx, person.email)}
        texts = ctx.db.all(phone.texts.where("owner = ? AND people != '[]'", person.email))
        assert {other for text in texts for other in text["people"]} == set(circle)
        assert all(text["number"] in (None, *map(circle.get, text["people"])) for text in texts)
        missed = office.call(person, "phone_list_calls", kind="missed", page_size=100)["items"]
        for voicemail in office.call(person, "phone_list_voicemail")["items"]:
            assert (voicemail["time"], voicemail["name"]) in [(call["time"], call["name"]) for call in missed]
