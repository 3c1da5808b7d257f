"""A long Word document as a solution reads it."""

import re
from typing import NamedTuple

from deskwork.tasks.solver import Solver

_BLOCK = re.compile(
    r"(?:^|(?<=\d: ))\[(\d+)\](?! Table: )(?: \((.+?)\))?(?:(?<=List Number\)) \d+\.)?"
    r"(?: (?!\| |<)(.*?))??(?: (<.*>))?(?= \| [A-Z]+\d+: |$)",
    re.MULTILINE,
)


class OutlineLine(NamedTuple):
    number: str
    style: str
    """Empty in a table."""
    text: str
    attached: str
    """Its notes, comments, fields and tracked changes, as `word_read` lists them."""

    @property
    def footnote(self) -> str:
        return "".join(re.findall(r"<footnote: \[\d+\] +(.*?)>", self.attached))

    @property
    def changes(self) -> list[tuple[str, str, str]]:
        """The id, author and words of each."""
        return re.findall(r'<change (\d+), \w+ by (.+?): "(.*?)">', self.attached)

    @property
    def comments(self) -> list[tuple[str, str]]:
        """The author and words of each."""
        return re.findall(r'<comment \d+ by (.+?) on ".*?": (.*?)>', self.attached)


def outline(agent: Solver, path: str) -> list[OutlineLine]:
    """Every paragraph, also those in tables. One in a footnote is only attached to its own."""
    parts = [agent.call("word_read", path=path)]
    while more := re.search(r"read on with start=(\d+)\]$", parts[-1]):
        parts.append(agent.call("word_read", path=path, start=int(more[1])))
    return [OutlineLine(*found) for part in parts for found in _BLOCK.findall(part)]
