"""An app that lends out equipment."""

from pydantic import BaseModel

from deskwork.authoring import App, Context, Id, Line, Page, PageNumber, PageSize, Table, ToolError

app = App("loans", "Borrow the company's equipment.")
items = app.table(Table("loans_items", "item", "id INT PRIMARY KEY, name TEXT, holder TEXT", search=["name"]))


class Item(BaseModel):
    id: int
    name: str
    holder: str | None


@app.tool()
def search(
    ctx: Context, query: Line | None = None, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Item]:
    """List or search the equipment. An item with no holder is free."""
    return ctx.db.page(Item, items.where().matching(query), page, page_size)


@app.tool(writes=True)
def add(ctx: Context, name: Line) -> Item:
    """Add an item to the stock."""
    return Item.model_validate(ctx.db.insert(items, name=name, holder=None))


@app.tool(writes=True)
def borrow(ctx: Context, item_id: Id) -> Item:
    """Take a free item."""
    if holder := ctx.db.get(items, item_id, find_with="loans_search")["holder"]:
        raise ToolError(f"{holder} has it.")
    return Item.model_validate(ctx.db.update(items, item_id, holder=ctx.user))


@app.history
def stock(ctx: Context) -> None:
    for name in ("Camera", "Tripod", "Flip chart"):
        add(ctx, name)
