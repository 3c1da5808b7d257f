from deskwork.apps.papers.tables import app

__all__ = ["app"]
