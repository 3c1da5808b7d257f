"""Make a deck run by itself on a stand. The studio's log says which takes to use, and their lengths set the
timings. Only the speaker notes say which slides visitors may not see."""

import json
from math import ceil
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck
from deskwork.props.decks import StockDeck, StockSlide

DECK, BRIEF, LOG, MENU = "stand.pptx", "brief.docx", "studio-log.txt", 2
#: The verdicts on each narrated slide's takes. The second of `recalled` is withdrawn at the end of the log.
TAKES = {
    "swapped": ["good"], "swapped2": ["good"], "recalled": ["good", "good"], "bettered": ["good", "good"],
    "retaken": ["spoilt", "good"], "retaken2": ["spoilt", "good"], "worsened": ["good", "spoilt"],
    "failed": ["spoilt", "spoilt"], "plain": ["good"], "plain2": ["good"],
}  # fmt: skip


class KioskDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("sales"), stage.words, stage.draws
        stock, rule = StockDeck(stage, chapters=3), stage.branch("pause", "minimum")
        lists, tables = stock.drawn("list"), stock.drawn("table")
        private, narrated = [*lists[:2], tables[0]], draws.shuffled([*lists[2:], *stock.drawn("chart")])
        remarks = {slide.title: stage.worded("remark.private") for slide in private}
        remarks |= {slide.title: stage.worded("remark.public") for slide in (*narrated[:2], tables[1])}
        slides = [s.with_note(remarks[s.title]) if s.title in remarks else s for s in stock.slides]
        dividers = [chapter[0].title for chapter in stock.chapters]
        tiles = [
            build.Shape(t, (84 + 274 * n, 220, 244, 130)) for n, t in enumerate(draws.shuffled(dividers))
        ]
        stage.file(DECK, stock.file(stock.cover, build.Slide(words("menu"), shapes=tiles), *slides))
        clips = _record(stage, dict(zip(TAKES, narrated, strict=True)), private[:2])
        pause, least, short, long = draws.integer(2, 4), 15, draws.integer(5, 8), draws.integer(20, 30, 5)
        rules = [words(f"rules.{key}") for key in ("audience", "menu", "clips")]
        rules += [
            words(f"rules.{rule}", pause=pause, least=least),
            words("rules.silent", short=short, long=long),
        ]
        blocks: list[build.Block] = [build.Title(words("rules.title")), *rules, words("rules.effects")]
        stage.file(BRIEF, build.Report(blocks, lang=words.language.code))
        stage.ask(label=words("label"))

        deck, public = Deliverable(DECK, made_from=DECK), [s for s in stock.slides if s not in private]
        menu, secret = deck.slides(words("menu")), [slide.title for slide in private]
        seconds = {s.title: long if s.kind == "table" else short for s in public if s.title not in clips}
        seconds |= {str(stock.cover.title): short, words("menu"): long}
        shown, media = deck.slides(*seconds, *clips), deck.select(kind="media", hidden=None)

        def timed(title: str, length: float) -> Check:
            wanted = max(ceil(length), least) if rule == "minimum" else ceil(length) + pause
            return deck.slides(title).has_transition(advance_after=wanted)

        plays = {title: deck.slides(title).select(kind="media").embeds(p) for title, (p, _) in clips.items()}
        by_case = {case: slide.title for case, slide in zip(TAKES, narrated, strict=True)}
        voiced = [[s.title for s in chapter if s.title in clips] for chapter in stock.chapters]
        buttons = [deck.slides(slide.title).select(exactly=words("label")) for slide in public]
        every_button = deck.select(exactly=words("label"))
        steady = all_of(*map(every_button.is_aligned, ("left", "top")), every_button.is_in_bounds())
        icons = all_of(media.count(len(clips)), media.is_in_bounds())
        tiles_lead = (menu.select(exactly=title).links_to(deck.slides(title)) for title in dividers)
        silent = (deck.slides(title).has_transition(advance_after=n) for title, n in seconds.items())
        others = shown.without(deck.slides(*dividers))
        allowed = (
            deck.select(kind=("media", "animation", "transition", "link"), hidden=None).may_be_added(),
            deck.select(kind=("shape", "group"), exactly=words("label"), hidden=None).may_be_added(),
            *(deck.slides(*secret, hidden=None).may_change("hidden"), deck.may_change("loop")),
            menu.select(exactly=dividers).may_change("color", "underline"),
        )

        def narrates(name: str, *cases: str) -> Any:
            return must(name, 3, all_of(*(plays[by_case[case]] for case in cases)))

        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("hides what visitors may not see", 5, deck.slides(*secret, hidden=True).count(len(secret))),
            must("links the menu to the chapters", 3, all_of(*tiles_lead)),
            must("links every later slide to the menu", 3, all_of(*(one.links_to(menu) for one in buttons))),
            must("keeps the button in one place on the slide", 1, steady),
            narrates("uses the only take", "plain", "plain2"),
            narrates("passes over spoilt takes", "retaken", "retaken2", "worsened"),
            narrates("uses the later of two good takes", "bettered"),
            narrates("passes over the take that was withdrawn", "recalled"),
            narrates("uses the mislabelled takes where they belong", "swapped", "swapped2"),
            must("adds no other clip, and keeps the icons on the slide", 1, icons),
            must("starts each clip with its slide", 3, media.has(autoplay=True)),
            *(
                must(
                    f"times the narration of chapter {n}", 3, all_of(*(timed(t, clips[t][1]) for t in titles))
                )
                for n, titles in enumerate(voiced, 1)
            ),
            must("times the silent slides", 3, all_of(*silent)),
            must("pushes the dividers in", 1, deck.slides(*dividers).has_transition(effect="push")),
            must("fades the other slides in", 1, others.has_transition(effect="fade")),
            must("ignores stray touches", 1, shown.has_transition(on_click=False)),
            must("runs in a loop, by its timings", 3, deck.has(loop=True, ignores_timings=False)),
            never("leaves the rest alone", 5, deck.changed_outside(*allowed)),
            never("covers nothing with a button or an icon", 3, deck.has_flaws("overlap")),
            trap("speaker-notes", all_of(media.exists(), deck.slides(*secret).exists())),
            trap(
                "end-of-log",
                deck.slides(by_case["swapped"]).select(kind="media").embeds(clips[by_case["swapped2"]][0]),
            ),
            trap("last-take", deck.slides(by_case["failed"]).select(kind="media").exists()),
        )

    def solve(self, agent: Solver, label: str) -> str:
        slides, brief = json.loads(agent.run(print_deck, path=DECK)), agent.call("files_read", path=BRIEF)
        takes, (rule, said) = _usable_takes(agent), agent.which(brief, "rules.pause", "rules.minimum")
        silent = agent.must_read("rules.silent", brief)
        hidden, clips, transitions = [], [], []
        for number, slide in enumerate(slides, 1):
            if agent.read("remark.private", slide["notes"]) and not agent.falls_for("speaker-notes"):
                hidden.append(number)
                continue
            seconds = int(silent.number("long" if slide["rows"] or number == MENU else "short"))
            if path := takes.get(slide["title"]):
                clips.append({"slide": number, "file": path, "autoplay": True})
                whole, is_pause = ceil(agent.length_of(path)), rule == "rules.pause"
                seconds = (
                    whole + int(said.number("pause")) if is_pause else max(whole, int(said.number("least")))
                )
            effect = "push" if slide["layout"] == "Section Header" else "fade"
            transitions += [
                {"slides": str(number), "effect": effect, "advance_after": seconds, "on_click": False}
            ]
        agent.run(add_navigation, path=DECK, menu=MENU, label=label, hidden=hidden)
        agent.call("slides_add_clips", path=DECK, clips=clips)
        agent.call("slides_set_show", path=DECK, transitions=transitions, loop=True)
        return agent.words("done")


def add_navigation(path: str, menu: int, label: str, hidden: list[int]) -> None:
    import pptx
    from pptx.util import Pt

    deck: Any = pptx.Presentation(path)
    slides = list(deck.slides)
    for tile in (shape for shape in slides[menu - 1].shapes if not shape.is_placeholder):
        tile.click_action.target_slide = next(s for s in slides if s.shapes.title.text == tile.text)
    for number, slide in enumerate(slides[menu:], menu + 1):
        if number in hidden:
            slide.element.set("show", "0")
        else:
            button = slide.shapes.add_shape(5, *map(Pt, (690, 498, 110, 32)))
            button.text, button.click_action.target_slide = label, slides[menu - 1]
    deck.save(path)


def _usable_takes(agent: Solver) -> dict[str, str]:
    """The file for each title."""
    titles: dict[str, str] = {}
    for line in agent.call("files_read", path=LOG).splitlines():
        kind, said = agent.which(line, "log.take", "log.withdrawn", "log.swapped")
        if kind == "log.take":
            if agent.read("log.good", said.text("verdict")) or agent.falls_for("last-take"):
                titles[said.text("take")] = said.text("title")
        elif kind == "log.withdrawn" and not agent.falls_for("end-of-log"):
            del titles[said.text("take")]
        elif kind == "log.swapped" and not agent.falls_for("end-of-log"):
            one, other = said.text("one"), said.text("other")
            titles[one], titles[other] = titles[other], titles[one]
    return {title: _path(int(take)) for take, title in titles.items()}


def _path(take: int) -> str:
    return f"narration/take-{take:02}.wav"


def _record(
    stage: Stage, cases: dict[str, StockSlide], private: list[StockSlide]
) -> dict[str, tuple[str, float]]:
    """Writes the takes and their log, and gives the file and the length that each title should get."""
    draws, titles = stage.draws, {case: slide.title for case, slide in cases.items()}
    firsts = [*((titles[case], TAKES[case][0]) for case in TAKES), *((s.title, "good") for s in private)]
    seconds = [(titles[case], verdict) for case in TAKES for verdict in TAKES[case][1:]]
    takes = dict(enumerate([*draws.shuffled(firsts), *draws.shuffled(seconds)], 1))
    lengths = dict(zip(takes, draws.shuffled(range(8, 8 + len(takes))), strict=True))
    clips = {take: (_path(take), whole + draws.integer(2, 8) / 10) for take, whole in lengths.items()}
    number = {case: [take for take in takes if takes[take][0] == title] for case, title in titles.items()}
    (one,), (other,), recalled = number["swapped"], number["swapped2"], number["recalled"][1]
    lines = [stage.words("log.title")]
    for take, (_, verdict) in takes.items():
        stage.file(clips[take][0], build.Sound(clips[take][1], seed=draws.integer(0, 10**6)))
        slate = takes[{one: other, other: one}.get(take, take)][0]
        lines.append(stage.words("log.take", take=take, title=slate, verdict=stage.worded(f"log.{verdict}")))
    lines += [
        "",
        stage.worded("log.withdrawn", take=recalled),
        stage.worded("log.swapped", one=one, other=other),
    ]
    stage.file(LOG, "\n".join(lines) + "\n")
    usable = (
        take for take, (title, verdict) in takes.items() if verdict == "good" and title in titles.values()
    )
    return {takes[take][0]: clips[take] for take in usable if take != recalled}
