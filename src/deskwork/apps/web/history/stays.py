"""A directory of hotels and venues in the cities that staff travel to."""

from pathlib import Path

from deskwork.apps.web.history.fittings import add_form, days_ago, neighbours
from deskwork.apps.web.publishing import bullets, link, publish_page, publish_site
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context

STAYS = Phrasebook(Path(__file__).with_name("stays.toml"))
VENUES_IN_A_CITY = 4
CAPITAL_PERCENT = 135


def write(ctx: Context) -> None:
    words, cities = STAYS(ctx.language), []
    home = publish_site(ctx, neighbours(ctx)["stays"], words("name"))
    for number, city in enumerate(words.list("cities"), 1):
        pound = (CAPITAL_PERCENT if number == 1 else 100) * ctx.language.price_level
        brands = range(len(words.list("hotels")))
        hotels = [_hotel(ctx, f"{home}/hotels/{number}0{brand}", city, brand, pound) for brand in brands]
        kinds = ctx.draws.sample(range(len(words.list("venues"))), VENUES_IN_A_CITY)
        venues = [_venue(ctx, f"{home}/venues/{number}0{kind}", city, kind, pound) for kind in kinds]
        body = words("city.body", hotels=bullets(hotels), venues=bullets(venues))
        page = publish_page(
            days_ago(ctx, 5, 40), f"{home}/cities/{number}", words("city.title", city=city), body
        )
        cities.append(link(city, page["url"]))
    publish_page(days_ago(ctx, 40, 90), home, words("name"), f"{words('welcome')}\n\n{bullets(cities)}")


def _hotel(ctx: Context, url: str, city: str, brand: int, pound: int) -> str:
    words, draws = STAYS(ctx.language), ctx.draws
    name, about = words("hotels", brand, city=city).split("|")
    rooms = draws.integer(12, 60)
    body = words(
        "hotel",
        about=about,
        price=_whole(ctx, (62 + 22 * brand + draws.integer(0, 24)) * pound),
        breakfast=_whole(ctx, draws.integer(8, 19) * pound),
        rooms=rooms,
        walk=draws.integer(3, 28),
        notice=draws.pick([1, 2, 3, 7]),
        access=draws.pick(words.list("access")),
    )
    publish_page(days_ago(ctx, 5, 120), url, name, body)
    add_form(
        ctx,
        url,
        "hotel",
        check_in={"kind": "date"},
        nights={"kind": "number", "minimum": 1, "maximum": 30},
        rooms={"kind": "number", "minimum": 1, "maximum": rooms},
        breakfast={"kind": "checkbox", "required": False},
        message={"required": False},
    )
    return link(name, url)


def _venue(ctx: Context, url: str, city: str, kind: int, pound: int) -> str:
    words, draws = STAYS(ctx.language), ctx.draws
    name, about = words("venues", kind, city=city).split("|")
    seats = draws.integer(30, 180, step=10)
    body = words(
        "venue",
        about=about,
        theatre=seats,
        banquet=seats * 7 // 10,
        price=_whole(ctx, (seats * draws.integer(7, 12) + 200) * pound),
        lunch=_whole(ctx, draws.integer(14, 32) * pound),
        walk=draws.integer(4, 35),
        notice=draws.pick([7, 14, 21, 30]),
        access=draws.pick(words.list("access")),
        equipment=draws.pick(words.list("equipment")),
    )
    publish_page(days_ago(ctx, 5, 120), url, name, body)
    add_form(
        ctx,
        url,
        "venue",
        company={},
        day={"kind": "date"},
        guests={"kind": "number", "minimum": 1, "maximum": seats},
        layout={"kind": "choice", "options": words.list("layouts")},
        lunch={"kind": "checkbox", "required": False},
        message={"required": False},
    )
    return link(name, url)


def _whole(ctx: Context, minor: int) -> int:
    pound = 100 * ctx.language.price_level
    return minor // pound * pound
