import pytest
from genai_prices.data_snapshot import get_snapshot

from deskwork.models import prices
from deskwork.models.messages import Usage


def test_the_shortcut_gives_the_librarys_price_for_every_listed_model():
    listings = [(provider, model) for provider in get_snapshot().providers for model in provider.models]
    for usage in (Usage(900, 70, 300, 20, tokens_cache_written=100), Usage(600_000, 9000, 1000, 8000)):
        for listing in listings:
            expected = prices._calculated(listing, usage)
            assert prices.listed_cost(listing, usage) == pytest.approx(expected), listing[1].id
    flat = sum(map(bool, prices._FLAT_PRICES.values()))
    assert len(listings) / 2 < flat < len(listings)
