"""Tools for wish lists, and for reserving gifts on other people's."""

from deskwork.apps import people
from deskwork.apps.shop.browsing import product_row
from deskwork.apps.shop.tables import app, reservations, wish_lists, wishes
from deskwork.apps.shop.views import Wish, WishList, WishListSummary
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, Query, Row, ToolError, given

MAX_WISHES = 200


@app.tool(group="wishes")
def list_wish_lists(
    ctx: Context, owner: Email | None = None, page: PageNumber = 1, page_size: PageSize = 20
) -> Page[WishListSummary]:
    """List your wish lists, then those that your family, flatmates and friends share."""
    found = _visible(ctx).where_given("owner = ?", owner and people.by_email(ctx, owner).email)
    rows = sorted(ctx.db.all(found), key=lambda row: row["owner"] != ctx.user)
    return Page.cut_from([WishListSummary.model_validate(row) for row in rows], page, page_size)


@app.tool(group="wishes")
def get_wish_list(ctx: Context, list_id: Id) -> WishList:
    """Get a wish list with its wishes. Its owner never sees which are reserved."""
    found = ctx.db.first(_visible(ctx).where("id = ?", list_id))
    if found is None:
        raise ToolError(f"You can see no wish list with id {list_id}. Find it with shop_list_wish_lists.")
    shown = [_wish_view(ctx, wish) for wish in ctx.db.all(wishes.where("list_id = ?", list_id))]
    return WishList(**found, wishes=shown)


@app.tool(writes=True, group="wishes")
def create_wish_list(ctx: Context, name: Line, shared: bool = False) -> WishListSummary:
    """Start a wish list. Your family, flatmates and friends can see it if it is `shared`."""
    owner = {"owner": ctx.user, "owner_name": people.by_email(ctx, ctx.user).name}
    created = ctx.db.insert(wish_lists, **owner, name=_free_name(ctx, name), is_shared=shared)
    return WishListSummary.model_validate(created)


@app.tool(writes=True, group="wishes")
def update_wish_list(
    ctx: Context, list_id: Id, name: Line | None = None, shared: bool | None = None
) -> WishListSummary:
    """Rename a wish list of yours, share it, or make it private."""
    _own_list(ctx, list_id)
    changes = given(name=None if name is None else _free_name(ctx, name, list_id), is_shared=shared)
    return WishListSummary.model_validate(ctx.db.update(wish_lists, list_id, **changes))


@app.tool(writes=True, group="wishes")
def delete_wish_list(ctx: Context, list_id: Id) -> str:
    """Delete a wish list of yours, with all its wishes."""
    name = _own_list(ctx, list_id)["name"]
    for wish in ctx.db.all(wishes.where("list_id = ?", list_id)):
        with ctx.side_effect():
            remove_wish(ctx, wish["id"])
    ctx.db.delete(wish_lists, list_id)
    return f"Deleted {name}."


@app.tool(writes=True, group="wishes")
def add_wish(ctx: Context, list_id: Id, product_id: Id, note: Line = "") -> Wish:
    """Put a product on a wish list of yours."""
    held = ctx.db.all(wishes.where("list_id = ?", _own_list(ctx, list_id)["id"]))
    if any(wish["product_id"] == product_id for wish in held):
        raise ToolError("This product is on the list already.")
    if len(held) >= MAX_WISHES:
        raise ToolError(
            f"A list holds at most {MAX_WISHES} wishes. Start another with shop_create_wish_list."
        )
    product = {"product_id": product_id, "product": product_row(ctx, product_id)["name"]}
    return _wish_view(ctx, ctx.db.insert(wishes, list_id=list_id, owner=ctx.user, **product, note=note))


@app.tool(writes=True, group="wishes")
def remove_wish(ctx: Context, wish_id: Id) -> str:
    """Take a wish off a list of yours. Ordering a product does not do that."""
    wish = ctx.db.get(wishes, wish_id, owner=ctx.user, find_with="shop_get_wish_list")
    with ctx.side_effect():
        ctx.db.all("DELETE FROM shop_reservations WHERE wish_id = ?", wish_id)
    ctx.db.delete(wishes, wish_id)
    return f"Removed {wish['product']}."


@app.tool(writes=True, group="wishes")
def reserve_gift(ctx: Context, wish_id: Id) -> Wish:
    """Reserve a wish on someone else's list, so that nobody else gives it. This orders nothing."""
    wish = ctx.db.first(wishes.where("id = ?", wish_id))
    if wish is None or not ctx.db.first(_visible(ctx).where("id = ?", wish["list_id"])):
        raise ToolError(f"You can see no wish with id {wish_id}. Find it with shop_get_wish_list.")
    if wish["owner"] == ctx.user:
        raise ToolError("This wish is your own.")
    if reserver := _wish_view(ctx, wish).reserved_by:
        raise ToolError(f"This gift is reserved already, by {reserver}.")
    record_reservation(ctx, wish_id)
    return _wish_view(ctx, wish)


@app.tool(writes=True, group="wishes")
def release_gift(ctx: Context, wish_id: Id) -> str:
    """Give up your reservation of a wish."""
    reservation = ctx.db.first(reservations.where("wish_id = ? AND giver = ?", wish_id, ctx.user))
    if reservation is None:
        raise ToolError(f"You have not reserved the wish {wish_id}. See shop_get_wish_list.")
    ctx.db.delete(reservations, reservation["id"])
    return f"{reservation['product']} is no longer reserved."


def record_reservation(ctx: Context, wish_id: int) -> Row:
    """Reserve as `ctx.user`, who for a scenario may be anyone."""
    wish = ctx.db.get(wishes, wish_id)
    gift = {"recipient": wish["owner"], "product_id": wish["product_id"], "product": wish["product"]}
    return ctx.db.insert(reservations, wish_id=wish_id, giver=ctx.user, **gift)


def clear_wish_lists(ctx: Context) -> None:
    """For scenarios: leave `ctx.user` with no lists, so that a planted one is the only one."""
    for found in ctx.db.all(wish_lists.where("owner = ?", ctx.user)):
        delete_wish_list(ctx, found["id"])


def _visible(ctx: Context) -> Query:
    close = (
        "SELECT other FROM people_ties WHERE person = ? UNION SELECT person FROM people_ties WHERE other = ?"
    )
    return wish_lists.where().where_given(f"owner = ? OR is_shared AND owner IN ({close})", ctx.user)


def _own_list(ctx: Context, list_id: int) -> Row:
    return ctx.db.get(wish_lists, list_id, owner=ctx.user, find_with="shop_list_wish_lists")


def _free_name(ctx: Context, name: str, list_id: int | None = None) -> str:
    if not (name := name.strip()):
        raise ToolError("A wish list needs a name.")
    if taken := ctx.db.first(
        wish_lists.where("owner = ? AND name = ? AND id IS NOT ?", ctx.user, name, list_id)
    ):
        raise ToolError(f"Your wish list {taken['id']} has that name already.")
    return name


def _wish_view(ctx: Context, wish: Row) -> Wish:
    giver = ctx.db.value("SELECT giver FROM shop_reservations WHERE wish_id = ?", wish["id"])
    shown = giver and wish["owner"] != ctx.user
    reserved_by = ("you" if giver == ctx.user else "someone else") if shown else None
    return Wish.model_validate(product_row(ctx, wish["product_id"]) | wish | {"reserved_by": reserved_by})
