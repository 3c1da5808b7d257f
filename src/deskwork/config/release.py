"""Which Deskwork this is."""

import hashlib
from pathlib import Path

__version__ = "0.1.0"


def sources_digest(*folders: Path) -> str:
    """Of the code and words in some folders, or in all: two copies of one version may differ."""
    digest = hashlib.blake2b(digest_size=8)
    for folder in folders or [Path(__file__).parents[1]]:
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.toml")], key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
