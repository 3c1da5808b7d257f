"""House styles, so that one company's documents do not all look alike."""

from dataclasses import dataclass

from deskwork.documents.build.content import Content
from deskwork.language.codes import Lang

LOCALES: dict[Lang, str] = {"en": "en-GB", "ru": "ru-RU", "zh": "zh-CN"}
INK, MUTED, RULE, WHITE = "222222", "666666", "D0D4D9", "FFFFFF"


def ink_on(fill: str) -> str:
    """The colour of text that can be read on it."""
    return INK if sum(bytes.fromhex(fill)) > 420 else WHITE


@dataclass(frozen=True)
class Theme(Content):
    """Colours are six hex digits. Office files name these fonts; PDFs and pictures embed their own."""

    name: str
    palette: tuple[str, str, str, str, str, str]
    tint: str
    heading_font: str
    body_font: str
    east_asian_font: str
    serif: bool = False

    @property
    def accent(self) -> str:
        return self.palette[0]

    def colour(self, index: int) -> str:
        return self.palette[index % len(self.palette)]


HARBOUR = Theme(
    "Harbour",
    ("1F3F66", "3E8FC4", "E39B35", "5A9E7C", "8A6FA8", "8C96A3"),
    "E9EFF6",
    "Calibri",
    "Calibri",
    "微软雅黑",
)
FOREST = Theme(
    "Forest", ("24594A", "7FB069", "D9A441", "4A7FA5", "B5654A", "8E9992"), "EAF2ED", "Arial", "Arial", "等线"
)
CLARET = Theme(
    "Claret",
    ("7A2236", "C98A4B", "41607A", "8F9A5B", "B9788A", "99908C"),
    "F6EDEC",
    "Georgia",
    "Times New Roman",
    "宋体",
    serif=True,
)
SLATE = Theme(
    "Slate", ("37424E", "E4672E", "2E9CA6", "E8B93C", "7480B8", "A0A7AF"), "EFF1F3", "Tahoma", "Arial", "黑体"
)
THEMES = (HARBOUR, FOREST, CLARET, SLATE)
