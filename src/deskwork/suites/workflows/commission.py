"""Work out May's commission. Who shares a deal, and what is left of it, is told in notes and mails."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from deskwork.apps import crm
from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, build, gate, minor, money, must, opens, trap,
)  # fmt: skip
from deskwork.props.debtors import quiet_accounts

REPORT, QUOTAS = "commission.xlsx", "plan.xlsx"
COLUMNS = ("Credit", "Commission", "Clawback", "Payout")
RULINGS = ("gives", "keeps", "halves", "grants", "refuses")
EVENTS = (*RULINGS, "asks", "hearsay", "cut", "shrunk", "cancelled", "threat", "restored")
# What is written about a deal, in order; the helper's percentage at the end; the tenths of its value left.
MAY = [
    ("gives", 30, 10), ("gives cut", 25, 8), ("keeps", 40, 10), ("asks keeps", 20, 10),
    ("asks grants", 35, 10), ("asks grants threat", 15, 10), ("asks refuses", 0, 10), ("asks", 0, 10),
    ("hearsay", 0, 10), ("asks hearsay cut", 0, 7), ("halves refuses", 0, 10), ("halves gives", 20, 10),
    ("asks refuses keeps", 10, 10), ("gives voided", 30, 0), ("cancelled restored", 0, 10),
    ("threat shrunk", 0, 5), ("threat rebilled", 0, 10), ("halves shrunk", 50, 6),
]  # fmt: skip
APRIL = [("gives cancelled", 30, 0), ("shrunk", 0, 4), ("threat", 0, 10), ("cancelled restored", 0, 10)]


class Commission(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("finance")
        director, (outsider, *team) = stage.cast.head("sales"), stage.cast.colleagues(5, "sales")
        low, high, clerk = draws.integer(2, 4), draws.integer(7, 9), stage.cast.head("finance")
        stage.page("plan", "sales", director, stage.moment(-80, 10), low=low, high=high)
        april, may, lost, unruled = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
        usual = crm.deals.where("stage = 'won' AND close_date BETWEEN '2026-04-01' AND '2026-05-31'")
        for deal in stage.acting().db.all(usual):
            (april if deal["close_date"].month == 4 else may)[deal["owner"]] += deal["amount"]

        stories = [(4, *story) for story in APRIL] + [(5, *story) for story in draws.shuffled(MAY)]
        for n, account in enumerate(quiet_accounts(stage, len(stories))):
            month, events, share, tenths = stories[n]
            owner = outsider if events in ("keeps", "asks grants") else team[n % len(team)]
            helper, amount = draws.pick([p for p in team if p != owner]), stage.money(4000, 19000, 200)
            won = date(2026, month, draws.pick([6, 7, 8, 13, 14, 15, 20, 21, 22]))
            opening, name = stage.acting(owner, stage.moment(-95, 11)), stage.worded("goods")
            key = crm.create_deal(opening, account["id"], name, amount, won, owner=owner.email).id
            crm.update_deal(stage.acting(owner, stage.moment(won, 10)), key, "won")
            billing = stage.acting(clerk, stage.moment(won, 15))
            bill = crm.create_invoice(billing, account["id"], name, amount, key)
            for step, event in enumerate(events.split()):
                is_early = event in (*RULINGS, "asks", "hearsay")
                at = stage.moment(won + timedelta(7 * step) if is_early else step - 9, draws.integer(11, 17))
                percent = 45 if event == "asks" and "grants" not in events else share or 25
                left = amount * tenths // 10
                facts = {"who": helper, "share": percent, "rest": 100 - percent, "left": left}
                text = stage.worded(event, **facts, less=amount - left)
                if event in ("voided", "rebilled"):
                    crm.void_invoice(billing.at(at), bill.id, text)
                    if event == "rebilled":
                        crm.create_invoice(billing.at(at), account["id"], name, amount, key)
                elif event in RULINGS and n % 2:
                    stage.mail(
                        "ruling", director, at, to=[owner, stage.user], firm=account["name"], text=text
                    )
                else:
                    author = (
                        director if event in RULINGS else helper if event in ("asks", "hearsay") else owner
                    )
                    crm.log_activity(stage.acting(author, at), "note", text, deal_id=key)
            for person, percent in ((helper, share), (owner, 100 - share)):
                whole, kept = amount * percent // 100, amount * tenths * percent // 1000
                (april if month == 4 else may)[person.email] += whole if month == 4 else kept
                lost[person.email] += (whole - kept) * (month == 4)
            if "voided" in events:
                seller, void = owner, amount * (100 - share) // 100
            if events == "hearsay":
                unruled.update({helper.email: amount // 4, owner.email: -amount // 4})

        def earned(credit: int, quota: int) -> int:
            return (min(credit, quota) * low + max(credit - quota, 0) * high) // 100

        step = stage.money(1000, 1000, 1000)
        # April's quotas lie inside what was lost, so that a clawback is at neither rate.
        before = {p: (april[p.email] - lost[p.email] // 2) // step * step for p in team}
        quotas = {
            p: may[p.email] * (115 if p == team[2] else draws.integer(65, 85)) // 100 // step * step
            for p in team
        }
        paid = {p: (before[p], april[p.email], earned(april[p.email], before[p]), quotas[p]) for p in team}
        header: list[str | build.Column] = [
            words("columns", 0),
            *(build.Column(c, format="#,##0.00") for c in words.list("columns")[1:]),
        ]
        sheet = build.Sheet("Plan", header, [[p.name, *(n / 100 for n in paid[p])] for p in team])
        stage.file(QUOTAS, build.Workbook([sheet], lang=words.language.code))
        absent, relief = team[1], quotas[team[1]] // 4 // step * step
        thread = stage.mail("relief", absent, stage.moment(-13, 9), to=[director, stage.user], sum=2 * relief)
        verdict = stage.branch("quota-eased", "quota-kept")
        stage.mail(
            verdict, director, stage.moment(-12, 17), to=[absent, stage.user], after=thread, sum=relief
        )
        quotas[absent] -= relief * (verdict == "quota-eased")
        stage.ask()

        rows = {}
        for person in team:
            gross, was = earned(may[person.email], quotas[person]), april[person.email]
            back = earned(was, before[person]) - earned(was - lost[person.email], before[person])
            rows[person] = dict(
                zip(COLUMNS, map(money, (may[person.email], gross, back, gross - back)), strict=True)
            )
        table, claimant = Listing(REPORT, "Seller", rows), max(team, key=lambda p: unruled[p.email])
        return Rubric(
            gate("the workbook opens", opens(REPORT)),
            must("lists the sellers on the plan", 1, table.has_its_rows()),
            must("credits each with their share of May's deals", 5, table.has_right("Credit")),
            must("applies the tiers", 3, table.has_right("Commission")),
            must("claws back what April overpaid", 5, table.has_right("Clawback")),
            must("gives the payouts", 1, table.has_right("Payout")),
            trap("flat-clawback", table.has_row(team[0], Clawback=money(lost[team[0].email] * low // 100))),
            trap("unread-invoices", table.has_row(seller, Credit=money(may[seller.email] + void))),
            trap(
                "hearsay",
                table.has_row(claimant, Credit=money(may[claimant.email] + unruled[claimant.email])),
            ),
        )

    def solve(self, agent: Solver) -> str:
        plan, april = agent.page("plan"), date(2026, 4, 1)
        low, high = (int(plan.number(rate)) for rate in ("low", "high"))
        _, *sellers = (list(row.values()) for row in agent.call("excel_read", path=QUOTAS)["rows"])
        mails, names = list(agent.mails(since=april))[::-1], {row[0] for row in sellers}
        addresses = {name: agent.address_of(name, department="sales") for name in sorted(names)}
        notes = list(agent.every("crm_list_activities", kind="note", since=april, page_size=50))
        voids = [] if agent.falls_for("unread-invoices") else agent.every("crm_list_invoices", status="void")
        ended = {bill["deal_id"] for bill in voids if bill["void_reason"] == agent.words("voided")}
        credit = {4: Counter[str](), 5: Counter[str]()}
        for deal in agent.every("crm_list_deals", stage="won", since=april, until="2026-05-31", page_size=50):
            subject = agent.words("ruling.subject", firm=deal["account"])
            written = [note["text"] for note in notes[::-1] if note["deal_id"] == deal["id"]]
            written += [mail["body"] for mail in mails if mail["subject"] == subject]
            helper, share, value = _outcome(
                agent, written, 0 if deal["id"] in ended else minor(deal["amount"])
            )
            month = credit[int(deal["close_date"][5:7])]
            month[addresses.get(helper, "")] += value * share // 100
            month[deal["owner"]] += value * (100 - share) // 100
        rows = []
        for name, *sums in sellers:
            old_quota, old_credit, paid, quota = map(minor, sums)
            to_them = (mail["body"] for mail in mails if addresses[name] in mail["to"])
            quota -= eased.money("sum") if (eased := agent.read_any("quota-eased.body", to_them)) else 0
            then, now = (credit[month][addresses[name]] for month in (4, 5))
            due, gross = (
                (n * low + max(0, n - q) * (high - low)) // 100 for n, q in ((then, old_quota), (now, quota))
            )
            back = (old_credit - then) * low // 100 if agent.falls_for("flat-clawback") else paid - due
            rows.append([name, *(n / 100 for n in (now, gross, back, gross - back))])
        agent.call("excel_create", path=REPORT)
        agent.call("excel_write", path=REPORT, rows=[["Seller", *COLUMNS], *rows])
        return agent.words("done")


def _outcome(agent: Solver, written: list[str], amount: int) -> tuple[str, int, int]:
    """Who shares a deal, their percentage, and its value now."""
    helper, share, value = "", 0, amount
    asked: Any = None
    for event, said in (agent.which(text, *EVENTS) for text in written):
        if event == "asks":
            asked = said
        elif event == "gives":
            helper, share = said.text("who"), int(said.number("share"))
        elif event in ("keeps", "halves"):
            helper, share = said.text("who"), 100 - int(said.number("rest")) if event == "keeps" else 50
        elif event == "grants" or (event == "hearsay" and not asked and agent.falls_for("hearsay")):
            helper, share = (asked or said).text("who"), int((asked or said).number("share"))
        elif event == "refuses":
            share = 0
        elif event in ("cut", "shrunk"):
            value = said.money("left") if event == "shrunk" else value - said.money("less")
        elif event in ("cancelled", "restored"):
            value = amount * (event == "restored")
    return helper, share, value
