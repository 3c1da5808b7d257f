"""Gives every Python in the sandbox the world's date. The clock ticks on from there, so waits still end."""

import gc
import os
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, tzinfo
from typing import Any

OFFSET = "CLOCK_OFFSET"  # Whole seconds ahead of the machine, for child processes.

_machine_time = time.time
_offset = float(os.environ.get(OFFSET, 0))


def set_to(now: float, zone: str) -> None:
    global _offset
    _offset = now - _machine_time()
    os.environ.update(environment(now, zone))
    time.tzset()


def environment(now: float, zone: str) -> dict[str, str]:
    return {OFFSET: str(int((now - _machine_time()) // 1) + 1), "TZ": zone}


def install() -> None:
    localtime, strftime, asctime = time.localtime, time.strftime, time.asctime
    vars(time).update(
        time=_world_time,
        time_ns=_world_time_ns,
        localtime=_default_to_now(localtime),
        gmtime=_default_to_now(time.gmtime),
        ctime=_default_to_now(time.ctime),
        strftime=lambda pattern, moment=None: strftime(pattern, moment or localtime(_world_time())),
        asctime=lambda moment=None: asctime(moment or localtime(_world_time())),
    )
    _replace_constructors(date, today=_today)
    _replace_constructors(datetime, now=_now, utcnow=_utcnow)


def _world_time() -> float:
    return _machine_time() + _offset


def _world_time_ns() -> int:
    return int(_world_time() * 1e9)


def _default_to_now(convert: Callable[[float], Any]) -> Callable[[float | None], Any]:
    # A static method stays unbound when a class keeps it, as logging.Formatter does.
    return staticmethod(lambda seconds=None: convert(_world_time() if seconds is None else seconds))


def _today(cls: type[date]) -> date:
    return cls.fromtimestamp(_world_time())


def _now(cls: type[datetime], tz: tzinfo | None = None) -> datetime:
    return cls.fromtimestamp(_world_time(), tz)


def _utcnow(cls: type[datetime]) -> datetime:
    return cls.fromtimestamp(_world_time(), UTC).replace(tzinfo=None)


def _replace_constructors(cls: type, **constructors: Callable[..., date]) -> None:
    """Changes the built-in class itself, because libraries test exact types and would refuse a subclass."""
    import ctypes  # The host imports this module too, and has no use for it.

    (attributes,) = gc.get_referents(vars(cls))
    attributes.update({name: classmethod(function) for name, function in constructors.items()})
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(cls))
