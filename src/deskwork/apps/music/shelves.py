"""What a listener has and may see, and the filters that go by it."""

from pathlib import Path

from deskwork.apps.music.tables import library, playlists
from deskwork.apps.music.views import Kind
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

IS_EDITOR = "? IN (SELECT value FROM json_each(editors))"


def library_key(owner: str, kind: Kind, item_id: int) -> str:
    return f"{owner} {kind} {item_id}"


def holds(ctx: Context, kind: Kind, item_id: int) -> bool:
    return ctx.db.first(library.where("key = ?", library_key(ctx.user, kind, item_id))) is not None


def by_library(ctx: Context, found: Query, kind: Kind, held: bool | None) -> Query:
    """Only what is in the user's library, or only what is not."""
    if held is None:
        return found
    shelf = "SELECT item_id FROM music_library WHERE owner = ? AND kind = ?"
    return found.where(f"(id IN ({shelf})) = ?", ctx.user, kind, held)


def by_words(found: Query, query: str | None, *columns: str) -> Query:
    """Titles often come in quotes, which are no part of them."""
    return found.containing(query and query.replace('"', " "), *columns)


def visible_playlists(ctx: Context) -> Query:
    return playlists.where(f"is_public OR owner = ? OR {IS_EDITOR}", ctx.user, ctx.user)


def visible_playlist(ctx: Context, playlist_id: int) -> Row:
    playlist = ctx.db.first(visible_playlists(ctx).where("id = ?", playlist_id))
    if playlist is None:
        raise ToolError(f"There is no playlist with id {playlist_id}. Find it with music_list_playlists.")
    return playlist
