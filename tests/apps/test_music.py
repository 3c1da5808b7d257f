from datetime import timedelta

import pytest

from deskwork.apps import music, people
from deskwork.world import ToolError


@pytest.fixture
def songs(office, ann):
    """Five tracks that Ann neither likes nor has downloaded."""
    return ids(office.call(ann, "music_search_tracks", liked=False, downloaded=False, page_size=5)["items"])


def ids(items):
    return [item["id"] for item in items]


def test_tracks_are_filtered_and_sorted(office, ann):
    wanted = {"genre": "rock", "min_bpm": 120, "max_seconds": 240, "min_year": 2015, "explicit": False}
    found = office.call(ann, "music_search_tracks", **wanted, sort="fastest", page_size=100)["items"]
    fitting = [
        t
        for t in office.ctx.db.all(music.tracks.where("genre = 'rock'"))
        if t["bpm"] >= 120 and t["seconds"] <= 240 and t["year"] >= 2015 and not t["is_explicit"]
    ]
    assert found and ids(found) == ids(sorted(fitting, key=lambda track: -track["bpm"]))
    assert office.call(ann, "music_search_tracks", query="zzzz")["total"] == 0


@pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)
def test_everything_is_found_by_its_name_and_titles_do_not_repeat(office, ann):
    db = office.ctx.db
    assert db.value("SELECT count(*) - count(DISTINCT title) FROM music_tracks") == 0
    for track in db.all(music.tracks.where())[::170]:
        words = f"{track['title']} {track['artist']}"
        assert track["id"] in ids(office.call(ann, "music_search_tracks", query=words)["items"])
        albums = office.call(ann, "music_search_albums", query=track["album"].upper())["items"]
        artists = office.call(ann, "music_search_artists", query=track["artist"].lower())["items"]
        assert track["album_id"] in ids(albums) and track["artist_id"] in ids(artists)


def test_pages_link_tracks_albums_artists_and_versions(office, ann):
    [live] = office.call(ann, "music_search_tracks", version="live", page_size=1)["items"]
    [studio] = office.call(ann, "music_get_track", track_id=live["id"])["other_versions"]
    assert live["title"] == f"{studio['title']} (Live)" and live["year"] > studio["year"]
    assert office.call(ann, "music_get_track", track_id=studio["id"])["other_versions"] == [live]
    album = office.call(ann, "music_get_album", album_id=live["album_id"])
    assert live in album["tracks"] and album["seconds"] == sum(t["seconds"] for t in album["tracks"])
    artist = office.call(ann, "music_get_artist", artist_id=live["artist_id"])
    assert (artist["albums"][0]["id"], artist["top_tracks"][0]["artist"]) == (album["id"], artist["name"])


def test_concerts_are_listed_by_city_and_day(office, ann):
    found = office.call(ann, "music_list_concerts", city="london", since="2026-07-01", until="2026-08-31")
    starts = [concert["starts"] for concert in found["items"]]
    assert {concert["city"] for concert in found["items"]} == {"London"}
    assert starts == sorted(starts) and "2026-07" < starts[0] < starts[-1] < "2026-09"


def test_liking_twice_is_one_row_and_unliking_removes_it(office, ann, bob, songs):
    office.call(ann, "music_add_to_library", track_ids=songs[:1])
    again = office.call(ann, "music_add_to_library", track_ids=songs[:2] * 2)
    assert (len(again["changed"]), len(again["already_so"]), len(office.changes("agent"))) == (1, 1, 2)
    today = office.call(ann, "music_list_library", kind="liked_track", since="2026-06-10")["items"]
    assert [item["item_id"] for item in today] == [songs[1], songs[0]]
    assert office.call(bob, "music_list_library", kind="liked_track", since="2026-06-10")["total"] == 0
    office.call(ann, "music_remove_from_library", track_ids=songs[:1])
    assert office.changes("agent")[-1].before["key"] == music.library_key(ann.email, "liked_track", songs[0])
    assert not office.call(ann, "music_get_track", track_id=songs[0])["is_liked"]


def test_albums_are_saved_and_artists_followed_all_or_nothing(office, ann):
    album = office.call(ann, "music_search_albums", saved=False)["items"][0]["id"]
    artist = office.call(ann, "music_search_artists", followed=False)["items"][0]["id"]
    with pytest.raises(ToolError, match="no artist with id 5"):
        office.call(ann, "music_add_to_library", album_ids=[album], artist_ids=[5])
    assert not office.call(ann, "music_get_album", album_id=album)["is_saved"]
    office.call(ann, "music_add_to_library", album_ids=[album], artist_ids=[artist])
    assert album in ids(office.call(ann, "music_search_albums", saved=True)["items"])
    assert office.call(ann, "music_get_artist", artist_id=artist)["is_followed"]


def test_downloads_are_apart_from_likes(office, ann, songs):
    office.call(ann, "music_download_tracks", track_ids=songs[:2])
    office.call(ann, "music_remove_downloads", track_ids=songs[:1])
    assert ids(office.call(ann, "music_search_tracks", downloaded=True, liked=False)["items"]) == [songs[1]]


def test_play_counts_agree_with_the_history(office, ann):
    may = {"since": "2026-05-01", "until": "2026-05-31", "page_size": 100}
    played = office.call(ann, "music_list_history", **may)["items"]
    counts = office.call(ann, "music_list_play_counts", **may)["items"]
    top = [play for play in played if play["track"] == counts[0]["track"]]
    assert sum(count["your_plays"] for count in counts) == len(played)
    assert (counts[0]["your_plays"], counts[0]["last_played"]) == (len(top), top[0]["time"])
    assert len(top) == max(count["your_plays"] for count in counts) > 1


def test_a_playlist_is_the_same_one_row_whichever_calls_built_it(office, ann, songs):
    a, b, c, d, e = songs
    direct = office.call(ann, "music_create_playlist", name="Run", track_ids=[a, b, c, d, a])
    which = {"playlist_id": office.call(ann, "music_create_playlist", name="x")["id"]}
    office.call(ann, "music_add_to_playlist", **which, track_ids=[d, e, a])
    assert office.call(ann, "music_add_to_playlist", **which, track_ids=[a, c, b], position=2)[
        "track_ids"
    ] == [d, c, b, e, a]
    office.call(ann, "music_remove_from_playlist", **which, track_ids=[e])
    office.call(ann, "music_reorder_playlist", **which, track_ids=[a, b])
    office.call(ann, "music_reorder_playlist", **which, track_ids=[d], position=9)
    office.call(ann, "music_update_playlist", **which, name="Run")
    first, *_, last = (change.after for change in office.changes("agent"))
    assert {column for column in first if first[column] != last[column]} == {"id", "created_at", "updated_at"}
    assert ids(office.call(ann, "music_get_playlist", **which)["tracks"]) == direct["track_ids"] == songs[:4]
    with pytest.raises(ToolError, match="not in this list"):
        office.call(ann, "music_reorder_playlist", **which, track_ids=[e])


def test_a_playlist_is_private_then_public_then_shared(office, ann, bob, songs):
    which = {"playlist_id": office.call(ann, "music_create_playlist", name="Road trip")["id"]}
    for tool in ("music_get_playlist", "music_play"):
        with pytest.raises(ToolError, match="no playlist"):
            office.call(bob, tool, **which)
    assert office.call(bob, "music_list_playlists", scope="all", query="road trip")["total"] == 0
    office.call(ann, "music_update_playlist", **which, is_public=True)
    assert office.call(bob, "music_list_playlists", owner=ann.email, query="road trip")["total"] == 1
    with pytest.raises(ToolError, match="may not edit"):
        office.call(bob, "music_add_to_playlist", **which, track_ids=songs)
    office.call(ann, "music_update_playlist", **which, is_public=False, editors=[bob.email])
    assert "Road trip" in office.call(bob, "mail_search", folder="inbox")["items"][0]["subject"]
    assert office.call(bob, "music_add_to_playlist", **which, track_ids=songs)["track_count"] == 5
    assert ids(office.call(bob, "music_list_playlists", scope="shared_with_me")["items"]) == [*which.values()]
    with pytest.raises(ToolError, match="Only the playlist's owner"):
        office.call(bob, "music_delete_playlist", **which)


def test_deleting_a_playlist_drops_its_followers_as_the_apps_doing(office, ann, bob):
    playlist = office.call(ann, "music_create_playlist", name="Mix", is_public=True)["id"]
    with pytest.raises(ToolError, match="your own"):
        office.call(ann, "music_add_to_library", playlist_ids=[playlist])
    office.call(bob, "music_add_to_library", playlist_ids=[playlist])
    assert playlist in ids(office.call(bob, "music_list_playlists", scope="followed")["items"])
    office.call(ann, "music_delete_playlist", playlist_id=playlist)
    assert playlist not in ids(office.call(bob, "music_list_playlists", scope="followed")["items"])
    assert [(change.table, change.after) for change in office.changes("app")] == [("music_library", None)]


def test_the_queue_is_built_played_and_cleared(office, ann, songs):
    a, b, c, d, e = songs
    office.call(ann, "music_add_to_queue", track_ids=[a, b, c, d])
    office.call(ann, "music_add_to_queue", track_ids=[e, c], position=1)
    assert ids(office.call(ann, "music_remove_from_queue", track_ids=[b])["queue"]) == [e, c, a, d]
    assert office.call(ann, "music_skip")["track"]["id"] == e
    assert not office.call(ann, "music_pause")["is_playing"]
    assert office.call(ann, "music_play")["track"]["id"] == e
    assert ids(office.call(ann, "music_play", track_id=a)["queue"]) == [c, d]
    office.call(ann, "music_clear_queue")
    player = office.call(ann, "music_get_player")
    assert (player["track"]["id"], player["is_playing"], player["queue"]) == (a, True, [])
    with pytest.raises(ToolError, match="no track to play"):
        office.call(ann, "music_skip")
    today = office.call(ann, "music_list_history", since="2026-06-10")["items"]
    assert [play["track"]["id"] for play in today] == [a, e]
    assert {change.table for change in office.changes("agent")} == {"music_players"}


def test_a_planted_album_is_found_and_replaces_the_queue(office, ann, songs):
    artist = office.ctx.db.first(music.artists.where())
    last_week = office.ctx.at(office.ctx.now - timedelta(days=7))
    new = [music.Song("Zebra Crossing", 200, 120), music.Song("Encore", 180, 90)]
    album = music.release_album(last_week, artist["id"], "Stripes", new)
    assert ids(office.call(ann, "music_search_tracks", query="stripes")["items"]) == album["track_ids"]
    office.call(ann, "music_add_to_queue", track_ids=songs)
    player = office.call(ann, "music_play", album_id=album["id"])
    assert ids([player["track"], *player["queue"]]) == album["track_ids"]


def test_the_history_is_consistent(office, ann):
    db, now = office.ctx.db, office.ctx.now
    assert db.value("SELECT count(DISTINCT owner) FROM music_plays") == len(office.staff())
    assert not db.all(music.plays.where("time > ? OR track_id NOT IN (SELECT id FROM music_tracks)", now))
    joined = "music_library JOIN music_tracks ON id = item_id AND kind IN ('liked_track', 'download')"
    assert not db.all(f"SELECT 1 FROM {joined} WHERE added_at > ? OR added_at < (year + 1) || ''", now)
    for playlist in db.all(music.playlists.where())[::20]:
        listed = music.tracks_by_id(office.ctx, playlist["track_ids"])
        assert playlist["seconds"] == sum(track["seconds"] for track in listed)
    for friend, tie in people.circle(office.ctx, ann.email).items():
        assert bool(office.call(ann, "music_list_playlists", owner=friend.email)["total"]) == (
            tie == "friend"
        )
