"""Lay a report out for print: a bare cover, Roman and Arabic pages, running heads and landscape tables."""

import re
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, satisfying, trap,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline

REPORT, SPEC = "report.docx", "print-spec.docx"
A4 = (595.3, 841.9)


class PageSections(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        words, draws, manuscript = stage.words, stage.draws, Manuscript(stage)
        counting = stage.branch("cover-counted", "cover-not-counted")
        binding, narrow = draws.pick([85, 90, 96]), draws.pick([36, 42, 48])
        code = f"BR-{draws.integer(104, 989)}"
        chapters, (foreword, appendix) = manuscript.chapters(7), words.list("parts")
        host = chapters[draws.integer(1, 5)]
        sites = [chapter.site for chapter in chapters]
        wide = [_wide_table(stage, n, rows) for n, rows in enumerate((words.list("goods"), sites))]
        blocks: list[build.Block] = [
            build.Title(manuscript.title, manuscript.subtitle, details=[stage.user.name, code]),
            build.Paragraph(foreword, style="TOC Heading"),
            *manuscript.opening,
        ]
        for chapter in chapters:
            own = chapter.blocks()
            if chapter is host:
                at = own.index(build.Heading(host.sections[-1].title, 2))
                own[at:at] = [words("leads", 0), wide[0]]
            blocks += own
        blocks += [build.Heading(appendix), words("leads", 1), wide[1], *words.list("notes")]
        stage.file(REPORT, build.Report(blocks, lang=words.language.code, header=words("draft"), footer="1"))
        rules = [words("spec.rules", n) for n in range(len(words.list("spec.rules")))]
        rules[2:2] = [words(f"spec.{counting}")]
        rules += [words("spec.margins", binding=binding, narrow=narrow)]
        spec: list[build.Block] = [build.Title(words("spec.title")), build.Bullets(rules, numbered=True)]
        stage.file(SPEC, build.Report(spec, lang=words.language.code))
        stage.ask()

        report = Deliverable(REPORT, made_from=REPORT)
        cover, front = report.select(exactly=manuscript.title), report.select(exactly=foreword)
        titles = [chapter.title for chapter in chapters]
        first, heads = report.select(exactly=titles[0]), report.select(exactly=[*titles, appendix])
        tables = [
            report.select(kind="table", section=title).where(columns=13) for title in (host.title, appendix)
        ]
        captions = [report.select(role="caption", text=table.caption) for table in wide]
        turned = report.select(kind="table").where(columns=13)
        prose = report.select(kind="paragraph", role=["body", "heading", "list_item", "title"]).without(
            report.select(kind="table")
        )
        prose = prose.without(blank := report.select(kind="paragraph", text=re.compile(r"^\s*$")))
        numbered = prose.without(cover).without(report.select(exactly=[stage.user.name, code]))
        body = numbered.without(report.select(exactly=[build.bare(p.text) for p in manuscript.opening]))
        upright = {
            title: report.select(section=title).without(turned).without(blank)
            for title in [*titles, appendix]
        }
        footer = satisfying(
            f"of {code} and a live page number",
            lambda text: re.fullmatch(rf"\W*{code}\W+page\W*|\W*page\W+{code}\W*", text) and "{page}" in text,
        )
        sideways = [
            all_of(*(p.sections().has(orientation="landscape") for p in pair))
            for pair in zip(tables, captions, strict=True)
        ]
        kept: dict[str, Any] = dict.fromkeys(("margin_top", "margin_bottom"), 68)
        restarts, page = first.is_on_page(1), 2 if counting == "cover-counted" else 1
        return Rubric(
            gate("the report can be edited", report.is_editable()),
            gate("it is still the same report", report.is_still_its_input()),
            must("gives the cover a page of its own", 3, front.has(starts_page=True)),
            must("keeps the header off the cover", 1, cover.has_header("", first_page=True)),
            must("keeps the footer off the cover", 1, cover.has_footer("", first_page=True)),
            must("numbers the foreword in Roman", 3, front.sections().has(page_number_format="lowerRoman")),
            must("gives the foreword its number", 3,
                 all_of(front.has(starts_page=True), front.is_on_page(page))),
            must("heads the foreword with the report's title", 1, front.has_header(manuscript.title)),
            must("starts each chapter and the appendix on a new page", 3, heads.has(starts_page=True)),
            must("starts again from Arabic 1 at the first chapter", 5, all_of(
                first.has(starts_page=True), restarts, first.sections().has(page_number_format="decimal"))),
            must("counts on from there without a break", 3, body.sections().without(first.sections()).has(
                first_page_number=None, page_number_format="decimal")),
            must("heads each chapter's pages with its title", 5,
                 all_of(*(upright[t].has_header(t) for t in titles))),
            must("heads the appendix with its own title", 1, upright[appendix].has_header(appendix)),
            must("keeps the running head over the wide tables", 3,
                 all_of(tables[0].has_header(host.title), tables[1].has_header(appendix))),
            must("puts the code and a live number in every footer", 5,
                 all_of(numbered.has_footer(footer), turned.has_footer(footer))),
            must("turns the wide table in the chapter, with its caption", 3, sideways[0]),
            must("turns the wide table in the appendix, with its caption", 3, sideways[1]),
            must("turns nothing else", 3, all_of(
                turned.sections().has(width=A4[1], height=A4[0]),
                prose.sections().has(width=A4[0], height=A4[1]))),
            must("leaves room for the binding", 1,
                 prose.sections().has(margin_left=binding, margin_right=68, **kept)),
            must("narrows the margins of the landscape pages", 1,
                 turned.sections().has(margin_left=narrow, margin_right=narrow, **kept)),
            never("leaves the text and its formatting alone", 5, report.changed_outside(
                report.select(kind="section"), blank,
                report.select(kind="paragraph").may_change("starts_page"),
                report.select(kind="table").may_change("column_widths"))),
            trap("linked-headers", heads.has_header(appendix)),
            trap("stays-landscape",
                 report.select(exactly=host.sections[-1].title).sections().has(orientation="landscape")),
            trap("restarts-everywhere", heads.is_on_page(1)),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        spec = "\n".join(line.text for line in outline(agent, SPEC))
        margins = agent.must_read("spec.margins", spec)
        agent.run(
            _lay_out,
            path=REPORT,
            first=2 if agent.read("spec.cover-counted", spec) else 1,
            binding=int(margins.number("binding")),
            narrow=int(margins.number("narrow")),
            slip=next(
                filter(agent.falls_for, ("linked-headers", "stays-landscape", "restarts-everywhere")), ""
            ),
        )
        return agent.words("done")


def _wide_table(stage: Stage, number: int, labels: list[str]) -> build.Table:
    caption, corner = stage.words("wide", number).split("|")
    rows = [[label, *(str(stage.draws.integer(11, 98)) for _ in range(12))] for label in labels]
    return build.Table([corner, *stage.words.list("months")], rows, caption=caption, widths=[2.6, *[1] * 12])


def _lay_out(path: str, first: int, binding: int, narrow: int, slip: str) -> None:
    from copy import deepcopy

    import docx
    from docx.enum.section import WD_ORIENTATION
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Pt

    def made(tag: str, **attributes: str) -> Any:
        return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})

    report = docx.Document(path)
    body: Any = report.element.body
    title, code = body[0].text, body[3].text
    starts: list[tuple[Any, str, bool]] = [(body[0], "", False), (body[4], title, False)]
    for block in body[5:-1]:
        if block.tag == qn("w:p") and block.style == "Heading1":
            starts.append((block, block.text, False))
        elif block.tag == qn("w:tbl") and len(block.tblGrid) > 8:
            starts.append((block.getprevious(), starts[-1][1], True))
            starts.append((block.getnext(), starts[-1][1], slip == "stays-landscape"))
    for reference in body.sectPr.xpath("w:headerReference | w:footerReference"):
        body.sectPr.remove(reference)
    for block, _, _ in starts[1:]:
        if block.getprevious().tag != qn("w:p"):
            block.addprevious(made("p"))
        block.getprevious().set_sectPr(deepcopy(body.sectPr))
    section: Any
    for number, (section, (_, head, turned)) in enumerate(zip(report.sections, starts, strict=True)):
        section.left_margin = Pt(binding)
        if turned:
            section.orientation = WD_ORIENTATION.LANDSCAPE
            section.page_width, section.page_height = section.page_height, section.page_width
            section.left_margin = section.right_margin = Pt(narrow)
        if number in (1, 2) or (number and slip == "restarts-everywhere"):
            style, start = ("lowerRoman", first) if number == 1 else ("decimal", 1)
            section._sectPr.pgMar.addnext(made("pgNumType", fmt=style, start=str(start)))
        if number:
            section.header.is_linked_to_previous = number > 2 and slip == "linked-headers"
            section.header.paragraphs[0].text = head
    footer = report.sections[1].footer
    footer.is_linked_to_previous = False
    footer.paragraphs[0].text = f"{code} | "
    footer.paragraphs[0]._p.append(field := made("fldSimple", instr="PAGE"))
    field.append(footer.paragraphs[0].add_run("1")._r)
    report.save(path)
