from argparse import ArgumentParser, Namespace

from deskwork.cli.printing import note, print_json, print_table
from deskwork.cli.selection import add_selection, selected_tasks


def configure(parser: ArgumentParser) -> None:
    add_selection(parser, "*")
    parser.add_argument("--json", action="store_true", help="print JSON")


def main(arguments: Namespace) -> int:
    infos = [task.info for task in selected_tasks(arguments)]
    if arguments.json:
        print_json(infos)
        return 0
    rows = [
        (
            i.id,
            i.split,
            i.labels.get("complexity", "–"),
            ", ".join(i.apps),
            f"{i.minutes:g}" if i.minutes else "–",
        )
        for i in infos
    ]
    print_table(["task", "split", "level", "apps", "minutes"], rows, text_columns=4)
    note(f"\nTasks: {len(infos)}. Scenarios: {len({(info.suite, info.scenario) for info in infos})}.")
    return 0
