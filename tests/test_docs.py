import re
from pathlib import Path

import pytest

from tests import reference_pages

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "made"),
    [("running.md", "results"), ("authoring.md", "leave"), ("builders.md", "pdf"), ("training.md", "group")],
)
def test_the_python_examples_run(page, made, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8")):
        exec(code, names)
    assert names[made]


def test_the_tools_reference_pages_are_current():
    written = {path.name: path.read_text(encoding="utf-8") for path in reference_pages.FOLDER.iterdir()}
    assert written == reference_pages.pages(), "Run `make pins`."
