"""Tools for the call log and voicemail, and for who gets through."""

from deskwork.apps.phone.numbers import (
    Numbers,
    block_key,
    dialled,
    has_blocked,
    holder,
    own_number,
    parties,
    sender,
    with_names,
)
from deskwork.apps.phone.tables import app, blocks, calls, quiet_modes, voicemails
from deskwork.apps.phone.views import Call, CallKind, DoNotDisturb, Settings, Voicemail
from deskwork.world import Context, Day, Id, Line, Moment, Page, PageNumber, PageSize, Row, ToolError


@app.tool(group="calls")
def list_calls(
    ctx: Context,
    kind: CallKind | None = None,
    number: Line | None = None,
    since: Day | None = None,
    until: Day | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Call]:
    """List your calls, newest first. One of 0 seconds was not answered. Both days are included."""
    found = (
        calls.where("owner = ?", ctx.user)
        .where_given("kind = ?", kind)
        .where_given("number = ?", sender(ctx, number) if number else None)
        .within_days("time", since, until, ctx.language.zone)
    )
    return with_names(ctx, ctx.db.page(Call, found.order_by("time DESC"), page, page_size))


@app.tool(group="calls")
def list_voicemail(
    ctx: Context,
    query: Line | None = None,
    number: Line | None = None,
    unread: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Voicemail]:
    """List your voicemail with whole transcripts, newest first.

    Args:
        query: Words that must all occur in the transcript.
    """
    found = voicemails.where("owner = ?", ctx.user).matching(query).where_given("is_read != ?", unread)
    found = found.where_given("number = ?", sender(ctx, number) if number else None)
    return with_names(ctx, ctx.db.page(Voicemail, found.order_by("time DESC"), page, page_size))


@app.tool(writes=True, group="calls")
def mark_voicemail(ctx: Context, voicemail_id: Id, read: bool = True) -> str:
    """Mark a voicemail as read or unread."""
    ctx.db.update(voicemails, _own_voicemail(ctx, voicemail_id)["id"], is_read=read)
    return f"Marked as {'read' if read else 'unread'}."


@app.tool(writes=True, group="calls")
def delete_voicemail(ctx: Context, voicemail_id: Id) -> str:
    """Delete a voicemail for good. Its call stays in the log."""
    voicemail = _own_voicemail(ctx, voicemail_id)
    ctx.db.delete(voicemails, voicemail_id)
    return f"Deleted the voicemail from {voicemail['number']}."


@app.tool()
def get_settings(ctx: Context) -> Settings:
    """Get your own number, the state of do-not-disturb, and the numbers that you have blocked."""
    blocked = [block["number"] for block in ctx.db.all(blocks.where("owner = ?", ctx.user))]
    return Settings(number=own_number(ctx), do_not_disturb=_quiet_mode(ctx), blocked=parties(ctx, blocked))


@app.tool(writes=True)
def block_number(ctx: Context, number: Line) -> str:
    """Stop getting texts and calls from a number, or from a service's sender name. Earlier ones stay."""
    number = sender(ctx, number)
    if number == own_number(ctx):
        raise ToolError("That is your own number.")
    if has_blocked(ctx, ctx.user, number):
        return f"{number} was blocked already."
    key = block_key(ctx.user, number)
    ctx.db.insert(blocks, key=key, owner=ctx.user, number=number, person=holder(ctx, number))
    return f"Blocked {number}."


@app.tool(writes=True)
def unblock_number(ctx: Context, number: Line) -> str:
    """Get texts and calls from a blocked number again. What it sent meanwhile is lost."""
    # A service stays blocked after its texts are deleted, when `sender` no longer knows its name.
    number = number if has_blocked(ctx, ctx.user, number) else sender(ctx, number)
    if not has_blocked(ctx, ctx.user, number):
        raise ToolError(f"{number} is not blocked. See phone_get_settings.")
    ctx.db.delete(blocks, block_key(ctx.user, number))
    return f"Unblocked {number}."


@app.tool(writes=True, group="alarms")
def set_do_not_disturb(
    ctx: Context,
    is_on: bool,
    starts: Moment | None = None,
    ends: Moment | None = None,
    allowed_numbers: Numbers | None = None,
) -> DoNotDisturb:
    """Silence calls and texts, or stop doing so. They still arrive, and alarms still ring.

    Args:
        starts: By default, at once.
        ends: By default, when you turn it off.
        allowed_numbers: Those who ring all the same. It replaces the list, which otherwise stays.
    """
    starts, ends = starts and ctx.local(starts), ends and ctx.local(ends)
    if not is_on and (starts or ends):
        raise ToolError("`starts` and `ends` go only with `is_on` true.")
    if ends and ends <= max(ctx.now, starts or ctx.now):
        raise ToolError("`ends` must be later than both `starts` and now.")
    mode: Row = {"is_on": is_on, "starts": starts if starts and starts > ctx.now else None, "ends": ends}
    if allowed_numbers is not None:
        mode["allowed_numbers"] = sorted({dialled(ctx, number) for number in allowed_numbers})
    # To a check, every phone has always had this setting.
    with ctx.side_effect():
        ctx.db.all("INSERT OR IGNORE INTO phone_quiet_modes (owner) VALUES (?)", ctx.user)
    ctx.db.update(quiet_modes, ctx.user, **mode)
    return _quiet_mode(ctx)


def _quiet_mode(ctx: Context) -> DoNotDisturb:
    mode = ctx.db.first(quiet_modes.where("owner = ?", ctx.user))
    allowed = parties(ctx, mode["allowed_numbers"] if mode else [])
    if mode is None or (mode["ends"] and mode["ends"] <= ctx.now):
        return DoNotDisturb(is_on=False, starts=None, ends=None, is_silent_now=False, allowed=allowed)
    is_silent = mode["is_on"] and (mode["starts"] or ctx.now) <= ctx.now
    return DoNotDisturb(**mode, is_silent_now=is_silent, allowed=allowed)


def _own_voicemail(ctx: Context, voicemail_id: int) -> Row:
    return ctx.db.get(voicemails, voicemail_id, owner=ctx.user, find_with="phone_list_voicemail")
