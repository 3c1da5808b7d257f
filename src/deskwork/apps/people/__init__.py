"""Everyone in the world, and the company's departments and offices. A person's key is their address."""

from deskwork.apps.people import history as history
from deskwork.apps.people.lookup import (
    Person,
    Tie,
    by_email,
    circle,
    company_domain,
    company_name,
    employees,
    everyone,
    find,
    office_address,
    outsiders,
    private_people,
)
from deskwork.apps.people.names import Stranger, strangers
from deskwork.apps.people.tables import app, departments, directory, offices, ties

__all__ = [
    "Person", "Stranger", "Tie", "app", "by_email", "circle", "company_domain", "company_name", "departments",
    "directory", "employees", "everyone", "find", "office_address", "offices", "outsiders", "private_people",
    "strangers", "ties",
]  # fmt: skip
