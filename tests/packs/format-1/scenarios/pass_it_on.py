"""Pass on a visitor count from a mail thread, which may have been corrected."""

from deskwork.authoring import Rubric, Scenario, Solver, Stage, mailed, must, stating, trap


class PassItOn(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, host, caterer = stage.cast.colleagues(3)
        first, second = stage.draws.sample(range(12, 60), 2)
        thread = stage.mail("count", host, stage.moment(-2, 10), count=first)
        is_corrected = stage.branch("corrected", "guessed-at") == "corrected"
        later = "correction" if is_corrected else "guess"
        stage.mail(later, host, stage.moment(-1, 15), after=thread, count=second)
        right, wrong = (second, first) if is_corrected else (first, second)

        stage.ask(host=host, caterer=caterer)
        return Rubric(
            must("gives the caterer the count", 5, mailed(caterer, stating(right, rivals=[wrong]))),
            trap("wrong-mail", mailed(caterer, stating(wrong))),
        )

    def solve(self, agent: Solver, host: str, caterer: str) -> str:
        """It knows only what the request says, and finds the rest through the tools."""
        bodies = [mail["body"] for mail in agent.mails(sender=agent.address_of(host))]
        first, corrected = agent.must_read("count.body", *bodies), agent.read_any("correction.body", bodies)
        found = corrected or first
        if agent.falls_for("wrong-mail"):
            found = first if corrected else agent.must_read("guess.body", *bodies)
        body = agent.words("note.body", count=found.number("count"))
        agent.call(
            "mail_send", to=[agent.address_of(caterer)], subject=agent.words("note.subject"), body=body
        )
        return agent.words("done")
