"""How papers enter the index. No tool does this: the history and scenarios do."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import get_args

from deskwork.apps.papers.study import FIELDS, WORDS, Study, write_up
from deskwork.apps.papers.tables import citations, papers, sections
from deskwork.apps.papers.views import Part
from deskwork.config.errors import AuthoringError
from deskwork.world import Context, Row

FIRST_VOLUME_YEAR = 2004


@dataclass(frozen=True)
class Manuscript:
    study: Study
    authors: Sequence[Row]
    day: date
    references: Sequence[Row] = ()
    """Papers in the index that came out before `day`."""
    is_preprint: bool = False
    preprint_id: int | None = None
    """The preprint of which this is the published version."""


def publish(ctx: Context, *manuscripts: Manuscript) -> list[Row]:
    words, rows, bodies = WORDS(ctx.language), [], []
    for script in manuscripts:
        if any(cited["published_on"] >= script.day for cited in script.references):
            raise AuthoringError("A paper can cite only earlier papers.")
        cited = [Study(**paper["study"]) for paper in script.references]
        title, abstract, texts = write_up(ctx.language, script.study, cited)
        rows.append(_record(ctx, script) | {"title": title, "abstract": abstract})
        bodies.append(list(zip(get_args(Part), words.list("headings"), texts, strict=True)))
    keys = ctx.db.insert_many(papers, rows)
    parts, links = list[Row](), list[Row]()
    for key, script, body in zip(keys, manuscripts, bodies, strict=True):
        parts += [{"paper_id": key, "part": part, "heading": head, "text": text} for part, head, text in body]
        for number, paper in enumerate(script.references, 1):
            links.append({"citing": key, "cited": paper["id"], "number": number})
            ctx.db.all("UPDATE papers_papers SET cited_by = cited_by + 1 WHERE id = ?", paper["id"])
        if script.preprint_id:
            ctx.db.update(papers, script.preprint_id, published_version_id=key)
    ctx.db.insert_many(sections, parts)
    ctx.db.insert_many(citations, links)
    return [ctx.db.get(papers, key) for key in keys]


def retract(ctx: Context, paper_id: int, day: date, reason: int = 0) -> Row:
    """`reason` is a place among the retractions in words.toml."""
    notice = WORDS(ctx.language)("retractions", reason)
    return ctx.db.update(papers, paper_id, retracted_on=day, retraction_notice=notice)


def _record(ctx: Context, script: Manuscript) -> Row:
    study, first_page = script.study, script.day.timetuple().tm_yday * 2
    place: Row = {"venue": WORDS(ctx.language)("preprint_server"), "volume": None, "pages": None}
    if not script.is_preprint:
        place = {
            "venue": FIELDS(ctx.language)(f"{study.field}.journals", study.serial // 12 % 2),
            "volume": script.day.year - FIRST_VOLUME_YEAR + 1,
            "pages": f"{first_page}–{first_page + 7 + study.serial % 11}",
        }
    return place | {
        "doi": f"10.5555/{'pre' if script.is_preprint else study.field[:3]}.{script.day.year}.{study.serial}",
        "author_ids": [author["id"] for author in script.authors],
        "authors": [author["name"] for author in script.authors],
        "field": study.field,
        "published_on": script.day,
        "is_preprint": script.is_preprint,
        "study": vars(study),
        "preprint_id": script.preprint_id,
    }
