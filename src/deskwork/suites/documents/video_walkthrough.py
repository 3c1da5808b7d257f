"""Make a how-to deck from a screen recording that has a wrong turn and a value put right later."""

import re
from dataclasses import dataclass, replace

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Selection, Solver, Stage, all_of, any_of, build, but_not, gate,
    must, never, satisfying, trap,
)  # fmt: skip
from deskwork.props.screens import Screen

DECK, EXAMPLE, TAKES = "howto.pptx", "example.pptx", ("take1.avi", "take2.avi")
SCREENS = ("size", "packing", "storage", "reorder", "price", "delivery", "warranty", "quality", "shop")
SHORTEST_SCENE = 3


@dataclass(frozen=True)
class Step:
    screen: Screen
    """As it opens."""
    field: str
    value: int
    button: str

    def done(self, pressed: str = "") -> Screen:
        fields = {**self.screen.fields, self.field: self.value}
        return replace(self.screen, fields=fields, pressed=pressed or self.button)


class VideoWalkthrough(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("sales"), stage.words, stage.draws
        good, failed = TAKES if stage.branch("first-take", "second-take") == "first-take" else TAKES[::-1]
        visited = [_draw_step(stage, name) for name in SCREENS]
        detour, mended = visited[draws.integer(1, 3)], visited[draws.integer(5, 7)]
        steps, slip = [step for step in visited if step != detour], replace(mended, value=mended.value + 30)
        code, (cancel, back) = f"SKU-{draws.integer(40000, 89999)}", words.list("ways_out")
        screens = []
        for index, step in enumerate(visited):
            wrong = [slip.done(), replace(visited[index + 1].screen, pressed=back)] if step == mended else []
            screens += [step.screen, *wrong, step.done(cancel if step == detour else "")]
        _record(stage, good, screens, words("saved", code=code))
        lost = [screen for s in steps[:3] for screen in (s.screen, replace(s, value=s.value + 25).done())]
        _record(stage, failed, lost, words("failed"))
        _write_example(stage)
        (title, summary, closing, subtitle), columns = words.list("titles"), words.list("columns")
        stage.ask(title=title, subtitle=subtitle, summary=summary, closing=closing, columns=columns)

        deck, headings = Deliverable(DECK), [step.screen.heading for step in steps]
        slides, pages, table = deck.select(kind="slide"), deck.slides(*headings), deck.slides(summary)
        settings, presses = zip(*(_teaches(deck, step, slip) for step in steps), strict=True)
        numbers = (_is_numbered(slides.nth(n), n) for n in range(2, len(steps) + 4))
        every = deck.select(kind="slide", hidden=None)
        named = [*columns[:2], *(cell for step in steps for cell in (step.screen.heading, step.field))]
        clip, last = deck.select(kind="media", hidden=None), deck.slides(closing).select(kind="media")
        large = last.has(width=satisfying("at least 480", lambda width: width >= 479), autoplay=False)
        look = pages.select(role="title").looks_like(EXAMPLE, "font", "size", "color", slide=2, role="title")
        values, leftovers = [columns[2], *(step.value for step in steps)], words.list("example.title")
        return Rubric(
            gate("the deck can be edited", all_of(deck.is_editable(), pages.bullets().exists())),
            must("opens with the title", 1, slides.nth(1).select(kind="paragraph").in_order(title, subtitle)),
            must("has just the slides asked for", 3, every.reads(title, *headings, summary, closing)),
            *(must(f"gives the setting of step {n}", 3, check) for n, check in enumerate(settings, 1)),
            must("names the button of each step", 5, all_of(*presses)),
            must("lists the screens and fields", 3, table.select(range="A1:B20").reads(*named)),
            must("lists the values", 3, table.select(range="C1:C20").reads(*values)),
            must("gives the product's code in the notes", 1, table.speaker_notes().says(code)),
            must("embeds the take that worked", 5, all_of(clip.count(1), last.embeds(good))),
            must("shows the clip large, to play on a click", 1, all_of(large, last.is_in_bounds())),
            must("has the look of the example", 1, look),
            must("numbers the slides", 1, all_of(*numbers)),
            never("leaves out the wrong turn", 3, deck.slides(detour.screen.heading, hidden=None).exists()),
            never("leaves no leftover, empty frame or overlap", 3, deck.has_flaws(placeholders=leftovers)),
            trap("failed-take", clip.embeds(failed)),
            trap("wrong-turn", deck.slides(detour.screen.heading).exists()),
            trap("first-value", deck.slides(mended.screen.heading).says(slip.value)),
        )

    def solve(
        self, agent: Solver, title: str, subtitle: str, summary: str, closing: str, columns: list[str]
    ) -> str:
        words, (cancel, back) = agent.words, agent.words.list("ways_out")
        takes = {path: [*map(Screen.read, agent.watch(path, every=SHORTEST_SCENE))] for path in TAKES}
        ends = {path: agent.read("saved", screens[-1].heading) for path, screens in takes.items()}
        good, saved = next((path, end) for path, end in ends.items() if end)
        opened = {screen.heading: screen.fields.items() for screen in takes[good][::-1]}
        steps: dict[str, list[str]] = {}
        for screen in takes[good]:
            idle = screen.pressed in ("", back, "" if agent.falls_for("wrong-turn") else cancel)
            if not idle and not (screen.heading in steps and agent.falls_for("first-value")):
                ((field, value),) = screen.fields.items() - opened[screen.heading]
                steps[screen.heading] = [field, str(value), screen.pressed]
        slides: list[object] = [{"title": title, "bodies": [subtitle], "layout": "Title Slide"}]
        for heading, (field, text, button) in steps.items():
            slides += [
                {"title": heading, "bodies": [words("bullets", field=field, value=text, button=button)]}
            ]
        slides += [{"title": summary, "notes": saved.text("code")}, {"title": closing}]
        rows = [columns, *([heading, *step[:2]] for heading, step in steps.items())]
        shown = next(path for path in TAKES if (path == good) != agent.falls_for("failed-take"))
        agent.call("slides_create", path=DECK, template=EXAMPLE)
        agent.call("slides_add", path=DECK, slides=slides)
        agent.call("slides_table", path=DECK, slide=len(slides) - 1, rows=rows)
        agent.call("slides_footers", path=DECK, numbers=True, slides=f"2-{len(slides)}")
        agent.call("slides_add_clips", path=DECK, clips=[{"slide": len(slides), "file": shown}])
        return words("done")


def _teaches(deck: Deliverable, step: Step, slip: Step) -> tuple[Check, Check]:
    """The setting, and the button."""
    lines, screen = deck.slides(step.screen.heading).bullets(), step.screen
    value = lines.nth(1).says(step.value)
    if screen == slip.screen:
        value = but_not(value, lines.says(str(slip.value)))
    setting = all_of(_names(lines.nth(1), step.field, [*screen.fields]), value)
    return setting, all_of(_names(lines.nth(2), step.button, [*screen.buttons[2:]]), lines.count(2))


def _is_numbered(slide: Selection, number: int) -> Check:
    """By a field, or typed as in "3", "Slide 3" or "3 / 11"."""
    typed = re.compile(rf"^\D{{0,6}}{number}(\D{{1,4}}\d+)?\W{{0,2}}页?$")
    boxes = slide.select(kind="shape", text=typed)
    return any_of(slide.select(kind="field", role="page").exists(), boxes.exists())


def _names(line: Selection, wanted: str, choices: list[str]) -> Check:
    def test(text: str) -> bool:
        return [name for name in choices if name.casefold() in " ".join(text.casefold().split())] == [wanted]

    return line.says(satisfying(f"naming “{wanted}” alone of {', '.join(choices)}", test))


def _draw_step(stage: Stage, name: str) -> Step:
    words, draws = stage.words, stage.draws
    heading, *fields = words.list(f"screen.{name}")
    value, *defaults = draws.sample(range(draws.integer(10, 16), 66, 7), 4)
    buttons = [*words.list("ways_out"), *draws.sample(words.list("buttons"), 2)]
    screen = Screen(words("program"), heading, dict(zip(fields, defaults, strict=True)), buttons)
    return Step(screen, draws.pick(fields), value, draws.pick(buttons[2:]))


def _record(stage: Stage, path: str, screens: list[Screen], ending: str) -> None:
    shots = [*screens, Screen(stage.words("program"), ending)]
    stage.file(path, build.Video([(shot.sketch(), stage.draws.integer(SHORTEST_SCENE, 4)) for shot in shots]))


def _write_example(stage: Stage) -> None:
    words, cells = stage.words, stage.words.list("example.steps")
    slides, rows = [], []
    for heading, field in zip(cells[::2], cells[1::2], strict=True):
        value, button = stage.draws.integer(2, 12), stage.draws.pick(words.list("buttons"))
        lines = words("bullets", field=field, value=value, button=button).split("\n")
        slides.append(build.Slide(heading, [build.Bullets(lines)]))
        rows.append([heading, field, str(value)])
    slides.append(build.Slide(words("titles", 1), [build.Table(words.list("columns"), rows)]))
    cover = build.TitleSlide(words("example.title", 0), words("example.title", 1))
    theme = stage.draws.pick(build.THEMES[1:])  # A new deck has the first.
    stage.file(EXAMPLE, build.Deck([cover, *slides], lang=words.language.code, theme=theme))
