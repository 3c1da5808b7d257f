"""Rebrand a folder of guides from a picture. The past, a namesake and a signed copy keep their words."""

import re
from collections import defaultdict
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, any_of, build, gate, must, never, one_of,
    trap, worded,
)  # fmt: skip
from deskwork.props.manuscripts import Manuscript
from deskwork.props.outlines import outline

CARD = "new-brand.png"
GUIDES = [f"guides/guide-{n}.docx" for n in range(1, 7)]
DETAILS = ("name", "address", "phone", "site")
STORY = {"present": 2, "past": 2, "mixed": 1, "namesake": 1}
DUTIES = {
    "subtitle": "renames the company under each title", "bold": "keeps the name in bold",
    "present": "renames it in the present tense", "mixed": "tells past from present within one sentence",
    "footnote": "updates the footnotes", "header": "updates the headers", "footer": "updates the footers",
    "address": "gives the new address in the tables", "phone": "gives the new phone number in the tables",
    "dashed": "finds the phone number where it is written another way", "site": "shows the new web address",
    "link": "points the links at the new site", "colour": "recolours the titles and headings",
    "direct": "recolours the headings that were coloured by hand",
}  # fmt: skip
RESTRAINTS = {
    "past": "keeps the old name and address in the history", "namesake": "leaves another firm's name alone",
    "own": "leaves a branch's own address alone", "signed": "leaves the signed copy alone",
    "rest": "changes nothing else",
}  # fmt: skip
# Blanks that stay blanks, so that one wording can be filled with the old details and with the new.
MARKS = {key: f"{{{key}}}" for key in (*DETAILS, "dashed", "NAME", "was_name", "was_address")}
Details = dict[str, str]


class BatchRebrand(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("marketing")
        words, draws, manuscript = stage.words, stage.draws, Manuscript(stage)
        fax, colour = stage.branch("fax-dropped", "fax-kept"), draws.pick(["1B7A4B", "7A2E5C", "B4530A"])
        brands, streets = draws.sample(range(4), 2), draws.sample(range(4), 3)
        lines = draws.sample(range(110, 990), 3)
        old, new = (
            {"name": words("names", n), "address": words("addresses", street), "site": words("sites", n)}
            | {"phone": words("phones", 0, line=line), "dashed": words("phones", 1, line=line)}
            for n, street, line in zip(brands, streets, lines, strict=False)
        )
        card: list[Any] = [build.Run(words("card.title"), bold=True, size=16), "---"]
        card += [f"{label}: {new[key]}" for label, key in zip(words.list("labels"), DETAILS, strict=True)]
        stage.file(
            CARD, build.Scan([*card, "---", words("card.colour", colour=colour), words(f"card.{fax}")])
        )
        rows = [*zip(words.list("labels")[1:], DETAILS[1:], strict=True), (words("fax"), "fax")]
        checks: dict[str, list[Check]] = defaultdict(list)
        quirks = ["", *draws.shuffled(["own", "signed", "direct", "", ""])]
        for path, quirk, chapter in zip(GUIDES, quirks, manuscript.chapters(len(GUIDES)), strict=True):
            kinds = draws.shuffled([kind for kind, count in STORY.items() for _ in range(count)])
            story = [stage.worded(f"story.{kind}", **MARKS) for kind in kinds]
            shown = old | {"fax": words("phones", 0, line=lines[2])}
            if quirk == "own":
                shown["address"] = words("own", address=words("addresses", streets[2]))
            stage.file(path, _guide(stage, chapter, quirk, story, old, [(a, shown[b]) for a, b in rows]))
            guide = Deliverable(path, made_from=path)
            if quirk == "signed":
                checks["signed"].append(guide.changed_outside())
                continue
            checks["gate"].append(all_of(guide.is_editable(), guide.is_still_its_input()))
            told = guide.select(role="body", section=words("about"))
            table = guide.select(kind="table", section=words("contacts"))
            cells = {key: table.select(range=f"B{n}") for n, (_, key) in enumerate(rows, 1)}
            edits = [
                (kind, told.nth(n), text) for n, (kind, text) in enumerate(zip(kinds, story, strict=True), 1)
            ]
            edits += [
                ("subtitle", guide.select(role="subtitle"), words("subtitle", **MARKS)),
                ("footnote", guide.select(kind="note"), words("footnote", **MARKS)),
                ("header", guide.select(kind="header", role="default"), words("header", **MARKS)),
                ("footer", guide.select(kind="footer", role="default"), words("footer", **MARKS)),
                ("own" if quirk == "own" else "address", cells["address"], "{address}"),
                ("phone", cells["phone"], "{phone}"),
                ("site", cells["site"], "{site}"),
            ]
            for kind, place, text in edits:
                right = worded(_filled(text, old, new))
                checks[kind].append(place.is_changed() if kind in RESTRAINTS else place.reads(right))
            call = guide.select(role="body", section=words("contacts")).nth(1)
            calls = (worded(words("call", dashed=new[form])) for form in ("phone", "dashed"))
            checks["dashed"].append(call.reads(one_of(*calls)))
            checks["link"].append(any_of(*(cells["site"].links_to(f"{scheme}://{new['site']}")
                                           for scheme in ("https", "http"))))  # fmt: skip
            heads = guide.select(role=["title", "heading"])
            checks["direct" if quirk == "direct" else "colour"].append(heads.has(color=colour))
            checks["bold"].append(guide.select(role="subtitle").has(bold=True, on=new["name"]))
            fax_row = table.select(range="A4:B4")
            checks["fax"].append(table.has(rows=3) if fax == "fax-dropped" else fax_row.is_changed())
            checks["rest"].append(guide.changed_outside(
                *(place.may_change("text") for _, place, _ in edits), call.may_change("text"), cells["site"],
                guide.select(kind="note").select(kind="paragraph").may_change("text"),
                heads.may_change("color"), fax_row.may_be_removed()))  # fmt: skip
        stage.ask()
        return Rubric(
            gate("they are still the same guides, and can be edited", all_of(*checks["gate"])),
            *(must(name, 3, all_of(*checks[kind])) for kind, name in DUTIES.items()),
            must("removes the fax rows", 3, all_of(*checks["fax"])) if fax == "fax-dropped"
            else never("keeps the fax rows", 3, any_of(*checks["fax"])),
            *(never(name, 3, any_of(*checks[kind])) for kind, name in RESTRAINTS.items()),
            trap("rewrites-history", all_of(*checks["past"])),
            trap("edits-the-signed-copy", all_of(*checks["signed"], *checks["subtitle"])),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words, card = agent.words, agent.look("files_read", path=CARD)
        new = dict(zip(DETAILS, re.findall(r"(?m)^.+?: (.+)$", card), strict=False))
        guides = {path: [line.text for line in outline(agent, path)] for path in GUIDES}
        first = guides[GUIDES[0]]
        old = {key: first[first.index(words("labels", n)) + 1] for n, key in enumerate(DETAILS) if n}
        old["name"] = agent.must_read("subtitle", *first).text("name")
        old["dashed"], new["dashed"] = agent.must_read("call", *first).text("dashed"), new["phone"]
        texts = [
            words(f"story.{kind}", n, **MARKS) for kind in STORY for n in words.wordings(f"story.{kind}")
        ]
        texts += [words(key, **MARKS) for key in ("subtitle", "footnote", "header", "footer", "call")]
        then = new if agent.falls_for("rewrites-history") else old
        swaps = [(_filled(text, old, old), _filled(text, then, new)) for text in texts]
        swaps += [(old[key], new[key]) for key in DETAILS]
        careless = agent.falls_for("edits-the-signed-copy")
        agent.run(
            _rebrand, paths=[path for path in GUIDES if careless or words("signed") not in guides[path]],
            swaps=swaps, sites=[old["site"], new["site"]],
            colour=agent.must_read("card.colour", card).text("colour"),
            dropped=words("fax") if agent.read("card.fax-dropped", card) else "",
        )  # fmt: skip
        return words("done")


def _filled(text: str, then: Details, now: Details) -> str:
    return text.format(**now, was_name=then["name"], was_address=then["address"], NAME=now["name"].upper())


def _guide(
    stage: Stage, chapter: Any, quirk: str, story: list[str], old: Details, rows: list[tuple[str, Any]]
) -> build.Report:
    def said(key: str) -> str:
        return _filled(stage.words(key, **MARKS), old, old)

    def heading(text: str) -> build.Heading:
        return build.Heading(build.Run(text, colour="1F4F7A") if quirk == "direct" else text)

    before = said("subtitle").removesuffix(old["name"])
    blocks: list[build.Block] = [
        build.Title(chapter.title, [before, *build.in_pieces(old["name"], bold=True)]),
        build.Paragraph([*chapter.lead.text, build.Footnote(said("footnote"))]),
    ]
    for section in chapter.sections[:3]:
        blocks += [heading(section.title), *section.paragraphs]
    blocks += [
        heading(said("about")),
        *(build.Paragraph(build.in_pieces(_filled(s, old, old))) for s in story),
    ]
    rows[2] = rows[2][0], build.Run(old["site"], link=f"https://{old['site']}")
    blocks += [
        heading(said("contacts")),
        said("call"),
        build.Table([], rows, style="Table Grid", widths=[1, 3]),
    ]
    blocks += [said("signed" if quirk == "signed" else "unsigned")]
    header, footer = (build.in_pieces(said(key)) for key in ("header", "footer"))
    return build.Report(blocks, lang=stage.words.language.code, header=header, footer=footer)


def _rebrand(paths: list[str], swaps: list[list[str]], sites: list[str], colour: str, dropped: str) -> None:
    import zipfile

    from lxml import etree

    for path in paths:
        with zipfile.ZipFile(path) as package:
            parts = {name: package.read(name) for name in package.namelist()}
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
            for name, data in parts.items():
                root: Any = etree.fromstring(data.replace(f"//{sites[0]}".encode(), f"//{sites[1]}".encode()))
                for paragraph in list(root.iter("{*}p")):
                    pieces = list(paragraph.iter("{*}t"))
                    text = "".join(piece.text or "" for piece in pieces).strip()
                    if dropped and text == dropped:
                        (row := paragraph.getparent().getparent()).getparent().remove(row)
                    if (right := next((new for old, new in swaps[::-1] if old == text), text)) != text:
                        while pieces[1:] and right.startswith(pieces[0].text):
                            right = right.removeprefix(pieces.pop(0).text)
                        for piece in pieces:
                            piece.text, right = right, ""
                            piece.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                for holder in root.iter("{*}p", "{*}style"):
                    style = holder.find("{*}pPr/{*}pStyle")
                    if any(
                        v.startswith(("Title", "Heading"))
                        for v in (holder if style is None else style).values()
                    ):
                        for node in holder.iter("{*}color"):
                            node.set(node.keys()[0], colour)
                package.writestr(name, etree.tostring(root))
