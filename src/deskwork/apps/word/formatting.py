"""Direct formatting and style definitions, which are written alike."""

from typing import Any

from deskwork.apps.editing.nodes import remove
from deskwork.apps.word.arguments import Format
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import every, find, put, twips
from deskwork.apps.word.passages import passage_runs
from deskwork.apps.word.runs import own_runs
from deskwork.documents.docx.markup import W, value

# What says what a paragraph or a run is, and not how it looks.
_MEANING = "pStyle numPr sectPr rPr pPrChange cnfStyle rStyle lang rtl vanish vertAlign rPrChange ins del"
_KEPT = {W + tag for tag in (*_MEANING.split(), "moveFrom", "moveTo")}


def format_paragraphs(
    file: WordFile, paragraphs: list[Any], look: Format, style: str, *, clear: bool
) -> None:
    key = style and file.styles.key(style)
    for paragraph in paragraphs:
        runs = own_runs(paragraph)
        if clear:
            _clear(find(paragraph, "pPr"), find(paragraph, "pPr/rPr"), *(find(run, "rPr") for run in runs))
        if key:
            put(paragraph, "pPr/pStyle", val=key)
        set_layout(paragraph, look)
        for owner in (*runs, put(paragraph, "pPr")):  # The paragraph's mark sets the look of its bullet.
            set_look(owner, look)
    if key and style.lower() in ("list bullet", "list number"):
        unlisted = [paragraph for paragraph in paragraphs if not file.styles.list_of(paragraph)]
        number = unlisted and file.styles.new_list(numbered=style.lower() == "list number")
        for paragraph in unlisted:
            put(paragraph, "pPr/numPr/numId", val=number)


def format_passage(
    file: WordFile, paragraphs: list[Any], passage: str, look: Format, style: str, *, clear: bool
) -> int:
    found = passage_runs(paragraphs, passage)
    for run in (run for runs in found for run in runs):
        if clear:
            _clear(find(run, "rPr"))
        if style:
            put(run, "rPr/rStyle", val=file.styles.key(style, "character"))
        set_look(run, look)
        set_layout(next(run.iterancestors(W + "p")), look)
    return len(found)


def define_style(file: WordFile, name: str, look: Format, based_on: str | None) -> None:
    style = file.styles.usual(name)
    if style is None:
        style = file.styles.add(name, "paragraph")
        style.set(W + "customStyle", "1")
    if based_on:
        file.styles.rebase(style, based_on)
    set_look(style, look)
    if value(style, "type") != "character":
        set_layout(style, look)
    for twin in every(style.getparent(), "style"):  # Word keeps a linked character style in step.
        if value(twin, "styleId") == value(find(style, "link")):
            set_look(twin, look)


def set_look(owner: Any, look: Format) -> None:
    """A theme's font or colour overrides a stated one, so it is taken away."""
    if look.font:
        put(owner, "rPr/rFonts", ascii=look.font, hAnsi=look.font, asciiTheme=None, hAnsiTheme=None)
    if look.east_asian_font:
        put(owner, "rPr/rFonts", eastAsia=look.east_asian_font, eastAsiaTheme=None)
    if look.size:
        put(owner, "rPr/sz", val=round(look.size * 2))
    if look.color:
        put(owner, "rPr/color", val=look.color, themeColor=None, themeTint=None, themeShade=None)
    if look.underline is not None:
        put(owner, "rPr/u", val="single" if look.underline else "none")
    _switch(owner, {"rPr/b": look.bold, "rPr/i": look.italic})


def set_layout(owner: Any, look: Format) -> None:
    """Lengths in lines or characters override those in points, so they are taken away or zeroed."""
    if look.align:
        put(owner, "pPr/jc", val="both" if look.align == "justify" else look.align)
    for side, points in (("before", look.space_before), ("after", look.space_after)):
        if points is not None:
            put(owner, "pPr/spacing", **{side: twips(points), f"{side}Lines": None, f"{side}Autospacing": 0})
    if look.line_spacing:
        put(owner, "pPr/spacing", line=round(look.line_spacing * 240), lineRule="auto")
    if look.line_height:
        put(owner, "pPr/spacing", line=twips(look.line_height), lineRule="exact")
    _set_indents(owner, look)
    _switch(owner, {"pPr/keepNext": look.keep_with_next, "pPr/pageBreakBefore": look.page_break_before})


def _set_indents(owner: Any, look: Format) -> None:
    for side, alias, points in (("left", "start", look.indent_left), ("right", "end", look.indent_right)):
        if points is not None:
            put(owner, "pPr/ind", **{side: twips(points), alias: None, f"{side}Chars": None})
    first, characters = look.indent_first, look.indent_first_chars
    if first is None and characters is not None:
        first = characters * (look.size or 11)  # For programs that do not count in characters.
    if first is not None:
        indent = put(owner, "pPr/ind", firstLine=None, hanging=None, hangingChars=None)
        indent.set(W + ("hanging" if first < 0 else "firstLine"), str(twips(abs(first))))
        indent.set(W + "firstLineChars", str(round((characters or 0) * 100)))


def _switch(owner: Any, states: dict[str, bool | None]) -> None:
    for path, state in states.items():
        if state is not None:
            put(owner, path, val=None if state else 0)


def _clear(*holders: Any) -> None:
    remove(*[node for holder in holders if holder is not None for node in holder if node.tag not in _KEPT])
