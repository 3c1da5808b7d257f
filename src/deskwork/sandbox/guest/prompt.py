"""Runs Python as a notebook does."""

import ast
import linecache
import sys
import traceback
from typing import Any

CELL = "<cell "


class Prompt:
    def __init__(self, variables: dict[str, Any], workspace: str) -> None:
        self._variables = variables
        self._own_code = (CELL, f"{workspace}/")
        self._cells = 0

    def run(self, source: str) -> None:
        self._cells += 1
        name = f"{CELL}{self._cells}>"
        linecache.cache[name] = (len(source), None, [f"{line}\n" for line in source.split("\n")], name)
        module = ast.parse(source, name)
        last = module.body[-1] if module.body else None
        if not isinstance(last, ast.Expr):
            exec(compile(module, name, "exec"), self._variables)
            return
        module.body.pop()
        # Both are compiled first, so that a syntax error runs nothing.
        statements, expression = (
            compile(module, name, "exec"),
            compile(ast.Expression(last.value), name, "eval"),
        )
        exec(statements, self._variables)
        if (value := eval(expression, self._variables)) is not None:
            print(repr(value))

    def print_error(self, error: BaseException) -> None:
        """Prints a traceback through the agent's own code only."""
        report = traceback.TracebackException.from_exception(error)
        pending = [report]
        while pending:
            part = pending.pop()
            part.stack[:] = [frame for frame in part.stack if frame.filename.startswith(self._own_code)]
            pending += filter(None, (part.__cause__, part.__context__, *(part.exceptions or ())))
        sys.stderr.writelines(report.format())
