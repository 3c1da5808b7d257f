from deskwork.apps.phone.tables import app

__all__ = ["app"]
