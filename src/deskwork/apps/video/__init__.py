"""A video site, on which marketing runs the company's channel."""

from deskwork.apps.video import history as history
from deskwork.apps.video.commenting import moderate_comment, post_comment
from deskwork.apps.video.filming import Film, company_channel, script, upload
from deskwork.apps.video.library import create_playlist, set_subscription
from deskwork.apps.video.studio import get_analytics, update_video
from deskwork.apps.video.tables import (
    app,
    captions,
    channels,
    comments,
    daily_figures,
    playlists,
    subscriptions,
    videos,
)

__all__ = [
    "Film", "app", "captions", "channels", "comments", "company_channel", "create_playlist", "daily_figures",
    "get_analytics", "moderate_comment", "playlists", "post_comment", "script", "set_subscription",
    "subscriptions", "update_video", "upload", "videos",
]  # fmt: skip
