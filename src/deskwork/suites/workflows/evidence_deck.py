"""Weigh four remedies by the figures of their trials, for people who sit as ours do, and spend a budget."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import combinations
from typing import Any

from deskwork.apps import drive, papers, people
from deskwork.authoring import (
    Deliverable, Listing, Row, Rubric, Scenario, Solver, Stage, all_of, build, gate, money, must, rounded,
    trap,
)  # fmt: skip
from deskwork.props.studies import plant_paper

DECK = "evidence.pptx"
FACTORS = (0, 1, 3, 6)
"""The remedies, among the factors of the index's ergonomics papers."""
PRICES = ((160, 260), (50, 110), (80, 150), (45, 90))
PERIODS = (1, 2, 4)
TWISTS = ("bar", "period", "elsewhere", "letter", "revised", "plain", "plain", "plain")

Trial = tuple[int, int]
"""How many people like ours it had, and the days of pain that each was spared in a year."""


def _pooled(trials: list[Trial]) -> Decimal:
    return Decimal(sum(n * days for n, days in trials)) / sum(n for n, _ in trials)


def _baskets(gains: dict[str, Decimal], prices: dict[str, int], budget: int) -> list[tuple[Any, Any]]:
    """All that can be afforded, each with its gain, the best first."""
    every = (basket for size in range(len(gains) + 1) for basket in combinations(gains, size))
    affordable = (basket for basket in every if sum(prices[name] for name in basket) <= budget)
    return sorted(((sum(map(gains.__getitem__, b)), b) for b in affordable), key=lambda pair: -pair[0])


class EvidenceDeck(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.colleague("hr")
        head, seller = stage.cast.head("hr"), stage.cast.stranger()
        ctx = stage.acting(at=stage.moment(-12, 10))
        band, names = 1 + (stage.branch("sit-less", "sit-more") == "sit-more"), words.list("remedies")
        folder = drive.add_item(ctx, "folder", words("folder"))["id"]
        stage.page("method", "hr", head, stage.moment(-100, 10))

        twists, listed, sound = iter(draws.shuffled(TWISTS)), [], {}
        trials = defaultdict[str, list[Trial]](list)
        for name, factor in zip(names, FACTORS, strict=True):
            share, scale = draws.pick([30, 40]), draws.integer(1, 3)
            for count in (share * scale, (100 - share) * scale):
                twist = next(twists)
                first, final, days = _publish(stage, folder, factor, band, count, twist)
                listed.append(first["id"])
                sound[twist if twist != "plain" else final["doi"]] = final["doi"], count, days
                trials[name].append((count, days))
        withdrawn, *_ = _publish(stage, folder, draws.pick(FACTORS), band, 150, "plain")
        papers.retract(ctx, withdrawn["id"], stage.day(-4), 1)
        papers.create_reading_list(ctx, words("folder"), [*listed, withdrawn["id"]])

        gains, budget = {name: _pooled(trials[name]) for name in names}, stage.money(270, 300, 10)
        while True:  # Until the best basket is plainly best, and only the cut price brings it within reach.
            quoted = {name: stage.money(*span, 5) for name, span in zip(names, PRICES, strict=True)}
            cut = draws.pick(names)
            prices = quoted | {cut: quoted[cut] - stage.money(15, 30, 5)}
            (most, basket), (next_most, _), *_ = _baskets(gains, prices, budget)
            if most > next_most and len(basket) > 1 and basket != _baskets(gains, quoted, budget)[0][1]:
                break
        teams = [ctx.db.get(people.departments, key)["name"] for key in ("sales", "support", "finance")]
        hours = [(30 + 20 * n + draws.integer(-4, 4)) / 10 for n in (0, band, 3 - band)]
        seated = build.Chart("column", words("seated"), teams, [build.Series(words("hours"), hours)])
        stage.mail("brief", head, stage.moment(-8, 9), attach={"sitting.png": seated}, budget=budget)
        lines = [(name, words.language.money(price)) for name, price in quoted.items()]
        quote = build.Scan([words("quote.heading"), "---", *lines], seed=draws.integer(1, 99))
        offer = stage.mail("quote", seller, stage.moment(-6, 11), attach={"quote.png": quote})
        stage.mail("cut", seller, stage.moment(-2, 15), after=offer, item=cut, off=quoted[cut] - prices[cut])
        stage.ask(team=teams[1], name=words("folder"), remedies=names)

        deck = Deliverable(DECK)
        studies = Listing(DECK, "DOI", {doi: {"People": n, "Days": days} for doi, n, days in sound.values()})
        bought = Listing(DECK, "Buy", {name: {"Price": money(prices[name])} for name in basket})
        plotted = [rounded(gain, 1) for gain in gains.values()]
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("uses the right studies", 3, all_of(studies.has_its_rows(), studies.has_right("People"))),
            must("reads each study's effect", 5, studies.has_right("Days")),
            must("charts the pooled effects", 5, deck.plots(plotted, by=names)),
            must("spends the budget best", 5, all_of(bought.has_its_rows(), bought.has_right("Price"))),
            trap("retracted", studies.has_row(withdrawn["doi"])),
            trap("uncorrected", studies.has_row(sound["period"][0], Days=sound["period"][2] * 2)),
        )

    def solve(self, agent: Solver, team: str, name: str, remedies: list[str]) -> str:
        words, _ = agent.words, agent.page("method")
        brief = next(agent.mails(query=f'"{words("brief.subject")}"'))
        cut, offer = agent.mails(query=f'"{words("quote.subject")}"')
        sitting = agent.look("mail_read_attachment", mail_id=brief["id"], name="sitting.png")
        band = words("bands", int(float(re.findall(rf"{team}\t(.+)", sitting)[0]) // 2) - 1)
        folder = next(agent.every("drive_search", query=name, kind="folder"))["id"]
        figures = {file["name"]: file["id"] for file in agent.every("drive_list_folder", folder_id=folder)}
        reading = next(found for found in agent.every("papers_list_reading_lists") if found["name"] == name)
        rows, trials = [["DOI", "People", "Days"]], defaultdict[str, list[Trial]](list)
        for key in reading["paper_ids"]:
            key = agent.call("papers_get_paper", paper_id=key)["published_version_id"] or key
            paper = agent.call("papers_get_paper", paper_id=key)
            if not paper["retracted_on"] or agent.falls_for("retracted"):
                trial = _read_figure(agent, key, figures[_file_name(paper)], band)
                results = agent.call("papers_read", paper_id=key, section="results")[0]["text"]
                named = (n for n, form in enumerate(words.list("in_text")) if form in results)
                trials[remedies[next(named)]].append(trial)
                rows.append([paper["doi"], *map(str, trial)])
        quote = agent.look("mail_read_attachment", mail_id=offer["id"], name="quote.png")
        printed = re.findall(r"(.+)\t(.+)", re.sub(r"[.,]00\b", "", quote))
        prices = {item: int(re.sub(r"\D", "", price)) * 100 for item, price in printed}
        said = agent.must_read("cut.body", cut["body"])
        prices[said.text("item")] -= said.money("off")
        gains = {remedy: _pooled(trials[remedy]) for remedy in remedies}
        basket = _baskets(gains, prices, agent.must_read("brief.body", brief["body"]).money("budget"))[0][1]
        titles = words.list("titles")
        agent.call("slides_create", path=DECK)
        agent.call("slides_add", path=DECK, slides=[{"layout": "Title Only", "title": t} for t in titles])
        agent.call("slides_table", path=DECK, slide=1, rows=rows)
        series = [{"name": titles[1], "values": list(map(float, gains.values()))}]
        agent.call("slides_chart", path=DECK, slide=2, categories=remedies, series=series, labels=True)
        bought = [[item, words.language.money(prices[item])] for item in basket]
        agent.call("slides_table", path=DECK, slide=3, rows=[["Buy", "Price"], *bought])
        return words("done")


def _file_name(paper: Row) -> str:
    return f"{paper['doi'].partition('/')[2]}.png"


def _publish(stage: Stage, folder: int, factor: int, band: int, count: int, twist: str) -> tuple[Any, ...]:
    """Plant a study with its figure. Returns its first and final versions, and the days spared in a year."""
    draws, words = stage.draws, stage.words
    period = 1 if twist == "period" else draws.integer(0, 2)
    counts = [count if n == band else draws.integer(40, 190) for n in range(3)]
    control = [(draws.integer(30, 38) + 8 * n) // PERIODS[period] for n in range(3)]
    treated = [days - draws.integer(4, 18) // PERIODS[period] for days in control]
    drawn = papers.draw_study(draws, "ergonomics", factor, 2, draws.integer(0, 3))
    study = replace(drawn, design="randomised", funder="public", sample_size=sum(counts), margin=40, weeks=52)
    study, versions = replace(study, effect=-draws.integer(60, 160)), list[Row]()
    wrong, (untreated, helped) = {"bar": band, "elsewhere": 3 - band}.get(twist), words.list("arms")
    labels = [words("group", band=words("bands", n), n=counts[n]) for n in range(3)]
    for is_preprint in (True, False) if twist == "revised" else (False,):
        day, earlier = date(2024 - is_preprint, draws.integer(1, 12), 9), next(iter(versions), None)
        versions.append(paper := plant_paper(stage, study, day, is_preprint=is_preprint, version_of=earlier))
        shown = [days - 2 * (n == wrong or is_preprint) for n, days in enumerate(treated)]
        series = draws.shuffled([build.Series(untreated, control), build.Series(helped, shown)])
        chart = build.Chart("column", words("periods", period + (twist == "period")), labels, series)
        data = stage.rendered(_file_name(paper), chart)
        drive.add_file(stage.acting(at=stage.moment(-12, 11)), _file_name(paper), data, folder)
    if twist not in ("plain", "revised"):
        place, is_letter = wrong or band, twist == "letter"
        key = "notes.bar" if twist == "elsewhere" else f"notes.{twist}"
        note = words(key, band=words("bands", place), days=treated[place] + 3 * is_letter)
        title = words("letter" if is_letter else "correction", title=paper["title"])
        texts, authors = {"title": title, "abstract": note, "results": note}, None if is_letter else paper
        sequel = replace(study, serial=draws.integer(100_000, 999_999))
        plant_paper(stage, sequel, date(2025, 9, 9), citing=[paper], version_of=authors, texts=texts)
    return versions[0], paper, (control[band] - treated[band]) * PERIODS[period]


def _read_figure(agent: Solver, paper: int, file: int, band: str) -> Trial:
    words, picture = agent.words, agent.look("drive_read_file", file_id=file)
    title, arms, *groups = (line.split("\t") for line in picture.splitlines())
    group = next(group for group in groups if group[0].startswith(band))
    control, treated = (int(group[arms.index(arm)]) for arm in words.list("arms"))
    period = words.list("periods").index(title[0])
    sequels = agent.every("papers_list_citing_papers", paper_id=paper)
    for sequel in [] if agent.falls_for("uncorrected") else sequels:
        note = agent.call("papers_get_paper", paper_id=sequel["id"])["abstract"]
        kind, said = agent.which(note, "notes.bar", "notes.period")
        period -= kind == "notes.period"
        if kind == "notes.bar" and said.text("band") == band:
            treated = int(said.number("days"))
    return int(agent.must_read("group", group[0]).number("n")), (control - treated) * PERIODS[period]
