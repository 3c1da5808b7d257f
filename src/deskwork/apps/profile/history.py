"""Everyone has a home address and a card. Employees also have the office's address, and passwords."""

from deskwork.apps import people
from deskwork.apps.profile.banking import issue_card
from deskwork.apps.profile.logins import PERSONAL_APPS, WORDS, drawn_password, key_of
from deskwork.apps.profile.places import add_address
from deskwork.apps.profile.tables import accounts, app
from deskwork.world import Context


@app.history
def addresses_cards_and_passwords(ctx: Context) -> None:
    words, draws, year = WORDS(ctx.language), ctx.draws, ctx.today.year
    for person in people.everyone(ctx):
        mine = ctx.as_user(person.email)
        add_address(mine, person.street, person.city, person.postcode, words("home"))
        # Enough for all that the other apps' histories spend, in whatever order.
        pence = draws.integer(900_000, 1_400_000)
        issue_card(mine, words("debit"), pence * ctx.language.price_level, year + draws.integer(1, 4))
        if person.office:
            office = people.office_address(ctx, person.office)
            add_address(mine, office["street"], office["city"], office["postcode"], words("work"))
        if person.office and draws.chance(0.5):
            pence = draws.integer(100_000, 400_000, step=50_000)
            issue_card(mine, words("credit"), pence * ctx.language.price_level, year + draws.pick([-1, 2, 3]))

    logins = [(p.email, name, drawn_password(draws)) for p in people.employees(ctx) for name in PERSONAL_APPS]
    ctx.db.insert_many(
        accounts,
        (
            {
                "key": key_of(name, owner),
                "owner": owner,
                "app": name,
                "password": word,
                "saved_password": word,
            }
            for owner, name, word in logins
        ),
    )
