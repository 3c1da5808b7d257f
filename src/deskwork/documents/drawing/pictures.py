"""What a picture shows, whichever way it is encoded."""

import hashlib
import io
from typing import TYPE_CHECKING

from deskwork.documents.model import Props

if TYPE_CHECKING:
    from PIL.Image import Image

    from deskwork.documents.package.parts import Part

MAX_PIXELS = 16_000_000

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_PREVIEW = (8, 8)


def fingerprint(data: bytes) -> str:
    """The `fingerprint` that a picture made from this image file has."""
    return str(picture_props(data)["fingerprint"])


def picture_props(data: bytes, max_pixels: int = MAX_PIXELS) -> Props:
    """A picture that is too large, or that is not a bitmap, is known by its bytes alone."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height <= max_pixels:
                return pixel_props(image) | {"format": str(image.format).lower()}
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        pass
    return {"fingerprint": digest(data)}


def pixel_props(image: "Image") -> Props:
    from PIL import Image

    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    flat = image.convert("RGB")
    return {
        "fingerprint": digest(b"%d" % flat.width + flat.tobytes()),
        "preview": flat.resize(_PREVIEW, Image.Resampling.BOX).tobytes().hex(),
        "pixels": flat.size,
    }


def embedded_picture(part: "Part") -> Props:
    props = picture_props(part.data, min(MAX_PIXELS, part.package.pixels_left))
    width, height = props.get("pixels", (0, 0))
    part.package.pixels_left -= width * height
    return props


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
