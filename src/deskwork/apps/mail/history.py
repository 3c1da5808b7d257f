"""Two months of everyday mail. It keeps clear of money, leave and policy, which scenarios plant."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from deskwork.apps import people
from deskwork.apps.mail.delivery import Letter, post
from deskwork.apps.mail.tables import app, messages
from deskwork.language.phrases import Phrasebook, Words
from deskwork.world import Context

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

THREADS_PER_PERSON = 6
DAYS = 60
READ_WITHIN = timedelta(days=3)


def _conversation(
    ctx: Context, subject: str, turns: Sequence[tuple[str, datetime, str]], among: Sequence[str]
) -> None:
    """Write a thread from (sender, time, text) turns, each sent to all the others."""
    thread_id = None
    for sender, moment, body in turns:
        others = [address for address in among if address != sender]
        letter = Letter(others, f"Re: {subject}" if thread_id else subject, body, thread_id=thread_id)
        thread_id = post(ctx.as_user(sender).at(moment), letter)["thread_id"]


@app.history
def everyday_mail(ctx: Context) -> None:
    words, staff, partners = WORDS(ctx.language), people.employees(ctx), people.outsiders(ctx)
    for person in staff:
        team = [other for other in staff if other.department == person.department and other != person]
        for topic in ctx.draws.sample(range(len(words.list("inside.subject"))), THREADS_PER_PERSON):
            others = team if ctx.draws.chance(0.6) else [other for other in staff if other != person]
            _exchange(ctx, words, "inside", topic, person, ctx.draws.pick(others))
        if person.department in ("sales", "operations", "marketing", "legal"):
            for topic in ctx.draws.sample(range(len(words.list("outside.subject"))), 2):
                _exchange(ctx, words, "outside", topic, ctx.draws.pick(partners), person)

    announcer = people.employees(ctx, "management")[-1]
    for topic, subject in enumerate(words.list("everyone.subject")):
        sent = _working_moment(ctx)
        body = words("everyone.body", topic, day=_working_day_after(ctx, sent), me=announcer)
        _conversation(ctx, subject, [(announcer.email, sent, body)], [person.email for person in staff])
    mark_old_as_read(ctx)


def mark_old_as_read(ctx: Context, owner: str | None = None) -> None:
    """In one mailbox, or in all."""
    old = messages.where("NOT is_read AND time < ?", ctx.now - READ_WITHIN).where_given("owner = ?", owner)
    ctx.db.all(f"UPDATE {messages.name} SET is_read = true WHERE id IN (SELECT id {old.source})", *old.values)


def _exchange(
    ctx: Context, words: Words, kind: str, topic: int, asker: people.Person, asked: people.Person
) -> None:
    sent = _working_moment(ctx)
    facts = {"day": _working_day_after(ctx, sent), "number": ctx.draws.integer(2, 9)}
    turns = [(asker.email, sent, words(f"{kind}.opening", topic, me=asker, you=asked, **facts))]
    if ctx.draws.chance(0.8):
        answered = sent + timedelta(minutes=ctx.draws.integer(5, 170))
        turns.append((asked.email, answered, words(f"{kind}.answer", topic, me=asked, you=asker, **facts)))
    _conversation(ctx, words(f"{kind}.subject", topic), turns, [asker.email, asked.email])


def _working_moment(ctx: Context) -> datetime:
    day = ctx.now - timedelta(days=ctx.draws.integer(1, DAYS))
    day -= timedelta(days=max(0, day.weekday() - 4))
    return day.replace(hour=ctx.draws.integer(9, 15), minute=ctx.draws.integer(0, 59))


def _working_day_after(ctx: Context, moment: datetime) -> datetime:
    day = moment + timedelta(days=ctx.draws.integer(2, 6))
    return day + timedelta(days=2 if day.weekday() > 4 else 0)
