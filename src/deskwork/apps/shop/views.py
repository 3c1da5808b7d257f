from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from deskwork.apps.shop.kinds import Category
from deskwork.world import Id, Money

MAX_QUANTITY = 99

Quantity = Annotated[int, Field(ge=1, le=MAX_QUANTITY)]
Speed = Literal["standard", "express"]
OrderStatus = Literal["placed", "dispatched", "delivered", "cancelled"]


class Item(BaseModel, extra="forbid"):
    product_id: Id
    quantity: Quantity = 1


class Seller(BaseModel):
    id: int
    name: str
    rating: float
    trading_since: int


class Listing(BaseModel):
    id: int
    name: str
    seller: str
    price: Money
    pack_size: int
    unit: str
    rating: float | None
    review_count: int
    stock: int
    delivery_days: int


class Product(Listing):
    category: Category
    description: str
    brand: str
    seller_id: int
    size: str | None
    colour: str | None
    return_days: int


class Review(BaseModel):
    id: int
    time: datetime
    product_id: int
    product: str
    author_name: str
    stars: int
    text: str


class Promo(BaseModel):
    code: str
    percent_off: int | None
    amount_off: Money | None
    free_delivery: bool
    min_spend: Money
    category: Category | None
    last_day: date
    once_per_person: bool


class Purchase(BaseModel):
    product_id: int
    name: str
    quantity: int
    price: Money


class CartLine(Purchase):
    stock: int


class Cart(BaseModel):
    lines: list[CartLine]
    subtotal: Money


class Bill(BaseModel):
    subtotal: Money
    promo_code: str | None
    discount: Money
    speed: Speed
    delivery_fee: Money
    total: Money


class Quote(Bill):
    lines: list[Purchase]
    deliver_at: datetime


class Progress(BaseModel):
    id: int
    time: datetime
    status: OrderStatus


class OrderSummary(Progress):
    lines: list[Purchase]
    total: Money


class OrderLine(Purchase):
    discount: Money
    returned: int
    return_until: date | None


class Order(Bill, Progress):
    lines: list[OrderLine]
    card_id: int
    last_four: str
    address_id: int
    recipient: str
    address: str
    gift_note: str
    subscription_id: int | None
    dispatch_at: datetime | None
    deliver_at: datetime | None


class Return(BaseModel):
    id: int
    time: datetime
    order_id: int
    product_id: int
    product: str
    quantity: int
    reason: str
    refund: Money


class WishListSummary(BaseModel):
    id: int
    owner: str
    owner_name: str
    name: str
    is_shared: bool


class Wish(BaseModel):
    id: int
    product_id: int
    product: str
    note: str
    price: Money
    stock: int
    reserved_by: Literal["you", "someone else"] | None


class WishList(WishListSummary):
    wishes: list[Wish]


class Subscription(BaseModel):
    id: int
    product_id: int
    product: str
    price: Money
    quantity: int
    every_weeks: int
    next_order: date
    card_id: int
    address_id: int
