"""The inside of a paragraph: runs, fields, links, tracked changes and what is anchored there."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from deskwork.documents.docx.drawings import DrawingReader
from deskwork.documents.docx.markup import setting, value
from deskwork.documents.docx.styles import ParagraphFormat, Styles
from deskwork.documents.model import Element, Props, Span, present
from deskwork.documents.package.nodes import Node, child, chosen, content, descendants, local
from deskwork.documents.spans import Marks, set_spans

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_REVISIONS = {"ins": "insertion", "moveTo": "insertion", "del": "deletion", "moveFrom": "deletion"}
_CONTROLS = ("checkbox", "dropDownList", "comboBox", "date", "picture", "docPartObj")
_COMPUTED_FIELDS = ("page", "numpages", "sectionpages", "pageref", "seq", "date", "time", "filename")
# Programs keep these for themselves. LibreOffice's cross-references lead to names that begin with __Ref.
_SCRATCH_BOOKMARK = re.compile("_GoBack|_Hlk|__(?!Ref)")
MAX_OPEN_MARKS = 50


@dataclass(slots=True)
class OpenField:
    element: Element
    code: str = ""
    showing: bool = False


@dataclass(slots=True)
class Flow:
    """What outlasts a paragraph in one part of the document."""

    styles: Styles
    drawings: DrawingReader
    #: Adds the footnote, endnote or comment that a node refers to.
    add_referred: Callable[[Element, Node, str], None]
    fields: list[OpenField]
    #: The text so far under each comment's range, and which of the ranges are still open.
    commented: dict[str | None, list[str]]
    open_comments: set[str | None]


class ParagraphReader:
    def __init__(self, paragraph: Element, formatting: ParagraphFormat, flow: Flow) -> None:
        self._paragraph, self._format, self._flow = paragraph, formatting, flow
        self._part = flow.drawings.part
        self._marks = Marks(paragraph)
        self._runs: list[Span] = []
        self._breaks_first = False

    def read(self, node: Node) -> None:
        self._read_inline(node, [])
        own = child(node, "pPr")
        mark_look = {} if self._runs else self._flow.styles.run(child(own, "rPr"), self._format)
        set_spans(self._paragraph, self._runs, mark_look)
        if self._paragraph.props.pop("vanish", False) and not self._has_content():
            self._paragraph.hidden = True
        if self._breaks_first and self._has_content():
            self._paragraph.props["leading_break"] = True
        if child(own, "sectPr") is not None:
            self._paragraph.props["section_break"] = True
        if (change := child(own, "pPrChange")) is not None:
            self._revision(change, "format")
        if child(own, "rPr/del") is not None and not self._has_content():
            self._paragraph.hidden = True
        self._part.package.count_elements(len(self._runs) // 5 + len(self._paragraph.text) // 500)

    def _has_content(self) -> bool:
        shown = (part for part in self._paragraph.children if not part.hidden and part.kind != "bookmark")
        return bool(self._runs) or any(shown)

    def _break(self, name: str) -> None:
        self._paragraph.props[name] = True
        self._breaks_first |= name == "page_break" and not self._has_content()

    def _read_inline(self, holder: Node | None, over: list[Element]) -> None:
        for node in chosen(holder):
            tag = local(node)
            if tag == "r":
                self._read_run(node, over)
            elif tag == "commentRangeStart" and len(self._flow.open_comments) < MAX_OPEN_MARKS:
                self._flow.open_comments.add(value(node, "id"))
            elif tag == "commentRangeEnd":
                self._flow.open_comments.discard(value(node, "id"))
            elif tag == "bookmarkStart":
                name = value(node, "name") or ""
                if not _SCRATCH_BOOKMARK.match(name):
                    self._paragraph.add("bookmark", self._part.source(node), "", {"name": name})
            elif not tag.endswith("Pr"):
                mark = self._mark(node, tag)
                self._read_inline(node, [*over, mark] if mark else over)

    def _mark(self, node: Node, tag: str) -> Element | None:
        if tag in _REVISIONS:
            return self._revision(node, _REVISIONS[tag])
        if tag == "hyperlink":
            link = self._part.link(node)
            return self._marks.mark(
                "link",
                self._part.source(node),
                _link_props(link.target if link else "", value(node, "anchor")),
            )
        if tag == "fldSimple":
            field = self._paragraph.add("field", self._part.source(node))
            _settle_field(field, value(node, "instr") or "")
            return field
        if tag == "sdt":
            return self._paragraph.add("control", self._part.source(node), "", control_props(node))
        return None

    def _revision(self, node: Node, role: str) -> Element:
        props = {"author": value(node, "author")}
        return self._marks.mark("revision", self._part.source(node), props, role, hidden=role == "deletion")

    def _read_run(self, run: Node, over: list[Element]) -> None:
        holder = child(run, "rPr")
        look = self._flow.styles.run(holder, self._format)
        deleted = any(mark.role == "deletion" for mark in over)
        if (change := child(holder, "rPrChange")) is not None:
            over = [*over, self._revision(change, "format")]
        for node in chosen(run):
            tag = local(node)
            if tag in ("t", "delText"):
                self._write(content(node), run, look, over, deleted=deleted)
            elif tag == "br" and value(node, "type") in ("page", "column"):
                if not deleted:
                    self._break(f"{value(node, 'type')}_break")
            elif tag in _CHARACTERS or tag == "sym":
                text = _CHARACTERS.get(tag) or chr(int(value(node, "char") or "20", 16))
                self._write(text, run, look, over, deleted=deleted)
            elif tag == "ruby":
                self._read_inline(child(node, "rubyBase"), over)
            elif tag in ("fldChar", "instrText", "delInstrText"):
                self._step_field(node, deleted=deleted)
            elif tag != "rPr":
                self._anchor(node, tag, hidden=deleted or "vanish" in look)

    def _anchor(self, node: Node, tag: str, *, hidden: bool) -> None:
        if tag == "drawing":
            for anchor in node:
                self._flow.drawings.add_drawing(self._paragraph, anchor, hidden=hidden)
        elif tag in ("pict", "object"):
            self._flow.drawings.add_legacy(self._paragraph, node, hidden=hidden)
        elif tag == "commentReference" or (tag.endswith("noteReference") and not hidden):
            self._flow.add_referred(
                self._paragraph,
                node,
                "".join(self._flow.commented.pop(value(node, "id"), ()) if tag == "commentReference" else ()),
            )

    def _write(self, text: str, run: Node, look: Props, over: list[Element], *, deleted: bool) -> None:
        fields = self._flow.fields
        if not text or not all(field.showing for field in fields):
            return
        if deleted:
            self._marks.write(text, [mark for mark in over if mark.kind == "revision"])
        elif "vanish" in look:
            self._marks.write(
                text, [self._marks.mark("hidden_text", self._part.source(run), {}, hidden=True)]
            )
        else:
            over = over + [field.element for field in fields]
            self._marks.write(text, over)
            if self._paragraph.role == "body" and any(mark.role == "toc" for mark in over):
                self._paragraph.role = "contents_entry"
            computed = next((mark.role for mark in over if mark.role in _COMPUTED_FIELDS), None)
            self._runs.append(Span(text, look | {"field": computed} if computed else look))
            for comment in self._flow.open_comments:
                self._flow.commented.setdefault(comment, []).append(text)

    def _step_field(self, node: Node, *, deleted: bool) -> None:
        fields, step = self._flow.fields, value(node, "fldCharType")
        if step == "begin":
            if len(fields) >= MAX_OPEN_MARKS:
                raise ValueError("its fields never end")
            fields.append(OpenField(self._paragraph.add("field", self._part.source(node), hidden=deleted)))
        elif fields and step is None:
            fields[-1].code += content(node)
        elif fields:
            fields[-1].showing = True
            _settle_field(fields[-1].element, fields[-1].code)
            if step == "end":
                fields.pop()


def control_props(node: Node) -> Props:
    holder = child(node, "sdtPr")
    ticks = (str(state) for tick in descendants(holder, "checked") for state in tick.values())
    return {
        "type": next((kind for kind in _CONTROLS if child(holder, kind) is not None), "text"),
        "name": setting(holder, "alias"),
        "tag": setting(holder, "tag"),
        "checked": any(state in ("1", "true") for state in ticks),
        "placeholder": child(holder, "showingPlcHdr") is not None,
    }


def _settle_field(element: Element, code: str) -> None:
    words = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', code)]
    name = words[0].lower() if words else None
    if name == "hyperlink":  # The same link as one written with its own tag.
        anchor = words[words.index("\\l") + 1] if "\\l" in words[:-1] else None
        url = words[1] if len(words) > 1 and not words[1].startswith("\\") else ""
        element.kind, element.props = "link", _link_props(url, anchor)
    else:
        target = (
            words[1] if name in ("ref", "pageref", "noteref", "seq", "mergefield") and words[1:] else None
        )
        element.role, element.props = name, present({"code": " ".join(code.split()), "target": target})


def _link_props(url: str, anchor: str | None) -> Props:
    return present({"url": f"{url}#{anchor}" if anchor else url} if url else {"target": anchor})
