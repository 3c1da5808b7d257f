from argparse import ArgumentParser, Namespace

from deskwork.apps import APPS, find_app
from deskwork.cli.printing import print_json
from deskwork.world import listings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("apps", nargs="*", metavar="APP", help="(default: all)")
    parser.add_argument("--format", choices=["markdown", "openai", "mcp", "openapi"], default="markdown")


def main(arguments: Namespace) -> int:
    names = dict.fromkeys(arguments.apps) or [app.name for app in APPS.values() if app.tools]
    apps = [find_app(name) for name in names]
    if arguments.format == "markdown":
        print(listings.markdown(apps))
    else:
        as_json = {"openai": listings.openai, "mcp": listings.mcp, "openapi": listings.openapi}
        print_json(as_json[arguments.format]([tool for app in apps for tool in app.tools]))
    return 0
