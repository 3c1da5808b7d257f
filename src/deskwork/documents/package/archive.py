"""Unpacking a ZIP that may be hostile."""

import io
import zipfile
import zlib
from copy import copy

from deskwork.documents.errors import Flaw

MAX_PARTS = 20_000
MAX_UNPACKED_BYTES = 250 * 2**20
MAX_TAGS = 6_000_000
# A small file may be as repetitive as it likes. A large one must not be far denser than real documents are.
FREE_BYTES, BYTES_PER_PACKED_BYTE = 32 * 2**20, 200
FREE_TAGS, TAGS_PER_PACKED_BYTE = 400_000, 12

_DOCTYPES = (b"<!DOCTYPE", "<!DOCTYPE".encode("utf-16-le")[:-1])


def unpack(data: bytes) -> dict[str, bytes]:
    if data.count(b"PK\x01\x02") > MAX_PARTS:
        raise Flaw(f"has more than {MAX_PARTS:,} parts")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            allowed = min(MAX_UNPACKED_BYTES, FREE_BYTES + BYTES_PER_PACKED_BYTE * len(data))
            if sum(entry.file_size for entry in entries) > allowed:
                raise Flaw(f"unpacks to more than {allowed >> 20} MB")
            parts = {entry.filename.replace("\\", "/"): _inflate(archive, entry) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise Flaw("is truncated or damaged") from error
    _check_markup(parts, len(data))
    return parts


def is_xml(content: bytes) -> bool:
    return content[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"<", b"")


def _inflate(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise Flaw("is encrypted")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Flaw("is compressed in a way that Office cannot open")
    # Asking for one byte too many makes an entry that understates its size fail its checksum.
    probe = copy(entry)
    probe.file_size += 1
    with archive.open(probe) as stream:
        content = stream.read(probe.file_size)
    if len(content) != entry.file_size:
        raise Flaw("is truncated or damaged")
    return content


def _check_markup(parts: dict[str, bytes], packed: int) -> None:
    markup = {name: content for name, content in parts.items() if is_xml(content)}
    allowed = min(MAX_TAGS, FREE_TAGS + TAGS_PER_PACKED_BYTE * packed)
    if sum(content.count(b"<") for content in markup.values()) > allowed:
        raise Flaw(f"holds more than {allowed:,} XML tags")
    for name, content in markup.items():
        if name.lower().endswith((".xml", ".rels")) and any(doctype in content for doctype in _DOCTYPES):
            raise Flaw(f"declares a DTD in {name}, which Office forbids")
