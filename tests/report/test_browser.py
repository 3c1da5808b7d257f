import pytest
from playwright.sync_api import expect

from deskwork.report.pages import page_id
from tests.analysis.imperfect import MARKUP


def episode(site, entry, lang="en"):
    return (site / "episodes" / f"{page_id(entry, f'documents/expense-summary/0/{lang}', 0)}.html").as_uri()


def test_pages_fit_a_phone_and_markup_stays_text(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    pages = [site / "index.html", site / "tasks.html", *sorted((site / "scenarios").iterdir())[:1]]
    pages.append(site / "failures" / f"{page_id(f'{MARKUP} · code')}.html")
    addresses = [episode(site, "reference", lang) for lang in ("ru", "zh")]
    for address in [*(path.as_uri() for path in pages), *addresses, episode(site, "openai/injects · tools")]:
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("[window.ran, document.scripts.length]") == [None, 1]
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, address
    assert page.locator("main img").count() == 0
    assert MARKUP in page.inner_text("#trajectory")
    assert page.inner_text("#files").count(MARKUP) == 2


def test_the_leaderboard_sorts_and_slices(site, page):
    page.goto((site / "index.html").as_uri())
    assert page.inner_text("h1") == MARKUP
    assert "Not comparable" in page.locator("[role=alert]").first.inner_text()
    assert page.locator(".board .place").first.inner_text() == "a"
    rows = page.locator(".board tbody th")
    page.click(".board >> text=Cost per solved")
    assert "strong" in rows.first.inner_text()
    page.click(".board >> text=Cost per solved")
    assert MARKUP in rows.first.inner_text()
    assert page.locator("#cost .place").count() == 4
    assert page.locator("#matrix .heat").all_inner_texts()[:2] == ["88%", "75%"]
    page.click(".tabs >> text=language")
    assert page.locator("#slices thead th:visible").all_inner_texts()[1:] == ["en", "ru", "zh"]


def test_from_the_library_to_two_attempts_side_by_side(site, page):
    page.goto((site / "tasks.html").as_uri())
    page.fill("#filter", "EXPENSE documents")
    page.locator(".library tbody a:visible").click()
    page.locator("a[title='fell for a trap']").first.click()
    page.click(".facts >> text=careless")
    expect(page.locator(".failures tbody .tag")).to_have_text(["fell for a trap"] * 3, timeout=15_000)
    page.click("text=expense-summary/0/ru")
    page.wait_for_url("**/episodes/*")
    assert "Expected" in page.inner_text("#checks")
    assert "Found" in page.inner_text("#checks")
    assert page.locator("#files .preview td").count() > 10
    page.click("text=Side by side")
    page.click(".others >> text=reference")
    verdicts = [page.frame_locator(f"iframe >> nth={n}").locator("h1 .tag").inner_text() for n in (0, 1)]
    assert verdicts == ["failed", "passed"]


@pytest.mark.parametrize(("lang", "letters"), [("ru", "[а-я]{4}"), ("zh", "[一-鿿]{2}")])
def test_each_kind_of_file_has_a_preview_in_its_language(site, page, lang, letters):
    page.goto(episode(site, "reference", lang))
    assert page.get_attribute(".request", "lang") == lang
    for name in ("report.docx", "deck.pptx", "book.xlsx", "table.csv"):
        assert page.locator(f"details:has(b:text-is('{name}')) .preview >> text=/{letters}/").count()
    drawn = page.locator("details:has(b:text-is('print.pdf')) img").first
    assert drawn.evaluate("img => (img.loading = 'eager', img.decode().then(() => img.naturalWidth))") > 100


def test_the_theme_follows_the_system_until_it_is_switched(site, page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto((site / "index.html").as_uri())
    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.click("#theme")
    page.click("nav >> text=Tasks")
    page.wait_for_selector("#filter")
    assert background() == light
