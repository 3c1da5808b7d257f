from datetime import date
from decimal import Decimal

import pytest

from deskwork.config.errors import AuthoringError
from deskwork.documents.build import Csv

ROWS = [['ООО "Заря", Тверь', date(2026, 6, 5), Decimal("1234.50"), None]]


def test_plain_by_default():
    assert Csv(["a", "b", "c", "d"], ROWS).render().decode() == (
        'a,b,c,d\r\n"ООО ""Заря"", Тверь",2026-06-05,1234.50,\r\n'
    )


def test_a_russian_bank_export():
    export = Csv(
        (),
        ROWS,
        delimiter=";",
        decimal_mark=",",
        date_format="%d.%m.%Y",
        encoding="cp1251",
        preamble=["Выписка"],
    )
    assert export.render().decode("cp1251") == 'Выписка\r\n"ООО ""Заря"", Тверь";05.06.2026;1234,50;\r\n'


def test_refuses_a_character_that_the_encoding_lacks():
    with pytest.raises(AuthoringError, match="cp1251 has no '元'"):
        Csv(["元"], [], encoding="cp1251").render()
