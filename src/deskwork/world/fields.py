"""The types that tools share, so that every app takes and gives money, people and pages alike."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, PlainSerializer, WithJsonSchema

from deskwork.config.errors import ToolError

T = TypeVar("T")

MAX_AMOUNT = 10**10
_ADDRESS = re.compile(r"[a-z0-9._%+-]+@[a-z0-9-]+(\.[a-z0-9-]+)+")


def _minor_units(value: object) -> int:
    try:
        amount = Decimal(str(value))
        if not 0 < amount < MAX_AMOUNT:
            raise ValueError(f"must be above 0 and below {MAX_AMOUNT:,}")
    except InvalidOperation:
        raise ValueError("must be a plain number, such as 12.50") from None
    minor = round(amount * 100)
    # Sums in floating point leave dust such as 0.30000000000000004, which is no third decimal.
    if minor == 0 or abs(amount * 100 - minor) > Decimal("0.001"):
        raise ValueError("must have at most two decimals")
    return minor


def _address(text: str) -> str:
    bare = text.rpartition("<")[2].strip().removesuffix(">").lower()
    if not _ADDRESS.fullmatch(bare):
        raise ValueError("must be one e-mail address, such as name@company.example")
    return bare


def _iso_text(value: object) -> object:
    # Pydantic would read a number as seconds since 1970.
    if not isinstance(value, date) and not re.match(r"(19|2[01])\d\d-\d\d-\d\d", str(value)):
        raise ValueError("must be written like 2026-06-15 or 2026-06-15T14:30, in the years 1900 to 2199")
    return value


Amount = Annotated[int, BeforeValidator(_minor_units), WithJsonSchema({"type": "number"})]
"""An argument: the agent gives 12.5, and the tool gets 1250."""
Money = Annotated[int, PlainSerializer(lambda minor: minor / 100, return_type=float, when_used="json")]
"""In a result: the tool gives 1250, and the agent sees 12.5."""
Email = Annotated[str, Field(max_length=320), AfterValidator(_address)]
Id = Annotated[int, Field(ge=0, lt=2**53), WithJsonSchema({"type": "integer"})]
Line = Annotated[str, Field(max_length=500)]
Title = Annotated[Line, Field(pattern=r"\S")]
"""A line that is not blank."""
Text = Annotated[str, Field(max_length=200_000)]
Day = Annotated[date, BeforeValidator(_iso_text), WithJsonSchema({"type": "string", "format": "date"})]
Moment = Annotated[datetime, BeforeValidator(_iso_text), WithJsonSchema({"type": "string"})]
"""A date and time. It may lack a zone: pass it through `ctx.local`."""
PageNumber = Annotated[int, Field(ge=1, le=100_000, description="Which page of results, from 1.")]
PageSize = Annotated[int, Field(ge=1, le=100, description="Results on a page.")]


class Page(BaseModel, Generic[T]):
    total: int
    next_page: int | None
    items: list[T]

    @staticmethod
    def holding(items: list[Any], total: int, page: int, page_size: int) -> "Page[Any]":
        return Page.model_construct(total=total, next_page=_following(page, page_size, total), items=items)

    @staticmethod
    def of_rows(model: type, rows: list[Any], total: int, page: int, page_size: int) -> "Page[Any]":
        return _page_of(model)(total=total, next_page=_following(page, page_size, total), items=rows)

    @staticmethod
    def cut_from(
        everything: Sequence[Any], page: int, page_size: int, show: Callable[[Any], Any] = lambda each: each
    ) -> "Page[Any]":
        """`show` turns one into an item, and is spared those on other pages."""
        items = list(map(show, everything[(page - 1) * page_size : page * page_size]))
        return Page.holding(items, len(everything), page, page_size)


def _following(page: int, page_size: int, total: int) -> int | None:
    return page + 1 if page * page_size < total else None


@cache
def _page_of(model: type) -> type[Page[Any]]:
    return Page[model]  # type: ignore[valid-type]


def given(**columns: object) -> dict[str, Any]:
    """The optional arguments that were passed, for an update."""
    return {name: value for name, value in columns.items() if value is not None}


def filled(text: str, argument: str) -> str:
    """An argument without the spaces around it, which must leave something."""
    if not text.strip():
        raise ToolError(f"`{argument}` cannot be empty.")
    return text.strip()
