"""The tools' reference pages in docs/tools. `make pins` writes them again."""

from pathlib import Path

from deskwork.apps import APPS
from deskwork.world import listings

FOLDER = Path(__file__).parents[1] / "docs" / "tools"


def pages():
    return {f"{app.name}.md": f"{listings.markdown([app])}\n" for app in APPS.values() if app.tools}


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
