"""Form fields. pypdf's own filling draws with the form's font, which seldom has Cyrillic or Chinese."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from deskwork.apps.pdf.arguments import Answer
from deskwork.apps.pdf.jobs.files import editable, job, opened, saved
from deskwork.apps.pdf.jobs.lettering import ASCENT, LEADING, Lettering, line_width, wrapped
from deskwork.config.errors import ToolError, did_you_mean

MAX_DEPTH = 32
PADDING, USUAL_SIZE, SMALLEST_SIZE = 2, 11, 5

_READ_ONLY, _REQUIRED, _MULTILINE, _RADIO, _PUSH, _EDITABLE, _COMB = (
    1 << n for n in (0, 1, 12, 15, 16, 18, 24)
)
_YES, _NO = ("true", "yes", "on", "1", "x", "да", "是"), ("false", "no", "off", "0", "", "нет", "否")


@dataclass
class _Field:
    #: The dictionary that has the name, and then its ancestors.
    lineage: list[Any]
    page: int
    widgets: list[Any] = field(default_factory=list)

    def get(self, key: str, default: Any = "") -> Any:
        return next((node[key] for node in self.lineage if key in node), default)

    def has(self, flag: int) -> bool:
        return bool(int(self.get("/Ff", 0)) & flag)

    @property
    def kind(self) -> str:
        if self.get("/FT") == "/Btn":
            return "button" if self.has(_PUSH) else "radio" if self.has(_RADIO) else "checkbox"
        return {"/Tx": "text", "/Ch": "choice"}.get(self.get("/FT"), "signature")

    @property
    def options(self) -> dict[str, str]:
        """What a person sees, by the value that is stored."""
        listed = [item.get_object() for item in self.get("/Opt", ())]
        if self.kind == "choice":
            pairs = (item if isinstance(item, list) else (item, item) for item in listed)
            return {str(stored): str(shown) for stored, shown in pairs}
        states = [state[1:] for widget in self.widgets for state in _states(widget)]
        return dict(zip(states, map(str, listed if len(listed) == len(states) else states), strict=True))


@job
def describe(data: bytes, name: str) -> list[dict[str, Any]]:
    described = []
    for key, one in _fields(opened(data, name)).items():
        value = str(one.get("/V"))
        if one.kind in ("checkbox", "radio"):
            value = "" if value in ("/Off", "Off") else value.removeprefix("/")
        details = {
            "label": str(one.get("/TU")),
            "options": list(one.options.values()) if one.kind != "checkbox" or len(one.options) > 1 else None,
            "max_length": int(one.get("/MaxLen", 0)),
            "required": one.has(_REQUIRED),
            "read_only": one.has(_READ_ONLY),
        }
        shown = (
            bool(value)
            if one.kind == "checkbox" and not details["options"]
            else one.options.get(value, value)
        )
        always = {
            "name": key,
            "type": one.kind,
            "page": one.page,
            "value": "" if one.kind == "signature" else shown,
        }
        described.append(always | {detail: said for detail, said in details.items() if said})
    return described


@job
def fill(data: bytes, name: str, answers: Sequence[Answer]) -> bytes:
    writer, lettering = editable(data, name), Lettering()
    fields, drawn = _fields(writer), []
    for answer in answers:
        one = _fillable(fields, answer.name, name)
        text = str(answer.value).lower() if isinstance(answer.value, bool) else answer.value
        if one.kind in ("checkbox", "radio"):
            _tick(one, answer.name, text)
            continue
        stored = _chosen(one, answer.name, text) if one.kind == "choice" and text else text
        if 0 < (limit := int(one.get("/MaxLen", 0))) < len(text):
            raise ToolError(f"{answer.name} takes at most {limit} characters.")
        one.lineage[0][NameObject("/V")] = TextStringObject(stored)
        for stale in ("/I", "/RV"):
            one.lineage[0].pop(stale, None)
        for widget in one.widgets:
            _draw(lettering, one, widget, one.options.get(stored, stored))
            drawn.append(widget)
    for widget, form in zip(drawn, lettering.forms(writer), strict=False):
        widget[NameObject("/AP")] = DictionaryObject({NameObject("/N"): form})
    if "/AcroForm" in writer.root_object:
        acroform: Any = writer.root_object["/AcroForm"]
        acroform.pop("/XFA", None)  # Acrobat would show this second copy of the form, which is still empty.
    return saved(writer)


def _fields(pdf: PdfReader | PdfWriter) -> dict[str, _Field]:
    fields: dict[str, _Field] = {}
    for number, page in enumerate(pdf.pages, 1):
        for widget in (note.get_object() for note in page.annotations or ()):
            if widget.get("/Subtype") != "/Widget":
                continue
            lineage = [widget]
            while "/Parent" in lineage[-1] and len(lineage) < MAX_DEPTH:
                lineage.append(lineage[-1]["/Parent"])
            name = ".".join(str(node["/T"]) for node in reversed(lineage) if "/T" in node)
            named = lineage if "/T" in widget else lineage[1:]
            if name:
                fields.setdefault(name, _Field(named, number)).widgets.append(widget)
    return fields


def _fillable(fields: dict[str, _Field], name: str, file: str) -> _Field:
    if not fields:
        raise ToolError(f"{file} has no form fields. Write on it with pdf_stamp, giving x and y.")
    if name not in fields:
        raise ToolError(f"There is no field {name!r}.{did_you_mean(name, fields)} pdf_describe lists them.")
    if fields[name].has(_READ_ONLY) or fields[name].kind in ("button", "signature"):
        raise ToolError(f"{name} is read-only, a button or a signature, and cannot be filled in.")
    return fields[name]


def _states(widget: Any) -> list[str]:
    looks = widget["/AP"].get("/N") if "/AP" in widget and "/AS" in widget else None
    return [str(state) for state in (looks.get_object() if looks else ()) if state != "/Off"]


def _chosen(one: _Field, name: str, text: str) -> str:
    for stored, shown in one.options.items():
        if text.lower() in (stored.lower(), shown.lower()):
            return stored
    if one.kind == "choice" and one.has(_EDITABLE):
        return text
    raise ToolError(f"{name} takes one of: {', '.join(one.options.values()) or 'true, false'}.")


def _tick(one: _Field, name: str, text: str) -> None:
    is_box = one.kind == "checkbox" and len(one.options) <= 1
    if not text or (is_box and text.lower() in _NO):
        state = "/Off"
    elif is_box and text.lower() in _YES:
        state = "/" + next(iter(one.options), "Yes")
    else:
        state = "/" + _chosen(one, name, text)
    one.lineage[0][NameObject("/V")] = NameObject(state)
    for widget in one.widgets:
        widget[NameObject("/AS")] = NameObject(state if is_box or state in _states(widget) else "/Off")


def _draw(lettering: Lettering, one: _Field, widget: Any, text: str) -> None:
    left, bottom, right, top = map(float, widget["/Rect"])
    width, height = abs(right - left), abs(top - bottom)
    outer = width, height
    look = widget.get("/MK", DictionaryObject()).get_object()
    if turn := int(look.get("/R", 0)) % 360:
        lettering.canvas.translate(width * (turn in (90, 180)), height * (turn in (180, 270)))
        lettering.canvas.rotate(turn)
        width, height = (height, width) if turn % 180 else (width, height)
    _draw_box(lettering, look, width, height)
    stated = re.search(r"(\d+\.?\d*)\s+Tf", str(widget.get("/DA") or one.get("/DA")))
    size = min(float(stated[1]) if stated else 0, 100) or USUAL_SIZE
    size, lines = _fitted(text, size, width - 2 * PADDING, height, multiline=one.has(_MULTILINE))
    baseline = height - PADDING - size * ASCENT if one.has(_MULTILINE) else height / 2 - size * 0.33
    if one.has(_COMB) and (boxes := int(one.get("/MaxLen", 0))):
        for index, character in enumerate(lines[0]):
            lettering.draw(
                (index + 0.5) * width / boxes - line_width(character, size) / 2, baseline, character, size
            )
    else:
        for index, line in enumerate(lines):
            spare = width - 2 * PADDING - line_width(line, size)
            lettering.draw(
                PADDING + spare * int(one.get("/Q", 0)) / 2, baseline - index * size * LEADING, line, size
            )
    lettering.end_page(*outer)


def _draw_box(lettering: Lettering, look: Any, width: float, height: float) -> None:
    canvas = lettering.canvas
    canvas.saveState()
    colors = {key: list(map(float, look[key])) for key in ("/BG", "/BC") if look.get(key)}
    for key, color in colors.items():
        (canvas.setFillColor if key == "/BG" else canvas.setStrokeColor)(
            color * 3 if len(color) == 1 else color
        )
    canvas.rect(0.5, 0.5, width - 1, height - 1, stroke="/BC" in colors, fill="/BG" in colors)
    canvas.restoreState()


def _fitted(
    text: str, size: float, width: float, height: float, *, multiline: bool
) -> tuple[float, list[str]]:
    while True:
        lines = wrapped(text, size, width) if multiline else [text.replace("\n", " ")]
        fits = len(lines) * size * LEADING <= height and all(
            line_width(line, size) <= width for line in lines
        )
        if fits or size <= SMALLEST_SIZE:
            return size, lines
        size *= 0.92
