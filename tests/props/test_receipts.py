from datetime import date

import pytest

from deskwork.language.locales import LANGUAGES
from deskwork.props.receipts import Receipt


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_two_photos_of_a_receipt_read_back_as_it_was(language):
    receipt = Receipt("Shop 24", date(2026, 5, 3), 512, {"Fuel 95": 123_456, "Wash": 800})
    photos = receipt.photo(language) | receipt.photo(language, shot=1)
    read = [Receipt.read(scan.legible, language, date(2026, 6, 10)) for scan in photos.values()]
    assert read == [receipt, receipt]
    assert all(scan.legible.endswith(language.money(124_256)) for scan in photos.values())
