"""Bring a draft deck in line with the recording of the talk, which alone shows the final slides."""

import json
from dataclasses import replace
from typing import Any, Literal

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, build, gate, must, never, trap,
    worded,
)  # fmt: skip
from deskwork.props.deck_scripts import edit_deck, print_deck
from deskwork.props.decks import StockDeck, StockSlide

DECK, VIDEO = "talk.pptx", "talk.avi"
SHORTEST_SCENE = 4
KINDS: dict[Literal["list", "table", "chart"], tuple[str, ...]] = {
    "list": ("figure", "figure2", "title", "drop", "add", "reword", "lead", "built", "skip"),
    "table": ("cell", "row", "table"),
    "chart": ("plot", "skip2", "chart"),
}
Slides = dict[str, StockSlide]
"""By what becomes of each."""


class RecordedTalk(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, stock = stage.cast.head("sales"), StockDeck(stage, chapters=3, charts=["column"])
        misspoken = stage.branch("table", "chart")
        was = {
            name: slide
            for kind, names in KINDS.items()
            for name, slide in zip(names, stock.drawn(kind), strict=True)
        }
        now = _revised(stage, was)
        final = {was[name].title: slide for name, slide in now.items()}
        order = [final.get(s.title, s) for s in stock.slides if s not in (was["skip"], was["skip2"])]
        moved = next(slide for slide in order[::-1] if slide not in (now["title"], was["built"]))
        title, *points = stage.words.list("new.slide")
        order = [
            order[0],
            moved,
            *(s for s in order[1:] if s != moved),
            replace(was["add"], title=title, lines=points),
        ]
        row = stage.draws.pick(list(was[misspoken].rows))
        now[misspoken] = _with_value(was[misspoken], row, -stage.draws.integer(11, 25))
        correction = stage.worded(
            "correction", row=row, value=now[misspoken].rows[row][-1], column=was[misspoken].lines[-1]
        )
        _film(stage, stock, order, was["built"], {was[misspoken].title: correction})
        stage.file(DECK, stock.file(stock.cover, *stock.slides))
        stage.ask()

        deck = Deliverable(DECK, made_from=DECK)
        slide = {name: deck.slides(one.title, now.get(name, one).title) for name, one in was.items()}
        says = {
            name: slide[name].bullets().reads(*map(worded, now[name].lines))
            for name in now
            if now[name].kind == "list"
        }
        holds = {name: _holds(slide[name], now[name]) for name in now if now[name].rows}
        titles = [stock.cover.title, *(one.title for one in order)]
        heading, added = slide["title"].select(role="title"), deck.slides(title)
        skipped = [deck.slides(was[name].title, hidden=True) for name in ("skip", "skip2")]
        allowed = (
            *(slide[name].bullets().may_change("text") for name in ("figure", "figure2", "reword")),
            *(slide["drop"].bullets().may_be_removed(), slide["add"].bullets().may_be_added()),
            *(slide["lead"].bullets().may_change("order"), heading.may_change("text"), added.may_be_added()),
            *(slide[name].select(range="C2:C6").may_change("text") for name in ("cell", misspoken)),
            *(slide[name].may_change("values") for name in ("plot", misspoken)),
            *(
                slide["row"].select(range="A2:C6").may_be_removed(),
                slide["row"].select(kind="table").may_change("height"),
            ),
            deck.slides(was["skip"].title, was["skip2"].title, hidden=None).may_change("hidden"),
            deck.slides(moved.title).may_change("order"),
        )
        every, chapters = deck.select(kind="slide"), [chapter[0].title for chapter in stock.chapters]
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("updates a figure", 3, says["figure"]),
            must("updates the figure that differs by one digit", 3, says["figure2"]),
            must("changes a title", 1, heading.reads(now["title"].title)),
            must("drops a point", 1, says["drop"]),
            must("adds a point", 1, says["add"]),
            must("rewords a point", 1, says["reword"]),
            must("reorders a list", 1, says["lead"]),
            must("updates a table's figure", 3, holds["cell"]),
            must("removes a table's row", 1, holds["row"]),
            must("updates a chart", 3, holds["plot"]),
            must("takes the correction from the captions", 5, holds[misspoken]),
            must("hides the list that was not shown", 1, skipped[0].exists()),
            must("hides the chart that was not shown", 1, skipped[1].exists()),
            must("moves a slide forward", 3, every.in_order(chapters[0], moved.title, chapters[1])),
            must("adds the new slide", 3, added.bullets().reads(*points)),
            must("shows just the talk's slides, in its order", 3, every.reads(*titles)),
            never("keeps the slide that was built up in steps", 3, slide["built"].bullets().is_changed()),
            never("leaves the rest alone", 5, deck.changed_outside(*allowed, slide["built"].bullets())),
            never("leaves no empty frame or overlap", 1, deck.has_flaws()),
            trap("built-up", slide["built"].bullets().count(at_most=3)),
            trap("flip-back", every.in_order(title, was["built"].title)),
            trap("captions", all_of(says["figure"], _holds(slide[misspoken], was[misspoken]))),
        )

    def solve(self, agent: Solver) -> str:
        draft = json.loads(agent.run(print_deck, path=DECK))
        shown: dict[str, list[str]] = {}
        for scene in agent.watch(VIDEO, every=SHORTEST_SCENE):
            title, *body, caption = (shape["text"] for shape in scene["shapes"])
            body = [text.removeprefix("•  ") for text in body if text]
            if (said := agent.read("correction", caption)) and not agent.falls_for("captions"):
                body[body.index(said.text("row")) + 1 + body.index(said.text("column")) // 2] = said.text(
                    "value"
                )
            if agent.falls_for("flip-back"):
                shown.pop(title, None)
            shown[title] = shown.get(title, body) if agent.falls_for("built-up") else body
        numbers = {slide["title"]: number for number, slide in enumerate(draft, 1)}
        edits: list[list[Any]] = []
        order = []
        for title, body in shown.items():
            known = title if title in numbers else agent.read("new.title", title)
            if known is None:
                agent.call("slides_add", path=DECK, slides=[{"title": title, "bodies": ["\n".join(body)]}])
                order.append(len(draft) + 1)
                continue
            order.append(numbers[known if isinstance(known, str) else known.text("old")])
            edits += [[order[-1], *edit] for edit in _edits(draft[order[-1] - 1], title, body)]
        edits += [[number, "hide"] for number in numbers.values() if number not in order]
        for at, number in enumerate(order):  # Only what is out of place moves, so hidden slides stay put.
            if at + 1 < len(order) and number > order[at + 1]:
                edits.append(
                    [number, "follow", order[at - 1]]
                    if number <= len(draft)
                    else [order[-1], "follow", number]
                )
        agent.run(edit_deck, path=DECK, edits=edits)
        return agent.words("done")


def _edits(slide: dict[str, Any], title: str, body: list[str]) -> list[list[Any]]:
    if slide["rows"]:
        values = dict(zip(body[::3], body[2::3], strict=True))
        return [
            ["cell", row, 2, values[row]] if row in values else ["drop row", row] for row, *_ in slide["rows"]
        ]
    if slide["texts"]:
        return []
    if not (points := slide["points"]):
        return [["plot", month, int(value)] for month, value in zip(body[1::2], body[2::2], strict=True)]
    if len(body) < len(points):
        return [["drop", index] for index, text in enumerate(points) if text not in body][::-1]
    if body[0] in points[1:]:
        return [["lead", points.index(body[0])]]
    way = "add" if len(body) > len(points) else "point"
    return [["title", title], *([way, n, text] for n, text in enumerate(body) if text not in points)]


def _with_value(slide: StockSlide, row: str, step: int) -> StockSlide:
    return replace(slide, rows=slide.rows | {row: [*slide.rows[row][:-1], slide.rows[row][-1] + step]})


def _revised(stage: Stage, was: Slides) -> Slides:
    words, draws, at = stage.words, stage.draws, stage.draws.integer(1, 3)
    lines = {name: list(was[name].lines) for name in ("figure", "figure2", "drop", "add", "reword", "lead")}
    for name, step in (("figure", draws.integer(11, 19)), ("figure2", -10)):
        lines[name][0] = lines[name][0].replace(str(was[name].figure), str(was[name].figure + step))
    del lines["drop"][at]
    lines["add"].insert(draws.integer(1, 4), stage.worded("new.point"))
    lines["reword"][at] = stage.worded("new.wording", old=lines["reword"][at])
    lines["lead"].insert(0, lines["lead"].pop(draws.integer(2, 3)))
    now = {name: replace(was[name], lines=texts) for name, texts in lines.items()}
    now["title"] = replace(was["title"], title=words("new.title", old=was["title"].title))
    now["row"] = replace(
        was["row"], rows={row: v for n, (row, v) in enumerate(was["row"].rows.items()) if n != at}
    )
    return now | {
        name: _with_value(was[name], draws.pick([*was[name].rows]), -9) for name in ("cell", "plot")
    }


def _holds(slide: Selection, data: StockSlide) -> Check:
    if data.kind == "chart":
        return slide.plots([value for (value,) in data.rows.values()], by=[*data.rows], in_order=True)
    return slide.select(range="A2:C9").reads(
        *(cell for row, values in data.rows.items() for cell in (row, *values))
    )


def _film(
    stage: Stage, stock: StockDeck, order: list[StockSlide], built: StockSlide, captions: dict[str, str]
) -> None:
    cover = replace(order[0], title=str(stock.cover.title), lines=[str(stock.cover.subtitle)])
    scenes = []
    for slide in [cover, *order]:
        if slide == built:
            scenes.append(stock.filmed(replace(slide, lines=slide.lines[:2]), stage.worded("chatter")))
        scenes.append(stock.filmed(slide, stage.worded("chatter")))
        if slide.title in captions:
            scenes.append(stock.filmed(slide, captions[slide.title]))
    scenes.append(stock.filmed(built, stage.words("question")))
    stage.file(VIDEO, build.Video([(scene, stage.draws.integer(SHORTEST_SCENE, 6)) for scene in scenes]))
