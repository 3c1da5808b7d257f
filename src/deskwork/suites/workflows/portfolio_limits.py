"""Test a fund against its limits as it really stands, and work out the sales that cure the breaches."""

from collections import Counter
from typing import Any

from deskwork.apps import market
from deskwork.authoring import (
    Listing, Row, Rubric, Scenario, Solver, Stage, all_of, build, gate, minor, money, must, opens, trap,
)  # fmt: skip

STATEMENT, REPORT, LOT = "custody-may.xlsx", "limits.xlsx", 100
ISSUER_PERCENT, SECTOR_PERCENT = 10, 25
# Four sectors' holdings, in thousandths of the fund.
SECTORS = [
    {"large": 116, "second": 80, "third": 58, "small": 38, "smallest": 22},
    {"bidder": 71, "rival": 62, "borderline": 104},
    {"target": 47, "quarry": 55, "bought": 112},
    {"unfilled": 88, "trimmed": 60},
]


class PortfolioLimits(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("finance")
        director, ctx = stage.cast.head("finance"), stage.acting()
        listed, fund = market.companies(ctx), stage.money(3_000_000, 5_000_000, 100_000)
        firms: dict[str, Row] = {}
        sectors = draws.sample(list(dict.fromkeys(firm["sector"] for firm in listed)), len(SECTORS))
        for sector, weights in zip(sectors, SECTORS, strict=True):
            firms |= zip(
                weights, draws.sample([f for f in listed if f["sector"] == sector], len(weights)), strict=True
            )
        price = {role: market.close_on(ctx, firm["ticker"], stage.today) for role, firm in firms.items()}
        held = {r: fund * w // 1000 // price[r] // LOT * LOT for sector in SECTORS for r, w in sector.items()}
        value = {role: held[role] * price[role] for role in firms}
        payout = fund // 100 * draws.integer(6, 8)
        cash, stated = fund + payout - sum(value.values()), dict(held)

        broker = stage.cast.firm(words("broker"), "dealing@marram-brokers.example")
        for role, sign, days in (("bought", 1, -8), ("unfilled", 0, -7), ("trimmed", -1, -5)):
            count, firm = held[role] // 4 // LOT * LOT, firms[role]
            amount = count * market.close_on(ctx, firm["ticker"], stage.day(days))
            stated[role], cash = held[role] - sign * count, cash + sign * amount
            facts = {"firm": firm["name"], "ordered": count + 3 * LOT, "count": count, "sum": amount}
            stage.mail(role, broker, stage.moment(days, 18), **facts)
        stage.mail("payout", director, stage.moment(-6, 11), sum=payout)
        is_first = stage.branch("first-bid-completed", "second-bid-completed") == "first-bid-completed"
        for buyer, bought, is_done in (("bidder", "target", is_first), ("rival", "quarry", not is_first)):
            for key, days in (("bid", -70), ("completed" if is_done else "blocked", -draws.integer(5, 8))):
                names = {"buyer": firms[buyer]["name"], "firm": firms[bought]["name"]}
                story = (words(f"{key}.{part}", **names) for part in ("title", "body"))
                market.publish_story(stage.acting(at=stage.moment(days, 8)), firms[bought]["ticker"], *story)
        frozen = "smallest" if is_first else "small"
        stage.mail("frozen", stage.cast.head("legal"), stage.moment(-2, 15), firm=firms[frozen]["name"])
        stage.page(
            "rules", "finance", director, stage.moment(-180, 10), issuer=ISSUER_PERCENT, sector=SECTOR_PERCENT
        )
        positions = [
            [firms[role]["ticker"], firms[role]["name"], stated[role]] for role in draws.shuffled(list(firms))
        ]
        header: list[str | build.Column] = [
            *words.list("columns")[:2],
            build.Column(words("columns", 2), format="#,##0"),
        ]
        sheet = build.Sheet(
            "Custody", header, positions, title=words("custody"), notes=[words("cash", sum=cash)]
        )
        stage.file(STATEMENT, build.Workbook([sheet], lang=words.language.code))
        stage.ask()

        def enough(role: str, excess: int) -> int:
            return -(-excess // (price[role] * LOT)) * LOT

        limit, (parent, child) = (
            fund * ISSUER_PERCENT // 100,
            ("bidder", "target") if is_first else ("rival", "quarry"),
        )
        sales = {role: enough(role, value[role] - limit) for role in ("large", "borderline", "bought")}
        sales[child] = enough(child, value[parent] + value[child] - limit)
        totals = {s: sum(value[role] for role in roles) for s, roles in zip(sectors, SECTORS, strict=True)}
        room = {sector: fund * SECTOR_PERCENT // 100 - total for sector, total in totals.items()}
        emptied = "small" if is_first else "smallest"
        left = -room[sectors[0]] - sales["large"] * price["large"] - value[emptied]
        sales |= {emptied: held[emptied], "third": enough("third", left)}

        ticker = {role: firm["ticker"] for role, firm in firms.items()}
        positions_now = {ticker[role]: {"Shares": held[role], "Value": money(value[role])} for role in firms}
        holdings = Listing(REPORT, "Ticker", positions_now, sheet="Holdings")
        headroom = Listing(
            REPORT, "Sector", {s: {"Headroom": money(n)} for s, n in room.items()}, sheet="Sectors"
        )
        trades = Listing(REPORT, "Ticker", {ticker[r]: {"Sell": n} for r, n in sales.items()}, sheet="Trades")
        return Rubric(
            gate("the workbook opens", opens(REPORT)),
            must(
                "values the holdings",
                3,
                all_of(holdings.has_its_rows(), holdings.has_right("Shares", "Value")),
            ),
            must(
                "gives each sector's headroom",
                3,
                all_of(headroom.has_its_rows(), headroom.has_right("Headroom")),
            ),
            must("sells just the right holdings", 3, trades.has_its_rows()),
            must("sells the right numbers", 5, trades.has_right("Sell")),
            trap("frozen-share", trades.has_row(ticker[frozen])),
            trap("old-statement", holdings.has_row(ticker["bought"], Shares=stated["bought"])),
        )

    def solve(self, agent: Solver) -> str:
        rules = agent.page("rules")
        tickers, held, cash, frozen = _position(agent)
        listed = {firm["ticker"]: firm for firm in agent.every("market_screen")}
        price, sold = {ticker: minor(listed[ticker]["price"]) for ticker in held}, Counter[str]()
        fund = cash + sum(held[ticker] * price[ticker] for ticker in held)

        def worth(*some: str) -> int:
            return sum(int(held[ticker] - sold[ticker]) * price[ticker] for ticker in some)

        def cure(in_turn: list[str], percent: Any) -> None:
            for ticker in in_turn:
                while ticker != frozen and worth(ticker) and 100 * worth(*in_turn) > fund * percent:
                    sold[ticker] += LOT

        issuers, sectors = [[ticker] for ticker in held], dict[str, list[str]]()
        for found in agent.every("market_search_news", query=agent.words("completed.word")):
            story = agent.call("market_get_story", story_id=found["id"])["body"]
            if takeover := agent.read("completed.body", story):
                issuers.append([tickers[takeover.text(party)] for party in ("firm", "buyer")])
        for ticker in held:
            sectors.setdefault(listed[ticker]["sector"], []).append(ticker)
        most = fund * int(rules.number("sector")) // 100
        sheets: dict[str, list[Any]] = {
            "Holdings": [["Ticker", "Shares", "Value"], *([t, held[t], worth(t) / 100] for t in held)],
            "Sectors": [
                ["Sector", "Headroom"],
                *([s, (most - worth(*ts)) / 100] for s, ts in sectors.items()),
            ],
        }
        for issuer in issuers:
            cure(issuer, rules.number("issuer"))
        for members in sectors.values():
            cure(sorted(members, key=worth), rules.number("sector"))
        sheets["Trades"] = [["Ticker", "Sell"], *sold.items()]
        agent.call("excel_create", path=REPORT, sheets=list(sheets))
        for name, table in sheets.items():
            agent.call("excel_write", path=REPORT, sheet=name, rows=table)
        return agent.words("done")


def _position(agent: Solver) -> tuple[dict[str, str], dict[str, int], int, str | None]:
    """The tickers by name, the shares held, the cash that stays, and the share that may not be dealt in."""
    _, _, *rows, note = (list(row.values()) for row in agent.call("excel_read", path=STATEMENT)["rows"])
    tickers, held = {name: t for t, name, _ in rows}, {t: shares for t, _, shares in rows}
    cash, frozen = agent.must_read("cash", note[0]).money("sum"), None
    for mail in agent.mails(since=agent.today.replace(month=5, day=30)):
        kind, said = agent.which(mail["body"], "bought.body", "trimmed.body", "payout.body", "frozen.body")
        if kind == "payout.body":
            cash -= said.money("sum")
        elif kind == "frozen.body":
            frozen = None if agent.falls_for("frozen-share") else tickers[said.text("firm")]
        elif kind and not agent.falls_for("old-statement"):
            sign = 1 if kind == "bought.body" else -1
            held[tickers[said.text("firm")]] += sign * int(said.number("count"))
            cash -= sign * said.money("sum")
    return tickers, held, cash, frozen
