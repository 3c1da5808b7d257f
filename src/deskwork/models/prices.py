"""What a request costs: at the user's prices, or at those bundled with genai-prices."""

from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from deskwork.config.model_entry import Prices
from deskwork.models.messages import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

Listing = tuple["Provider", "ModelInfo"]


def stated_cost(prices: Prices, usage: Usage) -> float:
    cache_read = prices.input if prices.cache_read is None else prices.cache_read
    cache_write = prices.input if prices.cache_write is None else prices.cache_write
    return (
        (usage.tokens_in - usage.tokens_cached - usage.tokens_cache_written) * prices.input
        + usage.tokens_cached * cache_read
        + usage.tokens_cache_written * cache_write
        + usage.tokens_out * prices.output
    ) / 1e6


@lru_cache(maxsize=256)
def find_listing(model: str, endpoint: str, price_list: str) -> Listing | None:
    """The endpoint is tried first, because `openai/` also names other companies' compatible servers."""
    from genai_prices.data_snapshot import get_snapshot

    for provider_id, url in ((None, endpoint), (price_list, None)):
        with suppress(LookupError):
            listing = get_snapshot().find_provider_model(model.lower(), None, provider_id, url)
            # Some models are listed with no token prices, and a cost of 0 would defeat a budget.
            if model.endswith(":free") or listed_cost(listing, Usage(1, 1)):
                return listing
    return None


def listed_cost(listing: Listing, usage: Usage) -> float:
    import genai_prices

    provider, model = listing
    tokens = genai_prices.Usage(
        input_tokens=usage.tokens_in,
        cache_read_tokens=usage.tokens_cached,
        cache_write_tokens=usage.tokens_cache_written,
        output_tokens=usage.tokens_out,
        output_reasoning_tokens=usage.tokens_reasoning,
    )
    return float(model.calc_price(tokens, provider).total_price)
