"""The company directory, and each person's own address book."""

from deskwork.apps.contacts import directory as directory
from deskwork.apps.contacts.book import create, delete, get, merge, search, update
from deskwork.apps.contacts.details import digits
from deskwork.apps.contacts.history import add_person
from deskwork.apps.contacts.tables import app, cards

__all__ = ["add_person", "app", "cards", "create", "delete", "digits", "get", "merge", "search", "update"]
