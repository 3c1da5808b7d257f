from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import asdict

from deskwork.audit.batch import audit_tasks
from deskwork.audit.trial import DEFAULT_SAMPLE, ROWS, TaskAudit
from deskwork.cli.printing import note, print_json, print_table
from deskwork.cli.selection import add_selection, selected_tasks
from deskwork.config.errors import UsageError
from deskwork.tasks.seeded import SeededTask

MAX_FAULTS_SHOWN = 40


def configure(parser: ArgumentParser) -> None:
    add_selection(parser, "*")
    parser.add_argument("--full", action="store_true", help=f"make every attempt, not {DEFAULT_SAMPLE} a row")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> int:
    selected = selected_tasks(arguments)
    tasks = [task for task in selected if isinstance(task, SeededTask)]
    if len(tasks) < len(selected):
        raise UsageError("The audit needs each task's own solution, and another benchmark's tasks have none.")
    audits = audit_tasks(tasks, None if arguments.full else DEFAULT_SAMPLE, _tell)
    faults = [{"task": audit.task, **asdict(fault)} for audit in audits for fault in audit.faults]
    rows = [
        {
            "row": row,
            "made": sum(audit.made[row] for audit in audits),
            "possible": sum(audit.possible[row] for audit in audits),
            "exempt": sum(audit.exempt[row] for audit in audits),
            "faults": sum(fault["row"] == row for fault in faults),
        }
        for row in ROWS
    ]
    exemptions: Counter[str] = Counter()
    for audit in audits:
        scenario = audit.task.rsplit("/", 2)[0]
        exemptions.update({f"{scenario}: {name}": count for name, count in audit.exemptions.items()})
    if arguments.json:
        print_json({"tasks": len(audits), "rows": rows, "exemptions": exemptions, "faults": faults})
    else:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
        _print_list("Exempt", [f"{name} ({count})" for name, count in exemptions.items()])
        _print_list(
            "Faults", ["{task} [{row}] {attempt}: {problem}".format(**f) for f in faults[:MAX_FAULTS_SHOWN]]
        )
        rest = " See them all with --json." if faults[MAX_FAULTS_SHOWN:] else ""
        print(f"\nTasks: {len(audits)}. Faults: {len(faults)}.{rest}")
    return 1 if faults else 0


def _tell(audit: TaskAudit) -> None:
    note(f"{audit.task}: {audit.made.total()} attempts, {len(audit.faults)} faults")


def _print_list(title: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{title}:", *lines, sep="\n  ")
