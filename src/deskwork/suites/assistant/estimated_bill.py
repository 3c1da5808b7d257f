"""Hold an estimated bill against photos of two meters, whose registers are named only by their hours."""

import json
from collections.abc import Iterator

from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, build, money, must, trap

BILL, RED, VAT = "bill.png", "B3261E", 20
HOURS = {"day": "07:00–23:00", "night": "23:00–07:00"}


def meter(stage: Stage, serial: str, readings: dict[str, int]) -> Iterator[build.Shape]:
    yield build.Shape("", (0, 0, 960, 540), kind="text", fill="B9B4AB")
    yield build.Shape("", (150, 30, 660, 480), fill="F1F3F5")
    yield build.Shape(
        build.Run(stage.words("serial", serial=serial), size=24), (220, 60, 520, 50), kind="text"
    )
    for row, (tariff, reading) in enumerate(readings.items()):
        top, name = 135 + 165 * row, f"T{row + 1}   {HOURS[tariff]}"
        yield build.Shape(build.Run(name, size=22), (220, top, 520, 40), kind="text")
        for place, digit in enumerate(f"{reading:05}{stage.draws.integer(1, 4)}"):
            box, fill = (228 + 70 * place, top + 45, 64, 84), RED if place == 5 else "222222"
            yield build.Shape(build.Run(digit, size=48, bold=True), box, kind="rectangle", fill=fill)
        yield build.Shape(build.Run(stage.words("unit"), size=22), (655, top + 65, 110, 44), kind="text")


class EstimatedBill(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws, words = stage.cast.colleague(), stage.draws, stage.words
        order = (
            ["day", "night"] if stage.branch("day-first", "night-first") == "day-first" else ["night", "day"]
        )
        rates = {"day": stage.money(0.12, 0.18, 0.01), "night": stage.money(0.04, 0.07, 0.01)}
        # Readings in fives make the tax come out exact, however it is rounded.
        before = {"day": draws.integer(14300, 14500, 5), "night": draws.integer(14000, 14200, 5)}
        guessed = {tariff: before[tariff] + draws.integer(700, 900, 5) for tariff in HOURS}
        ours = {"day": guessed["day"] - draws.integer(210, 320, 5)}
        ours["night"] = guessed["night"] + draws.integer(30, 70, 5)
        ours["night"] -= 5 * (ours["night"] == ours["day"])
        next_door = {tariff: ours[tariff] - draws.integer(90, 140, 5) for tariff in HOURS}
        stem, (first, second) = draws.integer(4100, 4900), draws.sample(range(1, 10), 2)
        serial, other = f"M{stem}{first}{second}", f"M{stem}{second}{first}"
        for place, (number, readings) in enumerate(draws.shuffled([(serial, ours), (other, next_door)]), 1):
            face = meter(stage, number, {tariff: readings[tariff] for tariff in order})
            stage.file(f"photos/meter_{place}.png", build.Sketch(list(face)))

        def priced(key: str, amount: int) -> tuple[str, str]:
            return words(key, percent=VAT), words("sum", amount=amount)

        lines: list[str | tuple[str, str]] = [words("heading"), words("serial", serial=serial), "---"]
        net = standing = stage.money(20, 30, 1)
        for tariff, hours in HOURS.items():
            charge = (guessed[tariff] - before[tariff]) * rates[tariff]
            net += charge
            lines += [f"{words(tariff)} {hours}", (words("before"), str(before[tariff]))]
            lines += [(words("guessed"), str(guessed[tariff])), priced("rate", rates[tariff])]
            lines += [priced("charge", charge), "---"]
        tax = net * VAT // 100
        lines += [priced("standing", standing), priced("vat", tax), priced("total", net + tax), "---"]
        stage.file(BILL, build.Scan([*lines, words("small_print")], seed=draws.integer(0, 999)))
        stage.ask()

        def excess(readings: dict[str, int], percent: int = VAT) -> object:
            return money(
                abs(sum((guessed[t] - readings[t]) * rates[t] for t in HOURS)) * (100 + percent) // 100
            )

        wrong = {"other-meter": excess(next_door), "without-tax": excess(ours, 0)}
        if order[0] == "night":
            wrong["first-is-day"] = excess({"day": ours["night"], "night": ours["day"]})
        right = answering(excess(ours), rivals=[wrong["other-meter"]])
        return Rubric(
            must("gives the overcharge", 5, answer(right)),
            *(trap(name, answer(answering(amount))) for name, amount in wrong.items()),
        )

    def solve(self, agent: Solver) -> str:
        bill = agent.look("files_read", path=BILL).splitlines()
        serial = agent.must_read("serial", *bill).text("serial")
        photos = (
            agent.look("files_read", path=f["path"]) for f in agent.every("files_list", folder="photos")
        )
        photo = next(seen for seen in photos if (serial in seen) != agent.falls_for("other-meter"))
        shapes = json.loads(photo)["shapes"]
        digits = "".join(s["text"] for s in shapes if s["kind"] == "rectangle" and s["fill"] != RED)
        periods = [shape["text"].split()[-1] for shape in shapes if "–" in shape["text"]]
        if agent.falls_for("first-is-day"):
            periods.sort()
        excess = 0
        for hours, reading in zip(periods, (digits[:5], digits[5:]), strict=True):
            start = next(place for place, line in enumerate(bill) if line.endswith(hours))
            guessed, rate = (line.split("\t")[1] for line in bill[start + 2 : start + 4])
            excess += (int(guessed) - int(reading)) * agent.must_read("sum", rate).money("amount")
        tax = agent.must_read("vat", *(line.split("\t")[0] for line in bill))
        percent = 0 if agent.falls_for("without-tax") else int(tax.number("percent"))
        return agent.words("done", amount=abs(excess) * (100 + percent) // 100)
