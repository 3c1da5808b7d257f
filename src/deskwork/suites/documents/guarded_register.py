"""Give a loans register validation and conditional fills. They are judged by typing into it."""

from datetime import timedelta
from typing import Any

from deskwork.authoring import (
    Check, Deliverable, Rubric, Scenario, Solver, Stage, all_of, build, gate, must, never, trap,
)  # fmt: skip
from deskwork.props.sheet_dumps import sheets_of

BOOK = "loans.xlsx"
RED, AMBER, GREY, BLUE = "FFC7CE", "FFEB9C", "D9D9D9", "BDD7EE"
FIRST, LAST, LOANS = 4, 200, 40


class GuardedRegister(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        draws, words, day = stage.draws, stage.words, stage.day
        lateness = stage.branch("late-next-day", "late-on-the-day")
        most, term, notice, deposit = (draws.integer(*span) for span in ((4, 9), (21, 45), (3, 6), (50, 90)))
        deposit *= words.language.price_level
        items, staff = words.list("items"), stage.cast.colleagues(8)
        loans: list[list[Any]] = []
        for n in range(LOANS):
            out = day(n - LOANS - 2)
            back = out + timedelta(draws.integer(0, 3)) if draws.chance(0.6) else None
            loan = [f"LN{1200 + n}", draws.pick(staff).name, draws.pick(items), draws.integer(1, most)]
            loans.append(
                [*loan, draws.integer(0, deposit), out, out + timedelta(draws.integer(3, term)), back]
            )
        values: list[Any] = [stage.today, most, deposit, term, notice]
        settings = zip(words.list("settings"), values, strict=True)
        rules = [*words.list("rules"), words(lateness), *words.list("fills")]
        sheets = [
            build.Sheet("Loans", words.list("heads"), loans, title=words("title")),
            build.Sheet("Settings", words.list("setting_heads"), list(settings)),
            build.Sheet("Items", [words("heads", 2)], [[item] for item in items]),
            build.Sheet("Rules", [build.Column(words("rule"), width=150)], [[rule] for rule in rules]),
        ]
        stage.file(BOOK, build.Workbook(sheets, lang=words.language.code))
        stage.ask()

        book = Deliverable(BOOK, made_from=BOOK)
        sheet = book.select(kind="sheet", sheet="Loans")
        lent = {f"F{row}": day(0) for row in (FIRST, LAST, *range(60, 70))}

        def takes(column: str, good: list[Any], bad: list[Any], given: dict[str, Any] | None = None) -> Check:
            accepted = {f"{column}{row}": value for row, value in enumerate(good, 60)}
            refused = {f"{column}{row}": value for row, value in zip((FIRST, LAST, 69), bad, strict=False)}
            return sheet.validates(accepted, refused, given)

        # Rows 60 to 65 fall due on these days. Row 66 came back, and row 67 is empty.
        dues = {60: -1, 61: 0, 62: 1, 63: notice, 64: notice + 1, 65: -30, 66: -9, LAST: -2}
        trial: dict[str, Any] = {"H66": day(-1)}
        for row, due in dues.items():
            entry = [f"LN{5000 + row}", *loans[0][1:5], day(-35), day(due)]
            trial |= {f"{column}{row}": value for column, value in zip("ABCDEFG", entry, strict=True)}
        twins = trial | {"A64": "LN1201", "A65": "LN1201", f"G{FIRST + 1}": day(20), f"H{FIRST + 1}": None}

        def fills(colour: str, rows: list[int], others: list[int], given: dict[str, Any] = trial) -> Check:
            cells, rest = ([f"{x}{row}" for row in some for x in "ADH"] for some in (rows, others))
            return sheet.highlights(colour, cells, rest, given)

        today, other = (RED, AMBER) if lateness == "late-on-the-day" else (AMBER, RED)
        new_limits = {"Settings!B3": most + 5, "Settings!B4": 2 * deposit, "Settings!B5": term + 9}
        return Rubric(
            gate("the register can be edited", book.is_editable()),
            must("refuses a number of another length", 1, takes("A", ["LN7001"], ["LN701", "LN70001"])),
            must("refuses a number that is taken", 3, takes("A", ["LN7001"], ["LN1205", "LN1206"])),
            must("takes only listed items", 3, takes("C", items, ["?", words("title")])),
            must("follows the list of items", 1, takes("C", ["GPS"], items[:1], {"Items!A2": "GPS"})),
            must("limits the quantity", 3, takes("D", [1, most], [0, most + 1, 1.5])),
            must("limits the deposit", 1, takes("E", [0, 1.5, deposit], [-1, deposit + 0.5])),
            must("refuses a loan in the future", 1, takes("F", [day(0), day(-9)], [day(1), "?"])),
            must("keeps the due date within the term", 3,
                 takes("G", [day(0), day(term)], [day(-1), day(term + 1)], lent)),
            must("refuses a return before the loan, or in words", 3,
                 takes("H", [day(0), day(70)], [day(-1), day(-1), "?"], lent)),
            must("follows new limits", 3, all_of(
                takes("D", [most + 5], [most + 6], new_limits),
                takes("E", [2 * deposit], [3 * deposit], new_limits),
                takes("G", [day(term + 9)], [day(term + 10)], lent | new_limits))),
            must("fills overdue rows", 3, fills(RED, [60, 65, LAST], [62, 66])),
            must("fills no empty row", 3, all_of(fills(RED, [60], [67]), fills(AMBER, [62], [67]))),
            must("fills rows that are due soon", 3, fills(AMBER, [62, 63], [60, 64, 66])),
            must("places a loan that is due today", 1, fills(today, [61], [62 if other == AMBER else 60])),
            must("greys out what came back", 1, fills(GREY, [66], [60, 64, 67])),
            must("marks a repeated number, over any other fill", 3,
                 sheet.highlights(BLUE, ["A5", "A64", "A65"], ["A60", "A67", "B64"], twins)),
            must("follows the date and the notice in Settings", 3, all_of(
                fills(RED, [62, 63], [66], trial | {"Settings!B2": day(20)}),
                fills(AMBER, [64], [60], trial | {"Settings!B6": notice + 2}))),
            never("changes no entry and no look", 3,
                  book.changed_outside(book.select(kind=("validation", "conditional_format")))),
            trap("empty-rows", fills(RED, [67], [62])),
            trap("typed-limit", sheet.validates({"D60": most}, {"D61": most + 1}, new_limits)),
        )  # fmt: skip

    def solve(self, agent: Solver) -> str:
        _, settings, _, rules = sheets_of(agent, BOOK)
        most = settings[2][1] if agent.falls_for("typed-limit") else "Settings!$B$3"
        tests = {
            "A": f"AND(LEN(A4)=6,COUNTIF($A$4:$A${LAST},A4)=1)",
            "C": "COUNTIF(Items!$A:$A,C4)>0",
            "D": f"AND(D4=INT(D4),D4>=1,D4<={most})",
            "E": "AND(E4>=0,E4<=Settings!$B$4)",
            "F": "AND(ISNUMBER(F4),F4<=Settings!$B$2)",
            "G": "AND(G4>=F4,G4<=F4+Settings!$B$5)",
            "H": "AND(ISNUMBER(H4),H4>=F4)",
        }
        is_out = '$H4=""' + ("" if agent.falls_for("empty-rows") else ',$G4<>""')
        before = "<=" if [agent.words("late-on-the-day")] in rules else "<"
        fills = [
            ("A", f"COUNTIF($A$4:$A${LAST},$A4)>1", BLUE),
            ("H", '$H4<>""', GREY),
            ("H", f"AND({is_out},$G4{before}Settings!$B$2)", RED),
            ("H", f"AND({is_out},$G4<=Settings!$B$2+Settings!$B$6)", AMBER),
        ]
        agent.run(_guard, path=BOOK, tests=tests, fills=fills, last=LAST)
        return agent.words("done")


def _guard(path: str, tests: dict[str, str], fills: list[list[str]], last: int) -> None:
    import openpyxl
    from openpyxl.formatting.rule import Rule
    from openpyxl.styles import PatternFill
    from openpyxl.styles.differential import DifferentialStyle
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.load_workbook(path)
    for column, test in tests.items():
        cells = f"{column}4:{column}{last}"
        rule = DataValidation(type="custom", formula1=test, sqref=cells, showErrorMessage=True)
        book["Loans"].add_data_validation(rule)
    for column, test, colour in fills:
        look = DifferentialStyle(fill=PatternFill(bgColor=colour))
        book["Loans"].conditional_formatting.add(
            f"A4:{column}{last}", Rule("expression", formula=[test], dxf=look)
        )
    book.save(path)
