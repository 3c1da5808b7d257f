"""Quarterly statements and dividends, kept by double entry in thousands of pounds."""

from datetime import date, timedelta

from deskwork.apps.market.history.firms import Firm
from deskwork.apps.market.history.sessions import open_everywhere
from deskwork.apps.market.tables import dividends, reports
from deskwork.world import Context, Draws, Row

QUARTERS = [(year, quarter) for year in range(2023, 2027) for quarter in (1, 2, 3, 4)][:14]
"""The last one has not been reported yet."""
PENCE_IN_A_THOUSAND = 100_000
TAX_PERCENT = 25
RETAIL_SEASONS = (92, 96, 97, 115)

Lines = dict[str, int]


def write(ctx: Context, firms: list[Firm]) -> None:
    for firm in firms:
        _keep_books(ctx, firm)
    ctx.db.insert_many(reports, (row for firm in firms for row in firm.reports))
    ctx.db.insert_many(dividends, (row for firm in firms for row in firm.dividends))


def _keep_books(ctx: Context, firm: Firm) -> None:
    draws, unit = ctx.draws, PENCE_IN_A_THOUSAND * ctx.language.price_level
    trend, growth, lag = firm.revenue, draws.integer(-8, 32), draws.integer(22, 44)
    is_ailing, pays = firm.number % 17 == 0, draws.chance(0.85)
    balance = _balance_sheet(
        trend // 2, _working_capital(draws, firm, trend), trend * 2, trend, firm.revenue // 2
    )
    profits = []
    for age, (year, quarter) in enumerate(QUARTERS):
        trend = trend * (1000 + growth + draws.integer(-20, 20)) // 1000
        revenue = trend * (RETAIL_SEASONS[quarter - 1] if firm.sector == "retail" else 100) // 100
        margin = firm.traits.margin * (draws.integer(88, 112) - (11 * age if is_ailing else 0))
        income = _income(draws, firm, revenue, margin, balance)
        profits.append(income["net_profit"])
        after_end = date(year + quarter // 4, quarter % 4 * 3 + 1, 1)
        day = open_everywhere(after_end + timedelta(lag + draws.integer(0, 4) + (21 if quarter == 4 else 0)))
        paid = sum(
            row["amount"] * firm.shares // unit
            for row in firm.dividends
            if (row["pay_day"].year, (row["pay_day"].month + 2) // 3) == (year, quarter)
        )
        cash_flow, balance = _settle(draws, firm, income, balance, paid)
        eps = income["net_profit"] * unit / 100 / firm.shares
        miss = draws.integer(-40, 30)
        expected = {
            "revenue_estimate": revenue * (1000 + miss) // 100_000 * 100 * unit,
            "eps_estimate": round(eps + abs(eps) * (3 * miss + draws.integer(-30, 30)) / 1000, 4),
        }
        actual: Row = {"revenue": revenue * unit, "eps": round(eps, 4)}
        for name, lines in (("income", income), ("balance_sheet", balance), ("cash_flow", cash_flow)):
            actual[name] = {line: value * unit for line, value in lines.items()}
        heading = {"ticker": firm.ticker, "year": year, "quarter": quarter, "day": day}
        firm.reports.append(heading | expected | (actual if day < ctx.today else dict.fromkeys(actual)))
        if pays and quarter % 2 == 0 and day < ctx.today:
            _declare_dividend(ctx, firm, day, sum(profits[-2:]))


def _declare_dividend(ctx: Context, firm: Firm, day: date, profit: int) -> None:
    pence = profit * PENCE_IN_A_THOUSAND * firm.traits.payout // 100 // firm.shares
    if pence > 0:
        ex_day = open_everywhere(day + timedelta(30 + firm.number % 8 * 14))
        days = {"declared_on": day, "ex_day": ex_day, "pay_day": open_everywhere(ex_day + timedelta(21))}
        firm.dividends.append({"ticker": firm.ticker, "amount": pence * ctx.language.price_level} | days)


def _income(draws: Draws, firm: Firm, revenue: int, margin_in_basis_points: int, opening: Lines) -> Lines:
    gross = revenue * (firm.traits.gross_margin * 10 + draws.integer(-12, 12)) // 1000
    operating = revenue * margin_in_basis_points // 10_000
    depreciation, interest = opening["fixed_assets"] // 50, opening["debt"] // 80
    tax = max(0, operating - interest) * TAX_PERCENT // 100
    return {
        "revenue": revenue,
        "cost_of_sales": revenue - gross,
        "gross_profit": gross,
        "operating_expenses": gross - depreciation - operating,
        "depreciation": depreciation,
        "operating_profit": operating,
        "interest_expense": interest,
        "profit_before_tax": operating - interest,
        "tax": tax,
        "net_profit": operating - interest - tax,
    }


def _working_capital(draws: Draws, firm: Firm, revenue: int) -> tuple[int, int, int]:
    """Receivables, inventory and payables."""
    owed, stock, owing = (
        revenue * share * draws.integer(96, 104) // 10_000 for share in (40, firm.traits.stock, 35)
    )
    return owed, stock, owing


def _settle(draws: Draws, firm: Firm, income: Lines, opening: Lines, paid: int) -> tuple[Lines, Lines]:
    """The quarter's cash flow and its closing balance sheet."""
    receivables, inventory, payables = working = _working_capital(draws, firm, income["revenue"])
    released = (
        opening["receivables"]
        + opening["inventory"]
        - opening["payables"]
        - receivables
        - inventory
        + payables
    )
    operating = income["net_profit"] + income["depreciation"] + released
    invested = income["depreciation"] * draws.integer(100, 190) // 100
    shortfall = income["revenue"] // 5 - (opening["cash"] + operating - invested - paid)
    borrowed = max(opening["debt"] * draws.integer(-5, 3) // 100, shortfall)
    change = operating - invested + borrowed - paid
    cash_flow = {
        "net_profit": income["net_profit"],
        "depreciation": income["depreciation"],
        "change_in_working_capital": released,
        "operating_cash_flow": operating,
        "capital_expenditure": -invested,
        "free_cash_flow": operating - invested,
        "net_borrowing": borrowed,
        "dividends_paid": -paid,
        "financing_cash_flow": borrowed - paid,
        "net_change_in_cash": change,
    }
    fixed = opening["fixed_assets"] + invested - income["depreciation"]
    debt = opening["debt"] + borrowed
    return cash_flow, _balance_sheet(opening["cash"] + change, working, fixed, debt, opening["share_capital"])


def _balance_sheet(cash: int, working: tuple[int, int, int], fixed: int, debt: int, capital: int) -> Lines:
    receivables, inventory, payables = working
    assets = cash + receivables + inventory + fixed
    return {
        "cash": cash,
        "receivables": receivables,
        "inventory": inventory,
        "fixed_assets": fixed,
        "total_assets": assets,
        "payables": payables,
        "debt": debt,
        "total_liabilities": payables + debt,
        "share_capital": capital,
        "retained_earnings": assets - payables - debt - capital,
        "total_equity": assets - payables - debt,
    }
