"""The labels of numbered and bulleted paragraphs, counted in reading order."""

import re
from collections import defaultdict

from deskwork.documents.docx.markup import setting, value, whole
from deskwork.documents.model import Props
from deskwork.documents.package.nodes import Node, child, children

_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"),
        strict=True,
    )
)
_ALPHABETS = {"Letter": "abcdefghijklmnopqrstuvwxyz", "russian": "абвгдежзиклмнопрстуфхцчшщыэюя"}
_LEVELS = 9


class Numbering:
    def __init__(self, root: Node | None) -> None:
        schemes = {value(node, "abstractNumId"): node for node in children(root, "abstractNum")}
        by_style = {
            setting(node, "styleLink"): node for node in schemes.values() if setting(node, "styleLink")
        }
        self._levels: dict[int | None, dict[int, Node]] = {}
        self._schemes: dict[int | None, Node | None] = {}
        self._restarts: dict[tuple[int | None, int], int] = {}
        # Lists with one scheme count on from each other, unless they say where to start.
        self._counts: defaultdict[Node | None, dict[int, int]] = defaultdict(dict)
        for node in children(root, "num"):
            key, scheme = whole(node, "numId"), schemes.get(setting(node, "abstractNumId"))
            scheme = self._schemes[key] = by_style.get(setting(scheme, "numStyleLink"), scheme)
            levels = self._levels[key] = {
                whole(level, "ilvl") or 0: level for level in children(scheme, "lvl")
            }
            for override in children(node, "lvlOverride"):
                depth = whole(override, "ilvl") or 0
                levels.update((depth, level) for level in children(override, "lvl"))
                if (start := whole(child(override, "startOverride"))) is not None:
                    self._restarts[key, depth] = start

    def level(self, key: int | None, depth: int) -> Node | None:
        return self._levels.get(key, {}).get(depth) if key and 0 <= depth < _LEVELS else None

    def advance(self, key: int, depth: int) -> Props:
        """Counts a paragraph of this list and level, and gives its label."""
        level, counts = self.level(key, depth), self._counts[self._schemes[key]]
        following = counts[depth] + 1 if depth in counts else self._start(key, depth)
        counts[depth] = self._restarts.pop((key, depth), following)
        for other in range(_LEVELS):
            if other < depth:
                counts.setdefault(other, self._start(key, other))
            elif other > depth:
                counts.pop(other, None)
        style, legal = setting(level, "numFmt") or "decimal", child(level, "isLgl") is not None

        def spell(match: re.Match[str]) -> str:
            other = int(match[1]) - 1
            return _spelt(
                counts.get(other, 1), "" if legal else setting(self.level(key, other), "numFmt") or ""
            )

        label = re.sub(r"%([1-9])", spell, (setting(level, "lvlText") or "")[:100])
        if style == "none" and not label:
            return {}
        # Bullets from symbol fonts are private code points.
        return {"list": style, "level": depth + 1, "label": re.sub("[\ue000-\uf8ff]", "•", label)}

    def _start(self, key: int, depth: int) -> int:
        return whole(child(self.level(key, depth), "start")) or 0


def _spelt(count: int, style: str) -> str:
    if style == "none":
        return ""
    if not 0 < count < 4000:
        return str(count)
    text = f"{count:02}" if style == "decimalZero" else str(count)
    if "Roman" in style:
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    elif alphabet := next((letters for name, letters in _ALPHABETS.items() if name in style), None):
        laps, index = divmod(count - 1, len(alphabet))
        text = alphabet[index] * (laps + 1)
    elif "Counting" in style and count < 100:
        tens, ones = divmod(count, 10)
        digits = ("", *"一二三四五六七八九")
        text = digits[tens] * (tens > 1) + "十" * (tens > 0) + digits[ones]
    return text.upper() if "upper" in style.lower() else text.lower()
