"""Making listings and their reviews, for the history and for scenarios."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cache
from itertools import product as combinations
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.shop.kinds import GOODS, KINDS, category_of
from deskwork.apps.shop.reviewing import refresh_rating
from deskwork.apps.shop.tables import app, products, reviews, sellers
from deskwork.language.codes import Lang
from deskwork.language.locales import LANGUAGES
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

NAMES = Phrasebook(Path(__file__).with_name("catalogue.toml"))
REVIEWS = Phrasebook(Path(__file__).with_name("reviews.toml"))

BRANDS = COLOURS = 6
SIZES = ("S", "M", "L", "XL")
SHOES = ("running_shoes", "slippers")
# A bigger pack's price for the same amount, in percent of the smallest pack's.
PACK_PERCENT = (100, 90, 82)
# How likely each number of stars is, for a poor, a fair and a good product.
STARS = ({1: 2, 2: 3, 3: 4, 4: 2, 5: 1}, {1: 1, 2: 1, 3: 3, 4: 8, 5: 6}, {3: 1, 4: 4, 5: 12})


def listings(ctx: Context, kind: str) -> list[Row]:
    """A kind's products. The same place in this list is the same product in every language."""
    return ctx.db.all(products.where("kind = ?", kind))


def add_listing(
    ctx: Context,
    kind: str,
    *,
    brand: int = 0,
    pack_size: int | None = None,
    size: int | None = None,
    colour: int | None = None,
    stars: Sequence[int] = (5, 4, 4),
    **columns: object,
) -> Row:
    """For scenarios: one more product, with a review for each of `stars`.

    `brand` and `colour` count from 0 to 5, and `size` from 0 to 3. Any column may be given, such as `price`.
    """
    seller = ctx.draws.pick(ctx.db.all(sellers.where()))
    pence, _, packs = _spec(kind)
    pack_size = pack_size or packs[0]
    row = _listing(ctx, kind, brand, pack_size, size, colour) | _offer(
        ctx, kind, seller, pence * pack_size // packs[0]
    )
    added = ctx.db.insert(products, **row | {"stock": 50} | columns)
    authors = people.strangers(ctx, len(stars), ctx.draws)
    written = [_past_review(ctx, added, by, count) for by, count in zip(authors, stars, strict=True)]
    for review in written:
        ctx.db.insert(reviews, **review)
    refresh_rating(ctx, added["id"])
    return ctx.db.get(products, added["id"])


def review_columns(ctx: Context, product: Row, author: people.Person | people.Stranger, stars: int) -> Row:
    draws, lang = ctx.draws, ctx.language.code
    is_kind = stars > 3 or (stars == 3 and draws.chance(0.5))
    text = draws.pick(_review_phrases(lang, "whole")).format(
        verdict=_review_phrases(lang, "verdicts")[3 * (stars - 1) + draws.integer(0, 2)],
        remark=_review_phrases(lang, f"remarks.{product['category']}")[
            draws.integer(2, 4) if is_kind else draws.integer(0, 1)
        ],
        delivery=draws.pick(_review_phrases(lang, "deliveries")),
    )
    by = {"author": author.email, "author_name": author.name}
    return {
        "product_id": product["id"],
        "product": product["name"],
        **by,
        "stars": stars,
        "text": text.strip(),
    }


@app.history
def sellers_products_and_reviews(ctx: Context) -> None:
    draws = ctx.draws
    traders = [
        ctx.db.insert(
            sellers, name=name, rating=draws.integer(38, 49) / 10, trading_since=draws.integer(2012, 2024)
        )
        for name in NAMES(ctx.language).list("sellers")
    ]
    rows = [row for kinds in KINDS.values() for kind in kinds for row in _range_of(ctx, kind, traders)]
    ctx.db.insert_many(products, rows)
    authors, written = people.strangers(ctx, 600, draws), []
    for product in ctx.db.all(products.where()):
        odds = STARS[draws.weighted({0: 1, 1: 4, 2: 4})]
        for author in draws.sample(authors, draws.integer(2, 9)):
            written.append(_past_review(ctx, product, author, draws.weighted(odds)))
    ctx.db.insert_many(reviews, written)
    refresh_rating(ctx)


def _range_of(ctx: Context, kind: str, traders: list[Row]) -> Iterator[Row]:
    """Every pack, size and colour of a few brands."""
    draws, category = ctx.draws, category_of(kind)
    pence, _, packs = _spec(kind)
    brands = draws.sample(range(BRANDS), 2 if category in ("clothes", "books") else 3 + (len(packs) == 1) * 2)
    for place, (brand, seller) in enumerate(zip(brands, draws.sample(traders, len(brands)), strict=True)):
        own_pence = pence * draws.integer(75, 140) // 100
        if category == "clothes":
            for colour, size in combinations(draws.sample(range(COLOURS), 2), range(len(SIZES))):
                yield _listing(ctx, kind, brand, 1, size, colour) | _offer(ctx, kind, seller, own_pence)
        elif category == "books":
            for other in draws.sample(traders, 2):
                book = _listing(ctx, kind, brand, 1, title=place)
                yield book | _offer(ctx, kind, other, own_pence + draws.integer(0, 200))
        else:
            for pack, percent in zip(packs, PACK_PERCENT, strict=False):
                price = own_pence * pack * (percent + draws.integer(-5, 5)) // (100 * packs[0])
                yield _listing(ctx, kind, brand, pack) | _offer(ctx, kind, seller, price)


def _listing(
    ctx: Context,
    kind: str,
    brand: int,
    pack_size: int,
    size: int | None = None,
    colour: int | None = None,
    title: int = 0,
) -> Row:
    words, category, unit = NAMES(ctx.language), category_of(kind), _spec(kind)[1]
    everyday, description = GOODS(ctx.language).list(kind)
    maker = words.list(f"brands.{category}")[brand]
    if category == "books":
        name = words("book", title=words.list(f"titles.{kind}")[title], name=everyday)
    else:
        name = words("listing", brand=maker, name=everyday)
    shade = None if colour is None else words.list("colours")[colour]
    fit = None if size is None else (words.list("shoe_sizes") if kind in SHOES else SIZES)[size]
    for detail in filter(None, [shade, fit and words("size", size=fit), _pack(ctx, pack_size, unit)]):
        name = words("joint", name=name, detail=detail)
    goods = {
        "kind": kind,
        "category": category,
        "name": name[0].upper() + name[1:],
        "description": description,
    }
    return goods | {"brand": maker, "pack_size": pack_size, "unit": unit, "size": fit, "colour": shade}


def _pack(ctx: Context, amount: int, unit: str) -> str:
    if unit != "pcs" and amount % 1000 == 0:
        amount, unit = amount // 1000, {"g": "kg", "ml": "l"}[unit]
    return "" if (amount, unit) == (1, "pcs") else NAMES(ctx.language)(f"packs.{unit}", amount=amount)


def _offer(ctx: Context, kind: str, seller: Row, pence: int) -> Row:
    draws = ctx.draws
    return {
        "seller_id": seller["id"],
        "seller": seller["name"],
        "price": (pence + 5) // 10 * 10 * ctx.language.price_level,
        "stock": 0 if draws.chance(0.04) else draws.integer(15, 240),
        "delivery_days": draws.weighted({2: 4, 3: 4, 4: 2, 5: 2, 7: 1}),
        "return_days": 0 if category_of(kind) == "groceries" else draws.pick([14, 30, 30]),
    }


def _spec(kind: str) -> tuple[int, str, tuple[int, ...]]:
    spec = KINDS[category_of(kind)][kind]
    return (spec, "pcs", (1,)) if isinstance(spec, int) else spec


def _past_review(ctx: Context, product: Row, author: people.Stranger, stars: int) -> Row:
    ago = timedelta(days=ctx.draws.integer(2, 700), minutes=-ctx.draws.integer(0, 780))
    return review_columns(ctx, product, author, stars) | {"time": ctx.now - ago}


@cache
def _review_phrases(lang: Lang, key: str) -> list[str]:
    return REVIEWS(LANGUAGES[lang]).list(key)
