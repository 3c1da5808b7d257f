from deskwork.apps.market.tables import app

__all__ = ["app"]
