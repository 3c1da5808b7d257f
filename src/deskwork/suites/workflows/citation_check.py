"""Hold each claim of a draft against its source, which may be revised, retracted or merely quoting."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import product
from typing import Any

from deskwork.apps import papers
from deskwork.authoring import (
    Check, Deliverable, Row, Rubric, Scenario, Solver, Stage, all_of, build, corrected, gate, must, never,
    trap,
)  # fmt: skip
from deskwork.props.studies import plant_paper

DRAFT, SURVEY = "briefing.docx", "sources/survey.pdf"
KINDS = ("sound", "preprint", "mistyped", "bound", "superseded", "retracted", "quoting")
YEARS = ("2025", "2024")


class CitationCheck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("marketing")
        original_falls = stage.branch("original-revised", "original-retracted") == "original-retracted"
        stage.page("rules", "marketing", stage.cast.head("marketing"), stage.moment(-240, 10))
        ctx, found = stage.acting(), dict[str, Row]()

        def study(factor: int, outcome: int, setting: int) -> papers.Study:
            drawn = papers.draw_study(draws, "pricing", factor, outcome, setting)
            return replace(
                drawn, effect=draws.integer(5, 13) * 10 + draws.integer(1, 4), margin=draws.integer(21, 25)
            )

        def publish(facts: papers.Study, year: int, **more: Any) -> Row:
            return plant_paper(stage, facts, date(year, draws.integer(1, 12), draws.integer(1, 28)), **more)

        def revised(preprint: Row) -> Row:
            facts = papers.Study(**preprint["study"])
            return publish(
                replace(facts, effect=facts.effect - draws.integer(5, 9)), 2025, version_of=preprint
            )

        for kind, factor in zip(KINDS, draws.sample(range(8), len(KINDS)), strict=True):
            is_preprint = kind in ("preprint", "superseded") or (kind == "quoting" and not original_falls)
            facts = study(factor, draws.integer(0, 1), draws.integer(0, 3))
            found[kind] = publish(facts, 2023, is_preprint=is_preprint)
        quoted = papers.Study(**found["quoting"]["study"])
        retelling = study(quoted.factor, 1 - quoted.outcome, (quoted.setting + 1) % 4)
        cited = found | {"quoting": publish(retelling, 2024, citing=[found["quoting"]])}
        gone = ["retracted", *["quoting"] * original_falls]
        for kind in gone:
            papers.retract(ctx, found[kind]["id"], stage.day(-draws.integer(20, 90)), draws.integer(0, 2))
        sources = {kind: paper for kind, paper in found.items() if kind not in gone}
        sources |= {kind: revised(found[kind]) for kind in ("superseded", "quoting") if kind not in gone}

        def claim(kind: str, source: Row, figure_from: Row, slip: int = 0) -> str:
            facts, fields = found[kind]["study"], papers.FIELDS(words.language)
            factor, _, genitive = fields("pricing.factors", facts["factor"]).partition("|")
            named = {part: fields(f"pricing.{part}s", facts[part]) for part in ("outcome", "setting")}
            size = Decimal(figure_from["study"]["effect"] + slip).scaleb(-1)
            return words("claim", factor=factor, of_factor=genitive, **named, size=size, doi=source["doi"])

        slips = {"mistyped": draws.pick([-10, 3, 10]), "bound": found["bound"]["study"]["margin"]}
        drafted = {
            kind: claim(kind, cited[kind], found[kind], slips.get(kind, 0)) for kind in draws.shuffled(KINDS)
        }
        right = {kind: claim(kind, source, source) for kind, source in sources.items()}
        polled, true = _survey(stage)
        title, opening, research, shoppers, closing = words.list("draft")
        blocks: list[Any] = [build.Title(title), opening]
        blocks += [build.Heading(research), build.Bullets(list(drafted.values()))]
        blocks += [build.Heading(shoppers), build.Bullets(list(polled.values())), closing]
        stage.file(DRAFT, build.Report(blocks, lang=words.language.code))
        reading = papers.create_reading_list(ctx, title, [paper["id"] for paper in cited.values()]).id
        stage.ask(name=title)

        draft, drafted, right = Deliverable(DRAFT, made_from=DRAFT), drafted | polled, right | true

        def worded_as(kind: str) -> tuple[Any, Decimal]:
            """The bullet with its right words and source, however its figure is spelt, and that figure."""
            before, figure, after = re.split(r"([\d.,]+)%", right[kind])
            pattern = re.compile(rf"^{re.escape(before)}[^%]{{1,9}}%{re.escape(after)}$")
            return draft.select(text=pattern), Decimal(figure.replace(",", ".")) / 100

        mended = {kind: worded_as(kind) for kind in right if right[kind] != drafted[kind]}

        def settles(*kinds: str) -> Check:
            stays = [bullet.says(figure) for kind, (bullet, figure) in mended.items() if kind in kinds]
            return all_of(*stays, *(draft.select(exactly=drafted[kind]).is_gone() for kind in kinds))

        faulty = [draft.select(exactly=text) for kind, text in drafted.items() if text != right.get(kind)]
        allowed = [*faulty, *(bullet for bullet, _ in mended.values()), draft.select(kind="comment")]
        kept = [paper["id"] for paper in sources.values()]
        return Rubric(
            gate("the briefing can be edited", draft.is_editable()),
            must("corrects the miscopied figures", 3, settles("mistyped", "bound", "wrong-year")),
            must("follows the survey's erratum", 3, settles("erratum")),
            must("cites the journal's version", 3, settles("superseded")),
            must("removes the retracted finding", 3, settles("retracted")),
            must("traces the second-hand figure", 5, settles("quoting")),
            must(
                "updates the reading list",
                3,
                corrected(papers.reading_lists, reading, name=title, paper_ids=kept),
            ),
            never("leaves the rest alone", 3, draft.changed_outside(*allowed)),
            trap("second-hand", draft.select(exactly=drafted["quoting"]).exists()),
            trap("unread-erratum", draft.select(exactly=drafted["erratum"]).exists()),
        )

    def solve(self, agent: Solver, name: str) -> str:
        words, _ = agent.words, agent.page("rules")
        survey, rewrite, delete, kept = agent.call("pdf_read", path=SURVEY), [], [], []
        for block, text in re.findall(
            r"\[(\d+)\] \(List.*?\) (?:• )?(.*)", agent.call("word_read", path=DRAFT)
        ):
            if said := agent.read("claim", text):
                if not (source := _source(agent, said.text("doi"), said.text("outcome"))):
                    delete.append(block)
                    continue
                kept.append(source["id"])
                is_about_it = said.text("outcome") in source["abstract"].lower()
                size = re.findall(r"([\d.,]+)%", source["abstract"])[0] if is_about_it else said.text("size")
                new = text.replace(f"{said.text('size')}%", f"{size}%").replace(
                    said.text("doi"), source["doi"]
                )
            else:
                index, said = next((n, s) for n in range(3) if (s := agent.read("polled", text, n)))
                shares = re.findall(rf"{words('habits', index)}\D+(\d+)", survey)
                new = words("polled", index, share=shares[0 if agent.falls_for("unread-erratum") else -1])
            rewrite += [{"block": int(block), "text": new}] * (new != text)
        agent.call("word_edit", path=DRAFT, rewrite=rewrite, delete=",".join(delete))
        reading = next(found for found in agent.every("papers_list_reading_lists") if found["name"] == name)
        stale = [key for key in reading["paper_ids"] if key not in kept]
        agent.call("papers_update_reading_list", list_id=reading["id"], add=kept, remove=stale)
        return words("done")


def _survey(stage: Stage) -> tuple[dict[str, str], dict[str, str]]:
    """Plant the trade body's report. Returns the draft's sentences from it, and the true ones."""
    words, draws = stage.words, stage.draws
    shares = dict(zip(product(range(5), YEARS), draws.sample(range(21, 70), 10), strict=True))
    sound, misread, misprinted = draws.shuffled(range(3))
    mended = shares[misprinted, YEARS[0]] - draws.integer(3, 9)
    rows = [
        [habit, *(str(shares[n, year]) for year in YEARS)] for n, habit in enumerate(words.list("habits"))
    ]
    title, about, habit, method, sampling, errata = words.list("survey")
    blocks: list[Any] = [build.Title(title), about, build.Table([habit, *YEARS], rows), build.PageBreak()]
    blocks += [build.Heading(method), sampling, build.Heading(errata)]
    blocks.append(words("erratum", habit=words("habits", misprinted), share=mended))
    stage.file(SURVEY, build.Pdf(blocks, lang=words.language.code))
    places = {"surveyed": sound, "wrong-year": misread, "erratum": misprinted}
    printed = {n: shares[n, YEARS[0]] for n in range(3)}
    drafted, true = (
        {kind: words("polled", n, share=values[n]) for kind, n in places.items()}
        for values in (printed | {misread: shares[misread, YEARS[1]]}, printed | {misprinted: mended})
    )
    return drafted, true


def _source(agent: Solver, doi: str, outcome: str) -> Any:
    """The paper that should be cited for a finding, or None if it has been retracted."""
    key = next(agent.every("papers_search", doi=doi))["id"]
    paper = agent.call("papers_get_paper", paper_id=key)
    if outcome not in paper["abstract"].lower() and not agent.falls_for("second-hand"):
        key = agent.call("papers_list_references", paper_id=key)[0]["id"]
        paper = agent.call("papers_get_paper", paper_id=key)
    if paper["published_version_id"]:
        paper = agent.call("papers_get_paper", paper_id=paper["published_version_id"])
    return None if paper["retracted_on"] else paper
