from datetime import date, time
from decimal import Decimal
from pathlib import Path

import pytest

import deskwork
from deskwork.config.errors import AuthoringError
from deskwork.language.locales import LANGUAGES
from deskwork.language.names import Named
from deskwork.language.phrases import Phrasebook

LATE = """
late.en = "{who:given} owes {sum:money} and is {days:day|days} late since {day}, {at}."
late.ru = "{who:given} {who:должен|должна} {sum:money}: {days:день|дня|дней} с {day}, {at}."
late.zh = "{who}欠{sum:money}，自{day}{at}起逾期{days}天。"
"""
ANNA = {"en": ("Anna", "Shaw"), "ru": ("Анна", "Орлова"), "zh": ("雅婷", "王")}


def book(tmp_path, text):
    (tmp_path / "words.toml").write_text(text, encoding="utf-8")
    return Phrasebook(tmp_path / "words.toml")


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("en", "Anna owes £1,234.50 and is 22 days late since 3 June, 09:05."),
        ("ru", "Анна должна 1\u00a0234,50\u00a0₽: 22 дня с 3 июня, 09:05."),
        ("zh", "王雅婷欠1,234.50元，自6月3日09:05起逾期22天。"),
    ],
)
def test_a_phrase_is_filled_natively_and_read_back(tmp_path, lang, expected):
    words = book(tmp_path, LATE)(LANGUAGES[lang])
    text = words(
        "late", who=Named(*ANNA[lang], True, lang), sum=123450, days=22, day=date(2026, 6, 3), at=time(9, 5)
    )
    assert text == expected
    assert words.read("late", f"Hello\n{text}\nBye")["sum"] == LANGUAGES[lang].money(123450)
    assert words.read("late", "Hello") is None


@pytest.mark.parametrize(
    ("count", "form"), [(1, 0), (2, 1), (5, 2), (11, 2), (21, 0), (112, 2), (Decimal("1.5"), 1)]
)
def test_russian_plurals(count, form):
    assert LANGUAGES["ru"].plural_form(count) == form


@pytest.mark.parametrize(
    ("given", "family", "female", "spec", "expected"),
    [
        ("Анна", "Орлова", True, "dat", "Анне Орловой"),
        ("Ольга", "Ильина", True, "gen", "Ольги Ильиной"),
        ("Мария", "Юдина", True, "acc", "Марию Юдину"),
        ("Наталья", "Зуева", True, "given.ins", "Натальей"),
        ("Юрий", "Орлов", False, "ins", "Юрием Орловым"),
        ("Игорь", "Фомин", False, "gen", "Игоря Фомина"),
        ("Никита", "Седов", False, "dat", "Никите Седову"),
    ],
)
def test_russian_names_decline(given, family, female, spec, expected):
    assert format(Named(given, family, female, "ru"), spec) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a.en = "x"\na.ru = "x"', "needs exactly en, ru, zh"),
        ('a = { en = ["x"], ru = ["x", "y"], zh = ["x"] }', "as long a list"),
        ('a = { en = "{who}", ru = "", zh = "" }', "cannot be filled"),
        ('ab = { en = "", ru = "", zh = "" }', "no phrase 'a'. Did you mean ab"),
    ],
)
def test_a_mistake_in_a_phrasebook_is_named(tmp_path, text, message):
    with pytest.raises(AuthoringError, match=message):
        book(tmp_path, text)(LANGUAGES["en"])("a")


def test_every_apps_phrasebook_has_all_three_languages():
    paths = list(Path(deskwork.__file__).parent.glob("apps/*/words.toml"))
    assert len(paths) >= 7
    for path in paths:
        with pytest.raises(AuthoringError, match="has no phrase"):
            Phrasebook(path).entry("no such phrase")
