from deskwork.apps.music.tables import app

__all__ = ["app"]
