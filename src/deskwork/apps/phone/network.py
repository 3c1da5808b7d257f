"""How texts and calls get onto phones. Scenarios plant them with these functions, at `ctx.now`."""

from collections.abc import Callable, Mapping, Sequence

from deskwork.apps import mail, people
from deskwork.apps.phone.numbers import Who, has_blocked, holder, holders, number_of
from deskwork.apps.phone.tables import calls, groups, texts, voicemails
from deskwork.config.errors import AuthoringError
from deskwork.world import Change, Context, Row


def plant_group(ctx: Context, name: str, members: Sequence[Who]) -> Row:
    """A group chat of just these members: name the user too."""
    numbers = [number_of(ctx, member) for member in members]
    return ctx.db.insert(groups, name=name, **membership(ctx, numbers), created_at=ctx.now)


def plant_text(
    ctx: Context,
    sender: Who,
    to: Who | int,
    body: str,
    *,
    pictures: Mapping[str, bytes] | None = None,
    is_read: bool = True,
) -> Row:
    """A text to someone, or to a group's id. Returns the copy on the phone of `ctx.user`."""
    recipient = to if isinstance(to, int) else number_of(ctx, to)
    copies = transmit(ctx, number_of(ctx, sender), recipient, body, pictures or {}, is_read=is_read)
    if ctx.user not in copies:
        raise AuthoringError("Act as a user who sends this text, or gets it and has not blocked its sender.")
    return copies[ctx.user]


def texted(ctx: Context, who: Who) -> Callable[[Change], bool]:
    """For a cue: whether a change is `ctx.user` texting a number, or a group that this person is in."""
    user, number = ctx.user, number_of(ctx, who)
    person = holder(ctx, number)

    def is_asked(change: Change) -> bool:
        row = change.row
        is_new = change.table == texts.name and change.before is None
        is_sent = is_new and (row["owner"], row["direction"]) == (user, "sent")
        return is_sent and (row["number"] == number or person in row["people"])

    return is_asked


def reply_to_text(ctx: Context, asked: Change, who: Who, body: str) -> None:
    """For a cue that `texted` set off: they answer in the same conversation, unless blocked meanwhile."""
    owner = people.by_email(ctx, asked.row["owner"])
    to = asked.row["group_id"] or number_of(ctx, owner)
    transmit(ctx, number_of(ctx, who), to, body, {})


def plant_call(ctx: Context, caller: Who, to: Who, seconds: int) -> None:
    """It is logged on both phones. One of 0 seconds was missed."""
    source, target = number_of(ctx, caller), number_of(ctx, to)
    known = holders(ctx, [source, target])
    for own, other, kind in (
        (source, target, "outgoing"),
        (target, source, "incoming" if seconds else "missed"),
    ):
        if own in known and (own == source or not has_blocked(ctx, known[own], other)):
            call = {"kind": kind, "number": other, "person": known.get(other), "seconds": seconds}
            ctx.db.insert(calls, owner=known[own], **call, time=ctx.now)


def plant_voicemail(ctx: Context, caller: Who, transcript: str, *, is_read: bool = False) -> Row:
    """A message for `ctx.user`, with the missed call that left it."""
    number = number_of(ctx, caller)
    plant_call(ctx, caller, people.by_email(ctx, ctx.user), 0)
    source = {"number": number, "person": holder(ctx, number)}
    return ctx.db.insert(
        voicemails, owner=ctx.user, **source, transcript=transcript, time=ctx.now, is_read=is_read
    )


def membership(ctx: Context, numbers: Sequence[str]) -> Row:
    """A group's columns, alike in whatever order its members were named."""
    return {"numbers": sorted(set(numbers)), "people": list(holders(ctx, numbers).values())}


def transmit(
    ctx: Context,
    source: str,
    to: str | int,
    body: str,
    pictures: Mapping[str, bytes],
    *,
    is_read: bool = False,
) -> dict[str, Row]:
    """Each phone's copy, by its owner. A text to a number that nobody here holds just leaves."""
    group_id, target = (to, None) if isinstance(to, int) else (None, to)
    members = ctx.db.get(groups, group_id)["numbers"] if group_id else [target]
    known = holders(ctx, [source, *members])
    attachments = [mail.attachment_of(ctx, name, data) for name, data in pictures.items()]

    def copy(owner: str, **columns: object) -> Row:
        others = [person for person in known.values() if person != owner]
        content = {"body": body, "attachments": attachments, "time": ctx.now}
        return ctx.db.insert(texts, owner=owner, group_id=group_id, people=others, **content, **columns)

    copies = {}
    for number, owner in known.items():
        if number == source:
            copies[owner] = copy(owner, direction="sent", number=target, is_read=True)
        elif not has_blocked(ctx, owner, source):
            with ctx.side_effect():
                copies[owner] = copy(owner, direction="received", number=source, is_read=is_read)
    return copies
