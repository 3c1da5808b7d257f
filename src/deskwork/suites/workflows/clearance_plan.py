"""Free enough pallet spaces by selling lines off, and give up as little revenue as can be."""

from collections.abc import Collection, Mapping
from math import ceil
from typing import Any, NamedTuple

from deskwork.apps import chat, sheets, store
from deskwork.authoring import (
    Check, Deliverable, Listing, Row, Rubric, Scenario, Solver, Stage, all_of, build, changed, gate, minor,
    money, must, never, trap,
)  # fmt: skip

DECK, TEMPLATE = "clearance.pptx", "template.pptx"
MARKDOWNS = (20, 30, 50)


class Lot(NamedTuple):
    sku: str
    price: int
    pallets: int
    given_up: int


class ClearancePlan(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("marketing")
        keeper, seller, ctx = stage.cast.head("operations"), stage.cast.colleague("sales"), stage.acting()
        branch, pound = stage.branch("more-space", "sooner"), stage.money(1, 1)
        goods = [
            row for row in store.catalogue(ctx) if 20 <= row["stock"] <= 70 and row["price"] > 24 * pound
        ]
        while True:
            coming = draws.pick([row for row in goods if row["on_order"]])
            promised, *others = draws.sample([row for row in goods if not row["on_order"]], 10)
            products = {row["sku"]: row for row in (coming, promised, *others)}
            first = draws.integer(11, 14), 6
            final = (first[0] + draws.integer(3, 5), 6) if branch == "more-space" else (first[0], 4)
            lines = {}
            for sku, row in products.items():
                slowest = row["stock"] // draws.integer(3, 12) + 1
                per_pallet = row["stock"] // draws.integer(2, 6) + 1
                lines[sku] = [
                    per_pallet,
                    slowest,
                    slowest + draws.integer(2, 3),
                    slowest + draws.integer(4, 7),
                ]
            barred = {"on-order": coming["sku"], "promised": promised["sku"]}
            lots = _lots(products, lines, final[1], barred.values())
            ranked = _plans(lots, final[0])
            careless = {
                "greedy": [_greedy(lots, final[0])],
                "first-figures": _plans(_lots(products, lines, first[1], barred.values()), first[0]),
            } | {
                name: _plans(_lots(products, lines, final[1], {*barred.values()} - {sku}), final[0])
                for name, sku in barred.items()
            }
            # One plan must be plainly the best, and each slip must lead to a plan of its own.
            if len(ranked) > 1 and _cost(ranked[1]) - _cost(ranked[0]) > 5 * pound:
                plans = [set(ranked[0]), *(set(found[0]) for found in careless.values())]
                if sum(one <= other for one in plans for other in plans) == len(plans):
                    break

        rows = [[sku, products[sku]["name"], *lines[sku]] for sku in sorted(products)]
        content: dict[str, list[list[Any]]] = {"Forecast": [[*words.list("columns")], *rows]}
        sheets.add_spreadsheet(stage.acting(at=stage.moment(-3, 16)), words("sheet"), content)
        channel = chat.standing_channel(ctx, "general")["id"]
        opening = words("space", pallets=first[0], weeks=first[1], day=stage.today)
        thread = chat.post(stage.acting(keeper, stage.moment(-6, 10)), channel, opening).id
        replies = [
            (seller, -5, words("promise", name=promised["name"])),
            (seller, -2, words("sample", name=products[ranked[0][0].sku]["name"])),
            (keeper, -1, words(branch, more=final[0] - first[0], less=first[1] - final[1])),
        ]
        for author, day, text in replies:
            chat.reply(stage.acting(author, stage.moment(day, 15)), thread, text)
        title, plan_title, cost_title = words.list("titles")
        cover = build.TitleSlide(title, stage.user.name)
        stage.file(TEMPLATE, build.Deck([cover], lang=words.language.code, theme=draws.pick(build.THEMES)))
        stage.ask(keeper=keeper, sheet=words("sheet"), plan=plan_title, cost=cost_title)

        best, deck = ranked[0], Deliverable(DECK, made_from=TEMPLATE)
        table = Listing(
            DECK, "SKU", {k.sku: {"New price": money(k.price), "Pallets": k.pallets} for k in best}
        )
        chart = deck.slides(cost_title).plots([money(k.given_up) for k in best], by=[k.sku for k in best])
        tabled = deck.slides(plan_title).select(kind="table").exists()

        def priced(plan: Collection[Lot]) -> Check:
            return all_of(*(changed(store.products, lot.sku, price=lot.price) for lot in plan))

        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("marks down the cheapest set of lines", 5, priced(best)),
            must(
                "tables the plan",
                3,
                all_of(tabled, table.has_its_rows(), table.has_right("New price", "Pallets")),
            ),
            must("charts the revenue given up", 3, chart),
            never("keeps the cover", 1, deck.changed_outside(deck.select(kind="slide").may_be_added())),
            *(trap(name, priced(found[0])) for name, found in careless.items()),
        )

    def solve(self, agent: Solver, keeper: str, sheet: str, plan: str, cost: str) -> str:
        author = next(agent.every("chat_list_people", query=keeper))["email"]
        posts = agent.every("chat_search", author=author)
        opening = next(post for post in posts if agent.read("space", post["text"]))
        texts = [post["text"] for post in agent.every("chat_get_thread", message_id=opening["id"])]
        asked = agent.must_read("space", opening["text"])
        pallets, weeks = int(asked.number("pallets")), int(asked.number("weeks"))
        if not agent.falls_for("first-figures"):
            more, sooner = (agent.read_any(key, texts) for key in ("more-space", "sooner"))
            pallets += int(more.number("more")) if more else 0
            weeks -= int(sooner.number("less")) if sooner else 0

        book = next(book for book in agent.every("sheets_list_spreadsheets") if book["name"] == sheet)
        rows = agent.call("sheets_read_range", spreadsheet_id=book["id"])["rows"][1:]
        lines = {row["values"][0]: row["values"][2:] for row in rows}
        found = (agent.call("store_get_product", sku=sku) for sku in lines)
        products = {each["sku"]: each | {"price": minor(each["price"])} for each in found}
        promised = "" if agent.falls_for("promised") else agent.must_read("promise", *texts).text("name")
        barred = [
            sku
            for sku, each in products.items()
            if each["name"] == promised or (each["on_order"] and not agent.falls_for("on-order"))
        ]
        lots = _lots(products, lines, weeks, barred)
        chosen = _greedy(lots, pallets) if agent.falls_for("greedy") else _plans(lots, pallets)[0]
        for lot in chosen:
            agent.call("store_set_price", sku=lot.sku, price=lot.price / 100)

        agent.call("files_copy", source=TEMPLATE, target=DECK)
        agent.call(
            "slides_add", path=DECK, slides=[{"layout": "Title Only", "title": t} for t in (plan, cost)]
        )
        cells = [[lot.sku, agent.words.language.money(lot.price), str(lot.pallets)] for lot in chosen]
        agent.call("slides_table", path=DECK, slide=2, rows=[["SKU", "New price", "Pallets"], *cells])
        series = [{"name": cost, "values": [lot.given_up / 100 for lot in chosen]}]
        agent.call("slides_chart", path=DECK, slide=3, categories=[lot.sku for lot in chosen], series=series)
        return agent.words("done")


def _lots(
    products: Mapping[str, Row], lines: Mapping[str, list[int]], weeks: int, barred: Collection[str]
) -> list[Lot]:
    """Each line that can sell out in time, at the smallest markdown that does it."""
    lots = []
    for sku, (per_pallet, *rates) in sorted(lines.items()):
        stock, price = products[sku]["stock"], products[sku]["price"]
        cuts = [
            price * off // 100 for off, rate in zip(MARKDOWNS, rates, strict=True) if rate * weeks >= stock
        ]
        if cuts and sku not in barred:
            lots.append(Lot(sku, price - cuts[0], ceil(stock / per_pallet), cuts[0] * stock))
    return lots


def _plans(lots: list[Lot], pallets: int) -> list[list[Lot]]:
    """The ways to free so many spaces, the cheapest first."""
    if pallets <= 0:
        return [[]]
    ways = ([lot, *rest] for n, lot in enumerate(lots, 1) for rest in _plans(lots[n:], pallets - lot.pallets))
    return sorted(ways, key=_cost)


def _greedy(lots: list[Lot], pallets: int) -> list[Lot]:
    ranked = sorted(lots, key=lambda lot: lot.given_up / lot.pallets)
    return [lot for n, lot in enumerate(ranked) if sum(each.pallets for each in ranked[:n]) < pallets]


def _cost(plan: list[Lot]) -> int:
    return sum(lot.given_up for lot in plan)
