"""A study's facts, and the text that is written from them, so that the two cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isqrt
from pathlib import Path
from typing import Any

from deskwork.apps.papers.views import Discipline
from deskwork.language.locales import Language
from deskwork.language.phrases import Phrasebook
from deskwork.world import Draws

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
FIELDS = Phrasebook(Path(__file__).with_name("fields.toml"))

FACTORS, OUTCOMES, SETTINGS = 8, 3, 4
DESIGNS = ("randomised", "matched", "before_after", "retrospective")
FUNDERS = {"none": 0.35, "public": 0.5, "industry": 0.15}
SMALLEST_SAMPLE = {
    "recommenders": 2000, "forecasting": 150, "materials": 24, "ergonomics": 30, "remote_work": 80,
    "pricing": 900,
}  # fmt: skip


@dataclass(frozen=True)
class Study:
    field: Discipline
    factor: int
    """This, `outcome` and `setting` are places in the lists of fields.toml."""
    outcome: int
    setting: int
    design: str
    funder: str
    sample_size: int
    weeks: int
    effect: int
    """The change in the outcome, in tenths of a per cent."""
    margin: int
    """Half the width of its confidence interval."""
    serial: int
    """Decides the DOI, the pages and the turns of phrase."""


def draw_study(draws: Draws, field: Discipline, factor: int, outcome: int, setting: int) -> Study:
    """Studies of one question scatter round the same true effect, the smaller ones more widely."""
    truth = Draws("papers", field, factor, outcome).integer(-40, 160) * _better(outcome)
    smallest = SMALLEST_SAMPLE[field]
    size = draws.integer(smallest, smallest * draws.pick([2, 5, 16]))
    margin = isqrt(6400 * smallest // size)
    return Study(
        field,
        factor,
        outcome,
        setting,
        design=draws.pick(DESIGNS),
        funder=draws.weighted(FUNDERS),
        sample_size=size,
        weeks=draws.integer(4, 52, step=2),
        effect=truth + draws.integer(-margin, margin),
        margin=margin,
        serial=draws.integer(100_000, 999_999),
    )


def write_up(language: Language, study: Study, cited: Sequence[Study]) -> tuple[str, str, list[str]]:
    """The title, the abstract, and the text of each section."""
    words, fields, facts = WORDS(language), FIELDS(language), _facts(language, study)
    design = DESIGNS.index(study.design)

    def say(key: str, index: int | None = None, /, **more: object) -> str:
        text = words(key, index, **facts | more)
        return text[0].upper() + text[1:]

    def paragraph(*sentences: str) -> str:
        return ("" if language.code == "zh" else " ").join(sentences)

    clear = abs(study.effect) > study.margin
    finding = say(f"findings.{('higher' if study.effect > 0 else 'lower') if clear else 'unclear'}")
    verdict = ("helps" if study.effect * _better(study.outcome) > 0 else "harms") if clear else "unclear"
    conclusion, method = say(f"conclusions.{verdict}"), say("design", design=words("designs", design))
    alike = [number for number, other in enumerate(cited, 1) if other.factor == study.factor]
    alike = [number for number in alike if cited[number - 1].field == study.field][:3]
    literature = [
        say("earlier", turn, **_facts(language, cited[number - 1]), number=number)
        for turn, number in enumerate(alike)
    ]
    if others := [str(number) for number in range(1, len(cited) + 1) if number not in alike]:
        literature.append(say("related", numbers=", ".join(others)))
    texts = [
        paragraph(fields(f"{study.field}.background"), *literature, say("aims", 0)),
        paragraph(method, say("procedures", design), say("duration"), fields(f"{study.field}.measure")),
        paragraph(say("baseline"), finding),
        paragraph(conclusion, say("limits", design)),
        say("funding", list(FUNDERS).index(study.funder)),
    ]
    abstract = paragraph(say("aims", study.serial % 3), method, finding, conclusion)
    return say("titles", study.serial % 4), abstract, texts


def _better(outcome: int) -> int:
    return -1 if outcome == OUTCOMES - 1 else 1


def _facts(language: Language, study: Study) -> dict[str, Any]:
    fields = FIELDS(language)
    factor, _, genitive = fields.list(f"{study.field}.factors")[study.factor].partition("|")
    tenths = {
        "effect": study.effect,
        "size": abs(study.effect),
        "low": study.effect - study.margin,
        "high": study.effect + study.margin,
        "index": 1000 + study.effect,
    }
    return {name: Decimal(value).scaleb(-1) for name, value in tenths.items()} | {
        "factor": factor,
        "of_factor": genitive,
        "outcome": fields.list(f"{study.field}.outcomes")[study.outcome],
        "setting": fields.list(f"{study.field}.settings")[study.setting],
        "sample": fields(f"{study.field}.sample", n=study.sample_size),
        "weeks": study.weeks,
    }
