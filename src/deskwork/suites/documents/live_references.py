"""Replace a report's typed contents, caption numbers and cross-references with fields that keep up."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from deskwork.authoring import (
    Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, never, satisfying, trap,
    worded,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline

REPORT = "report.docx"


class LiveReferences(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words = stage.cast.colleague(), stage.words
        planted, (table, figure) = _write_report(stage), words.list("labels")
        stage.ask()

        report, live, shown = Deliverable(REPORT, made_from=REPORT), defaultdict(list), []
        starts = (re.compile(rf"^{label}\s*\d") for label in (table, figure))
        tables, figures = (report.select(role=["body", "caption"], text=start) for start in starts)
        fields, entries = report.select(kind="field", role="toc"), report.select(role="contents_entry")
        of_tables = fields.where(code=satisfying("of captions", lambda code: "\\c" in code))
        old, promoted = (report.select(exactly=planted[part]) for part in ("typed", "faked"))
        old, foreign = old.without(entries), report.select(text=words("refs.foreign", ref="")[:8])
        allowed: list[Any] = [entries, old, foreign, report.select(text=re.compile(r"^\s*$")).may_be_added()]
        allowed += [part.may_change("text", "formatting") for part in (tables, figures, promoted)]
        allowed += [report.select(kind=["field", "bookmark", "link"], anywhere=True)]
        for kind, section, text, number, title in planted["mentions"]:
            line = report.select(kind="paragraph", section=section, text=text[:8], anywhere=True)
            among = figures if kind == "figure" else tables
            aim = among.nth(number) if number else report.select(role="heading", exactly=title)
            live[kind].append(line.select(kind="field", role="ref").links_to(aim))
            shown.append(line.reads(worded(text)))
            allowed.append(line.may_change("text"))
        entry = satisfying("an entry", re.compile(rf"{planted['headings'][1]}\s*\d").match)
        placed = report.select(kind="paragraph").in_order(words("contents"), entry, words("opening"))
        contents, linked = (
            fields.without(of_tables),
            entries.without(report.select(text=re.compile(f"^{table}"))),
        )
        styled = all_of(tables.has(role="caption"), figures.has(role="caption"))
        return Rubric(
            gate("the report can be edited", report.is_editable()),
            gate("it is still the same report", report.is_still_its_input()),
            must("makes real headings of the faked ones", 3, promoted.has(role="heading", level=2)),
            must("has a live table of contents in the old one's place", 3, all_of(contents.count(1), placed)),
            must("lists just the present headings in it", 5, contents.has_entries(*planted["headings"])),
            must("links its entries", 1, linked.links_to(report.select(role="heading"))),
            must("removes the typed contents", 1, old.is_gone()),
            must("numbers the tables with fields", 3, tables.is_auto_numbered()),
            must("numbers the figures with fields", 3, figures.is_auto_numbered()),
            must("renumbers the tables in order", 3, tables.reads(*map(worded, planted[table]))),
            must("renumbers the figures in order", 1, figures.reads(*map(worded, planted[figure]))),
            must("gives the captions their style", 1, styled),
            must("adds a live list of tables under its heading", 3, but_not(
                of_tables.has_entries(*planted[table]),
                report.select(kind="paragraph").nth(-1).reads(words("tables")))),
            must("links each chapter to its own table", 3, all_of(*live["own"])),
            must("links mentions of other chapters' tables", 3, all_of(*live["far"])),
            must("links the mention whose number misleads", 5, all_of(*live["named"])),
            must("links mentions of figures", 3, all_of(*live["figure"])),
            must("links mentions of sections", 3, all_of(*live["heading"])),
            must("links the mention in a footnote", 3, all_of(*live["note"])),
            must("shows the new numbers in the text", 3, all_of(*shown)),
            never("leaves another document's table alone", 3, foreign.is_changed()),
            never("leaves the rest alone", 5, report.changed_outside(*allowed)),
            trap("another-document", foreign.select(kind="field").exists()),
            trap("by-number-alone",
                 report.select(text=words("refs.named", ref="", text="")[:8]).links_to(tables.nth(1))),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words, lines, replacements = agent.words, outline(agent, REPORT), []
        label = rf"(?:{'|'.join(words.list('labels'))}) \d+"
        captions = [
            (int(x.number), m[1], m[2]) for x in lines if (m := re.match(rf"({label})\W+(.*)", x.text))
        ]
        for line in (line for line in lines if line.style == "Body Text" and not re.match(label, line.text)):
            text = line.footnote or line.text
            is_ours = agent.falls_for("another-document") or not agent.read("refs.foreign", text)
            if found := agent.read("refs.heading", text):
                old = found.text("ref")
                target = next(int(other.number) for other in lines if other.text == old)
            elif is_ours and (typed := re.search(label, text)):
                named = [
                    n for n, _, title in captions if title in text and not agent.falls_for("by-number-alone")
                ]
                near = ((abs(n - int(line.number)), n) for n, own, _ in captions if own == typed[0])
                old, target = typed[0], named[0] if named else min(near)[1]
            else:
                continue
            replacements.append({"old": text, "new": text.replace(old, f"{{ref:{target}}}", 1)})
        agent.run(_number_captions, path=REPORT, labels=words.list("labels"))
        agent.call("word_replace", path=REPORT, replacements=replacements, marks=True)
        contents = [line.number for line in lines if "\t" in line.text]
        agent.call("word_edit", path=REPORT, delete=",".join(contents))
        agent.call("word_contents", path=REPORT, after=int(contents[0]) - 1, depth=2)
        return words("done")


def _write_report(stage: Stage) -> dict[str, list[Any]]:
    """Returns its headings, the faked ones, the typed contents, the mentions, and each label's captions."""
    words, draws, manuscript, planted = (
        stage.words,
        stage.draws,
        Manuscript(stage),
        defaultdict[str, Any](list),
    )
    chapters, (table, figure) = manuscript.chapters(8), words.list("labels")
    twice = stage.branch("number-used-twice", "number-out-of-date") == "number-used-twice"
    numbers, late = sorted(draws.sample(range(2, 13), 8)), draws.integer(5, 7)
    numbers[2], numbers[4], numbers[late] = numbers[4], numbers[2], numbers[0 if twice else late]
    spare = draws.shuffled([s.title for chapter in chapters[1:] for s in chapter.sections[:3] if not s.table])
    extra, planted["faked"] = defaultdict[str, list[build.Block]](list), spare[:4]

    def mention(kind: str, section: str, typed: int, number: int, title: str = "") -> None:
        refs = (f"{figure if kind == 'figure' else table} {n}" if n else title for n in (typed, number))
        line = stage.worded(f"refs.{kind}", ref="|", text=title)
        old, new = (line.replace("|", ref) for ref in refs)
        text: build.Text = [words("refs.noted"), build.Footnote(old)] if kind == "note" else old
        extra[section].append(build.Paragraph(text))
        planted["mentions"].append((kind, section, new, number, title))

    def caption(label: str, typed: int, text: str) -> build.Paragraph:
        planted[label].append(words("caption", label=label, n=len(planted[label]) + 1, text=text))
        return build.Paragraph(build.Run(words("caption", label=label, n=typed, text=text), italic=True))

    for kind, n in zip(("far", "far", "note"), draws.shuffled([2, 3, 4]), strict=True):
        mention(kind, spare.pop(), numbers[n], n + 1)
    mention("named", chapters[0].sections[3].title, numbers[0], late + 1, chapters[late].table.caption)
    for chapter in draws.sample(chapters, 2):
        mention("heading", spare.pop(), 0, 0, chapter.sections[3].title)
    extra[spare.pop()].append(words("refs.foreign", ref=f"{table} {numbers[3]}"))
    for n, chapter in enumerate([chapters[n] for n in sorted(draws.sample(range(1, 8), 3))], 1):
        title, series = words("chart", site=chapter.site), [draws.integer(40, 95) for _ in range(4)]
        mention("figure", last := chapter.sections[3].title, 2 * n, n, chapter.site)
        chart = build.Chart("column", title, words.list("seasons"), [build.Series(title, series)])
        extra[last] += [chart, caption(figure, 2 * n, title)]
    body: list[build.Block] = [build.PageBreak(), words("opening"), *manuscript.opening]
    for n, chapter in enumerate(chapters):
        body += [build.Heading(chapter.title), chapter.lead]
        for part in chapter.sections:
            if part.table:
                mention("own", part.title, numbers[n], n + 1, chapter.site)
                extra[part.title] += [
                    caption(table, numbers[n], part.table.caption),
                    replace(part.table, caption=""),
                ]
            heading = build.Heading(part.title, 2)
            body.append(manuscript.faked(heading) if part.title in planted["faked"] else heading)
            body += [part.paragraphs[0], *extra[part.title], part.paragraphs[1]]
        planted["headings"] += [chapter.title, *(part.title for part in chapter.sections)]
    stale = [
        words("dropped"),
        *(planted["headings"][n] for n in (*range(10), *range(20, 35), *range(10, 20))),
    ]
    planted["typed"] = [f"{title}\t{4 + n // 3}" for n, title in enumerate(stale)]
    first, end = (build.Paragraph(words(key), style="TOC Heading") for key in ("contents", "tables"))
    body[:0] = [build.Title(manuscript.title, manuscript.subtitle, cover=True), first, *planted["typed"]]
    stage.file(REPORT, build.Report([*body, end], lang=words.language.code))
    return planted


def _number_captions(path: str, labels: list[str]) -> None:
    import re

    import docx
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    def mark(paragraph: Any, step: str, code: str = "") -> None:
        paragraph.add_run()._r.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): step}))
        if code:
            paragraph.add_run()._r.append(instruction := OxmlElement("w:instrText"))
            instruction.text = code
            mark(paragraph, "separate")

    report, counts = docx.Document(path), dict.fromkeys(labels, 0)
    for at, paragraph in enumerate(report.paragraphs):
        if found := re.match(rf"({'|'.join(labels)}) \d+(.*)", paragraph.text):
            counts[found[1]] += 1
            paragraph.text, paragraph.style = f"{found[1]} ", "Caption"
            mark(paragraph, "begin", rf"SEQ {found[1]} \* ARABIC")
            paragraph.add_run(str(counts[found[1]]))
            mark(paragraph, "end")
            paragraph.add_run(found[2])
            if found[1] == labels[0]:
                entry = report.add_paragraph(style="toc 1")
                if counts[found[1]] == 1:
                    mark(entry, "begin", rf'TOC \z \c "{found[1]}"')
                entry.add_run(f"{paragraph.text}\t{1 + at // 16}")
        elif paragraph.runs and paragraph.runs[0].bold and paragraph.runs[0].font.size:
            paragraph.text, paragraph.style = paragraph.text, "Heading 2"
    mark(entry, "end")
    report.save(path)
