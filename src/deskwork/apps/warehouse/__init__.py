from deskwork.apps.warehouse.tables import app

__all__ = ["app"]
