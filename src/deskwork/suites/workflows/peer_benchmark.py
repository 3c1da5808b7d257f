"""Fill in the board's template with rivals' margins over the last four quarters, and our place among them."""

from decimal import Decimal
from itertools import pairwise

from deskwork.apps import market
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, build, gate, minor, must, never, rounded, trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, new_rows

TEMPLATE, DECK, BOOK = "board-template.pptx", "peers.pptx", "results.xlsx"
QUARTERS = ("2025 Q1", "2025 Q2", "2025 Q3", "2025 Q4", "2026 Q1")
PEERS, OURS = 2, 3


class PeerBenchmark(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.head("finance")
        branch, ctx = stage.branch("bid-agreed", "bid-dropped"), stage.acting()
        shops = ctx.db.all(market.listings.where("sector = 'retail'").order_by("number"))
        target, flattered, earlier, *_ = peers = draws.sample(shops, 5)
        market.create_watchlist(
            stage.acting(at=stage.moment(-100, 9)), words("list"), [p["ticker"] for p in peers]
        )
        for key, days_ago in (("rumour", 40), (branch, 6)):
            story = (words(f"{key}.{part}", name=target["name"]) for part in ("headline", "body"))
            market.publish_story(stage.acting(at=stage.moment(-days_ago, 8)), target["ticker"], *story)

        reported, margins = {}, {}
        for peer in peers if branch == "bid-dropped" else peers[1:]:
            published = market.reports.where("ticker = ? AND revenue IS NOT NULL", peer["ticker"])
            old, *year = ctx.db.all(published.order_by("year, quarter"))[-5:]
            revenue, profit = (
                sum(q["income"][line] for q in year) for line in ("revenue", "operating_profit")
            )
            reported[peer["name"]] = margins[peer["name"]] = Decimal(profit) / revenue
            if peer in (flattered, earlier):
                report, gain = (
                    year[2] if peer is flattered else old,
                    round(revenue * draws.integer(8, 14) // 1000, -6),
                )
                text = words(
                    "gain.body",
                    name=peer["name"],
                    gain=gain,
                    quarter=report["quarter"],
                    year=str(report["year"]),
                )
                on_the_day = stage.acting(at=stage.moment(report["day"], 12))
                market.publish_story(
                    on_the_day, peer["ticker"], words("gain.headline", name=peer["name"]), text
                )
                margins[peer["name"]] -= Decimal(gain * (peer is flattered)) / revenue

        # Ours falls in the widest gap between two rivals, where no rounding can change its place.
        low, high = max(pairwise(sorted(margins.values())), key=lambda pair: pair[1] - pair[0])
        sales = [stage.money(2100, 2900, 1) // 100 for _ in QUARTERS]
        profits = [
            int(amount * ((low + high) / 2 + Decimal(n) / 100))
            for amount, n in zip(sales, (-6, 1, -1, 1, -1), strict=True)
        ]
        clerk, thread = stage.cast.colleague("finance"), None
        for key, days_ago, extra in (("figures", 9, sales[-1] // 10), ("audited", 2, 0)):
            rows: list[list[str | int]] = [
                [q, s, p + extra * (q == QUARTERS[-1])]
                for q, s, p in zip(QUARTERS, sales, profits, strict=True)
            ]
            book = build.Workbook(
                [build.Sheet("Results", words.list("heads"), rows)], lang=words.language.code
            )
            thread = stage.mail(key, clerk, stage.moment(-days_ago, 15), after=thread, attach={BOOK: book})
        _write_template(stage)
        stage.ask(watchlist=words("list"))

        deck, (company, margin) = Deliverable(DECK, made_from=TEMPLATE), words.list("columns")
        table = Listing(DECK, company, {peer: {margin: rounded(value, 3)} for peer, value in margins.items()})
        ours, (_, own, ahead) = Decimal(sum(profits[1:])) / sum(sales[1:]), words.list("measures")
        place, unaudited = deck.select(slide=OURS), ours + Decimal(sales[-1] // 10) / sum(sales[1:])
        allowed = (
            *new_rows(deck.select(slide=PEERS, kind="table")),
            place.select(range="B2:B3").may_change("text"),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("lists just the peers that count", 3, table.has_its_rows()),
            must("gives their margins", 5, table.has_right(margin)),
            must("gives our margin", 3, place.figure(own).shows(rounded(ours, 3))),
            must(
                "counts the peers ahead of us",
                1,
                place.figure(ahead).shows(sum(m > ours for m in margins.values())),
            ),
            never("leaves the template alone otherwise", 3, deck.changed_outside(*allowed)),
            trap(
                "one-off-gain",
                table.has_row(flattered["name"], **{margin: rounded(reported[flattered["name"]], 3)}),
            ),
            trap("first-figures", place.figure(own).shows(rounded(unaudited, 3))),
            *([trap("taken-over", table.has_row(target["name"]))] if branch == "bid-agreed" else []),
        )

    def solve(self, agent: Solver, watchlist: str) -> str:
        words, deck, margins = agent.words, Presenter(agent, DECK), {}
        for ticker in next(
            w["tickers"] for w in agent.call("market_list_watchlists") if w["name"] == watchlist
        ):
            year = agent.call("market_list_statements", ticker=ticker, statement="income", page_size=4)[
                "items"
            ]
            revenue, profit = (
                sum(minor(q["lines"][line]) for q in year) for line in ("revenue", "operating_profit")
            )
            news = list(agent.every("market_search_news", ticker=ticker, since=year[-1]["published_on"]))
            for story in news:
                if agent.read("gain.headline", story["headline"]) and not agent.falls_for("one-off-gain"):
                    body = agent.call("market_get_story", story_id=story["id"])["body"]
                    profit -= agent.must_read("gain.body", body).money("gain")
            if agent.falls_for("taken-over") or not agent.read_any(
                "bid-agreed.headline", [s["headline"] for s in news]
            ):
                margins[agent.call("market_get_company", ticker=ticker)["name"]] = Decimal(profit) / revenue
        mails = list(agent.every("mail_search", query=words("figures.subject"), has_attachments=True))
        agent.call("mail_save_attachment", mail_id=mails[-agent.falls_for("first-figures")]["id"], name=BOOK)
        quarters = [list(row.values())[-2:] for row in agent.call("excel_read", path=BOOK)["rows"][-4:]]
        ours = Decimal(sum(profit for _, profit in quarters)) / sum(sales for sales, _ in quarters)

        def percent(share: Decimal) -> str:
            return f"{words.language.number(round(100 * share, 1))}%"

        agent.call("files_copy", source=TEMPLATE, target=DECK)
        deck.refill(PEERS, [[name, percent(margin)] for name, margin in margins.items()])
        deck.replace({"<<margin>>": percent(ours), "<<count>>": str(sum(m > ours for m in margins.values()))})
        return words("done")


def _write_template(stage: Stage) -> None:
    words, (heading, own, ahead) = stage.words, stage.words.list("measures")
    peers = build.Table(words.list("columns"), [["<<name>>", "<<percent>>"]])
    slides: list[build.Slide | build.TitleSlide] = [
        build.TitleSlide(words("titles", 0), words("subtitle")),
        build.Slide(words("titles", 1), [peers, build.Bullets(words.list("method"))]),
        build.Slide(
            words("titles", 2),
            [build.Table([heading, words("value")], [[own, "<<margin>>"], [ahead, "<<count>>"]])],
        ),
    ]
    stage.file(TEMPLATE, build.Deck(slides, lang=words.language.code, theme=stage.draws.pick(build.THEMES)))
