from deskwork.world import App, Table

app = App("video", "A video site with transcripts, comments and playlists, and the company's own channel.")

channels = app.table(
    Table(
        "video_channels",
        "channel",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        about TEXT NOT NULL,
        subscribers INTEGER NOT NULL,
        department TEXT REFERENCES people_departments  -- which runs it; null for other people's channels
        """,
    )
)

videos = app.table(
    Table(
        "video_videos",
        "video",
        """
        id INT PRIMARY KEY,
        channel_id INTEGER NOT NULL REFERENCES video_channels,
        channel TEXT NOT NULL,
        title TEXT NOT NULL,
        description TEXT NOT NULL,
        visibility TEXT NOT NULL,  -- public, unlisted or private
        allows_comments BOOLEAN NOT NULL,
        published_at TIMESTAMP NOT NULL,
        seconds INTEGER NOT NULL,
        views INTEGER NOT NULL,
        likes INTEGER NOT NULL
        """,
        search=["title", "description", "channel"],
    )
)

captions = app.table(
    Table(
        "video_captions",
        "caption",
        """
        id INT PRIMARY KEY,
        video_id INTEGER NOT NULL REFERENCES video_videos,
        second INTEGER NOT NULL,
        text TEXT NOT NULL
        """,
        search=["text"],
    )
)

daily_figures = app.table(
    Table(
        "video_daily_figures",
        "day's figures",
        """
        id INT PRIMARY KEY,
        video_id INTEGER NOT NULL REFERENCES video_videos,
        day DATE NOT NULL,
        views INTEGER NOT NULL,
        minutes_watched INTEGER NOT NULL,
        likes INTEGER NOT NULL,
        new_subscribers INTEGER NOT NULL
        """,
    )
)

comments = app.table(
    Table(
        "video_comments",
        "comment",
        """
        id INT PRIMARY KEY,
        video_id INTEGER NOT NULL REFERENCES video_videos,
        reply_to INTEGER REFERENCES video_comments,
        author TEXT,  -- an address, never shown; null for another channel's own replies
        author_name TEXT NOT NULL,
        by_channel BOOLEAN NOT NULL,
        text TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        likes INTEGER NOT NULL DEFAULT 0,
        status TEXT NOT NULL DEFAULT 'published'  -- or held, hidden, deleted
        """,
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "deleted",
    )
)

playlists = app.table(
    Table(
        "video_playlists",
        "playlist",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        title TEXT NOT NULL,
        video_ids JSON NOT NULL
        """,
    )
)

subscriptions = app.table(
    Table(
        "video_subscriptions",
        "subscription",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        channel_id INTEGER NOT NULL REFERENCES video_channels,
        channel TEXT NOT NULL
        """,
    )
)
