"""Carry new terms into the FAQ and the canned replies, where the old figures also mean other things."""

from typing import Any

from deskwork.apps import helpdesk, wiki
from deskwork.authoring import Check, Rubric, Scenario, Solver, Stage, changed, must, trap

TERMS = ("samples", "storage")
REPLIES = ("samples", "storage", "lookalike")


class FaqUpdate(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, head = stage.cast.colleague("support"), stage.cast.head("operations")
        amended = stage.branch(*TERMS)
        # From 5 to 20, a Russian noun has one form after every number.
        old = {"samples": draws.integer(5, 7), "storage": draws.integer(10, 13)}
        announced: dict[str, Any] = {"samples": draws.integer(8, 9), "storage": draws.integer(18, 20)}
        new = announced | {amended: announced[amended] + (2 if amended == "samples" else -3)}
        others = {"transit": old["samples"], "repair": old["storage"]}

        page = stage.page("faq", "support", stage.user, stage.moment(-200, 11), **old, **others)
        earlier = stage.acting(at=stage.moment(-190, 12))
        replies = {
            key: helpdesk.create_canned_reply(
                earlier, words(f"replies.{key}.title"), words(f"replies.{key}.body", **old, **others)
            ).id
            for key in draws.shuffled(REPLIES)
        }
        thread = stage.mail("terms", head, stage.moment(-5, 14), **announced)
        stage.mail(f"amended.{amended}", head, stage.moment(-1, 16), after=thread, figure=new[amended])
        stage.ask(head=head, page=words("faq.title"))

        def faq_gives(terms: dict[str, int]) -> Check:
            return changed(wiki.pages, page, body=words("faq.body", **terms, **others))

        def reply_gives(key: str, figures: dict[str, int]) -> Check:
            return changed(
                helpdesk.canned_replies, replies[key], body=words(f"replies.{key}.body", **figures)
            )

        return Rubric(
            must("changes just the two terms in the FAQ", 3, faq_gives(new)),
            *(must(f"updates the canned reply on {key}", 1, reply_gives(key, new | others)) for key in TERMS),
            trap("first-mail", faq_gives(announced)),
            trap("same-figure", reply_gives("lookalike", {"repair": new["storage"]})),
        )

    def solve(self, agent: Solver, head: str, page: str) -> str:
        words, faq = agent.words, agent.page("faq")
        bodies = [mail["body"] for mail in agent.mails(query=f'"{words("terms.subject")}"')]
        figures = {key: faq.text(key) for key in ("transit", "repair")}
        for key in TERMS:
            later = not agent.falls_for("first-mail") and agent.read_any(f"amended.{key}.body", bodies)
            figures[key] = later.text("figure") if later else agent.must_read("terms.body", *bodies).text(key)
        found = next(agent.every("wiki_search", query=f'"{page}"'))
        agent.call("wiki_replace_page", page_id=found["id"], body=words("faq.body", **figures))
        figures |= {"repair": figures["storage"]} if agent.falls_for("same-figure") else {}
        for reply in list(agent.every("helpdesk_list_canned_replies")):
            key, _ = agent.which(reply["body"], *(f"replies.{key}.body" for key in REPLIES))
            if key and (body := words(key, **figures)) != reply["body"]:
                agent.call("helpdesk_update_canned_reply", canned_reply_id=reply["id"], body=body)
        return words("done")
