"""Everyone in the world, and the company's departments and offices. A person's key is their address."""

from deskwork.apps.people import history as history
from deskwork.apps.people.lookup import (
    Person,
    by_email,
    company_domain,
    company_name,
    employees,
    everyone,
    find,
    outsiders,
)
from deskwork.apps.people.tables import app, departments, directory, offices

__all__ = [
    "Person", "app", "by_email", "company_domain", "company_name", "departments", "directory", "employees",
    "everyone", "find", "offices", "outsiders",
]  # fmt: skip
