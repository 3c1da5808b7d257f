from datetime import datetime
from typing import Literal

from pydantic import BaseModel

Visibility = Literal["public", "unlisted", "private"]
CommentStatus = Literal["published", "held", "hidden"]


class Channel(BaseModel):
    id: int
    name: str
    about: str
    subscribers: int
    subscribed: bool
    run_by_you: bool


class VideoSummary(BaseModel):
    id: int
    title: str
    channel: str
    published_at: datetime
    seconds: int
    views: int
    likes: int
    visibility: Visibility


class Video(VideoSummary):
    channel_id: int
    description: str
    allows_comments: bool
    comments: int


class Caption(BaseModel):
    second: int
    text: str


class Mention(Caption):
    video_id: int
    title: str


class Comment(BaseModel):
    id: int
    video_id: int
    reply_to: int | None
    author_name: str
    by_channel: bool
    text: str
    time: datetime
    likes: int
    status: CommentStatus


class Figures(BaseModel):
    label: str
    video_id: int | None
    views: int
    minutes_watched: int
    likes: int
    new_subscribers: int


class PlaylistSummary(BaseModel):
    id: int
    title: str
    video_ids: list[int]


class Playlist(PlaylistSummary):
    seconds: int
    videos: list[VideoSummary]
