from deskwork.apps.chat.tables import app

__all__ = ["app"]
