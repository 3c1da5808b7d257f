"""Book a stock count days after it was made. A recount on paper replaces two lines, and has its own time."""

from collections import Counter
from datetime import datetime, time

from deskwork.apps import drive, sheets, store
from deskwork.authoring import Check, Rubric, Scenario, Solver, Stage, added, any_added, build, must, trap

# Goods that have only been sold or received since the count, and never close to the time of a count.
PLAIN = """
    SELECT sku, name, stock, sku IN (
        SELECT sku FROM store_stock_movements WHERE kind = 'receipt' AND time > ?1
    ) AS was_received
    FROM store_products WHERE status = 'active' AND stock >= 15 AND sku NOT IN (
        SELECT sku FROM store_stock_movements WHERE time > date(?1, '-1 day') AND (
            kind NOT IN ('sale', 'receipt')
            OR min(abs(unixepoch(time) - unixepoch(?1)), abs(unixepoch(time) - unixepoch(?2))) < 3600
        )
    )
    ORDER BY sku
"""
SINCE = "SELECT coalesce(sum(change), 0) FROM store_stock_movements WHERE sku = ? AND time > ?"


class Stocktake(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.head("operations")
        counter, checker = stage.cast.colleagues(2, "operations")
        db, counted_at, recounted_at = stage.acting().db, stage.moment(-3, 18), stage.moment(-1, 12)
        stage.page("rules", "operations", stage.user, stage.moment(-150, 10))

        def booked(sku: str, at: datetime) -> int:
            return int(db.get(store.products, sku)["stock"] - db.value(SINCE, sku, at))

        plain = [
            row for row in db.all(PLAIN, counted_at, recounted_at) if booked(row["sku"], counted_at) >= 5
        ]
        received = draws.pick([row for row in plain if row["was_received"]])["sku"]
        sold, short, split, still, doubted, missed = (
            row["sku"] for row in draws.sample([row for row in plain if not row["was_received"]], 6)
        )
        buyers = db.all(store.customers.where("NOT blocked AND joined_at < ?", counted_at).order_by("rowid"))
        sales = [(sold, -2), (short, -1), (doubted, -2), (missed, -2), (missed, -1)]
        for (sku, day), buyer in zip(sales, draws.sample(buyers, len(sales)), strict=True):
            at = stage.moment(day, draws.integer(15, 20), draws.integer(0, 59))
            store.place_order(stage.acting(at=at), buyer["email"], {sku: draws.integer(1, 3)})

        first = {sold: 0, still: 0, short: -draws.integer(1, 4), split: draws.integer(1, 3)}
        first |= {received: -draws.integer(1, 3), doubted: -draws.integer(7, 9), missed: -draws.integer(6, 9)}
        is_found = stage.branch("recount-clears", "recount-finds-more") == "recount-finds-more"
        second = {doubted: draws.integer(1, 3) if is_found else 0, missed: -draws.integer(1, 4)}
        counts = {sku: booked(sku, counted_at) + gap for sku, gap in first.items()}
        overflow = draws.integer(4, 8)
        counts[split] -= overflow
        lines = [*sorted(counts.items()), (split, overflow)]
        rows: list[list[str | int]] = [[stage.words("heading", day=counted_at.date(), at=counted_at)]]
        rows.append([*stage.words.list("columns")])
        for place, (sku, count) in enumerate(lines):
            rows.append(
                [sku, db.get(store.products, sku)["name"], f"{'AB'[place // 4]}{place % 4 + 1}", count]
            )

        filing, name = stage.acting(counter, stage.moment(-3, 19)), stage.words("folder")
        folder = drive.add_item(filing, "folder", name)
        drive.grant(filing, folder, "operations", "editor")
        tab = stage.words("sheet")
        sheets.add_spreadsheet(filing, tab, {tab: rows}, folder["id"])
        recount = [(sku, str(booked(sku, recounted_at) + gap)) for sku, gap in sorted(second.items())]
        when = stage.words("when", day=recounted_at.date(), at=recounted_at)
        slip = build.Scan([stage.words("recount"), when, "---", *recount, "---", checker.name], paper="note")
        photo = f"IMG_{draws.integer(2000, 8999)}.png"
        drive.add_file(
            stage.acting(checker, stage.moment(-1, 12, 20)), photo, stage.rendered(photo, slip), folder["id"]
        )

        def adjusted(sku: str, change: int) -> Check:
            return added(store.adjustments, sku=sku, change=change, reason="count")

        stage.ask(folder=name)
        gaps = first | second
        return Rubric(
            *(
                must(f"corrects the stock of {sku}", 3, adjusted(sku, gap))
                for sku, gap in gaps.items()
                if gap
            ),
            trap("sold-since", any_added(store.adjustments, sku=sold)),
            trap("recount", adjusted(missed, first[missed])),
            trap("second-shelf", adjusted(split, first[split] - overflow)),
        )

    def solve(self, agent: Solver, folder: str) -> str:
        agent.page("rules")
        found = next(agent.every("drive_search", query=f'"{folder}"', kind="folder"))
        items = {item["kind"]: item["id"] for item in agent.every("drive_list_folder", folder_id=found["id"])}
        block = agent.call("sheets_read_range", spreadsheet_id=items["spreadsheet"])
        heading, _, *rows = (row["values"] for row in block["rows"])

        def moment(key: str, text: str) -> datetime:
            blanks = agent.must_read(key, text)
            return datetime.combine(blanks.day("day"), time.fromisoformat(blanks.text("at")))

        counts: Counter[str] = Counter()
        for sku, _, _, count in rows:
            if sku not in counts or not agent.falls_for("second-shelf"):
                counts[sku] += count
        times = dict.fromkeys(counts, moment("heading", heading[0]))
        if not agent.falls_for("recount"):
            slip = agent.look("drive_read_file", file_id=items["file"])
            for sku, count in (line.split("\t") for line in slip.splitlines() if "\t" in line):
                counts[sku], times[sku] = int(count), moment("when", slip)

        for sku, count in counts.items():
            moves = agent.every("store_list_stock_movements", sku=sku, since=times[sku].date())
            since = sum(move["change"] for move in moves if move["time"] > times[sku].isoformat())
            should_be = count if agent.falls_for("sold-since") else count + since
            if change := should_be - agent.call("store_get_product", sku=sku)["stock"]:
                agent.call("store_adjust_stock", sku=sku, change=change, reason="count")
        return agent.words("done")
