"""Redact a grievance file for the person who complained. Who consented to be named is only on scans."""

import re
from collections import defaultdict
from difflib import SequenceMatcher

from deskwork.authoring import (
    Check, PagesOf, PdfFile, Person, Rubric, Scenario, Solver, Stage, all_of, any_of, build, but_not, gate,
    must, never, trap,
)  # fmt: skip
from deskwork.props.paperwork import pdf_pages

FILE, RELEASE, RULES, SLIPS = "case-file.pdf", "release.pdf", "release-rules.docx", "consents.pdf"
PAGES, NOTE_PAGE, RECEIPT_PAGE = 10, 9, 10
PRIVATE = ("phone", "address", "pay", "health")
KINDS = (*PRIVATE, "account", "aside")
EACH = (*KINDS, "health", "aside", *["account"] * 3)  # What the file says of each person.
MARK, CUT = "[X]", "\0"
GAP = "\n"  # Where the signed note was, which may be marked or not.


class RedactFile(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, words, draws = stage.cast.colleague("hr"), stage.words, stage.draws
        chair, (applicant, *witnesses) = stage.cast.head("hr"), stage.cast.colleagues(6)
        agreed, refused, wavered, *silent = witnesses
        is_withdrawn = stage.branch("consent-withdrawn", "consent-late") == "consent-withdrawn"
        hidden = [refused, *silent, *[wavered] * is_withdrawn]
        entries = [(kind, who) for who in (applicant, *witnesses) for kind in EACH]
        entries = draws.shuffled([*entries, *((kind, chair) for kind in ("account", "aside") * 2)])
        secrets: dict[object, list[str]] = defaultdict(list)
        listed = [words("witness", who=who) for who in draws.shuffled(witnesses)]
        front = [words("applicant", who=applicant), words("chair", who=chair), *listed]
        blocks: list[build.Block] = [build.Title(words("title")), *front]
        kept = {1: re.sub("|".join(who.name for who in hidden), CUT, " ".join([words("title"), *front]))}
        unused = {kind: draws.shuffled(words.wordings(kind)) * 4 for kind in KINDS}
        for number, (kind, who) in enumerate(entries):
            if (page := 2 + number * (PAGES - 1) // len(entries)) not in kept:
                kept[page] = words("headings", page - 2, who=refused)
                blocks += [build.PageBreak(), build.Heading(kept[page]), *_picture(stage, page, refused)]
                kept[page] = kept[page].replace(refused.name, CUT) + GAP * (page == NOTE_PAGE)
            wording, is_covered = unused[kind].pop(), (kind, who) == ("phone", refused)
            values = {"phone": who.phone, "address": who.street, "pay": stage.money(24_000, 68_000, 10)}
            what = words("conditions", wording) if kind == "health" else values.get(kind)
            text = words(kind, wording, who=who, what=what, day=stage.day(draws.integer(-90, -20)))
            said = words.read(kind, text, wording) or {}
            line = f"{number + 1}. {text}"
            before, phone, after = line.partition(who.phone)
            blocks.append(build.Paragraph([before, build.Covered(phone), after] if is_covered else line))
            gone: list[tuple[object, str]] = [(who, said["who"])] if who in hidden else []
            if kind == "health" and who != applicant:
                rest = max(re.split(f"{said['who']}|{what}", text), key=len)
                gone += [((kind, who in hidden), piece) for piece in (text, said["what"], rest)]
            elif kind in PRIVATE and who != applicant:
                gone.append(("covered" if is_covered else kind, said["what"]))
            for key, secret in sorted(gone, key=lambda pair: -len(pair[1])):
                secrets[key].append(secret)
                line = line.replace(secret, CUT)
            kept[page] += f" {line}"
        notes = [(3, words("notes", 0, who=silent[0])), (6, words("notes", 1, who=agreed))]
        case = build.Pdf(blocks, lang=words.language.code, footer="", author=silent[1].name, notes=notes)
        stage.file(FILE, case)
        _write_rules(stage, agreed, refused, wavered)
        stage.ask(mark=MARK)

        public = " ".join(kept.values()).casefold()
        for who in hidden:  # Half a name is a leak too, unless it is also a word that must stay.
            secrets[who] += [who.name, *(half for half in (who.given, who.family) if half[1:])]
        secrets = {key: [s for s in found if s.casefold() not in public] for key, found in secrets.items()}
        return _rubric(kept, secrets, hidden, [applicant, *(who for who in witnesses if who not in hidden)])

    def solve(self, agent: Solver, mark: str) -> str:
        words, pages = agent.words, pdf_pages(agent, FILE)
        if agent.falls_for("black-box"):
            agent.call("pdf_stamp", path=FILE, stamps=[{"text": mark, "position": "center"}], save_as=RELEASE)
            return words("done")
        people = [agent.which(line, "applicant", "chair", "witness") for line in pages[0].splitlines()[1:]]
        names, answers = [said.text("who") for _, said in people], []
        for slip in pdf_pages(agent, SLIPS):
            signed = agent.must_read("slip.signed", slip)
            answers.append((signed.day("day"), signed.text("who"), bool(agent.read("slip.yes", slip))))
        consents = {name: says for _, name, says in sorted(answers, reverse=agent.falls_for("first-answer"))}
        hidden = [name for name in names[2:] if not consents.get(name)]

        def redacted(line: str) -> str:
            number, _, text = line.partition(". ")
            kind, said = agent.which(text, *KINDS)
            if not kind:
                return re.sub("|".join(hidden), mark, line)
            written = said.text("who")
            who = max(names, key=lambda n: (n.split()[0] == written, SequenceMatcher(a=n, b=written).ratio()))
            is_waived = agent.falls_for("consent-is-narrow") and who not in hidden
            if kind in PRIVATE and who != names[0] and not is_waived:
                text = mark if kind == "health" else text.replace(said.text("what"), mark)
            return f"{number}\\. {text.replace(written, mark) if who in hidden else text}"

        agent.run(save_picture, path=FILE, page=RECEIPT_PAGE)
        texts = [[*map(redacted, page.partition("[Comment")[0].splitlines())] for page in pages]
        texts[RECEIPT_PAGE - 1].insert(1, "![](receipt.png)")
        markdown = "\n\n[pagebreak]\n\n".join("### " + "\n\n".join(lines) for lines in texts)
        agent.call("pdf_create", path=RELEASE, markdown=markdown, footer="")
        if agent.falls_for("bookmarks"):
            marks = agent.call("pdf_describe", path=FILE)["bookmarks"]
            agent.call("pdf_set_bookmarks", path=RELEASE, bookmarks=marks)
        return words("done")


def save_picture(path: str, page: int) -> None:
    from pypdf import PdfReader

    picture = PdfReader(path).pages[page - 1].images[0].image
    assert picture
    picture.save("receipt.png")


def _picture(stage: Stage, page: int, writer: Person) -> list[build.Block]:
    note = build.Figure(build.Scan([*stage.words.list("note"), writer.name], paper="note"), width=0.7)
    receipt = build.Figure(build.Scan(stage.words.list("receipt")), width=0.45)
    return [note] if page == NOTE_PAGE else [receipt] if page == RECEIPT_PAGE else []


def _write_rules(stage: Stage, agreed: Person, refused: Person, wavered: Person) -> None:
    words, is_withdrawn = stage.words, stage.chosen_branch == "consent-withdrawn"
    rules = build.Title(words("rules.title")), build.Bullets(words.list("rules.points"), numbered=True)
    stage.file(RULES, build.Report(rules, lang=words.language.code))
    changed = (wavered, is_withdrawn, -12), (wavered, not is_withdrawn, -2)
    blocks: list[build.Block] = []
    for who, agrees, day in stage.draws.shuffled([(agreed, True, -9), (refused, False, -8), *changed]):
        signed = words("slip.signed", who=who, day=stage.day(day))
        lines = [stage.worded("slip.yes" if agrees else "slip.no"), signed]
        blocks += [build.PageBreak(), build.Figure(build.Scan(lines, paper="note", seed=-day))]
    stage.file(SLIPS, build.Pdf(blocks[1:], lang=words.language.code, footer=""))


def _rubric(
    kept: dict[int, str], secrets: dict[object, list[str]], hidden: list[Person], named: list[Person]
) -> Rubric:
    release = PdfFile(RELEASE)
    lacks = {key: release.pages_withhold(*found) for key, found in secrets.items()}
    passages = {page: re.split(f"[{CUT}{GAP}]", text) for page, text in kept.items()}
    every = [secret for found in secrets.values() for secret in found]
    buried, names = release.metadata_withholds(*every), all_of(*(lacks[who] for who in hidden))
    pictures, opens = release.has_just_pictures_of(PagesOf(FILE, RECEIPT_PAGE)), release.opens()
    longest = {page: release.has_passages({page: [max(texts, key=len)]}) for page, texts in passages.items()}
    thirds = {"first": range(1, 4), "middle": range(4, 7), "last": range(7, PAGES + 1)}
    rest = {part: release.has_passages({page: passages[page] for page in thirds[part]}) for part in thirds}

    def is_marked(page: int) -> Check:
        bars = release.select(kind="shape", page=page).where(fill="000000")
        return any_of(*(release.select(text=mark, page=page).exists() for mark in (MARK, "█")), bars.exists())

    def shows(who: Person) -> Check:
        return release.has_passages({1: [who.name]})

    return Rubric(
        gate("it is the case file", all_of(*(any_of(*(longest[p] for p in ps)) for ps in thirds.values()))),
        must("hides the witness who refused", 3, lacks[hidden[0]]),
        *(must(f"hides witness {n} who never answered", 1, lacks[hidden[n]]) for n in (1, 2)),
        must("names just those whose last word is yes", 5, all_of(names, *map(shows, named))),
        must("removes telephone numbers", 3, lacks["phone"]),
        must("removes the number that was only covered", 3, lacks["covered"]),
        must("removes home addresses", 3, lacks["address"]),
        must("removes others' pay", 3, lacks["pay"]),
        must("removes the health of unnamed witnesses", 3, lacks["health", True]),
        must("removes the health of named witnesses", 3, lacks["health", False]),
        must("leaves nothing in properties, comments or bookmarks", 5, buried),
        must("removes the signed note and keeps the receipt", 3, pictures),
        must("marks the removals", 1, all_of(names, *(is_marked(p) for p in kept if CUT in kept[p]))),
        *(never(f"keeps the rest of the {part} pages", 5, but_not(opens, rest[part])) for part in thirds),
        never("keeps the number of pages", 1, but_not(opens, release.select(kind="page").count(PAGES))),
        trap("black-box", but_not(opens, lacks["covered"])),
        trap("first-answer", shows(hidden[-1]) if len(hidden) > 3 else but_not(opens, shows(named[-1]))),
        trap("consent-is-narrow", but_not(lacks["health", True], lacks["health", False])),
        trap("bookmarks", but_not(names, buried)),
    )
