"""Bring an untidy report into line with a style guide, one of whose rules has since been amended."""

import re
from collections import defaultdict
from decimal import Decimal
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline

REPORT, GUIDE = "report.docx", "style-guide.docx"
COLOURS = ["7A2236", "24594A", "5B3A8C", "9C4A12"]
RULES = [["headings", "colour", "gaps"], ["type", "layout", "lists"], ["captions", "cells", "margins"]]
OF_TEXT = ("style", "font", "size", "line_spacing", "space_after")
OF_HEADINGS = (*OF_TEXT, "role", "level", "color", "bold", "space_before", "keep_with_next")


class HouseStyle(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        draws, pick = stage.draws, stage.draws.pick
        heading_font, body_font = draws.sample(stage.words.list("fonts"), 2)
        colours, sizes = draws.sample(COLOURS, 2), draws.sample([10, 12, 13], 2)
        rule: dict[str, Any] = {
            "display": heading_font, "first": pick([17, 18, 20]), "second": pick([14, 15]),
            "colour": colours[0], "above": pick([20, 22, 24]), "font": body_font, "size": sizes[0],
            "line": Decimal(pick(["1.25", "1.3", "1.5"])), "after": pick([6, 10, 12]),
            "caption": pick([10, 11]), "cell": pick([8, 9]), "margin": pick([72, 80, 85]),
        }  # fmt: skip
        in_comment = stage.branch("amended-at-the-end", "amended-in-a-comment") == "amended-in-a-comment"
        _write_guide(stage, rule, colours[1], sizes[1], in_comment=in_comment)
        colour, size = (colours[1], sizes[0]) if in_comment else (colours[0], sizes[1])
        texts = _write_report(stage)
        stage.ask()

        report, font = Deliverable(REPORT, made_from=REPORT), _font_property(stage.words.language.code)
        first, second, body, items = (report.select(exactly=texts[p]) for p in ("1", "2", "body", "item"))
        headings, cells = report.select(exactly=texts["1"] + texts["2"]), report.select(kind="table")
        captions = report.select(role="caption")
        blank = report.select(kind="paragraph", text=re.compile(r"^\s*$")).where(page_break=True)
        display: dict[str, Any] = {font: heading_font}
        plain: dict[str, Any] = {font: body_font}
        allowed = (
            *(part.may_change(*OF_TEXT, "align", "starts_page") for part in (body, blank)),
            items.may_change("font", "size", "line_spacing", "starts_page"),
            headings.may_change(*OF_HEADINGS, "starts_page"),
            captions.may_change("size", "italic"),
            cells.may_change("size"),
            report.select(kind="section").may_change("margin_left", "margin_right"),
            blank.may_be_added(),
        )
        margins = body.sections().has(margin_left=rule["margin"], margin_right=rule["margin"])
        return Rubric(
            gate("the report can be edited", report.is_editable()),
            gate("it is still the same report", report.is_still_its_input()),
            must("makes every chapter's heading a real one", 5, first.has(role="heading", level=1)),
            must("makes every section's heading a real one", 5, second.has(role="heading", level=2)),
            must("sets the headings in their font", 3, headings.has(bold=True, **display)),
            must("sizes the chapters' headings", 1, first.has(size=rule["first"])),
            must("sizes the sections' headings", 1, second.has(size=rule["second"])),
            must("gives the headings the colour now in force", 5, headings.has(color=colour)),
            must("starts each chapter on a new page", 3, first.has(starts_page=True)),
            must("leaves room above each section", 1, second.has(space_before=rule["above"])),
            must("sets the body text in its font", 3, body.has(**plain)),
            must("gives the body text the size now in force", 5, body.has(size=size)),
            must("justifies the body text", 1, body.has(align="justify")),
            must("spaces the body text's lines", 3, body.has(line_spacing=rule["line"])),
            must("spaces the body text's paragraphs", 1, body.has(space_after=rule["after"])),
            must("sets the lists in the type of the body text", 3, items.has(size=size, **plain)),
            must("spaces the lists' lines", 1, items.has(line_spacing=rule["line"])),
            must("restyles the captions", 1, captions.has(size=rule["caption"], italic=True)),
            must("sizes the text in tables", 3, cells.has(size=rule["cell"])),
            must("sets the side margins", 1, margins),
            never("leaves the cover, the emphasis and the rest alone", 5, report.changed_outside(*allowed)),
            trap("old-rule", first.has(color=colours[0]) if in_comment else body.has(size=sizes[0])),
            trap("refused-change", body.has(size=sizes[1]) if in_comment else first.has(color=colours[1])),
            trap("bold-line", report.select(exactly=stage.words("warning")).has(role="heading")),
            trap("emphasis", all_of(body.has(italic=False), body.has(align="justify"))),
        )

    def solve(self, agent: Solver) -> str:
        rule, font = _read_guide(agent), _font_property(agent.words.language.code)
        blocks = defaultdict(list)
        for line in outline(agent, REPORT):
            level = 2 if agent.falls_for("bold-line") and line.text == agent.words("warning") else 0
            if number := re.match(r"\d(\.\d)? ", line.text):
                level = 2 if number[1] else 1
            blocks[f"Heading {level}" if level else line.style].append(line.number)
        heading, body = (
            {font: rule["display"], "color": rule["colour"]},
            {font: rule["font"], "size": rule["size"]},
        )
        styles = {
            "Heading 1": heading | {"size": rule["first"], "page_break_before": True},
            "Heading 2": heading | {"size": rule["second"], "space_before": rule["above"]},
            "List Bullet": body | {"line_spacing": rule["line"]},
            "Caption": {"size": rule["caption"], "italic": True},
            "Table Text": {"size": rule["cell"]},
        }
        for name, look in styles.items():
            agent.call("word_style", path=REPORT, name=name, format=look)
            if name.startswith("Heading"):
                agent.call("word_format", path=REPORT, blocks=",".join(blocks[name]), style=name, clear=True)
        body |= {"align": "justify", "line_spacing": rule["line"], "space_after": rule["after"]}
        clear = agent.falls_for("emphasis")
        agent.call("word_format", path=REPORT, blocks=",".join(blocks["Body Text"]), format=body, clear=clear)
        agent.call(
            "word_page_setup",
            path=REPORT,
            setup=dict.fromkeys(("margin_left", "margin_right"), rule["margin"]),
        )
        return agent.words("done")


def _font_property(lang: str) -> str:
    return "east_asian_font" if lang == "zh" else "font"


def _write_guide(stage: Stage, rule: dict[str, Any], colour: str, size: int, *, in_comment: bool) -> None:
    words, owner = stage.words, stage.cast.head("marketing")
    *parts, stays, changes = map(build.Heading, words.list("guide.parts"))
    remark = words("colour.adopted" if in_comment else "colour.refused", value=colour, day=stage.day(-16))
    blocks: list[build.Block] = [build.Title(words("guide.title")), words("guide.owner", owner=owner)]
    for heading, keys in zip(parts, RULES, strict=True):
        blocks += [heading, words("guide.styles")] if heading is parts[0] else [heading]
        for key in keys:
            text = words(f"guide.{key}", **rule)
            blocks.append(
                build.Paragraph(build.Commented(text, remark, owner.name) if key == "colour" else text)
            )
    amendment = words("size.refused" if in_comment else "size.adopted", value=size, day=stage.day(-40))
    blocks += [stays, build.Bullets(words.list("guide.stays")), changes, amendment]
    stage.file(GUIDE, build.Report(blocks, lang=words.language.code, author=owner.name))


def _read_guide(agent: Solver) -> dict[str, Any]:
    lines = re.sub(r'(?m)^\[\d+\] \(.+?\) | <comment .*": |>$', "\n", agent.call("word_read", path=GUIDE))
    rule: dict[str, Any] = {}
    for key in (f"guide.{key}" for keys in RULES for key in keys):
        blanks = agent.must_read(key, lines)
        for name in agent.words.blanks(key):
            rule[name] = (
                blanks.text(name) if name in ("display", "font", "colour") else float(blanks.number(name))
            )
    heeded = [] if agent.falls_for("old-rule") else ["adopted"]
    for fate in heeded + ["refused"] * agent.falls_for("refused-change"):
        if change := agent.read(f"size.{fate}", lines):
            rule["size"] = int(change.number("value"))
        if change := agent.read(f"colour.{fate}", lines):
            rule["colour"] = change.text("value")
    return rule


def _write_report(stage: Stage) -> dict[str, list[str]]:
    """Returns the texts of its headings by level, and of its body and its lists."""
    words, draws, manuscript = stage.words, stage.draws, Manuscript(stage)
    chapters, texts = manuscript.chapters(8), defaultdict(list)
    tidy: list[build.Block] = [
        build.Paragraph([*build.inlines(manuscript.opening[0].text), build.Footnote(words("footnote"))]),
        *manuscript.opening[1:],
        build.Paragraph(build.Run(words("warning"), bold=True)),
        *(block for number, chapter in enumerate(chapters, 1) for block in chapter.blocks(number)),
    ]
    faked = [
        heading
        for level, count in ((1, 3), (2, 11))
        for heading in draws.sample(
            [b for b in tidy if isinstance(b, build.Heading) and b.level == level], count
        )
    ]
    details: list[Any] = [build.Run(words("mark"), bold=True, size=14), stage.user.name]
    blocks: list[build.Block] = [
        build.Title(manuscript.title, manuscript.subtitle, details=details, cover=True)
    ]
    for block in tidy:
        if isinstance(block, build.Heading):
            texts[str(block.level)].append(text := build.bare(block.text))
            tinted = build.Heading(build.Run(text, colour=draws.pick(["", "2E75B6"])), block.level)
            block = manuscript.faked(block) if block in faked else tinted
        elif isinstance(block, build.Paragraph):
            texts["body"].append(build.bare(block.text))
            block = manuscript.untidy(block)
        blocks.append(block)
    texts["item"] = [str(item) for chapter in chapters for item in chapter.actions.items]
    stage.file(REPORT, build.Report(blocks, lang=words.language.code, header=manuscript.title))
    return texts
