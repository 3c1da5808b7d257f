"""How much the agent's code may use."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    """The defaults lie well above honest work, so that they only stop code that has run away."""

    seconds: float = 60
    """Wall time of one call, with the tool calls that it makes."""
    memory_bytes: int = 2 * 1024**3
    """Private memory of each process."""
    processes: int = 64
    """Processes alive at once. Threads do not count."""
    output_bytes: int = 100_000
    """Output kept from one call: half from its start and half from its end."""
    file_bytes: int = 256 * 1024**2
    """Size of each file written."""
