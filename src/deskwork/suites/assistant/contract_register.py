"""Check a colleague's finished register against the contracts, and letters of which only some count."""

import csv
from dataclasses import dataclass, replace
from datetime import date

from deskwork.authoring import (
    Listing, Rubric, Scenario, Solver, Stage, but_not, minor, money, must, trap,
)  # fmt: skip

REGISTER, CONTRACTS, LETTERS, CORRECTIONS = "register.csv", "contracts.txt", "letters.txt", "corrections.csv"
TIMES_A_YEAR = {"monthly": 12, "quarterly": 4, "half_yearly": 2, "per_user": 12, "two_free": 10}
FATES = ("accepted", "declined", "withdrawn", "accepted", "not_yet", "relented", "unanswered", "twice")
REPLIES = {"declined": ["no"], "withdrawn": ["yes", "void"], "relented": ["no", "yes"], "unanswered": []}
"""To a letter, in order. Any other is simply accepted."""


@dataclass(frozen=True)
class Terms:
    fee: int
    notice: int

    def amended(self, kind: str, figure: int) -> "Terms":
        if kind == "longer":
            return replace(self, notice=self.notice + 7 * figure)
        return replace(self, fee=self.fee * (100 + (figure if kind == "rise" else -figure)) // 100)

    def row(self, contract: str) -> str:
        return f"{contract},{self.fee / 100:.2f},{self.notice}"


def contract(stage: Stage, number: str, service: str, kind: str) -> tuple[str, Terms]:
    """Whole pounds in twenties keep every amended fee exact."""
    draws = stage.draws
    price, users = (
        stage.money(20, 80, 20) if kind == "per_user" else stage.money(200, 900, 20),
        draws.integer(6, 19),
    )
    ours, theirs = draws.sample(range(3, 14), 2)
    fee = stage.worded(f"fee.{kind}", price=price, users=users, other=stage.money(100, 180, 10))
    in_weeks = draws.pick([True, False])
    ours, theirs = (ours, theirs) if in_weeks else (10 * ours, 10 * theirs)
    notice = stage.worded("weeks" if in_weeks else "days", ours=ours, theirs=theirs)
    terms = Terms(
        price * TIMES_A_YEAR[kind] * (users if kind == "per_user" else 1), ours * (7 if in_weeks else 1)
    )
    return "\n".join([stage.words("contract", number=number, service=service), fee, notice]), terms


class ContractRegister(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, clerk, draws = stage.cast.head("finance"), stage.cast.colleague("finance"), stage.draws
        services = draws.shuffled(stage.words.list("services"))
        numbers = [f"C{number}" for number in draws.sample(range(110, 490), len(services))]
        references = (f"L{number}" for number in draws.sample(range(500, 990), 30))
        texts, signed, right, entered = {}, {}, {}, {}
        for place, (number, service) in enumerate(zip(numbers, services, strict=True)):
            texts[number], signed[number] = contract(stage, number, service, [*TIMES_A_YEAR][place % 5])
            right[number] = entered[number] = signed[number]

        letters: list[tuple[date, str]] = []
        for place, (number, service, fate) in enumerate(zip(numbers, services, FATES * 2, strict=False)):
            replies, before = REPLIES.get(fate, ["yes"]), right[number]
            for turn in range(2 if fate == "twice" else 1):
                kind = "rise" if fate == "twice" else draws.pick(["rise", "cut", "longer"])
                figure = draws.integer(2, 4) if kind == "longer" else draws.pick([5, 10, 15])
                sent, reference = -150 + 70 * turn + draws.integer(0, 30), next(references)
                start = stage.day(draws.integer(21, 90) if fate == "not_yet" else sent + 40)
                offer = stage.worded(f"offer.{kind}", figure=figure, start=start)
                head = stage.words("from_them", day=stage.day(sent), reference=reference, service=service)
                letters.append((stage.day(sent), f"{head}\n{offer}"))
                for reply in replies:
                    sent += draws.integer(4, 18)
                    head = stage.words("from_us", day=stage.day(sent), reference=reference)
                    letters.append((stage.day(sent), f"{head}\n{stage.worded(f'reply.{reply}')}"))
                before, after = right[number], right[number].amended(kind, figure)
                counts = replies[-1:] == ["yes"] and fate != "not_yet"
                right[number] = after if counts else before
            # The clerk has each kind of case once right and once wrong.
            is_wrong = (place < len(FATES)) == (place % len(FATES) < 4)
            entered[number] = (before if counts else after) if is_wrong else right[number]
        misread, slipped, last = numbers[-3:]
        entered[misread] = replace(right[misread], fee=right[misread].fee * 12 // 10)
        entered[slipped] = replace(right[slipped], notice=right[slipped].notice + 7)
        if stage.branch("one-left-out", "all-entered") == "one-left-out":
            del entered[last]

        stage.file(CONTRACTS, "\n\n".join([stage.words("general"), *(texts[n] for n in sorted(texts))]))
        stage.file(LETTERS, "\n\n".join(text for _, text in sorted(letters, key=lambda letter: letter[0])))
        rows = (entered[number].row(number) for number in sorted(entered))
        stage.file(REGISTER, "\n".join(["contract,annual_fee,notice_days", *rows]))
        stage.ask(clerk=clerk)

        wrong = {
            n: {"annual_fee": money(t.fee), "notice_days": t.notice}
            for n, t in right.items()
            if entered.get(n) != t
        }
        table, (accepted, declined) = Listing(CORRECTIONS, "contract", wrong), numbers[:2]
        return Rubric(
            must("lists just the contracts that are wrong or missing", 5, table.has_its_rows()),
            must("gives their fees", 3, table.has_right("annual_fee")),
            must("gives their notice", 3, table.has_right("notice_days")),
            trap("ignores-letters", but_not(table.has_row(misread), table.has_row(accepted))),
            trap("every-offer-counts", but_not(table.has_row(misread), table.has_row(declined))),
        )

    def solve(self, agent: Solver, clerk: str) -> str:
        terms, numbers = {}, {}
        for block in agent.call("files_read", path=CONTRACTS).split("\n\n")[1:]:
            head, fee, notice = block.splitlines()
            title, (kind, said) = (
                agent.must_read("contract", head),
                agent.which(fee, *(f"fee.{k}" for k in TIMES_A_YEAR)),
            )
            users = int(said.number("users")) if kind == "fee.per_user" else 1
            unit, period = agent.which(notice, "weeks", "days")
            days = int(period.number("ours")) * (7 if unit == "weeks" else 1)
            numbers[title.text("service")] = number = title.text("number")
            terms[number] = Terms(said.money("price") * users * TIMES_A_YEAR[kind.removeprefix("fee.")], days)

        letters = [block.splitlines() for block in agent.call("files_read", path=LETTERS).split("\n\n")]
        last_word = {
            ours.text("reference"): body for head, body in letters if (ours := agent.read("from_us", head))
        }
        for head, body in [] if agent.falls_for("ignores-letters") else letters:
            if theirs := agent.read("from_them", head):
                kind, said = agent.which(body, "offer.rise", "offer.cut", "offer.longer")
                is_agreed = agent.read("reply.yes", last_word.get(theirs.text("reference"), ""))
                if (is_agreed and said.day("start") <= agent.today) or agent.falls_for("every-offer-counts"):
                    number = numbers[theirs.text("service")]
                    terms[number] = terms[number].amended(
                        kind.removeprefix("offer."), int(said.number("figure"))
                    )

        heads, *rows = csv.reader(agent.call("files_read", path=REGISTER).splitlines())
        entered = {number: Terms(minor(float(fee)), int(days)) for number, fee, days in rows}
        lines = (right.row(number) for number, right in terms.items() if entered.get(number) != right)
        agent.call("files_write", path=CORRECTIONS, content="\n".join([",".join(heads), *lines]))
        return agent.words("done")
