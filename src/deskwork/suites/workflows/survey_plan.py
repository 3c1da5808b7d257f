"""Turn a staff survey into a plan: each team's weakest theme, and the cheapest idea that answers it."""

from collections import defaultdict
from decimal import Decimal
from statistics import mean

from deskwork.apps import forms, people, todo
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, any_of, build, changed, forbid, gate, must,
    rounded, trap,
)  # fmt: skip
from deskwork.props.presenting import Presenter, slide_titled

DECK, COLUMNS = "plan.pptx", ("Team", "Theme", "Score", "Owner")
TEAMS, THEMES = ("sales", "engineering", "support", "operations"), range(5)
FEWEST = 5


class SurveyPlan(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        words, draws, stage.user = stage.words, stage.draws, stage.cast.colleague("hr")
        is_hidden = stage.branch("team-too-small", "team-just-big-enough") == "team-too-small"
        teams, weakest = draws.shuffled(TEAMS), draws.shuffled(THEMES)[:4]
        heads, ctx = [stage.cast.head(key) for key in teams], stage.acting(at=stage.moment(-20, 10))
        names = [ctx.db.get(people.departments, key)["name"] for key in teams]
        negative, themes = (weakest[0], weakest[2]), words.list("themes")
        stage.page("method", "hr", stage.cast.head("hr"), stage.moment(-200, 11), fewest=FEWEST)

        questions = [forms.Question(text=words("team"), kind="choice", options=names, required=True)]
        for theme in THEMES:
            text = words("negative" if theme in negative else "positive", theme)
            questions.append(forms.Question(text=text, kind="scale", low=1, high=5, required=False))
        form = forms.create_form(ctx, words("survey"), questions, words("scale"), anonymous=True).id
        forms.open_form(ctx, form, [p.email for key in teams for p in people.employees(ctx, key)])
        marks: dict[tuple[int, int], list[Decimal]] = defaultdict(list)
        # No mean of so many marks falls halfway between two tenths.
        for team, size in enumerate((6, 7, 9, 3 if is_hidden else FEWEST)):
            for nth, person in enumerate(draws.sample(people.employees(ctx, teams[team]), size)):
                given: dict[int, object] = {1: names[team]}
                for theme in THEMES[: 4 if team == 2 and nth < 2 else 5]:
                    mark = draws.pick([1, 2, 2] if theme == weakest[team] else [3, 3, 4, 4, 5])
                    marks[team, theme].append(Decimal(mark))
                    given[theme + 2] = 6 - mark if theme in negative else mark
                at = stage.moment(draws.integer(-16, -12), draws.integer(9, 17))
                forms.record_response(stage.acting(person, at), form, given)
        forms.close(stage.acting(at=stage.moment(-2, 18)), form)

        board = todo.record_project(ctx, words("board"), members=[head.email for head in heads])["id"]
        backlog, agreed = (todo.create_section(ctx, board, name).id for name in words.list("sections"))
        ideas, quoted = {}, {weakest[1], draws.pick(weakest)}
        for theme, is_best in draws.shuffled([(theme, best) for theme in THEMES for best in (True, False)]):
            # An idea that looked cheaper turns out dearer once it has a quote.
            low, high = (600, 900) if is_best else (200, 500) if theme in quoted else (1000, 1500)
            title = words("ideas", 2 * theme + (is_best == (theme in weakest[:2])))
            cost = words("estimate", cost=stage.money(low, high, 50))
            ideas[theme, is_best] = todo.create_task(ctx, title, section_id=backlog, description=cost).id
            if theme in quoted and not is_best:
                quote = words("quote", cost=stage.money(1000, 1500, 50))
                todo.add_comment(stage.acting(at=stage.moment(-6, 15)), ideas[theme, False], quote)

        results, plan = words.list("titles")
        stage.ask(survey=words("survey"), results=results, plan=plan, method=words("method.title"))
        shown, deck = range(3 if is_hidden else 4), Deliverable(DECK)
        rows = {
            names[t]: {
                "Theme": themes[weakest[t]],
                "Score": rounded(mean(marks[t, weakest[t]]), 1),
                "Owner": heads[t],
            }
            for t in shown
        }
        table = Listing(DECK, "Team", rows)
        overall = [rounded(mean(m for team in range(4) for m in marks[team, theme]), 1) for theme in THEMES]
        taken = [
            changed(todo.tasks, ideas[weakest[t], True], section_id=agreed, assignee=heads[t]) for t in shown
        ]
        listed = all_of(slide_titled(deck, plan).select(kind="table").exists(), table.has_its_rows())
        exposed, misread = (
            table.has_row(names[3], Theme=themes[weakest[3]]),
            [t for t in themes if t != themes[weakest[0]]],
        )
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must("charts the company's scores", 3, slide_titled(deck, results).plots(overall, by=themes)),
            must("lists the teams that may be shown", 1, listed),
            must("gives each its weakest theme, score and owner", 5, table.has_right(*COLUMNS[1:])),
            *(must(f"hands the right idea to {heads[t]}", 3, taken[t]) for t in shown),
            trap("first-estimate", changed(todo.tasks, ideas[weakest[1], False], section_id=agreed)),
            trap("negative-wording", any_of(*(table.has_row(names[0], Theme=theme) for theme in misread))),
            *([forbid("shows no small team", exposed), trap("small-team", exposed)] if is_hidden else []),
        )

    def solve(self, agent: Solver, survey: str, results: str, plan: str, method: str) -> str:
        words, themes = agent.words, agent.words.list("themes")
        fewest = 1 if agent.falls_for("small-team") else agent.page("method").number("fewest")
        form = next(agent.every("forms_list_forms", query=survey))["id"]
        texts = [question["text"] for question in agent.call("forms_get_form", form_id=form)["questions"]]
        teams: dict[str, list[dict[int, Decimal]]] = defaultdict(list)
        for response in agent.every("forms_list_responses", form_id=form):
            given = {int(n) - 2: Decimal(mark) for n, mark in response["answers"].items() if n != "1"}
            flipped = {theme: 6 - mark for theme, mark in given.items() if words("negative", theme) in texts}
            teams[response["answers"]["1"]].append(
                given if agent.falls_for("negative-wording") else given | flipped
            )

        def scores(sheets: list[dict[int, Decimal]]) -> list[Decimal]:
            return [round(mean(sheet[theme] for sheet in sheets if theme in sheet), 1) for theme in THEMES]

        found = next(each for each in agent.every("todo_list_projects") if each["name"] == words("board"))
        board = agent.call("todo_get_project", project_id=found["id"])
        ideas = {task["title"]: task["id"] for task in agent.every("todo_search", project_id=board["id"])}

        def cost(task_id: int) -> int:
            task = agent.call("todo_get_task", task_id=task_id)
            comments = [] if agent.falls_for("first-estimate") else [c["text"] for c in task["comments"]]
            latest = agent.read_any("quote", comments) or agent.must_read("estimate", task["description"])
            return latest.money("cost")

        heads = {each["name"]: each["head"] for each in agent.call("hr_list_departments")}
        names, rows = {member["email"]: member["name"] for member in board["members"]}, []
        for team, sheets in teams.items():
            if len(sheets) >= fewest:
                score, theme = min(zip(scores(sheets), THEMES, strict=True))
                idea = min((ideas[words("ideas", 2 * theme + n)] for n in (0, 1)), key=cost)
                agent.call("todo_move_task", task_id=idea, section_id=board["sections"][1]["id"])
                agent.call("todo_assign_task", task_id=idea, assignee=heads[team])
                rows.append([team, themes[theme], words.language.number(score), names[heads[team]]])
        overall = scores([sheet for sheets in teams.values() for sheet in sheets])
        chart = build.Chart("column", "", themes, [build.Series("Score", list(map(float, overall)))])
        Presenter(agent, DECK).create({results: chart, plan: build.Table(COLUMNS, rows)})
        return words("done")
