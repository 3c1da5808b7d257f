"""Other ways to write the calls that the engine gets wrong or lacks."""

import re
from collections.abc import Callable

from deskwork.documents.formulas.functions import Piece, is_block

_AGGREGATES = (
    *("AVERAGE", "COUNT", "COUNTA", "MAX", "MIN", "PRODUCT", "STDEV.S", "STDEV.P", "SUM", "VAR.S", "VAR.P"),
    *("MEDIAN", "MODE.SNGL", "LARGE", "SMALL", "PERCENTILE.INC", "QUARTILE.INC", "PERCENTILE.EXC"),
)
_BARE_LITERALS = re.compile(r'""[^"]*""|\[[^\]]*\]|\\.|([^\x00-\x7f]+)')
_RUSSIAN_DATE_CODES = str.maketrans("ДМГдмг", "dmydmy")


def located(arguments: list[Piece]) -> str:
    """A call to INDEX as one to OFFSET."""
    cells, first = arguments[0].text, _given(arguments, 1, "1")
    if len(arguments) > 2:
        return f"OFFSET({cells},({first})-1,({_given(arguments, 2, '1')})-1,1,1)"
    return f"OFFSET({cells},(ROWS({cells})>1)*(({first})-1),(ROWS({cells})=1)*(({first})-1),1,1)"


def _given(arguments: list[Piece], index: int, default: str) -> str:
    return arguments[index].text or default if index < len(arguments) else default


def _computed(arguments: list[Piece]) -> bool:
    return any(argument.array and not argument.reference for argument in arguments)


def _xlookup(arguments: list[Piece]) -> str | None:
    """The engine's XLOOKUP takes only ranges of one row or column."""
    if len(arguments) < 3 or (
        arguments[1].reference and arguments[2].reference and not is_block(arguments[2])
    ):
        return None
    wanted, keys, results = (argument.text for argument in arguments[:3])
    position = f"XMATCH({wanted},{keys},{_given(arguments, 4, '0')},{_given(arguments, 5, '1')})"
    across = 0 if is_block(arguments[2]) else 1
    found = f"IF(ROWS({keys})>1,INDEX({results},at__,{across}),INDEX({results},{across},at__))"
    return f"LET(at__,{position},IF(ISNA(at__),{_given(arguments, 3, 'NA()')},{found}))"


def _fold(start: str, step: str, items: list[Piece]) -> str:
    for item in items:
        start = f"REDUCE({start},{item.text},LAMBDA(all__,item__,{step}))"
    return start


def _join(separator: str, skip_empty: str, items: list[Piece]) -> str:
    joined = _fold('""', f'IF(AND({skip_empty},item__&""=""),all__,all__&{separator}&item__)', items)
    return f"MID({joined},LEN({separator})+1,32767)"


def _textjoin(arguments: list[Piece]) -> str | None:
    separator = _given(arguments, 0, '""')
    return (
        _join(f"({separator})", _given(arguments, 1, "TRUE"), arguments[2:])
        if _computed(arguments[2:])
        else None
    )


def _count(arguments: list[Piece]) -> str | None:
    return _fold("0", "all__+IF(ISNUMBER(item__),1,0)", arguments) if _computed(arguments) else None


def _product(arguments: list[Piece]) -> str | None:
    step = "IF(ISERROR(item__),item__,all__*IF(ISNUMBER(item__),item__,1))"
    return _fold("1", step, arguments) if _computed(arguments) else None


def _npv(arguments: list[Piece]) -> str | None:
    if not _computed(arguments[1:]):
        return None
    flows = ",".join(f"TOCOL({argument.text})" for argument in arguments[1:])
    return f"LET(all__,VSTACK({flows}),SUM(all__/(1+({arguments[0].text}))^SEQUENCE(ROWS(all__))))"


def _aggregate(arguments: list[Piece]) -> str | None:
    """Skipping errors, hidden rows or nothing, but not both."""
    if len(arguments) < 3 or arguments[0].text not in map(str, range(1, len(_AGGREGATES) + 1)):
        return None
    code, option = int(arguments[0].text), arguments[1].text
    name, values = _AGGREGATES[code - 1], [argument.text for argument in arguments[2:]]
    if option in ("1", "5") and code <= 11:
        return f"SUBTOTAL({100 + code},{','.join(values)})"
    if option in ("2", "6") and name not in ("COUNT", "COUNTA", "PRODUCT"):
        lists = len(values) if code <= 13 else 1
        values[:lists] = [f'MAP({v},LAMBDA(item__,IF(ISNUMBER(item__),item__,"")))' for v in values[:lists]]
    elif option != "4":
        return None
    return f"{name}({','.join(values)})"


def _resized(name: str, arguments: list[Piece]) -> str | None:
    """Excel gives the range to be summed the size of the range that is tested."""
    if len(arguments) != 3 or not (tested := arguments[0].area) or not (summed := arguments[2].area):
        return None
    if (tested.height, tested.width) == (summed.height, summed.width):
        return None
    cells = f"OFFSET({arguments[2].text},0,0,{tested.height},{tested.width})"
    return f"{name}({arguments[0].text},{arguments[1].text},{cells})"


def _choose(arguments: list[Piece]) -> str | None:
    """The way to put columns side by side from before there was HSTACK."""
    every = ",".join(map(str, range(1, len(arguments))))
    return (
        f"HSTACK({','.join(a.text for a in arguments[1:])})" if arguments[0].text == f"{{{every}}}" else None
    )


def _text(arguments: list[Piece]) -> str | None:
    """The engine wants characters such as 年 and ₽ in quotes, and date codes in English."""
    code = _given(arguments, 1, "")
    if code.isascii() or not re.fullmatch(r'"(?:[^"]|"")*"', code):
        return None
    if re.fullmatch(r'"[ДМГдмг ./-]+"', code):
        code = code.translate(_RUSSIAN_DATE_CODES)
    quoted = _BARE_LITERALS.sub(lambda match: f'""{match[1]}""' if match[1] else match[0], code[1:-1])
    return f'TEXT({arguments[0].text},"{quoted}")'


#: Each gives the text to use in place of a call, or None to leave the call to the engine.
STAND_INS: dict[str, Callable[[list[Piece]], str | None]] = {
    "AGGREGATE": _aggregate,
    "ANCHORARRAY": lambda arguments: f"{arguments[0].text}#",
    "AVERAGEIF": lambda arguments: _resized("AVERAGEIF", arguments),
    "CHOOSE": _choose,
    "CONCAT": lambda arguments: _join('""', "TRUE", arguments) if _computed(arguments) else None,
    "COUNT": _count,
    "NPV": _npv,
    "PRODUCT": _product,
    "RAND": lambda arguments: "0.5",
    "RANDARRAY": lambda arguments: f"SEQUENCE({_given(arguments, 0, '1')},{_given(arguments, 1, '1')},0.5,0)",
    "RANDBETWEEN": lambda arguments: f"INT((({_given(arguments, 0, '0')})+({_given(arguments, 1, '0')}))/2)",
    "SINGLE": lambda arguments: f"@{arguments[0].text}",
    "SUMIF": lambda arguments: _resized("SUMIF", arguments),
    "TEXT": _text,
    "TEXTJOIN": _textjoin,
    "XLOOKUP": _xlookup,
}
