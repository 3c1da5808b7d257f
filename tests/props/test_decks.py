"""The stock slides say what they hold, and the scripts read and edit them."""

import json
from types import SimpleNamespace

import pytest

from deskwork.authoring import Draws
from deskwork.language.locales import LANGUAGES
from deskwork.props.deck_scripts import edit_deck, print_deck
from deskwork.props.decks import StockDeck


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_stock_deck_is_read_and_edited(lang, tmp_path, capsys):
    words, user = SimpleNamespace(language=LANGUAGES[lang]), SimpleNamespace(name="Ann")
    stock, path = StockDeck(SimpleNamespace(draws=Draws("deck"), words=words, user=user)), tmp_path / "a.pptx"
    assert len({slide.title for slide in stock.slides}) == 26
    points, table = stock.drawn("list")[0], stock.drawn("table")[0]
    path.write_bytes(stock.file(stock.cover, points, table).render())
    gone, *kept = table.rows
    edit_deck(
        str(path), [[1, "delete"], [2, "follow", 3], [2, "lead", 1], [3, "drop row", gone], [3, "drop", 0]]
    )
    print_deck(str(path))
    first, second = json.loads(capsys.readouterr().out)
    assert [row[0] for row in first["rows"]] == [table.lines[0], *kept]
    assert second["points"] == [points.lines[n] for n in (1, 0, 2, 3)]
    assert str(points.figure) in second["points"][1] and str(points.figure) in second["notes"]
