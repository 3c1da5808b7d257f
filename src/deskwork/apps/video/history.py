"""Sixteen months of videos on thirteen channels, their comments, and what the staff follow."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.video.filming import FORMS, WORDS, Film, script, upload
from deskwork.apps.video.tables import app, channels, comments, playlists, subscriptions
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Row

SUBJECTS = Phrasebook(Path(__file__).with_name("subjects.toml"))
DAYS = 480
SUBJECTS_PER_CHANNEL = 3
VIEWERS = 600
QUESTIONS = (3, 5, 10)
"""The places of the comments in words.toml that ask something."""


@app.history
def channels_and_viewers(ctx: Context) -> None:
    own, *others = _open_channels(ctx)
    subjects = SUBJECTS(ctx.language)
    made = list(_films(ctx, own, subjects.list("own")))
    for number, channel in enumerate(others):
        first = number * SUBJECTS_PER_CHANNEL
        made += _films(ctx, channel, subjects.list("others")[first : first + SUBJECTS_PER_CHANNEL])
    shown = upload(ctx, *(film for film, _ in made))
    _comment_on(ctx, shown, made)

    lists, follows, titles = list[Row](), list[Row](), WORDS(ctx.language).list("playlists")
    for person in people.employees(ctx):
        for channel in [own] * ctx.draws.chance(0.7) + ctx.draws.sample(others, ctx.draws.integer(1, 6)):
            follows.append({"owner": person.email, "channel_id": channel["id"], "channel": channel["name"]})
        for title in ctx.draws.sample(titles, ctx.draws.integer(0, 2)):
            keys = [video["id"] for video in ctx.draws.sample(shown, ctx.draws.integer(2, 9))]
            lists.append({"owner": person.email, "title": title, "video_ids": keys})
    ctx.db.insert_many(subscriptions, follows)
    ctx.db.insert_many(playlists, lists)


def _open_channels(ctx: Context) -> list[Row]:
    words, company = WORDS(ctx.language), people.company_name(ctx)
    rows: list[Row] = [
        {"name": company, "about": words("own_about", company=company), "department": "marketing"}
    ]
    for entry in words.list("channels"):
        name, about = entry.split(" | ")
        rows.append({"name": name, "about": about, "department": None})
    ctx.db.insert_many(channels, [row | {"subscribers": 0} for row in rows])
    return ctx.db.all(channels.where())


def _films(ctx: Context, channel: Row, subjects: Sequence[str]) -> Iterator[tuple[Film, list[str]]]:
    """Each with its points. They come at an even pace, and a subject's guide comes first."""
    words, draws = WORDS(ctx.language), ctx.draws
    gap, reach = DAYS // (len(subjects) * len(FORMS)), draws.integer(1, 30)
    for number, (form, entry) in enumerate(product(range(len(FORMS)), subjects)):
        subject, *points = entry.split(" | ")
        age = DAYS - number * gap - draws.integer(0, gap - 4)
        published = (ctx.now - timedelta(age)).replace(hour=draws.integer(9, 18), minute=0)
        peak = draws.integer(200, 1500) * draws.pick([1, 1, 2, 5])
        if channel["department"]:
            views = [(peak // (day + 1) + peak // 90) * draws.integer(70, 130) // 100 for day in range(age)]
        else:
            views = [peak * reach * (age + 200) // 100]
        title, about = (
            words(key, form, subject=subject, channel=channel["name"]) for key in ("titles", "descriptions")
        )
        lines, seconds = script(ctx, channel, subject, points, FORMS[form])
        yield Film(channel, title, about, published, lines, seconds, views), points


def _comment_on(ctx: Context, shown: Sequence[Row], made: Sequence[tuple[Film, list[str]]]) -> None:
    words, draws = WORDS(ctx.language), ctx.draws
    viewers, marketers = people.strangers(ctx, VIEWERS, draws), people.employees(ctx, "marketing")
    openings, texts, answers, spam = (
        words.list(f"comments.{key}") for key in ("openings", "texts", "replies", "spam")
    )
    posted, replies = list[Row](), dict[int, Row]()
    for video, (film, points) in zip(shown, made, strict=True):
        ours = bool(film.channel["department"])
        for viewer in draws.sample(viewers, draws.integer(8, 24) if ours else draws.integer(5, 18)):
            kind, second = draws.integer(0, len(texts) - 1), draws.pick(film.lines[1:])[0]
            text = texts[kind].format(point=draws.pick(points)[:-1], time=f"{second // 60}:{second % 60:02}")
            comment = {
                "video_id": video["id"],
                "author": viewer.email,
                "author_name": viewer.name,
                "by_channel": False,
                "text": draws.pick(openings) + text,
                "time": _after(ctx, film.published_at),
                "likes": draws.integer(0, draws.pick([1, 4, 40])),
                "status": "published",
            }
            if draws.chance(0.03):
                comment |= {"text": draws.pick(spam), "likes": 0, "status": "hidden"}
            # The company answers every question, so a scenario knows which ones are open.
            elif draws.chance(0.25) or (ours and kind in QUESTIONS):
                author = {
                    "author": draws.pick(marketers).email if ours else None,
                    "author_name": video["channel"],
                }
                answer = {
                    "text": answers[kind],
                    "time": comment["time"] + timedelta(minutes=draws.integer(20, 900)),
                }
                replies[len(posted)] = comment | author | answer | {"by_channel": True, "likes": 0}
            posted.append(comment)
    keys = ctx.db.insert_many(comments, posted)
    ctx.db.insert_many(comments, [reply | {"reply_to": keys[place]} for place, reply in replies.items()])


def _after(ctx: Context, published: datetime) -> datetime:
    """Mostly soon after, and early enough to have been answered by now."""
    days = min(ctx.draws.pick([2, 14, 200]), (ctx.now - published).days - 1)
    return published + timedelta(minutes=ctx.draws.integer(30, days * 24 * 60))
