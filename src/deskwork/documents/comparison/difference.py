"""One thing that differs, and how to say it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from deskwork.documents.model import Cell, Element

_EXCERPT = 60


@dataclass(frozen=True, slots=True)
class Difference:
    change: Literal["added", "removed", "changed"]
    #: The element as it is now or, if it was removed, as it was.
    element: Element
    #: Of a changed element: what it was, and the old and new value of each property that differs.
    before: Element | None = None
    properties: Mapping[str, tuple[Any, Any]] = field(default_factory=dict)

    def __str__(self) -> str:
        if self.before is None:
            return f"{describe(self.element)} was {self.change}"
        changes = (_change(name, *values) for name, values in self.properties.items())
        return f"{describe(self.before)}: {'; '.join(changes)}"


def describe(element: Element) -> str:
    """Words by which a person can find an element, such as `paragraph "Costs" on slide 2`."""
    place, kind = element.place, element.kind.replace("_", " ")
    if element.kind == "document":
        return "the document"
    if element.kind in ("slide", "page", "section"):
        return f"{kind} {getattr(place, kind)}"
    if element.kind == "sheet":
        return f"sheet {_shown(place.sheet)}"
    if isinstance(element, Cell):
        name = f"cell {element.address}"
        if element.parent and element.parent.kind == "table":
            return f"{name} of {describe(element.parent)}"
    else:
        words = (
            element.text.strip().partition("\n")[0] or element.props.get("name") or element.props.get("range")
        )
        name = f"{kind} {_shown(words)}" if words else kind
    if place.sheet:
        return f"{name} on sheet {_shown(place.sheet)}"
    if place.slide or place.page:
        return f"{name} on {'slide' if place.slide else 'page'} {place.slide or place.page}"
    return (
        f"{name} under {_shown(place.headings[-1])}" if place.headings and element.role != "heading" else name
    )


def _change(name: str, old: Any, new: Any) -> str:
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > _EXCERPT:
        alike = next(
            (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
        )
        skipped = alike - _EXCERPT // 3
        old, new = (f"…{old[skipped:]}", f"…{new[skipped:]}") if skipped > 0 else (old, new)
    return f"{name.replace('_', ' ')} was {_shown(old)}, is now {_shown(new)}"


def _shown(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else "off" if value is False else "not set"
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    text = text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
    return f'"{text}"' if isinstance(value, str) else text
