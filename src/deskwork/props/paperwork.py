"""How a solution reads a PDF, scans and all, and writes a short Word document or a sheet."""

import re
from collections.abc import Sequence
from itertools import groupby

from deskwork.documents import build
from deskwork.documents.build.measure import text_width
from deskwork.tasks.solver import Solver

_FULL_LINE = 60  # Characters, or a little fewer than any line that was wrapped.


def pdf_pages(agent: Solver, path: str) -> list[str]:
    """Each page's text, with wrapped sentences made whole. A page without any is looked at."""
    joint = "" if agent.words.language.code == "zh" else " "

    def mended(line: re.Match[str]) -> str:
        return line[1] + joint if text_width(line[1]) > _FULL_LINE and line[1][-1] not in ".。" else line[0]

    _, *pages = re.split(r"(?m)^\[Page \d+ of \d+\]\n", agent.call("pdf_read", path=path))
    return [
        agent.look("pdf_view", path=path, page=number, dpi=70)
        if text.startswith("[No text.")
        else re.sub(r"(.+)\n", mended, text).strip()
        for number, text in enumerate(pages, 1)
    ]


def write_report(agent: Solver, path: str, blocks: Sequence[str | build.Heading | build.Table]) -> None:
    agent.call("word_create", path=path)
    for is_table, run in groupby(blocks, lambda block: isinstance(block, build.Table)):
        if is_table:
            for table in (block for block in run if isinstance(block, build.Table)):
                agent.call("word_add_table", path=path, rows=table.grid, header=bool(table.header))
        else:
            lines = [
                {"text": block.text, "kind": "heading"}
                if isinstance(block, build.Heading)
                else {"text": block}
                for block in run
            ]
            agent.call("word_insert", path=path, blocks=lines)


def write_sheet(agent: Solver, path: str, sheet: str, rows: Sequence[Sequence[object]]) -> None:
    agent.call("excel_create", path=path, sheets=[sheet])
    agent.call("excel_write", path=path, rows=rows)
