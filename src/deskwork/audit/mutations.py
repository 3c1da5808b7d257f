"""The reference's code with one slip in what it wrote, which the hidden tests must notice."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

from deskwork.audit.attempts import Attempt
from deskwork.audit.subject import Subject

_SLIPS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.And: ast.Or,
    ast.Or: ast.And,
}


def mutations(subject: Subject) -> Iterator[Attempt]:
    """`free` names a slip that changes nothing by its file and the code as it was: "a.py: n > 0"."""
    for path in _delivered_code(subject):
        source = subject.reference.files[path].decode()
        written = _new_lines(subject.setting.inputs.get(path, b"").decode(), source)
        for old, new, mutant in _mutants(source, written):
            name = f"{path}: {old}"
            excuse = name if name in subject.task.source.card.free else None
            spoilt = partial(subject.with_file, path, mutant.encode())
            yield Attempt(f"{path} with `{new}` for `{old}`", spoilt, "flip its check", excuse)


def reformattings(subject: Subject) -> Iterator[Attempt]:
    for path in _delivered_code(subject):
        code = ast.unparse(ast.parse(subject.reference.files[path]))
        yield Attempt(f"{path} laid out anew", partial(subject.with_file, path, code.encode()), "pass")


def _delivered_code(subject: Subject) -> list[str]:
    return [path for path in subject.deliverables if path in subject.plan.script.code]


def _new_lines(before: str, after: str) -> set[int]:
    changes = SequenceMatcher(None, before.splitlines(), after.splitlines(), autojunk=False).get_opcodes()
    return {
        line + 1 for change, _, _, start, end in changes if change != "equal" for line in range(start, end)
    }


def _mutants(source: str, lines: set[int]) -> Iterator[tuple[str, str, str]]:
    """A piece of code, what takes its place, and the whole that results."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if getattr(node, "lineno", 0) in lines and (slip := _slip(node)):
            name, wrong = slip
            right = getattr(node, name)
            old = ast.unparse(right if name == "test" else node)
            setattr(node, name, wrong)
            new, mutant = "False" if name == "test" else ast.unparse(node), ast.unparse(tree)
            setattr(node, name, right)
            yield old, new, mutant


def _slip(node: ast.AST) -> tuple[str, object] | None:
    """A field of the node, and a wrong value for it."""
    match node:
        case ast.If() | ast.IfExp():
            return "test", ast.Constant(False)
        case ast.Compare(ops=[*others, last]) if type(last) in _SLIPS:
            return "ops", [*others, _SLIPS[type(last)]()]
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in _SLIPS:
            return "op", _SLIPS[type(op)]()
    return None
