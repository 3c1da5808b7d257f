"""Tools for one's own address book."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.contacts.details import MAX_ITEMS, checked, digits, labels_in_use
from deskwork.apps.contacts.tables import app, cards
from deskwork.apps.contacts.views import Contact, Label, Summary
from deskwork.language.folding import fold
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize, Row, Text, ToolError, given

Emails = Annotated[Sequence[Email], Field(max_length=MAX_ITEMS)]
Lines = Annotated[Sequence[Line], Field(max_length=MAX_ITEMS)]
Month = Annotated[int, Field(ge=1, le=12)]


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    label: Line | None = None,
    phone: Line | None = None,
    favourite: bool | None = None,
    birthday_month: Month | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Summary]:
    """List or search your own address book: favourites first, then in the order of adding.

    Notes and postal addresses are searched, but only contacts_get shows them. For all colleagues, use
    contacts_search_directory.

    Args:
        query: Words that must all occur somewhere in the contact.
        phone: A phone number or part of one. Only its digits are compared.
    """
    if phone and not digits(phone):
        raise ToolError("`phone` needs at least one digit.")
    book = (
        cards.where("owner = ?", ctx.user)
        .matching(query)
        .where_given("is_favourite = ?", favourite)
        .where_given("CAST(substr(birthday, -5, 2) AS INTEGER) = ?", birthday_month)
    )
    found = [
        Summary.model_validate(card)
        for card in ctx.db.all(book.order_by("is_favourite DESC, position"))
        if (not label or fold(label) in map(fold, card["labels"]))
        and (not phone or any(digits(phone) in digits(number) for number in card["phones"]))
    ]
    return Page.cut_from(found, page, page_size)


@app.tool()
def get(ctx: Context, contact_id: Id) -> Contact:
    """Get a contact from your address book in full."""
    return Contact.model_validate(_own_card(ctx, contact_id))


@app.tool()
def list_labels(ctx: Context) -> list[Label]:
    """List the labels that group your contacts, with how many each has."""
    return [Label(name=name, contacts=count) for name, count in Counter(labels_in_use(ctx)).items()]


@app.tool(writes=True)
def create(
    ctx: Context,
    name: Line,
    emails: Emails = (),
    phones: Lines = (),
    organisation: Line = "",
    title: Line = "",
    address: Line = "",
    birthday: Line = "",
    notes: Text = "",
    labels: Lines = (),
    favourite: bool = False,
) -> Contact:
    """Add a contact to your address book. It does not check for duplicates.

    Args:
        title: Job title.
        address: Postal address.
        birthday: Such as 1990-04-23, or 04-23 without the year.
        labels: The groups that it is in. A new label is made by using it.
    """
    details = given(name=name, emails=emails, phones=phones, organisation=organisation, title=title)
    details |= given(address=address, birthday=birthday, notes=notes, labels=labels, is_favourite=favourite)
    last = ctx.db.value("SELECT max(position) FROM contacts_cards WHERE owner = ?", ctx.user) or 0
    return Contact.model_validate(
        ctx.db.insert(cards, owner=ctx.user, position=last + 1, **checked(ctx, details))
    )


@app.tool(writes=True)
def update(
    ctx: Context,
    contact_id: Id,
    name: Line | None = None,
    emails: Emails | None = None,
    phones: Lines | None = None,
    organisation: Line | None = None,
    title: Line | None = None,
    address: Line | None = None,
    birthday: Line | None = None,
    notes: Text | None = None,
    labels: Lines | None = None,
    favourite: bool | None = None,
) -> Contact:
    """Change a contact. What you give replaces what was there, a list as a whole, and the rest stays.

    Clear a field with "" or [].

    Args:
        title: Job title.
        address: Postal address.
        birthday: Such as 1990-04-23, or 04-23 without the year.
    """
    _own_card(ctx, contact_id)
    details = given(name=name, emails=emails, phones=phones, organisation=organisation, title=title)
    details |= given(address=address, birthday=birthday, notes=notes, labels=labels, is_favourite=favourite)
    return Contact.model_validate(ctx.db.update(cards, contact_id, **checked(ctx, details)))


@app.tool(writes=True)
def delete(ctx: Context, contact_id: Id) -> str:
    """Delete a contact from your address book for good."""
    card = _own_card(ctx, contact_id)
    ctx.db.delete(cards, contact_id)
    return f"Deleted {card['name']}."


@app.tool(writes=True)
def merge(ctx: Context, contact_id: Id, duplicate_id: Id) -> Contact:
    """Merge a duplicate into a contact, and delete the duplicate.

    E-mail addresses, phones, labels and notes are combined, and a favourite stays one. In any other field
    the contact's value wins, unless it is empty.

    Args:
        contact_id: The contact to keep.
    """
    kept, duplicate = _own_card(ctx, contact_id), _own_card(ctx, duplicate_id)
    if contact_id == duplicate_id:
        raise ToolError("Give two different contacts.")
    single = ("organisation", "title", "address", "birthday", "is_favourite")
    details = {column: kept[column] or duplicate[column] for column in single}
    details |= {column: kept[column] + duplicate[column] for column in ("emails", "phones", "labels")}
    details["notes"] = "\n".join(dict.fromkeys(filter(None, [kept["notes"], duplicate["notes"]])))
    merged = ctx.db.update(cards, contact_id, **checked(ctx, details))
    ctx.db.delete(cards, duplicate_id)
    return Contact.model_validate(merged)


def _own_card(ctx: Context, contact_id: int) -> Row:
    return ctx.db.get(cards, contact_id, owner=ctx.user, find_with="contacts_search")
