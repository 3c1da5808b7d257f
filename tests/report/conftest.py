import json
import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

import deskwork
from deskwork.cli import main
from tests.analysis.imperfect import MARKUP, SCRIPTS, run_scripts
from tests.analysis.made_runs import line, write_run
from tests.documents.build.samples import samples


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Real episodes in three languages. In two, the reference also delivers a file of each kind."""
    out = tmp_path_factory.mktemp("played")
    task = "documents/expense-summary/0"
    results = deskwork.run(task, lang="all", harnesses=["reference", "careless"], out=out, sandbox="none")
    for result in (result for result in results if result.harness == "reference" and result.lang != "en"):
        folder, files = out / result.path, list(samples(result.lang).items())[:5]
        for name, builder in files:
            (folder / "workspace" / name).write_bytes(builder.render())
        outcome = json.loads((folder / "outcome.json").read_bytes())
        (folder / "outcome.json").write_text(json.dumps(outcome | {"answers": [" ".join(dict(files))]}))
    return run_scripts({"injects": SCRIPTS["injects"]}, f"{task}/en", out)


@pytest.fixture(scope="session")
def site(played, tmp_path_factory):
    """Of those episodes, and of a matrix whose every name is markup."""
    folder = tmp_path_factory.mktemp("site")
    lines = [
        line(f"{n}{MARKUP}", n < skill + gain, lang=lang, model=model, harness=harness, cost_usd=skill / 100)
        | {"labels": {MARKUP: MARKUP}, "apps": [MARKUP], "trap": MARKUP}
        for n in range(8)
        for lang in ("en", "ru")
        for model, skill in ((MARKUP, 2), ("strong", 6))
        for harness, gain in (("tools", 0), ("code", 1))
    ]
    made = write_run(folder / "made", lines)
    assert main(["report", str(played.folder), made, "--html", str(folder / "site"), "--title", MARKUP]) == 0
    return folder / "site"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("There is no chromium on PATH.")
    # Playwright itself turns off updates, sync, reporting and other background traffic.
    quiet = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def page(browser):
    """Any console error, failed load or request beyond the disk fails the test."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(15_000)
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
