from deskwork.apps.sheets.tables import app

__all__ = ["app"]
