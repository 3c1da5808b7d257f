import pytest

from deskwork.apps import chat, people
from deskwork.apps.chat.history import CHANNEL_TALK, DIRECT_TALK
from deskwork.language.locales import LANGUAGES
from deskwork.world import ToolError


@pytest.fixture
def trio(office):
    """Of three departments, so that they have no group conversation yet."""
    return [office.staff(department)[1] for department in ("sales", "legal", "support")]


@pytest.fixture
def den(office, trio):
    """Ann's private channel, with Bob in it."""
    ann, bob, _ = trio
    return office.call(ann, "chat_create_channel", name="#Yak Den", kind="private", members=[bob.email])["id"]


def say(office, person, channel, text):
    return office.call(person, "chat_post", channel_id=channel, text=text)["id"]


def texts(office, person, tool="chat_search", **filters):
    return [message["text"] for message in office.call(person, tool, **filters)["items"]]


def handle(person):
    return f"@{person.email.partition('@')[0]}"


def test_a_private_channel_is_hidden_until_one_is_added_and_after_one_is_removed(office, trio, den):
    ann, bob, cat = trio
    message = say(office, ann, den, "Quokka")
    assert [change.table for change in office.changes("agent")] == [
        "chat_channels",
        "chat_members",
        "chat_messages",
    ]
    assert (
        texts(office, cat, query="quokka")
        == []
        == office.call(cat, "chat_list_channels", query="yak")["items"]
    )
    for tool, arguments in [
        ("chat_list_messages", {"channel_id": den}),
        ("chat_list_people", {"channel_id": den}),
        ("chat_add_members", {"channel_id": den, "members": [cat.email]}),
        ("chat_get_thread", {"message_id": message}),
        ("chat_reply", {"message_id": message, "text": "Hi"}),
    ]:
        with pytest.raises(ToolError, match="You can see no"):
            office.call(cat, tool, **arguments)
    office.call(bob, "chat_add_members", channel_id=den, members=[cat.email, ann.email])
    assert texts(office, cat, query="quokka") == ["Quokka"]
    assert office.call(cat, "chat_list_people", channel_id=den)["total"] == 3
    for person, member, why in [(bob, cat, "Only the channel's owner"), (ann, ann, "owner cannot go")]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "chat_remove_member", channel_id=den, member=member.email)
    office.call(ann, "chat_remove_member", channel_id=den, member=cat.email)
    assert texts(office, cat, query="quokka") == []


def test_anyone_on_the_staff_reads_and_posts_in_a_public_channel_and_nobody_else(office, trio):
    ann, outsider = trio[0], people.outsiders(office.ctx)[0]
    channel = chat.standing_channel(office.ctx, "engineering")["id"]
    message = say(office, ann, channel, "Quokka")
    assert texts(office, ann, "chat_list_messages", channel_id=channel, since="2026-06-10") == ["Quokka"]
    with pytest.raises(ToolError, match="You are not in #engineering"):
        office.call(ann, "chat_pin", message_id=message)
    with pytest.raises(ToolError, match="only for the company's staff"):
        office.call(outsider, "chat_search")
    with pytest.raises(ToolError, match="only for the company's staff"):
        office.call(ann, "chat_send_direct", to=[outsider.email], text="Hi")


def test_a_direct_message_is_one_row_that_names_the_others_by_any_route(office, trio):
    ann, bob, cat = trio
    first = office.call(ann, "chat_send_direct", to=[bob.email, cat.email], text="One")
    office.call(ann, "chat_send_direct", to=[cat.email, ann.email, bob.email], text="Two")
    say(office, ann, first["channel_id"], "Three")
    rows = [change.row for change in office.changes("agent")]
    assert [(row["channel_id"], row["to"]) for row in rows] == [(first["channel_id"], first["to"])] * 3
    assert set(first["to"]) == {bob.email, cat.email}
    assert texts(office, bob, unread=True) == ["Three", "Two", "One"]
    with pytest.raises(ToolError, match="cannot be changed"):
        office.call(
            ann, "chat_add_members", channel_id=first["channel_id"], members=[office.staff()[0].email]
        )
    with pytest.raises(ToolError, match="other than your own"):
        office.call(ann, "chat_send_direct", to=[ann.email], text="Hi")


def test_a_thread_is_flat_and_outlives_its_first_message(office, trio, den):
    ann, bob, _ = trio
    lonely, root = say(office, ann, den, "Oops"), say(office, ann, den, "Secret")
    answer = office.call(bob, "chat_reply", message_id=root, text="Noted")["id"]
    assert office.call(ann, "chat_reply", message_id=answer, text="Good")["thread_id"] == root
    with pytest.raises(ToolError, match="Only its author"):
        office.call(bob, "chat_delete_message", message_id=root)
    for message in (lonely, root):
        office.call(ann, "chat_delete_message", message_id=message)
    listed = office.call(bob, "chat_list_messages", channel_id=den)["items"]
    assert [(message["text"], message["replies"]) for message in listed] == [("(deleted)", 2)]
    assert texts(office, bob, "chat_get_thread", message_id=answer) == ["(deleted)", "Noted", "Good"]
    assert texts(office, bob, channel_id=den, query="secret") == []


def test_mentions_reach_only_those_who_can_see_the_message_and_follow_an_edit(office, trio, den):
    ann, bob, cat = trio
    message = say(office, ann, den, "x")
    for text, reached in [
        (f"请{handle(bob)}看看, {handle(cat)}.", [bob.email]),
        (f"Write to {bob.email}", []),
        (f"@{bob.email.upper()}.", [bob.email]),
        ("@channel hay!", [bob.email]),
    ]:
        assert office.call(ann, "chat_edit_message", message_id=message, text=text)["edited_at"]
        assert office.changes("agent")[-1].row["mentions"] == reached
        assert texts(office, bob, channel_id=den, mentions_me=True) == [text] * len(reached)
    with pytest.raises(ToolError, match="Only its author"):
        office.call(bob, "chat_edit_message", message_id=message, text="Mine")


def test_reactions_and_pins_are_put_on_and_taken_off(office, trio, den):
    ann, bob, _ = trio
    message = say(office, ann, den, "Hay?")
    for person in (ann, bob, bob):
        office.call(person, "chat_react", message_id=message, emoji="check")
    left = office.call(ann, "chat_react", message_id=message, emoji="check", remove=True)
    assert left["reactions"] == [{"emoji": "check", "people": [bob.email]}]
    for pinned in (True, False):
        office.call(bob, "chat_pin", message_id=message, pinned=pinned)
        assert texts(office, ann, channel_id=den, pinned=True) == ["Hay?"] * pinned


def test_unread_marks(office, trio, den):
    ann, bob, _ = trio

    def unread(person):
        return office.call(person, "chat_list_channels", member=person.email)["items"][0]["unread"]

    second = [say(office, ann, den, text) for text in "ABC"][1]
    assert (unread(ann), unread(bob)) == (0, 3)
    office.call(bob, "chat_mark_read", channel_id=den)
    assert unread(bob) == 0
    office.call(bob, "chat_mark_unread", message_id=second)
    assert texts(office, bob, unread=True) == ["C", "B"]


def test_members_set_the_topic_and_the_owner_does_the_rest(office, trio, den):
    ann, bob, _ = trio
    say(office, ann, den, "Quokka")
    assert office.call(bob, "chat_update_channel", channel_id=den, topic="Hay")["name"] == "yak-den"
    for person, name, why in [
        (bob, "barn", "Only the channel's"),
        (ann, "General", "already"),
        (ann, "a/b", "letters"),
    ]:
        with pytest.raises(ToolError, match=why):
            office.call(person, "chat_update_channel", channel_id=den, name=name)
    office.call(ann, "chat_update_channel", channel_id=den, name="barn", is_archived=True, owner=bob.email)
    assert office.call(bob, "chat_search", query="quokka")["items"][0]["channel"] == "barn"
    assert office.call(bob, "chat_list_channels", archived=True)["total"] == 1
    with pytest.raises(ToolError, match="archived"):
        say(office, bob, den, "Hello?")
    assert not office.call(bob, "chat_update_channel", channel_id=den, is_archived=False)["is_archived"]


def test_a_status_shows_until_its_last_day_is_over(office, trio):
    ann, bob, _ = trio
    office.call(ann, "chat_set_status", text="At the zoo", until="2026-06-10")
    assert office.call(bob, "chat_list_people", query=ann.email)["items"][0]["status"] == "At the zoo"
    office.wait(office.ctx.now.replace(day=11) - office.ctx.now)
    assert office.call(bob, "chat_list_people", query=ann.email)["items"][0]["status"] == ""
    with pytest.raises(ToolError, match="before today"):
        office.call(ann, "chat_set_status", text="Back", until="2026-06-10")


def test_the_history_is_past_read_and_written_by_members_who_were_at_work(office):
    db = office.ctx.db
    for wrong in [
        "time >= '2026-06-10'",
        "NOT EXISTS (SELECT 1 FROM chat_members WHERE channel_id = m.channel_id AND person = author)",
        "time > (SELECT min(read_until) FROM chat_members WHERE channel_id = m.channel_id)",
        "time <= (SELECT time FROM chat_messages WHERE id = m.thread_id)",
        "(channel IS NULL) = (\"to\" = '[]')",
        "EXISTS (SELECT 1 FROM hr_leave WHERE employee = author AND status = 'approved'"
        " AND substr(time, 1, 10) BETWEEN first_day AND last_day)",
    ]:
        assert db.value(f"SELECT count(*) FROM chat_messages m WHERE {wrong}") == 0, wrong
    old = db.first(chat.channels.where("kind = 'direct'"))
    author = people.by_email(office.ctx, old["people"][1])
    assert office.call(author, "chat_send_direct", to=old["people"], text="Hi")["channel_id"] == old["id"]


@pytest.mark.parametrize("book", [CHANNEL_TALK, DIRECT_TALK])
def test_a_conversation_has_the_same_turns_in_every_language(book):
    def shapes(language):
        scripts = [script for key in book._entries for script in book(language).list(key)]
        return [
            ("{hour}" in script, [turn.count(" ~ ") for turn in script.split(" // ")]) for script in scripts
        ]

    english, *others = map(shapes, LANGUAGES.values())
    assert others == [english, english]
