"""Shops' catalogues, made from their offers, so that a price is the same on every page that shows it."""

from itertools import groupby

from deskwork.apps import people, store
from deskwork.apps.web.publishing import csv_bytes, grid, link, publish_file, publish_page
from deskwork.apps.web.submitting import WORDS
from deskwork.apps.web.tables import offers, sites
from deskwork.config.errors import AuthoringError
from deskwork.world import Context, Row

PRODUCTS_ON_A_PAGE = 12


def rival_shops(ctx: Context) -> list[Row]:
    return [ctx.db.get(sites, domain) for domain in WORDS(ctx.language).list("rivals.domains")]


def set_offer(ctx: Context, domain: str, sku: str, price: int, *, in_stock: bool = True) -> Row:
    """Have a shop sell one of the store's products at a price: on its page, in the catalogue and the list."""
    products = {product["sku"]: product for product in store.catalogue(ctx)}
    if sku not in products:
        raise AuthoringError(f"The store does not sell {sku}.")
    if known := ctx.db.first(offers.where("site = ? AND sku = ?", domain, sku)):
        offer = ctx.db.update(offers, known["url"], price=price, in_stock=in_stock)
    else:
        offer = ctx.db.insert(offers, **new_offer(ctx, domain, sku, price, in_stock))
    publish_catalogue(ctx, domain, only=products[sku])
    return offer


def new_offer(ctx: Context, domain: str, sku: str, price: int, in_stock: bool) -> Row:
    """A rival numbers products in its own way, so that an address cannot be guessed from the SKU."""
    own = domain == people.company_domain(ctx)
    name = sku.lower() if own else ctx.draws.stream(domain, sku).integer(10**8, 10**9 - 1)
    return {
        "url": f"https://{domain}/product/{name}",
        "site": domain,
        "sku": sku,
        "price": price,
        "in_stock": in_stock,
    }


def publish_catalogue(ctx: Context, domain: str, only: Row | None = None) -> None:
    """All of a shop's pages, or `only` those that a product's offer bears on."""
    words, shop = WORDS(ctx.language), ctx.db.get(sites, domain)["name"]
    on_sale = {offer["sku"]: offer for offer in ctx.db.all(offers.where("site = ?", domain))}
    stock_words, brand = words.list("shop.stock"), people.company_name(ctx)
    goods: list[Row] = [
        product | offer | {"availability": stock_words[offer["in_stock"]], "shop": shop, "brand": brand}
        for product in store.catalogue(ctx)
        if (offer := on_sale.get(product["sku"]))
    ]
    for item in goods:
        if only is None or item["sku"] == only["sku"]:
            publish_page(ctx, item["url"], words("shop.title", **item), words("shop.product", **item))
    for category, shelf in groupby(
        sorted(goods, key=lambda item: item["category"]), lambda item: item["category"]
    ):
        if only is None or category == only["category"]:
            _publish_shelf(ctx, f"https://{domain}/catalogue/{category}", list(shelf))
    if domain in (people.company_domain(ctx), words("rivals.domains", 0)):
        rows = (
            [item["sku"], item["name"], f"{item['price'] / 100:.2f}", item["availability"]] for item in goods
        )
        publish_file(
            ctx, f"https://{domain}/price-list.csv", csv_bytes(words.list("shop.list_columns"), rows)
        )


def _publish_shelf(ctx: Context, url: str, shelf: list[Row]) -> None:
    words, starts = WORDS(ctx.language), range(0, len(shelf), PRODUCTS_ON_A_PAGE)
    addresses = [url, *(f"{url}?page={number}" for number in range(2, len(starts) + 1))]
    for number, (start, address) in enumerate(zip(starts, addresses, strict=True), 1):
        rows = (
            [link(item["name"], item["url"]), ctx.language.money(item["price"]), item["availability"]]
            for item in shelf[start : start + PRODUCTS_ON_A_PAGE]
        )
        onward = [link(words("shop.next"), following) for following in addresses[number : number + 1]]
        title = words("shop.shelf", **shelf[0], number=number, pages=len(starts))
        publish_page(
            ctx, address, title, "\n\n".join([grid(words.list("shop.list_columns")[1:], rows), *onward])
        )
