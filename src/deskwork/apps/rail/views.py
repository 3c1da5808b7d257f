from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

TravelClass = Literal["standard", "first"]
Fare = Literal["saver", "flexible"]
PaidWith = Literal["card", "travel_account"]
TicketStatus = Literal["booked", "cancelled"]
Running = Literal["on_time", "delayed", "cancelled"]
SeatFeature = Literal["window", "aisle", "table"]


class Station(BaseModel):
    name: str
    city: str


class Status(BaseModel):
    status: Running
    delay_minutes: int


class Departure(Status):
    train: str
    starts_on: date
    origin: str
    destination: str
    departs: datetime
    arrives: datetime


class Offer(BaseModel):
    travel_class: TravelClass
    seats_left: int
    saver: Money
    flexible: Money


class Service(Departure):
    minutes: int
    offers: list[Offer]


class Connection(BaseModel):
    minutes: int
    minutes_to_change: int
    legs: list[Service]


class Call(BaseModel):
    station: str
    arrives: datetime | None
    departs: datetime | None


class Train(Status):
    number: str
    is_express: bool
    runs_on: list[str]
    reason: str | None
    last_station_reached: str | None
    stops: list[Call]


class Disruption(BaseModel):
    train: str
    starts_on: date
    is_cancelled: bool
    delay_minutes: int
    reason: str | None


class Carriage(BaseModel):
    number: int
    free_window: list[str]
    free_aisle: list[str]
    rows_at_tables: list[int]


class Ticket(BaseModel):
    id: int
    status: TicketStatus
    passenger: str
    train: str
    origin: str
    destination: str
    departs: datetime
    arrives: datetime
    travel_class: TravelClass
    fare: Fare
    seat: str
    price: Money
    paid_with: PaidWith
    note: str


class Expense(Ticket):
    booked_by: str
    booked_at: datetime
    change_fees: Money
    refund: Money
    compensation: Money


class TicketDetails(Expense):
    passenger_name: str
    card_id: int | None
    starts_on: date
    running: Status
    refund_if_cancelled_now: Money | None


class FareRules(BaseModel):
    saver_change_fee: Money
    rules: list[str]
