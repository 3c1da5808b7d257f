"""What happens while a deck is shown: clips, transitions and looping."""

from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from lxml import etree
from pptx.media import SPEAKER_IMAGE_BYTES
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.oxml.shapes.picture import CT_Picture
from pptx.util import Pt

from deskwork.apps.editing.nodes import remove
from deskwork.apps.files.opening import CheckedPicture, clip_from, library_errors, picture_from
from deskwork.apps.slides.arguments import NewClip, Transition
from deskwork.apps.slides.file import DeckFile
from deskwork.apps.slides.shapes import fitted, room_for, take_over
from deskwork.documents.build.pptx_master import element
from deskwork.documents.package.nodes import local
from deskwork.world import ToolError

_TYPES = {
    ".avi": "video/x-msvideo",
    ".mp4": "video/mp4",
    ".wav": "audio/x-wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
}
_ICON, _ICON_MARGIN = 28, 10
_BEFORE_SHOW_SETTINGS = ("htmlPubPr", "webPr", "prnPr")


def add_clip(file: DeckFile, new: NewClip) -> int:
    name = PurePosixPath(new.file)
    if (suffix := name.suffix.lower()) not in _TYPES:
        raise ToolError(f"A clip's name ends in {', '.join(_TYPES)}, unlike {new.file}.")
    slide, data = file.slide(new.slide), file.ctx.computer.workspace.read(new.file)
    role, holder = _TYPES[suffix].partition("/")[0], None
    poster = _poster(new.file, data, suffix, role)
    if role == "audio" and new.box is None:
        box = tuple(map(Pt, (file.size[0] - _ICON - _ICON_MARGIN, _ICON_MARGIN, _ICON, _ICON)))
    else:
        room, holder = room_for(file, slide, new.box, "media")
        box = fitted(room, poster)
    part = Part(file.package.next_media_partname(suffix[1:]), _TYPES[suffix], file.package, data)
    kinds = (getattr(RELATIONSHIP_TYPE, role.upper()), RELATIONSHIP_TYPE.MEDIA)
    source, stored = (slide.part.relate_to(part, kind) for kind in kinds)
    _, shown = slide.part.get_or_add_image_part(BytesIO(poster.data))
    node: Any = CT_Picture.new_video_pic(slide.shapes._next_shape_id, "", source, stored, shown, *box)
    node.nvPicPr.cNvPr.attrib.update({"name": name.name, "descr": new.alt})
    node.find(".//{*}videoFile").tag = qn(f"a:{role}File")
    slide.shapes._spTree.insert_element_before(node, "p:extLst")
    timing = slide.element.get_or_add_childTnLst()
    timing.add_video(node.shape_id)
    timing[-1].find(".//{*}cond").set("delay", "0" if new.autoplay else "indefinite")
    timing[-1].tag = qn(f"p:{role}")
    take_over(slide.shapes._shape_factory(node), holder)
    return int(node.shape_id)


def set_transition(slide: Any, wanted: Transition) -> None:
    root = slide.element
    remove(*root.xpath("p:transition | *[local-name()='AlternateContent'][.//p:transition]"))
    transition = element("p:transition", "" if wanted.effect == "none" else f"<p:{wanted.effect}/>")
    transition.set("advClick", str(int(wanted.on_click)))
    if wanted.advance_after is not None:
        transition.set("advTm", str(round(wanted.advance_after * 1000)))
    root.xpath("p:cSld | p:clrMapOvr")[-1].addnext(transition)


def set_loop(file: DeckFile, *, loop: bool) -> None:
    deck, kind = file.deck.part, RELATIONSHIP_TYPE.PRES_PROPS
    part = next((link.target_part for link in deck.rels.values() if link.reltype == kind), None)
    if part is None:
        blank = etree.tostring(element("p:presentationPr"))
        part = Part(PackURI("/ppt/presProps.xml"), CONTENT_TYPE.PML_PRES_PROPS, file.package, blank)
        deck.relate_to(part, kind)
    with library_errors(file.path):
        root: Any = parse_xml(part.blob)
    if (show := root.find("{*}showPr")) is None:
        show = element("p:showPr", attributes='showNarration="1"')
        root.insert(sum(local(node) in _BEFORE_SHOW_SETTINGS for node in root.iterchildren("*")), show)
    show.set("loop", str(int(loop)))
    if not loop:  # A kiosk always loops.
        remove(show.find("{*}kiosk"))
    part._blob = etree.tostring(root, encoding="UTF-8", standalone=True)


def _poster(path: str, data: bytes, suffix: str, role: str) -> CheckedPicture:
    """A video's first frame where that can be read, or else a loudspeaker."""
    if suffix in (".avi", ".wav") and (frames := clip_from(path, data).frames):
        return picture_from(path, bytes(frames[0]))
    return CheckedPicture(SPEAKER_IMAGE_BYTES, *((1, 1) if role == "audio" else (16, 9)))
