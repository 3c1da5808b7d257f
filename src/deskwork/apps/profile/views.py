from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

PersonalApp = Literal["pay", "shop", "split", "music", "phone", "notes"]


class Address(BaseModel):
    id: int
    label: str
    recipient: str
    street: str
    city: str
    postcode: str
    is_default: bool


class Me(BaseModel):
    name: str
    email: str
    phone: str
    birthday: date | None
    signed_in_to: list[str]


class Card(BaseModel):
    id: int
    label: str
    last_four: str
    expiry_month: int
    expiry_year: int
    available: Money
    is_default: bool
    is_frozen: bool


class Charge(BaseModel):
    id: int
    time: datetime
    card_id: int
    last_four: str
    merchant: str
    reference: str
    amount: Money


class SavedPassword(BaseModel):
    app: str
    password: str
