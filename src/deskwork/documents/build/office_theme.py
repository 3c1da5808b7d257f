"""Puts a house style into the theme and the properties that Word and PowerPoint files share."""

from typing import Any
from xml.sax.saxutils import quoteattr

from deskwork.documents.build.themes import INK, LOCALES, Theme
from deskwork.language.codes import Lang

_FLAT_FILL = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'


def restyle_package(package: Any, relations: Any, theme: Theme, lang: Lang, title: str, author: str) -> None:
    """Takes a python-docx or python-pptx package and its relations, and drops the library's own traces."""
    for key in [key for key, relation in relations.items() if relation.reltype.endswith("/thumbnail")]:
        relations.pop(key)
    for child in package.iter_parts():
        if child.partname.endswith("/theme1.xml"):
            child._blob = _theme_xml(theme).encode()
    properties = package.core_properties
    properties.title, properties.language, properties.comments = title[:255], LOCALES[lang], ""
    properties.author = properties.last_modified_by = author


def _theme_xml(theme: Theme) -> str:
    colours = {"dk1": INK, "lt1": "FFFFFF", "dk2": theme.accent, "lt2": theme.tint}
    colours |= {f"accent{number}": colour for number, colour in enumerate(theme.palette, 1)}
    colours |= {"hlink": "0B5CAD", "folHlink": "6B4C9A"}
    name, east = quoteattr(theme.name), quoteattr(theme.east_asian_font)
    fonts = "".join(
        f'<a:{role}><a:latin typeface={quoteattr(font)}/><a:ea typeface={east}/><a:cs typeface=""/>'
        f'<a:font script="Hans" typeface={east}/></a:{role}>'
        for role, font in (("majorFont", theme.heading_font), ("minorFont", theme.body_font))
    )
    return (
        '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
        f'<a:theme xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" name={name}>'
        f"<a:themeElements><a:clrScheme name={name}>"
        + "".join(f'<a:{slot}><a:srgbClr val="{colour}"/></a:{slot}>' for slot, colour in colours.items())
        + f"</a:clrScheme><a:fontScheme name={name}>{fonts}</a:fontScheme><a:fmtScheme name={name}>"
        f"<a:fillStyleLst>{_FLAT_FILL * 3}</a:fillStyleLst><a:lnStyleLst>"
        + "".join(f'<a:ln w="{width}">{_FLAT_FILL}</a:ln>' for width in (9525, 19050, 28575))
        + f"</a:lnStyleLst><a:effectStyleLst>{'<a:effectStyle><a:effectLst/></a:effectStyle>' * 3}"
        f"</a:effectStyleLst><a:bgFillStyleLst>{_FLAT_FILL * 3}</a:bgFillStyleLst>"
        "</a:fmtScheme></a:themeElements></a:theme>"
    )
