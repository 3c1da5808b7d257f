from deskwork.apps.profile.tables import app

__all__ = ["app"]
