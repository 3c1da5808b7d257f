"""Tools that find and read mail. Reading leaves a mail unread: only `mail_mark` changes that."""

from deskwork.apps import files
from deskwork.apps.mail.delivery import attached_files, own_mail
from deskwork.apps.mail.filing import folder_named
from deskwork.apps.mail.tables import app, messages
from deskwork.apps.mail.views import Mail, Summary
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Result, ToolError


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    folder: Line | None = None,
    sender: Email | None = None,
    recipient: Email | None = None,
    since: Day | None = None,
    until: Day | None = None,
    unread: bool | None = None,
    starred: bool | None = None,
    has_attachments: bool | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Summary]:
    """List or search your mail, newest first. Each result has only the start of its text.

    Args:
        query: Words that must all occur in the subject, text, people or attachment names. Put a phrase in
            double quotes. There are no operators: use the other arguments.
        folder: Such as inbox, sent or drafts. By default, all but spam and trash.
        since: The first day to include.
        until: The last day to include.
    """
    found = messages.where("owner = ?", ctx.user).matching(query)
    if folder:
        found = found.where("folder = ?", folder_named(ctx, folder))
    else:
        found = found.where("folder NOT IN ('spam', 'trash')")
    found = (
        found.where_given("sender = ?", sender)
        .where_given("""instr("to" || cc || bcc, '"' || ? || '"')""", recipient)
        .within_days("time", since, until, ctx.language.zone)
        .where_given("is_read != ?", unread)
        .where_given("is_starred = ?", starred)
        .where_given("(attachments != '[]') = ?", has_attachments)
    )
    return ctx.db.page(Summary, found.order_by("time DESC"), page, page_size)


@app.tool()
def read(ctx: Context, mail_id: Id) -> Mail:
    """Read one mail in full."""
    return Mail.model_validate(own_mail(ctx, mail_id))


@app.tool()
def read_thread(ctx: Context, thread_id: Id, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Mail]:
    """Read a whole conversation in full, oldest first."""
    thread = messages.where("owner = ? AND thread_id = ?", ctx.user, thread_id).order_by("time")
    found = ctx.db.page(Mail, thread, page, page_size)
    if not found.total:
        raise ToolError(f"There is no thread {thread_id}. Take a mail's thread_id from mail_search.")
    return found


@app.tool(slow=True)
def read_attachment(ctx: Context, mail_id: Id, name: Line, offset: files.Offset = 0) -> Result:
    """Read the text of an attachment, or look at it if it is a picture."""
    return files.view(ctx, name, _attachment(ctx, mail_id, name), offset)


@app.tool(writes=True, slow=True)
def save_attachment(ctx: Context, mail_id: Id, name: Line, path: Line | None = None) -> str:
    """Save an attachment in the workspace.

    Args:
        path: Where to save it. By default, under its own name.
    """
    return files.save_copy(ctx, path or name, _attachment(ctx, mail_id, name))


def _attachment(ctx: Context, mail_id: int, name: str) -> bytes:
    attached = attached_files(ctx, own_mail(ctx, mail_id))
    if name not in attached:
        raise ToolError(f"This mail has no attachment {name!r}. It has: {', '.join(attached) or 'none'}.")
    return attached[name]
