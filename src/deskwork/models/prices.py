"""What a request costs: at the user's prices, or at those bundled with genai-prices."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from deskwork.config.model_entry import Prices
from deskwork.models.messages import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

Listing = tuple["Provider", "ModelInfo"]

_FLAT_PRICES: dict[tuple[str, str], Prices | None] = {}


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
    """The library takes a fifth of a step's CPU, so a flat price is asked of it only once."""
    provider, model = listing
    key = provider.id, model.id
    if key not in _FLAT_PRICES:
        _FLAT_PRICES[key] = _flat_prices(listing)
    flat = _FLAT_PRICES[key]
    return stated_cost(flat, usage) if flat else _calculated(listing, usage)


def _flat_prices(listing: Listing) -> Prices | None:
    """None when the price also depends on the hour, the prompt's size or anything else."""
    listed = listing[1].prices
    stated = {} if isinstance(listed, list) else {k: v for k, v in vars(listed).items() if v is not None}
    stated = {key: value for key, value in stated.items() if not key.startswith("_")}
    if not stated or not all(isinstance(value, Decimal) for value in stated.values()):
        return None
    if any("reasoning" in key or key.startswith("requests") for key in stated):
        return None
    million = 1_000_000
    return Prices(
        input=_calculated(listing, Usage(million)),
        output=_calculated(listing, Usage(0, million)),
        cache_read=_calculated(listing, Usage(million, tokens_cached=million)),
        cache_write=_calculated(listing, Usage(million, tokens_cache_written=million)),
    )


def _calculated(listing: Listing, usage: Usage) -> float:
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
