from deskwork.apps.rail.tables import app

__all__ = ["app"]
