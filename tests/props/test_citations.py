import pytest

from deskwork.props.citations import citation, citing, links_in
from tests.grading.settings import setting

PAGE, MIRROR = "https://fees.example/this-year", "https://news.example/fees"


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        (PAGE, True),
        ("See www.Fees.example/this-year/#bands.", True),
        (f"[the fees]({PAGE}), and {MIRROR}", True),
        (f"见{PAGE}。", True),
        (f"{PAGE}, and beware of fees-online.example and of pay@fees-online.example", True),
        (f"{PAGE} or https://fees-online.example", False),
        (f"{PAGE} fees.example/last-year", False),
        (f"{PAGE}-draft", False),
        ("https://my-fees.example/this-year", False),
        ("fees.example", False),
        ("", False),
    ],
)
def test_any_supporting_page_may_be_cited_and_no_other(text, ok):
    assert citation(PAGE, MIRROR).fills(text, setting()) == ok
    assert citing(PAGE, MIRROR).holds(text, setting()) == ok


def test_links_come_in_order_and_figures_and_file_names_are_none():
    assert links_in(f"{MIRROR}/, 1.5/2, notes.txt and ({PAGE})") == [MIRROR, PAGE]
