"""Merge three teams' decks into a board pack. The teams borrowed each other's slides, and revised some."""

import json
from dataclasses import replace
from datetime import date
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, never, one_of,
    trap, worded,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck
from deskwork.props.decks import StockDeck, StockSlide

PACK, SOURCES = "board.pptx", ("team-a.pptx", "team-b.pptx", "team-c.pptx")
#: The slides that are in two decks, and how the borrowed copy stands to the original.
TWINS = (
    ("list", "later"), ("list", "earlier"), ("list", "later draft"), ("table", "later"), ("table", "earlier"),
    ("chart", "later"),
)  # fmt: skip


class MergeDecks(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("finance"), stage.words, stage.draws
        stock, rule = StockDeck(stage), stage.branch("drop-hidden", "show-hidden")
        plans = [stock.floor_plan(number) for number in range(2)]
        for chapter, plan in zip(draws.sample(stock.chapters, 2), plans, strict=True):
            chapter.insert(draws.integer(2, 5), plan)
        pool = {kind: stock.drawn(kind) for kind in ("list", "table", "chart")}
        twins = [pool[kind].pop() for kind, _ in TWINS]
        *drafts, cleared, hidden = (pool[kind].pop() for kind in ("list", "chart", "list", "list"))
        own = {slide.title: slide for slide in stock.slides}
        own |= {slide.title: slide.with_note(stage.worded("remark.draft")) for slide in drafts}
        own[cleared.title] = cleared.with_note(stage.worded("remark.cleared"))
        own[hidden.title], copies, later = hidden.with_parts(hidden=True), [], dict[str, StockSlide]()
        for slide, (_, copied) in zip(twins, TWINS, strict=True):
            days = [stage.day(-draws.integer(12, 25)), stage.day(-draws.integer(1, 8))]
            first, second = (
                stage.worded("dated", day=day) for day in days[:: -1 if copied == "earlier" else 1]
            )
            own[slide.title], copy = (
                slide.with_note(first),
                slide.revised(draws.integer(3, 9)).with_note(second),
            )
            copies.append(copy.with_note(words("remark.draft", 0)) if copied == "later draft" else copy)
            later |= {slide.title: copy} if copied == "later" else {}
        places, chapters = _write_sources(stage, stock, own, copies), draws.shuffled(stock.chapters)
        agenda = build.Slide(words("agenda"), [build.Bullets([c[0].title for c in chapters], numbered=True)])
        ending = build.TitleSlide(words("ending"), section=True)
        stage.file(PACK, stock.file(stock.cover, agenda, ending, footer=words("footer")))
        stage.ask(hidden=words(f"hidden.{rule}"), colour=stock.theme.accent)

        deck, dropped = Deliverable(PACK, made_from=PACK), [*drafts, *[hidden] * (rule == "drop-hidden")]
        final = {s.title: (own | later)[s.title] for chapter in chapters for s in chapter if s not in dropped}
        on, house = {title: deck.slides(title) for title in final}, stock.theme
        names = [title for title, slide in final.items() if slide.kind != "divider"]
        content, dividers = deck.slides(*names), deck.slides(*(chapter[0].title for chapter in chapters))
        order = [str(stock.cover.title), words("agenda"), *final, words("ending")]
        titles, footers = (content.select(kind="shape", role=role) for role in ("title", "footer"))
        series, slides = content.select(kind="series"), deck.select(kind="slide", hidden=None)
        steps = (on[s.title].select(exactly=s.lines).has(fill=house.accent) for s in stock.drawn("flow"))
        scripts = {title: slide.slide.notes.splitlines() for title, slide in final.items()}
        notes = (on[t].speaker_notes().reads(*map(worded, lines)) for t, lines in scripts.items() if lines)
        pictures = (
            on[title].select(kind="picture").looks_like(path, "fingerprint", kind="picture", slide=number)
            for title, (path, number) in places.items()
        )
        layouts = (
            content.looks_like(PACK, "fill", "backdrop", kind="slide", slide=2),
            dividers.looks_like(PACK, "fill", "backdrop", kind="slide", slide=3),
            titles.looks_like(PACK, "font", "color", kind="shape", role="title", slide=2),
        )
        fonts = content.bullets().has(font=house.body_font, east_asian_font=house.east_asian_font)
        new = slides.where(title=one_of(*own, words("borrowed")))

        def carried(kind: str) -> Check:
            single = (s for s in final.values() if s.kind == kind and all(s.title != t.title for t in twins))
            return all_of(*(slide.stands_on(on[slide.title]) for slide in single))

        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must(
                "has just the right slides, in order",
                5,
                all_of(slides.reads(*order), content.count(len(names))),
            ),
            *(must(f"has the right “{s.title}”", 3, final[s.title].stands_on(on[s.title])) for s in twins),
            *(
                must(f"keeps each other {k}", 1, carried(k))
                for k in ("divider", "list", "table", "chart", "flow")
            ),
            must("keeps the speaker notes", 3, all_of(*notes)),
            must("keeps the pictures", 3, all_of(*pictures, content.keeps_proportions())),
            must("puts the slides on the house layouts", 3, all_of(*layouts)),
            must("sets the points in the house font", 1, fonts),
            must("recolours the charts", 1, series.has(color=house.accent)),
            must("recolours the steps", 1, all_of(*steps)),
            must("gives the pack's footer", 1, footers.reads(*[words("footer")] * len(names))),
            must("keeps the slide numbers", 1, content.select(kind="field", role="page").count(len(names))),
            never("leaves the pack's own slides alone", 3, deck.changed_outside(new.may_be_added())),
            trap("own-copy", twins[0].stands_on(on[twins[0].title])),
            trap("drafts", deck.slides(drafts[0].title).exists()),
            trap("old-colours", but_not(series.exists(), series.where(color=house.accent).exists())),
        )

    def solve(self, agent: Solver, hidden: str, colour: str) -> str:
        words, shows_hidden = agent.words, hidden == agent.words("hidden.show-hidden")
        pack = json.loads(agent.run(print_deck, path=PACK))
        chapters: dict[str, list[str]] = {}
        versions: dict[str, list[tuple[date, int]]] = {}
        chapter, size = list[str](), len(pack)
        for path in SOURCES:
            slides = json.loads(agent.run(print_deck, path=path))
            for number, slide in enumerate(slides[1:], size + 2):
                if slide["layout"] == "Section Header":
                    chapter = chapters.setdefault(slide["title"], [])
                chapter.append(slide["title"])
                is_draft = agent.read("remark.draft", slide["notes"]) and not agent.falls_for("drafts")
                is_missed = agent.falls_for("own-copy") and chapter[0] == words("borrowed")
                if not (is_draft or is_missed or (slide["hidden"] and not shows_hidden)):
                    dated = agent.read("dated", slide["notes"])
                    day = dated.day("day") if dated else agent.today
                    versions.setdefault(slide["title"], []).append((day, number))
            size += len(slides)
            agent.call("slides_arrange", path=PACK, action="copy", slides="all", source=path)
        picked = [max(versions[t])[1] for name in pack[1]["points"] for t in chapters[name] if t in versions]
        agent.run(
            restyle, path=PACK, order=[1, 2, *picked, 3], colour=colour * (not agent.falls_for("old-colours"))
        )
        return words("done")


def restyle(path: str, order: list[int], colour: str) -> None:
    """Keep just these slides: shown, with the second one's footer, no fonts of their own, and this colour."""
    import pptx

    deck: Any = pptx.Presentation(path)
    slides, entries, footer = [*deck.slides], [*deck.slides._sldIdLst], "//p:sp[.//p:ph/@type='ftr']//a:t"
    for slide in slides[3:]:
        slide.element.attrib.pop("show", None)
        for text in slide.element.xpath(footer):
            text.text = slides[1].element.xpath(footer)[0].text
        for font in slide.element.xpath("//a:rPr/a:latin"):
            font.getparent().remove(font)
        fills = slide.element.xpath("//p:sp/p:spPr/a:solidFill/a:srgbClr")
        for shape in (shape for shape in slide.shapes if shape.has_chart):
            fills += shape.chart._chartSpace.xpath("//c:ser/c:spPr//a:srgbClr")
        for fill in fills if colour else ():
            fill.set("val", colour)
    deck.slides._sldIdLst[:] = [entries[number - 1] for number in order]
    for entry in set(entries) - set(deck.slides._sldIdLst):
        deck.part.drop_rel(entry.rId)
    deck.save(path)


def _write_sources(
    stage: Stage, stock: StockDeck, own: dict[str, StockSlide], copies: list[StockSlide]
) -> dict[str, tuple[str, int]]:
    """Each team has a theme of its own. Gives the deck and the slide that each picture is on."""
    words, draws, places = stage.words, stage.draws, dict[str, tuple[str, int]]()
    homes = zip(draws.shuffled([0, 1, 2, draws.integer(0, 2)]), stock.chapters, strict=True)
    home = {slide.title: team for team, chapter in homes for slide in chapter}
    borrower = {copy.title: (home[copy.title] + draws.integer(1, 2)) % 3 for copy in copies}
    for team, theme in enumerate(draws.shuffled([theme for theme in build.THEMES if theme != stock.theme])):
        slides = [
            s.with_parts(shapes=[replace(step, fill=theme.accent) for step in s.shapes])
            if s.kind == "flow"
            else s
            for title, s in own.items()
            if home[title] == team
        ]
        places |= {s.title: (SOURCES[team], n) for n, s in enumerate(slides, 2) if s.kind == "picture"}
        borrowed = [copy for copy in copies if borrower[copy.title] == team]
        annex = [build.TitleSlide(words("borrowed"), section=True)] if borrowed else []
        name = words("teams", team)
        deck = stock.file(build.TitleSlide(name), *slides, *annex, *borrowed, footer=name)
        stage.file(SOURCES[team], replace(deck, theme=theme))
    return places
