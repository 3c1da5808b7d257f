"""The text of shapes, cells and notes."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn

from deskwork.apps.editing.arguments import Replacement
from deskwork.apps.editing.markup import (
    Piece,
    check_amount,
    check_texts,
    cuts_within,
    is_plain,
    matches,
    narrowed,
    pieces,
)
from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.slides.file import DeckFile
from deskwork.documents.build.pptx_master import element
from deskwork.documents.package.nodes import local
from deskwork.world import ToolError

MAX_LINES = 1000

_LINE = re.compile(r"((?:\t|  ){0,8})([-•] )?(.*)", re.DOTALL)
_BULLETS = {
    "bullet": ("a:buChar", 'char="•"'),
    "number": ("a:buAutoNum", 'type="arabicPeriod"'),
    "none": ("a:buNone", ""),
}


def runs_of(paragraph: Any) -> list[Any]:
    return list(paragraph.iterchildren(qn("a:r"), qn("a:br"), qn("a:fld")))


def text_of(*runs: Any) -> str:
    return "".join("\n" if local(run) == "br" else run.findtext(qn("a:t")) or "" for run in runs)


def isolate(paragraph: Any, spans: Sequence[tuple[int, int]]) -> list[list[Any]]:
    """Splits runs so that each stretch of the text is whole runs, and gives them."""
    cuts, position = sorted({offset for span in spans for offset in span}), 0
    starting: dict[int, Any] = {}
    for run in runs_of(paragraph):
        text = text_of(run)
        edges = [0, *cuts_within(cuts, position, len(text)), len(text)]
        if len(edges) > 2:
            parts = {position + a: _run(text[a:b], run.find(qn("a:rPr"))) for a, b in pairwise(edges)}
            add_after(run, list(parts.values()))
            remove(run)
            starting |= parts
        elif text:
            starting[position] = run
        position += len(text)
    return [[starting[n] for n in range(start, end) if n in starting] for start, end in spans]


def set_link(file: DeckFile, part: Any, holder: Any, address: str) -> None:
    """`holder` is the properties of a run, or the label of a shape."""
    remove(holder.find(qn("a:hlinkClick")))
    if re.fullmatch("#[0-9]{1,6}", address):
        link = holder.get_or_add_hlinkClick()
        link.rId = part.relate_to(file.slide(int(address[1:])).part, RELATIONSHIP_TYPE.SLIDE)
        link.action = "ppaction://hlinksldjump"
    elif re.fullmatch(r"(https?://|mailto:)\S+", address):
        holder.get_or_add_hlinkClick().rId = part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, True)
    elif address:
        raise ToolError("A link begins with https://, http:// or mailto:, or is like #3 for slide 3.")


def set_list(paragraph: Any, kind: str, *, indent: bool) -> None:
    layout = paragraph.get_or_add_pPr()
    remove(*[node for node in layout if local(node) in ("buNone", "buChar", "buAutoNum", "buBlip", "buFont")])
    tag, attributes = _BULLETS[kind]
    layout.insert_element_before(element(tag, attributes=attributes), "a:tabLst", "a:defRPr", "a:extLst")
    if indent or kind == "none":
        hanging = 0 if kind == "none" else 285_750
        layout.attrib.update({"marL": str(hanging + 285_750 * layout.lvl), "indent": str(-hanging)})


class Writer:
    """Writes into one slide or notes page."""

    def __init__(self, file: DeckFile, part: Any) -> None:
        self._file, self._part = file, part

    def set_text(self, body: Any, text: str, *, lists: bool = False, bulleted: bool = False) -> None:
        """Each line keeps the look of the paragraph that stood there. `bulleted` ones inherit a bullet."""
        old, lines = body.findall(qn("a:p")) or [element("a:p")], text.split("\n")
        if len(lines) > MAX_LINES:
            raise ToolError(f"A text has at most {MAX_LINES:,} lines.")
        remove(*old)
        by_text = {text_of(*runs_of(paragraph)): paragraph for paragraph in old}
        for index, line in enumerate(lines):
            parsed = _LINE.fullmatch(line) if lists else None
            indent, dash, line = parsed.groups() if parsed else ("", None, line)
            level = len(indent.replace("  ", "\t"))
            usual = old[min(index, len(old) - 1)]
            models = (by_text.get(line), usual, *old) if line else (usual,)
            model = next((p for p in models if p is not None and (not lists or _level(p) == level)), usual)
            body.append(paragraph := deepcopy(model))
            if index >= len(old) and line not in by_text:
                remove(*paragraph.findall(f".//{qn('a:hlinkClick')}"))
            if lists and _level(paragraph) != level:
                paragraph.get_or_add_pPr().lvl = level
                paragraph.pPr.attrib.pop("marL", None)
            if dash and not bulleted:
                set_list(paragraph, "bullet", indent=True)
            self._rewrite(paragraph, line)

    def replace(self, root: Any, changes: Sequence[Replacement], counts: list[int]) -> None:
        olds = [change.old for change in changes]
        for paragraph in list(root.iter(qn("a:p"))):
            text, spans, news = text_of(*runs_of(paragraph)), [], []
            for start, end, index in matches(text, olds):
                head, tail, new = narrowed(text[start:end], changes[index].new)
                spans.append((start + head, start + tail))
                news.append(new)
                counts[index] += 1
            if spans:
                check_amount(sum(counts))
                check_texts([change.new for change in changes], counts)
                for runs, new in zip(isolate(paragraph, spans), news, strict=True):
                    add_after(runs[0], self._runs([Piece(new)], runs[0].find(qn("a:rPr"))))
                    remove(*runs)

    def _rewrite(self, paragraph: Any, text: str) -> None:
        old, end_mark = text_of(*runs_of(paragraph)), paragraph.find(qn("a:endParaRPr"))
        if not old:
            looks = (paragraph.find(f"*/{qn('a:rPr')}"), end_mark)
            for run in self._runs(pieces(text), next((look for look in looks if look is not None), None)):
                paragraph.insert_element_before(run, "a:endParaRPr")
        elif old != text:
            start, end, new = narrowed(old, text) if is_plain(text) else (0, len(old), text)
            (runs,) = isolate(paragraph, [(start, end)])
            look = max(runs, key=lambda run: len(text_of(run))).find(qn("a:rPr"))
            add_after(runs[0], self._runs(pieces(new), look))
            remove(*runs)
            if not text and look is not None:  # An emptied paragraph remembers its look for later text.
                remove(end_mark, look.find(qn("a:hlinkClick")))
                paragraph.append(_retagged(look, "a:endParaRPr"))

    def _runs(self, content: Sequence[Piece], model: Any) -> list[Any]:
        runs = []
        for piece in content:
            look = element("a:rPr") if model is None else _retagged(model, "a:rPr")
            look.attrib.update(dict.fromkeys(["b"] * piece.bold + ["i"] * piece.italic, "1"))
            look.set("lang", look.get("lang", self._file.locale))
            if piece.link:
                set_link(self._file, self._part, look, piece.link)
            for index, line in enumerate(piece.text.split("\n")):
                runs += [element("a:br")] * bool(index) + [_run(line, look)] * bool(line)
        return runs


def _run(text: str, look: Any) -> Any:
    run = element("a:r", "<a:t/>")
    run[0].text = text
    if look is not None:
        run.insert(0, deepcopy(look))
    return run


def _retagged(node: Any, tag: str) -> Any:
    copy = element(tag)
    copy.attrib.update(node.attrib)
    copy.extend(map(deepcopy, node))
    return copy


def _level(paragraph: Any) -> int:
    return 0 if paragraph.pPr is None else int(paragraph.pPr.lvl)
