"""Writing text into paragraphs, and replacing it without disturbing what stands around it."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE

from deskwork.apps.editing.arguments import Replacement
from deskwork.apps.editing.markup import (
    Piece,
    check_amount,
    check_texts,
    is_plain,
    matches,
    narrowed,
    occurrences,
    pieces,
)
from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import enclosing, every, find, make, put
from deskwork.apps.word.references import target
from deskwork.apps.word.runs import (
    Field,
    field_runs,
    fields,
    isolate,
    new_run,
    own_runs,
    paragraph_text,
    text_of,
)
from deskwork.documents.docx.markup import W, setting, value
from deskwork.documents.package.nodes import RELATIONSHIPS
from deskwork.world import ToolError

_PAGE_FIELDS = {"page": "PAGE", "pages": "NUMPAGES"}


def written(file: WordFile, home: Any, content: Sequence[Piece], look: Any = None) -> list[Any]:
    """Runs, links and fields that are to stand in the same part as `home`."""
    nodes = []
    for piece in content:
        holder = new_run("", look)
        for tag in ["b"] * piece.bold + ["i"] * piece.italic:
            put(holder, f"rPr/{tag}", val=None)
        if piece.link:
            put(holder, "rPr/rStyle", val=file.styles.key("Hyperlink", "character"))
        runs = _runs(file, piece, find(holder, "rPr"))
        nodes += [_link(file, home, piece.link, runs)] if piece.link else runs
    return nodes


def rewrite(file: WordFile, paragraph: Any, text: str, *, track: bool = False) -> None:
    old = paragraph_text(paragraph)
    if not old:
        new = written(file, paragraph, pieces(text), _plain_look(find(paragraph, "pPr/rPr")))
        paragraph.extend(_tracked(file, new) if track else new)
    elif old != text:
        start, end, text = narrowed(old, text) if is_plain(text) else (0, len(old), text)
        (runs,) = isolate(paragraph, [(start, end)])
        usual = max(runs, key=lambda run: (run.getparent().tag != W + "hyperlink", len(text_of(run))))
        _swap(file, runs, usual, pieces(text), list(fields(own_runs(paragraph))), track=track)


def replace(
    file: WordFile, paragraphs: list[Any], changes: Sequence[Replacement], *, track: bool, marks: bool
) -> list[int]:
    """All at once, so that one replacement never meets the text of another."""
    counts, olds = [0] * len(changes), [change.old for change in changes]
    for paragraph in paragraphs:
        text = paragraph_text(paragraph)
        edits = []
        for start, end, index in matches(text, olds):
            new = changes[index].new
            head, tail, new = (0, end - start, new) if track or marks else narrowed(text[start:end], new)
            edits.append(((start + head, start + tail), pieces(new) if marks else [Piece(new)] * bool(new)))
            counts[index] += 1
        if edits:
            check_amount(sum(counts))
            check_texts([change.new for change in changes], counts)
            isolated = isolate(paragraph, [span for span, _ in edits])
            around = list(fields(own_runs(paragraph)))
            for runs, (_, content) in zip(isolated, edits, strict=True):
                _swap(file, runs, runs[0], content, around, track=track)
    return counts


def _runs(file: WordFile, piece: Piece, look: Any) -> list[Any]:
    if piece.field in _PAGE_FIELDS:
        return field_runs(_PAGE_FIELDS[piece.field], "1", look)
    if piece.field:
        name, text = target(file, int(piece.field.removeprefix("ref:")))
        return field_runs(rf"REF {name} \h", text, look)
    return [new_run(piece.text, look)]


def _link(file: WordFile, home: Any, address: str, runs: list[Any]) -> Any:
    if address.startswith("#"):
        return make("hyperlink", *runs, anchor=target(file, int(address[1:]))[0])
    link = make("hyperlink", *runs)
    link.set(RELATIONSHIPS + "id", file.part_of(home).relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, True))
    return link


def _swap(
    file: WordFile, runs: list[Any], model: Any, content: list[Piece], around: list[Field], *, track: bool
) -> None:
    going = list(dict.fromkeys([*runs, *_covered_fields(runs, around, emptied=not content)]))
    look = _plain_look(find(model, "rPr"))
    _fill_control(model, look)
    new = written(file, model, content, look)
    spot = going[-1] if track else model
    holder = spot.getparent()
    merged = holder.tag == W + "fldSimple" and "MERGEFIELD" in (value(holder, "instr") or "")
    nested = holder.tag == W + "hyperlink" and any(piece.link for piece in content)
    if track:
        if holder.tag in (W + "ins", W + "moveTo"):
            spot = _end_at(file, spot)
        add_after(spot, _tracked(file, new))
        mark_deleted(file, going)
        return
    add_after(holder if merged or nested else spot, new)
    for run in going:
        holder = run.getparent()
        remove(run)
        if (
            holder is not None
            and holder.tag in (W + "hyperlink", W + "fldSimple", W + "ins")
            and not len(holder)
        ):
            remove(holder)


def _covered_fields(runs: list[Any], around: list[Field], *, emptied: bool) -> list[Any]:
    """A field goes with its text, or Word would bring that back. New words inside one leave it live."""
    chosen, covered = set(runs), []
    for field in around:
        shown = {run for run in field.runs if text_of(run)}
        if shown and shown <= chosen and (emptied or shown != chosen or field.code.startswith("MERGEFIELD")):
            covered += field.runs
    return covered


def _fill_control(run: Any, look: Any) -> None:
    """Text that is typed into a content control is no longer its prompt, nor its bound value."""
    control = enclosing(run, "sdt")
    if control is not None:
        prompt = find(control, "sdtPr/showingPlcHdr")
        if prompt is not None and setting(look, "rStyle"):
            remove(find(look, "rStyle"))
        remove(prompt, find(control, "sdtPr/dataBinding"))


def _plain_look(look: Any) -> Any:
    """A copy without the marks of tracked changes."""
    if look is None:
        return None
    look = deepcopy(look)
    remove(*every(look, "ins", "del", "moveFrom", "moveTo", "rPrChange"))
    return look


def _end_at(file: WordFile, run: Any) -> Any:
    """Cuts someone's tracked insertion in two after a run, and gives its first half."""
    insertion = run.getparent()
    if rest := list(run.itersiblings()):
        second = insertion.makeelement(insertion.tag, {**insertion.attrib, W + "id": str(next(file.ids))})
        second.extend(rest)
        insertion.addnext(second)
    return insertion


def _tracked(file: WordFile, nodes: list[Any]) -> list[Any]:
    marked: list[Any] = []
    for node in nodes:
        if node.tag == W + "hyperlink":
            node.append(make("ins", *node, **file.stamp()))
            marked.append(node)
        elif marked and marked[-1].tag == W + "ins":
            marked[-1].append(node)
        else:
            marked.append(make("ins", node, **file.stamp()))
    return marked


def mark_inserted(file: WordFile, paragraph: Any) -> None:
    paragraph.extend(_tracked(file, paragraph.findall(W + "*")[find(paragraph, "pPr") is not None :]))
    put(paragraph, "pPr/rPr/ins", **file.stamp())


def mark_deleted(file: WordFile, runs: list[Any]) -> None:
    deletion = None
    for run in runs:
        if deletion is None or run.getprevious() is not deletion:
            run.addprevious(deletion := make("del", **file.stamp()))
        deletion.append(run)
        for node in run.iterchildren(W + "t", W + "instrText"):
            node.tag = W + ("delText" if node.tag == W + "t" else "delInstrText")


def passage_runs(paragraphs: list[Any], passage: str) -> list[list[Any]]:
    """The runs of each occurrence."""
    found: list[list[Any]] = []
    for paragraph in paragraphs:
        if spans := occurrences(paragraph_text(paragraph), passage):
            found += isolate(paragraph, spans)
            check_amount(len(found))
    if not found:
        raise ToolError(f"{passage[:80]!r} does not occur there. Copy it exactly from word_read.")
    return found
