"""A sheet's validations and conditional formats, by what they do rather than how they are written."""

from collections.abc import Iterator, Mapping, Sequence

from deskwork.documents import Area, Element, Unreadable, Value
from deskwork.documents.addresses import address, quote_sheet
from deskwork.documents.comparison.tolerance import same
from deskwork.documents.formulas.request import FormulaText
from deskwork.documents.formulas.syntax import moved
from deskwork.grading.check import Check, quoted
from deskwork.grading.office.query import Query
from deskwork.grading.work import Work

Entries = Mapping[str, Value]
"""Values by address, such as `{"B2": 5}`. An address may name another sheet."""

_SPARE_COLUMN = 200
_COMPARISONS = {
    "between": "AND({0}>={1},{0}<={2})",
    "notBetween": "OR({0}<{1},{0}>{2})",
    "equal": "{0}={1}",
    "notEqual": "{0}<>{1}",
    "greaterThan": "{0}>{1}",
    "greaterThanOrEqual": "{0}>={1}",
    "lessThan": "{0}<{1}",
    "lessThanOrEqual": "{0}<={1}",
}


def validates(query: Query, accepted: Entries, refused: Entries, given: Entries) -> Check:
    entries = {**accepted, **refused}

    def faults(work: Work) -> Iterator[str]:
        for sheet in query.found(work)[1]:
            rules = [
                pair for pair in _rules_over(sheet, "validation", [*entries]) if "enforced" in pair[1].props
            ]
            met = _met(work, query.path, sheet, rules, {**given, **entries})
            stopped = {cell for cell, rule in rules if (cell, rule) not in met}
            for cell, value in entries.items():
                if (cell in stopped) != (cell in refused):
                    yield f"{cell} {'refuses' if cell in stopped else 'accepts'} {quoted(value)}"

    claim = f"accepting {_listed(accepted)} and refusing {_listed(refused)}"
    return query.check(claim + f", given {_listed(given)}" * bool(given), faults)


def highlights(query: Query, fill: str, cells: Sequence[str], others: Sequence[str], given: Entries) -> Check:
    def faults(work: Work) -> Iterator[str]:
        for sheet in query.found(work)[1]:
            over = _rules_over(sheet, "conditional_format", [*cells, *others])
            rules = [pair for pair in over if pair[1].props.keys() & {"fill", "stop_if_true"}]
            met = _met(work, query.path, sheet, rules, given)
            fills = {cell: rule.props.get("fill") for cell, rule in reversed(met)}  # The first rule wins.
            for cell in (*cells, *others):
                if same("fill", fill, fills.get(cell)) != (cell in cells):
                    yield f"{cell} gets {fills.get(cell) or 'no fill'}"

    claim = f"a conditional fill of {fill} in {', '.join(cells)} and not in {', '.join(others)}"
    return query.check(claim + f", given {_listed(given)}" * bool(given), faults)


def _listed(entries: Entries) -> str:
    return ", ".join(f"{value} in {cell}" for cell, value in entries.items())


def _areas(rule: Element) -> list[Area]:
    return [Area.parse(text) for text in rule.props.get("range", "").split()]


def _rules_over(sheet: Element, kind: str, cells: Sequence[str]) -> list[tuple[str, Element]]:
    rules = [(rule, _areas(rule)) for rule in sheet.children if rule.kind == kind]
    places = {cell: Area.parse(cell)[:2] for cell in cells}
    return [(c, rule) for c in cells for rule, areas in rules if any(a.holds(*places[c]) for a in areas)]


def _met(
    work: Work, path: str, sheet: Element, rules: list[tuple[str, Element]], entries: Entries
) -> list[tuple[str, Element]]:
    """Each rule is worked out in a spare cell of its own cell's row, all in one recalculation."""
    if sheet.kind != "sheet":
        raise Unreadable("only a sheet has such rules")
    name = sheet.props["name"]
    spare = [address(Area.parse(cell).top, _SPARE_COLUMN + n) for n, (cell, _) in enumerate(rules)]
    tests = {
        place: FormulaText(f"=IF({_condition(rule, cell, entries.get(cell))},1,0)")
        for place, (cell, rule) in zip(spare, rules, strict=True)
    }
    changed = {c if "!" in c else f"{quote_sheet(name)}!{c}": v for c, v in {**entries, **tests}.items()}
    grid = next(grid for grid in work.document(path, changed=changed).grids if grid.name == name)
    results = (grid.cell(place) for place in spare)
    return [pair for pair, result in zip(rules, results, strict=True) if result and result.value == 1]


def _condition(rule: Element, cell: str, value: Value) -> str:
    areas, (row, column) = _areas(rule), Area.parse(cell)[:2]
    down, right = row - min(area.top for area in areas), column - min(area.left for area in areas)
    terms = [f"({moved(text.removeprefix('='), down, right)})" for text in rule.props.get("formulas", ())]
    terms += ["0", "0"]  # For what a faulty rule leaves out.
    compare = _COMPARISONS.get(rule.props.get("operator", ""), "FALSE").format
    match rule.props.get("type"):
        case "none":
            return "TRUE"
        case "list" if terms[0].startswith('("'):
            return str(str(value) in map(str.strip, terms[0][2:-2].split(","))).upper()
        case "list":
            return f"ISNUMBER(MATCH({cell},{terms[0][1:-1]},0))"
        case "whole":
            return f"AND(ISNUMBER({cell}),{cell}=INT({cell}),{compare(cell, *terms)})"
        case "decimal" | "date" | "time":
            return f"AND(ISNUMBER({cell}),{compare(cell, *terms)})"
        case "textLength":
            return compare(f"LEN({cell})", *terms)
        case "cellIs":
            return compare(cell, *terms)
        case "duplicateValues":
            return f'AND({cell}<>"",{"+".join(f"COUNTIF({area},{cell})" for area in areas)}>1)'
    return terms[0]
