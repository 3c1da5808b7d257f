"""Put a shoot's photos into a catalogue. Only its tag says what a photo shows, and some were taken again."""

import json
import re
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, satisfying, trap,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck

DECK, FOLDER, ANY_WORDS = "catalogue.pptx", "photos", re.compile(r"\S")
FINISHES = ("C9A26B", "6B4632", "59626B")
#: The size of each kind's photos, and its boards as (left, top, width, height) in hundredths of that.
KINDS = (
    ((480, 270), ((15, 20, 70, 6), (18, 26, 3, 44), (62, 26, 20, 44))),
    ((270, 360), ((30, 10, 40, 28), (26, 42, 48, 6), (30, 38, 5, 34), (65, 38, 5, 34))),
    ((320, 320), ((25, 8, 3, 64), (72, 8, 3, 64), *((28, top, 44, 3) for top in (8, 28, 48, 66)))),
    ((400, 300), ((20, 22, 29, 42), (51, 22, 29, 42), (23, 64, 3, 8), (74, 64, 3, 8))),
)
FRAMES = ((61, 130, 440, 340), (480, 130, 420, 350), (61, 140, 400, 320))


class PhotoCatalogue(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("sales"), stage.words, stage.draws
        wanted, theme = stage.branch("last", "first"), draws.pick(build.THEMES)
        goods = draws.shuffled([(kind, finish) for kind in range(4) for finish in range(3)])
        numbers = draws.sample([n for n in range(12, 99) if n // 10 < n % 10], 6)
        # Each article number has a twin with its last digits the other way round.
        codes = draws.shuffled([f"A4{digits}" for n in numbers for digits in (str(n), str(n)[::-1])])
        names = [words("kinds", kind, finish=words("finishes", finish)) for kind, finish in goods]
        dropped, missing, *listed = draws.shuffled(range(12))
        shots = draws.shuffled([dropped, *listed])
        shots += draws.sample([item for item in shots[1:9] if item != dropped], 4)
        for number, item in enumerate(shots, 1):
            stage.file(_path(number), _photo(*goods[item], codes[item], shift=number % 5 + (number > 11) * 5))
        frames = {item: draws.pick(FRAMES) for item in range(12) if item != dropped}
        slides: list[build.Slide | build.TitleSlide] = [build.TitleSlide(*words.list("cover"))]
        for item, frame in frames.items():
            facts = words(
                "details", code=codes[item], price=stage.money(90, 600, 5), days=draws.integer(3, 15)
            )
            details = build.Shape(
                build.Run(facts, size=20), (540 if frame[0] < 100 else 54, 140, 360, 160), kind="text"
            )
            panel = build.Shape("", frame, kind="rectangle", fill=theme.tint)
            slides.append(build.Slide(names[item], shapes=[panel, details]))
        stage.file(DECK, build.Deck(slides, lang=words.language.code, theme=theme, footer=words("cover", 0)))
        stage.ask(choice=words(f"choice.{wanted}"))

        deck = Deliverable(DECK, made_from=DECK)
        pictures, unshot = deck.select(kind="picture"), deck.slides(names[missing], hidden=None)
        on = {item: deck.slides(names[item]).select(kind="picture") for item in listed}
        takes = {item: [n for n, shot in enumerate(shots, 1) if shot == item] for item in listed}
        if wanted == "last":
            takes = {item: taken[::-1] for item, taken in takes.items()}

        def centred(item: int) -> Check:
            slide = deck.slides(names[item])
            both = slide.select(kind=("picture", "shape")).without(slide.select(kind="shape", text=ANY_WORDS))
            return all_of(on[item].exists(), both.is_aligned("center"), both.is_aligned("middle"))

        def large(item: int) -> Check:
            (across, down), (*_, width, height) = KINDS[goods[item][0]][0], frames[item]
            least = 0.95 * min(width, height * across / down)
            return on[item].has(width=satisfying(f"at least {least:.0f}", lambda found: found >= least))

        panels = deck.select(kind="shape").where(fill=theme.tint)
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            *(
                must(f"shows article {codes[item]}", 3 if taken[1:] else 1, on[item].embeds(_path(taken[0])))
                for item, taken in takes.items()
            ),
            must("adds no other picture", 1, deck.select(kind="picture", hidden=None).count(len(listed))),
            must("stretches no photo", 3, pictures.keeps_proportions()),
            must("crops no photo", 1, pictures.has(crop=None)),
            must("keeps each photo on its panel", 3, pictures.stands("inside", panels)),
            must("centres each photo", 1, all_of(*map(centred, listed))),
            must("makes each photo as large as fits", 1, all_of(*map(large, listed))),
            must("describes each photo", 1, all_of(*(on[item].has(alt=names[item]) for item in listed))),
            must("hides the product with no photo", 3, deck.slides(names[missing], hidden=True).exists()),
            never("covers nothing", 1, deck.has_flaws("overlap")),
            never(
                "leaves the rest alone",
                5,
                deck.changed_outside(pictures.may_be_added(), unshot.may_change("hidden")),
            ),
            trap("sorted-as-text", on[shots[-1]].embeds(_path(takes[shots[-1]][1]))),
            trap("stretched", on[listed[0]].has(width=frames[listed[0]][2], height=frames[listed[0]][3])),
        )

    def solve(self, agent: Solver, choice: str) -> str:
        paths = sorted(agent.run(print_files, folder=FOLDER).split())
        if not agent.falls_for("sorted-as-text"):
            paths.sort(key=len)
        by_code = {}
        for path in paths if choice == agent.words("choice.last") else reversed(paths):
            backdrop, *_, tag = json.loads(agent.look("files_read", path=path))["shapes"]
            by_code[tag["text"]] = path, backdrop["box"][2:]
        photos, hidden = [], []
        for number, slide in enumerate(json.loads(agent.run(print_deck, path=DECK))[1:], 2):
            if found := by_code.get(re.findall(r"A\d{3}", "".join(slide["texts"]))[0]):
                photos.append([number, slide["texts"][""], *found])
            else:
                hidden.append(str(number))
        agent.run(place_photos, path=DECK, photos=photos, stretch=agent.falls_for("stretched"))
        agent.call("slides_arrange", path=DECK, action="hide", slides=",".join(hidden))
        return agent.words("done")


def print_files(folder: str) -> None:
    from pathlib import Path

    print(*(path.as_posix() for path in Path(folder).iterdir()))


def place_photos(path: str, photos: list[list[Any]], stretch: bool) -> None:
    import pptx

    deck: Any = pptx.Presentation(path)
    for number, panel_id, file, (across, down) in photos:
        shapes = deck.slides[number - 1].shapes
        panel = next(shape for shape in shapes if shape.shape_id == panel_id)
        scale = min(panel.width / across, panel.height / down)
        width, height = (panel.width, panel.height) if stretch else (int(across * scale), int(down * scale))
        left, top = panel.left + (panel.width - width) // 2, panel.top + (panel.height - height) // 2
        shapes.add_picture(file, left, top, width, height).element.nvPicPr.cNvPr.set(
            "descr", shapes.title.text
        )
    deck.save(path)


def _path(number: int) -> str:
    return f"{FOLDER}/shot-{number}.png"


def _photo(kind: int, finish: int, code: str, shift: int) -> build.Sketch:
    """The `shift` moves the piece a little, so that no two shots of it are the same."""
    (width, height), boards = KINDS[kind]

    def patch(box: tuple[int, ...], fill: str, text: build.Text = "") -> build.Shape:
        left, top, across, down = (n * side / 100 for n, side in zip(box, (width, height) * 2, strict=True))
        return build.Shape(text, (left, top, across, down), kind="rectangle", fill=fill)

    room = patch((0, 0, 100, 100), "F2EFEA"), patch((0, 62, 100, 38), "D9D4CC")
    piece = (patch((left + shift - 5, *rest), FINISHES[finish]) for left, *rest in boards)
    tag = patch((56, 80, 38, 15), "FFFFFF", build.Run(code, size=24, bold=True))
    return build.Sketch([*room, *piece, tag], size=(width, height))
