"""Check a colleague's category review against the warehouse, and correct just what is wrong in it."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Any

from deskwork.apps import chat, store, wiki
from deskwork.authoring import (
    Deliverable, Listing, Row, Rubric, Scenario, Solver, Stage, all_of, build, gate, minor, money, must,
    never, stating, trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, new_rows

DECK, MONTHS = "category.pptx", (3, 4, 5)
TREND, BEST, WORST = 2, 3, 4
LINES = """SELECT sku, month, quantity * unit_price - l.discount AS sales, quantity * unit_cost AS cost
FROM (SELECT *, substr(placed_at, 1, 7) AS month FROM store_orders) o
JOIN store_order_lines l ON l.order_id = o.id JOIN store_products p USING (sku)
JOIN store_categories c ON c.key = p.category
WHERE c.name = '{category}' AND month BETWEEN '2026-03' AND '2026-05' AND {counted}"""


class CategoryReview(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.head("operations")
        is_retail_only = stage.branch("phone-orders-out", "phone-orders-still-in") == "phone-orders-out"
        ctx, treasurer, seller = stage.acting(), stage.cast.head("finance"), stage.cast.colleague("sales")
        category = draws.pick(ctx.db.all(store.categories.where().order_by("key")))
        products = {
            row["sku"]: row for row in ctx.db.all(store.products.where("category = ?", category["key"]))
        }
        page = stage.page("rules", "operations", treasurer, stage.moment(-300, 10))
        since = date(2026, 3 if is_retail_only else 7, 1)
        wiki.add_comment(stage.acting(treasurer, stage.moment(-20, 14)), page, words("amendment", day=since))

        spring = store.orders.where().within_days(
            "placed_at", date(2026, 3, 1), date(2026, 5, 31), words.language.zone
        )
        orders = {row["id"]: row for row in ctx.db.all(spring)}
        sold = ctx.db.all(
            store.order_lines.where(
                "sku IN (SELECT sku FROM store_products WHERE category = ?)", category["key"]
            )
        )
        lines = [orders[line["order_id"]] | line for line in sold if line["order_id"] in orders]
        live = [line for line in lines if line["status"] != "cancelled"]
        counted = [line for line in live if not (is_retail_only and line["channel"] == "phone")]
        by_month, sales = _summed(counted, "month", _sales), _summed(counted, "sku", _sales)
        profit = _summed(counted, "sku", lambda line: _sales(line) - line["quantity"] * line["unit_cost"])
        best = [sku for sku, _ in sales.most_common()]
        kept, *worst = (
            sku for sku, _ in reversed(profit.most_common()) if products[sku]["status"] == "active"
        )
        room = chat.standing_channel(ctx, "general")["id"]
        for key, sku, days_ago in (
            ("promise", worst[0], 70),
            ("promise", kept, 45),
            ("release", worst[0], 8),
        ):
            text = words(key, product=products[sku]["name"], sku=sku)
            chat.post(stage.acting(seller, stage.moment(-days_ago, 11)), room, text)

        # The draft is right but for a slip or two on each slide.
        drafted = by_month + Counter({draws.pick(MONTHS): stage.money(300, 900, 0.1)})
        shown = draws.sample(best[:5], 4)
        table = sales + Counter({shown[0]: stage.money(9, 90, 9)})
        leaders = [[sku, words.language.money(table[sku])] for sku in best[:6] if sku in (*shown, best[5])]
        laggards = [[sku, words.language.money(profit[sku])] for sku in (kept, worst[0])]
        _write_draft(stage, category["name"], drafted, leaders, laggards)
        stage.ask()

        deck, (code, amount, margin) = Deliverable(DECK, made_from=DECK), words.list("columns")
        chart, headline = (
            deck.select(slide=TREND, kind="chart"),
            deck.select(slide=TREND, kind="shape", role="body"),
        )
        top = Listing(DECK, code, {sku: {amount: money(sales[sku])} for sku in best[:5]})
        drop = Listing(DECK, code, {sku: {margin: money(profit[sku])} for sku in worst[:2]})
        ranked = all_of(top.has_its_rows(), deck.select(slide=BEST, kind="cell").in_order(*best[:5]))
        total = stating(money(by_month.total()), rivals=[money(drafted.total())])
        allowed = (
            chart.may_change("values"),
            headline.may_change("text"),
            *new_rows(deck.select(kind="table")),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must(
                "corrects the chart",
                3,
                chart.plots([money(by_month[m]) for m in MONTHS], by=words.list("months")),
            ),
            must("corrects the total", 1, headline.says(total)),
            must("ranks the best sellers", 3, all_of(ranked, top.has_right(amount))),
            must("names the products to drop", 5, all_of(drop.has_its_rows(), drop.has_right(margin))),
            never("leaves the rest alone", 3, deck.changed_outside(*allowed)),
            trap("promised-product", all_of(headline.says(total), drop.has_row(kept))),
            trap("ended-promise", drop.has_row(worst[2])),
        )

    def solve(self, agent: Solver) -> str:
        words, show, deck = agent.words, agent.words.language.money, Presenter(agent, DECK)
        agent.page("rules")
        counted = "o.status != 'cancelled'"
        if agent.must_read("amendment", *agent.comments("rules")).day("day") <= agent.today:
            counted += " AND channel != 'phone'"
        lines = LINES.format(
            category=agent.must_read("title", deck.text(1)).text("category"), counted=counted
        )

        def query(select: str, rest: str) -> dict[str, int]:
            rows = agent.call("warehouse_query", sql=f"SELECT {select} FROM ({lines}) {rest}")["rows"]
            return {key: minor(value) for key, value in rows}

        months = query("month, sum(sales)", "GROUP BY 1 ORDER BY 1")
        best = query("sku, sum(sales)", "GROUP BY 1 ORDER BY 2 DESC LIMIT 5")
        active = "WHERE sku IN (SELECT sku FROM store_products WHERE status = 'active')"
        worst = []
        for sku, profit in query("sku, sum(sales - cost)", f"{active} GROUP BY 1 ORDER BY 2 LIMIT 5").items():
            said = (
                []
                if agent.falls_for("promised-product")
                else [m["text"] for m in agent.every("chat_search", query=sku)]
            )
            is_free = agent.read_any("release", said) and not agent.falls_for("ended-promise")
            if is_free or not agent.read_any("promise", said):
                worst.append([sku, show(profit)])

        series = build.Series(words("columns", 1), [amount / 100 for amount in months.values()])
        deck.replot(TREND, build.Chart("column", "", words.list("months"), [series]))
        deck.replace({agent.must_read("total", deck.text(TREND)).text("total"): show(sum(months.values()))})
        deck.refill(BEST, [[sku, show(amount)] for sku, amount in best.items()])
        deck.refill(WORST, worst[:2])
        return words("done")


def _sales(line: Row) -> int:
    return int(line["quantity"] * line["unit_price"] - line["discount"])


def _summed(lines: list[Row], by: str, worth: Callable[[Row], int]) -> Counter[Any]:
    sums: Counter[Any] = Counter()
    for line in lines:
        sums[line["placed_at"].month if by == "month" else line[by]] += worth(line)
    return sums


def _write_draft(
    stage: Stage, category: str, months: Counter[int], best: list[list[str]], worst: list[list[str]]
) -> None:
    words, (code, amount, margin) = stage.words, stage.words.list("columns")
    chart = build.Chart(
        "column", "", words.list("months"), [build.Series(amount, [months[m] / 100 for m in MONTHS])]
    )
    slides: list[build.Slide | build.TitleSlide] = [
        build.TitleSlide(words("title", category=category), words("period")),
        build.Slide(words("titles", 0), [chart, build.Bullets([words("total", total=months.total())])]),
        build.Slide(words("titles", 1), [build.Table([code, amount], best)]),
        build.Slide(words("titles", 2), [build.Table([code, margin], worst)]),
    ]
    stage.file(DECK, build.Deck(slides, lang=words.language.code, theme=stage.draws.pick(build.THEMES)))
