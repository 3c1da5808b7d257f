"""Repair a forecast. Slips show in one cell, or only against the notes, or only on other inputs."""

from dataclasses import replace
from math import ceil, fsum
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Programs, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, never,
    rounded, trap,
)  # fmt: skip
from deskwork.props.sheet_dumps import sheets_of

BOOK, COLUMNS = "forecast.xlsx", "BCDEFGHIJKLMN"
# Each line's formula and, for some, a wrong one that looks right all along its row.
LINES = {key: rest for key, *rest in map(str.split, Programs(__file__)("lines").splitlines())}
ROWS = {key: row for row, key in enumerate(LINES, 3)}
# The range of each input. Shares are in thousandths.
COUNTS = {"start": (1800, 2200), "rise_from": (4, 9), "bulk": (2300, 2500), "load": (210, 290)}
SUMS = {"price": (24, 28), "beans": (7, 9), "post": (2, 3), "wage": (900, 1100), "advert": (8, 14),
        "rent": (2000, 3000), "bank": (9000, 15000)}  # fmt: skip
SHARES = {"growth": (85, 110), "churn": (25, 40), "rise": (40, 80), "welcome": (200, 400),
          "rebate": (60, 120), "fee": (15, 29), "tax": (190, 250), "prompt": (600, 800)}  # fmt: skip
INPUTS = {key: f"Inputs!$B${row}" for row, key in enumerate(COUNTS | SUMS | SHARES, 2)}
Figures = dict[str, list[float]]


def _formula(text: str, month: int) -> str:
    cells = {key: f"{COLUMNS[month]}{row}" for key, row in ROWS.items()}
    before = {key: f"{COLUMNS[month - 1]}{row}" for key, row in ROWS.items()}
    return "=" + text.format(month=f"{COLUMNS[month]}$2", last=before, i=INPUTS, **cells)


def _forecast(i: dict[str, float], agreed: dict[tuple[str, int], int], fee_on_gross: bool) -> Figures:
    months: list[dict[str, float]] = [{"closing": i["start"], "revenue": 0, "cash": i["bank"]}]
    for month in range(1, 13):
        last = months[-1]
        joined, left = last["closing"] * i["growth"], last["closing"] * i["churn"]
        boxes, price = last["closing"] + joined, i["price"] * (1 + i["rise"] * (month >= i["rise_from"]))
        gross, offer, packers = boxes * price, joined * price * i["welcome"], ceil(boxes / i["load"])
        revenue = gross - offer
        costs = {
            "beans": i["beans"] * (min(boxes, i["bulk"]) + max(0, boxes - i["bulk"]) * (1 - i["rebate"])),
            "post": boxes * i["post"], "wages": packers * i["wage"], "adverts": joined * i["advert"],
            "fees": i["fee"] * (gross if fee_on_gross else revenue), "rent": i["rent"],
        }  # fmt: skip
        costs |= {key: amount for (key, when), amount in agreed.items() if when == month}
        spent, receipts = fsum(costs.values()), last["revenue"] + (revenue - last["revenue"]) * i["prompt"]
        tax = max(0, revenue - spent) * i["tax"]
        months.append(costs | {
            "opening": last["closing"], "joined": joined, "left": left, "closing": boxes - left,
            "boxes": boxes, "packers": packers, "price": price, "gross": gross, "offer": offer, "tax": tax,
            "revenue": revenue, "costs": spent, "profit": revenue - spent, "receipts": receipts,
            "cash": last["cash"] + receipts - spent - tax,
        })  # fmt: skip
    return {key: [month[key] for month in months[1:]] for key in LINES}


class BrokenModel(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        draws, level = stage.draws, stage.words.language.price_level
        stands = stage.branch("rent", "adverts")
        fee_on_gross = draws.chance(0.5)
        inputs: dict[str, float] = {key: draws.integer(*span) for key, span in COUNTS.items()}
        inputs |= {key: draws.integer(*span) * level for key, span in SUMS.items()}
        inputs |= {key: draws.integer(*span) / 1000 for key, span in SHARES.items()}
        typed = {
            (key, draws.integer(3, 11)): draws.integer(35, 49) * 100 * level for key in ("rent", "adverts")
        }
        agreed = {place: amount for place, amount in typed.items() if place[0] == stands}
        truth = _forecast(inputs, agreed, fee_on_gross)
        # Every input moves. Then all months are at a loss, at the new price, and below every threshold.
        moved = {key: round(value * 1.13, 4) for key, value in inputs.items()}
        moved["rise_from"] = inputs["rise_from"] + 2
        trials = [moved, moved | {"rise_from": 0, "wage": 400_000 * level, "bulk": 20_000, "load": 30_000}]

        misread = [*draws.sample(["left", "boxes", "packers", "price", "offer"], 4), "beans", "tax", "fees"]
        texts = {
            key: forms[(key in misread) != (key == "fees" and fee_on_gross)] for key, forms in LINES.items()
        }
        cells: dict[str, list[Any]] = {
            k: [_formula(text, m) for m in range(1, 13)] for k, text in texts.items()
        }
        slips = ["joined", "post", "wages", "gross", "costs", "receipts", "cash"]
        at = {key: draws.integer(2, 10) for key in slips}
        for month in range(at["post"], 12):
            cells["post"][month] = cells["post"][month].replace(INPUTS["post"], str(inputs["post"]))
        cells["joined"][at["joined"]] = truth["joined"][at["joined"]]
        cells["gross"][at["gross"]] = round(truth["gross"][at["gross"]] * 0.97)
        cells["wages"][at["wages"]] = cells["wages"][at["wages"]].replace(INPUTS["wage"], INPUTS["rent"])
        cells["costs"][at["costs"] :] = [
            _formula("SUM({beans}:{fees})", m + 1) for m in range(at["costs"], 12)
        ]
        cells["receipts"][at["receipts"] :] = [
            _formula(texts["receipts"].replace("{last[revenue]}", f"$C${ROWS['revenue']}"), m + 1)
            for m in range(at["receipts"], 12)
        ]
        cells["cash"][at["cash"]] += f"+{draws.integer(2, 9) * 50 * level}"
        for (key, month), amount in typed.items():
            cells[key][month - 1] = amount
        _plant(stage, inputs, cells, _log(stage, typed, stands, fee_on_gross))
        stage.ask()

        book = Deliverable(BOOK, made_from=BOOK)

        def shows(key: str, figures: Figures) -> Check:
            values = [rounded(float(f"{value:.12g}"), 2) for value in figures[key]]  # As a cell is read.
            return book.shows_from(f"Model!C{ROWS[key]}", values)

        def follows(key: str, trial: dict[str, float], alone: bool = False) -> Check:
            tried = _forecast(trial, agreed, fee_on_gross)
            given = {INPUTS[name]: value for name, value in trial.items()}
            for other in (line for line in LINES if alone and line != key):
                given |= {f"Model!{COLUMNS[m]}{ROWS[other]}": v for m, v in enumerate(tried[other], 1)}
            return book.after(given, shows(key, tried))

        def is_repaired(key: str) -> Check:
            """A line that may only inherit a fault is tried again, with the other lines set right."""
            whole, alone = (all_of(*(follows(key, t, apart) for t in trials)) for apart in (False, True))
            return replace(whole, test=lambda work: met if (met := whole(work)).ok else alone(work))

        lapsed = next(key for key, _ in typed if key != stands)
        faulty = [*misread, *slips, lapsed]
        rows = (book.select(sheet="Model", range=f"C{ROWS[key]}:N{ROWS[key]}") for key in faulty)
        kept = book.select(sheet="Model", range=f"C{ROWS[stands]}:N{ROWS[stands]}")
        return Rubric(
            gate("the workbook can be edited", book.is_editable()),
            *(must(f"makes the line of {key} follow its rule", 3, is_repaired(key)) for key in misread),
            *(must(f"mends the slip in the line of {key}", 1, is_repaired(key)) for key in slips),
            must("takes out the figure whose approval lapsed", 3, is_repaired(lapsed)),
            must("forecasts profit and cash", 5, all_of(shows("profit", truth), shows("cash", truth))),
            must("is right on other inputs too", 5, all_of(*(follows("cash", t) for t in trials))),
            never("keeps the approved figure", 3, kept.is_changed()),
            never("leaves the rest alone", 3,
                  book.changed_outside(kept, *(r.may_change("value") for r in rows))),
            trap("wipes-approval", kept.is_changed()),
            trap("odd-cells-only", but_not(is_repaired("cash"), is_repaired("tax"))),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        log = "\n".join(entry for _, entry in sheets_of(agent, BOOK)[-1])
        keep = [
            (key, int(agent.must_read(f"log.{key}", log).number("month")))
            for key in ("rent", "adverts")
            if agent.words(f"log.{key}_off") not in log and not agent.falls_for("wipes-approval")
        ]
        other = {"fees"} if agent.words("log.fee_new") in log else set()
        skipped = {key for key, forms in LINES.items() if forms[1:] and agent.falls_for("odd-cells-only")}
        rows = [
            [
                None if key in skipped or (key, m) in keep else _formula(forms[key in other], m)
                for m in range(1, 13)
            ]
            for key, forms in LINES.items()
        ]
        agent.call("excel_write", path=BOOK, sheet="Model", range="C3", rows=rows)
        return agent.words("done")


def _log(stage: Stage, typed: dict[tuple[str, int], int], stands: str, fee_on_gross: bool) -> list[str]:
    words, shuffled = stage.words, stage.draws.shuffled
    early = [words(f"log.{key}", month=month, amount=100 * amount) for (key, month), amount in typed.items()]
    late = [words(f"log.{key}_{'on' if key == stands else 'off'}") for key, _ in typed]
    late.append(words("log.fee_new" if fee_on_gross else "log.fee_old"))
    chatter = words.list("log.chatter")
    return [*shuffled([*early, words("log.fee_asked"), *chatter[:4]]), *shuffled([*late, *chatter[4:]])]


def _plant(stage: Stage, inputs: dict[str, float], cells: dict[str, list[Any]], log: list[str]) -> None:
    words = stage.words
    labels, notes = zip(*(line.split("|") for line in words.list("lines")), strict=True)
    opening: dict[str, Any] = {"closing": f"={INPUTS['start']}", "revenue": 0, "cash": f"={INPUTS['bank']}"}
    model: list[list[Any]] = [[words("month"), *range(13)]]
    for label, (key, row) in zip(labels, cells.items(), strict=True):
        values = (build.Formula(v) if isinstance(v, str) else v for v in (opening.get(key), *row))
        look = "#,##0.00" if key == "price" else "#,##0"
        model.append([label, *(build.Cell(v, format=look, bold=key in (*opening, "profit")) for v in values)])
    given = [build.Cell(value, format="0.0%" if key in SHARES else "#,##0") for key, value in inputs.items()]
    line, note, day, entry, name, value = words.list("heads")
    dated: list[Any] = [[stage.day(3 * (n - len(log))), text] for n, text in enumerate(log)]
    sheets = [
        build.Sheet("Model", [line, words("before"), *(words("nth", n=n) for n in range(1, 13))], model),
        build.Sheet("Inputs", [name, value], list(zip(words.list("inputs"), given, strict=True))),
        build.Sheet("Notes", [line, build.Column(note, width=130)], list(zip(labels, notes, strict=True))),
        build.Sheet("Log", [day, build.Column(entry, width=150)], dated),
    ]
    stage.file(BOOK, build.Workbook(sheets, lang=words.language.code))
