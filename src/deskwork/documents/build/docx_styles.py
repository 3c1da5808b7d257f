"""A Word file's styles and lists. The look lives here, so that text needs little direct formatting."""

from typing import Any
from xml.sax.saxutils import quoteattr

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from deskwork.documents.build.report import Report
from deskwork.documents.build.themes import INK, LOCALES, MUTED, RULE, WHITE, Theme


def element(tag: str, inside: str = "", attributes: str = "") -> Any:
    return parse_xml(f"<{tag} {nsdecls('w', 'r', 'wp', 'a', 'c')} {attributes}>{inside}</{tag}>")


def install_styles(document: Any, report: Report) -> None:
    theme = report.theme
    language = f'<w:lang w:val="{LOCALES["ru" if report.lang == "ru" else "en"]}" w:eastAsia="zh-CN"/>'
    defaults = (
        f"<w:docDefaults><w:rPrDefault><w:rPr>{_fonts(theme.body_font, theme)}{_type(11, INK)}{language}"
        "</w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>"
    )
    styles = element("w:styles", defaults + _paragraph_styles(report) + _other_styles(theme))
    document.styles.element[:] = list(styles)
    document.part.numbering_part.element[:] = []
    for key, relation in list(document.part.rels.items()):
        if relation.reltype.endswith("/stylesWithEffects"):  # A second copy of the template's styles.
            del document.part.rels[key]
    settings = document.settings.element
    modern = 'w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"'
    settings.find("{*}compat")[:] = [element("w:compatSetting", attributes=modern)]


def new_list(document: Any, *, numbered: bool) -> int:
    """Each list has a definition of its own, so that its numbers start again."""
    numbering = document.part.numbering_part.element
    number = len(numbering) // 2 + 1
    marks = [("decimal", f"%{n}.") for n in (1, 2, 3)] if numbered else [("bullet", mark) for mark in "•–•"]
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{mark}"/>'
        f'<w:pPr><w:ind w:left="{480 + 360 * level}" w:hanging="340"/></w:pPr></w:lvl>'
        for level, (kind, mark) in enumerate(marks)
    )
    numbering.insert(number - 1, element("w:abstractNum", levels, f'w:abstractNumId="{number}"'))
    numbering.append(element("w:num", f'<w:abstractNumId w:val="{number}"/>', f'w:numId="{number}"'))
    return number


def _fonts(latin: str, theme: Theme) -> str:
    name = quoteattr(latin)
    return (
        f"<w:rFonts w:ascii={name} w:hAnsi={name} w:eastAsia={quoteattr(theme.east_asian_font)} w:cs={name}/>"
    )


def _type(size: float, colour: str, *, bold: bool = False) -> str:
    return f'{"<w:b/>" * bold}<w:color w:val="{colour}"/><w:sz w:val="{round(size * 2)}"/>'


def _spacing(before: int, after: int, line: float = 1) -> str:
    return (
        f'<w:spacing w:before="{before * 20}" w:after="{after * 20}" w:line="{round(line * 240)}"'
        ' w:lineRule="auto"/>'
    )


def _style(kind: str, name: str, inside: str, attributes: str = "") -> str:
    identifier = name.title().replace(" ", "").replace("Toc", "TOC")
    return (
        f'<w:style w:type="{kind}" w:styleId="{identifier}" {attributes}><w:name w:val="{name}"/>'
        f"{inside}</w:style>"
    )


def _paragraph_styles(report: Report) -> str:
    theme, keep = report.theme, "<w:keepNext/>"
    display = _fonts(theme.heading_font, theme)
    underlined = (
        f'<w:pBdr><w:bottom w:val="single" w:sz="12" w:space="6" w:color="{theme.colour(1)}"/></w:pBdr>'
    )
    edge = round((report.page_size[0] - 2 * report.side_margin) * 20)
    dotted = f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{edge}"/></w:tabs>'
    looks = {
        "Body Text": (_spacing(0, 8, 1.15), ""),
        "Title": (keep + underlined + _spacing(0, 10), display + _type(26, theme.accent, bold=True)),
        "Subtitle": (_spacing(0, 12), display + _type(14, MUTED)),
        "Byline": (_spacing(0, 2), _type(10, MUTED)),
        "TOC Heading": (keep + _spacing(18, 8), display + _type(16, theme.accent, bold=True)),
        "List Bullet": (_spacing(0, 4, 1.15), ""),
        "List Number": (_spacing(0, 4, 1.15), ""),
        "Table Text": (_spacing(3, 3), '<w:sz w:val="20"/>'),
        "Figure": (_spacing(8, 4) + '<w:jc w:val="center"/>', ""),
        "caption": (_spacing(6, 6), _type(9, MUTED, bold=True)),
        "header": ('<w:jc w:val="right"/>', _type(9, MUTED)),
        "footer": ('<w:jc w:val="center"/>', _type(9, MUTED)),
        "footnote text": ("", _type(9, INK)),
        "Comment Text": ("", _type(10, INK)),
    }
    for level, size in enumerate((16, 13, 11)):
        outline = f'{keep}{_spacing(18 - 4 * level, 6 - level)}<w:outlineLvl w:val="{level}"/>'
        looks[f"heading {level + 1}"] = (outline, display + _type(size, theme.accent, bold=True))
        looks[f"toc {level + 1}"] = (f'{dotted}{_spacing(0, 4)}<w:ind w:left="{240 * level}"/>', "")
    return _style("paragraph", "Normal", "<w:qFormat/>", 'w:default="1"') + "".join(
        _style(
            "paragraph", name, f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{p}</w:pPr><w:rPr>{r}</w:rPr>'
        )
        for name, (p, r) in looks.items()
    )


def _other_styles(theme: Theme) -> str:
    rules = "".join(
        f'<w:{side} w:val="single" w:sz="4" w:color="{RULE}"/>' for side in ("top", "bottom", "insideH")
    )
    margins = '<w:tblCellMar><w:left w:w="110" w:type="dxa"/><w:right w:w="110" w:type="dxa"/></w:tblCellMar>'
    rows = "".join(
        f'<w:tblStylePr w:type="{row}"><w:rPr><w:b/><w:color w:val="{colour}"/></w:rPr>'
        f'<w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{fill}"/></w:tcPr></w:tblStylePr>'
        for row, colour, fill in (("firstRow", WHITE, theme.accent), ("lastRow", INK, theme.tint))
    )
    grid = "".join(
        f'<w:{side} w:val="single" w:sz="4" w:color="auto"/>'
        for side in ("top", "left", "bottom", "right", "insideH", "insideV")
    )
    return "".join(
        (
            _style("character", "Default Paragraph Font", "", 'w:default="1"'),
            _style("character", "Hyperlink", '<w:rPr><w:color w:val="0B5CAD"/><w:u w:val="single"/></w:rPr>'),
            _style("character", "footnote reference", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'),
            _style("character", "Comment Reference", '<w:rPr><w:sz w:val="16"/></w:rPr>'),
            _style("table", "Normal Table", f"<w:tblPr>{margins}</w:tblPr>", 'w:default="1"'),
            _style("table", "Table Grid", f"<w:tblPr><w:tblBorders>{grid}</w:tblBorders>{margins}</w:tblPr>"),
            _style(
                "table",
                "House Table",
                f"<w:tblPr><w:tblBorders>{rules}</w:tblBorders>{margins}</w:tblPr>{rows}",
            ),
        )
    )
