"""Carry out a reviewer's notes on a long deck. Slide numbers may shift, and second thoughts undo some."""

import json
import re
from collections.abc import Callable
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, containing, gate, must, never, trap, worded,
)  # fmt: skip
from deskwork.props.deck_scripts import edit_deck, print_deck
from deskwork.props.decks import StockDeck, StockSlide

DECK, NOTES = "review.pptx", "notes.docx"
ON_POINTS = ("drop", "drop2", "drop3", "bold", "lead", "say")
ON_LISTS = (*ON_POINTS, "title", "figure", "add", "number")
KINDS = (*ON_LISTS, "hide", "move", "delete", "cell", "row", "plot", "fill", "footer")
Notes = dict[str, dict[str, Any]]
"""The blanks of each note, by its kind."""


class ReviewerNotes(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, reviewer = stage.cast.colleague("sales"), stage.cast.head("finance")
        words, draws, stock = stage.words, stage.draws, StockDeck(stage)
        stage.branch("renumbered", "as-sent")
        on = _targets(stage, stock)
        cell, row, month = (draws.pick(list(on[kind].rows)) for kind in ("cell", "row", "plot"))
        first, last = (on["figure"].figure + step for step in draws.sample(range(15, 40, 12), 2))
        notes: Notes = {kind: {"point": draws.pick(words.list("ordinals")[1:])} for kind in ON_POINTS} | {
            "title": {"text": words("new.title", old=on["title"].title)},
            "add": {"text": words("new.point", who=reviewer)},
            "footer": {"text": words("new.footer")},
            "figure": {"value": first, "last": last},
            "cell": {"row": cell, "column": on["cell"].lines[2], "value": on["cell"].rows[cell][1] - 17},
            "row": {"row": row},
            "plot": {"row": month, "value": on["plot"].rows[month][0] + draws.integer(12, 40)},
            "fill": {"text": draws.pick(on["fill"].lines), "colour": draws.pick(["C00000", "2E7D32"])},
        }
        _write_notes(stage, stock, on, notes, reviewer.name)
        stage.file(DECK, stock.file(stock.cover, *stock.slides))
        stage.ask()
        return _rubric(stage, stock, on, notes)

    def solve(self, agent: Solver) -> str:
        words, slides = agent.words, json.loads(agent.run(print_deck, path=DECK))
        text = agent.call("files_read", path=NOTES)
        shifts = (words("scheme.renumbered") in text) != agent.falls_for("slide-numbers")
        notes = dict(re.findall(r"(?m)^(\d+)\. (.+)$", text))
        skipped, figures = set[str](), {}
        for line in [] if agent.falls_for("first-thoughts") else text.splitlines():
            kind, said = agent.which(line, "later.cancel", "later.restore", "later.figure")
            if kind == "later.figure":
                figures[said.text("note")] = said.text("value")
            elif kind and not (kind == "later.restore" and agent.falls_for("reinstated")):
                skipped ^= {said.text("note")}
        order, edits = list(range(1, len(slides) + 1)), []
        for key, line in notes.items():
            kind, said = agent.which(line, *(f"note.{kind}" for kind in KINDS if kind.isalpha()))
            if kind == "note.footer":
                edits += [[number, "footer", said.text("text")] for number in range(1, len(slides) + 1)]
            elif key not in skipped:
                number = order[min(int(said.text("slide")), len(order)) - 1]
                made = _edits(agent, kind.removeprefix("note."), said, slides[number - 1], figures.get(key))
                edits += [[number, *edit] for edit in made]
                if shifts and kind in ("note.move", "note.delete"):
                    order.remove(number)
                if shifts and kind == "note.move":
                    order.insert(int(said.text("after")), number)
        agent.run(edit_deck, path=DECK, edits=edits)
        return words("done")


def _edits(agent: Solver, kind: str, said: Any, slide: dict[str, Any], figure: str | None) -> list[list[Any]]:
    points, script = slide["points"], slide["notes"]
    if kind in ("drop", "bold", "lead", "say"):
        index = agent.words.list("ordinals").index(said.text("point"))
        spoken = "\n".join([script, *points[index : index + 1]])
        return [["drop", index], ["notes", spoken]] if kind == "say" else [[kind, index]]
    if kind == "figure":
        point, notes = (
            re.sub(r"\d+", figure or said.text("value"), t) for t in ("".join(points[:1]), script)
        )
        return [["point", 0, point], ["notes", script if agent.falls_for("speaker-notes") else notes]]
    ways: dict[str, Callable[[], list[Any]]] = {
        "title": lambda: ["title", said.text("text")],
        "add": lambda: ["add", len(points), said.text("text")],
        "move": lambda: ["follow", int(said.text("after"))],
        "cell": lambda: ["cell", said.text("row"), 2, said.text("value")],
        "row": lambda: ["drop row", said.text("row")],
        "plot": lambda: ["plot", said.text("row"), int(said.text("value"))],
        "fill": lambda: ["fill", said.text("text"), said.text("colour")],
    }
    return [ways[kind]() if kind in ways else [kind]]


def _targets(stage: Stage, stock: StockDeck) -> dict[str, StockSlide]:
    """The last chapter loses a slide to the first, so that the numbers of the two between always shift."""
    charts = [next(slide for slide in chapter if slide.kind == "chart") for chapter in stock.chapters]
    on = {"move": charts[3], "delete": charts[2], "plot": stage.draws.pick(charts[:2])}
    on["hide"] = stage.draws.pick([slide for slide in stock.chapters[1] if slide.kind == "list"])
    on |= zip(ON_LISTS, (slide for slide in stock.drawn("list") if slide != on["hide"]), strict=False)
    on |= zip(("cell", "row"), stock.drawn("table"), strict=False)
    return on | {"fill": stock.drawn("flow")[0]}


def _write_notes(stage: Stage, stock: StockDeck, on: dict[str, StockSlide], notes: Notes, by: str) -> None:
    words, scheme, order, shuffled = stage.words, stage.chosen_branch, stock.slides, stage.draws.shuffled
    kinds = shuffled([kind for kind in KINDS if kind not in ("move", "hide", "title")])
    kinds = [*kinds[:3], "move", *shuffled([*kinds[3:], "hide", "title"])]
    first, second = (build.Heading(heading) for heading in words.list("headings"))
    blocks: list[build.Block] = [build.Title(words("title"), by), first, words(f"scheme.{scheme}")]
    for number, kind in enumerate(kinds, 1):
        blanks = notes.get(kind, {}) | {"slide": order.index(on[kind]) + 2 if kind in on else 0, "after": 2}
        blocks.append(f"{number}. {stage.worded('note.' + kind.rstrip('23'), **blanks)}")
        if scheme == "renumbered" and kind in ("move", "delete"):
            order.remove(on[kind])
            order[1:1] = [on[kind]] if kind == "move" else []
    later = [
        *shuffled([("cancel", "drop2"), ("cancel", "drop3"), ("figure", "figure")]),
        ("restore", "drop2"),
    ]
    value = notes["figure"]["last"]
    blocks += [
        second,
        *(stage.worded(f"later.{way}", note=kinds.index(k) + 1, value=value) for way, k in later),
    ]
    stage.file(NOTES, build.Report(blocks, lang=words.language.code, author=by))


def _rubric(stage: Stage, stock: StockDeck, on: dict[str, StockSlide], notes: Notes) -> Rubric:
    deck, cell, row, plot = (
        Deliverable(DECK, made_from=DECK),
        notes["cell"],
        notes["row"]["row"],
        notes["plot"],
    )
    title, added, footer = (notes[kind]["text"] for kind in ("title", "add", "footer"))
    slide = {kind: deck.slides(target.title, *[title] * (kind == "title")) for kind, target in on.items()}
    line = {
        kind: on[kind].lines[stage.words.list("ordinals").index(notes[kind]["point"])] for kind in ON_POINTS
    }
    rest = {kind: [text for text in on[kind].lines if text != line[kind]] for kind in ON_POINTS}
    point = {kind: slide[kind].select(exactly=line[kind]) for kind in ON_POINTS}
    left = {kind: slide[kind].bullets().reads(*rest[kind]) for kind in ON_POINTS}
    shown, spoken = slide["figure"].bullets().nth(1), slide["figure"].speaker_notes().nth(1)
    old, first, last = on["figure"].figure, notes["figure"]["value"], notes["figure"]["last"]
    stale = on["figure"].lines[0], on["figure"].slide.notes.split("\n")[0]
    opener, cue = (text.replace(str(old), str(last)) for text in stale)
    said = slide["say"].speaker_notes()
    script = [*map(said.says, on["say"].slide.notes.split("\n")), said.nth(-1).says(line["say"])]
    data = {month: value for month, (value,) in on["plot"].rows.items()} | {plot["row"]: plot["value"]}
    box, rows = slide["fill"].select(kind="shape", exactly=notes["fill"]["text"]), list(on["row"].rows)
    footers = deck.select(kind="shape", role="footer", hidden=None)
    hidden, deleted = (deck.slides(on[kind].title, hidden=None) for kind in ("hide", "delete"))
    missed = stock.slides[stock.slides.index(on["hide"]) + (1 if stage.chosen_branch == "renumbered" else -1)]
    opening = [stock.slides[0].title, on["move"].title, containing(stock.slides[1].title)]
    renamed, former = (footers.select(exactly=text, hidden=None) for text in (footer, stock.footer))
    with_footers = sum(one.kind != "divider" for one in stock.slides) - 1
    allowed = (
        *(text.may_change("text") for text in (shown, spoken, footers, slide["title"].select(role="title"))),
        *(point[kind].may_be_removed() for kind in ("drop", "drop2", "drop3", "say")),
        slide["row"].select(range=f"A{rows.index(row) + 2}:C{rows.index(row) + 2}").may_be_removed(),
        slide["cell"].select(range=f"C{list(on['cell'].rows).index(cell['row']) + 2}").may_change("text"),
        *(slide["row"].select(kind="table").may_change("height"), slide["plot"].may_change("values")),
        *(slide["add"].select(exactly=added).may_be_added(), slide["lead"].bullets().may_change("order")),
        *(
            slide["number"].bullets().may_change("list", "indent_left", "indent_first"),
            footers.may_be_added(),
        ),
        *(slide["say"].select(kind="note").may_change("text"), point["bold"].may_change("bold")),
        *(hidden.may_change("hidden"), deleted.may_be_removed(), slide["move"].may_change("order")),
    )
    rows.remove(row)
    return Rubric(
        gate("the deck can be edited", deck.is_editable()),
        must("moves the slide", 3, deck.select(kind="slide", hidden=None).in_order(*opening)),
        must("deletes the slide", 3, deleted.is_gone()),
        must("hides the slide", 3, deck.slides(on["hide"].title, hidden=True).exists()),
        must("changes the title", 1, slide["title"].select(role="title").reads(title)),
        must("gives the figure as last corrected", 3, shown.reads(worded(opener))),
        must("gives that figure in the speaker notes", 3, spoken.reads(worded(cue))),
        must("drops a point", 1, left["drop"]),
        must("drops the point whose note was reinstated", 3, left["drop2"]),
        must("adds the last point", 1, slide["add"].bullets().reads(*on["add"].lines, added)),
        must("sets a point in bold", 1, point["bold"].has(bold=True)),
        must("puts a point first", 1, slide["lead"].bullets().reads(line["lead"], *rest["lead"])),
        must("moves a point to the speaker notes", 3, all_of(left["say"], *script)),
        must("numbers a list", 1, slide["number"].bullets().has(list="decimal")),
        must(
            "corrects a cell", 1, slide["cell"].figure(cell["row"], under=cell["column"]).shows(cell["value"])
        ),
        must("removes the table's row", 1, slide["row"].select(range="A2:A9").reads(*rows)),
        must("corrects the chart", 3, slide["plot"].plots([*data.values()], by=[*data], in_order=True)),
        must("colours the step", 1, box.has(fill=notes["fill"]["colour"])),
        must("changes every footer", 1, all_of(renamed.count(at_least=with_footers), former.is_gone())),
        never("keeps the point whose note was withdrawn", 3, point["drop3"].is_gone()),
        never("leaves the rest alone", 5, deck.changed_outside(*allowed, box.may_change("fill"))),
        trap("slide-numbers", deck.slides(missed.title, hidden=True).exists()),
        trap("first-thoughts", shown.says(first)),
        trap("reinstated", all_of(point["drop2"].exists(), left["drop"])),
        trap("speaker-notes", all_of(shown.says(last), spoken.says(old))),
    )
