"""The checklist items in a note's body: lines such as `- [ ] Milk` and `- [x] Bread`."""

import re
from typing import NamedTuple

from deskwork.world import Row

_ITEM = re.compile(r"[ \t]*[-*] \[([ xXхХ])\][ \t]+(\S.*)")  # A Russian keyboard gives a Cyrillic х.


class Item(NamedTuple):
    line: int
    box: int
    """Where in its line the tick goes."""
    text: str
    is_ticked: bool


def items_of(body: str) -> list[Item]:
    return [
        Item(number, found.start(1), found[2].rstrip(), found[1] != " ")
        for number, line in enumerate(body.split("\n"))
        if (found := _ITEM.match(line))
    ]


def item_line(text: str, *, is_ticked: bool = False) -> str:
    return f"- [{'x' if is_ticked else ' '}] {text}"


def body_columns(body: str) -> Row:
    items = items_of(body)
    return {
        "body": body,
        "ticked": [item.text for item in items if item.is_ticked],
        "unticked": [item.text for item in items if not item.is_ticked],
    }
