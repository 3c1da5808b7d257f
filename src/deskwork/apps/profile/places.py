"""Tools for the addresses that things are delivered to."""

from deskwork.apps import people
from deskwork.apps.profile.defaults import add_owned, own, remove_owned, update_owned
from deskwork.apps.profile.tables import addresses, app
from deskwork.apps.profile.views import Address
from deskwork.world import Context, Id, Line, Row, filled, given

MAX_ADDRESSES = 30


@app.tool(group="addresses")
def list_addresses(ctx: Context) -> list[Address]:
    """List your saved delivery addresses."""
    return [Address.model_validate(row) for row in ctx.db.all(addresses.where("owner = ?", ctx.user))]


@app.tool(writes=True, group="addresses")
def add_address(
    ctx: Context,
    street: Line,
    city: Line,
    postcode: Line = "",
    label: Line = "",
    recipient: Line = "",
    make_default: bool = False,
) -> Address:
    """Save a delivery address, yours or someone else's.

    Args:
        street: With the house and the flat.
        recipient: The name on the parcel. By default, your own.
    """
    recipient = recipient.strip() or people.by_email(ctx, ctx.user).name
    details = _filled(street=street, city=city, recipient=recipient) | {"postcode": postcode, "label": label}
    return Address.model_validate(add_owned(ctx, addresses, MAX_ADDRESSES, make_default, **details))


@app.tool(writes=True, group="addresses")
def update_address(
    ctx: Context,
    address_id: Id,
    street: Line | None = None,
    city: Line | None = None,
    postcode: Line | None = None,
    label: Line | None = None,
    recipient: Line | None = None,
    make_default: bool = False,
) -> Address:
    """Change a saved address, or make it the default. Orders already placed keep their address."""
    details = _filled(street=street, city=city, recipient=recipient) | given(postcode=postcode, label=label)
    address = own_address(ctx, address_id)
    return Address.model_validate(update_owned(ctx, addresses, address, make_default, **details))


@app.tool(writes=True, group="addresses")
def remove_address(ctx: Context, address_id: Id) -> str:
    """Remove a saved address. If it was the default, the oldest one left takes over."""
    address = own_address(ctx, address_id)
    remove_owned(ctx, addresses, address)
    return f"Removed {address['street']}."


def own_address(ctx: Context, address_id: int | None = None) -> Row:
    """One of the user's addresses; with no id, the default."""
    return own(ctx, addresses, address_id, "profile_list_addresses")


def _filled(**parts: str | None) -> Row:
    return {name: filled(value, name) for name, value in given(**parts).items()}
