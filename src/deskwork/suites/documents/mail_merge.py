"""Merge an allotment society's renewal letters from its list, with the corrections on a photographed note."""

import json
from datetime import date
from decimal import Decimal
from typing import Any

from deskwork.apps import people
from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap, worded,
)  # fmt: skip

MODEL, MEMBERS, NOTE, LETTERS = "letter.docx", "members.xlsx", "note.png", "letters.docx"
COLUMNS = ("number", "name", "address", "rent", "due", "payment", "arrears", "shed", "status")
PARTS = ("subject", "name", "address", "greeting", "rent", "debit", "transfer", "arrears", "shed", "thanks")
NEWS = ("paid", "debit", "moved", "rent", "leaves", "rejoins")
GAPS = {"name": 0, "address": 24}  # Points after these paragraphs.
SUMS, COUNT = ("rent", "arrears"), 28
Member = dict[str, Any]


class MailMerge(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        words, draws, news = stage.words, stage.draws, stage.branch("leaves", "rejoins")
        *members, outsider = _members(stage)
        rows = [[Decimal(m[c]).scaleb(-2) if c in SUMS else m[c] for c in COLUMNS] for m in members]
        heads = [build.Column(name, format="#,##0.00") if name in SUMS else name for name in COLUMNS]
        stage.file(MEMBERS, build.Workbook([build.Sheet("Members", heads, rows)]))
        stage.file(MODEL, _model(stage))
        (active, gone), (debit, transfer) = words.list("statuses"), words.list("payments")
        present = draws.shuffled([m for m in members if m["status"] == active])
        noted = {"paid": next(m for m in present if m["arrears"])}
        for key in ("debit", "moved", "rent", news):
            among = [m for m in members if m["status"] == gone] if key == "rejoins" else present
            noted[key] = next(m for m in among if m["payment"] == transfer and m not in noted.values())
        old_home, noted["moved"]["address"] = noted["moved"]["address"], outsider["address"]
        noted["paid"]["arrears"], noted["debit"]["payment"] = 0, debit
        noted["rent"]["rent"], noted[news]["status"] = (
            stage.money(21, 29),
            gone if news == "leaves" else active,
        )
        lines = [words(f"note.{key}", **member) for key, member in draws.shuffled(list(noted.items()))]
        stage.file(NOTE, build.Scan([words("note.title"), *lines], paper="note", seed=draws.integer(0, 99)))
        stage.ask()

        file = Deliverable(LETTERS)
        texts = {
            m["number"]: {part: words(f"letter.{part}", **_fields(words, m)) for part in _parts(words, m)}
            for m in members
            if m["status"] == active
        }
        subjects, paragraphs = file.select(role="heading"), file.select(kind="paragraph")
        letters = {n: file.select(kind="paragraph", section=own["subject"]) for n, own in texts.items()}
        blanks = dict.fromkeys(COLUMNS, "|")
        starts = {p: words(f"letter.{p}", **blanks).partition("|")[0].rstrip(" £") for p in PARTS}

        def placed(part: str) -> Check:
            at = PARTS.index(part) + 1
            return all_of(*(letters[n].nth(at).reads(worded(own[part])) for n, own in texts.items()))

        def chosen(part: str) -> Check:
            found = file.select(kind="paragraph", text=starts[part])
            return found.reads(*(worded(own[part]) for own in texts.values() if part in own))

        def whole(*numbers: str) -> Check:
            return all_of(*(letters[n].reads(*map(worded, texts[n].values())) for n in numbers))

        header, footer = (file.select(kind=kind, role="default") for kind in ("header", "footer"))
        first = next(iter(letters.values()))
        spaced = (first.nth(PARTS.index(part) + 1).has(space_after=gap) for part, gap in GAPS.items())
        merged, looks = subjects.count(at_least=COUNT // 2), ("font", "size", "color")
        return Rubric(
            gate("the letters can be edited", file.is_editable()),
            must("writes to each member, in the list's order", 5,
                 subjects.reads(*(own["subject"] for own in texts.values()))),
            must("starts each letter on a new page", 3,
                 all_of(merged, subjects.without(subjects.nth(1)).has(starts_page=True))),
            must("fills in the names", 3, all_of(placed("name"), placed("greeting"))),
            must("fills in the addresses", 3, placed("address")),
            must("gives each rent and date", 3, placed("rent")),
            must("tells those who pay by direct debit", 3, chosen("debit")),
            must("asks the others for a transfer", 3, chosen("transfer")),
            must("reminds only those in arrears", 3, chosen("arrears")),
            must("mentions the key only to those with a shed", 3, chosen("shed")),
            must("uses the new address on the note", 1, whole(noted["moved"]["number"])),
            must("drops the arrears that the note clears", 1, whole(noted["paid"]["number"])),
            must("follows the note's change of payment", 1, whole(noted["debit"]["number"])),
            must("uses the reduced rent on the note", 1, whole(noted["rent"]["number"])),
            must("has every letter complete, with nothing else in it", 3, whole(*texts)),
            must("keeps the letterhead and the footer", 1,
                 all_of(merged, header.reads(words("letterhead")), footer.reads(words("footer")))),
            must("keeps the type and spacing of the model", 1, all_of(
                merged, *spaced, subjects.looks_like(MODEL, *looks, role="heading"),
                paragraphs.without(subjects).looks_like(MODEL, *looks, text=starts["rent"]))),
            must("keeps the warning in bold", 1, all_of(
                merged, file.select(text=starts["rent"]).has(bold=True, on=words("stressed")))),
            never("leaves no field or instruction", 3, file.has_flaws("placeholders", placeholders=["["])),
            trap("note-unread", letters[noted["moved"]["number"]].says(old_home)),
            trap("zero-arrears", file.select(text=starts["arrears"]).count(at_least=COUNT // 2)),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        words, note, members = agent.words, agent.look("files_read", path=NOTE), dict[str, Member]()
        for row in json.loads(agent.run(_print_rows, path=MEMBERS)):
            member = members[row[0]] = dict(zip(COLUMNS, row, strict=True))
            member |= {name: round(member[name] * 100) for name in SUMS}
            member["due"] = date.fromisoformat(member["due"][:10])
        active, gone = words.list("statuses")
        fixed: dict[str, Member] = {"paid": {"arrears": 0}, "debit": {"payment": words("payments", 0)}}
        fixed |= {"leaves": {"status": gone}, "rejoins": {"status": active}}
        for key in () if agent.falls_for("note-unread") else NEWS:
            if said := agent.read(f"note.{key}", note):
                members[said.text("number")] |= fixed.get(key) or (
                    {"rent": said.money("rent")} if key == "rent" else {"address": said.text("address")}
                )
        always = ["arrears"] * agent.falls_for("zero-arrears")
        letters = [
            (_fields(words, member), [part in (*_parts(words, member), *always) for part in PARTS])
            for member in members.values()
            if member["status"] == active
        ]
        agent.run(_merge, model=MODEL, path=LETTERS, letters=letters)
        return words("done")


def _members(stage: Stage) -> list[Member]:
    """One more than the list holds, for an address that is not in it."""
    words, draws, members = stage.words, stage.draws, []
    for person, n in zip(people.strangers(stage.context, COUNT + 1, draws), range(COUNT + 1), strict=True):
        members.append({
            "name": person.name, "address": words("address", who=person), "rent": stage.money(42, 96),
            "due": stage.day(draws.integer(21, 80)), "payment": words("payments", int(n % 5 > 1)),
            "arrears": stage.money(6, 38) * (n % 4 == 1), "status": words("statuses", int(n % 9 == 4)),
            "shed": f"S{n + 11}" if n % 3 == 0 else None,
        })  # fmt: skip
    members[:-1] = draws.shuffled(members[:-1])
    return [member | {"number": f"M{101 + 3 * n + draws.integer(0, 2)}"} for n, member in enumerate(members)]


def _parts(words: Any, member: Member) -> list[str]:
    by_debit = member["payment"] == words("payments", 0)
    applies = member | {"debit": by_debit, "transfer": not by_debit}
    return [part for part in PARTS if applies.get(part, True)]


def _fields(words: Any, member: Member) -> dict[str, str]:
    sums = {name: words.language.number(Decimal(member[name]).scaleb(-2)) for name in SUMS}
    return member | sums | {"due": words.language.day(member["due"], "year")}


def _model(stage: Stage) -> build.Report:
    words, blanks = stage.words, {name: f"{{{{{name}}}}}" for name in COLUMNS}
    blocks: list[build.Block] = [build.Heading(build.in_pieces(words("letter.subject", **blanks)))]
    for part in PARTS[1:]:
        before, stressed, after = words(f"letter.{part}", **blanks).partition(words("stressed"))
        runs = [*build.in_pieces(before), *build.in_pieces(stressed, bold=True), *build.in_pieces(after)]
        if part in ("debit", "transfer", "arrears", "shed"):
            runs.insert(0, build.Run(f"[{words(f'only.{part}')}] ", italic=True, colour="B3261E"))
        blocks.append(build.Paragraph(runs, build.Layout(after=GAPS.get(part))))
    return build.Report(
        blocks, lang=words.language.code, theme=build.FOREST,
        header=words("letterhead"), footer=words("footer"),
    )  # fmt: skip


def _print_rows(path: str) -> None:
    import json

    import openpyxl

    print(json.dumps(list(openpyxl.load_workbook(path).worksheets[0].values)[1:], default=str))


def _merge(model: str, path: str, letters: list[Any]) -> None:
    import re
    from itertools import compress, groupby

    import docx

    document = docx.Document(model)
    originals = document.paragraphs
    for number, (fields, kept) in enumerate(letters):
        for original in compress(originals, kept):
            paragraph = document.add_paragraph()
            paragraph._p.style = original._p.style
            paragraph.paragraph_format.space_after = original.paragraph_format.space_after
            paragraph.paragraph_format.page_break_before = bool(number) and original is originals[0]
            for bold, runs in groupby((run for run in original.runs if not run.italic), lambda run: run.bold):
                text = re.sub(r"\{(\{\w+\})\}", r"\1", "".join(run.text for run in runs))
                paragraph.add_run(text.format(**fields)).bold = bold
    for original in originals:
        document.element.body.remove(original._p)
    document.save(path)
