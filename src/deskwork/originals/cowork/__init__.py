"""Cowork Bench and Toolathlon-GYM: set-up scripts, stdio MCP servers and evaluators around one database."""

from collections.abc import Sequence

from deskwork.config.errors import UsageError
from deskwork.originals.cowork.checkout import POOL, Checkout
from deskwork.originals.cowork.task import CoworkTask
from deskwork.tasks.origins import Origin


def load(origin: Origin, seeds: Sequence[int], langs: Sequence[str]) -> list[CoworkTask]:
    folders = sorted(path.parent for path in (origin.path / POOL).glob("*/task_config.json"))
    if not folders:
        raise UsageError(f"{origin.path} is no copy of Cowork Bench: it has no {POOL}/*/task_config.json.")
    checkout = Checkout(origin)
    return [CoworkTask(checkout, folder) for folder in folders]
