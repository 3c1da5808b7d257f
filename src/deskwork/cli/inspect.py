from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from deskwork import documents
from deskwork.cli.printing import print_json
from deskwork.config.errors import ToolError, UsageError
from deskwork.world.base import START
from deskwork.world.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an xlsx, csv, docx, pptx, pdf or text file")
    parser.add_argument("--json", action="store_true", help="print every element with its properties")


def main(arguments: Namespace) -> int:
    path = arguments.file.resolve()
    if not path.exists():
        raise UsageError(f"There is no file {arguments.file}.")
    try:
        data = Workspace(path.parent).read(path.name)
    except ToolError as error:
        raise UsageError(str(error)) from None
    document = documents.read(data, arguments.file.name, today=START.date())
    if arguments.json:
        print_json(document.to_json())
        return 0
    kinds = Counter(element.kind for element in document.elements)
    print(f"{document.kind}: {', '.join(f'{kind} × {count}' for kind, count in kinds.items()) or 'empty'}")
    print(*(f"Problem: {problem}" for problem in document.problems), "", document.text, sep="\n")
    return 0
