from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from deskwork.world import Money

ProductStatus = Literal["active", "paused", "discontinued"]
OrderStatus = Literal["paid", "shipped", "delivered", "cancelled"]
PurchaseStatus = Literal["open", "received", "cancelled"]
MovementKind = Literal["opening", "receipt", "sale", "cancellation", "return", "adjustment", "recall"]
RefundReason = Literal["damaged", "faulty", "wrong_item", "unwanted", "late", "recall", "other"]
ReviewStatus = Literal["pending", "published", "hidden"]


class Category(BaseModel):
    key: str
    name: str
    products: int


class Supplier(BaseModel):
    id: int
    name: str
    contact_name: str
    email: str
    lead_days: int


class Product(BaseModel):
    sku: str
    name: str
    category: str
    supplier_id: int
    price: Money
    cost: Money
    status: ProductStatus
    stock: int
    on_order: int
    reorder_level: int
    reorder_quantity: int


class PriceChange(BaseModel):
    time: datetime
    old_price: Money
    new_price: Money
    reason: str
    changed_by: str


class WholeProduct(Product):
    description: str
    supplier_name: str
    rating: float | None
    reviews: int
    price_changes: list[PriceChange]


class Batch(BaseModel):
    code: str
    sku: str
    purchase_order_id: int | None
    received_at: datetime
    quantity: int
    remaining: int
    recalled: bool
    recall_reason: str | None


class Movement(BaseModel):
    time: datetime
    sku: str
    batch: str
    change: int
    kind: MovementKind
    reference: int | None


class PurchaseOrder(BaseModel):
    id: int
    supplier_id: int
    supplier_name: str
    items: dict[str, int]
    total: Money
    status: PurchaseStatus
    ordered_at: datetime
    expected_on: date


class PurchaseLine(BaseModel):
    sku: str
    name: str
    quantity: int
    unit_cost: Money
    received: int


class WholePurchaseOrder(PurchaseOrder):
    note: str
    ordered_by: str
    lines: list[PurchaseLine]
    batches: list[Batch]


class Customer(BaseModel):
    email: str
    name: str
    phone: str
    address: str
    city: str
    joined_at: datetime
    newsletter: bool
    blocked: bool


class WholeCustomer(Customer):
    note: str
    orders: int
    spent: Money
    last_order_at: datetime | None


class Order(BaseModel):
    id: int
    placed_at: datetime
    customer: str
    customer_name: str
    status: OrderStatus
    items: dict[str, int]
    coupon: str | None
    total: Money
    refunded: Money


class OrderLine(BaseModel):
    sku: str
    name: str
    quantity: int
    unit_price: Money
    discount: Money
    refunded_quantity: int
    batches: dict[str, int]


class Shipment(BaseModel):
    carrier: str
    tracking: str
    shipped_at: datetime
    delivered_at: datetime | None


class Refund(BaseModel):
    id: int
    time: datetime
    order_id: int
    customer: str
    amount: Money
    items: dict[str, int]
    restocked: bool
    reason: str
    note: str
    refunded_by: str


class WholeOrder(Order):
    channel: str
    replaces: int | None
    address: str
    city: str
    subtotal: Money
    discount: Money
    shipping: Money
    lines: list[OrderLine]
    shipment: Shipment | None
    refunds: list[Refund]


class Sales(BaseModel):
    group: str
    orders: int
    units: int
    gross: Money
    discounts: Money
    revenue: Money
    cost: Money


class Coupon(BaseModel):
    code: str
    description: str
    percent_off: int | None
    amount_off: Money | None
    free_shipping: bool
    category: str | None
    min_spend: Money | None
    starts_on: date
    ends_on: date | None
    max_uses: int | None
    max_uses_per_customer: int | None
    first_order_only: bool
    active: bool
    uses: int


class Review(BaseModel):
    id: int
    time: datetime
    sku: str
    customer: str
    customer_name: str
    order_id: int | None
    stars: int
    title: str
    body: str
    status: ReviewStatus
    hidden_reason: str | None
    reply: str | None
