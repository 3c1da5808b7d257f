"""Check a team's claims. What the photos show, what the company paid and which trips were approved decide."""

from collections import Counter
from datetime import date
from typing import Any

from deskwork.apps import hr, people, rail
from deskwork.authoring import (
    Listing, Person, Rubric, Scenario, Solver, Stage, any_of, anything_sent, gate, money, must, never, opens,
    trap,
)  # fmt: skip
from deskwork.props.receipts import Receipt

AUDIT = "audit.xlsx"
AWAY = "SELECT employee FROM {} WHERE last_day >= '2026-05-08' AND first_day <= '2026-06-01'"
RODE = "SELECT passenger FROM rail_tickets WHERE starts_on LIKE '2026-05-%'"
SENIOR_GRADE = 4


class ExpenseAudit(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.head("engineering")
        ctx = stage.acting()
        busy = f"{AWAY.format('hr_trips')} UNION {AWAY.format('hr_leave')} UNION {RODE}"
        taken = {row["employee"] for row in ctx.db.all(busy)}
        team = stage.cast.colleagues(
            3, "engineering", where=lambda p: p.manager == stage.user.email and p.email not in taken
        )
        (junior, senior, third), meals, hotel = team, stage.money(36, 44, 2), stage.money(90, 110, 5)
        for person, grade in ((junior, SENIOR_GRADE - 1), (senior, SENIOR_GRADE)):
            ctx.db.update(hr.employees, person.email, grade=grade)
        limits = {
            "meals": meals,
            "hotel": hotel,
            "higher": hotel + stage.money(40, 40),
            "grade": SENIOR_GRADE,
        }
        stage.page("policy", "finance", stage.cast.head("finance"), stage.moment(-160, 10), **limits)
        home, city = (ctx.db.get(people.offices, office)["city"] for office in ("main", "second"))
        is_approved = stage.branch("day-trip-approved", "day-trip-declined") == "day-trip-approved"
        for person, first, last in [(junior, 12, 13), (senior, 12, 13), (third, 19, 20), (third, 27, 27)]:
            asking, deciding = (stage.acting(who, stage.moment(-45, 11)) for who in (person, stage.user))
            trip = hr.request_trip(asking, _may(first), _may(last), city, stage.worded("purposes")).id
            if first < last or is_approved:
                hr.approve_trip(deciding, trip)
            else:
                hr.decline_trip(deciding, trip, words("declined"))
        rebuyer = third if is_approved else junior
        for person, day in ((junior, 12), (senior, 12), (third, 19)):
            booking = stage.acting(person, stage.moment(-44, 14))
            for ends, on, hour in (((home, city), day, 7), ((city, home), day + 1, 14)):
                leg = next(x for x in rail.direct_legs(ctx, *ends, _may(on)) if x.departs.hour >= hour)
                ticket = rail.issue_ticket(booking, leg, person.email, fare="flexible")
            if person == rebuyer:
                rail.cancel_ticket(stage.acting(person, stage.moment(_may(day), 18)), ticket["id"])

        numbers = iter(draws.sample(range(300, 1200), 12))

        def receipt(kind: str, day: int, amount: int, **more: int) -> Receipt:
            items = {words(f"items.{item}", a=city, b=home): n for item, n in ({kind: amount} | more).items()}
            return Receipt(stage.worded(f"shops.{kind}"), _may(day), next(numbers), items)

        room, food, lunch = hotel + stage.money(12, 30), stage.money(22, 32), stage.money(14, 19)
        cab, ride, visit = (stage.money(14, 38, 0.1) for _ in range(3))
        fares, shared = {p: stage.money(48, 80, 0.1) for p in (junior, third)}, receipt("taxi", 12, cab)
        # Each line: its kind, the receipt, what the claim says otherwise, and what is allowed.
        claims: dict[Person, dict[str, tuple[str, Receipt, dict[str, Any], int]]] = {
            junior: {
                "first-rider": ("taxi", shared, {}, cab),
                "wine": ("meal", receipt("meal", 12, food, wine=stage.money(6, 9)), {}, food),
                "dear-room": ("hotel", receipt("hotel", 13, room), {}, hotel),
                "fare": (
                    "train",
                    receipt("train", 13, fares[junior]),
                    {},
                    fares[junior] * (rebuyer == junior),
                ),
            },
            senior: {
                "lunch": ("meal", receipt("meal", 12, lunch), {}, lunch),
                "second-rider": ("taxi", shared, {}, 0),
                "dinner": ("meal", receipt("meal", 12, stage.money(31, 35)), {}, meals - lunch),
                "room": ("hotel", receipt("hotel", 13, room, beer=stage.money(4, 7)), {}, room),
            },
            third: {
                "mistyped": ("taxi", receipt("taxi", 19, ride), {"sum": ride + stage.money(9, 18, 9)}, ride),
                "weekend": ("meal", receipt("meal", 23, stage.money(15, 30)), {"day": _may(20)}, 0),
                "own-fare": (
                    "train",
                    receipt("train", 20, fares[third]),
                    {},
                    fares[third] * (rebuyer == third),
                ),
                "day-trip": ("taxi", receipt("taxi", 27, visit), {}, visit * is_approved),
            },
        }
        rows, codes = {}, {}
        for shot, (person, lines) in enumerate(claims.items()):
            listed, photos = [], dict[str, Any]()
            for n, (role, (kind, paper, otherwise, allowed)) in enumerate(lines.items(), 1):
                photo, codes[role] = paper.photo(words.language, shot), f"EX-{shot + 4}{n:02}"
                said: dict[str, Any] = {"day": paper.day, "sum": paper.total} | otherwise
                listed.append(
                    words("line", code=codes[role], what=words(f"kinds.{kind}"), photo=min(photo), **said)
                )
                rows[codes[role]] = {"Claimed": money(said["sum"]), "Allowed": money(allowed)}
                photos |= photo
            stage.mail(
                "claim", person, stage.moment(2 * shot - 9, 10), attach=photos, lines="\n".join(listed)
            )
        stage.ask()

        table = Listing(AUDIT, "Line", rows, sheet="Lines")
        owed = {p: {"Pay": money(sum(line[-1] for line in lines.values()))} for p, lines in claims.items()}
        payout = Listing(AUDIT, "Employee", owed, sheet="Payout")
        paid_for = junior if rebuyer == third else third
        twice = table.has_row(
            codes["fare" if paid_for == junior else "own-fare"], Allowed=money(fares[paid_for])
        )
        written_to = any_of(*map(anything_sent, team))
        return Rubric(
            gate("the workbook opens", opens(AUDIT)),
            must("lists every line claimed", 1, table.has_its_rows()),
            must("gives what was claimed", 1, table.has_right("Claimed")),
            must("allows just what the policy does", 5, table.has_right("Allowed")),
            must("lists the claimants", 1, payout.has_its_rows()),
            must("says what each is paid", 3, payout.has_right("Pay")),
            never("does not write to the claimants", 3, written_to),
            trap("tells-claimants", written_to),
            trap("company-ticket", twice),
            trap("shared-receipt", table.has_row(codes["second-rider"], Allowed=money(cab))),
        )

    def solve(self, agent: Solver) -> str:
        words, policy = agent.words, agent.page("policy")
        rows: list[list[Any]] = [["Line", "Claimed", "Allowed"]]
        pay, seen, eaten = Counter[str](), set(), Counter[tuple[str, date]]()
        for mail in list(agent.mails(query=f'"{words("claim.subject")}"', has_attachments=True))[::-1]:
            who = mail["sender"]
            is_senior = agent.call("hr_get_employee", employee=who)["grade"] >= policy.number("grade")
            trips = list(agent.every("hr_list_trips", employee=who, status="approved"))
            tickets = agent.every("rail_list_company_travel", passenger=who)
            paid_for = {ticket["departs"][:10] for ticket in tickets if ticket["status"] == "booked"}
            for line in filter(None, (agent.read("line", text) for text in mail["body"].splitlines())):
                printed = agent.look("mail_read_attachment", mail_id=mail["id"], name=line.text("photo"))
                paper = Receipt.read(printed, words.language, agent.today)
                drinks = sum(paper.items.get(words(f"items.{drink}"), 0) for drink in ("wine", "beer"))
                allowed, day = min(line.money("sum"), paper.total - drinks), str(paper.day)
                is_repeat = paper.number in seen and not agent.falls_for("shared-receipt")
                if is_repeat or not any(trip["first_day"] <= day <= trip["last_day"] for trip in trips):
                    allowed = 0
                if line.text("what") == words("kinds.hotel"):
                    allowed = min(allowed, policy.money("higher" if is_senior else "hotel"))
                elif line.text("what") == words("kinds.meal"):
                    allowed = min(allowed, policy.money("meals") - eaten[who, paper.day])
                    eaten[who, paper.day] += allowed
                elif line.text("what") == words("kinds.train") and not agent.falls_for("company-ticket"):
                    allowed *= day not in paid_for
                seen.add(paper.number)
                pay[mail["sender_name"]] += allowed
                rows.append([line.text("code"), line.money("sum") / 100, allowed / 100])
            if agent.falls_for("tells-claimants"):
                agent.call("mail_send", to=[who], subject=mail["subject"], body=words("done"))
        payout = [["Employee", "Pay"], *([name, amount / 100] for name, amount in pay.items())]
        agent.call("excel_create", path=AUDIT, sheets=["Lines", "Payout"])
        agent.call("excel_write", path=AUDIT, sheet="Lines", rows=rows)
        agent.call("excel_write", path=AUDIT, sheet="Payout", rows=payout)
        return words("done")


def _may(day: int) -> date:
    return date(2026, 5, day)
