"""How videos get onto the site. No tool does this: the history and scenarios do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from deskwork.apps.video.tables import captions, channels, daily_figures, videos
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Draws, Row

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
FORMS = ("guide", "questions", "short")
# The fewest and the most seconds from one line to the next. A guide stops to show things.
PACE = {"guide": (10, 55), "questions": (7, 25), "short": (6, 11)}


@dataclass(frozen=True)
class Film:
    channel: Row
    title: str
    description: str
    published_at: datetime
    lines: Sequence[tuple[int, str]]
    """What is said, each with its second."""
    seconds: int
    daily_views: Sequence[int]
    """From the day of publication on."""
    visibility: str = "public"


def company_channel(ctx: Context) -> Row:
    return ctx.db.all(channels.where("department IS NOT NULL"))[0]


def script(
    ctx: Context, channel: Row, subject: str, points: Sequence[str], form: str
) -> tuple[list[tuple[int, str]], int]:
    """Speech that makes three points, and its length in seconds."""
    words, draws = WORDS(ctx.language), ctx.draws
    said = [words("speech.topic", draws.integer(0, 2), subject=subject[0].lower() + subject[1:])]
    said[0] = said[0][0].upper() + said[0][1:]
    if form == "short":
        said += points
    else:
        said.insert(0, words("speech.hello", draws.integer(0, 2), channel=channel["name"]))
        leads = words.list("speech.step" if form == "guide" else "speech.question")
        for three in zip(leads, points, draws.sample(words.list("speech.aside"), len(points)), strict=True):
            said += three
        said.append(draws.pick(words.list("speech.bye")))
    lines, second = [], 0
    for text in said:
        lines.append((second, text))
        second += draws.integer(*PACE[form])
    return lines, second


def upload(ctx: Context, *films: Film) -> list[Row]:
    """Only the company's channel keeps daily figures. They add up to each video's views and likes."""
    figures = [list(_figures(ctx.draws, film)) for film in films]
    rows = [
        {
            name: getattr(film, name)
            for name in ("title", "description", "published_at", "seconds", "visibility")
        }
        | {"channel_id": film.channel["id"], "channel": film.channel["name"], "allows_comments": True}
        | {total: sum(day[total] for day in days) for total in ("views", "likes")}
        for film, days in zip(films, figures, strict=True)
    ]
    keys = ctx.db.insert_many(videos, rows)
    said, kept = list[Row](), list[Row]()
    for key, film, days in zip(keys, films, figures, strict=True):
        said += [{"video_id": key, "second": second, "text": text} for second, text in film.lines]
        kept += [day | {"video_id": key} for day in days if film.channel["department"]]
        gained = sum(day["new_subscribers"] for day in days)
        ctx.db.all(
            "UPDATE video_channels SET subscribers = subscribers + ? WHERE id = ?", gained, film.channel["id"]
        )
    ctx.db.insert_many(captions, said)
    ctx.db.insert_many(daily_figures, kept)
    return [ctx.db.get(videos, key) for key in keys]


def _figures(draws: Draws, film: Film) -> Iterator[Row]:
    watched, liking, joining = draws.integer(30, 75), draws.integer(15, 60), draws.integer(3, 14)
    first = film.published_at.date()
    for age, views in enumerate(film.daily_views):
        # Rounding by chance lets a quiet day have a like now and then.
        luck = draws.integer(0, 999)
        yield {
            "day": first + timedelta(age),
            "views": views,
            "minutes_watched": views * film.seconds * watched // 6000,
            "likes": (views * liking + luck) // 1000,
            "new_subscribers": (views * joining + luck) // 1000,
        }
