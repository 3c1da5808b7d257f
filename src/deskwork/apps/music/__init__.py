"""Music streaming: a catalogue, each listener's library, history, playlists and player, and concerts."""

from deskwork.apps.music import browsing as browsing
from deskwork.apps.music import history as history
from deskwork.apps.music.catalogue import Song, release_album
from deskwork.apps.music.collecting import (
    add_to_library,
    download_tracks,
    record_play,
    remove_downloads,
    remove_from_library,
)
from deskwork.apps.music.curating import add_to_playlist, create_playlist, update_playlist
from deskwork.apps.music.playing import add_to_queue, play
from deskwork.apps.music.shelves import library_key
from deskwork.apps.music.tables import (
    albums,
    app,
    artists,
    concerts,
    library,
    players,
    playlists,
    plays,
    tracks,
)
from deskwork.apps.music.tracklists import credit, tracks_by_id

__all__ = [
    "Song", "add_to_library", "add_to_playlist", "add_to_queue", "albums", "app", "artists", "concerts",
    "create_playlist", "credit", "download_tracks", "library", "library_key", "play", "players", "playlists",
    "plays", "record_play", "release_album", "remove_downloads", "remove_from_library", "tracks",
    "tracks_by_id", "update_playlist",
]  # fmt: skip
