"""Playing a task's own solutions through the public API."""

import deskwork
from deskwork.tasks.solver import Performance

VARIED = (
    "errands/settle-dinner", "errands/new-account-manager", "errands/fridge-note", "workflows/pay-review",
    "documents/expense-summary", "documents/house-style", "assistant/mentoring", "assistant/out-of-office",
)  # fmt: skip
"""Between them they have a login, a reply, a picture, code, files, a follow-up and a new conversation."""


def solve(episode, trap=None):
    """Returns the final answer."""
    performance = Performance(episode.task, lambda tool, arguments: episode.call(tool, **arguments), trap)
    while episode.reply(answer := performance.next_answer()) is not None:
        pass
    return answer


def solved(task, trap=None, sandbox="none"):
    with deskwork.Episode(task, sandbox=sandbox) as episode:
        return episode.grade(solve(episode, trap))


def failures(verdict):
    return [f"{check.name}: {check.detail}" for check in verdict.checks if not check.ok]
