from deskwork.apps.split.tables import app

__all__ = ["app"]
