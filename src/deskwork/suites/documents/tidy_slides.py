"""Tidy a deck by the brand rules. Cards differ in size, some are groups, and one slide's scatter is meant."""

from dataclasses import dataclass, replace
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.decks import StockDeck

DECK, RULES, INK, WARNING = "review.pptx", "brand.docx", "222222", "C00000"
LEFT, RIGHT, BOTTOM, TITLE, NOTE, INSET = 54, 906, 490, (54, 28), (320, 28), 6
FORMS = [(across, grouped) for across in (True, True, False) for grouped in (True, False)]


@dataclass
class Board:
    """A slide of cards, and where they belong."""

    slide: build.Slide
    colour: str
    spots: dict[str, tuple[int, int]]


class TidySlides(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("sales"), stage.words, stage.draws
        stock, rule = StockDeck(stage, chapters=2), stage.branch("margins", "ends")
        theme, lists, tables, at = stock.theme, stock.drawn("list"), stock.drawn("table"), draws.integer(1, 3)
        pages: dict[str, Any] = {s.title: s.slide for s in stock.slides if s.kind != "flow"}
        looks = [build.Run("", colour=WARNING, size=18), build.Run("", colour="1A3C8F")]
        looks += [build.Run("", font=name) for name in words.list("strays")]
        looks += [build.Run("", size=draws.pick([17, 23])), build.Run("", bold=True, size=22)]
        for slide, look in zip(lists, looks, strict=True):
            items = [replace(look, text=line) if n == at else line for n, line in enumerate(slide.lines)]
            pages[slide.title] = slide.with_parts(body=[build.Bullets(items)]).slide
        corners = (draws.integer(10, 40), draws.integer(380, 440)), (draws.integer(620, 700), 474)
        for slide, corner in zip(tables, corners, strict=True):
            source = replace(slide.shapes[0], box=(*corner, *NOTE))
            pages[slide.title] = slide.with_parts(shapes=[source]).slide
        forms = draws.shuffled(FORMS)
        boards = [_board(stage, key, theme, *form) for key, form in zip("abcdef", forms, strict=True)]
        slides = [*pages.values()]
        for page in (*(board.slide for board in boards), _map(stage, theme.accent)):
            slides.insert(draws.integer(1, len(slides)), page)
        shifted = draws.sample([n for n, page in enumerate(slides) if isinstance(page, build.Slide)], 4)
        for n in shifted:
            slides[n] = replace(slides[n], title_box=(draws.integer(60, 84), draws.integer(12, 22), 852, 74))
        stage.file(DECK, stock.file(stock.cover, *slides))
        facts = {"theme": theme, "colours": ", ".join(theme.palette[:3])}
        blocks: list[build.Block] = [build.Title(words("rules.title"))]
        for n, key in enumerate(("type", rule, "column", "fill", "edges", "limits")):
            blocks += [build.Heading(words("rules.headings", n), 2), words(f"rules.{key}", **facts)]
        stage.file(RULES, build.Report(blocks, lang=words.language.code, theme=theme))
        stage.ask()

        deck = Deliverable(DECK, made_from=DECK)
        points = deck.slides(*(slide.title for slide in lists)).bullets()
        warning, groups = deck.select(exactly=lists[0].lines[at]), deck.select(kind="group")
        titles = deck.slides(*(slides[n].title for n in shifted)).select(kind="shape", role="title")
        on = [deck.slides(board.slide.title) for board in boards]
        cards = [page.select(kind="shape", exactly=[*b.spots]) for page, b in zip(on, boards, strict=True)]
        notes = [deck.slides(s.title).select(kind="shape", text=build.bare(s.shapes[0].text)) for s in tables]
        plain, scatter = points.without(warning), deck.slides(words("map.title"))

        def lined_up(board: Board) -> Check:
            page = deck.slides(board.slide.title)
            return all_of(*(page.select(exactly=text).has(x=x, y=y) for text, (x, y) in board.spots.items()))

        def whole(board: Board) -> Check:
            page, checks = deck.slides(board.slide.title), []
            for number, (text, (x, y)) in enumerate(board.spots.items(), 1):
                badge = page.select(kind="group", text=text).select(exactly=str(number))
                checks.append(badge.has(x=x + INSET, y=y + INSET))
            return all_of(*checks)

        fills = (shapes.has(fill=board.colour) for shapes, board in zip(cards, boards, strict=True))
        fonts = points.has(font=theme.body_font, east_asian_font=theme.east_asian_font)
        allowed = (
            *(shapes.may_change("position") for shapes in (titles, groups, *notes)),
            *(shapes.may_change("position", "fill") for shapes in cards),
            *(points.may_change("font", "size"), plain.may_change("color")),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            *(must(f"lines up “{board.slide.title}”", 3, lined_up(board)) for board in boards),
            *(must(f"moves the badges of “{b.slide.title}”", 1, whole(b)) for b in boards if b.slide.groups),
            must("puts the titles back", 3, titles.has(x=TITLE[0], y=TITLE[1])),
            must("sets the points in the house font", 3, fonts),
            must("sets the points in one size", 3, points.has(size=20)),
            must("sets the points in the house colour", 3, plain.has(color=INK)),
            must("gives the cards their brand colours", 3, all_of(*fills)),
            must("brings in the note on the left", 1, notes[0].has(x=LEFT, y=corners[0][1])),
            must("brings in the note in the corner", 1, notes[1].has(x=RIGHT - NOTE[0], y=BOTTOM - NOTE[1])),
            never("keeps the scatter that has a meaning", 3, scatter.without(titles).is_changed()),
            never("leaves the rest alone", 5, deck.changed_outside(*allowed, scatter.without(titles))),
            trap("meant-scatter", scatter.select(exactly=words.list("map.items")).is_aligned("top")),
            trap("warning", warning.has(color=INK)),
        )

    def solve(self, agent: Solver) -> str:
        rules = agent.call("files_read", path=RULES)
        agent.run(
            tidy,
            path=DECK,
            palette=agent.must_read("rules.fill", rules).text("colours").split(", "),
            to_margins=agent.words("rules.margins") in rules,
            spared="" if agent.falls_for("meant-scatter") else agent.words("map.title"),
            warning="" if agent.falls_for("warning") else WARNING,
        )
        return agent.words("done")


def tidy(path: str, palette: list[str], to_margins: bool, spared: str, warning: str) -> None:
    import math

    import pptx
    from pptx.util import Pt

    def spread(cards: list[Any], start: str, size: str, ends: tuple[int, int] | None) -> None:
        place, end = ends or (getattr(cards[0], start), getattr(cards[-1], start) + getattr(cards[-1], size))
        gap = (end - place - sum(getattr(card, size) for card in cards)) // (len(cards) - 1)
        for card in cards:
            setattr(card, start, place)
            place += getattr(card, size) + gap

    deck: Any = pptx.Presentation(path)
    for slide in deck.slides:
        strays = f"a:latin | a:ea | a:solidFill[a:srgbClr/@val!='{warning}']"
        for look in slide.element.xpath("//p:sp[.//p:ph/@idx='1']//a:rPr"):
            look.attrib.pop("sz", None)
            look[:] = [part for part in look if part not in look.xpath(strays)]
        for box in slide.shapes.title.element.xpath(".//a:xfrm"):
            box.getparent().remove(box)
        for fill in slide.element.xpath("//p:spPr/a:solidFill/a:srgbClr[@val!='FFFFFF']"):
            was = bytes.fromhex(fill.get("val"))
            fill.set("val", min((math.dist(bytes.fromhex(colour), was), colour) for colour in palette)[1])
        loose = [shape for shape in slide.shapes if not shape.is_placeholder]
        cards = sorted((s for s in loose if not s.element.xpath(".//@txBox")), key=lambda s: s.left)
        for note in (shape for shape in loose if shape not in cards):
            note.left = min(max(note.left, Pt(54)), Pt(906) - note.width)
            note.top = min(note.top, Pt(490) - note.height)
        if not cards or slide.shapes.title.text == spared:
            continue
        if cards[1].left > cards[0].left + cards[0].width:
            spread(cards, "left", "width", (Pt(54), Pt(906)) if to_margins else None)
            edge, place = "top", cards[0].top if to_margins else min(card.top for card in cards)
        else:
            cards.sort(key=lambda card: card.top)
            spread(cards, "top", "height", None)
            edge, place = "left", cards[0].left
        for card in cards:
            setattr(card, edge, place)
    deck.save(path)


def _board(stage: Stage, key: str, theme: build.Theme, across: bool, grouped: bool) -> Board:
    draws, (title, *texts) = stage.draws, stage.words.list(f"boards.{key}")
    colour, to_margins = draws.pick(theme.palette[:3]), across and stage.chosen_branch == "margins"
    sizes = draws.shuffled([150, 156, 174, 192] if across else [48, 54, 60, 72])
    first, gap = (draws.integer(64, 76), draws.integer(42, 50)) if across else (130, draws.integer(28, 36))
    line, drifts = draws.integer(210, 250), draws.shuffled([6, -9, -16])
    first_wanted, gap_wanted = (LEFT, (RIGHT - LEFT - sum(sizes)) // 3) if to_margins else (first, gap)
    cards, spots, level = [], {}, line + min(drifts) * (across and not to_margins)
    for n, (text, size, drift) in enumerate(zip(texts, sizes, [0, *drifts], strict=True)):
        along = first + sum(sizes[:n]) + n * gap + (draws.pick([-11, -7, 8]) if n in (1, 2) else 0)
        box = (along, line + drift, size, 130) if across else (line + drift, along, 460, size)
        cards.append(build.Shape(text, box, kind="rectangle", fill=colour))
        wanted = first_wanted + sum(sizes[:n]) + n * gap_wanted
        spots[text] = (wanted, level) if across else (level, wanted)
    odd, shade = draws.integer(0, 3), bytes(n + draws.integer(9, 20) for n in bytes.fromhex(colour))
    cards[odd] = replace(cards[odd], fill=shade.hex().upper())
    badges = [(card.box[0] + INSET, card.box[1] + INSET, 34, 34) for card in cards]
    groups = [[cards[n], build.Shape(str(n + 1), badges[n], kind="oval", fill="FFFFFF")] for n in range(4)]
    if grouped:
        return Board(build.Slide(title, groups=draws.shuffled(groups)), colour, spots)
    return Board(build.Slide(title, shapes=draws.shuffled(cards)), colour, spots)


def _map(stage: Stage, fill: str) -> build.Slide:
    tops = stage.draws.shuffled([190, 220, 270, 330])
    items = zip(stage.words.list("map.items"), (90, 270, 530, 720), tops, strict=True)
    cards = [build.Shape(text, (x, y, 160, 80), kind="rectangle", fill=fill) for text, x, y in items]
    axes = zip(stage.words.list("map.axes"), ((54, 126, 400, 30), (620, 450, 280, 30)), strict=True)
    labels = [build.Shape(text, box, kind="text") for text, box in axes]
    return build.Slide(stage.words("map.title"), shapes=[*cards, *labels])
