"""Reprice a catalogue in place from a photographed note. No two of its tables are laid out alike."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_of, build, gate, money, must, never, trap,
    worded,
)  # fmt: skip

CATALOGUE, NOTE = "catalogue.docx", "price-note.png"
# After the code and the name: 0 is the retail price, 1 the wholesale price and 2 the pack.
LAYOUTS = [(0, 1, 2), (1, 0, 2), (2, 1, 0), (2, 0, 1), (1, 2, 0), (0, 2, 1)]
ROWS = 12


class RepriceCatalogue(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("sales")
        words, draws, level = stage.words, stage.draws, stage.words.language.price_level
        cut = 25 if stage.branch("end-of-line-held", "end-of-line-cut") == "end-of-line-cut" else 0
        rises = draws.shuffled([0, -draws.integer(3, 6), *draws.sample([3, 4, 6, 7, 8, 9, 11, 12, 13], 7)])
        layouts, names = draws.shuffled(LAYOUTS + LAYOUTS[:3]), words.list("ranges")
        agreed = draws.sample([n for n, rise in enumerate(rises) if rise], 2)
        old_day, day = (words("valid", day=stage.day(n)) for n in (-160, draws.integer(21, 50)))
        blocks: list[build.Block] = [build.Title(words("title"), old_day, cover=True)]
        note: list[Any] = [words("note.title"), day]
        note += [f"{names[n]}: " + (f"{r:+}%" if r else words("note.same")) for n, r in enumerate(rises)]
        book, rules, allowed = Deliverable(CATALOGUE, made_from=CATALOGUE), [], list[Any]()
        parts: dict[str, list[Any]] = defaultdict(list)
        for n, (name, rise, layout) in enumerate(zip(names, rises, layouts, strict=True)):
            old = [_drawn(stage, *((300, 900) if row < 3 else (1800, 9000)), rise) for row in range(ROWS)]
            new = [_rounded_up(price, rise, 10 * level) if rise else price for price in old]
            ending, fixed, pick = draws.sample(range(3, ROWS), 3)
            table = book.select(kind="table", section=name)
            column, trade = ("CDE"[layout.index(part)] for part in (0, 1))
            cells = table.select(range=f"{column}2:{column}{ROWS + 1}")
            special = {ending: "ending"} | ({fixed: "fixed"} if n in agreed else {})
            new[ending] = _rounded_up(old[ending], -cut, 10 * level) if cut and rise else old[ending]
            if n in agreed:
                new[fixed] = (old[fixed] // (100 * level) + 4) * 100 * level - 5 * level
                note.append(words("note.fixed", code=_code(n, fixed), price=_sum(stage, new[fixed])))
            blocks += _range(stage, n, layout, old, ending, pick)
            if not rise:
                allowed.append(held := book.select(section=name))
                continue
            allowed += [cells.may_change("text"), table.select(range=f"{trade}2:{trade}{ROWS + 1}")]
            parts["trade"].append(allowed[-1])
            for row, key in special.items():
                cell = table.select(range=f"{column}{row + 2}")
                parts[key].append(cell.reads(money(new[row])) if cut or key == "fixed" else cell)
                cells = cells.without(cell)
            prices = (money(price) for row, price in enumerate(new) if row not in special)
            rules.append(must(f"reprices range {n + 1}, by {rise}%", 3, cells.reads(*prices)))
            for key, row in (("from", old.index(min(old))), ("pick", pick)):
                before, after = _sentence(stage, key, n, row, old[row])
                opening = before.partition(_sum(stage, old[row] * 3 // 5))[0]  # Sums may be respelt.
                line = book.select(role="body", text=opening, section=name)
                parts[key].append(line.reads(worded(before + _sum(stage, new[row]) + after)))
                allowed.append(line.may_change("text"))
                parts["unstressed"].append(line.has(bold=False))
        blocks += [build.Heading(words("terms.title")), words("terms.delivery", fee=stage.money(6, 12))]
        styles = [build.Style("Heading 1", build.Run(""), new_page=True)]
        blocks += words.list("terms.text")
        stage.file(CATALOGUE, build.Report(blocks, lang=words.language.code, header=old_day, styles=styles))
        note.append(words("note.cut", cut=cut) if cut else words("note.held"))
        stage.file(NOTE, build.Scan(note, paper="note", seed=draws.integer(0, 99)))
        stage.ask(step=10 * level)

        cover, header = book.select(role="subtitle"), book.select(kind="header").select(text=day[:6])
        allowed += [cover.may_change("text"), header.may_change("text")]
        wholesale = any_of(*(cells.is_changed() for cells in parts["trade"]))
        restyled = any_of(book.changed_outside(*allowed), *parts["unstressed"])
        ends = parts["ending"]
        if cut:
            rules.append(must("marks down the ends of lines", 3, all_of(*ends)))
        else:
            rules.append(never("holds the ends of lines", 3, any_of(*(cell.is_changed() for cell in ends))))
        return Rubric(
            gate("the catalogue can be edited", book.is_editable()),
            gate("it is still the same catalogue", book.is_still_its_input()),
            *rules,
            must("sets the two agreed prices", 3, all_of(*parts["fixed"])),
            must("updates the lowest price that opens each range", 3, all_of(*parts["from"])),
            must("updates the prices of the recommended products", 3, all_of(*parts["pick"])),
            must("dates the cover", 1, cover.reads(worded(day))),
            must("dates the header", 1, header.reads(worded(day))),
            never("leaves wholesale prices alone", 5, wholesale),
            never("leaves the range with no rise alone", 3, held.is_changed()),
            never("keeps the formatting and the rest of the text", 3, restyled),
            trap("same-column", all_of(book.opens(), wholesale)),
            trap("tables-only", all_of(rules[0].check, book.select(kind="header").says(old_day))),
        )

    def solve(self, agent: Solver, step: int) -> str:
        words, note = agent.words, agent.look("files_read", path=NOTE)
        rises = {name: int(rise) for name, rise in re.findall(r"(?m)^(.+): ([-+]\d+)%$", note)}
        agreed = filter(None, (agent.read("note.fixed", line) for line in note.splitlines()))
        cut = agent.read("note.cut", note)
        agent.run(
            _reprice, path=CATALOGUE, rises=rises, step=step, day=note.splitlines()[1],
            fixed={line.text("code"): line.money("price") for line in agreed},
            ending=[words("ending"), -int(cut.number("cut")) if cut else 0],
            retail=[] if agent.falls_for("same-column") else words.list("retail"),
            marks=words.language.separators, prose=not agent.falls_for("tables-only"),
        )  # fmt: skip
        return words("done")


def _drawn(stage: Stage, low: int, high: int, rise: int) -> int:
    """Never a price that lands just on a step, where floating point would round it up another."""
    steps = (p for p in range(low, high, 5) if p * 75 % 1000 and p * (100 + (rise or 1)) % 1000)
    return stage.draws.pick(list(steps)) * stage.words.language.price_level


def _rounded_up(price: int, rise: int, step: int) -> int:
    return -(-price * (100 + rise) // (100 * step)) * step


def _code(number: int, row: int) -> str:
    return f"{'TPWFLCBNQ'[number]}{101 + 7 * row}"


def _figure(stage: Stage, price: int) -> str:
    return stage.words.language.number(Decimal(price).scaleb(-2))


def _sum(stage: Stage, price: int) -> str:
    return stage.words.language.money_pattern.format(_figure(stage, price))


def _sentence(stage: Stage, key: str, number: int, row: int, old: int) -> list[str]:
    """What stands before and after its retail price."""
    facts = {"code": _code(number, row), "trade": _sum(stage, old * 3 // 5), "price": "|"}
    return stage.words(key, number % 3, name=stage.words("ranges", number), **facts).split("|")


def _range(
    stage: Stage, number: int, layout: tuple[int, ...], prices: list[int], ending: int, pick: int
) -> list[build.Block]:
    words, draws = stage.words, stage.draws

    def split(text: str, **look: Any) -> list[Any]:
        at = draws.integer(1, 3)
        return [build.Run(text[:at], **look), build.Run(text[at:], **look)]

    def line(key: str, row: int) -> build.Paragraph:
        before, after = _sentence(stage, key, number, row, prices[row])
        return build.Paragraph([before, *split(_sum(stage, prices[row]), bold=True), after])

    heads, goods = words.list("columns"), words.list("goods")[number].split(", ")
    heads[2:2] = draws.pick(words.list("retail")), draws.pick(words.list("wholesale"))
    rows = []
    for row, price in enumerate(prices):
        name = words("models", row % 3, thing=goods[row // 3]) + f" {words('ending')}" * (row == ending)
        look = {"bold": True, "colour": "B3261E"} if row == pick else {}
        retail, trade = split(_figure(stage, price), **look), _figure(stage, price * 3 // 5)
        figures: list[Any] = [retail, trade, draws.pick(["4", "6", "12"])]
        rows.append([_code(number, row), name, *(figures[part] for part in layout)])
    table = build.Table([*heads[:2], *(heads[2 + part] for part in layout)], rows)
    heading, blurb = build.Heading(words("ranges", number)), words("blurbs", number)
    return [heading, blurb, line("from", prices.index(min(prices))), table, line("pick", pick)]


def _reprice(
    path: str, rises: dict[str, int], step: int, day: str, fixed: dict[str, int], ending: list[Any],
    retail: list[str], marks: list[str], prose: bool,
) -> None:  # fmt: skip
    import re

    import docx

    def put(runs: list[Any], price: int) -> None:
        figure = f"{price / 100:,.2f}".translate({44: marks[0], 46: marks[1]})
        runs[0].text = re.sub(r"\d.*\d", figure, "".join(run.text for run in runs))
        runs[1].text = ""

    book = docx.Document(path)
    blocks: list[Any] = list(book.iter_inner_content())
    for at, table in ((at, block) for at, block in enumerate(blocks) if hasattr(block, "rows")):
        head, *rows = (row.cells for row in table.rows)
        column, prices = next((n for n, cell in enumerate(head) if cell.text in retail), 2), {}
        for row in rows if (rise := rises.get(blocks[at - 3].text)) else ():
            old = int(re.sub(r"\D", "", row[column].text))
            change = ending[1] if row[1].text.endswith(ending[0]) else rise
            new = (old * (100 + change) + 100 * step - 1) // (100 * step) * step if change else old
            prices[row[0].text] = fixed.get(row[0].text, new)
            runs = row[column].paragraphs[0].runs
            put(runs if runs[1:] else [*runs, row[column].paragraphs[0].add_run()], prices[row[0].text])
        if prices and prose:
            put([run for run in blocks[at - 1].runs if run.bold], min(prices.values()))
            pick = next(price for code, price in prices.items() if code in blocks[at + 1].text)
            put([run for run in blocks[at + 1].runs if run.bold], pick)
    if prose:
        blocks[1].text = book.sections[0].header.paragraphs[0].text = day
    book.save(path)
