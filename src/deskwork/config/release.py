import hashlib
from pathlib import Path

__version__ = "0.1.0"


def sources_digest() -> str:
    """Tells apart two copies that carry the same version."""
    package = Path(__file__).parents[1]
    digest = hashlib.blake2b(digest_size=8)
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.toml")], key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
