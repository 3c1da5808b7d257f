"""Markdown as the builders' blocks."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from deskwork.apps.pdf.jobs.files import job
from deskwork.documents import build
from deskwork.documents.build import Block, Bullets, Run
from deskwork.documents.build.text import Inline, bare

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
_COMMANDS: dict[str, Block] = {"[contents]": build.Contents(), "[pagebreak]": build.PageBreak()}
_LEVELS: dict[str, Literal[1, 2, 3]] = {"h1": 1, "h2": 1, "h3": 2}
_LISTS = ("bullet_list", "ordered_list")
_PLAIN = Run("")


@dataclass(frozen=True)
class _GivenPicture(build.Scan):
    #: In base 64, since a builder's description holds no bytes.
    encoded: str = ""

    def render(self) -> bytes:
        return b64decode(self.encoded)


@job
def picture_paths(markdown: str) -> list[str]:
    return list(dict.fromkeys(_path(node) for node in _tree(markdown).walk() if node.type == "image"))


def blocks_of(markdown: str, pictures: Mapping[str, bytes]) -> list[Block]:
    nodes = _tree(markdown).children
    given = {path: _GivenPicture((), encoded=b64encode(data).decode()) for path, data in pictures.items()}
    titled = [node.tag for node in nodes].count("h1") == 1 and nodes[0].tag == "h1"
    blocks: list[Block] = [build.Title(_runs(nodes[0]))] if titled else []
    # Where # is no title but the top level of headings, each lower level is one further down.
    untitled = not titled and any(node.tag == "h1" for node in nodes)
    levels: Mapping[str, Literal[1, 2, 3]] = {"h1": 1, "h2": 2} if untitled else _LEVELS
    for node in nodes[titled:]:
        if node.type == "heading":
            blocks.append(build.Heading(_runs(node), levels.get(node.tag, 3)))
        else:
            blocks += _blocks(node)
        images = (image for image in node.walk() if image.type == "image")
        blocks += (build.Figure(given[_path(image)], image.content) for image in images)
    return blocks


def running_text(text: str) -> list[Inline]:
    fields = {"{page}": build.PAGE, "{pages}": build.PAGES}
    return [fields.get(piece, piece) for piece in re.split(r"(\{pages?\})", text) if piece]


def _tree(markdown: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_PARSER.parse(markdown))


def _path(image: SyntaxTreeNode) -> str:
    return unquote(str(image.attrs["src"]))


def _blocks(node: SyntaxTreeNode) -> Iterator[Block]:
    if node.type in _LISTS:
        yield _bullets(node, 1)
    elif node.type == "table":
        header, *rows = (
            [_runs(cell) for cell in row.children] for part in node.children for row in part.children
        )
        total = bool(rows) and all(run.bold for cell in rows[-1] for run in cell) and any(rows[-1])
        yield build.Table(header, rows, total=total)
    elif node.type == "blockquote":
        yield from (build.Paragraph(_runs(inner), build.Layout(indent=24)) for inner in node.children)
    elif text := bare(runs := _runs(node)).strip():
        yield _COMMANDS.get(text.lower()) or build.Paragraph(runs)


def _bullets(node: SyntaxTreeNode, depth: int) -> Bullets:
    items: list[build.Text | Bullets] = []
    for item in node.children:
        nested = [inner for inner in item.children if inner.type in _LISTS and depth < 3]
        items.append(_joined([inner for inner in item.children if inner not in nested]))
        items += (_bullets(inner, depth + 1) for inner in nested)
    return Bullets(items, numbered=node.type == "ordered_list")


def _joined(nodes: list[SyntaxTreeNode]) -> list[Run]:
    return [run for node in nodes for run in (Run("\n"), *_runs(node))][1:]


def _runs(node: SyntaxTreeNode, look: Run = _PLAIN) -> list[Run]:
    if node.type in ("softbreak", "hardbreak"):
        return [Run("\n")]
    if node.type in (*_LISTS, "list_item"):
        return _joined(node.children)
    if node.type == "image":
        return []
    if not node.children:
        text = "" if node.is_nested else node.content.rstrip("\n")
        return [replace(look, text=text)] if text else []
    if node.type == "strong":
        look = replace(look, bold=True)
    elif node.type == "em":
        look = replace(look, italic=True)
    elif node.type == "link" and re.match("https?://|mailto:", address := str(node.attrs["href"])):
        look = replace(look, link=address)
    return [run for inner in node.children for run in _runs(inner, look)]
