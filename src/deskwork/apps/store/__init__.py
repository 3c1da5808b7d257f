from deskwork.apps.store.tables import app

__all__ = ["app"]
