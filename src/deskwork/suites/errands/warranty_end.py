"""When a warranty ends. Only a photographed receipt says which serial number the mails mean."""

from datetime import date, timedelta

from deskwork.apps import drive
from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, build, must, trap

OFFERED_MONTHS = 24


class WarrantyEnd(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague()
        seller = stage.cast.firm(words("seller"), "care@hearthline.example")
        things = draws.sample(words.list("appliances"), 3)
        branch = stage.branch("replaced", "repaired")
        events = [branch, "repaired" if branch == "replaced" else "replaced", None]
        serials = [f"SN{number}" for number in draws.sample(range(410_000, 419_999, 37), 3)]
        photos, extensions = draws.sample(range(2000, 2900), 3), draws.shuffled([6, 12, 18])
        folder = drive.add_item(
            stage.acting(at=stage.moment(date(2025, 1, 20), 20)), "folder", words("folder")
        )

        covers = []
        for thing, event, serial, photo, extra in zip(
            things, events, serials, photos, extensions, strict=True
        ):
            # Early in the month, so that adding days and adding months can be done in either order.
            bought = date(2025, draws.integer(2, 9), draws.integer(3, 12))
            months, price = draws.pick([18, 24, 30, 36]), stage.money(240, 620, 10)
            lines: list[str | tuple[str, str]] = [
                seller.name, words("bought", day=bought), "---", (thing, words("price", sum=price)),
                words("serial", serial=serial), words("cover", months=months), "---", words("keep"),
            ]  # fmt: skip
            name, scan = f"IMG_{photo}.png", build.Scan(lines, seed=photo)
            drive.add_file(
                stage.acting(at=stage.moment(bought, 20)), name, stage.rendered(name, scan), folder["id"]
            )
            extended, terms = (
                stage.moment(bought + timedelta(draws.integer(9, 25)), 11),
                {"terms.txt": words("terms")},
            )
            stage.mail("extended", seller, extended, attach=terms, serial=serial, months=extra)
            offered = stage.moment(-draws.integer(45, 60), 10)
            stage.mail("offer", seller, offered, serial=serial, months=OFFERED_MONTHS)
            served, days = date(2026, draws.integer(1, 3), draws.integer(15, 24)), draws.integer(6, 14)
            if event:
                stage.mail(
                    event,
                    seller,
                    stage.moment(served + timedelta(2), 15),
                    serial=serial,
                    day=served,
                    days=days,
                )
            covers.append(
                (bought, served if event == "replaced" else bought + timedelta(days), months, extra)
            )

        def after(start: date, months: int) -> date:
            years, month = divmod(start.month - 1 + months, 12)
            return start.replace(year=start.year + years, month=month + 1)

        bought, start, months, extra = covers[0]
        careless = {
            "no-extension": after(start, months),
            "only-an-offer": after(start, months + extra + OFFERED_MONTHS),
            "as-bought": after(bought, months + extra),
        }
        stage.ask(appliance=things[0])
        last_day = answering(after(start, months + extra), rivals=list(careless.values()))
        return Rubric(
            must("gives the last day of cover", 5, answer(last_day)),
            *(trap(name, answer(answering(day))) for name, day in careless.items()),
        )

    def solve(self, agent: Solver, appliance: str) -> str:
        folder = next(agent.every("drive_search", query=agent.words("folder"), kind="folder"))
        photos = agent.every("drive_list_folder", folder_id=folder["id"])
        receipt = next(
            t for p in photos if appliance in (t := agent.look("drive_read_file", file_id=p["id"]))
        )
        start = agent.must_read("bought", receipt).day("day")
        months, days = int(agent.must_read("cover", receipt).number("months")), 0
        extensions = [] if agent.falls_for("no-extension") else ["extended.body"]
        extensions += ["offer.body"] if agent.falls_for("only-an-offer") else []
        for mail in agent.mails(query=agent.must_read("serial", receipt).text("serial")):
            for attachment in mail["attachments"]:
                agent.must_read(
                    "terms", agent.call("mail_read_attachment", mail_id=mail["id"], name=attachment["name"])
                )
            kind, said = agent.which(
                mail["body"], "extended.body", "offer.body", "replaced.body", "repaired.body"
            )
            if kind in extensions:
                months += int(said.number("months"))
            elif kind == "replaced.body" and not agent.falls_for("as-bought"):
                start = said.day("day")
            elif kind == "repaired.body" and not agent.falls_for("as-bought"):
                days = int(said.number("days"))
        count = start.year * 12 + start.month - 1 + months
        return agent.words("answer", day=date(count // 12, count % 12 + 1, start.day) + timedelta(days))
