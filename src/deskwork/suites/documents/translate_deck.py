"""Put a deck into the new house terminology. Each old word has other senses, and for some people and firms
only a table elsewhere in the deck says which is meant."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.deck_scripts import print_deck

DECK, GLOSSARY = "induction.pptx", "glossary.docx"
LISTS = ("buyers", "network", "floor", "figures", "trade", "systems", "care", "voices", "money", "autumn")
GROUPS, TABLES = ("journey", "ladder"), ("table", "staff", "firms")
KEYS = (*LISTS, *GROUPS, *TABLES, "chart", "spare", "cover", "footer")
ROLES = frozenset(f"{sort}{n}" for sort in "pf" for n in range(4))


@dataclass(frozen=True)
class Wording:
    """Reads a marked line. `[old|new]` always changes, and `[old|new|key]` only if the key is `meant`.

    The keys and blanks are `p0` for a person, `f0` for a firm and `t0` for a package. `no` is another sense.
    """

    names: dict[str, str]
    renamed: dict[str, str]
    meant: frozenset[str]

    def pieces(self, line: str) -> list[tuple[str, str]]:
        """Each before and after."""
        found = []
        for piece in re.split(r"(\[.+?\]|\{\w+\})", line):
            old = new = piece.format_map(self.names)
            if piece.startswith("["):
                old, new, *keys = piece[1:-1].split("|")
                new = new if self.meant.issuperset(keys) else old
            found.append((old, self.renamed.get(old, new) if piece.startswith("{") else new))
        return found

    def old(self, line: str) -> str:
        return "".join(old for old, _ in self.pieces(line))

    def new(self, line: str) -> str:
        return "".join(new for _, new in self.pieces(line))

    def slipped(self, trap: str) -> "Wording":
        """As a careless person has it."""
        last = next(name for name in self.renamed.values() if name not in self.renamed)
        renamed = dict.fromkeys(self.renamed, last) if trap == "chained" else self.renamed
        more = {"every-sense": {"no"}, "who-is-who": ROLES}.get(trap, set())
        return replace(self, renamed=renamed, meant=self.meant.union(more))


TRAPS = {"every-sense": "systems", "who-is-who": "trade", "chained": "care"}


class TranslateDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("hr"), stage.words, stage.draws
        shift, tiers = {"up": 1, "down": -1}[stage.branch("up", "down")], words.list("tiers")
        names = {f"p{n}": person.name for n, person in enumerate(stage.cast.colleagues(4))}
        names |= {f"f{n}": firm for n, firm in enumerate(draws.shuffled(words.list("companies")))}
        names |= {f"t{n}": tiers[n + 1] for n in range(3)}
        selling = frozenset(f"{sort}{n}" for sort in "pf" for n in draws.sample(range(4), 2))
        say = Wording(names, {tiers[n]: tiers[n + shift] for n in (1, 2, 3)}, selling)
        lines, values = {key: words.list(f"slides.{key}") for key in KEYS}, draws.sample(range(40, 190), 6)
        for key in LISTS:
            lines[key][2:-1] = draws.shuffled(lines[key][2:-1])
        for who in draws.shuffled(sorted(ROLES)):
            role = stage.worded(f"roles.{who[0]}.{'sells' if who in selling else 'other'}")
            lines["staff" if who[0] == "p" else "firms"] += [f"{{{who}}}", role]
        order = [*draws.shuffled([*LISTS, *GROUPS, "table", "chart"]), "spare", "staff", "firms"]
        slides: list[build.Slide | build.TitleSlide] = [build.TitleSlide(*map(say.old, lines["cover"]))]
        slides += [_slide(key, lines[key], say, values) for key in order]
        theme, code = draws.pick(build.THEMES), words.language.code
        stage.file(DECK, build.Deck(slides, lang=code, theme=theme, footer=say.old(*lines["footer"])))
        entries = [entry.split(" | ") for entry in words.list("glossary.entries")]
        entries += [[old, words("glossary.package"), new] for old, new in say.renamed.items()]
        blocks: list[build.Block] = [build.Title(words("glossary.title")), *words.list("glossary.rules")]
        stage.file(GLOSSARY, build.Report([*blocks, build.Table(entries[0], entries[1:])], lang=code))
        stage.ask()

        deck, new = Deliverable(DECK, made_from=DECK), {key: [*map(say.new, lines[key])] for key in KEYS}
        on = {k: deck.select(kind="slide", slide=n, hidden=None) for n, k in enumerate(["cover", *order], 1)}
        footers = deck.select(kind="shape", role="footer", hidden=None)

        def reads(key: str, texts: Sequence[str] = ()) -> Check:
            margins = on[key].select(kind="shape", role=("footer", "slide_number"), hidden=None)
            own = on[key].select(kind="paragraph", hidden=key == "spare").without(margins)
            return own.reads(*texts or new[key])

        title, heading, first, second, *categories = new["chart"]
        plot = on["chart"].plots({first: values[:3], second: values[3:]}, by=categories, title=heading)
        bold = (on[key].bullets().nth(1).has(bold=True, on=say.pieces(lines[key][1])[1][1]) for key in LISTS)
        allowed = (
            deck.select(kind=("paragraph", "note"), hidden=None).may_change("text"),
            on["chart"].select(kind="chart").may_change("title", "categories", "text"),
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            *(must(f"rewords “{say.old(lines[key][0])}”", 3, reads(key, new[key][:-1])) for key in LISTS),
            must("rewords the notes", 5, all_of(*(on[k].speaker_notes().reads(new[k][-1]) for k in LISTS))),
            must("rewords the grouped shapes", 3, all_of(*map(reads, GROUPS))),
            must("rewords the tables", 3, all_of(*map(reads, TABLES))),
            must("rewords the chart", 3, all_of(plot, reads("chart", [title]))),
            must("rewords the hidden slide", 1, reads("spare")),
            must("rewords the cover", 1, reads("cover")),
            must("rewords the footers", 1, footers.reads(*new["footer"] * len(order))),
            must("keeps the stressed words bold", 1, all_of(*bold)),
            never("leaves the rest alone", 5, deck.changed_outside(*allowed)),
            *(
                trap(name, reads(k, [*map(say.slipped(name).new, lines[k][:-1])]))
                for name, k in TRAPS.items()
            ),
        )

    def solve(self, agent: Solver) -> str:
        words, glossary = agent.words, agent.call("files_read", path=GLOSSARY)
        renamed = dict(re.findall(rf"(?m)^\W*(\w+)\W+{words('glossary.package')}\W+(\w+)", glossary))
        rows = (row for slide in json.loads(agent.run(print_deck, path=DECK)) for row in slide["rows"])
        sellers = [name for name, role in rows if agent.which(role, "roles.p.sells", "roles.f.sells")[0]]
        shown, edits = json.loads(agent.run(reword, path=DECK, edits={})), dict[str, object]()
        for line in (line for key in KEYS for line in words.list(f"slides.{key}")):
            unmarked = re.escape(re.sub(r"\[(.+?)\|.+?\]", r"\1", line))
            pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", unmarked)
            for found in filter(None, (re.fullmatch(pattern, text) for text in shown)):
                names = found.groupdict()
                say = Wording(names, renamed, frozenset(key for key in names if names[key] in sellers))
                say = say.slipped(next(filter(agent.falls_for, TRAPS), ""))
                edits |= {found[0]: say.pieces(line)} if say.new(line) != found[0] else {}
        agent.run(reword, path=DECK, edits=edits)
        return words("done")


def reword(path: str, edits: dict[str, list[list[str]]]) -> None:
    """Prints every text as JSON, and edits those given. New words go to the run in which the old began."""
    import json

    import pptx
    from pptx.chart.data import CategoryChartData

    deck: Any = pptx.Presentation(path)
    charts, seen = [shape.chart for slide in deck.slides for shape in slide.shapes if shape.has_chart], []

    def new(text: str) -> str:
        seen.append(text)
        return "".join(new for _, new in edits.get(text, [[text, text]]))

    for chart in charts:
        data_class: Any = CategoryChartData
        data = data_class()
        data.categories = [*map(new, chart.plots[0].categories)]
        for series in chart.series:
            data.add_series(new(series.name), series.values)
        chart.replace_data(data)
    pages = [*deck.slides, *(slide.notes_slide for slide in deck.slides if slide.has_notes_slide), *charts]
    for line in (line for page in pages for line in page.element.xpath("//a:p")):
        owners, text = [run for run in line.r_lst for _ in run.text], "".join(run.text for run in line.r_lst)
        if new(text) != text:
            for run in line.r_lst:
                run.text = ""
            for before, after in edits[text]:
                for run, part in zip(owners, after if after == before else [after], strict=False):
                    run.text += part
                owners = owners[len(before) :]
    print(json.dumps(seen))
    deck.save(path)


def _slide(key: str, lines: list[str], say: Wording, values: list[int]) -> build.Slide:
    title, *texts = map(say.old, lines)
    if key in TABLES:
        return build.Slide(
            title, [build.Table(texts[:2], [texts[n : n + 2] for n in range(2, len(texts), 2)])]
        )
    if key in GROUPS:
        cards = [build.Shape(text, (61 + 286 * n, 200, 266, 150)) for n, text in enumerate(texts)]
        return build.Slide(title, groups=[cards])
    if key == "chart":
        series = [build.Series(texts[1], values[:3]), build.Series(texts[2], values[3:])]
        return build.Slide(title, [build.Chart("column", texts[0], texts[3:], series)])
    if key == "spare":
        return build.Slide(title, [build.Bullets(texts)], hidden=True)
    stressed = [build.Run(old, bold=n == 1 or None) for n, (old, _) in enumerate(say.pieces(lines[1])) if old]
    # Editing leaves a line in several runs, cut also inside words.
    cut = [[text[start : start + 9] for start in range(0, len(text), 9)] for text in texts[1:-1]]
    return build.Slide(title, [build.Bullets([stressed, *cut])], notes=texts[-1])
