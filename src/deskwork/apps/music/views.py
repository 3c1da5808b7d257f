from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

Genre = Literal["pop", "rock", "indie", "hip_hop", "electronic", "jazz", "classical", "folk", "soul", "metal"]
Version = Literal["studio", "live", "remastered"]
Kind = Literal["liked_track", "saved_album", "followed_artist", "followed_playlist", "download"]


class Track(BaseModel):
    id: int
    title: str
    artist_id: int
    artist: str
    album_id: int
    album: str
    genre: Genre
    year: int
    seconds: int
    bpm: int
    is_explicit: bool
    plays: int
    version: Version


class TrackPage(Track):
    is_liked: bool
    is_downloaded: bool
    your_plays: int
    other_versions: list[Track]


class Album(BaseModel):
    id: int
    title: str
    artist_id: int
    artist: str
    genre: Genre
    year: int
    version: Version


class AlbumPage(Album):
    is_saved: bool
    seconds: int
    tracks: list[Track]


class Artist(BaseModel):
    id: int
    name: str
    genre: Genre
    city: str
    listeners: int


class ArtistPage(Artist):
    is_followed: bool
    albums: list[Album]
    top_tracks: list[Track]


class Concert(BaseModel):
    id: int
    artist_id: int
    artist: str
    city: str
    venue: str
    starts: datetime
    price: Money
    is_sold_out: bool


class LibraryItem(BaseModel):
    item_id: int
    name: str
    added_at: datetime


class LibraryChange(BaseModel):
    changed: list[str]
    already_so: list[str]


class Play(BaseModel):
    time: datetime
    track: Track


class PlayCount(BaseModel):
    your_plays: int
    last_played: datetime
    track: Track


class Playlist(BaseModel):
    id: int
    name: str
    description: str
    owner: str
    owner_name: str
    is_public: bool
    editors: list[str]
    track_count: int
    seconds: int
    created_at: datetime
    updated_at: datetime


class EditedPlaylist(Playlist):
    track_ids: list[int]


class PlaylistPage(Playlist):
    is_followed: bool
    tracks: list[Track]


class Player(BaseModel):
    is_playing: bool
    track: Track | None
    queue: list[Track]
