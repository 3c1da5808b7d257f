"""The standing pages. They set no rules on leave, pay, expenses, rotas or meetings, which scenarios plant."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.wiki.commenting import WORDS, record_comment
from deskwork.apps.wiki.filing import archive_page
from deskwork.apps.wiki.tables import app, spaces
from deskwork.apps.wiki.writing import append_to_page, create_page
from deskwork.language.phrases import Phrasebook, Words
from deskwork.world import Context


@dataclass(frozen=True)
class Topic:
    """A page in `pages/<space>.toml`."""

    key: str
    label: str
    parent: str | None = None
    revised: bool = False
    """Its last paragraph was added later."""
    discussed: bool = False
    archived: bool = False


# Each space with the department that keeps it, and its pages from the oldest.
SPACES = {
    "handbook": ("hr", [
        Topic("welcome", "newcomers"),
        Topic("offices", "office", "welcome", revised=True),
        Topic("old_printers", "office", "offices", archived=True),
        Topic("printing", "office", "offices", discussed=True),
        Topic("collections", "products", "welcome", revised=True),
        Topic("security", "guide"),
    ]),
    "hr": ("hr", [
        Topic("first_week", "newcomers", revised=True, discussed=True),
        Topic("learning", "guide"),
    ]),
    "finance": ("finance", [Topic("contacts", "reference"), Topic("terms", "reference", "contacts")]),
    "sales": ("sales", [
        Topic("customers", "reference"),
        Topic("showroom", "guide", "customers", discussed=True),
    ]),
    "marketing": ("marketing", [Topic("voice", "guide"), Topic("photos", "products", "voice", revised=True)]),
    "engineering": ("engineering", [
        Topic("systems", "reference"),
        Topic("reviews", "guide", "systems", revised=True, discussed=True),
        Topic("old_releases", "guide", "systems", archived=True),
    ]),
    "support": ("support", [Topic("care", "products", discussed=True), Topic("assembly", "products")]),
    "operations": ("operations", [
        Topic("safety", "guide", revised=True),
        Topic("packing", "guide", discussed=True),
    ]),
    "legal": ("legal", [Topic("contracts", "guide")]),
    "recruiting": ("hr", [Topic("interviews", "guide"), Topic("files", "reference")]),
}  # fmt: skip
RESTRICTED = ("legal", "recruiting")


@app.history
def standing_pages(ctx: Context) -> None:
    words = WORDS(ctx.language)
    for space, (department, topics) in SPACES.items():
        about = {part: words(f"spaces.{space}.{part}") for part in ("name", "description")}
        ctx.db.insert(spaces, key=space, **about, only_for=department if space in RESTRICTED else None)
        texts = Phrasebook(Path(__file__).with_name("pages") / f"{space}.toml")(ctx.language)
        # The head alone is sure to have worked here for as long as the pages are old.
        keeper, *team = people.employees(ctx, department)
        ids: dict[str | None, int] = {}
        created = ctx.now - timedelta(days=ctx.draws.integer(500, 700))
        for topic in topics:
            created = _some_days_after(ctx, created)
            writing = ctx.as_user(keeper.email).at(created)
            ids[topic.key] = _publish(writing, texts, space, topic, ids.get(topic.parent))
            _develop(ctx, texts, topic, ids[topic.key], keeper, ctx.draws.pick(team))


def _publish(ctx: Context, texts: Words, space: str, topic: Topic, parent_id: int | None) -> int:
    body = _body(ctx, texts, topic)
    first_draft = body.rpartition("\n\n")[0] if topic.revised else body
    labels = [WORDS(ctx.language)(f"labels.{topic.label}")]
    return create_page(ctx, texts(f"{topic.key}.title"), first_draft, space, parent_id, labels).id


def _develop(
    ctx: Context, texts: Words, topic: Topic, page_id: int, keeper: people.Person, colleague: people.Person
) -> None:
    moment = _some_days_after(ctx, ctx.now - timedelta(days=85))
    if topic.revised:
        addition = _body(ctx, texts, topic).rpartition("\n\n")[2]
        append_to_page(
            ctx.as_user(colleague.email).at(moment), page_id, addition, texts(f"{topic.key}.change")
        )
    if topic.discussed:
        moment = _some_days_after(ctx, moment)
        for author, text in zip((colleague, keeper), texts.list(f"{topic.key}.comments"), strict=True):
            moment += timedelta(minutes=ctx.draws.integer(10, 80))
            record_comment(ctx.as_user(author.email).at(moment), page_id, text)
    if topic.archived:
        archive_page(ctx.as_user(keeper.email), page_id)


def _body(ctx: Context, texts: Words, topic: Topic) -> str:
    cities = {office["key"]: office["city"] for office in ctx.db.all(people.offices.where())}
    return texts(f"{topic.key}.body", company=people.company_name(ctx), **cities)


def _some_days_after(ctx: Context, moment: datetime) -> datetime:
    day = moment + timedelta(days=ctx.draws.integer(5, 35))
    day -= timedelta(days=max(0, day.weekday() - 4))
    return day.replace(hour=ctx.draws.integer(9, 15), minute=ctx.draws.integer(0, 59))
