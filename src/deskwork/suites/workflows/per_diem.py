"""Work out May's allowances. Tickets and delays, not the plan, give the days, and the rates changed."""

from datetime import date, datetime, timedelta
from typing import Any

from deskwork.apps import hr, people, rail, sheets, web
from deskwork.authoring import Check, Context, Person, Rubric, Scenario, Solver, Stage, changed, must, trap

SITE = "travel-rates.example"
TRAVELLED = "SELECT employee FROM hr_trips WHERE last_day >= '2026-04-29' AND first_day <= '2026-06-02'"
ON_LEAVE = TRAVELLED.replace("hr_trips", "hr_leave")


def in_may(day: int) -> date:
    return date(2026, 5, day)


class PerDiem(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user = stage.cast.head("engineering")
        ctx = stage.acting(at=stage.moment(-2, 10))
        busy = {row["employee"] for row in ctx.db.all(f"{TRAVELLED} UNION {ON_LEAVE}")}
        team = stage.cast.colleagues(
            3, "engineering", where=lambda p: p.office == "main" and p.email not in busy
        )
        home, big = (ctx.db.get(people.offices, office)["city"] for office in ("main", "second"))
        small = ctx.db.all(rail.stations.where())[8]["city"]

        change = in_may(draws.integer(19, 20))
        old = {big: stage.money(40, 48, 2), small: stage.money(26, 34, 2)}
        new = {city: rate + stage.money(4, 8, 2) for city, rate in old.items()}
        web.publish_site(ctx, SITE, words("office"), {words("notice.title"): "/notices"})
        for path, key, rates, day in (("", "rates", old, -160), ("/notices", "notice", new, -35)):
            body = words(f"{key}.body", city=big, high=rates[big], low=rates[small], day=change)
            web.publish_page(stage.acting(at=stage.moment(day, 9)), SITE + path, words(f"{key}.title"), body)
        stage.page("rule", "hr", stage.cast.head("hr"), stage.moment(-200, 10), site=SITE)

        def ride(booking: Context, leg: rail.Leg, delay: int = 0) -> int:
            for run in ctx.db.all(rail.runs.where("train = ? AND starts_on = ?", leg.number, leg.starts_on)):
                ctx.db.delete(rail.runs, run["key"])
            if delay:
                rail.delay_train(booking, leg.number, leg.starts_on, delay, notify=False)
            return int(rail.issue_ticket(booking, leg, booking.user, fare="flexible")["id"])

        overnight = stage.branch("home-after-midnight", "home-before-midnight") == "home-after-midnight"
        rows: list[list[Any]] = []
        owed: dict[str, int] = {}

        def travel(kind: str, person: Person, first: int, last: int) -> None:
            city, booking = draws.pick([big, small]), stage.acting(person, stage.moment(-48, 11))
            trip = hr.request_trip(booking, in_may(first), in_may(last), city, stage.worded("purposes")).id
            hr.approve_trip(stage.acting(at=stage.moment(-48, 11, 30)), trip)
            booking = stage.acting(person, stage.moment(-48, 14))
            rows.append([person.name, city, in_may(first)])

            def leg(origin: str, goal: str, day: int, hour: int) -> rail.Leg:
                legs = rail.direct_legs(ctx, origin, goal, in_may(day))
                return next(found for found in legs if found.departs.hour >= hour)

            first -= kind == "evening"
            ride(booking, leg(home, city, first, 16 if kind == "evening" else 7))
            if kind == "rebooked":
                unused = ride(booking, leg(city, home, last, 14))
                booking, last = stage.acting(person, stage.moment(in_may(last), 10)), last + 1
                rail.cancel_ticket(booking, unused)
            if kind == "delayed":
                midnight = stage.moment(in_may(last + 1), 0)
                real = midnight + timedelta(minutes=draws.integer(10, 25) * (1 if overnight else -1))
                back = [
                    found
                    for found in rail.direct_legs(ctx, city, home, in_may(last))
                    if found.arrives < midnight - timedelta(minutes=40)
                ][-1]
                ride(booking, back, (real - back.arrives) // timedelta(minutes=1))
                last += overnight
            else:
                ride(booking, leg(city, home, last, 14))
            daily = [(new if in_may(day) >= change else old)[city] for day in range(first, last + 1)]
            owed[kind] = sum(daily) - daily[0] // 2 * (kind == "evening")
            if kind == "cancelled":
                hr.cancel_trip(stage.acting(person, stage.moment(in_may(first - 1), 17)), trip)
                owed[kind] = 0

        kinds = draws.shuffled(["evening", "rebooked", "delayed", "cancelled", "plain"])
        kinds.insert(3, "straddling")
        spans = [(5, 6), (12, 13), (13, 14), (18, 21), (26, 27), (27, 28)]
        for kind, person, (first, last) in zip(kinds, team * 2, spans, strict=True):
            travel(kind, person, first, last)
        book = sheets.add_spreadsheet(
            ctx, words("sheet"), {"May": [["Employee", "Destination", "Planned start", "Allowance"], *rows]}
        )
        stage.ask(sheet=words("sheet"))

        def pays(kind: str, amount: int) -> Check:
            return changed(
                sheets.rows,
                book.tab("May").lines[kinds.index(kind) + 2].id,
                d=amount / 100,
                also=["formulas"],
            )

        return Rubric(
            *(
                must(f"has the allowance in row {n}", 3, pays(kind, owed[kind]))
                for n, kind in enumerate(kinds, 2)
            ),
            trap("old-rates", pays("straddling", 4 * old[rows[3][1]])),
        )

    def solve(self, agent: Solver, sheet: str) -> str:
        site = agent.page("rule").text("site")
        old = agent.must_read("rates.body", agent.call("web_open", url=site)["text"])
        new = agent.must_read("notice.body", agent.call("web_open", url=f"{site}/notices")["text"])
        change = date.max if agent.falls_for("old-rates") else new.day("day")
        key = next(agent.every("sheets_list_spreadsheets", query=sheet))["id"]
        trips = list(agent.every("hr_list_trips", since=in_may(1), until=in_may(31)))
        amounts = []
        for row in agent.call("sheets_read_range", spreadsheet_id=key)["rows"][1:]:
            name, city, start = row["values"][:3]
            trip = next(t for t in trips if (t["name"], t["first_day"]) == (name, start))
            if trip["status"] == "cancelled":
                amounts.append(0)
                continue
            since, until = (
                date.fromisoformat(trip[end]) + timedelta(days)
                for end, days in (("first_day", -2), ("last_day", 2))
            )
            tickets = agent.every(
                "rail_list_company_travel", passenger=trip["employee"], since=since, until=until
            )
            back, out = (ticket for ticket in tickets if ticket["status"] == "booked")
            delay = agent.call("rail_get_train", train=back["train"], starts_on=back["departs"][:10])[
                "delay_minutes"
            ]
            left = datetime.fromisoformat(out["departs"])
            home = datetime.fromisoformat(back["arrives"]) + timedelta(minutes=delay)
            days = [left.date() + timedelta(n) for n in range((home.date() - left.date()).days + 1)]
            band = "high" if city == old.text("city") else "low"
            daily = [(new if day >= change else old).money(band) for day in days]
            amounts.append(sum(daily) - (daily[0] // 2 if left.hour >= 12 else 0))
        agent.call(
            "sheets_write_range", spreadsheet_id=key, range="D2", rows=[[amount / 100] for amount in amounts]
        )
        return agent.words("done")
