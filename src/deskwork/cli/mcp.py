import asyncio
from argparse import ArgumentParser, Namespace

from deskwork.server.bridge import bridge


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("url", metavar="MCP_URL", help="the `mcp_url` that `deskwork serve` gave an episode")


def main(arguments: Namespace) -> int:
    asyncio.run(bridge(arguments.url))
    return 0
