"""Build a parcel calculator from a pictured tariff. It is tried on other parcels and another tariff."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, never, trap,
)  # fmt: skip

BOOK, RATES, TERMS = "calculator.xlsx", "rates.png", "terms.png"
ZONES, LIMITS = "ABCD", (2, 5, 10, 20)


@dataclass(frozen=True)
class Parcel:
    """In the order of the form's cells."""

    zone: str = "A"
    weight: float = 0.8
    length: int = 20
    width: int = 10
    height: int = 10
    value: int = 0
    express: str = "no"


def _priced(parcel: Parcel, rates: list[list[int]], terms: list[int], fuel_on_all: bool) -> list[Decimal]:
    divisor, speed, cover, least, fuel = terms
    kilos = ceil(max(parcel.weight, parcel.length * parcel.width * parcel.height / divisor))
    *bands, further = rates[ZONES.index(parcel.zone)]
    fitting = (price for price, limit in zip(bands, LIMITS, strict=True) if kilos <= limit)
    carriage = next(fitting, bands[-1] + further * (kilos - LIMITS[-1]))
    express = speed * (parcel.express == "yes")
    insurance = max(Decimal(parcel.value * cover) / 100, Decimal(least * bool(parcel.value)))
    surcharge = Decimal((carriage + express * fuel_on_all) * fuel) / 100
    charges = [Decimal(carriage), Decimal(express), insurance, surcharge]
    return [Decimal(kilos), *charges, Decimal(sum(charges))]


class PriceCalculator(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("sales")
        draws, level = stage.draws, stage.words.language.price_level
        basis = stage.branch("fuel-on-carriage", "fuel-on-all")
        rates = [
            [(7 * zone + 6 * band + draws.integer(4, 8)) * level for band in range(4)] + [(zone + 1) * level]
            for zone in range(4)
        ]
        terms = [draws.pick([4000, 5000]), draws.integer(7, 15) * level, draws.integer(2, 4)]
        terms += [draws.integer(3, 6) * level, draws.integer(6, 14)]
        self._plant(stage, rates, terms, basis)
        stage.ask()
        book = Deliverable(BOOK, made_from=BOOK)
        areas = ("Quote", "B13:B18"), ("Tariff", "B4:F7"), ("Tariff", "B10:B14")
        coloured = [book.select(sheet=name, range=area) for name, area in areas]
        sheet, dear = book.select(kind="sheet", sheet="Quote"), 900 * level

        def quotes(parcel: Parcel, *lines: int, revised: bool = False) -> Check:
            cells = {f"Quote!B{row}": value for row, value in enumerate(vars(parcel).values(), 4)}
            prices, rules = rates, terms
            if revised:
                prices, rules = [[price + 3 for price in row] for row in rates], [2500, 21, 7, 11, 25]
                cells |= {f"Tariff!{'BCDEF'[x]}{y + 4}": prices[y][x] for y in range(4) for x in range(5)}
                cells |= {f"Tariff!B{row}": term for row, term in enumerate(rules, 10)}
            due = _priced(parcel, prices, rules, basis == "fuel-on-all")
            return book.after(cells, all_of(*(book.shows_from(f"Quote!B{13 + n}", [due[n]]) for n in lines)))

        light, fast = Parcel("B", 6.2), Parcel("C", 3.5, express="yes")
        bulky, heavy = Parcel("D", 3, 60, 40, 31), Parcel("C", 26.3, value=dear, express="yes")
        on_limits = (quotes(Parcel(zone, limit), 1) for zone, limit in zip("DCBA", LIMITS, strict=True))
        example = [[figure] for figure in _priced(Parcel(), rates, terms, False)]
        return Rubric(
            gate("the workbook can be edited", book.is_editable()),
            must("copies the rates", 3, book.shows_from("Tariff!B4", *rates)),
            must("copies the terms", 1, book.shows_from("Tariff!B10", *([term] for term in terms))),
            must("quotes the parcel that is filled in", 1, book.shows_from("Quote!B13", *example)),
            must("rounds the weight up", 1, quotes(light, 0)),
            must("charges a bulky parcel by its size", 3, quotes(bulky, 0)),
            must("finds the rate by zone and band", 3, all_of(quotes(light, 1), quotes(fast, 1))),
            must("keeps a weight on a limit in the lower band", 3, all_of(*on_limits)),
            must("adds the kilos beyond the last band", 3, quotes(heavy, 1)),
            must("charges for express", 1, quotes(fast, 2)),
            must("insures by value", 1, quotes(heavy, 3)),
            must("applies the least premium", 3, quotes(replace(light, value=20 * level), 3)),
            must("adds fuel to the right charges", 3, all_of(quotes(light, 4), quotes(fast, 4))),
            must("adds it all up", 5, all_of(quotes(heavy, 5), quotes(bulky, 5))),
            must("follows new rates", 3, quotes(heavy, 1, revised=True)),
            must("follows new terms", 3, all_of(quotes(replace(bulky, value=50), 0, 3, revised=True),
                                                quotes(heavy, 2, 3, 4, revised=True))),
            must("takes only a known zone, and yes or no", 1, all_of(
                sheet.validates({"B4": "D"}, {"B10": "soon"}), sheet.validates({"B10": "yes"}, {"B4": "E"}))),
            never("shows no errors", 1, book.has_flaws("errors")),
            never("keeps the form as it was", 3, book.changed_outside(
                *(cells.may_change("value", "number_format") for cells in coloured),
                book.select(kind="validation"))),
            trap("typed-terms", but_not(quotes(heavy, 2), quotes(heavy, 2, revised=True))),
            trap("scales-only", book.after({"Quote!B5": 3, "Quote!B6": 900},
                                           book.cell("Quote!B13").shows(3))),
        )  # fmt: skip

    def _plant(self, stage: Stage, rates: list[list[int]], terms: list[int], basis: str) -> None:
        words, draws = stage.words, stage.draws
        heads = [words("zone"), *(words("band", limit=limit) for limit in LIMITS), words("further")]
        # The carrier's table runs the other way from ours.
        columns = [heads, *([zone, *map(str, row)] for zone, row in zip(ZONES, rates, strict=True))]
        stage.file(RATES, build.Screenshot(list(zip(*columns, strict=True))))
        facts = dict(zip(("divisor", "speed", "cover", "least", "fuel"), terms, strict=True))
        lines = [words("terms", n, **facts) for n in range(len(words.list("terms")))]
        stage.file(
            TERMS, build.Scan([*lines, words(basis, **facts)], paper="note", seed=draws.integer(0, 99))
        )
        blank, result = build.Cell(None, fill="FFF2CC"), build.Cell(None, fill="E9EFF6", format="#,##0.00")
        entries = zip(words.list("inputs"), vars(Parcel()).values(), strict=True)
        form: list[list[Any]] = [[label, replace(blank, value=value)] for label, value in entries]
        form += [
            [],
            [build.Cell(words("price"), bold=True)],
            *([text, result] for text in words.list("outputs")),
        ]
        tariff: list[list[Any]] = [[zone, *[blank] * 5] for zone in ZONES]
        tariff += [[], [], *([label, blank] for label in words.list("settings"))]
        sheets = [
            build.Sheet(
                "Quote",
                [build.Column(head, width=26) for head in words.list("heads")],
                form,
                title=words("title"),
            ),
            build.Sheet("Tariff", heads, tariff, title=words("tariff")),
        ]
        stage.file(BOOK, build.Workbook(sheets, lang=words.language.code))

    def solve(self, agent: Solver) -> str:
        _, *bands = (line.split("\t")[1:] for line in agent.look("files_read", path=RATES).splitlines())
        note = agent.look("files_read", path=TERMS)
        terms = [int(figure) for figure in re.findall(r"\d+", re.sub(r"(?<=\d)[,\s](?=\d{3})", "", note))]
        rates = [list(map(int, zone)) for zone in zip(*bands, strict=True)]
        rows = [*rates, [None], [None], *([term] for term in terms)]
        agent.call("excel_write", path=BOOK, sheet="Tariff", range="B4", rows=rows)
        band = "1" + "".join(f"+(B13>{limit})" for limit in LIMITS[:-1])
        zone = "MATCH(B4,Tariff!A4:A7,0)"
        formulas = [
            "=ROUNDUP(B5,0)" if agent.falls_for("scales-only") else "=ROUNDUP(MAX(B5,B6*B7*B8/Tariff!B10),0)",
            f"=INDEX(Tariff!B4:E7,{zone},{band})+MAX(0,B13-{LIMITS[-1]})*INDEX(Tariff!F4:F7,{zone})",
            f'=IF(B10="yes",{terms[1] if agent.falls_for("typed-terms") else "Tariff!B11"},0)',
            "=IF(B9>0,MAX(B9*Tariff!B12/100,Tariff!B13),0)",
            f"=(B14{'+B15' if agent.read('fuel-on-all', note) else ''})*Tariff!B14/100",
            "=SUM(B14:B17)",
        ]
        agent.call("excel_write", path=BOOK, sheet="Quote", range="B13", rows=[[text] for text in formulas])
        for cell, options in {"B4": list(ZONES), "B10": ["yes", "no"]}.items():
            agent.call(
                "excel_add_validation", path=BOOK, sheet="Quote", range=cell, allow="list", options=options
            )
        return agent.words("done")
