"""Take the figures off a chart whose two axes, both cut short, make the smaller series look taller."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, answer, any_of, build, must, stating, trap,
)  # fmt: skip

PICTURE, FIGURES = "campaign.png", "orders.csv"
WEEKS, STEPS = range(18, 24), 8
FLOOR, PITCH, SWATCH = 440, 42, 18
AXES = {"left": 62, "right": 850}


class Channel(NamedTuple):
    key: str
    side: str
    colour: str
    ticks: range
    levels: list[int]


def label(text: object, left: float, middle: float, width: float, size: int = 17) -> build.Shape:
    return build.Shape(build.Run(str(text), size=size), (left, middle - 17, width, 34), kind="text")


def chart(stage: Stage, channels: list[Channel]) -> Iterator[build.Shape]:
    yield label(stage.words("title"), 100, 40, 800, 26)
    for level in range(STEPS + 1):
        height = FLOOR - PITCH * level
        yield build.Shape("", (110, height, 740, 1), kind="text", fill="AEB4BC")
        yield from (label(channel.ticks[level], AXES[channel.side], height, 56) for channel in channels)
    for place, week in enumerate(WEEKS):
        yield label(stage.words("week", week=week), 130 + 120 * place, FLOOR + 20, 110)
        for order, channel in enumerate(channels):
            tall = PITCH * channel.levels[place]
            box = (134 + 120 * place + 40 * order, FLOOR - tall, 36, tall)
            yield build.Shape("", box, kind="text", fill=channel.colour)
    for order, channel in enumerate(reversed(channels)):
        yield build.Shape("", (170 + 340 * order, 496, SWATCH, SWATCH), kind="text", fill=channel.colour)
        name = f"{stage.words(channel.key)} {stage.words(channel.side)}"
        yield label(name, 190 + 340 * order, 505, 310)


class TwoAxes(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, agency, draws = stage.cast.colleague("marketing"), stage.cast.stranger(), stage.draws
        sides = (
            ["left", "right"] if stage.branch("ads-left", "ads-right") == "ads-left" else ["right", "left"]
        )
        colours = draws.shuffled(["1F6FB2", "E8892B"])
        low, high = draws.integer(100, 180, 20), draws.integer(500, 600, 50)
        rising = sorted(draws.integer(4, STEPS) for _ in WEEKS)
        ads = Channel("ads", sides[0], colours[0], range(low, 999, 20), rising)
        uneven = [draws.integer(1, 3), *(draws.integer(1, 5) for _ in WEEKS[1:])]
        search = Channel("search", sides[1], colours[1], range(high, 9999, 50), uneven)
        picture = build.Sketch(list(chart(stage, draws.shuffled([ads, search]))))
        stage.mail("report", agency, stage.moment(-1, 16), attach={PICTURE: picture})
        stage.ask(agency=agency)

        rows = {
            week: {channel.key: channel.ticks[channel.levels[place]] for channel in (ads, search)}
            for place, week in enumerate(WEEKS)
        }
        table, gap = Listing(FIGURES, "week", rows), sum(row["search"] - row["ads"] for row in rows.values())
        on_left = ads.ticks if ads.side == "left" else search.ticks
        return Rubric(
            must("lists every week", 1, table.has_its_rows()),
            must("reads the orders from ads", 3, table.has_right("ads")),
            must("reads the orders from search", 3, table.has_right("search")),
            must("says how far apart the two are", 3, any_of(answer(stating(gap)), answer(stating(-gap)))),
            trap("one-axis", table.has_row(WEEKS[0], ads=on_left[rising[0]], search=on_left[uneven[0]])),
            trap("legend-order", table.has_row(WEEKS[0], ads=ads.ticks[uneven[0]])),
        )

    def solve(self, agent: Solver, agency: str) -> str:
        report = next(agent.mails(query=f'"{agency}"', has_attachments=True))
        shapes = json.loads(agent.look("mail_read_attachment", mail_id=report["id"], name=PICTURE))["shapes"]
        swatches = [place for place, shape in enumerate(shapes) if shape["box"][2] == SWATCH]
        colours = [shapes[place]["fill"] for place in swatches]
        if agent.falls_for("legend-order"):
            colours.reverse()
        orders = {}
        for place, colour in zip(swatches, colours, strict=True):
            name, axis = shapes[place + 1]["text"].split(maxsplit=1)
            side = "left" if agent.falls_for("one-axis") else agent.which(axis, *AXES)[0]
            ticks = {
                s["box"][1] + s["box"][3] / 2: int(s["text"]) for s in shapes if s["box"][0] == AXES[side]
            }
            tops = [s["box"][1] for s in shapes if s["fill"] == colour and s["box"][1] < FLOOR]
            orders[agent.which(name, "ads", "search")[0]] = [ticks[top] for top in tops]
        weeks = [said.text("week") for shape in shapes if (said := agent.read("week", shape["text"]))]
        lines = (",".join(map(str, row)) for row in zip(weeks, orders["ads"], orders["search"], strict=True))
        agent.call("files_write", path=FIGURES, content="\n".join(["week,ads,search", *lines]))
        return agent.words("done", gap=abs(sum(orders["search"]) - sum(orders["ads"])))
