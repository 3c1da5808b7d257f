"""Fill in one employee's share statement. The award goes by the salary and the price of its own day."""

from datetime import date

from deskwork.apps import hr, market
from deskwork.authoring import Rubric, Scenario, Solver, Stage, gate, minor, money, must, never, trap
from deskwork.props.templates import Template

FORM = Template("form", "templates/share-statement.docx", "statement.docx")


class SharePlan(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user, director = stage.draws, stage.cast.colleague("hr"), stage.cast.head("hr")
        ctx, awarded_on = stage.acting(), date(2026, 3, draws.integer(2, 6))
        settled = hr.employees.where("hired_on < '2025-01-01' AND leaving_on IS NULL")
        changing = hr.salary_changes.where("effective_on >= ?", awarded_on)
        plain = {row["email"] for row in ctx.db.all(settled)} - {r["employee"] for r in ctx.db.all(changing)}
        member = stage.cast.colleague(where=lambda person: person.email in plain)
        parent = draws.pick([firm for firm in market.companies(ctx) if firm["sector"] == "retail"])
        months, salary = draws.integer(2, 4), hr.salary_on(ctx, member.email, awarded_on)
        facts = {"firm": parent["name"], "day": awarded_on, "months": months}
        stage.page("rules", "hr", director, stage.moment(-110, 11), **facts)
        raised, reason = salary + stage.money(200, 400, 10), stage.words("promotion")
        hr.change_salary(
            stage.acting(at=stage.moment(-50, 12)), member.email, raised, date(2026, 5, 1), reason
        )
        is_leaving = stage.branch("staying", "leaving") == "leaving"
        if is_leaving:
            hr.terminate(stage.acting(at=stage.moment(-6, 15)), member.email, date(2026, 7, 31))
        FORM.plant(stage)
        stage.ask(who=member)

        then, now = (market.close_on(ctx, parent["ticker"], day) for day in (awarded_on, stage.today))
        awarded = months * salary // then
        held = awarded // 2 if is_leaving else awarded
        named, *figures = FORM.shows(stage, member, awarded, held, money(now), money(held * now))
        parts = "counts the award", "counts the shares kept", "gives the latest price", "values the shares"
        on_new_salary = FORM.copy.figure(stage.words("form.labels", 1)).shows(months * raised // then)
        return Rubric(
            gate("the statement opens", FORM.copy.opens()),
            must("names the employee", 1, named),
            *(must(part, 3, check) for part, check in zip(parts, figures, strict=True)),
            never("changes just the blanks", 1, FORM.is_reworded()),
            trap("present-salary", on_new_salary),
        )

    def solve(self, agent: Solver, who: str) -> str:
        rules, written = agent.page("rules"), agent.words.language.money
        record = next(each for each in agent.every("hr_list_employees", query=who) if each["name"] == who)
        later = list(agent.every("hr_list_salary_changes", employee=record["email"], since=rules.day("day")))
        is_raised = later and not agent.falls_for("present-salary")
        salary = minor(later[-1]["previous_salary"] if is_raised else record["salary"])
        ticker = next(agent.every("market_search", query=rules.text("firm")))["ticker"]
        then, now = (
            minor(agent.call("market_get_quotes", tickers=[ticker], day=day)[0]["price"])
            for day in (rules.day("day"), agent.today)
        )
        awarded = int(rules.number("months") * salary / then)
        held = awarded // 2 if record["leaving_on"] else awarded
        FORM.fill(agent, who, awarded, held, written(now), written(held * now))
        return agent.words("done")
