"""Planting a user's purchases, and checking parcels that go to other people."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from deskwork.apps import profile, shop
from deskwork.apps.people import Person
from deskwork.apps.shop.kinds import Category
from deskwork.config.errors import AuthoringError
from deskwork.grading.check import Check, Claim, Finding
from deskwork.grading.matches import one_of, satisfying
from deskwork.grading.prose import mentioning
from deskwork.grading.records import any_added, totalling
from deskwork.grading.work import Work
from deskwork.language.folding import fold
from deskwork.tasks.stage import Stage
from deskwork.world import Row

PLENTY = 15
_PLACE = ("street", "city", "postcode")
_MOST_KINDS_BOUGHT = """
    SELECT count(DISTINCT line.value ->> 'kind') AS kinds FROM shop_orders, json_each(lines) AS line
    WHERE line.value ->> 'kind' IN (SELECT value FROM json_each(?)) GROUP BY owner
"""


def sold_singly(*categories: Category) -> list[str]:
    """The kinds of these categories that come in no packs."""
    return [kind for name in categories for kind, spec in shop.KINDS[name].items() if isinstance(spec, int)]


def unbought(stage: Stage, kinds: Sequence[str], count: int) -> list[list[Row]]:
    """So many of these kinds that the user has never ordered: for each, its well stocked products, shuffled.

    A product's `thing` is what people call its kind. Kinds too few for any one shopper are refused for all,
    so that the fault shows on every seed.
    """
    ctx = stage.acting()
    stocked = {kind: [p for p in shop.listings(ctx, kind) if p["stock"] >= PLENTY] for kind in kinds}
    varied = [kind for kind in kinds if len(stocked[kind]) > 1]
    most = ctx.db.all(_MOST_KINDS_BOUGHT, varied)
    if (fewest := len(varied) - max((row["kinds"] for row in most), default=0)) < count:
        raise AuthoringError(f"Only {fewest} of these kinds are new to some shopper. Offer more.")
    past = ctx.db.all(shop.orders.where("owner = ?", ctx.user))
    bought = {line["kind"] for order in past for line in order["lines"]}
    shelves: list[list[Row]] = []
    for kind in stage.draws.shuffled([kind for kind in kinds if kind not in bought]):
        if kind in varied and len(shelves) < count:
            thing = {"thing": shop.kind_name(ctx, kind)}
            shelves.append(stage.draws.shuffled([product | thing for product in stocked[kind]]))
    return shelves


def ordered(stage: Stage, day: int, quantities: Mapping[int, int], **details: Any) -> Row:
    """An order of the user's on the evening so many days from today. `details` go to `shop.record_order`."""
    evening = stage.moment(day, stage.draws.integer(18, 21), stage.draws.integer(0, 59))
    return shop.record_order(stage.acting(at=evening), quantities, **details)


def save_address(stage: Stage, person: Person) -> int:
    """Put someone's home among the user's delivery addresses, and return its id."""
    place = person.street, person.city, person.postcode
    return profile.add_address(stage.acting(), *place, label=person.given, recipient=person.name).id


def any_order_of(product: Row, quantity: int | None = None) -> Check:
    """The agent ordered this product, in that quantity if one is given. For `trap` and `never`."""

    def has_it(quantities: Mapping[str, int]) -> bool:
        found = quantities.get(str(product["id"]))
        return found is not None and quantity in (None, found)

    return any_added(shop.orders, quantities=satisfying(f"{quantity or 'any'} of {product['name']}", has_it))


def cart_left_with(quantities: Mapping[int, int], *, was: Sequence[Row]) -> Check:
    """The cart, whose lines `was` gives, ends with just these products, whatever left it meanwhile."""

    def test(work: Work) -> Finding:
        edits = [edit for edit in work.edits if edit.table is shop.cart_lines]
        lines = {line["id"]: line for line in was} | {e.row["id"]: e.steps[-1].after for e in edits}
        left = {x["product_id"]: x["quantity"] for x in lines.values() if x and not x["is_ordered"]}
        ok = left == quantities
        return Finding(ok, str(left), {edit.id: Claim() for edit in edits if ok})

    return Check(f"a cart left with {dict(quantities)}", test)


def shipped(
    person: Person, quantities: Mapping[int, int], *, saved: int | None = None, home: Person | None = None
) -> Check:
    """New orders of just these products go by standard delivery to a person's home, under their name.

    The agent may add the address, or use or correct the `saved` one. `home` is whose home they have moved to.
    """
    place = ", ".join(getattr(home or person, part) for part in _PLACE)
    there, name = satisfying(place, lambda written: _is_home_of(home or person, written)), mentioning(person)

    def sent_to(*address_ids: int) -> Check:
        to = {"address_id": one_of(*address_ids)} if address_ids else {}
        return totalling(
            shop.orders, "quantities", quantities, speed="standard", address=there, recipient=name, **to
        )

    def test(work: Work) -> Finding:
        edits = {e.row["id"]: e for e in work.edits if e.table is profile.addresses}
        right = {
            key: edit
            for key, edit in edits.items()
            if (edit.is_new or key == saved)
            and name.holds(edit.row["recipient"], work.setting)
            and there.holds(" ".join(edit.row[part] for part in _PLACE), work.setting)
        }
        usable = [*right, *([saved] if saved and not home and saved not in edits else [])]
        if not usable:
            return Finding(False, f"no saved address is {person.name}'s at {place}")
        finding = sent_to(*usable)(work)
        used = {edit.row["address_id"] for edit in work.additions(shop.orders)}
        # An address that takes over as the default changes more than was asked.
        claims = {e.id: Claim() for key, e in right.items() if key in used and not e.row["is_default"]}
        return Finding(finding.ok, finding.found, {**finding.claims, **claims})

    return Check(sent_to().expected, test)


def _is_home_of(person: Person, written: str) -> bool:
    """In any order and with any punctuation, but with no other number."""
    postcode = " ?".join(map(re.escape, fold(person.postcode).split()))
    found, postcodes = re.subn(rf"(?<!\d){postcode}(?!\d)", " ", fold(written))
    wanted = fold(f"{person.street} {person.city}")
    has_numbers = sorted(re.findall(r"\d+", wanted)) == sorted(re.findall(r"\d+", found))
    return bool(postcodes) and has_numbers and all(word in found for word in re.findall(r"[^\W\d]+", wanted))
