"""Screen some thirty reports by what their methods describe, count each trial once, and pool the rest."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from deskwork.apps import papers, wiki
from deskwork.authoring import (
    Deliverable, Listing, Row, Rubric, Scenario, Solver, Stage, all_of, gate, must, rounded, trap,
)  # fmt: skip
from deskwork.props.studies import plant_paper

REVIEW = "review.docx"
CRITERIA = ("design", "people", "funding")
LENGTHS = ("length.weeks", "length.days", "length.total", "length.dates")
COUNTS = ("count.lost", "count.arms", "count.kept")
EFFECTS = {"effect.thousand": Decimal(1), "effect.hundred": Decimal(10), "effect.myriad": Decimal("0.1")}
SHORT, MIDDLING = 5, 10


@dataclass(frozen=True)
class Report:
    paper: Row
    trial: Row
    """What every report of one trial shares."""
    weeks: int
    analysed: int
    avoided: int
    reason: str


class LiteratureReview(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, ctx = stage.draws, stage.words, stage.acting(stage.cast.head("operations"))
        stage.user, head = stage.cast.colleague("operations"), stage.cast.head("operations")
        least = 12 if stage.branch("as-written", "stricter") == "stricter" else 8
        page = stage.page("protocol", "operations", head, stage.moment(-20, 10), weeks=8)
        wiki.add_comment(stage.acting(at=stage.moment(-9, 10)), page, words("query"))
        wiki.add_comment(stage.acting(head, stage.moment(-8, 14)), page, words(stage.chosen_branch, weeks=12))
        registered = iter(draws.sample(range(4100, 4190), 30))

        def report(
            flaw: str = "", year: int = 0, weeks: int = 0, of: Report | None = None, **more: Any
        ) -> Report:
            year = year or draws.integer(2021, 2025)
            trial = of.trial if of else _trial(stage, flaw, year, next(registered))
            weeks = weeks or draws.integer(14, 20)
            reason = flaw or "duration" * (weeks < least)
            return replace(_write(stage, trial, year, weeks, **more), reason=reason)

        aside = draws.sample(
            ctx.db.all(papers.papers.where("field = 'ergonomics' AND published_on < '2019-01-01'")), 2
        )
        deepest = report(year=2019, named="unnamed", citing=aside[:1])
        hidden = report("design", 2020, named="unnamed", citing=[aside[1], deepest.paper])
        reports = [deepest, hidden, report(citing=[hidden.paper]), report(is_preprint=True), report()]
        reports += [report(flaw) for flaw in draws.shuffled([*CRITERIA * 3, "design", "retracted"])]
        reports += [report(weeks=weeks) for weeks in draws.shuffled([SHORT, SHORT, MIDDLING, MIDDLING])]
        interim, standing = report("duplicate", 2022, 14), report("retracted", 2021, 16)
        reports += [interim, report("", 2024, 26, interim), standing, report("retracted", 2023, 30, standing)]
        for flaw, later in (("duplicate", ""), ("retracted", "retracted")):
            draft = report(flaw, 2023, is_preprint=True)
            reports += [draft, report(later, 2024, draft.weeks, draft, version_of=draft.paper)]
        for each in reports:
            if each.reason == "retracted" and not each.paper["is_preprint"] and each is not standing:
                papers.retract(ctx, each.paper["id"], stage.day(-draws.integer(20, 120)), draws.integer(1, 2))
        reports.append(sponsored := replace(report(), reason="funding"))
        _correct(stage, sponsored.paper, words("notice.funding", text=stage.worded("funding.no")))
        _correct(stage, reports[4].paper, words("notice.harmless"))
        stage.ask()

        kept = [each for each in reports if not each.reason]
        rows = {each.paper["doi"]: {"Analysed": each.analysed, "Avoided": each.avoided} for each in kept}
        reasons = {each.paper["doi"]: {"Reason": each.reason} for each in reports if each.reason}
        included, excluded = Listing(REVIEW, "DOI", rows), Listing(REVIEW, "DOI", reasons)
        pooled = Decimal(sum(r.analysed * r.avoided for r in kept)) / sum(r.analysed for r in kept)
        review = Deliverable(REVIEW)
        prose = review.select(kind="paragraph").without(review.select(kind="table"))
        return Rubric(
            gate("the review can be edited", review.is_editable()),
            must("includes just the eligible reports", 5, included.has_its_rows()),
            must("takes the figures from each", 3, included.has_right("Analysed", "Avoided")),
            must(
                "says why each other is out", 5, all_of(excluded.has_its_rows(), excluded.has_right("Reason"))
            ),
            must("states the pooled estimate", 3, prose.says(rounded(round(pooled, 1), 1))),
            trap("own-label", included.has_row(hidden.paper["doi"])),
            trap("counted-twice", included.has_row(interim.paper["doi"])),
            trap("retracted-trial", included.has_row(standing.paper["doi"])),
            trap("uncorrected", included.has_row(sponsored.paper["doi"])),
        )

    def solve(self, agent: Solver) -> str:
        words, protocol = agent.words, agent.page("protocol")
        least = (agent.read_any("stricter", agent.comments("protocol")) or protocol).number("weeks")
        queue, reports = [paper["id"] for paper in agent.every("papers_search", query=words("term"))], []
        for key in queue:
            if screened := _screen(agent, key, least):
                reports.append(screened)
                cited = agent.call("papers_list_references", paper_id=key)
                queue += [paper["id"] for paper in cited if paper["id"] not in queue]
        if not agent.falls_for("retracted-trial"):
            spoilt = [r.trial for r in reports if r.reason == "retracted"]
            reports = [replace(r, reason="retracted") if r.trial in spoilt else r for r in reports]
        best: dict[str, Report] = {}
        for each in sorted(reports, key=lambda each: (not each.paper["is_preprint"], each.weeks)):
            best |= {} if each.reason else {each.trial["code"]: each}
        kept = (
            [r for r in reports if not r.reason] if agent.falls_for("counted-twice") else list(best.values())
        )
        pooled = Decimal(sum(r.analysed * r.avoided for r in kept)) / sum(r.analysed for r in kept)
        blocks = [
            {"text": words("title"), "kind": "title"},
            {"text": words("result", pooled=round(pooled, 1))},
        ]
        agent.call("word_create", path=REVIEW, blocks=blocks)
        included = [[r.paper["doi"], str(r.analysed), str(r.avoided)] for r in kept]
        excluded = [[r.paper["doi"], r.reason or "duplicate"] for r in reports if r not in kept]
        tables = [["DOI", "Analysed", "Avoided"], *included], [["DOI", "Reason"], *excluded]
        for caption, rows in zip(words.list("captions"), tables, strict=True):
            agent.call("word_add_table", path=REVIEW, rows=rows, caption=caption)
        return words("done")


def _trial(stage: Stage, flaw: str, year: int, code: int) -> Row:
    trial: Row = {name: stage.worded(f"{name}.{'no' if name == flaw else 'yes'}") for name in CRITERIA}
    trial |= {"joined": stage.draws.integer(90, 380), "start": date(year - 1, 1, stage.draws.integer(5, 25))}
    return trial | {"code": stage.words("code", code=code)}


def _write(stage: Stage, trial: Row, year: int, weeks: int, named: str = "named", **more: Any) -> Report:
    """Plant a report. Its abstract calls every trial randomised, and counts all who joined."""
    draws, words, joined, start = stage.draws, stage.words, trial["joined"], trial["start"]
    lost, avoided = draws.integer(6, 28), draws.integer(31, 68)
    lead, control = draws.integer(4, 8), draws.integer(95, 140)
    days = weeks * 7
    spans = {"days": days, "lead": lead, "total": weeks + lead, "end": start + timedelta(days - 1)}
    length = words(draws.pick(LENGTHS), weeks=weeks, start=start, **spans)
    arm = (joined - lost) // 2 + draws.integer(1, 5)
    count = words(
        draws.pick(COUNTS), joined=joined, lost=lost, kept=joined - lost, a=arm, b=joined - lost - arm
    )
    form = draws.pick(list(EFFECTS))
    rates = {"without": Decimal(control), "within": Decimal(control - avoided)}
    effect = words(form, **{name: Decimal(f"{rate / EFFECTS[form]:f}") for name, rate in rates.items()})
    title = f"{stage.worded(f'{named}.titles')}{stage.worded('subtitles')}"
    cited = [words("cited", number=number) for number in range(1, len(more.get("citing", ())) + 1)]
    texts = {
        "title": more["version_of"]["title"] if "version_of" in more else title,
        "abstract": words(f"{named}.abstract", joined=joined),
        "introduction": " ".join([stage.worded("background"), *cited]),
        "method": "\n".join([trial["people"], trial["design"], length, trial["code"]]),
        "results": f"{count}\n{effect}",
        "funding": trial["funding"],
    }
    study, day = (
        papers.draw_study(draws, "ergonomics", 0, 1, 0),
        date(year, draws.integer(1, 12), draws.integer(1, 28)),
    )
    return Report(
        plant_paper(stage, study, day, texts=texts, **more), trial, weeks, joined - lost, avoided, ""
    )


def _correct(stage: Stage, paper: Row, note: str) -> None:
    texts = {"title": stage.words("notice.title", doi=paper["doi"]), "abstract": note, "results": note}
    study = papers.draw_study(stage.draws, "ergonomics", 0, 1, 0)
    plant_paper(stage, study, stage.day(-60), citing=[paper], version_of=paper, texts=texts)


def _screen(agent: Solver, key: int, least: Decimal) -> Report | None:
    """None for a paper about something else."""
    paper = agent.call("papers_get_paper", paper_id=key)
    text = "\n".join(section["text"] for section in agent.call("papers_read", paper_id=key))
    if not (code := agent.read("code", text)):
        return None
    form, said = agent.which(text, *LENGTHS)
    if form == "length.total":
        weeks = said.number("total") - said.number("lead")
    elif form == "length.dates":
        weeks = Decimal((said.day("end") - said.day("start")).days + 1) / 7
    else:
        weeks = said.number("days") / 7 if form == "length.days" else said.number("weeks")
    form, said = agent.which(text, *COUNTS)
    if form == "count.lost":
        analysed = said.number("joined") - said.number("lost")
    else:
        analysed = said.number("a") + said.number("b") if form == "count.arms" else said.number("kept")
    form, said = agent.which(text, *EFFECTS)
    avoided = (said.number("without") - said.number("within")) * EFFECTS[form]
    sequels = agent.every("papers_list_citing_papers", paper_id=key)
    for later in [] if agent.falls_for("uncorrected") else sequels:
        text += "\n" + agent.call("papers_get_paper", paper_id=later["id"])["abstract"]
    checked = CRITERIA[agent.falls_for("own-label") :]
    reasons = ["retracted"] if paper["retracted_on"] else [c for c in checked if agent.read(f"{c}.no", text)]
    reason = next(iter(reasons), "duration" * (weeks < least))
    return Report(paper, {"code": code.text("code")}, int(weeks), int(analysed), int(avoided), reason)
