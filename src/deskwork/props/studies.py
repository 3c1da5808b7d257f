"""Putting a scenario's own papers into the index."""

from collections.abc import Mapping, Sequence
from datetime import date

from deskwork.apps import papers
from deskwork.tasks.stage import Stage
from deskwork.world import Row


def plant_paper(
    stage: Stage,
    study: papers.Study,
    day: date,
    *,
    citing: Sequence[Row] = (),
    is_preprint: bool = False,
    version_of: Row | None = None,
    texts: Mapping[str, str] | None = None,
) -> Row:
    """By two drawn authors, or by those of the paper that it is a `version_of`.

    `texts` are its `title`, its `abstract` and all its sections. By default they are written from the study.
    """
    ctx = stage.acting()
    team = stage.draws.sample(ctx.db.all(papers.authors.where("field = ?", study.field)), 2)
    if version_of:
        team = [ctx.db.get(papers.authors, key) for key in version_of["author_ids"]]
    preprint = version_of["id"] if version_of and version_of["is_preprint"] else None
    (paper,) = papers.publish(ctx, papers.Manuscript(study, team, day, citing, is_preprint, preprint))
    if texts is None:
        return paper
    for section in ctx.db.all(papers.sections.where("paper_id = ?", paper["id"])):
        if section["part"] in texts:
            ctx.db.update(papers.sections, section["id"], text=texts[section["part"]])
        else:
            ctx.db.delete(papers.sections, section["id"])
    return ctx.db.update(papers.papers, paper["id"], title=texts["title"], abstract=texts["abstract"])
