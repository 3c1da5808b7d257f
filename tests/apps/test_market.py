from datetime import date, timedelta
from itertools import pairwise

import pytest

from deskwork.apps import market
from deskwork.world import ToolError

every_language = pytest.mark.parametrize("office", ["en", "ru", "zh"], indirect=True)


@pytest.fixture
def ann(office):
    return office.staff("finance")[1]


@pytest.fixture
def tickers(office):
    return [row["ticker"] for row in market.companies(office.ctx)]


def test_search_finds_names_trades_and_the_index(office, ann):
    def found(query):
        return [item["ticker"] for item in office.call(ann, "market_search", query=query)["items"]]

    assert (found("BRACKWATER"), found("wind farms"), found("index")) == (["BRKO"], ["SKRW"], ["LDN60"])
    assert found("zeppelin") == []
    assert office.call(ann, "market_get_company", ticker=" brko")["sector"] == "energy"
    for ticker, why in [("LDN60", "is the index"), ("NOPE", "market_search")]:
        with pytest.raises(ToolError, match=why):
            office.call(ann, "market_get_company", ticker=ticker)


def test_the_screen_filters_and_puts_loss_makers_last(office, ann):
    every = office.call(ann, "market_screen", sort="pe", ascending=True, page_size=100)["items"]
    ratios = [item["pe"] for item in every if item["pe"]]
    assert [item["pe"] for item in every] == sorted(ratios) + [None] * 3
    cheap = office.call(ann, "market_screen", max_pe=12, min_dividend_yield_percent=3, page_size=100)["items"]
    expected = {i["ticker"] for i in every if i["pe"] and i["pe"] <= 12 and i["dividend_yield_percent"] >= 3}
    assert {item["ticker"] for item in cheap} == expected != set()
    sectors = office.call(ann, "market_list_sectors")
    assert sum(s["market_cap"] for s in sectors) == pytest.approx(sum(i["market_cap"] for i in every))


def test_a_quote_is_the_last_close_and_a_month_gathers_its_days(office, ann):
    may = {"ticker": "BRKO", "since": "2026-05-01", "until": "2026-05-31"}
    days = office.call(ann, "market_list_prices", **may)["items"]
    (month,) = office.call(ann, "market_list_prices", **may, interval="month")["items"]
    assert len(days) == 19  # Two bank holidays.
    assert (month["open"], month["close"]) == (days[-1]["open"], days[0]["close"])
    assert (month["high"], month["volume"]) == (max(d["high"] for d in days), sum(d["volume"] for d in days))
    assert office.call(ann, "market_list_prices", **may, interval="week")["total"] == 5
    (quote,) = office.call(ann, "market_get_quotes", tickers=["BRKO"], day="2026-05-31")
    assert (quote["day"], quote["price"], quote["previous_close"]) == (
        "2026-05-29",
        days[0]["close"],
        days[1]["close"],
    )
    with pytest.raises(ToolError, match="no price as early"):
        office.call(ann, "market_get_quotes", tickers=["BRKO"], day="2020-01-01")


def test_prices_as_traded_undo_a_split(office, ann):
    company = next(row for row in market.companies(office.ctx) if row["splits"])
    (split,) = company["splits"]
    asked = {"ticker": company["ticker"], "until": split["day"], "page_size": 2}
    restated, traded = (
        [bar["close"] for bar in office.call(ann, "market_list_prices", **asked, as_traded=flag)["items"]]
        for flag in (False, True)
    )
    assert traded == pytest.approx([restated[0], restated[1] * split["new_shares_for_one"]])


@every_language
def test_prices_are_sound_and_the_index_follows_them(office, ann):
    db, ctx = office.world.db, office.ctx
    assert not db.value(
        "SELECT count(*) FROM market_prices WHERE low > min(open, close) OR high < max(open, close)"
    )
    index = db.value("SELECT ticker FROM market_listings WHERE sector IS NULL")
    per_point = [
        sum(row["shares"] * market.close_on(ctx, row["ticker"], day) for row in market.companies(ctx))
        / market.close_on(ctx, index, day)
        for day in (date(2024, 7, 1), ctx.today)
    ]
    assert per_point[0] == pytest.approx(per_point[1], rel=1e-4)
    (rates,) = office.call(ann, "market_list_exchange_rates", since="2026-06-09")["items"]
    assert rates["rates"]["EUR"] > rates["rates"]["USD"] and ctx.language.currency not in rates["rates"]


def test_every_statement_adds_up_and_agrees_with_the_dividends(office):
    for company in market.companies(office.ctx):
        reports = office.world.db.all(market.reports.where("ticker = ? AND revenue", company["ticker"]))
        for before, report in pairwise(reports):
            income, sheet, flow = report["income"], report["balance_sheet"], report["cash_flow"]
            costs = ("cost_of_sales", "operating_expenses", "depreciation", "interest_expense", "tax")
            assert income["revenue"] - sum(income[line] for line in costs) == income["net_profit"]
            assert min(income[line] for line in costs) >= 0 and sheet["cash"] > 0
            assert sheet["total_assets"] == sheet["total_liabilities"] + sheet["total_equity"]
            moved = {line: value - before["balance_sheet"][line] for line, value in sheet.items()}
            assert moved["cash"] == flow["free_cash_flow"] + flow["financing_cash_flow"]
            assert moved["retained_earnings"] == income["net_profit"] + flow["dividends_paid"]
        per_share = office.world.db.value(
            "SELECT total(amount) FROM market_dividends WHERE ticker = ? AND pay_day < '2026-04-01'",
            company["ticker"],
        )
        assert per_share * company["shares"] == -sum(row["cash_flow"]["dividends_paid"] for row in reports)


def test_a_year_sums_its_quarters_but_not_their_balances(office, ann):
    def lines(statement, period):
        found = office.call(ann, "market_list_statements", ticker="HRTH", statement=statement, period=period)
        return {item["period"]: item["lines"] for item in found["items"]}

    years, quarters = lines("income", "year"), lines("income", "quarter")
    assert list(years) == ["2025", "2024", "2023"]
    assert years["2025"]["revenue"] == sum(quarters[f"2025-Q{n}"]["revenue"] for n in range(1, 5))
    assert lines("balance_sheet", "year")["2025"] == lines("balance_sheet", "quarter")["2025-Q4"]


def test_the_news_quotes_the_results_and_the_dividend(office, ann):
    coming, last = office.call(ann, "market_list_earnings", ticker="BRKO", page_size=2)["items"]
    assert coming["day"] > "2026-06-10" and coming["eps"] is None and coming["eps_estimate"] > 0
    that_day = {"ticker": "BRKO", "since": last["day"], "until": last["day"]}
    (found,) = office.call(ann, "market_search_news", query="revenue", **that_day)["items"]
    assert (
        f"£{last['revenue'] / 1e6:,.1f}m"
        in office.call(ann, "market_get_story", story_id=found["id"])["body"]
    )
    dividend = office.call(ann, "market_list_dividends", since="2026-06-10")["items"][0]
    story = office.call(ann, "market_search_news", query="dividend", ticker=dividend["ticker"])["items"][0]
    assert (
        story["time"].startswith(dividend["declared_on"]) and f"{dividend['amount']:g}" in story["headline"]
    )
    market.publish_story(office.ctx, "BRKO", "Zeppelin order", "It bought one.")
    assert office.call(ann, "market_search_news", query="zeppelins")["total"] == 1


def test_nothing_is_dated_after_now_but_the_calendar(office):
    for table, column in [("news", "time"), ("ratings", "day"), ("insider_deals", "day"), ("prices", "day")]:
        assert office.world.db.value(f"SELECT max({column}) FROM market_{table}") < "2026-06-10"


def test_the_consensus_counts_each_firm_once(office, ann):
    before = office.call(ann, "market_get_ratings", ticker="BRKO")
    opinion = {"firm": before["current"][0]["firm"], "rating": "sell", "target": 1_00}
    office.ctx.db.insert(market.ratings, ticker="BRKO", day=office.ctx.today, **opinion)
    after = office.call(ann, "market_get_ratings", ticker="BRKO")
    assert after["buy"] + after["hold"] + after["sell"] == len(before["current"])
    assert after["mean_target"] < before["mean_target"] and before["current"][0] in after["earlier"]


def test_options_keep_parity(office, ann):
    chain = office.call(ann, "market_get_option_chain", ticker="QLLS", expiry="2026-12-18")
    price = office.call(ann, "market_get_quotes", tickers=["QLLS"])[0]["price"]
    for call, put in zip(chain["options"][::2], chain["options"][1::2], strict=True):
        assert call["ask"] - put["ask"] == pytest.approx(price - call["strike"]) and call["bid"] < call["ask"]
    with pytest.raises(ToolError, match="Expiries: 2026-06-18"):
        office.call(ann, "market_get_option_chain", ticker="QLLS", expiry="2026-06-19")


def test_holders_and_insiders(office, ann):
    stakes = office.call(ann, "market_list_holders", ticker="BRKO")["items"]
    shares = market.listing(office.ctx, "BRKO")["shares"]
    assert stakes[0]["shares"] == pytest.approx(shares * stakes[0]["percent"] / 100)
    held = office.call(ann, "market_list_holders", holder="albury")["items"]
    assert {stake["holder"] for stake in held} == {"Albury Pension Trust"}
    deal = office.call(ann, "market_list_insider_deals", side="sell")["items"][0]
    (quote,) = office.call(ann, "market_get_quotes", tickers=[deal["ticker"]], day=deal["day"])
    assert (deal["side"], deal["price"]) == ("sell", quote["price"])


def test_a_watchlist_is_the_same_by_any_route_and_private(office, ann, tickers):
    made = office.call(ann, "market_create_watchlist", name="Rivals", tickers=[tickers[5], tickers[0]])
    mine = {"watchlist_id": made["id"]}
    office.call(ann, "market_update_watchlist", **mine, remove=[tickers[0]])
    assert office.call(ann, "market_update_watchlist", **mine, add=[tickers[0].lower(), tickers[5]]) == made
    with pytest.raises(ToolError, match="already"):
        office.call(ann, "market_create_watchlist", name="rivals")
    with pytest.raises(ToolError, match="does not hold"):
        office.call(ann, "market_update_watchlist", **mine, remove=[tickers[1]])
    with pytest.raises(ToolError, match="no watchlist"):
        office.call(office.staff()[0], "market_delete_watchlist", **mine)
    assert made in office.call(ann, "market_list_watchlists")
    office.call(ann, "market_delete_watchlist", **mine)
    assert made not in office.call(ann, "market_list_watchlists")


@every_language
def test_an_alert_goes_off_once_when_its_price_is_reached(office, ann, tickers):
    ticker = tickers[0]
    price = market.close_on(office.ctx, ticker, office.ctx.today)
    with pytest.raises(ToolError, match="already"):
        office.call(ann, "market_create_alert", ticker=ticker, direction="below", price=price / 100)
    alert = office.call(
        ann, "market_create_alert", ticker=ticker, direction="below", price=(price - 10) / 100, note="Zoo"
    )
    for fall, mails in [(9, 0), (10, 1), (20, 1)]:
        office.wait(timedelta(hours=1))
        market.record_price(office.ctx, ticker, price - fall)
        assert office.call(ann, "mail_search", query="Zoo")["total"] == mails
    (quote,) = office.call(ann, "market_get_quotes", tickers=[ticker])
    assert (quote["price"], quote["previous_close"]) == ((price - 20) / 100, price / 100)
    assert office.call(ann, "market_list_alerts", ticker=ticker)["items"][-1]["triggered_at"]
    with pytest.raises(ToolError, match="no price alert"):
        office.call(office.staff()[0], "market_delete_alert", alert_id=alert["id"])
    office.call(ann, "market_delete_alert", alert_id=alert["id"])
    assert alert["id"] not in [item["id"] for item in office.call(ann, "market_list_alerts")["items"]]
