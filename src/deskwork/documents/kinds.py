"""What kind of file a name promises, and what kind the bytes are."""

from pathlib import PurePosixPath

from deskwork.documents.errors import Flaw

_SUFFIXES = {
    "xlsx": "xlsx xlsm xltx",
    "docx": "docx docm dotx",
    "pptx": "pptx pptm potx ppsx",
    "pdf": "pdf",
    "csv": "csv tsv",
    "text": "txt md markdown text log json html htm xml yaml yml toml ics",
}
_KINDS = {f".{suffix}": kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

DESCRIPTIONS = {
    "xlsx": "an Excel workbook",
    "docx": "a Word document",
    "pptx": "a PowerPoint deck",
    "pdf": "a PDF",
    "csv": "a CSV file",
    "text": "plain text",
}
ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    b"%PDF-": "a PDF",
    ZIP: "a ZIP archive",
    _COMPOUND: "an Office 97-2003 file",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"GIF89a": "a GIF picture",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "an RTF document",
}
MAX_FILE_BYTES = 200 * 2**20


def kind_of(name: str) -> str | None:
    """The kind that a file of this name is read as, or None when there is no reader for it."""
    return _KINDS.get(PurePosixPath(name).suffix.lower())


def check_signature(data: bytes, kind: str) -> None:
    if not data:
        raise Flaw("is empty")
    if len(data) > MAX_FILE_BYTES:
        raise Flaw(f"is larger than {MAX_FILE_BYTES >> 20} MB")
    if data.startswith(_COMPOUND) and "EncryptedPackage".encode("utf-16-le") in data:
        raise Flaw("is encrypted")
    found = next((words for start, words in _SIGNATURES.items() if data.startswith(start)), None)
    if kind == "pdf":
        fits = found == "a PDF" or (found is None and b"%PDF-" in data[:1024])
    else:
        fits = found is None if kind in ("csv", "text") else data.startswith(ZIP)
    if not fits:
        actual = found or ("binary data" if b"\0" in data[:1024] else "plain text")
        raise Flaw(f"is really {actual}, not {DESCRIPTIONS[kind]}")
