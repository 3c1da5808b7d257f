"""How much work one query may do."""

import time

import apsw

from deskwork.world import ToolError

MAX_STEPS = 50_000_000
"""Of SQLite's virtual machine. Unlike seconds, they run out at the same point on every computer."""
STEPS_PER_CHECK = 1000
STEPS_PER_CALL = 100
"""What a call of a function written in Python counts as, before the length of its text."""
# Few steps on very long texts can still take much. These two are far above what ordinary queries need.
MAX_CPU_SECONDS = 20
MAX_MEMORY_BYTES = 512 * 2**20


class Budget:
    def __init__(self) -> None:
        self._steps = 0
        self._deadline = time.thread_time() + MAX_CPU_SECONDS
        self._ceiling = apsw.memory_used() + MAX_MEMORY_BYTES

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise ToolError(
                f"The query was stopped after {MAX_STEPS:,} steps. Check that each join has a condition"
                " and each recursion an end, and filter early."
            )

    def check(self) -> bool:
        """SQLite's progress handler."""
        self.spend(STEPS_PER_CHECK)
        if time.thread_time() > self._deadline or apsw.memory_used() > self._ceiling:
            raise ToolError("The query was stopped: it takes too much time or memory. Work on less text.")
        return False
