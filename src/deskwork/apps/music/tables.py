from deskwork.apps import profile
from deskwork.world import App, Table

app = App(
    "music",
    "Stream music: the catalogue, your library and playlists, the player, and concerts.",
    login=profile.require_login,
)

artists = app.table(
    Table(
        "music_artists",
        "artist",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        genre TEXT NOT NULL,
        city TEXT NOT NULL,
        listeners INTEGER NOT NULL  -- in a month
        """,
    )
)

albums = app.table(
    Table(
        "music_albums",
        "album",
        """
        id INT PRIMARY KEY,
        title TEXT NOT NULL,
        artist_id INTEGER NOT NULL,
        artist TEXT NOT NULL,
        genre TEXT NOT NULL,
        year INTEGER NOT NULL,
        version TEXT NOT NULL,  -- studio, live or remastered
        track_ids JSON NOT NULL
        """,
    )
)

tracks = app.table(
    Table(
        "music_tracks",
        "track",
        """
        id INT PRIMARY KEY,
        title TEXT NOT NULL,
        artist_id INTEGER NOT NULL,
        artist TEXT NOT NULL,
        album_id INTEGER NOT NULL,
        album TEXT NOT NULL,
        genre TEXT NOT NULL,
        year INTEGER NOT NULL,
        seconds INTEGER NOT NULL,
        bpm INTEGER NOT NULL,
        is_explicit BOOLEAN NOT NULL,
        plays INTEGER NOT NULL,  -- by all listeners
        version TEXT NOT NULL,
        original_id INTEGER  -- the studio track of a live or remastered one
        """,
        indexes=["plays DESC"],
        search=["title", "artist", "album"],
    )
)

concerts = app.table(
    Table(
        "music_concerts",
        "concert",
        """
        id INT PRIMARY KEY,
        artist_id INTEGER NOT NULL,
        artist TEXT NOT NULL,
        city TEXT NOT NULL,
        venue TEXT NOT NULL,
        starts TIMESTAMP NOT NULL,
        price INTEGER NOT NULL,
        is_sold_out BOOLEAN NOT NULL
        """,
        money=["price"],
    )
)

library = app.table(
    Table(
        "music_library",
        "library item",
        """
        key TEXT PRIMARY KEY,  -- see library_key: what is taken out and put back is the same row
        owner TEXT NOT NULL,
        kind TEXT NOT NULL,  -- liked_track, saved_album, followed_artist, followed_playlist or download
        item_id INTEGER NOT NULL,
        name TEXT NOT NULL,
        added_at TIMESTAMP NOT NULL
        """,
        indexes=["owner"],
        harmless=["added_at"],
    )
)

plays = app.table(
    Table(
        "music_plays",
        "play",
        "id INT PRIMARY KEY, owner TEXT NOT NULL, track_id INTEGER NOT NULL, time TIMESTAMP NOT NULL",
        indexes=["owner"],
    )
)

# A playlist and a queue each keep their tracks in one column, in order and without repeats, whichever
# calls built them. The columns that follow from it are harmless, so a check need not name them.
playlists = app.table(
    Table(
        "music_playlists",
        "playlist",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        owner_name TEXT NOT NULL,
        name TEXT NOT NULL,
        description TEXT NOT NULL,
        is_public BOOLEAN NOT NULL,
        editors JSON NOT NULL,
        track_ids JSON NOT NULL,
        track_names JSON NOT NULL,
        track_count INTEGER NOT NULL,
        seconds INTEGER NOT NULL,
        created_at TIMESTAMP NOT NULL,
        updated_at TIMESTAMP NOT NULL
        """,
        harmless=["track_names", "track_count", "seconds", "updated_at"],
        reaches_others=lambda row: bool(row["editors"]),
        audience=lambda row: row["editors"],
    )
)

players = app.table(
    Table(
        "music_players",
        "player",
        """
        owner TEXT PRIMARY KEY REFERENCES people_directory,
        track_id INTEGER,
        track_name TEXT,
        is_playing BOOLEAN NOT NULL DEFAULT false,
        queue JSON NOT NULL DEFAULT '[]',  -- the ids of the tracks that come after this one
        queue_names JSON NOT NULL DEFAULT '[]'
        """,
        harmless=["track_name", "queue_names"],
    )
)
