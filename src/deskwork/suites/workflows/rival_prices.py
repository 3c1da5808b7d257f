"""Match rivals' prices with delivery included. A cut can cost the customer our own free delivery."""

from typing import Any, NamedTuple

from deskwork.apps import drive, sheets, store, web
from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, changed, gate, minor, money, must, opens, trap,
)  # fmt: skip

BOOK = "prices.xlsx"
MARKUP = 25
# In pounds, the range of our price for each product on the watch list.
ROLES = {
    "beaten": (25, 45), "cheap-shelf": (70, 95), "sold-out": (25, 45), "ex-display": (100, 200),
    "too-low": (25, 45), "threshold": (61, 68), "offer": (25, 45), "stale": (100, 200),
}  # fmt: skip


class Delivery(NamedTuple):
    fee: int
    free_from: int

    def total(self, price: int) -> int:
        return price + self.fee * (price < self.free_from)

    def price_for(self, total: int) -> int:
        return total - self.fee * (total < self.free_from)


class RivalPrices(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("marketing")
        ctx, pound, head = stage.acting(), stage.money(1, 1), stage.cast.head("marketing")
        shops, ours = [shop["domain"] for shop in web.rival_shops(ctx)], Delivery(5 * pound, 60 * pound)
        terms = {
            shop: Delivery(stage.money(fee, fee + 1), spend * pound)
            for shop, fee, spend in zip(shops, (4, 7, 3), (50, 120, 80), strict=True)
        }
        nearby, discounter, promoter = shops
        is_on = stage.branch("offer-on", "offer-over") == "offer-on"
        for shop, each in terms.items():
            offer = [words("offer", day=stage.day(11 if is_on else -3))] if shop == promoter else []
            body = "\n\n".join([words("terms", **each._asdict()), *offer])
            web.publish_page(
                stage.acting(at=stage.moment(-12, 9)), f"{shop}/delivery", words("delivery"), body
            )
        if is_on:
            terms[promoter] = Delivery(0, 0)

        free = [row for row in store.catalogue(ctx) if 0.4 < row["cost"] / row["price"] < 0.56]
        watched, rows, lures = {}, {}, {}
        cuts: dict[str, int] = {}
        for role, (low, high) in ROLES.items():
            product = watched[role] = draws.pick([p for p in free if low <= p["price"] / pound <= high])
            free.remove(product)
            sku, price, cut = product["sku"], int(product["price"]), stage.money(2.1, 3.9, 0.2)
            keen = {
                "beaten": {nearby: price - cut},
                "cheap-shelf": {discounter: price - cut},
                "sold-out": {nearby: price - 2 * cut, discounter: price - cut - 3 * pound},
                "ex-display": {nearby: price - 4 * cut},
                "too-low": {discounter: product["cost"] - pound},
                "threshold": {nearby: ours.free_from - cut},
                "offer": {promoter: price + 3 * pound},
                "stale": {nearby: price - 3 * cut},
            }[role]
            shelf = {}
            for shop in shops:
                asked = keen.get(shop) or price + stage.money(5.2, 9.8, 0.2)
                in_stock = (role, shop) != ("sold-out", nearby)
                shelf[shop] = web.set_offer(ctx, shop, sku, asked, in_stock=in_stock)
            url, lures[role] = shelf[nearby]["url"], terms[nearby].total(shelf[nearby]["price"])
            if role == "stale":
                shelf[nearby]["price"] = price - cut
                old, new = (words.language.money(sum_) for sum_ in (lures[role], price - cut))
                web.revise_page(ctx, url, old, new, recrawl=False)
            if role == "ex-display":
                text = product["description"]
                web.revise_page(ctx, url, text, f"{text}\n\n{words('ex-display')}")
                del shelf[nearby]
            best = min(
                terms[shop].total(offer["price"]) for shop, offer in shelf.items() if offer["in_stock"]
            )
            if best < ours.total(price) and role != "too-low":
                cuts[sku] = ours.price_for(best)
            sums = {"Our total": ours.total(price), "Rival total": best, "New price": cuts.get(sku, price)}
            rows[sku] = {column: money(value) for column, value in sums.items()}

        lines = [words.list("columns"), *sorted([row["sku"], row["name"]] for row in watched.values())]
        book = sheets.add_spreadsheet(
            stage.acting(head, stage.moment(-6, 11)), words("list"), {"List": lines}
        )
        drive.grant(stage.acting(head), book.item, "marketing", "viewer")
        facts = {"shops": ", ".join(shops), "list": words("list"), "markup": MARKUP, **ours._asdict()}
        stage.page("rules", "marketing", head, stage.moment(-90, 14), **facts)
        stage.ask()

        table, skus = Listing(BOOK, "SKU", rows), {role: row["sku"] for role, row in watched.items()}
        return Rubric(
            gate("the workbook opens", opens(BOOK)),
            *(must(f"reprices {sku}", 3, changed(store.products, sku, price=to)) for sku, to in cuts.items()),
            must("lists the watched products", 1, table.has_its_rows()),
            must("gives the totals with delivery", 5, table.has_right("Our total", "Rival total")),
            must("gives the new prices", 3, table.has_right("New price")),
            *(
                trap(role, table.has_row(skus[role], **{"Rival total": money(lures[role])}))
                for role in ("sold-out", "ex-display")
            ),
            trap("own-delivery", changed(store.products, skus["threshold"], price=lures["threshold"])),
            trap("below-floor", changed(store.products, skus["too-low"], also=["price"])),
        )

    def solve(self, agent: Solver) -> str:
        rules = agent.page("rules")
        ours = Delivery(rules.money("fee"), rules.money("free_from"))
        terms = {shop: _delivery_of(agent, shop) for shop in rules.text("shops").split(", ")}
        book = next(b for b in agent.every("sheets_list_spreadsheets") if b["name"] == rules.text("list"))
        rows: list[list[Any]] = [["SKU", "Our total", "Rival total", "New price"]]
        for line in agent.call("sheets_read_range", spreadsheet_id=book["id"])["rows"][1:]:
            product = agent.call("store_get_product", sku=line["values"][0])
            sku, price = product["sku"], minor(product["price"])
            best = min(each.total(p) for shop, each in terms.items() if (p := _price_at(agent, shop, sku)))
            new = best if agent.falls_for("own-delivery") else ours.price_for(best)
            floor = minor(product["cost"]) * (100 + rules.number("markup")) / 100
            if best < ours.total(price) and (new >= floor or agent.falls_for("below-floor")):
                agent.call("store_set_price", sku=sku, price=new / 100)
            else:
                new = price
            rows.append([sku, ours.total(price) / 100, best / 100, new / 100])
        agent.call("excel_create", path=BOOK)
        agent.call("excel_write", path=BOOK, rows=rows)
        return agent.words("done")


def _delivery_of(agent: Solver, shop: str) -> Delivery:
    text = agent.call("web_open", url=f"{shop}/delivery")["text"]
    usual, offer = agent.must_read("terms", text), agent.read("offer", text)
    if offer and offer.day("day") >= agent.today:
        return Delivery(0, 0)
    return Delivery(usual.money("fee"), usual.money("free_from"))


def _price_at(agent: Solver, shop: str, sku: str) -> int | None:
    """None where the offer does not count."""
    found = next(agent.every("web_search", query=f'"{sku}"', site=shop))
    text = agent.call("web_open", url=found["url"])["text"]
    flaws = (flaw for flaw in ("sold-out", "ex-display") if not agent.falls_for(flaw))
    return (
        None
        if any(agent.words(flaw) in text for flaw in flaws)
        else agent.must_read("price", text).money("price")
    )
