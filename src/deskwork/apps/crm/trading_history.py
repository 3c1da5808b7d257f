"""A year of deals, invoices and payments. No deal, follow-up or invoice is overdue."""

from collections import Counter
from datetime import date, timedelta

from deskwork.apps.crm.access import under
from deskwork.apps.crm.billing import invoice_number
from deskwork.apps.crm.chronicle import Chronicle
from deskwork.apps.crm.selling import CLOSED, PROBABILITIES
from deskwork.apps.crm.tables import deals, invoices, payments, stage_changes
from deskwork.world import Row

POUNDS = {"hotel": (3000, 42000), "retail": (2000, 26000)}
OTHERS_POUNDS = (900, 14000)
ADVANCE_FROM_POUNDS = 12000
KINDS = {"prospecting": "call", "qualification": "meeting", "proposal": "email", "negotiation": "call"}


def write_trading(past: Chronicle, customers: list[Row]) -> None:
    today, draws, rows = past.ctx.today, past.draws, []
    for account in customers:
        age = min((today - account["created_at"].date()).days - 3, 365)
        wanted = draws.sample(past.phrases(f"goods.{account['industry']}"), draws.integer(1, 1 + age // 60))
        for number, goods in enumerate(wanted):
            oldest = min(age, 70) if number == 1 else age
            rows.append(_deal(past, account, goods, past.workday(today, -oldest, -2)))
    past.save(deals, rows)
    past.save(stage_changes, [{"deal_id": deal["id"], **step} for deal in rows for step in deal["steps"]])
    for deal in rows:
        _activities(past, deal)

    bills = [bill for deal in rows if deal["stage"] == "won" for bill in _bills(past, deal)]
    bills = sorted((bill for bill in bills if bill["issued_on"] < today), key=lambda bill: bill["issued_on"])
    serials = Counter[date]()
    for bill in bills:
        serials[bill["issued_on"]] += 1
        bill["number"] = invoice_number(bill["issued_on"], serials[bill["issued_on"]])
    past.save(invoices, bills)
    past.save(payments, [_payment(past, bill, *part) for bill in bills for part in bill["parts"]])


def _deal(past: Chronicle, account: Row, goods: str, day: date) -> Row:
    today, draws = past.ctx.today, past.draws
    steps: list[Row] = []
    for stage in (*KINDS, "won"):
        reached = "lost" if len(steps) > 1 and draws.chance(0.17) else stage
        steps.append({"stage": reached, "changed_by": account["owner"], "time": past.during(day)})
        if reached in CLOSED or (following := past.workday(day, 6, 24)) >= today:
            break
        day = following
    stages_left = len(KINDS) - len(steps)
    return under(account) | {
        "contact_id": account["team"][0]["id"],
        "name": goods,
        "owner": account["owner"],
        "stage": reached,
        "amount": draws.integer(*POUNDS.get(account["industry"], OTHERS_POUNDS), step=20) * _pound(past),
        "probability": PROBABILITIES[reached],
        "close_date": day
        if reached in CLOSED
        else past.workday(today, 5 + 15 * stages_left, 25 + 20 * stages_left),
        "lost_reason": past.phrase("lost_reasons") if reached == "lost" else None,
        "stage_since": steps[-1]["time"],
        "created_at": steps[0]["time"],
        "steps": steps,
        "payment_days": account["payment_days"],
    }


def _activities(past: Chronicle, deal: Row) -> None:
    about = {column: deal[column] for column in ("account_id", "account", "contact_id")} | {
        "deal_id": deal["id"]
    }
    for step in deal["steps"]:
        if step["stage"] in KINDS and (step is deal["steps"][-1] or past.draws.chance(0.7)):
            past.log(f"{step['stage']}.{KINDS[step['stage']]}", deal["owner"], step["time"], **about)
    if deal["stage"] == "won" and past.draws.chance(0.4):
        past.log("won.note", deal["owner"], deal["stage_since"], **about)
    if deal["stage"] in KINDS and past.draws.chance(0.7):
        due = past.workday(past.ctx.today, 1, 5)
        past.log(f"{deal['stage']}.follow_up", deal["owner"], deal["stage_since"], due, **about)


def _bills(past: Chronicle, deal: Row) -> list[Row]:
    whole, advance, balance = past.phrases("bills")
    if deal["amount"] < ADVANCE_FROM_POUNDS * _pound(past):
        return [_bill(past, deal, whole, deal["amount"], 3)]
    first = deal["amount"] * 3 // 10
    return [_bill(past, deal, advance, first, 3), _bill(past, deal, balance, deal["amount"] - first, 21)]


def _bill(past: Chronicle, deal: Row, wording: str, amount: int, days_later: int) -> Row:
    issued, days = past.workday(deal["close_date"], days_later, days_later + 3), deal["payment_days"]
    parts = [(amount, past.workday(issued, days * 2 // 3, days - 1))]
    if past.draws.chance(0.15):
        parts = [(amount // 2, past.workday(issued, 3, days // 2)), (amount - amount // 2, parts[0][1])]
    parts = [(part, day) for part, day in parts if day < past.ctx.today]
    paid = sum(part for part, _ in parts)
    return {
        "account_id": deal["account_id"],
        "account": deal["account"],
        "deal_id": deal["id"],
        "description": wording.format(deal["name"]),
        "amount": amount,
        "paid": paid,
        "issued_on": issued,
        "due_on": issued + timedelta(days),
        "status": "paid" if paid == amount else "open",
        "parts": parts,
    }


def _payment(past: Chronicle, bill: Row, amount: int, day: date) -> Row:
    return {
        "invoice_id": bill["id"],
        "invoice": bill["number"],
        "account_id": bill["account_id"],
        "account": bill["account"],
        "amount": amount,
        "paid_on": day,
        "reference": past.phrase("references").format(past.draws.integer(100_000, 999_999)),
        "recorded_by": past.someone("finance", day),
    }


def _pound(past: Chronicle) -> int:
    return 100 * past.ctx.language.price_level
