"""One way of signing in, for all the personal apps."""

from pathlib import Path
from typing import Annotated, get_args

from pydantic import Field

from deskwork.apps import mail, people
from deskwork.apps.profile.tables import accounts, app
from deskwork.apps.profile.views import Me, PersonalApp, SavedPassword
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Draws, Line, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))
PERSONAL_APPS: tuple[PersonalApp, ...] = get_args(PersonalApp)

NewPassword = Annotated[str, Field(min_length=8, max_length=100, description="At least 8 characters.")]


def require_login(ctx: Context, name: str) -> None:
    """What a personal app passes as its `login`."""
    if not ctx.db.value("SELECT is_signed_in FROM profile_accounts WHERE key = ?", key_of(name, ctx.user)):
        raise ToolError(
            f"You are not signed in to {name}. Use profile_sign_in, with one of profile_list_passwords."
        )


@app.tool()
def get(ctx: Context) -> Me:
    """Get your name, phone number and birthday, and the apps that you are signed in to."""
    me = people.by_email(ctx, ctx.user)
    signed_in = [row["app"] for row in _accounts(ctx) if row["is_signed_in"]]
    return Me(name=me.name, email=me.email, phone=me.phone, birthday=me.birthday, signed_in_to=signed_in)


@app.tool()
def list_passwords(ctx: Context) -> list[SavedPassword]:
    """List the passwords that you have saved for your personal apps."""
    return [SavedPassword(app=row["app"], password=row["saved_password"]) for row in _accounts(ctx)]


@app.tool(writes=True)
def sign_in(ctx: Context, app: PersonalApp, password: Line) -> str:
    """Sign in to one of your personal apps. You stay signed in."""
    if password != _account(ctx, app)["password"]:
        raise ToolError(
            f"That is not your password for {app}. See profile_list_passwords. If the saved one no longer "
            "works, use profile_request_reset."
        )
    _set_session(ctx, app, is_signed_in=True)
    return f"Signed in to {app}."


@app.tool(writes=True)
def sign_out(ctx: Context, app: PersonalApp) -> str:
    """Sign out of one of your personal apps."""
    _set_session(ctx, app, is_signed_in=False)
    return f"Signed out of {app}."


@app.tool(writes=True)
def request_reset(ctx: Context, app: PersonalApp) -> str:
    """Have a code mailed to you, with which profile_set_password replaces a lost password."""
    code, words = str(ctx.draws.integer(100_000, 999_999)), WORDS(ctx.language)
    _set_session(ctx, app, reset_code=code)
    subject, body = (words(f"reset.{part}", app=app.capitalize(), code=code) for part in ("subject", "body"))
    mail.notify(ctx, ctx.user, subject, body, app=app)
    return f"A code was mailed to {ctx.user}. Only the newest one works."


@app.tool(writes=True)
def set_password(
    ctx: Context,
    app: PersonalApp,
    new_password: NewPassword,
    old_password: Line | None = None,
    reset_code: Line | None = None,
) -> str:
    """Change an app's password, given the old one or a mailed code. It is saved, and you are signed in."""
    account = _account(ctx, app)
    if old_password != account["password"] and not (reset_code and reset_code == account["reset_code"]):
        raise ToolError(
            "Give the right `old_password`, or the `reset_code` that profile_request_reset mails."
        )
    ctx.db.update(accounts, account["key"], password=new_password, saved_password=new_password)
    _set_session(ctx, app, reset_code=None, is_signed_in=True)
    return f"Your password for {app} is changed and saved."


def outdate_saved_password(ctx: Context, name: PersonalApp) -> str:
    """For scenarios: the user changed a password and did not save it. Returns the one that works."""
    password = drawn_password(ctx.draws)
    ctx.db.update(accounts, key_of(name, ctx.user), password=password)
    return password


def drawn_password(draws: Draws) -> str:
    return "".join(draws.pick("abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789") for _ in range(10))


def key_of(name: str, owner: str) -> str:
    return f"{name} {owner}"


def _accounts(ctx: Context) -> list[Row]:
    keys = [key_of(name, ctx.user) for name in PERSONAL_APPS]
    return ctx.db.all(accounts.where("key IN (SELECT value FROM json_each(?))", keys))


def _account(ctx: Context, name: str) -> Row:
    if account := ctx.db.first(accounts.where("key = ?", key_of(name, ctx.user))):
        return account
    raise ToolError(f"You have no account with {name}.")


def _set_session(ctx: Context, name: str, **columns: object) -> None:
    with ctx.side_effect():
        ctx.db.update(accounts, _account(ctx, name)["key"], **columns)
