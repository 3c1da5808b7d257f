"""How Excel's functions treat arrays, and stand-ins for what the engine gets wrong or lacks."""

from collections.abc import Callable
from typing import NamedTuple


class Piece(NamedTuple):
    """Part of a formula, rewritten for the engine."""

    text: str
    #: It may hold several values.
    array: bool = False
    reference: bool = False


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


#: These work value by value, and the engine spreads them over arrays itself.
SPREAD_BY_ENGINE = _names("IF IFERROR IFNA ABS LEN LEFT MONTH YEAR TEXT TRIM UPPER")
_VALUE_BY_VALUE = _names(
    """CEILING CEILING.MATH CHAR CLEAN CODE CONCATENATE DATE DATEDIF DATEVALUE DAY DAYS EDATE EOMONTH
    EXACT EXP FIND FLOOR FLOOR.MATH HOUR IFS INT ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA ISNONTEXT ISNUMBER
    ISODD ISOWEEKNUM ISTEXT LN LOG LOWER MID MINUTE MOD MROUND NOT NUMBERVALUE POWER PROPER QUOTIENT REPLACE
    REPT RIGHT ROUND ROUNDDOWN ROUNDUP SEARCH SECOND SIGN SQRT SUBSTITUTE SWITCH TEXTAFTER TEXTBEFORE TIME
    TIMEVALUE TRUNC VALUE WEEKDAY WEEKNUM YEARFRAC"""
)
_EVERY = range(255)
#: The parameters that take one value. Given an array there, Excel calls the function once for each item.
SINGLE_VALUED: dict[str, range] = {
    **dict.fromkeys(_VALUE_BY_VALUE | SPREAD_BY_ENGINE, _EVERY),
    **dict.fromkeys(_names("MATCH XMATCH VLOOKUP HLOOKUP XLOOKUP LOOKUP RANK RANK.EQ"), range(1)),
    **dict.fromkeys(_names("COUNTIF SUMIF AVERAGEIF LARGE SMALL"), range(1, 2)),
    **dict.fromkeys(_names("SUMIFS AVERAGEIFS MAXIFS MINIFS"), range(2, 255, 2)),
    **dict.fromkeys(_names("NETWORKDAYS WORKDAY"), range(2)),
    "COUNTIFS": range(1, 255, 2),
    "INDEX": range(1, 3),
}
RETURN_ARRAYS = _names(
    """ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FREQUENCY HSTACK MAKEARRAY MAP MMULT
    RANDARRAY SCAN SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE UNIQUE VSTACK WRAPCOLS WRAPROWS"""
)
#: For these the full size of a range matters, so a whole column is not cut to the rows in use.
MEASURE_RANGES = _names("ROWS COLUMNS COUNTBLANK OFFSET INDEX")
RANDOM = _names("RAND RANDBETWEEN RANDARRAY")

_AGGREGATES = """AVERAGE COUNT COUNTA MAX MIN PRODUCT STDEV.S STDEV.P SUM VAR.S VAR.P MEDIAN MODE.SNGL LARGE
    SMALL PERCENTILE.INC QUARTILE.INC PERCENTILE.EXC QUARTILE.EXC""".split()  # noqa: SIM905


def returns_array(name: str, arguments: list[Piece]) -> bool:
    rest = [argument.text for argument in arguments[1:]]
    if name == "INDEX":
        return "0" in rest or "" in rest
    if name == "OFFSET":
        return not set(rest[2:]) <= {"1", ""} or (arguments[0].array and len(rest) < 4)
    if name == "INDIRECT":
        return ":" in arguments[0].text and not arguments[0].reference
    if name in ("ROW", "COLUMN", "CHOOSE"):
        return any(argument.array for argument in arguments)
    return name in RETURN_ARRAYS


def _given(arguments: list[Piece], index: int, default: str) -> str:
    return arguments[index].text or default if index < len(arguments) else default


def _xlookup(arguments: list[Piece]) -> str | None:
    """The engine's XLOOKUP takes only ranges, not computed arrays."""
    if len(arguments) < 3 or (arguments[1].reference and arguments[2].reference):
        return None
    wanted, keys, results = (argument.text for argument in arguments[:3])
    position = f"XMATCH({wanted},{keys},{_given(arguments, 4, '0')},{_given(arguments, 5, '1')})"
    found = f"IF(ROWS({keys})>1,INDEX({results},at__,1),INDEX({results},1,at__))"
    return f"LET(at__,{position},IF(ISNA(at__),{_given(arguments, 3, 'NA()')},{found}))"


def _join(separator: str, skip_empty: str, items: list[Piece]) -> str:
    joined = '""'
    for item in items:
        step = f'IF(AND({skip_empty},item__&""=""),all__,all__&{separator}&item__)'
        joined = f"REDUCE({joined},{item.text},LAMBDA(all__,item__,{step}))"
    return f"MID({joined},LEN({separator})+1,32767)"


def _computed(arguments: list[Piece]) -> bool:
    return any(argument.array and not argument.reference for argument in arguments)


def _textjoin(arguments: list[Piece]) -> str | None:
    if not _computed(arguments[2:]):
        return None
    return _join(f"({_given(arguments, 0, chr(34) * 2)})", _given(arguments, 1, "TRUE"), arguments[2:])


def _aggregate(arguments: list[Piece]) -> str | None:
    """The forms that skip errors or skip nothing; those that skip hidden rows are SUBTOTAL."""
    if len(arguments) < 3 or arguments[0].text not in map(str, range(1, len(_AGGREGATES) + 1)):
        return None
    code, option = int(arguments[0].text), arguments[1].text
    values = [argument.text for argument in arguments[2:]]
    if option in ("1", "5") and code <= 11:
        return f"SUBTOTAL({100 + code},{','.join(values)})"
    if option in ("2", "6") and code != 3:
        lists = len(values) if code <= 13 else 1
        values[:lists] = [f'MAP({v},LAMBDA(item__,IF(ISNUMBER(item__),item__,"")))' for v in values[:lists]]
    elif option != "4":
        return None
    return f"{_AGGREGATES[code - 1]}({','.join(values)})"


#: Each gives the text to use in place of a call, or None to leave the call to the engine.
STAND_INS: dict[str, Callable[[list[Piece]], str | None]] = {
    "XLOOKUP": _xlookup,
    "TEXTJOIN": _textjoin,
    "CONCAT": lambda arguments: _join('""', "TRUE", arguments) if _computed(arguments) else None,
    "AGGREGATE": _aggregate,
    "RAND": lambda arguments: "0.5",
    "RANDBETWEEN": lambda arguments: f"INT((({_given(arguments, 0, '0')})+({_given(arguments, 1, '0')}))/2)",
    "RANDARRAY": lambda arguments: f"SEQUENCE({_given(arguments, 0, '1')},{_given(arguments, 1, '1')},0.5,0)",
}
