"""Make a draft look like an earlier report, whose rules can only be seen. None of its text may come along."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript

DRAFT, EXAMPLE = "draft.docx", "example.docx"
COLOURS = ["7A2236", "24594A", "5B3A8C", "9C4A12"]
BODY = ["Body Text", "Opening", "Lead", "Note"]
OF_TEXT = ("style", "font", "size", "color", "align", "line_spacing", "space_before", "space_after")


class MatchExample(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        words, pick, manuscript = stage.words, stage.draws.pick, Manuscript(stage)
        display, font = stage.draws.sample(words.list("fonts"), 2)
        accent, second = stage.draws.sample(COLOURS, 2)
        size, line, after, indent = pick([10, 12]), pick([1.2, 1.3, 1.4]), pick([3, 5, 6]), pick([18, 24, 28])
        flush = stage.branch("flush-after-a-heading", "always-indented") == "flush-after-a-heading"
        chapter, section = pick([18, 20, 22]), pick([13, 15])
        margin, inset = pick([76, 85, 90]), pick([30, 36, 42])
        above, below, small = pick([16, 20]), pick([10, 14]), pick([8.5, 9.5])
        run, layout = build.Run("", font=font, size=size), build.Layout
        head = build.Run("", font=display, colour=accent)
        slanted = replace(head, size=section, colour=second, italic=True, bold=False)
        styles = [
            build.Style("Title", replace(head, size=30), layout(align="center")),
            build.Style("Subtitle", build.Run("", font=display), layout(align="center")),
            build.Style("Heading 1", replace(head, size=chapter), layout(after=below), new_page=True),
            build.Style("Heading 2", slanted, layout(before=above)),
            build.Style("Body Text", run, layout(align="justify", line=line, after=after, first_line=indent)),
            build.Style("Opening", run, layout(first_line=0 if flush else indent)),
            build.Style("Lead", replace(run, size=size + 2, colour=accent), layout(first_line=0)),
            build.Style(
                "Note", replace(run, size=size - 1, colour=second), layout(indent=inset, first_line=0)
            ),
            build.Style("List Bullet", run, layout(after=2)),
            build.Style("Caption", replace(run, size=10, colour=accent), layout(align="center")),
            build.Style("Table Text", replace(run, size=small)),
        ]
        theme = replace(build.HARBOUR, palette=(accent, *build.HARBOUR.palette[1:]))
        earlier, lang, old_title = manuscript.chapters(3), words.language.code, words("example.title")
        model: list[build.Block] = [
            build.Title(old_title, words("example.subtitle")),
            *_styled(stage, earlier),
        ]
        stage.file(
            EXAMPLE,
            build.Report(model, lang=lang, theme=theme, styles=styles, side_margin=margin, header=old_title),
        )
        texts = _write_draft(stage, manuscript)
        stage.ask()

        draft = Deliverable(DRAFT, made_from=DRAFT)
        first, sub, rest, opening, leads, notes = (
            draft.select(exactly=texts[part]) for part in ("1", "2", *BODY)
        )
        body, prose = (
            draft.select(exactly=[text for part in BODY[:n] for text in texts[part]]) for n in (2, 4)
        )
        title, subtitle = (draft.select(exactly=text) for text in (manuscript.title, manuscript.subtitle))
        items, captions = draft.select(role="list_item"), draft.select(role="caption")
        tables = draft.select(kind="table")
        blank = draft.select(kind="paragraph", text=re.compile(r"^\s*$")).where(page_break=True)
        leaked = "|".join([old_title, words("example.subtitle"), *(chapter.site for chapter in earlier)])
        leak = draft.select(text=re.compile(leaked), anywhere=True).exists()
        allowed: tuple[Any, ...] = (
            prose.may_change(*OF_TEXT, "indent_first", "indent_left", "starts_page"),
            *(
                part.may_change("formatting")
                for part in (first, sub, title, subtitle, items, captions, tables)
            ),
            draft.select(kind="section"),
            blank.may_be_added(),
        )
        headers = tables.select(range="A1:D1").has(fill=accent, color="FFFFFF", bold=True)
        centred = (
            title.has(font=display, size=30, color=accent, align="center"),
            subtitle.has(font=display, align="center"),
        )
        return Rubric(
            gate("the draft can be edited", draft.is_editable()),
            gate("it is still the same draft", draft.is_still_its_input()),
            must("sets the title and subtitle", 1, all_of(*centred)),
            must("makes real headings at both levels", 5,
                 all_of(first.has(role="heading", level=1), sub.has(role="heading", level=2))),
            must("matches the chapters' headings", 3,
                 first.has(font=display, size=chapter, color=accent, bold=True)),
            must("matches the sections' headings", 3,
                 sub.has(font=display, size=section, color=second, italic=True, bold=False)),
            must("spaces the headings", 1, all_of(first.has(space_after=below), sub.has(space_before=above))),
            must("starts each chapter on a new page", 3, first.has(starts_page=True)),
            must("matches the type of the body text", 5,
                 all_of(prose.has(font=font), body.has(size=size, color="222222"))),
            must("justifies the text", 1, prose.has(align="justify")),
            must("spaces lines and paragraphs", 3, prose.has(line_spacing=line, space_after=after)),
            must("indents just the paragraphs that the example does", 5,
                 all_of(rest.has(indent_first=indent), opening.has(indent_first=0 if flush else indent))),
            must("picks out each chapter's first paragraph", 3,
                 leads.has(size=size + 2, color=accent, indent_first=0)),
            must("sets the notes apart", 3,
                 notes.has(size=size - 1, color=second, indent_left=inset, indent_first=0)),
            must("matches the lists", 1, items.has(font=font, size=size, space_after=2)),
            must("matches the captions", 1, captions.has(font=font, size=10, color=accent, align="center")),
            must("colours the tables' header rows", 3, headers),
            must("matches the tables' type and lines", 3, all_of(
                tables.has(font=font, size=small),
                tables.select(range="A2:D7").has(border_bottom=True, border_left=False))),
            must("matches the margins", 1, body.sections().has(margin_left=margin, margin_right=margin)),
            must("heads the pages with the draft's own title", 3, body.has_header(manuscript.title)),
            must("numbers the pages", 1, body.has_footer("{page}")),
            never("takes none of the example's words", 5, leak),
            never("keeps the wording and the emphasis", 5, draft.changed_outside(*allowed)),
            trap("example-header", leak),
            trap("one-body-style", leads.has(size=size, font=font)),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        slip = next(filter(agent.falls_for, ("example-header", "one-body-style")), "")
        agent.run(_restyle, path=DRAFT, example=EXAMPLE, note=agent.words("note"), slip=slip)
        return agent.words("done")


def _styled(stage: Stage, chapters: list[Any]) -> Iterator[build.Block]:
    """The chapters' blocks, each paragraph with the style that its place gives it."""
    for number, chapter in enumerate(chapters, 1):
        blocks, noted = chapter.blocks(number), stage.draws.pick(chapter.sections).paragraphs[-1]
        for before, block in zip([None, *blocks], blocks, strict=False):
            if not isinstance(block, build.Paragraph):
                yield block
                continue
            style = (
                ("Lead", "Opening")[before.level - 1] if isinstance(before, build.Heading) else "Body Text"
            )
            yield build.Paragraph(block.text, build.Layout(), style)
            if block is noted:
                yield build.Paragraph(stage.worded("notes", site=chapter.site), style="Note")


def _write_draft(stage: Stage, manuscript: Manuscript) -> dict[str, list[str]]:
    """Returns the texts of its headings by level, and of its paragraphs by the style that they should get."""
    texts = defaultdict(list)
    blocks: list[build.Block] = [build.Title(manuscript.title, manuscript.subtitle)]
    for block in _styled(stage, manuscript.chapters(9)):
        if isinstance(block, build.Heading):
            texts[str(block.level)].append(build.bare(block.text))
            block = manuscript.faked(block)
        elif isinstance(block, build.Paragraph):
            texts[block.style].append(build.bare(block.text))
            block = manuscript.untidy(block)
        blocks.append(replace(block, style="Table Grid") if isinstance(block, build.Table) else block)
    stage.file(DRAFT, build.Report(blocks, lang=stage.words.language.code, footer=""))
    return texts


def _restyle(path: str, example: str, note: str, slip: str) -> None:
    import re
    from copy import deepcopy

    import docx

    draft: Any = docx.Document(path)
    model: Any = docx.Document(example)
    draft.styles.element[:] = deepcopy(model.styles.element)[:]
    previous = ""
    for paragraph in draft.element.body.xpath("w:p[w:pPr/w:pStyle/@w:val = 'BodyText']"):
        style = {"Heading1": "Lead", "Heading2": "Opening"}.get(previous, "BodyText")
        style = (
            "BodyText" if slip == "one-body-style" else "Note" if paragraph.text.startswith(note) else style
        )
        direct = "w:pPr/w:spacing | .//w:rFonts | .//w:sz"
        if number := re.match(r"\d(\.\d)? ", paragraph.text):
            style, direct = "Heading2" if number[1] else "Heading1", ".//w:rPr"
        for setting in paragraph.xpath(direct):
            setting.getparent().remove(setting)
        paragraph.style = previous = style
    for table in draft.tables:
        table.style = model.tables[0].style.name
    page, models = draft.sections[0], model.sections[0]
    page.left_margin, page.right_margin = models.left_margin, models.right_margin
    page.header.paragraphs[0].text = (model if slip == "example-header" else draft).paragraphs[0].text
    page.footer._element[:] = deepcopy(models.footer._element)[:]
    draft.save(path)
