from deskwork.apps.crm.tables import app

__all__ = ["app"]
