"""Bring an untidy report into line with a style guide, one of whose rules has since been amended."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from deskwork.authoring import (
    Deliverable,
    Rubric,
    Scenario,
    Solver,
    Stage,
    all_of,
    build,
    gate,
    must,
    never,
    trap,
)

REPORT, GUIDE = "report.docx", "style-guide.docx"
COLOURS = ["7A2236", "24594A", "5B3A8C", "9C4A12"]
TABLE_AFTER, CHART_AFTER = 8, 11
OF_TEXT = ("style", "font", "size", "line_spacing", "space_after")
OF_BODY = (*OF_TEXT, "align")
OF_HEADINGS = (*OF_TEXT, "role", "level", "color", "bold", "space_before", "keep_with_next")


@dataclass(frozen=True)
class Style:
    heading_font: str
    heading_sizes: tuple[int, int]
    colour: str
    font: str
    size: int
    line: Decimal
    after: int


class HouseStyle(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        draws = stage.draws
        fonts = draws.sample(stage.words.list("fonts"), 2)
        colours, sizes = draws.sample(COLOURS, 2), draws.sample([10, 12, 13], 2)
        heading_sizes = draws.pick([17, 18, 20]), draws.pick([14, 15])
        line, after = Decimal(draws.pick(["1.25", "1.3", "1.5"])), draws.pick([6, 10, 12])
        written = Style(fonts[0], heading_sizes, colours[0], fonts[1], sizes[0], line, after)
        proposed = replace(written, colour=colours[1], size=sizes[1])
        in_comment = stage.branch("amended-at-the-end", "amended-in-a-comment") == "amended-in-a-comment"
        style = replace(written, colour=proposed.colour) if in_comment else replace(written, size=sizes[1])
        _write_guide(stage, written, proposed, in_comment=in_comment)
        texts = _write_report(stage)
        stage.ask()

        report, font = Deliverable(REPORT, made_from=REPORT), _font_property(stage.words.language.code)
        body, first, second = (
            report.select(exactly=[text.replace("*", "") for text in texts if _level(text) == level])
            for level in range(3)
        )
        heading_look: dict[str, Any] = {font: style.heading_font, "color": style.colour, "bold": True}
        body_type: dict[str, Any] = {font: style.font, "size": style.size}
        warning = report.select(exactly=next(text.strip("*") for text in texts if text.startswith("**")))
        allowed = (
            body.may_change(*OF_BODY),
            *(headings.may_change(*OF_HEADINGS) for headings in (first, second)),
            report.select(kind="paragraph").where(page_break=True).may_change(*OF_BODY),
        )
        return Rubric(
            gate("the report can be edited", report.is_editable()),
            must(
                "makes every heading a real one, at its level",
                5,
                all_of(first.has(role="heading", level=1), second.has(role="heading", level=2)),
            ),
            must(
                "gives the headings their font, size and colour",
                3,
                all_of(
                    first.has(size=heading_sizes[0], **heading_look),
                    second.has(size=heading_sizes[1], **heading_look),
                ),
            ),
            must("gives the body text its font and size", 3, body.has(**body_type)),
            must(
                "aligns and spaces the body text",
                3,
                body.has(align="justify", line_spacing=line, space_after=after),
            ),
            never("leaves the cover, the emphasis and the rest alone", 5, report.changed_outside(*allowed)),
            trap("old-rule", first.has(color=written.colour) if in_comment else body.has(size=written.size)),
            trap("refused-change", body.has(size=sizes[1]) if in_comment else first.has(color=colours[1])),
            trap("bold-line", warning.has(role="heading")),
            trap("cover", report.select(role="subtitle").has(align="justify")),
            trap("emphasis", all_of(body.has(italic=False), body.has(align="justify"))),
        )

    def solve(self, agent: Solver) -> str:
        style, font = _read_guide(agent), _font_property(agent.words.language.code)
        outline = agent.call("word_read", path=REPORT)
        levels: list[list[str]] = [[], [], []]
        mistaken = agent.words.list("report.text") if agent.falls_for("bold-line") else []
        for number, name, text in re.findall(r"(?m)^\[(\d+)\] \((.+?)\) (.*)", outline):
            if name.startswith(("Body Text", "Heading")) or (name == "Subtitle" and agent.falls_for("cover")):
                levels[2 if f"**{text}**" in mistaken else _level(text)].append(number)
        for level, size in enumerate(style.heading_sizes, 1):
            name, look = f"Heading {level}", {font: style.heading_font, "size": size, "color": style.colour}
            agent.call("word_style", path=REPORT, name=name, format=look)
            agent.call("word_format", path=REPORT, blocks=",".join(levels[level]), style=name, clear=True)
        look = {font: style.font, "size": style.size, "align": "justify"}
        look |= {"line_spacing": float(style.line), "space_after": style.after}
        clear = agent.falls_for("emphasis")
        agent.call("word_format", path=REPORT, blocks=",".join(levels[0]), format=look, clear=clear)
        return agent.words("done")


def _level(text: str) -> int:
    """Of a heading, by its number; 0 for body text."""
    number = re.match(r"\d(\.\d)? ", text)
    return 0 if number is None else 2 if number[1] else 1


def _font_property(lang: str) -> str:
    return "east_asian_font" if lang == "zh" else "font"


def _write_guide(stage: Stage, style: Style, proposed: Style, *, in_comment: bool) -> None:
    words, owner = stage.words, stage.cast.head("marketing")
    headings, body, stays, changes = map(build.Heading, words.list("guide.parts"))
    first, second = style.heading_sizes
    remark = words(
        "colour.adopted" if in_comment else "colour.refused", value=proposed.colour, day=stage.day(-16)
    )
    blocks: list[build.Block] = [
        build.Title(words("guide.title")),
        words("guide.owner", owner=owner),
        headings,
        words("guide.styles"),
        words("guide.headings", font=style.heading_font, first=first, second=second),
        build.Paragraph(build.Commented(words("guide.colour", colour=style.colour), remark, owner.name)),
        body,
        words("guide.type", font=style.font, size=style.size),
        words("guide.layout", line=words.language.number(style.line), after=style.after),
        stays,
        build.Bullets(words.list("guide.stays")),
        changes,
        words("size.refused" if in_comment else "size.adopted", value=proposed.size, day=stage.day(-40)),
    ]
    stage.file(GUIDE, build.Report(blocks, lang=words.language.code, author=owner.name))


def _read_guide(agent: Solver) -> Style:
    outline = agent.call("word_read", path=GUIDE)
    lines = re.sub(r'(?m)^\[\d+\] \(.+?\) | <comment .*": |>$', "\n", outline)
    headings, colour, body, layout = (
        agent.must_read(f"guide.{key}", lines) for key in ("headings", "colour", "type", "layout")
    )
    style = Style(
        headings.text("font"),
        (int(headings.number("first")), int(headings.number("second"))),
        colour.text("colour"),
        body.text("font"),
        int(body.number("size")),
        layout.number("line"),
        int(layout.number("after")),
    )
    heeded = [] if agent.falls_for("old-rule") else ["adopted"]
    for fate in heeded + ["refused"] * agent.falls_for("refused-change"):
        if change := agent.read(f"size.{fate}", lines):
            style = replace(style, size=int(change.number("value")))
        if change := agent.read(f"colour.{fate}", lines):
            style = replace(style, colour=change.text("value"))
    return style


def _write_report(stage: Stage) -> list[str]:
    """Returns the text of its headings and paragraphs."""
    words, draws, language = stage.words, stage.draws, stage.words.language
    facts = {"staff": draws.integer(110, 160), "replies": draws.integer(60, 100)}
    texts = [words("report.text", index, **facts) for index in range(len(words.list("report.text")))]
    faked = [
        index
        for level in (1, 2)
        for index in draws.sample([index for index, text in enumerate(texts) if _level(text) == level], 2)
    ]
    costs = [
        [item, *(language.money(stage.money(4000, 9000, 50)) for _ in range(2))]
        for item in words.list("report.items")
    ]
    desks = build.Series(words("report.desks"), [n + draws.integer(0, 9) for n in (65, 85, 95, 80, 50)])
    exhibits: dict[int, build.Block] = {
        TABLE_AFTER: build.Table(words.list("report.columns"), costs, caption=words("report.costs")),
        CHART_AFTER: build.Chart("column", desks.name, words.list("report.days"), [desks]),
    }
    details: list[Any] = [build.Run(words("report.mark"), bold=True, size=14), stage.user.name]
    blocks: list[build.Block] = [
        build.Title(words("report.title"), words("report.subtitle"), details=details, cover=True)
    ]
    for index, text in enumerate(texts):
        if index in faked:
            blocks.append(build.Paragraph(build.Run(text, bold=True, size=draws.pick([12, 14]))))
        elif level := _level(text):
            run = build.Run(text, colour=draws.pick(["", "2E75B6"]))
            blocks.append(build.Heading(run, 1 if level == 1 else 2))
        else:
            note = [build.Footnote(words("report.footnote"))] * (index == CHART_AFTER)
            blocks.append(_untidy(stage, text, note))
        blocks += [exhibits[index]] if index in exhibits else []
    stage.file(REPORT, build.Report(blocks, lang=language.code, header=words("report.title")))
    return texts


def _untidy(stage: Stage, text: str, notes: list[build.Footnote]) -> build.Paragraph:
    draws = stage.draws
    font, size = draws.pick(["", *stage.words.list("stray_fonts")]), draws.pick([None, 10.5, 11.5])
    runs = [
        build.Run(piece, bold=marks == "**" or None, italic=marks == "*" or None, font=font, size=size)
        for marks, piece in re.findall(r"(\**)([^*]+)\1", text)
    ]
    layout = build.Layout(line=draws.pick([None, 1, 2]), after=draws.pick([None, 2, 16]))
    return build.Paragraph([*runs, *notes], layout)
