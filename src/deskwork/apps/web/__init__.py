from deskwork.apps.web.tables import app

__all__ = ["app"]
