from deskwork.apps.lms.tables import app

__all__ = ["app"]
