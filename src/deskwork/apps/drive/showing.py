"""Items as the user sees them."""

from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

from deskwork.apps import people
from deskwork.apps.drive.access import is_administrator, standings
from deskwork.apps.drive.views import Item
from deskwork.world import Context, Page, Query, Row

M = TypeVar("M", bound=BaseModel)


def placed(ctx: Context, item: Row) -> Row:
    """With its path, which starts at the outermost folder that the user may see."""
    sees_all = is_administrator(ctx)
    names = [step["name"] for step, role in standings(ctx, item) if role or sees_all] or [item["name"]]
    return item | {"path": "/".join(names), "folder_id": item["folder_id"] if len(names) > 1 else None}


def shown(ctx: Context, item: Row) -> Item:
    return Item.model_validate(placed(ctx, item))


def page_of(
    ctx: Context, query: Query, page: int, page_size: int, show: Callable[[Context, Row], M]
) -> Page[M]:
    return ctx.db.page_shown(lambda row: show(ctx, row), query, page, page_size)


def url_of(ctx: Context, item: Row) -> str:
    return f"https://drive.{people.company_domain(ctx)}/{item['id']}"
