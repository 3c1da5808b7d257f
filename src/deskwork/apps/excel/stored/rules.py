"""Conditional formats and data validation, and the ranges that they cover."""

from collections.abc import Callable, Iterator, Sequence

from deskwork.apps.excel.stored.markup import add, ensure, put, remove
from deskwork.apps.excel.stored.sheet import Sheet
from deskwork.documents import Area
from deskwork.documents.formulas.syntax import moved
from deskwork.documents.package.nodes import Node, child, content, local

_RULES = ("conditionalFormatting", "dataValidation")


def add_conditional_format(sheet: Sheet, area: Area, kind: str, **attributes: object) -> Node:
    """It comes after the rules that are there."""
    last = max((int(rule.get("priority", 0)) for rule in sheet.root.iter("{*}cfRule")), default=0)
    holder = add(sheet.root, "conditionalFormatting", sqref=area)
    return add(holder, "cfRule", type=kind, priority=last + 1, **attributes)


def add_scale(sheet: Sheet, area: Area, kind: str, colors: Sequence[str]) -> None:
    scale = add(add_conditional_format(sheet, area, kind), kind)
    add(scale, "cfvo", type="min")
    if len(colors) == 3:
        add(scale, "cfvo", type="percentile", val=50)
    add(scale, "cfvo", type="max")
    for color in colors:
        add(scale, "color", rgb=f"FF{color}")


def add_validation(sheet: Sheet, area: Area, formulas: Sequence[str], **attributes: object) -> None:
    """A cell has one rule at most, so the new one takes the range from any other."""
    remove_rules(sheet, area, "dataValidation")
    node = add(ensure(sheet.root, "dataValidations", count=0), "dataValidation", sqref=area, **attributes)
    put(node, allowBlank=True, showErrorMessage=True, showInputMessage=True)
    for number, formula in enumerate(formulas, 1):
        add(node, f"formula{number}", formula)


def remove_rules(sheet: Sheet, area: Area, *tags: str) -> None:
    for node, areas in _covering(sheet, tags):
        left = [piece for old in areas for piece in _outside(old, area)]
        if left:
            _reanchor(node, areas[0], left[0])
        _cover(node, left)


def shift_rules(sheet: Sheet, follow: Callable[[Area], Area | None]) -> None:
    """Call it before the references in formulas are moved."""
    for node, areas in _covering(sheet, (*_RULES, "ignoredError", "protectedRange", "sparkline")):
        kept = [(old, new) for old in areas if (new := follow(old))]
        if kept:
            old, new = kept[0]
            survivor = old
            if follow(Area(*old[:2] * 2)) is None:
                survivor = Area(old.bottom - new.height + 1, old.right - new.width + 1, *old[2:])
            _reanchor(node, areas[0], survivor)
        _cover(node, [new for _, new in kept])


def _covering(sheet: Sheet, tags: Sequence[str]) -> Iterator[tuple[Node, list[Area]]]:
    for node in list(sheet.root.iter(*(f"{{*}}{tag}" for tag in tags))):
        listed = node.get("sqref") or content(child(node, "sqref"))
        yield node, [Area.parse(text) for text in listed.split()]


def _cover(node: Node, areas: list[Area]) -> None:
    listed = " ".join(map(str, areas))
    if not areas:
        # An extension, unlike the sheet, may not be left with an empty list.
        while (parent := node.getparent()) is not None and len(parent) == 1:
            node = parent
        remove(node)
    elif (inner := child(node, "sqref")) is not None:
        inner.text = listed
    else:
        put(node, sqref=listed)


def _reanchor(rule: Node, old: Area, new: Area) -> None:
    """A rule's formulas are written for its first cell."""
    if old[:2] != new[:2] and local(rule) in _RULES:
        for node in rule.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"):
            node.text = node.text and moved(node.text, new.top - old.top, new.left - old.left)


def _outside(area: Area, hole: Area) -> list[Area]:
    cut = area.overlap(hole)
    if cut is None:
        return [area]
    pieces = (
        area._replace(bottom=cut.top - 1),
        cut._replace(left=area.left, right=cut.left - 1),
        cut._replace(left=cut.right + 1, right=area.right),
        area._replace(top=cut.bottom + 1),
    )
    return [piece for piece in pieces if piece.height > 0 and piece.width > 0]
