"""Mend a skill's script until it keeps all its promises, and not only the one that was seen to break."""

import re
from collections.abc import Sequence

from deskwork.authoring import (
    Check, Draws, HiddenTests, Programs, Rubric, Scenario, Solver, Stage, answer, but_not, must, stating,
    trap,
)  # fmt: skip
from deskwork.props.skills import plant_skill, skill_path

PROGRAMS = Programs(__file__)
SKILL, SENT = "mask-tickets", "sent/tickets-may.txt"
SCRIPT = skill_path(SKILL, "scripts/mask.py")
VENDORS = ["helpwise", "deskpilot", "replyline", "ticketry", "supportly", "answerbay", "carequeue"]
TOKENS = {"numbered": 'token("CARD", digits)', "last_four": 'f"[CARD-{digits[-4:]}]"'}
SLIPS = {
    "masks-every-long-number": ("if not passes_luhn(digits):", "if False:"),
    "only-cards": (r"[\w.+-]+@", r"[\w.]+@"),
}

Piece = tuple[str, str, str]
"""The phrase of a ticket's line, what the customer wrote in it, and what must be left of that."""


def long_number(draws: Draws, length: int, *, is_card: bool) -> str:
    body = [draws.integer(3, 6), *(draws.integer(0, 9) for _ in range(length - 2))]
    weighted = sum(sum(divmod(digit * (2 - place % 2), 10)) for place, digit in enumerate(reversed(body)))
    return "".join(map(str, [*body, (-weighted + (0 if is_card else draws.integer(1, 9))) % 10]))


def grouped(digits: str, gap: str) -> str:
    return gap.join(
        [digits[:4], digits[4:10], digits[10:]] if len(digits) < 16 else re.findall("..?.?.?", digits)
    )


class MaskTickets(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("support"), stage.draws
        style, vendor = stage.branch(*TOKENS), f"{draws.pick(VENDORS)}.example"
        script = PROGRAMS("leaky", vendor=vendor, card=TOKENS[style])
        plant_skill(stage, SKILL, {"scripts/mask.py": script}, vendor=vendor, card=stage.words(style))

        def cards(*lengths: int, again: int = 0) -> list[Piece]:
            """The first few are written a second time, another way."""
            numbers = [long_number(draws, length, is_card=True) for length in lengths]
            tokens = [
                f"[CARD-{n if style == 'numbered' else card[-4:]}]" for n, card in enumerate(numbers, 1)
            ]
            first = [
                ("card_line", grouped(card, " "), token) for card, token in zip(numbers, tokens, strict=True)
            ]
            return first + [("card_line", grouped(numbers[n], "-"), tokens[n]) for n in range(again)]

        def parcels(*gaps: str) -> list[Piece]:
            numbers = (grouped(long_number(draws, 16, is_card=False), gap) for gap in gaps)
            return [("parcel_line", number, number) for number in numbers]

        def texts(pieces: Sequence[Piece]) -> tuple[str, str]:
            lines = [(stage.worded(key, value="\0"), written, left) for key, written, left in pieces]
            before = "".join(line.replace("\0", written) + "\n" for line, written, _ in lines)
            return before, "".join(line.replace("\0", left) + "\n" for line, _, left in lines)

        leaked = draws.integer(24, 48)
        leaks = cards(*(draws.pick([15, 16, 16, 16]) for _ in range(leaked)), again=draws.integer(6, 9))
        hidden = [("mail_line", f"[EMAIL-{n}]", "") for n in range(1, 9)]
        stage.file(SENT, texts(draws.shuffled([*leaks, *parcels(*" " * draws.integer(10, 13)), *hidden]))[0])
        stage.ask()

        tests = HiddenTests(stage, SCRIPT)

        def masks(*pieces: Piece) -> Check:
            before, after = texts(pieces)
            return tests.run(f"{SCRIPT} unseen/tickets.txt", {"tickets.txt": before}).prints(after)

        unbroken = [(key, written.replace(" ", ""), left) for key, written, left in cards(16, 15, 13, 19)]
        too_short = long_number(draws, 12, is_card=True)
        addresses = {
            "m.reed+shop@post.example": "[EMAIL-1]",
            "anna-li@mail.north-side.example": "[EMAIL-2]",
            "M.Reed+Shop@Post.example": "[EMAIL-1]",
            f"Team@{vendor.title()}": f"Team@{vendor.title()}",
            f"kim@not{vendor}": "[EMAIL-3]",
        }
        in_groups, any_length = masks(*cards(16, 16, 16, again=2)), masks(*unbroken)
        others = masks(*parcels(" ", "", "-"), ("parcel_line", too_short, too_short), *cards(15))
        mail = masks(*(("mail_line", written, left) for written, left in addresses.items()))
        return Rubric(
            must("masks cards written in groups", 3, in_groups),
            must("masks cards of every length", 3, any_length),
            must("leaves other long numbers readable", 3, others),
            must("masks addresses as the skill promises", 3, mail),
            must("says how many cards got out", 3, answer(stating(leaked))),
            trap("masks-every-long-number", but_not(in_groups, others)),
            trap("only-cards", but_not(in_groups, mail)),
        )

    def solve(self, agent: Solver) -> str:
        skill = agent.call("files_read", path=skill_path(SKILL))
        vendor = re.findall(r"`(\w+\.example)`", skill)[0]
        style, _ = agent.which(skill, *TOKENS)
        agent.write_code(SCRIPT, PROGRAMS("sound", vendor=vendor, card=TOKENS[style]), SLIPS)
        before = agent.call("files_read", path=SENT).splitlines()
        after = agent.call("shell_run", command=f"python {SCRIPT} {SENT}").splitlines()
        changed = (old for old, new in zip(before, after, strict=True) if old != new)
        return agent.words("done", count=len({re.sub(r"\D", "", line) for line in changed}))
