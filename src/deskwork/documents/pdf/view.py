"""From a PDF's coordinates to points from the top left corner of the page as it is shown."""

from typing import NamedTuple

from deskwork.documents.model import Props


class View(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float
    rotation: int

    def shows(self, left: float, bottom: float, right: float, top: float) -> bool:
        return right >= self.left and left <= self.right and top >= self.bottom and bottom <= self.top

    def across(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float]:
        """Only the x and the width of a box."""
        if not self.rotation:
            return round(left - self.left, 2), round(right - left, 2)
        box = self.box(left, bottom, right, top)
        return box["x"], box["width"]

    def box(self, left: float, bottom: float, right: float, top: float) -> Props:
        gaps = (left - self.left, self.top - top, self.right - right, bottom - self.bottom)
        turns = self.rotation // 90
        width, height = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
        x, y = gaps[-turns % 4], gaps[(1 - turns) % 4]
        return {"x": round(x, 2), "y": round(y, 2), "width": round(width, 2), "height": round(height, 2)}
