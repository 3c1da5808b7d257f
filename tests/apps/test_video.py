from datetime import timedelta

import pytest

from deskwork.apps import video
from deskwork.world import ToolError


@pytest.fixture
def marketer(office):
    return office.staff("marketing")[1]


@pytest.fixture
def viewer(office):
    return office.staff("legal")[1]


@pytest.fixture
def clip(office):
    ctx, lines = office.ctx, [(0, "Hello."), (42, "A hammock needs two strong hooks.")]
    film = video.Film(
        video.company_channel(ctx), "Hanging a hammock", "", ctx.now - timedelta(3), lines, 60, [100, 30, 5]
    )
    return video.upload(ctx, film)[0]


def test_search_finds_titles_and_speech(office, viewer, clip):
    assert office.call(viewer, "video_search", query="hammocks", max_seconds=60)["items"][0]["views"] == 135
    assert office.call(viewer, "video_search", query="hammocks", until="2026-06-06")["total"] == 0
    ranked = office.call(viewer, "video_search", channel_id=clip["channel_id"], sort="views", page_size=50)
    assert ranked["items"][-1]["id"] == clip["id"] and ranked["total"] == 37
    (mention,) = office.call(viewer, "video_search_transcripts", query="strong hook")["items"]
    assert (mention["title"], mention["second"]) == ("Hanging a hammock", 42)
    assert [line["second"] for line in office.call(viewer, "video_get_transcript", video_id=clip["id"])] == [
        0,
        42,
    ]


def test_visibility_decides_who_finds_and_watches(office, marketer, viewer, clip):
    with pytest.raises(ToolError, match="run the channel"):
        office.call(viewer, "video_update_video", video_id=clip["id"], title="Mine")
    office.call(marketer, "video_update_video", video_id=clip["id"], visibility="unlisted")
    for tool in ("video_search", "video_search_transcripts"):
        assert [office.call(person, tool, query="hammock")["total"] for person in (viewer, marketer)] == [
            0,
            1,
        ]
    assert office.call(viewer, "video_get_video", video_id=clip["id"])["seconds"] == 60
    office.call(marketer, "video_update_video", video_id=clip["id"], visibility="private")
    for tool in ("video_get_video", "video_get_transcript", "video_list_comments"):
        with pytest.raises(ToolError, match="no video"):
            office.call(viewer, tool, video_id=clip["id"])


def test_analytics_add_up_and_belong_to_the_channel(office, marketer, viewer, clip):
    def figures(**filters):
        return office.call(marketer, "video_get_analytics", channel_id=clip["channel_id"], **filters)["items"]

    days = figures(group_by="day", video_id=clip["id"], since="2026-06-08")
    assert [(day["label"], day["views"]) for day in days] == [("2026-06-08", 30), ("2026-06-09", 5)]
    listed = office.call(viewer, "video_search", channel_id=clip["channel_id"], page_size=50)["items"]
    by_video = {row["video_id"]: (row["views"], row["likes"]) for row in figures(group_by="video")}
    assert by_video == {item["id"]: (item["views"], item["likes"]) for item in listed}
    (total,) = figures()
    assert total["views"] == sum(month["views"] for month in figures(group_by="month"))
    assert total["new_subscribers"] == office.call(viewer, "video_list_channels")[0]["subscribers"]
    with pytest.raises(ToolError, match="run the channel"):
        office.call(viewer, "video_get_analytics", channel_id=clip["channel_id"])


def test_comments_are_answered_moderated_and_deleted(office, marketer, viewer, clip):
    on = {"video_id": clip["id"]}
    asked = office.call(viewer, "video_post_comment", **on, text="Which hooks?")["id"]
    assert office.call(marketer, "video_list_comments", query="which HOOKS", unanswered=True)["total"] == 1
    reply = office.call(marketer, "video_post_comment", **on, text="Steel.", reply_to=asked)
    assert (reply["author_name"], reply["by_channel"]) == ("Alder & Finch", True)
    assert office.call(marketer, "video_list_comments", **on, unanswered=True)["total"] == 0
    thanks = office.call(viewer, "video_post_comment", **on, text="Thanks", reply_to=reply["id"])
    assert thanks["reply_to"] == asked
    with pytest.raises(ToolError, match="run the channel"):
        office.call(viewer, "video_moderate_comment", comment_id=reply["id"], status="hidden")
    with pytest.raises(ToolError, match="did not write"):
        office.call(marketer, "video_delete_comment", comment_id=asked)
    office.call(marketer, "video_moderate_comment", comment_id=asked, status="hidden")
    readers = (marketer, office.staff("legal")[2])
    assert [office.call(who, "video_list_comments", **on, status="hidden")["total"] for who in readers] == [
        1,
        0,
    ]
    office.call(viewer, "video_delete_comment", comment_id=thanks["id"])
    assert office.call(marketer, "video_update_video", **on, allows_comments=False)["comments"] == 1
    with pytest.raises(ToolError, match="turned off"):
        office.call(viewer, "video_post_comment", **on, text="Hello?")


def test_a_playlist_keeps_its_order_and_is_private(office, marketer, viewer, clip):
    other = office.call(viewer, "video_search", sort="oldest")["items"][0]
    key = office.call(viewer, "video_create_playlist", title="Garden", video_ids=[clip["id"]])["id"]
    both = office.call(viewer, "video_update_playlist", playlist_id=key, video_ids=[other["id"], clip["id"]])
    assert (both["videos"][0]["id"], both["seconds"]) == (other["id"], other["seconds"] + 60)
    with pytest.raises(ToolError, match="once"):
        office.call(viewer, "video_update_playlist", playlist_id=key, video_ids=[clip["id"]] * 2)
    with pytest.raises(ToolError, match="no playlist"):
        office.call(marketer, "video_delete_playlist", playlist_id=key)
    office.call(marketer, "video_update_video", video_id=clip["id"], visibility="private")
    assert office.call(viewer, "video_get_playlist", playlist_id=key)["videos"] == [other]
    office.call(viewer, "video_delete_playlist", playlist_id=key)
    assert key not in [item["id"] for item in office.call(viewer, "video_list_playlists")["items"]]


def test_subscribing_counts_once_and_can_be_undone(office, viewer):
    before = office.call(viewer, "video_list_channels")
    place, channel = next(pair for pair in enumerate(before) if not pair[1]["subscribed"])
    for _ in range(2):
        office.call(viewer, "video_set_subscription", channel_id=channel["id"])
    assert office.call(viewer, "video_list_channels")[place]["subscribers"] == channel["subscribers"] + 1
    assert [change.table for change in office.changes("agent")] == ["video_subscriptions"]
    office.call(viewer, "video_set_subscription", channel_id=channel["id"], subscribed=False)
    assert office.call(viewer, "video_list_channels") == before


def test_the_history_keeps_to_time(office, marketer):
    db = office.world.db
    shown = {row["id"]: row for row in db.all(video.videos.where())}
    for comment in db.all(video.comments.where()):
        assert shown[comment["video_id"]]["published_at"] < comment["time"] < office.ctx.now
    assert all(line["second"] < shown[line["video_id"]]["seconds"] for line in db.all(video.captions.where()))
    assert db.value("SELECT max(day) FROM video_daily_figures") == "2026-06-09"
    assert office.call(marketer, "video_list_comments", query="?", unanswered=True)["total"] == 0
