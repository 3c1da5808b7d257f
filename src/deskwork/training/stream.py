"""Tasks to train on, without end."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count

from deskwork.tasks.catalogue import list_tasks, parse_langs, spread
from deskwork.tasks.protocols import Task


def train_tasks(
    *selectors: str,
    lang: str | Iterable[str] = "en",
    labels: Mapping[str, str] | None = None,
    first_seed: int = 0,
) -> Iterator[Task]:
    """Every selected scenario of the `train` split at one seed, shuffled, and then at the next."""
    langs = parse_langs(lang)

    def at(seed: int) -> Sequence[Task]:
        return spread(list_tasks(*selectors, seeds=[seed], lang=langs, split="train", labels=labels))

    # The first round is made now, so that a wrong selection is refused here.
    return chain(at(first_seed), chain.from_iterable(map(at, count(first_seed + 1))))
