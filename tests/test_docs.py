import argparse
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

import deskwork
from deskwork.cli import main
from deskwork.documents.build import Sheet, Workbook
from tests import reference_pages
from tests.model_server import ModelServer, Say

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_MORE = "^serve |--ray|hermes|pawbench:|cowork:|officeval:|appworld:"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "made"),
    [
        *[
            ("running.md", "results"),
            ("authoring.md", "leave"),
            ("builders.md", "pdf"),
            ("training.md", "group"),
        ],
        *[("document-checks.md", "costs"), ("documents.md", "changes")],
    ],
)
def test_the_python_examples_run(page, made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8")):
        exec(code, names)
    assert names[made]


def commands_in(page):
    for block in re.findall(r"(?s)```sh\n(.*?)```", page.read_text(encoding="utf-8")):
        for line in re.findall(r"(?m)^deskwork (.*)", block):
            named = re.sub(r"anthropic/NAME", "anthropic/claude-sonnet-4-5", line).replace("/NAME", "/gpt-5")
            yield shlex.split(re.split(" [>&]", named.replace("SELECTOR", "smoke"))[0], comments=True)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands_in(page))], ids=lambda page: page.name
)
def test_the_commands_run(page, tmp_path, monkeypatch):
    """On two tasks, against a scripted model. Those that need more than this checkout are only parsed."""
    monkeypatch.chdir(tmp_path)
    quotes = [[task.info.scenario, 9] for task in deskwork.list_tasks("standard", sample=2)]
    Path("timings.xlsx").write_bytes(Workbook([Sheet("A", ["scenario", "quote"], quotes)]).render())
    verdict = '{"score": 0, "reason": "Nothing was done."}'
    with ModelServer(lambda seen: Say(verdict), key=None) as server:
        for provider in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{provider}_API_KEY", "sk-test")
            monkeypatch.setenv(f"{provider}_BASE_URL", server.url)
        for name, *rest in commands_in(page):
            parser = argparse.ArgumentParser(allow_abbrev=False)
            import_module(f"deskwork.cli.{name}").configure(parser)
            arguments = parser.parse_intermixed_args(rest)
            if re.search(NEEDS_MORE, " ".join([name, *rest])):
                continue
            for run in set(re.findall(r"(?<!--out )\bruns/[\w-]+", " ".join(rest))):
                if not Path(run).exists():
                    deskwork.run("standard", sample=2, models="openai/gpt-5", out=run)
            assert (
                main([name, *rest, *(["--sample", "2"] if getattr(arguments, "selectors", None) else [])])
                == 0
            )


def test_the_tools_reference_pages_are_current():
    written = {path.name: path.read_text(encoding="utf-8") for path in reference_pages.FOLDER.iterdir()}
    assert written == reference_pages.pages(), "Run `make pins`."
