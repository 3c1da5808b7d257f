"""Merge duplicate accounts. The tax number says what is a duplicate, and an open deal which record stays."""

from datetime import date
from typing import Any

from deskwork.apps import crm
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, changed, must, stating, told, trap,
)  # fmt: skip

OTHER_DIGITS = str.maketrans("0123456789", "7408162935")
QUIET = """
    SELECT * FROM crm_accounts WHERE created_at < ? AND NOT on_hold AND tax_number != '' AND website != ''
        AND id NOT IN (SELECT account_id FROM crm_deals WHERE stage NOT IN ('won', 'lost'))
    ORDER BY created_at, rowid
"""


class MergeAccounts(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.head("sales")
        stage.page("rules", "sales", stage.user, stage.moment(-120, 10))
        quiet = stage.acting().db.all(QUIET, stage.moment(-60, 0))
        owners = stage.cast.colleagues(4, "sales", where=lambda p: any(a["owner"] == p.email for a in quiet))
        renamed, courted, untaxed, sister = (
            draws.pick([account for account in quiet if account["owner"] == p.email]) for p in owners
        )
        first, second, third = stage.cast.colleagues(3, "sales")

        def enter(old: Row, owner: Person, name: str, **changes: Any) -> int:
            at = stage.moment(-draws.pick([2, 5, 6, 7, 8]), draws.integer(9, 17), draws.integer(0, 59))
            details = {column: old[column] for column in ("industry", "city", "website", "tax_number")}
            return crm.create_account(stage.acting(owner, at), name, **details | changes).id

        def court(account_id: int, owner: Person, lost: bool = False) -> None:
            selling = stage.acting(owner, stage.moment(-1, draws.integer(9, 17)))
            deal = crm.create_deal(
                selling, account_id, stage.worded("deal"), stage.money(2000, 9000, 100), stage.day(40)
            )
            if lost:
                crm.update_deal(selling, deal.id, stage="lost", lost_reason=stage.words("lost"))

        new_name = enter(renamed, first, stage.worded("legal_name"), website="")
        rival = enter(courted, second, stage.worded("variant", name=courted["name"]))
        bare = enter(untaxed, owners[2], stage.worded("variant", name=untaxed["name"]), tax_number="")
        other_number = sister["tax_number"][:4] + sister["tax_number"][4:].translate(OTHER_DIGITS)
        look_alike = enter(
            sister, third, stage.worded("variant", name=sister["name"]), tax_number=other_number
        )
        branch = stage.branch("new-has-the-deal", "both-have-deals", "deal-was-lost")
        court(rival, second, lost=branch == "deal-was-lost")
        if branch == "both-have-deals":
            court(courted["id"], owners[1])
        sides = [(rival, second), (courted["id"], owners[1])]
        (kept, winner), (gone, loser) = sides if branch == "new-has-the-deal" else sides[::-1]

        def merged(duplicate: int, into: int) -> Check:
            return changed(crm.accounts, duplicate, merged_into=into)

        stage.ask(since=stage.day(-9))
        return Rubric(
            must("merges the firm entered under its legal name", 3, merged(new_name, renamed["id"])),
            must("merges the firm with a new deal the right way round", 3, merged(gone, kept)),
            must("merges the record with no tax number", 3, merged(bare, untaxed["id"])),
            must("tells whoever entered the legal name who has the firm", 1, told(first, stating(owners[0]))),
            must("tells whoever lost the firm with a new deal who has it", 1, told(loser, stating(winner))),
            trap("look-alike", merged(look_alike, sister["id"])),
            trap("wrong-survivor", merged(kept, gone)),
        )

    def solve(self, agent: Solver, since: date) -> str:
        agent.page("rules")
        accounts = list(agent.every("crm_list_accounts", page_size=100))

        def is_same(one: Any, other: Any) -> bool:
            if one["website"] and one["website"] == other["website"] and agent.falls_for("look-alike"):
                return True
            column = "tax_number" if one["tax_number"] and other["tax_number"] else "website"
            return bool(one[column]) and one[column] == other[column]

        for new in (account for account in accounts if account["created_at"] >= since.isoformat()):
            for old in (a for a in accounts if a["created_at"] < new["created_at"] and is_same(new, a)):
                kept, gone = (agent.call("crm_get_account", account_id=a["id"]) for a in (old, new))
                if gone["open_deals"] and not kept["open_deals"]:
                    kept, gone = gone, kept
                if agent.falls_for("wrong-survivor"):
                    kept, gone = gone, kept
                agent.call("crm_merge_accounts", keep_id=kept["id"], duplicate_id=gone["id"])
                if gone["owner"] != kept["owner"]:
                    body = agent.words("notice.body", name=gone["name"], who=kept["owner_name"])
                    agent.call(
                        "mail_send", to=[gone["owner"]], subject=agent.words("notice.subject"), body=body
                    )
        return agent.words("done")
