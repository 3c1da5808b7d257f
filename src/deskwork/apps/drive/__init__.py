from deskwork.apps.drive.tables import app

__all__ = ["app"]
