from deskwork.apps.notes.tables import app

__all__ = ["app"]
