"""Pour an outline into the house template, whose own slides say how a long section is split."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import ceil
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, build, gate, must, never, trap,
    worded,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck
from deskwork.props.decks import StockDeck, StockSlide
from deskwork.props.outlines import outline

OUTLINE, TEMPLATE, DECK = "outline.docx", "template.pptx", "talk.pptx"
LOOK = ("font", "color", "x", "y")
NESTED = "– "  # How `word_read` shows a sub-point.


@dataclass
class Section:
    title: str
    points: list[list[str]] = field(default_factory=list)
    """Each is followed by its sub-points."""
    script: str = ""
    rows: list[list[str]] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return [line for point in self.points for line in point]


class OutlineToDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("sales"), stage.words, stage.draws
        stock, rule = StockDeck(stage, chapters=2), stage.branch("fill", "even")
        limit, owners = draws.integer(4, 5), stage.cast.colleagues(3)
        chapters = {
            (divider.title, divider.lines[0]): [_section(s) for s in slides if s.kind in ("list", "table")]
            for divider, *slides in stock.chapters
        }
        lengths = {"actions": 2 * limit + draws.integer(1, 2), "risks": limit + 1, "asks": limit}
        closing = [Section(words(f"{key}.title"), script=words(f"{key}.script")) for key in lengths]
        for section, (key, length) in zip(closing, lengths.items(), strict=True):
            section.points = [[line] for line in draws.sample(words.list(f"{key}.points"), length)]
            for point, owner in zip(draws.sample(section.points, 2), draws.sample(owners, 2), strict=True):
                point.append(words("owner", who=owner))
        chapters[words("closing", 0), words("closing", 1)] = draws.shuffled(closing)
        parked, kept = (slide.title for slide in stock.drawn("list")[:2])
        remarks = {parked: stage.worded("remark.parked"), kept: stage.worded("remark.kept")}
        blocks: list[build.Block] = [build.Title(stock.cover.title, stock.cover.subtitle)]
        for (title, lead), sections in chapters.items():
            blocks += [build.Heading(title), lead, *(b for s in sections for b in _blocks(stage, s, remarks))]
            sections[:] = [section for section in sections if section.title != parked]
        stage.file(OUTLINE, build.Report(blocks, lang=words.language.code, author=stage.user.name))
        guides = words.list("guide.making"), [words("guide.limit", limit=limit), *words.list(f"guide.{rule}")]
        pages = [build.Slide(words("guides", n), [build.Bullets(lines)]) for n, lines in enumerate(guides)]
        cover, divider = words.list("sample.cover"), words.list("sample.divider")
        samples = build.TitleSlide(*cover), build.TitleSlide(*divider, section=True)
        stage.file(TEMPLATE, stock.file(*samples, *pages, footer=words("sample.footer")))
        stage.ask(footer=words("footer"))

        deck, every = Deliverable(DECK), [section for sections in chapters.values() for section in sections]
        split = {section.title: _split(words, section, limit, rule) for section in every}
        order = [str(stock.cover.title), words("agenda")]
        for (title, _), sections in chapters.items():
            order += [title, *(part.title for section in sections for part in split[section.title])]
        parts = [part for pieces in split.values() for part in pieces]
        names = [title for title, _ in chapters]
        first, dividers = deck.select(kind="slide", slide=1), deck.slides(*names)
        content = deck.slides(words("agenda"), *(worded(part.title) for part in parts))
        footers, bodies = (content.select(kind="shape", role=role) for role in ("footer", "body"))
        on = {part.title: deck.slides(worded(part.title)) for part in parts}

        def holds(sections: Sequence[Section]) -> Check:
            wanted = [(p.title, p.lines) for s in sections for p in split[s.title] if p.points]
            return all_of(*(on[title].bullets().reads(*map(worded, lines)) for title, lines in wanted))

        def styled(slides: Selection, number: int, count: int) -> Check:
            titles = slides.select(kind="shape", role="title")
            ground = slides.looks_like(TEMPLATE, "fill", "backdrop", kind="slide", slide=number)
            look = titles.looks_like(TEMPLATE, *LOOK, kind="shape", role="title", slide=number)
            return all_of(ground, look, titles.count(count))

        cells = [(on[p.title].select(kind="cell"), chain(*p.rows)) for p in parts if p.rows]
        scripts = [on[p.title].speaker_notes().reads(worded(p.script)) for p in parts if p.script]
        leads = (deck.slides(title).bullets().reads(lead) for title, lead in chapters)
        below, spoken, total = content.bullets().where(level=2), content.speaker_notes(), len(parts) + 1
        nested = [line for part in parts for point in part.points for line in point[1:]]
        (actions, risks, asks), subtitle = closing, worded(str(stock.cover.subtitle))
        slides = deck.select(kind="slide", hidden=None)
        overrun = words(f"part.{rule}", title=asks.title, n=2, of=2)
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("has just these slides", 5, slides.reads(*map(worded, order))),
            must("gives the subtitle", 1, first.select(role="subtitle").reads(subtitle)),
            must("lists the chapters in an agenda", 3, deck.slides(words("agenda")).bullets().reads(*names)),
            must("gives each divider its line", 1, all_of(*leads)),
            *(must(f"fills chapter {n}", 3, holds(s)) for n, s in enumerate([*chapters.values()][:2], 1)),
            must("splits a section in three", 3, holds([actions])),
            must("splits a section in two", 3, holds([risks])),
            must("keeps whole the section that just fits", 3, holds([asks])),
            must("nests the sub-points", 3, below.reads(*nested)),
            must("makes real tables", 3, all_of(*(grid.reads(*map(worded, texts)) for grid, texts in cells))),
            must("puts what is said into the notes", 3, all_of(*scripts, spoken.count(len(scripts)))),
            must("uses the template's cover", 1, styled(first, 1, 1)),
            must("uses the template's dividers", 1, styled(dividers, 2, len(names))),
            must("uses the template's content slides", 3, styled(content, 3, total)),
            must("keeps the look", 1, bodies.looks_like(TEMPLATE, *LOOK, kind="shape", role="body", slide=3)),
            must("sets the footer", 1, footers.reads(*[words("footer")] * total)),
            must("numbers the slides", 1, content.select(kind="field", role="page").count(total)),
            never("leaves nothing empty", 1, deck.has_flaws("placeholders", placeholders=[*cover, *divider])),
            never("covers nothing", 1, deck.has_flaws("overlap")),
            trap("parked", deck.slides(parked).exists()),
            trap("sub-points", deck.slides(overrun).exists()),
            trap("flat", all_of(content.bullets().has(level=1), content.says(nested[0]))),
        )

    def solve(self, agent: Solver, footer: str) -> str:
        words, guide = agent.words, json.loads(agent.run(print_deck, path=TEMPLATE))[-1]["points"]
        limit = int(agent.must_read("guide.limit", guide[0]).number("limit"))
        rule = "fill" if guide[1:] == words.list("guide.fill") else "even"
        cover, lead, *lines = outline(agent, OUTLINE)
        names = [line.text for line in lines if line.style == "Heading 1"]
        pages = [("Title Slide", Section(cover.text, [[lead.text]]))]
        pages.append(("Title and Content", Section(words("agenda"), [[name] for name in names])))
        for line in lines:
            section, said = pages[-1][1], agent.read("say", line.text)
            if line.style.startswith("Heading"):
                remarks = [] if agent.falls_for("parked") else [text for _, text in line.comments]
                layout = "Section Header" if line.style == "Heading 1" else "Title and Content"
                pages.append(("" if agent.read_any("remark.parked", remarks) else layout, Section(line.text)))
            elif said:
                section.script = said.text("script")
            elif not line.style:
                section.rows += [[]] * (not section.rows or len(section.rows[-1]) == 3)
                section.rows[-1].append(line.text)
            elif line.text.startswith(NESTED) and not agent.falls_for("sub-points"):
                section.points[-1].append(line.text.replace(NESTED, "" if agent.falls_for("flat") else "  "))
            else:
                section.points.append([line.text])
        pages = [(layout, part) for layout, s in pages if layout for part in _split(words, s, limit, rule)]
        slides = [
            {"layout": layout, "title": s.title, "bodies": ["\n".join(s.lines)], "notes": s.script}
            for layout, s in pages
        ]
        agent.call("slides_create", path=DECK, template=TEMPLATE)
        agent.call("slides_add", path=DECK, slides=slides)
        for number, rows in ((n, s.rows) for n, (_, s) in enumerate(pages, 1) if s.rows):
            agent.call("slides_table", path=DECK, slide=number, rows=rows)
        content = ",".join(str(n) for n, (layout, _) in enumerate(pages, 1) if layout == "Title and Content")
        agent.call("slides_footers", path=DECK, text=footer, numbers=True, slides=content)
        return words("done")


def _section(slide: StockSlide) -> Section:
    if slide.rows:
        return Section(slide.title, rows=slide.grid)
    return Section(slide.title, [[line] for line in slide.lines], slide.slide.notes.split("\n")[0])


def _blocks(stage: Stage, section: Section, remarks: dict[str, str]) -> Iterator[build.Block]:
    title, remark = section.title, remarks.get(section.title)
    yield build.Heading(build.Commented(title, remark, stage.user.name) if remark else title, 2)
    if section.rows:
        yield build.Table(section.rows[0], section.rows[1:])
    else:
        items: list[str | build.Bullets] = []
        for point, *below in section.points:
            items += [point, build.Bullets(below)] if below else [point]
        yield build.Bullets(items)
        yield build.Paragraph(build.Run(stage.words("say", script=section.script), italic=True))


def _split(words: Any, section: Section, limit: int, rule: str) -> list[Section]:
    left, count, parts = section.points, ceil(len(section.points) / limit), []
    for done in range(count if count > 1 else 0):
        size = limit if rule == "fill" else ceil(len(left) / (count - done))
        marked = words(f"part.{rule}", title=section.title, n=done + 1, of=count)
        title = marked if done or rule == "even" else section.title
        parts.append(Section(title, left[:size], "" if done else section.script))
        left = left[size:]
    return parts or [section]
