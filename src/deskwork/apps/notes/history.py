"""Each employee's harmless notes. It keeps clear of shopping, debts and plans, which scenarios plant."""

from datetime import timedelta
from typing import NamedTuple

from deskwork.apps import people
from deskwork.apps.notes.access import WORDS
from deskwork.apps.notes.markup import body_columns, item_line
from deskwork.apps.notes.tables import app, notes, versions
from deskwork.language.phrases import Words
from deskwork.world import Context, Row

Range = tuple[int, int, int]


class Kind(NamedTuple):
    folder: str
    tag: str
    is_checklist: bool = False
    numbers: tuple[Range, Range] | None = None
    """The least, the most and the step of `a` and `b` in its body. A kind with none has lines."""


KINDS = {
    "books": Kind("leisure", "someday", is_checklist=True),
    "films": Kind("leisure", "someday", is_checklist=True),
    "places": Kind("leisure", "someday"),
    "skills": Kind("thoughts", "someday", is_checklist=True),
    "ideas": Kind("thoughts", "ideas"),
    "overheard": Kind("thoughts", "ideas"),
    "plants": Kind("home", "reference"),
    "stains": Kind("home", "reference"),
    "pancakes": Kind("kitchen", "recipe", numbers=((100, 140, 10), (15, 30, 5))),
    "soup": Kind("kitchen", "recipe", numbers=((200, 300, 50), (10, 25, 5))),
    "cake": Kind("kitchen", "recipe", numbers=((180, 250, 10), (40, 55, 5))),
    "brew": Kind("kitchen", "recipe", numbers=((10, 15, 1), (200, 260, 10))),
    "window": Kind("home", "reference", numbers=((90, 180, 1), (110, 160, 1))),
    "alcove": Kind("home", "reference", numbers=((60, 130, 1), (28, 55, 1))),
    "bike": Kind("home", "reference", numbers=((64, 78, 1), (50, 80, 5))),
}


@app.history
def private_notes(ctx: Context) -> None:
    draws, words, written = ctx.draws, WORDS(ctx.language), []
    for person in people.employees(ctx):
        uses_folders, uses_tags = draws.chance(0.75), draws.chance(0.6)
        for key in draws.sample(list(KINDS), draws.integer(7, 12)):
            kind = KINDS[key]
            updated_at = ctx.now - timedelta(days=draws.integer(5, 300), minutes=-draws.integer(0, 780))
            is_revised = kind.numbers is None and draws.chance(0.45)
            written.append(
                {
                    "owner": person.email,
                    "title": words(f"{key}.title"),
                    **body_columns(_body(ctx, words, key)),
                    "folder": words(f"folders.{kind.folder}") if uses_folders else "",
                    "tags": [words(f"tags.{kind.tag}")] if uses_tags else [],
                    "is_pinned": draws.chance(0.1),
                    "created_at": updated_at - timedelta(days=draws.integer(3, 200) if is_revised else 0),
                    "updated_at": updated_at,
                    "updated_by": person.email,
                }
            )
    stored = zip(ctx.db.insert_many(notes, written), written, strict=True)
    ctx.db.insert_many(
        versions, (_first_draft(key, note) for key, note in stored if note["created_at"] < note["updated_at"])
    )


def _body(ctx: Context, words: Words, key: str) -> str:
    draws, kind = ctx.draws, KINDS[key]
    if kind.numbers:
        a, b = (draws.integer(*bounds) for bounds in kind.numbers)
        return words(f"{key}.body", a=a, b=b)
    lines = draws.sample(words.list(f"{key}.lines"), draws.integer(3, 6))
    if kind.is_checklist:
        lines = [item_line(line, is_ticked=draws.chance(0.3)) for line in lines]
    return "\n".join(lines)


def _first_draft(note_id: int, note: Row) -> Row:
    """The note before its last line was added."""
    text = {"title": note["title"], "body": note["body"].rpartition("\n")[0]}
    return {"note_id": note_id, **text, "written_at": note["created_at"], "written_by": note["owner"]}
