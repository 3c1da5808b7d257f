"""The time, and letting it pass."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from deskwork.world import App, Context

app = App("clock", "Tell the time, and wait for things to happen.", local=True)


class Now(BaseModel):
    time: datetime
    weekday: str
    zone: str


@app.tool()
def now(ctx: Context) -> Now:
    """Get the current date and time in the company's time zone."""
    return Now(time=ctx.now, weekday=ctx.language.weekday(ctx.now), zone=ctx.language.zone_name)


@app.tool(writes=True, slow=True)
def wait(ctx: Context, minutes: Annotated[int, Field(ge=1, le=24 * 60)] = 30) -> Now:
    """Let time pass, for example until a colleague has answered. It takes no real time."""
    return now(ctx.at(ctx.computer.wait(timedelta(minutes=minutes))))
