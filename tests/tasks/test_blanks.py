"""Reading a phrase's blanks back in a solution."""

from datetime import date
from pathlib import Path

import pytest

from deskwork.language.locales import LANGUAGES
from deskwork.language.phrases import Phrasebook
from deskwork.tasks.solver import Solver


@pytest.mark.parametrize("said", ["Anna", "Anna Reed"])
def test_a_blank_names_a_person_in_full_or_by_given_name(tmp_path: Path, said):
    path = tmp_path / "words.toml"
    path.write_text('paid = { en = "{who} paid", ru = "{who}: оплата", zh = "{who}付了" }', encoding="utf-8")
    agent = Solver(None, Phrasebook(path)(LANGUAGES["en"]), "me@home.example", date(2026, 6, 10), None, {})
    blanks = agent.must_read("paid", f"{said} paid")
    assert blanks.person("who", ["Annabel Cole", "Anna Reed"]) == "Anna Reed"
