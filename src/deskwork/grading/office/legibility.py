"""Content that a file does not mark as hidden, but that nobody could read. In doubt, it can be read."""

from functools import cached_property

from deskwork.documents import DRAWINGS, Element, Span
from deskwork.documents.comparison.tolerance import same
from deskwork.grading.office.boxes import MAX_BOXES, Box, Layer, surface_of

SMALLEST = 3
"""Points, of type or of a picture's side."""
WHITE = "FFFFFF"


def is_out_of_sight(element: Element) -> bool:
    props = element.props
    if (
        element.kind in ("picture", "chart")
        and max(props.get("width", 99), props.get("height", 99)) < SMALLEST
    ):
        return True
    # A group's own frame may be stale. Its members are judged one by one.
    box = Box.of(props) if element.place.slide and element.kind != "group" else None
    surface = surface_of(element) if box else None
    return bool(box and surface and not Box.filling(surface).crosses(box.grown(0.1)))


class Contrast:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._paint: dict[Element, Layer | None] = {}

    def can_read(self, span: Span, element: Element) -> bool:
        look = span.props
        if look.get("size", SMALLEST) < SMALLEST:
            return False
        color = look.get("color")
        if color is None or look.get("highlight") or look.get("shading"):
            return True
        if element.place.slide or element.place.page:
            return not self._melts_into_surface(color, element)
        # Word's automatic colour reads as black, and is drawn white on a dark ground.
        return color == "000000" or not same("color", color, self._ground(element))

    def _ground(self, element: Element) -> str | None:
        for holder in (element, *element.ancestors()):
            if holder.kind == "shape" or holder in self._painted_otherwise:
                return None
            if fill := holder.props.get("fill"):
                return str(fill)
        return WHITE

    @cached_property
    def _painted_otherwise(self) -> set[Element | None]:
        """Sheets with table styles or rules, and a Word document in which something floats."""
        found: set[Element | None] = set()
        for element in self._root.descendants():
            if element.place.sheet and element.kind in ("table", "conditional_format"):
                found.add(element.parent)
            elif element.props.get("text_wrap", "inline") != "inline":
                found.add(self._root)
        return found

    def _melts_into_surface(self, color: str, element: Element) -> bool:
        surface = surface_of(element)
        if surface is None or "fill_type" in surface.props:
            return False
        if not same("color", color, surface.props.get("fill", WHITE)):
            return False
        box = next(filter(None, (Box.of(item.props) for item in (element, *element.ancestors()))), None)
        if surface not in self._paint:
            patches = _patches(surface, color)
            self._paint[surface] = Layer(patches) if len(patches) <= MAX_BOXES else None
        paint = self._paint[surface]
        return bool(box and paint and not paint.crossing(box))


def _patches(surface: Element, ground: str) -> list[Box]:
    """Where something other than the background may be behind text."""
    boxes = [
        Box.of(element.props)
        for element in surface.descendants()
        if element.kind in (DRAWINGS | {"table"}) - {"shape", "group", "connector"}
        or "fill_type" in element.props
        or not same("color", element.props.get("fill") or ground, ground)
    ]
    boxes += [
        Box.of({name: side or 0 for name, side in zip(("x", "y", "width", "height"), frame, strict=True)})
        for _, picture, fill, _, *frame in surface.props.get("backdrop", ())
        if picture or fill
    ]
    return [box for box in boxes if box]
