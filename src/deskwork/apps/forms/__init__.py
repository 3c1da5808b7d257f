from deskwork.apps.forms.tables import app

__all__ = ["app"]
