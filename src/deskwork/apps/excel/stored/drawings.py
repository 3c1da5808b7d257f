"""Putting charts and pictures on a sheet, and taking them off."""

from lxml import etree
from lxml.builder import ElementMaker  # type: ignore[import-not-found]

from deskwork.apps.excel.stored.markup import add, remove
from deskwork.apps.excel.stored.parts import LINK_ID, OFFICE
from deskwork.apps.excel.stored.sheet import Sheet
from deskwork.documents import Area
from deskwork.documents.package.nodes import EMU_PER_POINT, RELATIONSHIPS, Node, child, content

_DRAWINGML = "http://schemas.openxmlformats.org/drawingml/2006/"
_SPACES = {
    "xdr": f"{_DRAWINGML}spreadsheetDrawing",
    "a": f"{_DRAWINGML}main",
    "c": f"{_DRAWINGML}chart",
    "r": RELATIONSHIPS[1:-1],
}
_XDR, _A, _C = (ElementMaker(namespace=_SPACES[prefix], nsmap=_SPACES) for prefix in ("xdr", "a", "c"))

Size = tuple[float, float]


def add_chart(sheet: Sheet, at: Area, size: Size, markup: bytes, title: str) -> None:
    drawing = _drawing(sheet)
    part = sheet.parts.add("xl/charts/chart{}.xml", markup, f"{OFFICE}drawingml.chart+xml")
    chart = _C.chart({LINK_ID: sheet.parts.link(drawing, part, "chart")})
    frame = _XDR.graphicFrame(
        _XDR.nvGraphicFramePr(_identity(sheet, "Chart", title), _XDR.cNvGraphicFramePr()),
        _XDR.xfrm(_A.off(x="0", y="0"), _A.ext(_extent(size))),
        _A.graphic(_A.graphicData(chart, uri=_SPACES["c"])),
    )
    _anchor(sheet, at, size, frame)


def add_picture(sheet: Sheet, at: Area, size: Size, data: bytes, description: str) -> None:
    drawing, kind = _drawing(sheet), "png" if data.startswith(b"\x89PNG") else "jpeg"
    part = sheet.parts.add(f"xl/media/image{{}}.{kind}", data, f"image/{kind}")
    source = _A.blip({f"{RELATIONSHIPS}embed": sheet.parts.link(drawing, part, "image")})
    picture = _XDR.pic(
        _XDR.nvPicPr(
            _identity(sheet, "Picture", description), _XDR.cNvPicPr(_A.picLocks(noChangeAspect="1"))
        ),
        _XDR.blipFill(source, _A.stretch(_A.fillRect())),
        _XDR.spPr(_A.xfrm(_A.off(x="0", y="0"), _A.ext(_extent(size))), _A.prstGeom(_A.avLst(), prst="rect")),
    )
    _anchor(sheet, at, size, picture)


def remove_drawings(sheet: Sheet, area: Area) -> None:
    """Those whose top left corner is in the area."""
    parts = sheet.parts
    for drawing in parts.related(sheet.part, "drawing"):
        for anchor in list(parts.tree(drawing)):
            corner = next(anchor.iter("{*}from"), None)
            if corner is not None and area.holds(
                *(int(content(child(corner, n))) + 1 for n in ("row", "col"))
            ):
                remove(anchor)
                for chart in anchor.iter("{*}chart"):
                    parts.unlink(drawing, parts.follow(drawing, chart) or "")


def _drawing(sheet: Sheet) -> str:
    parts = sheet.parts
    name = parts.follow(sheet.part, child(sheet.root, "drawing"))
    if name is None:
        name = parts.add("xl/drawings/drawing{}.xml", etree.tostring(_XDR.wsDr()), f"{OFFICE}drawing+xml")
        add(sheet.root, "drawing").set(LINK_ID, parts.link(sheet.part, name, "drawing"))
    return name


def _identity(sheet: Sheet, kind: str, description: str) -> Node:
    others = sheet.parts.tree(_drawing(sheet)).iter("{*}cNvPr")
    number = max((int(node.get("id", 0)) for node in others), default=1) + 1
    identity: Node = _XDR.cNvPr(id=str(number), name=f"{kind} {number - 1}", descr=description)
    return identity


def _extent(size: Size) -> dict[str, str]:
    return {name: str(round(side * EMU_PER_POINT)) for name, side in zip(("cx", "cy"), size, strict=True)}


def _anchor(sheet: Sheet, at: Area, size: Size, shape: Node) -> None:
    corner = _XDR(
        "from", _XDR.col(str(at.left - 1)), _XDR.colOff("0"), _XDR.row(str(at.top - 1)), _XDR.rowOff("0")
    )
    anchor = _XDR.oneCellAnchor(corner, _XDR.ext(_extent(size)), shape, _XDR.clientData())
    sheet.parts.tree(_drawing(sheet)).append(anchor)
