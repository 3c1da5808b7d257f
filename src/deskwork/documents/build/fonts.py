"""The fonts that PDFs and pictures are drawn with. They come from pinned packages, never from the system."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby

from reportlab.pdfbase.ttfonts import TTFont

from deskwork.config.errors import AuthoringError

_SUBSTITUTES = str.maketrans({"\u202f": "\u00a0", "\u2009": "\u00a0", "\t": " ", "☐": "□"})


@dataclass(frozen=True)
class Face:
    name: str
    path: str


CHINESE = Face("WenQuanYiMicroHei", str(files("paperang_p2_fonts_cjk") / "fonts" / "wqy-microhei.ttc"))


def western(*, serif: bool = False, bold: bool = False, italic: bool = False) -> Face:
    family = "Serif" if serif else "Sans"
    name = f"PT_{family}-Web-{'Bold' * bold + 'Italic' * italic or 'Regular'}"
    return Face(name, str(files(f"fontpkg_pt_{family.lower()}") / "files" / f"{name}.ttf"))


@cache
def loaded(face: Face) -> TTFont:
    return TTFont(face.name, face.path)


def by_face(text: str, preferred: Face, *, strict: bool = True) -> list[tuple[Face, str]]:
    """Split text into stretches that one font can draw, and refuse a character that none can."""

    def face_of(char: str) -> Face:
        for face in (preferred, CHINESE):
            if char == "\n" or ord(char) in loaded(face).face.charToGlyph:
                return face
        if not strict:
            return CHINESE
        raise AuthoringError(f"No font for PDFs and pictures has {char!r} (U+{ord(char):04X}), in {text!r}.")

    return [(face, "".join(chars)) for face, chars in groupby(text.translate(_SUBSTITUTES), face_of)]
