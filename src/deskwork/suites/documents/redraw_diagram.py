"""Redraw a pictured map of systems as native shapes. Other slides say how it must look and what has changed
since, and a system that was shut down hands its arrows to another."""

import json
import re
from dataclasses import replace
from typing import Any, Literal

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, build, gate, must, never, one_of,
    satisfying, trap,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck
from deskwork.props.decks import StockDeck
from deskwork.props.diagrams import GridMap

DECK, PICTURE, COLUMNS = "review.pptx", "map.png", 5
GEOMETRIES: dict[Literal["cylinder", "rounded", "oval"], tuple[str, str]] = {
    "cylinder": ("can", "flowChartMagneticDisk"),
    "rounded": ("roundRect", "flowChartAlternateProcess"),
    "oval": ("ellipse", "flowChartConnector"),
}
PASTELS, HOUSE = ("FFE9A8", "CDE7F7", "D8EFCF"), ("1F4E79", "7A2E4D", "2F6B4F", "8A4B08")
NEWS = ("news.closed", "news.renamed", "news.handed", "news.live", "news.spared")


class RedrawDiagram(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("sales"), stage.words, stage.draws
        gone, heir = (0, 1) if stage.branch("left-corner", "right-corner") == "left-corner" else (4, 3)
        named = draws.shuffled(
            [(name, kind) for kind in GEOMETRIES for name in words.list(f"systems.{kind}")]
        )
        names, owners, teams = [name for name, _ in named], draws.shuffled([0, 1, 2] * 5), words.list("teams")
        across, down, slanting = GridMap.draw_arrows(draws, gone, heir)
        old = [build.Connector(gone, gone + COLUMNS), build.Connector(heir + COLUMNS, gone, dashed=True)]
        crossed, live, colours = down.pop(), across.pop(1), draws.sample(HOUSE, 3)
        kept, legend = [*across, *down, *slanting], dict(zip(PASTELS, teams, strict=True))
        shapes = [
            build.Shape(t, (0, 0, 0, 0), kind=k, fill=PASTELS[owners[n]]) for n, (t, k) in enumerate(named)
        ]
        picture = GridMap(shapes, [*kept, live, *old], crossed, legend).sketch(words("legend"))
        renamed, handed, spared = draws.sample(
            [n for n in range(5, 15) if n not in (live.start, live.end)], 3
        )
        now = {n: words("renamed", old=t) if n == renamed else t for n, t in enumerate(names) if n != gone}
        owners[handed] = (owners[handed] + 1) % 3
        facts = {
            "heir": names[heir],
            "name": now[renamed],
            "team": teams[owners[handed]],
            "other": names[live.end],
        }
        about = zip(NEWS, (gone, renamed, handed, live.start, spared), strict=True)
        _write_deck(
            stage, picture, [stage.worded(key, system=names[n], **facts) for key, n in about], colours
        )
        stage.ask(title=words("map"))

        deck = Deliverable(DECK, made_from=DECK)
        slide = deck.slides(words("map"))
        box, boxes = (
            {n: slide.select(exactly=t) for n, t in now.items()},
            slide.select(exactly=[*now.values()]),
        )
        of_kind = {k: slide.select(exactly=[now[n] for n in now if named[n][1] == k]) for k in GEOMETRIES}
        rows = [slide.select(exactly=[now[n] for n in now if n // COLUMNS == row]) for row in range(3)]
        order = [box[n].stands("left of", box[n + 1]) for n in now if n + 1 in now and (n + 1) % COLUMNS]
        order += [rows[0].stands("above", rows[1]), rows[1].stands("above", rows[2])]
        fills = {n: box[n].has(fill=colours[owners[n]]) for n in now}
        rerouted = [replace(old[0], start=heir), replace(old[1], end=heir)]
        glued = slide.select(kind="connector").where(start_id=True, end_id=True)
        fixed, pasted = slide.select(role=("title", "footer", "slide_number")), slide.select(kind="picture")
        tidy = all_of(boxes.is_in_bounds(), boxes.does_not_overlap(), boxes.does_not_overlap(fixed))
        native = slide.select(kind="shape").where(placeholder=False)
        closed = slide.select(exactly=names[gone]).exists()
        return Rubric(
            gate("the map can be edited", all_of(deck.is_editable(), native.exists())),
            must("takes the picture away", 1, pasted.is_gone()),
            must("draws each system once", 3, boxes.count(len(now))),
            must("gives a system its new name", 3, box[renamed].exists()),
            *(
                must(f"keeps the {k} shapes", 1, of_kind[k].has(geometry=one_of(*g)))
                for k, g in GEOMETRIES.items()
            ),
            must("uses the deck's colour for each team", 3, all_of(*(fills[n] for n in now if n != handed))),
            must("colours a system for its new team", 3, fills[handed]),
            must("keeps the labels legible", 1, boxes.has(size=satisfying("at least 12", lambda n: n >= 12))),
            must(
                "keeps the rows, in order and level",
                3,
                all_of(*order, *(r.is_aligned("middle") for r in rows)),
            ),
            must("fits the slide, with no overlap", 1, tidy),
            must("draws the arrows across", 3, _drawn(box, [c for c in across[1:] if not c.dashed])),
            must("draws the arrows up and down", 3, _drawn(box, [c for c in down[1:] if not c.dashed])),
            must("draws the slanting arrow", 1, _drawn(box, [c for c in slanting[1:] if not c.dashed])),
            must("draws the two-way arrows", 3, _drawn(box, [c for c in kept if c.both_ways])),
            must("dashes the nightly transfers", 3, _drawn(box, [c for c in kept if c.dashed])),
            must("draws the transfer that is now live", 3, _drawn(box, [replace(live, dashed=False)])),
            must("hands over the closed system's arrows", 5, _drawn(box, rerouted)),
            must("draws no other arrow", 3, glued.count(len([*kept, *rerouted, live]))),
            never("leaves out the closed system", 3, closed),
            never(
                "leaves the rest alone",
                5,
                deck.changed_outside(slide.may_be_added(), pasted.may_be_removed()),
            ),
            trap("as-pictured", closed),
            trap("picture-colours", box[heir].has(fill=one_of(*PASTELS))),
            trap("crossed-out", box[crossed.start].is_joined_to(box[crossed.end])),
        )

    def solve(self, agent: Solver, title: str) -> str:
        slides = {slide["title"]: slide for slide in json.loads(agent.run(print_deck, path=DECK))}
        seen = GridMap.read(agent.look("files_read", path=PICTURE))
        colours = dict(slides[agent.words("style.title")]["rows"])
        shapes: dict[int, Any] = {}
        for n, box in enumerate(seen.boxes):
            fill = box.fill if agent.falls_for("picture-colours") else colours[seen.legend[box.fill]]
            place = {
                "x": 61 + 178 * (n % COLUMNS),
                "y": 128 + 142 * (n // COLUMNS),
                "width": 128,
                "height": 70,
            }
            shapes[n] = {"kind": box.kind, "text": box.text, "fill": fill, "size": 13, **place}
        lines = [
            {"start": c.start, "end": c.end, "dashed": c.dashed, "arrow": "both" if c.both_ways else "end"}
            for c in [*seen.arrows, *[seen.crossed_out] * agent.falls_for("crossed-out")]
        ]
        for point in [] if agent.falls_for("as-pictured") else slides[agent.words("news.title")]["points"]:
            _apply(agent, point, shapes, lines, colours)
        where = {"path": DECK, "slide": [*slides].index(title) + 1}
        outline = agent.call("slides_read", path=DECK, slides=str(where["slide"]))
        agent.call("slides_arrange_shapes", **where, delete=re.findall(r"\[(\d+)\] picture", outline))
        added = agent.call("slides_add_shapes", **where, shapes=[*shapes.values()])
        ids: dict[Any, str] = dict(zip(shapes, re.findall(r"\d+", added), strict=True))
        arrows = [line | {end: ids[line[end]] for end in ("start", "end")} for line in lines]
        agent.call("slides_connect", **where, connectors=arrows)
        return agent.words("done")


def _drawn(box: dict[int, Selection], lines: list[build.Connector]) -> Check:
    def one(line: build.Connector) -> Check:
        if line.both_ways:
            return box[line.start].is_joined_to(
                box[line.end], start_arrow=True, end_arrow=True, line_dash=False
            )
        return box[line.start].points_to(box[line.end], line_dash=line.dashed)

    return all_of(*map(one, lines))


def _apply(
    agent: Solver, news: str, shapes: dict[int, Any], lines: list[Any], colours: dict[str, str]
) -> None:
    (kind, said), at = agent.which(news, *NEWS), {shape["text"]: n for n, shape in shapes.items()}
    system = at[said.text("system")]
    if kind == "news.renamed":
        shapes[system]["text"] = said.text("name")
    elif kind == "news.handed":
        shapes[system]["fill"] = colours[said.text("team")]
    elif kind == "news.live":
        next(c for c in lines if (c["start"], c["end"]) == (system, at[said.text("other")]))["dashed"] = False
    elif kind == "news.closed":
        del shapes[system]
        for line in lines:
            line.update({end: at[said.text("heir")] for end in ("start", "end") if line[end] == system})


def _write_deck(stage: Stage, picture: build.Sketch, news: list[str], colours: list[str]) -> None:
    words, stock = stage.words, StockDeck(stage, chapters=2)
    rows = [[team, f"#{colour}"] for team, colour in zip(words.list("teams"), colours, strict=True)]
    table = build.Table(words.list("style.columns"), rows)
    style = build.Slide(words("style.title"), [build.Bullets(words.list("style.points")), table])
    drawing = build.Slide(words("map"), [build.Figure(picture)])
    changes = build.Slide(words("news.title"), [build.Bullets(stage.draws.shuffled(news))])
    stage.file(DECK, stock.file(stock.cover, *stock.chapters[0], drawing, *stock.chapters[1], changes, style))
    stage.file(PICTURE, picture)
