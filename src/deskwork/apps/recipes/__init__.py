from deskwork.apps.recipes.tables import app

__all__ = ["app"]
