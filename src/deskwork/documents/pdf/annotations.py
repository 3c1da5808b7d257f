"""Links, comments and form fields, which lie over a page and are not part of its content."""

import io
from typing import Any

from pypdf import PdfReader

from deskwork.documents.model import Element, Props
from deskwork.documents.pdf.view import View

_HIDDEN_FLAGS = 0b100010
_FIELD_TYPES = {"/Tx": "text", "/Btn": "checkbox", "/Ch": "dropDownList", "/Sig": "signature"}
_MAX_FIELD_DEPTH = 32


def add_annotations(root: Element, data: bytes, views: list[View]) -> list[str]:
    """Returns its problems. pdfium has already read the pages, so a fault here does not refuse the file."""
    try:
        reader = PdfReader(io.BytesIO(data))
        targets = {name: target.page for name, target in reader.named_destinations.items()}
        numbers = {
            page.indirect_reference.idnum: n
            for n, page in enumerate(reader.pages, 1)
            if page.indirect_reference
        }
        for page, element, view in zip(reader.pages, root.children, views, strict=False):
            for reference in page.annotations or ():
                _add(element, reference.get_object(), view, targets, numbers)
    except MemoryError:
        raise
    except Exception as error:  # pypdf raises many kinds for a malformed file.
        return [f"Links, comments and form fields could not be read: {error}"]
    return []


def _add(page: Element, note: Any, view: View, targets: dict[str, Any], numbers: dict[int, int]) -> None:
    left, bottom, right, top = map(float, note["/Rect"])
    props = view.box(min(left, right), min(bottom, top), max(left, right), max(bottom, top))
    kind, hidden = note["/Subtype"], bool(int(_entry(note, "/F") or 0) & _HIDDEN_FLAGS)
    if kind == "/Link":
        action = _entry(note, "/A")
        target = _entry(note, "/Dest") or _entry(action, "/D")
        destination = target[0] if isinstance(target, list) else targets.get(str(target))
        number = (
            destination + 1
            if isinstance(destination, int)
            else numbers.get(getattr(destination, "idnum", -1))
        )
        page.add(
            "link", page.source, "", props | {"url": str(_entry(action, "/URI") or ""), "to_page": number}
        )
    elif kind == "/Widget":
        props |= _field_props(note)
        page.add("form_field", page.source, props.pop("value"), props, hidden=hidden)
    elif kind != "/Popup":
        props["author"] = str(_entry(note, "/T") or "")
        page.add(
            "comment",
            page.source,
            str(_entry(note, "/Contents") or ""),
            props,
            role=kind[1:].lower(),
            hidden=hidden,
        )


def _field_props(widget: Any) -> Props:
    lineage = [widget]
    while "/Parent" in lineage[-1] and len(lineage) < _MAX_FIELD_DEPTH:
        lineage.append(lineage[-1]["/Parent"])
    kind, value = (next((field[key] for field in lineage if key in field), "") for key in ("/FT", "/V"))
    name = ".".join(str(field["/T"]) for field in reversed(lineage) if "/T" in field)
    props: Props = {"name": name, "type": _FIELD_TYPES.get(kind), "value": str(value)}
    if kind == "/Btn":
        state = str(_entry(widget, "/AS") or value or "/Off")
        props |= {"value": "", "checked": state != "/Off", "choice": state != "/Off" and state.lstrip("/")}
    return props


def _entry(dictionary: Any, key: str) -> Any:
    # Unlike `get`, subscripting follows an indirect reference.
    return dictionary[key] if dictionary and key in dictionary else None
