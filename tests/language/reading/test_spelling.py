"""Whatever is spelt in an accepted way is read back, alone and in a sentence, as itself and nothing else."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from deskwork.language.codes import LANGS
from deskwork.language.reading import (
    as_date,
    as_number,
    dates_in,
    numbers_in,
    spell_date,
    spell_number,
    times_in,
)

TODAY = date(2026, 6, 10)
SENTENCES = {
    "en": ["It is {}.", "For INV-2041: **{}**, as agreed", "| Anna | {} |", "- Anna - {} (final)"],
    "ru": ["Получается {}.", "По счёту № 17: **{}**, как договорились", "Анна — {} (итог)"],
    "zh": ["结果是{}。", "订单INV-2041：**{}**，请确认", "张三 {}（已核对）"],
}


@pytest.mark.parametrize("lang", LANGS)
def test_numbers(lang):
    random = Random(1)
    for _ in range(150):
        digits = random.randrange(10 ** random.randint(1, 7)) * random.choice([1, 1, -1])
        value = Decimal(digits).scaleb(random.randint(-3, 3))
        others = [value + 1, value + Decimal("0.01"), value * 10 + 1, -value or 1]
        for written in spell_number(value, lang):
            assert as_number(written, lang).equals(value), written
            for sentence in SENTENCES[lang]:
                (found,) = numbers_in(sentence.format(written), lang)
                assert (found.text, found.value) == (written, value)
                assert not any(found.equals(other) for other in others), written


@pytest.mark.parametrize("lang", LANGS)
def test_dates(lang):
    random = Random(2)
    for _ in range(80):
        day = TODAY + timedelta(random.randint(-4000, 4000))
        for written in spell_date(day, lang):
            assert as_date(written, lang, TODAY).equals(day), written
            for sentence in SENTENCES[lang]:
                text = sentence.format(written)
                (found,) = dates_in(text, lang, TODAY)
                assert (found.text, found.value) == (written, day)
                assert not found.equals(day + timedelta(1))
                assert numbers_in(text, lang) == times_in(text, lang) == []


def test_the_usual_spelling_comes_first():
    assert [spell_number(Decimal("1234.5"), lang)[0] for lang in LANGS] == ["1,234.5", "1 234,5", "1234.5"]
    assert [spell_date(TODAY, lang)[0] for lang in LANGS] == ["10 June 2026", "10.06.2026", "2026年6月10日"]


@pytest.mark.parametrize("lang", LANGS)
def test_any_jumble_is_read_in_order_without_an_error(lang):
    pieces = [
        *"0123456789,.-–:/ *%£(万千十两点半月日年零分元",
        "15",
        "00",
        " June ",
        "pm",
        " тыс. ",
        " to ",
        "one ",
    ]
    random = Random(3)
    for _ in range(2000):
        text = "".join(random.choices(pieces, k=random.randint(1, 14)))
        for found in (numbers_in(text, lang), dates_in(text, lang, TODAY), times_in(text, lang)):
            edges = [edge for mention in found for edge in (mention.start, mention.end)]
            assert edges == sorted(edges), text
