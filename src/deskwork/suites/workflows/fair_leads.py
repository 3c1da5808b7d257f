"""Enter a trade fair's visitors as leads, from a form and from cards, without those whom the CRM knows."""

from typing import NamedTuple

from deskwork.apps import crm, drive, forms
from deskwork.authoring import (
    Person, Rubric, Rule, Scenario, Solver, Stage, added, any_added, build, must, trap,
)  # fmt: skip

DOMAINS = ("aldbury", "corvin", "delmar", "essen", "farrow", "gannet", "harbin", "juno", "kenmore", "norda")


class Visitor(NamedTuple):
    person: Person
    company: str
    email: str
    city: str


class FairLeads(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague("marketing")
        head, sellers = stage.cast.head("sales"), stage.cast.colleagues(4, "sales")
        cities, successor = draws.shuffled(stage.words.list("cities")), sellers.pop()
        owners = dict(zip(cities, sellers * 2, strict=True))
        has_begun = stage.branch("handed-over", "handover-to-come") == "handed-over"
        table = "\n".join(stage.words("territory", city=city, who=who) for city, who in owners.items())
        handover = stage.words(
            "handover", city=cities[0], who=successor, day=stage.day(-9 if has_begun else 21)
        )
        stage.page("rules", "sales", head, stage.moment(-20, 10), changes=f"{table}\n\n{handover}")
        if has_begun:
            owners[cities[0]] = successor

        visitors = []
        for firm, city in zip(draws.sample(range(len(DOMAINS)), 7), [*cities, cities[1]], strict=True):
            person = stage.cast.stranger()
            email = f"{person.email.partition('@')[0]}@{DOMAINS[firm]}.example"
            visitors.append(Visitor(person, stage.words("firms", firm), email, city))
        moved, twice, plain, carded, shy, lead, client = visitors
        earlier = stage.acting(sellers[0], stage.moment(-draws.integer(40, 90), 11))
        crm.create_lead(earlier, lead.person.name, lead.company, lead.email, city=lead.city, source="website")
        account = crm.create_account(earlier, client.company, city=client.city)
        crm.create_contact(earlier, account.id, client.person.name, email=client.email)

        fair, host = stage.words("fair"), stage.acting(at=stage.moment(-7, 10))
        *asked, consent = stage.words.list("questions")
        questions = [forms.Question(text=text, kind="text", required=True) for text in asked]
        questions.append(forms.Question(text=consent, kind="choice", options=stage.words.list("consent")))
        form, signed = forms.create_form(host, fair, questions).id, draws.shuffled([twice, plain, shy, lead])
        forms.open_form(host, form, [visitor.person.email for visitor in signed])
        for hour, visitor in enumerate(signed, 11):
            answers = [
                visitor.company,
                visitor.email,
                visitor.city,
                stage.words("consent", int(visitor is shy)),
            ]
            at_the_stand = stage.acting(visitor.person, stage.moment(-2, hour, draws.integer(0, 59)))
            forms.record_response(at_the_stand, form, dict(enumerate(answers, 1)))
        evening = stage.acting(at=stage.moment(-2, 19))
        folder = drive.add_item(evening, "folder", fair)["id"]
        for number, visitor in enumerate(
            draws.shuffled([moved, twice, carded, client]), draws.integer(2000, 8000)
        ):
            card = build.Scan(
                [visitor.person.name, visitor.company, "---", visitor.email, visitor.city], seed=number
            )
            drive.add_file(evening, f"IMG_{number}.png", stage.rendered(f"IMG_{number}.png", card), folder)

        stage.ask(fair=fair)
        rules: list[Rule] = []
        for person, company, email, city in (moved, twice, plain, carded):
            entry = added(crm.leads, email=email)
            details = entry.having(
                name=person.name, company=company, city=city, source="trade_fair", status="new"
            )
            rules.append(must(f"enters {person}", 3, details))
            rules.append(must(f"gives {person} to the right owner", 1, entry.having(owner=owners[city])))
        wrong_owner = sellers[0] if has_begun else successor
        return Rubric(
            *rules,
            trap("no-consent", any_added(crm.leads, email=shy.email)),
            trap("already-a-contact", any_added(crm.leads, email=client.email)),
            trap("handover", any_added(crm.leads, email=moved.email, owner=wrong_owner)),
        )

    def solve(self, agent: Solver, fair: str) -> str:
        title = agent.words("rules.title")
        page = agent.call("wiki_get_page", page_id=next(agent.every("wiki_search", query=f'"{title}"'))["id"])
        territories = (agent.read("territory", line) for line in page["body"].splitlines())
        owners = {found.text("city"): found.text("who") for found in territories if found}
        handover = agent.must_read("handover", page["body"])
        if (handover.day("day") <= agent.today) != agent.falls_for("handover"):
            owners[handover.text("city")] = handover.text("who")

        visitors = {}
        form = next(agent.every("forms_list_forms", query=fair))
        agent.call("forms_get_form", form_id=form["id"])
        for response in agent.every("forms_list_responses", form_id=form["id"]):
            company, email, city, consent = (response["answers"][number] for number in "1234")
            if consent == agent.words("consent", 0) or agent.falls_for("no-consent"):
                visitors[email] = response["name"], company, city
        folder = next(agent.every("drive_search", query=f'"{fair}"', kind="folder"))
        for photo in agent.every("drive_list_folder", folder_id=folder["id"]):
            name, company, *_, email, city = agent.look("drive_read_file", file_id=photo["id"]).splitlines()
            visitors[email] = name, company, city

        lists = (
            ["crm_list_leads"]
            if agent.falls_for("already-a-contact")
            else ["crm_list_leads", "crm_list_contacts"]
        )
        for email, (name, company, city) in visitors.items():
            if not any(found["email"] == email for tool in lists for found in agent.every(tool, query=email)):
                details = {"name": name, "company": company, "email": email, "city": city}
                agent.call(
                    "crm_create_lead", **details, source="trade_fair", owner=agent.address_of(owners[city])
                )
        return agent.words("done")
