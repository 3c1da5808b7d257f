"""How Excel's functions treat arrays."""

from typing import NamedTuple

from deskwork.documents.addresses import Area


class Piece(NamedTuple):
    """Part of a formula, rewritten for the engine."""

    text: str
    #: It may hold several values.
    array: bool = False
    reference: bool = False
    #: The cells that it is, when they are written out.
    area: Area | None = None
    #: Of a call to INDEX: the same as a reference, since the engine's INDEX gives only a value.
    located: str | None = None


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


#: These work value by value, and the engine spreads them over arrays itself.
SPREAD_BY_ENGINE = _names("IF IFERROR IFNA ABS LEN LEFT MONTH YEAR TEXT TRIM UPPER")
_VALUE_BY_VALUE = _names(
    """
    CEILING CEILING.MATH CHAR CLEAN CODE CONCATENATE DATE DATEDIF DATEVALUE DAY DAYS EDATE EOMONTH EXACT
    EXP FIND FLOOR FLOOR.MATH HOUR IFS INT ISBLANK ISERR ISERROR ISEVEN ISLOGICAL ISNA ISNONTEXT
    ISNUMBER ISODD ISOWEEKNUM ISTEXT LN LOG LOWER MID MINUTE MOD MROUND NOT NUMBERVALUE POWER PROPER
    QUOTIENT REPLACE REPT RIGHT ROUND ROUNDDOWN ROUNDUP SEARCH SECOND SIGN SQRT SUBSTITUTE SWITCH
    TEXTAFTER TEXTBEFORE TIME TIMEVALUE TRUNC VALUE WEEKDAY WEEKNUM YEARFRAC
    """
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
    """
    ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FREQUENCY HSTACK MAKEARRAY MAP
    MMULT RANDARRAY SCAN SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE UNIQUE VSTACK
    WRAPCOLS WRAPROWS
    """
)
#: For these the full size of a range matters, so a whole column is not cut to the rows in use.
MEASURE_RANGES = _names("ROWS COLUMNS COUNTBLANK OFFSET INDEX")
TAKE_REFERENCES = _names("ROW COLUMN OFFSET")
RANDOM = _names("RAND RANDBETWEEN RANDARRAY")


def is_block(piece: Piece) -> bool:
    return piece.area is not None and piece.area.height > 1 and piece.area.width > 1


def returns_array(name: str, arguments: list[Piece]) -> bool:
    rest = [argument.text for argument in arguments[1:]]
    if name == "INDEX":
        return "0" in rest or "" in rest
    if name == "OFFSET":
        return not set(rest[2:]) <= {"1", ""} or (arguments[0].array and len(rest) < 4)
    if name == "INDIRECT":
        return ":" in arguments[0].text and not arguments[0].reference
    if name == "XLOOKUP":
        return len(arguments) > 2 and is_block(arguments[2])
    if name in ("ROW", "COLUMN", "CHOOSE"):
        return any(argument.array for argument in arguments)
    return name in RETURN_ARRAYS
