from deskwork.apps.video.tables import app

__all__ = ["app"]
