"""Pour a hard-wrapped printout into a template, whose own guidance says how it is to be filled."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, never, trap,
    worded,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript

TEMPLATE, TEXT, REVIEW = "template.docx", "review.txt", "review.docx"
FIELDS = ("title", "subtitle", "author", "date", "reference", "status")
LEAD, PLAIN = "Lead", "Report Text"
PAGE_LINES = 48


class PourTemplate(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        words, manuscript = stage.words, Manuscript(stage)
        status, theme = stage.branch("draft", "approved"), stage.draws.pick(build.THEMES)
        values = (
            manuscript.title, manuscript.subtitle, stage.cast.colleague().name,
            words.language.day(stage.day(-stage.draws.integer(2, 9)), "year"),
            f"RV{stage.draws.integer(104, 989)}", words(f"status.{status}"),
        )  # fmt: skip
        facts = dict(zip(FIELDS, values, strict=True))
        chapters = {words("opening"): [*manuscript.opening]} | {
            chapter.title: [block for block in chapter.blocks()[1:] if not isinstance(block, build.Table)]
            for chapter in manuscript.chapters(5)
        }
        front = "\n".join(map(": ".join, zip(words.list("labels"), values, strict=True)))
        stage.file(TEXT, f"{front}\n\n{_printed(chapters, 36 if words.language.code == 'zh' else 72)}")
        stage.file(TEMPLATE, _template(stage, theme))
        stage.ask()

        review = Deliverable(REVIEW, made_from=TEMPLATE)
        lines = {title: review.select(kind="paragraph", section=title) for title in chapters}
        blocks = [block for own in chapters.values() for block in own]
        paragraphs = [block for block in blocks if isinstance(block, build.Paragraph)]
        headings, bylines = review.select(role="heading"), review.select(role="body").where(style="Byline")
        prose = [review.select(role="body", section=title) for title in chapters]
        leads, rest = [own.nth(1) for own in prose], [own.without(own.nth(1)) for own in prose]
        cover = [words("bylines", n, **facts) for n in range(2)] + [words("warning")] * (status == "draft")
        guidance = review.select(section=words("guidance.title"))
        empty = review.select(kind="paragraph", text=re.compile(r"^\s*$"))
        placeholders = review.select(kind="paragraph", text="{{", anywhere=True)
        content, warning = review.select(exactly="{{content}}"), review.select(exactly=words("warning"))
        header = review.select(kind="header", role="default")
        return Rubric(
            gate("the review can be edited", review.is_editable()),
            must("fills in the title and subtitle", 1,
                 review.select(role=["title", "subtitle"]).reads(manuscript.title, manuscript.subtitle)),
            must("fills in the cover as its status requires", 3, bylines.reads(*map(worded, cover))),
            must("fills in the header", 3, header.reads(words("header", **facts))),
            must("fills in the footer, and keeps its page number live", 3,
                 lines[words("opening")].has_footer(f"{words(f'marking.{status}')} · {{page}}")),
            must("deletes the guidance, and leaves no empty or stray paragraphs", 1, all_of(
                but_not(guidance.is_gone(), empty.where(page_break=False).count(at_least=2)),
                review.select(kind="paragraph").without(bylines).nth(3).reads(words("opening")))),
            must("makes the chapter headings, ahead of the closing notice", 3,
                 headings.where(level=1).reads(*chapters, words("notice.title"))),
            must("makes the section headings", 3,
                 headings.where(level=2).reads(*(b.text for b in blocks if isinstance(b, build.Heading)))),
            *(must(f"gives chapter {n} in whole paragraphs", 3,
                   lines[title].reads(title, *(worded(text) for block in own for text in _texts(block))))
              for n, (title, own) in enumerate(chapters.items(), 1)),
            must("opens each chapter in the lead style", 3,
                 all_of(*(lead.has(style=LEAD, size=13, color=theme.accent) for lead in leads))),
            must("sets the other paragraphs in the text style", 3,
                 all_of(*(own.has(style=PLAIN, size=10.5, align="justify") for own in rest))),
            must("makes real bulleted lists", 3, review.select(role="list_item").where(list="bullet").reads(
                *(worded(text) for b in blocks if isinstance(b, build.Bullets) for text in _texts(b)))),
            must("turns the asterisks into emphasis", 3, all_of(
                *_emphasis(review, paragraphs),
                *(own.has(bold=False, italic=False, on=words("stop")) for own in prose))),
            never("keeps the rest of the template", 3, review.changed_outside(
                guidance, content, warning, empty,
                placeholders.may_change("text"), review.select(kind="paragraph").may_be_added())),
            trap("body-only", header.says("{{")),
            trap("page-numbers-kept", review.select(role="body", text=re.compile(r"^- \d+ -$")).exists()),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words = agent.words
        source = agent.run(_print_text, path=TEXT)
        if not agent.falls_for("page-numbers-kept"):
            source = re.sub(r"\n\n +- \d+ -\n\n", "\n", source)
        front, *parts = source.strip().split("\n\n")
        facts = dict(zip(FIELDS, (line.partition(": ")[2] for line in front.splitlines()), strict=True))
        status = "draft" if facts.pop("status") == words("status.draft") else "approved"
        facts["marking"] = words(f"marking.{status}")
        joint, blocks = "" if words.language.code == "zh" else " ", list[dict[str, Any]]()
        for part in parts:
            if underlined := re.fullmatch(r"(.+)\n([=-])+", part):
                blocks.append({"text": underlined[1], "kind": "heading", "level": 1 + (underlined[2] == "-")})
                continue
            for item in filter(None, part.split("  • ")):
                style = LEAD if blocks[-1].get("level") == 1 else PLAIN
                look = {"kind": "bullet"} if "•" in part else {"style": style}
                blocks.append({"text": joint.join(map(str.strip, item.splitlines())), **look})
        shown = agent.call("word_read", path=TEMPLATE)
        warning, first, last = (
            int(re.findall(rf"\[(\d+)\] \(.+?\) {re.escape(text)}", shown)[0])
            for text in (words("warning"), words("guidance.title"), "{{content}}")
        )
        agent.call("word_create", path=REVIEW, template=TEMPLATE)
        agent.call("word_insert", path=REVIEW, blocks=blocks, after=last)
        agent.call("word_edit", path=REVIEW, delete=f"{first}-{last}" + f",{warning}" * (status != "draft"))
        fills = [{"old": f"{{{{{name}}}}}", "new": value} for name, value in facts.items()]
        if agent.falls_for("body-only"):
            agent.call("word_replace", path=REVIEW, replacements=fills[:-1], blocks=f"1-{first}")
        else:
            agent.call("word_replace", path=REVIEW, replacements=fills)
        return words("done")


def _print_text(path: str) -> None:
    from pathlib import Path

    print(Path(path).read_text(encoding="utf-8"))


def _template(stage: Stage, theme: build.Theme) -> build.Report:
    words, blanks = stage.words, {name: f"{{{{{name}}}}}" for name in (*FIELDS, "marking", "content")}
    title, subtitle, marking, content = (
        build.in_pieces(blanks[name]) for name in ("title", "subtitle", "marking", "content")
    )
    bylines = [build.in_pieces(words("bylines", n, **blanks)) for n in range(2)]
    named = {name: words(f"marking.{name}") for name in ("draft", "approved")} | {"lead": LEAD, "text": PLAIN}
    rules = [words("guidance.rules", n, **named) for n in words.wordings("guidance.rules")]
    blocks: list[build.Block] = [
        build.Title(title, subtitle, cover=True,
                    details=[*bylines, build.Run(words("warning"), bold=True, colour="B3261E")]),
        build.Heading(words("guidance.title")), build.Bullets(rules), build.Paragraph(content),
        build.Heading(words("notice.title")), *words.list("notice.text"),
    ]  # fmt: skip
    styles = [
        build.Style(LEAD, build.Run("", size=13, colour=theme.accent)),
        build.Style(PLAIN, build.Run("", size=10.5), build.Layout(align="justify")),
    ]
    return build.Report(
        blocks, lang=words.language.code, theme=theme, styles=styles,
        header=build.in_pieces(words("header", **blanks)), footer=[*marking, " · ", build.PAGE],
    )  # fmt: skip


def _texts(block: Any) -> list[str]:
    return (
        [str(item) for item in block.items] if isinstance(block, build.Bullets) else [build.bare(block.text)]
    )


def _printed(chapters: dict[str, list[Any]], width: int) -> str:
    """A page ends only inside a sentence, so that it is plain that the paragraph goes on."""
    lines, wrap = list[str](), partial(textwrap.wrap, width=width, break_on_hyphens=False)
    for title, blocks in chapters.items():
        lines += [title, "=" * 40, ""]
        for block in blocks:
            if isinstance(block, build.Heading):
                lines += [*_texts(block), "-" * 40]
            elif isinstance(block, build.Bullets):
                for item in _texts(block):
                    lines += wrap(item, initial_indent="  • ", subsequent_indent="    ")
            else:
                marks = ((run.text, "**" if run.bold else "*" * bool(run.italic)) for run in _runs(block))
                text = "".join(mark + words + mark for words, mark in marks)
                lines += wrap(text)
            lines.append("")
    page = 1
    for n, line in enumerate(lines[:-1]):
        if n > page * PAGE_LINES and line[-1:].isalpha() and lines[n + 1][:1].isalpha():
            lines[n] += f"\n\n{f'- {page} -':>38}\n"
            page += 1
    return "\n".join(lines)


def _runs(paragraph: build.Paragraph) -> list[Any]:
    return [build.Run(run) if isinstance(run, str) else run for run in build.inlines(paragraph.text)]


def _emphasis(review: Deliverable, paragraphs: Sequence[build.Paragraph]) -> Iterator[Check]:
    """Of the words that are never left plain, since a check finds them by their text."""
    runs = [run for paragraph in paragraphs for run in _runs(paragraph)]
    plain = " ".join(run.text for run in runs if not (run.bold or run.italic)).casefold()
    for run in dict.fromkeys(runs):
        if run.text.casefold() not in plain:
            stressed = review.select(role="body", text=run.text)
            yield stressed.has(on=run.text, bold=bool(run.bold), italic=bool(run.italic))
