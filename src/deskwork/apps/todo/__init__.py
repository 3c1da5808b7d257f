from deskwork.apps.todo.tables import app

__all__ = ["app"]
