"""The limits that the kernel holds for us. Once lowered, they cannot be raised."""

import resource
from contextlib import suppress


def lower_limits(file_bytes: int, memory_bytes: int | None = None) -> None:
    limits = {resource.RLIMIT_FSIZE: file_bytes, resource.RLIMIT_DATA: memory_bytes, resource.RLIMIT_CORE: 0}
    for kind, value in limits.items():
        if value is not None:
            # It is refused when the limit is lower already, and for memory on macOS.
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (value, value))
