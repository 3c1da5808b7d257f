from pydantic import BaseModel


class Colleague(BaseModel):
    email: str
    name: str
    title: str
    department: str
    office: str
    zone: str
    manager: str | None
    phone: str


class Profile(Colleague):
    manager_name: str | None
    direct_reports: list[str]


class Summary(BaseModel):
    id: int
    name: str
    emails: list[str]
    phones: list[str]
    organisation: str
    title: str
    birthday: str
    labels: list[str]
    is_favourite: bool


class Contact(Summary):
    address: str
    notes: str


class Label(BaseModel):
    name: str
    contacts: int
