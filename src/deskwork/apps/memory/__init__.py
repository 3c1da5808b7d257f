"""What the assistant keeps from one conversation to the next.

It is the assistant's own scratch space. So every write is a side effect, which no task counts against it.
"""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from deskwork.world import App, Context, Id, Line, Page, PageNumber, PageSize, Row, Table, ToolError, filled

MAX_MEMORIES = 200

app = App("memory", "What you, the assistant, keep about the user from one conversation to the next.")

memories = app.table(
    Table(
        "memory_memories",
        "memory",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        text TEXT NOT NULL,
        updated_at TIMESTAMP NOT NULL
        """,
        search=["text"],
    )
)

Fact = Annotated[str, Field(max_length=2000)]


class Memory(BaseModel):
    id: int
    text: str
    updated_at: datetime


@app.tool()
def search(
    ctx: Context, query: Line | None = None, page: PageNumber = 1, page_size: PageSize = 50
) -> Page[Memory]:
    """List or search what you saved in this and earlier conversations, latest first.

    Args:
        query: Words that must all occur. Leave it out to list everything.
    """
    found = memories.where("owner = ?", ctx.user).matching(query)
    return ctx.db.page(Memory, found.order_by("updated_at DESC"), page, page_size)


@app.tool(writes=True)
def save(ctx: Context, text: Fact) -> Memory:
    """Keep a fact or a preference for later conversations. There is room for 200 of 2,000 characters."""
    kept, text = ctx.db.all(memories.where("owner = ?", ctx.user)), filled(text, "text")
    if same := next((memory for memory in kept if memory["text"] == text), None):
        return Memory(**same)
    if len(kept) >= MAX_MEMORIES:
        raise ToolError(f"There is room for {MAX_MEMORIES} memories. Drop one with memory_forget.")
    with ctx.side_effect():
        return Memory(**ctx.db.insert(memories, owner=ctx.user, text=text, updated_at=ctx.now))


@app.tool(writes=True)
def update(ctx: Context, memory_id: Id, text: Fact) -> Memory:
    """Replace the whole text of a memory."""
    key = _own(ctx, memory_id)["id"]
    with ctx.side_effect():
        return Memory(**ctx.db.update(memories, key, text=filled(text, "text"), updated_at=ctx.now))


@app.tool(writes=True)
def forget(ctx: Context, memory_id: Id) -> str:
    """Delete a memory for good."""
    with ctx.side_effect():
        ctx.db.delete(memories, _own(ctx, memory_id)["id"])
    return "Forgotten."


def _own(ctx: Context, memory_id: int) -> Row:
    return ctx.db.get(memories, memory_id, owner=ctx.user, find_with="memory_search")
