"""The arguments that choose tasks, shared by the commands that take them."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from typing import TYPE_CHECKING

from deskwork.config.errors import UsageError
from deskwork.tasks.catalogue import list_tasks

if TYPE_CHECKING:
    from deskwork.tasks.protocols import Task


def add_selection(parser: ArgumentParser, default: str | None, in_words: str = "") -> None:
    group = parser.add_argument_group("choosing tasks")
    unsaid = default or in_words
    group.add_argument(
        "selectors",
        nargs="*",
        metavar="SELECTOR",
        default=[default] if default else [],
        help=f"a task id or its beginning, a glob, smoke, standard or KIND:PATH (default: {unsaid})",
    )
    group.add_argument("--seeds", help="such as 7, 0-9 or 3,8 (default: 0-2, and 0 for smoke)")
    group.add_argument("--lang", default="en", help="en, ru, zh, several with commas, or all (default: en)")
    group.add_argument("--split", help="train, dev, test or challenge")
    group.add_argument(
        "--label", action="append", default=[], metavar="KEY=VALUE", help="such as complexity=L1"
    )
    add_only(group)
    group.add_argument("--sample", type=int, metavar="N", help="an even, repeatable sample of N tasks")


def add_only(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--only", action="append", default=[], metavar="GLOB", help="keep the tasks so named; may repeat"
    )


def add_origins(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="origins",
        action="append",
        default=[],
        metavar="KIND:PATH",
        help="your copy of the tasks, if it is not at the recorded path; may repeat",
    )


def add_one_task(parser: ArgumentParser, or_else: str = "") -> None:
    parser.add_argument(
        "task",
        metavar="TASK",
        help=f"a whole id, such as errands/settle-dinner/0/en, or KIND:PATH with --only{or_else}",
    )
    add_only(parser)


def narrows(arguments: Namespace) -> bool:
    given = arguments.seeds, arguments.split, arguments.label, arguments.only, arguments.sample
    return any(given) or arguments.lang != "en"


def selected_tasks(arguments: Namespace) -> "list[Task]":
    pairs = [label.partition("=") for label in arguments.label]
    labels = {key: value for key, _, value in pairs if value}
    if len(labels) < len(pairs):
        raise UsageError("--label takes KEY=VALUE, such as complexity=L1, and each key once.")
    return list_tasks(
        *arguments.selectors,
        seeds=arguments.seeds,
        lang=arguments.lang,
        split=arguments.split,
        labels=labels,
        only=arguments.only,
        sample=arguments.sample,
    )
