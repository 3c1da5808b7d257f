"""Dividing a sum among people, and settling their balances. All sums are in minor units."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from deskwork.apps.split.views import Debt, Split
from deskwork.world import Row, ToolError

MAX_EXACT = 12
"""Finding the very fewest payments takes twice as long with each further person."""


def divide(amount: int, paid_by: str, split: Split, weights: Mapping[str, int]) -> dict[str, int]:
    """Each one's part. `weights` are in hundredths: of a sum, a share or a percent."""
    total = sum(weights.values())
    needed = {"amounts": amount, "percent": 100_00}.get(split, total)
    if total != needed:
        raise ToolError(
            f"The values in `among` come to {total / 100:.2f}, and must come to {needed / 100:.2f}."
        )
    parts = {person: amount * weight // total for person, weight in weights.items()}
    parts[paid_by if paid_by in parts else min(parts)] += amount - sum(parts.values())
    return parts


def net_balances(expenses: Iterable[Row], settlements: Iterable[Row] = ()) -> Counter[str]:
    """Above 0 for those who are owed."""
    net = Counter[str]()
    for expense in expenses:
        net[expense["paid_by"]] += expense["amount"]
        net.subtract(expense["parts"])
    for settlement in settlements:
        net[settlement["payer"]] += settlement["amount"]
        net[settlement["payee"]] -= settlement["amount"]
    return net


def fewest_payments(balances: Mapping[str, int]) -> list[Debt]:
    """Among equally short plans, the order of `balances` decides."""
    left = {person: balance for person, balance in balances.items() if balance}
    payments = []
    for circle in _closed_circles(left) if len(left) <= MAX_EXACT else [list(left)]:
        for payer in circle:
            for payee in circle:
                if (amount := min(-left[payer], left[payee])) > 0:
                    payments.append(Debt(payer=payer, payee=payee, amount=amount))
                    left[payer] += amount
                    left[payee] -= amount
    return payments


def _closed_circles(balances: Mapping[str, int]) -> Iterator[list[str]]:
    """The most sets of people who can settle among themselves. Each such set saves a payment."""
    names, sums = list(balances), [0]
    for balance in balances.values():
        sums += [subtotal + balance for subtotal in sums]

    def one_fewer(subset: int) -> list[int]:
        return [subset ^ 1 << place for place in range(len(names)) if subset >> place & 1]

    # A subset is a bit for each person.
    most = [0]
    for subset in range(1, len(sums)):
        most.append(max(most[smaller] for smaller in one_fewer(subset)) + (sums[subset] == 0))
    whole = rest = len(sums) - 1
    while rest:
        rest = max(one_fewer(rest), key=most.__getitem__)
        if sums[rest] == 0:
            yield [name for place, name in enumerate(names) if (whole ^ rest) >> place & 1]
            whole = rest
