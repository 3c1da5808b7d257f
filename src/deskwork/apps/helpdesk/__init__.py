from deskwork.apps.helpdesk.tables import app

__all__ = ["app"]
