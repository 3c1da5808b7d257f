"""Tools that give, take and show access."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from deskwork.apps import mail, people
from deskwork.apps.drive.access import is_administrator, lineage, open_item, reachable, within
from deskwork.apps.drive.showing import page_of, placed, shown, url_of
from deskwork.apps.drive.storage import grant
from deskwork.apps.drive.tables import ALL_STAFF, app, items, key_of, shares
from deskwork.apps.drive.views import Access, Exposure, Item, Link, Role, Share
from deskwork.apps.people.access import department_key
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

Addresses = Annotated[Sequence[Email], Field(max_length=200)]
Departments = Annotated[
    Sequence[Line], Field(max_length=20, description="Their keys or names, or `all` for all staff.")
]

_SHARED = "id IN (SELECT item_id FROM drive_shares WHERE {})"
_OUTSIDER = (
    "grantee LIKE '%@%' AND grantee NOT IN (SELECT email FROM people_directory WHERE department NOT NULL)"
)


@app.tool(writes=True, group="sharing")
def share(
    ctx: Context,
    item_id: Id,
    role: Role,
    emails: Addresses = (),
    departments: Departments = (),
    message: Line = "",
) -> list[Access]:
    """Give people or whole departments a role in an item, or change it. Editors may share.

    A role in a folder holds for all that is in it, and cannot be lowered there. Returns who has access.

    Args:
        emails: People inside or outside the company. They are told by mail.
    """
    item = open_item(ctx, item_id, "editor")
    for grantee in _grantees(ctx, emails, departments):
        if grantee == item["owner"]:
            raise ToolError(f"{grantee} owns {item['name']}, and so needs no share.")
        if grantee.endswith(f"@{people.company_domain(ctx)}"):
            people.by_email(ctx, grantee)
        if grant(ctx, item, grantee, role) and grantee in emails:
            announce(ctx, grantee, "shared", item, message)
    return _access(ctx, item)


@app.tool(writes=True, group="sharing")
def unshare(ctx: Context, item_id: Id, emails: Addresses = (), departments: Departments = ()) -> list[Access]:
    """Take away shares of an item, as an editor or a drive administrator. Returns who still has access."""
    item = open_item(ctx, item_id, "editor", or_administrator=True, even_binned=True)
    for grantee in _grantees(ctx, emails, departments):
        if not ctx.db.first(shares.where("key = ?", key_of(item_id, grantee))):
            raise ToolError(
                f"{item['name']} has no share of its own with {grantee}. See drive_list_access: "
                "access that comes from a folder is taken away on that folder."
            )
        ctx.db.delete(shares, key_of(item_id, grantee))
    return _access(ctx, item)


@app.tool(writes=True, group="sharing")
def set_link(ctx: Context, item_id: Id, link: Link, role: Role = "viewer") -> str:
    """Choose who may open an item by its link. Editors may, and a drive administrator may turn it off.

    Args:
        link: `company` is any employee with the link. `anyone` includes people outside.
    """
    off = link == "off"
    item = open_item(ctx, item_id, "editor", or_administrator=off, even_binned=off)
    item = ctx.db.update(items, item_id, link=link, link_role=None if off else role)
    if not off:
        return f"The link is {url_of(ctx, item)}"
    if above := [folder for folder in lineage(ctx, item) if folder["link"] != "off"]:
        return f"Its own link is off, but the link of the folder with id {above[-1]['id']} still opens it."
    return "The link is off."


@app.tool(writes=True, group="sharing")
def transfer_ownership(ctx: Context, item_id: Id, to: Email) -> Item:
    """Hand an item over to an employee, as its owner or a drive administrator. It stays where it is.

    With a folder goes all that the same person owns in it. They keep only the access that shares or
    folders give them.
    """
    item = open_item(ctx, item_id, "owner", or_administrator=True)
    former = item["owner"]
    if people.by_email(ctx, to).department is None or to == former:
        raise ToolError(f"The new owner must be an employee other than {former}.")
    handed = ctx.db.all(within(items.where("owner = ?", former), item_id))
    item = ctx.db.update(items, item_id, owner=to)
    with ctx.side_effect():
        for row in handed:
            ctx.db.update(items, row["id"], owner=to)
            ctx.db.delete(shares, key_of(row["id"], to))
    for person in (to, former):
        announce(ctx, person, "transferred", item)
    return shown(ctx, item)


@app.tool(group="sharing")
def list_access(ctx: Context, item_id: Id) -> list[Access]:
    """List who has access to an item, and from which folder they inherit it. The highest role counts.

    A grantee is an address, a department, `all` (all staff), `link:company` or `link:anyone`.
    """
    return _access(ctx, open_item(ctx, item_id, or_administrator=True, even_binned=True))


@app.tool(group="sharing")
def review_access(
    ctx: Context,
    folder_id: Id | None = None,
    owner: Email | None = None,
    shared_with: Email | None = None,
    link: Link | None = None,
    open_to_outsiders: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Exposure]:
    """List items with the shares and the link set on each, not those inherited. The bin is left out.

    It covers all that you may edit. A drive administrator (the head of engineering and the systems
    administrators) sees every item in the company here, but cannot read them.

    Args:
        folder_id: Only this folder and what is below it.
        owner: All that this person owns, shared or not. Without it, only items with a share or a link.
        shared_with: Only items shared with this very address.
        open_to_outsiders: Only items shared with someone outside the company, or with a link for anyone.
    """
    found = items.where() if is_administrator(ctx) else reachable(ctx, "editor")
    if folder_id is not None:
        found = within(found, open_item(ctx, folder_id, kind="folder", or_administrator=True)["id"])
    if owner is None:
        found = found.where(f"link != 'off' OR {_SHARED.format('true')}")
    if open_to_outsiders:
        found = found.where(f"link = 'anyone' OR {_SHARED.format(_OUTSIDER)}")
    found = (
        found.where("binned_with IS NULL")
        .where_given("owner = ?", owner)
        .where_given("link = ?", link)
        .where_given(_SHARED.format("grantee = ?"), shared_with)
    )
    return page_of(ctx, found.order_by("created_at"), page, page_size, _exposure)


def announce(ctx: Context, to: str, event: str, item: Row, message: str = "") -> None:
    if to != ctx.user:
        who, owner = people.by_email(ctx, ctx.user), people.by_email(ctx, item["owner"])
        subject = WORDS(ctx.language)(event, who=who, owner=owner, name=item["name"])
        mail.notify(ctx, to, subject, f"{message}\n\n{url_of(ctx, item)}".strip(), app="drive")


def _grantees(ctx: Context, emails: Sequence[str], departments: Sequence[str]) -> list[str]:
    if not emails and not departments:
        raise ToolError("Give `emails` or `departments`.")
    keys = (ALL_STAFF if name.lower() == ALL_STAFF else department_key(ctx, name) for name in departments)
    return list(dict.fromkeys([*emails, *keys]))


def _own_shares(ctx: Context, item: Row) -> list[Row]:
    sql = (
        f"SELECT grantee, role, {_OUTSIDER} AS is_outsider FROM drive_shares WHERE item_id = ? ORDER BY rowid"
    )
    return ctx.db.all(sql, item["id"])


def _exposure(ctx: Context, item: Row) -> Exposure:
    return Exposure(**placed(ctx, item), shares=[Share(**row) for row in _own_shares(ctx, item)])


def _access(ctx: Context, item: Row) -> list[Access]:
    found: list[Access] = []
    for step in reversed(lineage(ctx, item)):
        grants = _own_shares(ctx, step)
        if not any(row.grantee == step["owner"] and row.role in ("owner", "editor") for row in found):
            role = "owner" if step is item else "editor"
            is_outsider = people.by_email(ctx, step["owner"]).department is None
            grants.insert(0, {"grantee": step["owner"], "role": role, "is_outsider": is_outsider})
        if (link := step["link"]) != "off":
            grants.append(
                {"grantee": f"link:{link}", "role": step["link_role"], "is_outsider": link == "anyone"}
            )
        for row in grants:
            person, source = people.find(ctx, row["grantee"]), None if step is item else step["id"]
            found.append(Access(**row, name=person.name if person else None, inherited_from=source))
    return found
