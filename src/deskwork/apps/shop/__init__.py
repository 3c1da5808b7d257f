from deskwork.apps.shop.tables import app

__all__ = ["app"]
