"""The functions that a query may call. Those that know the real clock, chance or only ASCII are replaced."""

from collections.abc import Callable
from functools import partial
from typing import Any

import apsw

from deskwork.apps.warehouse.budget import STEPS_PER_CALL, Budget
from deskwork.world import Context, Draws, ToolError

_AS_THEY_ARE = """
    abs char coalesce concat concat_ws format glob hex if ifnull iif instr length likelihood likely max min
    nullif octet_length printf quote replace round sign substr substring typeof unicode unlikely avg count
    group_concat string_agg sum total median percentile percentile_cont percentile_disc row_number rank
    dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value acos asin atan atan2
    ceil ceiling cos degrees exp floor ln log log10 log2 mod pi pow power radians sin sqrt tan trunc json
    json_array json_array_length json_extract json_group_array json_group_object json_object json_quote
    json_type json_valid -> ->>
"""
# With the place of the time among their arguments.
_OF_TIME = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1, "timediff": 0}
_NOW = ("now", "subsec", "subsecond")
_OF_THE_HOST = ("localtime", "utc")


def install(ctx: Context, connection: apsw.Connection, plain: apsw.Connection, budget: Budget) -> set[str]:
    """Returns the names that may be called. `plain` is an empty database with SQLite's own functions."""
    now, draws = f"{ctx.now:%Y-%m-%d %H:%M:%S}", Draws("warehouse")
    of_time = partial(_of_time, plain, now)
    replaced: dict[str, tuple[Callable[..., Any], tuple[int, ...]]] = {
        **{name: (partial(of_time, name), (-1,)) for name in _OF_TIME},
        "current_date": (lambda: now[:10], (0,)),
        "current_time": (lambda: now[11:], (0,)),
        "current_timestamp": (lambda: now, (0,)),
        "random": (lambda: draws.integer(-(2**52), 2**52), (0,)),
        "lower": (lambda value: _text(value).lower(), (1,)),
        "upper": (lambda value: _text(value).upper(), (1,)),
        "like": (_like, (2, 3)),
        # SQLite's own can take seconds over one long list of characters.
        "trim": (partial(_trimmed, str.strip), (1, 2)),
        "ltrim": (partial(_trimmed, str.lstrip), (1, 2)),
        "rtrim": (partial(_trimmed, str.rstrip), (1, 2)),
    }

    def call(function: Callable[..., Any], *values: Any) -> Any:
        budget.spend(
            STEPS_PER_CALL + sum(len(value) for value in values if isinstance(value, str | bytes)) // 8
        )
        return None if None in values else function(*values)

    for name, (function, counts) in replaced.items():
        for count in counts:
            connection.create_scalar_function(
                name, partial(call, function), count, deterministic=name != "random"
            )
    connection.create_collation("NOCASE", partial(call, _compare_without_case))
    return {*_AS_THEY_ARE.split(), *replaced}


def _of_time(plain: apsw.Connection, now: str, name: str, *values: Any) -> Any:
    """Every time in the warehouse is on the company's clock already, so there is no zone to change to."""
    first = _OF_TIME[name]
    arguments = [*values, now] if len(values) == first else list(values)
    for place in range(first, len(arguments) if name == "timediff" else min(first + 1, len(arguments))):
        if _word(arguments[place]) in _NOW:
            arguments[place] = now
    arguments[first + 1 :] = [value for value in arguments[first + 1 :] if _word(value) not in _OF_THE_HOST]
    return plain.execute(f"SELECT {name}({', '.join('?' * len(arguments))})", arguments).get


def _like(pattern: Any, value: Any, escape: Any = "\0") -> bool:
    if len(_text(escape)) != 1 or len(_text(pattern)) > 500:
        raise ToolError("A LIKE pattern has at most 500 characters, and its ESCAPE is one.")
    return apsw.strlike(_word(pattern), _word(value), ord(_text(escape).lower()[0])) == 0


def _trimmed(strip: Callable[[str, str], str], value: Any, characters: Any = " ") -> str:
    return strip(_text(value), _text(characters))


def _compare_without_case(one: str, other: str) -> int:
    return (one.lower() > other.lower()) - (one.lower() < other.lower())


def _text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _word(value: Any) -> str:
    """As SQLite would compare it: up to a NUL, and in any case."""
    return _text(value).partition("\0")[0].lower()
