"""Rebuild a blank form from a picture of a half-filled one, whose rows are all divided differently."""

import json
import re
from collections import defaultdict
from typing import Any, NamedTuple

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, but_not, gate, must, one_of,
    satisfying, trap,
)  # fmt: skip

PICTURE, FORM = "form.png", "form.docx"
SHADE, TOP, HEIGHT, TOLERANCE = "DCE3EA", 50, 28, 5
# A row is its cells: a label's number, `t` and a number for tick boxes, or `_`; then its last grid line.
SECTIONS = {
    "applicant": ["0:2 _:3 1:4 _:5", "2:2 _:5", "3:2 _:3 4:4 _:5"],
    "work": ["5:2 _:4 6:5 _:6", "7:2 t0:6", "8:2 _:3 9:4 _:6"],
    "equipment": ["10:3 11:5 12:6", "_:3 _:5 _:6", "_:3 _:5 _:6"],
    "approval": ["13:2 t1:4 14:5 _:6", "15:2 _:3 16:4 _:6"],
}


class Box(NamedTuple):
    text: str
    left: int
    right: int
    rows: int = 1
    shaded: bool = False


class FormFromPicture(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        words, draws, at_side = stage.words, stage.draws, stage.branch("side-heads", "bands") == "side-heads"
        edges = [0, 12, draws.pick([26, 28]), draws.pick([44, 55]), draws.pick([68, 72]), 86, 100]
        rows: list[tuple[str, list[Box]]] = []
        for name in ["applicant", *draws.shuffled(["work", "equipment"]), "approval"]:
            patterns = SECTIONS[name] if name == "equipment" else draws.shuffled(SECTIONS[name])
            own = [_boxes(stage, pattern, edges, edges[at_side]) for pattern in patterns]
            if name == "applicant":
                own[0].append(Box(words("photo"), edges[5], 100, len(own)))
            if at_side:
                own[0].insert(0, Box(words(f"heads.{name}"), 0, edges[1], len(own), shaded=True))
            else:
                own.insert(0, [Box(words(f"heads.{name}"), 0, 100, shaded=True)])
            rows += [(name, row) for row in own]
        small_print = words("small_print", code=f"SEC{draws.integer(104, 989)}")
        applicant = stage.cast.stranger().name
        entries = {words("labels", 0): applicant, words("labels", 2): words("firm")}
        stage.file(PICTURE, _sketch(words("title"), [row for _, row in rows], small_print, entries))
        stage.ask(tolerance=TOLERANCE)

        form = Deliverable(FORM)
        table, found = form.select(kind="table"), defaultdict[str, list[Check]](list)
        tinted = satisfying("a tint", lambda fill: fill != "FFFFFF")
        for number, (name, row) in enumerate(rows, 1):
            cells = table.select(kind="cell", range=f"A{number}:ZZ{number}")
            found[name].append(cells.reads(*(_like(box.text) for box in row)))
            for place, box in enumerate(row, 1):
                cell = cells.nth(place)
                found[f"{name} lines"].append(cell.has(ends_at=_near(box.right)))
                found["merges"].append(cell.has(row_span=box.rows if box.rows > 1 else None))
                found["tints"].append(cell.has(fill=tinted if box.shaded else one_of(None, "FFFFFF")))
                found["bold"] += [cell.has(bold=box.shaded)] if box.text else []
        outside, is_this_form = form.select(kind="paragraph").without(table), table.says(words("photo"))
        title, sides = form.select(exactly=words("title")).without(table), ("top", "bottom", "left", "right")
        return Rubric(
            gate("the form can be edited, and holds no picture",
                 all_of(form.is_editable(), but_not(form.opens(), form.select(kind="picture").exists()))),
            must("has one table, of as many rows", 3, all_of(table.count(1), table.has(rows=len(rows)))),
            must("has the title and the small print around it", 1, all_of(
                outside.reads(words("title"), small_print), form.select(kind=["paragraph", "table"]).nth(1)
                .reads(words("title")), form.select(kind="paragraph").nth(-1).reads(small_print))),
            must("centres the title, in bold", 1, title.has(align="center", bold=True)),
            *(must(f"has the cells and words of the {name} section", 3, all_of(*found[name]))
              for name in SECTIONS),
            *(must(f"divides the {name} section as pictured", 3, all_of(*found[f"{name} lines"]))
              for name in SECTIONS),
            must("merges just the tall cells down", 5, all_of(*found["merges"])),
            must("shades just the labels", 3, all_of(*found["tints"])),
            must("sets just the labels in bold", 1, all_of(*found["bold"])),
            must("rules every cell", 1,
                 all_of(is_this_form, table.has(on=None, **{f"border_{side}": True for side in sides}))),
            must("lies on landscape pages", 1,
                 all_of(is_this_form, table.sections().has(orientation="landscape"))),
            trap("entries-copied", table.says(applicant)),
            trap("even-columns", all_of(*found["applicant"], table.has(column_widths=satisfying(
                "all alike", lambda widths: len(set(widths)) == 1)))),
        )  # fmt: skip

    def solve(self, agent: Solver, tolerance: int) -> str:
        title, *shapes, small_print = json.loads(agent.look("files_read", path=PICTURE))["shapes"]
        boxes = [shape for shape in shapes if shape["kind"] == "rectangle"]
        for entry in shapes[len(boxes) :] if agent.falls_for("entries-copied") else ():
            next(box for box in boxes if box["box"] == entry["box"])["text"] = entry["text"]
        texts, even = [title["text"], small_print["text"]], agent.falls_for("even-columns")
        agent.run(_build, path=FORM, boxes=boxes, texts=texts, even=even)
        return agent.words("done")


def _boxes(stage: Stage, pattern: str, edges: list[int], left: int) -> list[Box]:
    boxes = []
    for name, line in (cell.split(":") for cell in pattern.split()):
        key = "labels" if name.isdigit() else "ticks"
        text = "" if name == "_" else stage.words(key, int(name.lstrip("t")))
        boxes.append(Box(text, left, edges[int(line)], shaded=name.isdigit()))
        left = boxes[-1].right
    return boxes


def _like(text: str) -> Any:
    """With any spacing, and any of the usual characters for an empty box."""

    def plain(text: str) -> str:
        return re.sub("[☐▢◻]", "□", "".join(text.split()))

    return one_of(text, satisfying(text, lambda found: plain(found) == plain(text)))


def _near(edge: int) -> Any:
    return satisfying(f"about {edge}%", lambda found: abs(found - edge) <= TOLERANCE)


def _sketch(title: str, rows: list[list[Box]], small_print: str, entries: dict[str, str]) -> build.Sketch:
    indent = sum(20 if letter > "\u2e80" else 10.5 for letter in title) / 2
    shapes = [build.Shape(build.Run(title, bold=True, size=20), (473 - indent, 10, 440, 34), kind="text")]
    blanks = {}
    for number, row in enumerate(rows):
        for before, box in zip([row[0], *row], row, strict=False):
            frame = 30 + 9 * box.left, TOP + HEIGHT * number, 9 * (box.right - box.left), HEIGHT * box.rows
            label = build.Run(box.text, bold=box.shaded, size=12)
            shapes.append(build.Shape(label, frame, kind="rectangle", fill=SHADE * box.shaded))
            if not box.text:
                blanks[before.text] = frame
    for asked, entry in entries.items():
        ink = build.Run(entry, italic=True, size=12, colour="1D3FBF")
        shapes.append(build.Shape(ink, blanks[asked], kind="text"))
    below = 23, TOP + HEIGHT * len(rows) + 6, 900, 24
    return build.Sketch([*shapes, build.Shape(build.Run(small_print, size=12), below, kind="text")])


def _build(path: str, boxes: list[Any], texts: list[str], even: bool) -> None:
    from itertools import pairwise

    import docx
    from docx.enum.section import WD_ORIENTATION
    from docx.enum.text import WD_PARAGRAPH_ALIGNMENT
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Pt

    across, down = (
        sorted({box["box"][n] + box["box"][n + 2] * far for box in boxes for far in (0, 1)}) for n in (0, 1)
    )
    form = docx.Document()
    page = form.sections[0]
    page.orientation, page.page_width, page.page_height = WD_ORIENTATION.LANDSCAPE, Pt(842), Pt(595)
    title = form.add_paragraph()
    title.alignment, title.add_run(texts[0]).bold = WD_PARAGRAPH_ALIGNMENT.CENTER, True
    table = form.add_table(len(down) - 1, len(across) - 1, "Table Grid")
    for column, (left, right) in zip(table.columns, pairwise(across), strict=True):
        for part in () if even else (column, *column.cells):
            part.width = Pt((right - left) * 0.73)
    for box in boxes:
        x, y, width, height = box["box"]
        far = table.cell(down.index(y + height) - 1, across.index(x + width) - 1)
        cell = table.cell(down.index(y), across.index(x)).merge(far)
        cell.paragraphs[0].add_run(box["text"]).bold = bool(box["fill"])
        if box["fill"]:
            shade = {qn("w:val"): "clear", qn("w:fill"): box["fill"]}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shade))
    form.add_paragraph(texts[1])
    form.save(path)
