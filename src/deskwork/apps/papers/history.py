"""Ten years of papers, each year citing those before it, and a few people's reading lists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import product
from typing import get_args

from deskwork.apps import people
from deskwork.apps.papers.publishing import Manuscript, publish, retract
from deskwork.apps.papers.study import FACTORS, FIELDS, OUTCOMES, SETTINGS, WORDS, Study, draw_study
from deskwork.apps.papers.tables import app, authors, papers, reading_lists
from deskwork.apps.papers.views import Discipline
from deskwork.world import Context, Row

AUTHORS_PER_FIELD = 30
STUDIES_PER_FIELD = {
    2017: 3, 2018: 3, 2019: 4, 2020: 4, 2021: 5, 2022: 5, 2023: 5, 2024: 6, 2025: 6, 2026: 3,
}  # fmt: skip
RETRACTIONS = 7
READS = {
    "engineering": "recommenders", "operations": "forecasting", "marketing": "pricing", "hr": "remote_work",
}  # fmt: skip


@app.history
def literature(ctx: Context) -> None:
    draws, scholars = ctx.draws, _scholars(ctx)
    every_question = list(product(range(FACTORS), range(OUTCOMES), range(SETTINGS)))
    questions = {field: draws.shuffled(every_question) for field in scholars}
    out: list[Row] = []
    in_review: list[tuple[Manuscript, Row]] = []
    for year, count in STUDIES_PER_FIELD.items():
        scripts = [_revised(ctx, script, row, year) for script, row in in_review if draws.chance(0.8)]
        for field, _ in product(scholars, range(count)):
            study = draw_study(draws, field, *questions[field].pop())
            team, cited = draws.sample(scholars[field], draws.integer(1, 4)), _references(ctx, study, out)
            scripts.append(Manuscript(study, team, _day_in(ctx, year), cited, draws.chance(0.2)))
        scripts.sort(key=lambda script: script.day)
        rows = publish(ctx, *scripts)
        in_review = [pair for pair in zip(scripts, rows, strict=True) if pair[0].is_preprint]
        out += rows

    settled = [row for row in out if not row["is_preprint"] and row["published_on"].year < 2025]
    for paper in draws.sample(settled, RETRACTIONS):
        day = paper["published_on"] + timedelta(draws.integer(120, 500))
        retract(ctx, paper["id"], day, draws.integer(0, 2))
    ctx.db.insert_many(reading_lists, _reading_lists(ctx))


def _scholars(ctx: Context) -> dict[Discipline, list[Row]]:
    fields, places = get_args(Discipline), WORDS(ctx.language).list("affiliations")
    rows = [
        {"name": person.name, "given": person.given, "family": person.family}
        | {"affiliation": ctx.draws.pick(places), "field": fields[number % len(fields)]}
        for number, person in enumerate(people.strangers(ctx, AUTHORS_PER_FIELD * len(fields), ctx.draws))
    ]
    ctx.db.insert_many(authors, rows)
    return {field: ctx.db.all(authors.where("field = ?", field)) for field in fields}


def _day_in(ctx: Context, year: int) -> date:
    return date(year, ctx.draws.integer(1, 12 if year < ctx.today.year else 5), ctx.draws.integer(1, 28))


def _references(ctx: Context, study: Study, out: Sequence[Row]) -> list[Row]:
    """From the same field, and first of all about the same factor."""
    near = [row for row in out if row["field"] == study.field and not row["is_preprint"]]
    near = ctx.draws.shuffled(near)
    near.sort(key=lambda row: row["study"]["factor"] != study.factor)
    return near[: ctx.draws.integer(6, 14)]


def _revised(ctx: Context, script: Manuscript, preprint: Row, year: int) -> Manuscript:
    """Review adds data, and moves the estimate a little."""
    study = script.study
    study = replace(
        study,
        sample_size=study.sample_size * 5 // 4,
        effect=study.effect + ctx.draws.integer(-12, 12),
        margin=study.margin * 9 // 10,
    )
    return replace(script, study=study, day=_day_in(ctx, year), is_preprint=False, preprint_id=preprint["id"])


def _reading_lists(ctx: Context) -> Iterator[Row]:
    for department, field in READS.items():
        sound = papers.where("field = ? AND NOT is_preprint AND retracted_on IS NULL", field)
        keys = [row["id"] for row in ctx.db.all(sound.order_by("published_on"))]
        for reader in ctx.draws.sample(people.employees(ctx, department), 5):
            places = sorted(ctx.draws.sample(range(len(keys)), ctx.draws.integer(3, 9)))
            name = FIELDS(ctx.language)(f"{field}.name")
            yield {"owner": reader.email, "name": name, "paper_ids": [keys[place] for place in places]}
