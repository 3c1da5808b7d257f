"""Comments and tracked changes."""

from collections.abc import Sequence
from typing import Any

from docx.text.run import Run

from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.word.arguments import NewComment
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import enclosing, every, find, make
from deskwork.apps.word.passages import passage_runs
from deskwork.apps.word.runs import own_runs
from deskwork.documents.docx.markup import W, value
from deskwork.documents.package.nodes import local
from deskwork.world import ToolError

KINDS = {
    **dict.fromkeys(("ins", "moveTo", "cellIns"), "insertion"),
    **dict.fromkeys(("del", "moveFrom", "cellDel"), "deletion"),
    **{f"{owner}Change": "format" for owner in ("rPr", "pPr", "sectPr", "tblPr", "tblPrEx", "trPr", "tcPr")},
}
_MOVE_RANGES = [f"move{way}Range{end}" for way in ("From", "To") for end in ("Start", "End")]
# A record of earlier properties leaves these out, so undoing a change must keep them.
_UNRECORDED = ("rPr", "sectPr", "ins", "del", "moveFrom", "moveTo", "headerReference", "footerReference")


def changes_in(holder: Any) -> list[Any]:
    records = [tag for tag, kind in KINDS.items() if kind == "format"]
    return [node for node in every(holder, *KINDS) if enclosing(node, *records) is None]


def chosen_changes(file: WordFile, choice: str, author: str | None) -> list[Any]:
    changes = [change for part in file.stories for change in changes_in(part.element)]
    if choice.strip().lower() != "all":
        keys = {key.strip() for key in choice.split(",")}
        if unknown := keys - {value(change, "id") for change in changes}:
            raise ToolError(f"There is no tracked change {min(unknown)!r}. Give ids from word_read, or all.")
        changes = [change for change in changes if value(change, "id") in keys]
    authors = sorted({value(change, "author") or "" for change in changes})
    if author and author not in authors:
        raise ToolError(
            f"None of those changes is by {author}. Their authors: {', '.join(authors) or 'none'}."
        )
    return [change for change in changes if not author or value(change, "author") == author]


def settle(file: WordFile, accepted: list[Any], rejected: list[Any]) -> None:
    if set(accepted) & set(rejected):
        raise ToolError("A change cannot be both accepted and rejected.")
    decisions = [(change, True) for change in accepted] + [(change, False) for change in rejected]
    # Paragraph marks come last, when it is known what text is left to join.
    for change, accept in sorted(decisions, key=lambda pair: local(pair[0].getparent()) == "rPr"):
        kind = KINDS[local(change)]
        if kind == "format":
            _settle_format(change, accept=accept)
        elif accept == (kind == "insertion"):
            _keep(change)
        else:
            _discard(change)
    for part in file.stories:
        if not every(part.element, "moveFrom", "moveTo"):
            remove(*every(part.element, *_MOVE_RANGES))
        if not changes_in(part.element):
            remove(*every(part.element, "tblGridChange"))


def _settle_format(change: Any, *, accept: bool) -> None:
    holder = change.getparent()
    remove(change)
    if holder is not None and not accept:
        kept = [node for node in holder if local(node) in _UNRECORDED]
        earlier = [node for node in change.findall("*/*") if local(node) not in _UNRECORDED]
        holder[:] = earlier + kept if local(holder) in ("pPr", "trPr") else kept + earlier


def _keep(change: Any) -> None:
    for node in every(change, "delText", "delInstrText"):
        if enclosing(node, "del", "moveFrom") is change:
            node.tag = W + ("t" if node.tag == W + "delText" else "instrText")
    add_after(change, list(change))
    remove(change)


def _discard(change: Any) -> None:
    holder = change.getparent()
    if local(holder) in ("trPr", "tcPr"):
        table = enclosing(holder, "tbl")
        remove(holder.getparent())
        if table is not None and not every(table, "tr"):
            remove(table)
    elif local(holder) == "rPr" and local(holder.getparent()) == "pPr":
        remove(change)
        _join_with_next(enclosing(holder, "p"))
    elif local(holder) == "numPr":
        remove(holder)
    else:
        remove(change)
        if local(holder) == "hyperlink" and not len(holder):
            remove(holder)


def _join_with_next(paragraph: Any) -> None:
    """As in Word, what is left of a paragraph that loses its mark becomes the start of the next."""
    following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
    if following is not None and following.tag == W + "p":
        start = int(find(following, "pPr") is not None)
        following[start:start] = [node for node in paragraph if node.tag != W + "pPr"]
    if not every(paragraph, "r"):
        remove(paragraph)


def add_comments(file: WordFile, comments: Sequence[NewComment]) -> None:
    for comment in comments:
        paragraph = file.block(comment.block, "p")
        if file.part_of(paragraph) is not file.main or enclosing(paragraph, "txbxContent") is not None:
            raise ToolError("Word allows no comments in headers, footers and text boxes.")
        if not own_runs(paragraph):
            paragraph.append(make("r"))
        runs = passage_runs([paragraph], comment.passage)[0] if comment.passage else own_runs(paragraph)
        ends = [Run(run, file.document) for run in (runs[0], runs[-1])]
        added = file.document.add_comment(ends, comment.text, file.author)
        added._comment_elm.set(W + "date", file.stamp()["date"])
        # Outside any tracked insertion, so that rejecting that does not take the comment with it.
        if (insertion := enclosing(runs[-1], "ins")) is not None:
            add_after(insertion, [runs[-1].getnext(), runs[-1].getnext().getnext()])


def delete_comments(file: WordFile, choice: str) -> None:
    marks = [mark for part in file.stories for mark in every(part.element, "commentReference")]
    known = {value(mark, "id") or "" for mark in marks}
    keys = known if choice.strip().lower() == "all" else {key.strip() for key in choice.split(",")}
    if unknown := keys - known:
        raise ToolError(f"There is no comment {min(unknown)!r}. Give ids from word_read, or all.")
    remove(*(mark for mark in marks if value(mark, "id") in keys))
