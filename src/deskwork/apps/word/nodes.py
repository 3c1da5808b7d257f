"""Making WordprocessingML. Word refuses a file whose properties are out of the schema's order."""

from typing import Any

from docx.oxml.parser import oxml_parser

from deskwork.documents.docx.markup import W

_ORDERS = {
    "p": "pPr",
    "r": "rPr",
    "tc": "tcPr",
    "tr": "tblPrEx trPr",
    "tbl": "tblPr tblGrid",
    "numPr": "ilvl numId",
    "pPr": "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd"
    " tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi"
    " adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection"
    " textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr",
    "rPr": "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow"
    " emboss imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u",
    "tcPr": "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign",
    "trPr": "cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader",
    "tblPr": "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc"
    " tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook",
    "sectPr": "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders"
    " lnNumType pgNumType cols formProt vAlign noEndnote titlePg",
    "style": "name aliases basedOn next link autoRedefine hidden uiPriority semiHidden unhideWhenUsed qFormat"
    " locked personal personalCompose personalReply rsid pPr rPr",
}
_RANKS = {parent: {W + tag: n for n, tag in enumerate(order.split())} for parent, order in _ORDERS.items()}


def make(tag: str, *inside: Any, **attributes: object) -> Any:
    stated = {W + name: str(value) for name, value in attributes.items()}
    node = oxml_parser.makeelement(W + tag, stated, {"w": W.strip("{}")})
    node.extend(inside)
    return node


def put(parent: Any, path: str, **attributes: object) -> Any:
    """The node at a path such as `pPr/jc`, added if it is missing. None removes an attribute."""
    for tag in path.split("/"):
        node = parent.find(W + tag)
        if node is None:
            ranks, node = _RANKS[parent.tag.removeprefix(W)], make(tag)
            earlier = [n for n, item in enumerate(parent) if ranks.get(item.tag, 99) < ranks[node.tag]]
            parent.insert(max(earlier, default=-1) + 1, node)
        parent = node
    for name, value in attributes.items():
        if value is None:
            parent.attrib.pop(W + name, None)
        else:
            parent.set(W + name, str(value))
    return parent


def find(parent: Any, path: str) -> Any:
    return parent.find("/".join(W + tag for tag in path.split("/")))


def every(parent: Any, *tags: str) -> list[Any]:
    """At any depth, and including `parent` itself."""
    return list(parent.iter(*(W + tag for tag in tags)))


def enclosing(node: Any, *tags: str) -> Any:
    return next(node.iterancestors(*(W + tag for tag in tags)), None)


def twips(points: float) -> int:
    return round(points * 20)
