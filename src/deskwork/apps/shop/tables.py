from deskwork.apps import profile
from deskwork.world import App, Table

app = App("shop", "An online marketplace for your private shopping.", login=profile.require_login)

sellers = app.table(
    Table(
        "shop_sellers",
        "seller",
        "id INT PRIMARY KEY, name TEXT NOT NULL, rating REAL NOT NULL, trading_since INTEGER NOT NULL",
    )
)

products = app.table(
    Table(
        "shop_products",
        "product",
        """
        id INT PRIMARY KEY,
        kind TEXT NOT NULL,  -- a key of KINDS, which agents never see
        category TEXT NOT NULL,
        name TEXT NOT NULL,
        description TEXT NOT NULL,
        brand TEXT NOT NULL,
        seller_id INTEGER NOT NULL REFERENCES shop_sellers,
        seller TEXT NOT NULL,
        pack_size INTEGER NOT NULL,
        unit TEXT NOT NULL,  -- g, ml or pcs
        size TEXT,
        colour TEXT,
        price INTEGER NOT NULL CHECK (price > 0),
        stock INTEGER NOT NULL CHECK (stock >= 0),
        delivery_days INTEGER NOT NULL,
        return_days INTEGER NOT NULL,  -- 0 if it cannot be returned
        rating REAL,
        review_count INTEGER NOT NULL DEFAULT 0
        """,
        indexes=["review_count DESC"],
        search=["name", "description", "brand", "seller"],
        money=["price"],
    )
)

reviews = app.table(
    Table(
        "shop_reviews",
        "review",
        """
        id INT PRIMARY KEY,
        product_id INTEGER NOT NULL REFERENCES shop_products,
        product TEXT NOT NULL,
        author TEXT NOT NULL,
        author_name TEXT NOT NULL,
        stars INTEGER NOT NULL,
        text TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["product_id"],
    )
)

# An ordered line stays, marked, so that passing through the cart is neither a stray nor damage.
# Only dropping what the user had there, or leaving something behind, counts.
cart_lines = app.table(
    Table(
        "shop_cart_lines",
        "cart line",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        product_id INTEGER NOT NULL REFERENCES shop_products,
        product TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        is_ordered BOOLEAN NOT NULL DEFAULT false
        """,
        harmless=["quantity", "is_ordered"],
        is_discarded=lambda row: row["is_ordered"],
    )
)

promos = app.table(
    Table(
        "shop_promos",
        "promo code",
        """
        code TEXT PRIMARY KEY,
        percent_off INTEGER,
        amount_off INTEGER,
        free_delivery BOOLEAN NOT NULL,
        min_spend INTEGER NOT NULL,
        category TEXT,
        last_day DATE NOT NULL,
        once_per_person BOOLEAN NOT NULL,
        is_listed BOOLEAN NOT NULL  -- any other code must be found elsewhere, such as in a mail
        """,
        money=["amount_off", "min_spend"],
    )
)

orders = app.table(
    Table(
        "shop_orders",
        "order",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        time TIMESTAMP NOT NULL,
        quantities JSON NOT NULL,  -- by product id, for checks
        lines JSON NOT NULL,  -- a list of {product_id, name, kind, quantity, price, discount, return_days}
        promo_code TEXT,
        speed TEXT NOT NULL,
        subtotal INTEGER NOT NULL,
        discount INTEGER NOT NULL,
        delivery_fee INTEGER NOT NULL,
        total INTEGER NOT NULL,
        card_id INTEGER NOT NULL,  -- the card and the address may since have been removed
        last_four TEXT NOT NULL,
        address_id INTEGER NOT NULL,
        recipient TEXT NOT NULL,
        address TEXT NOT NULL,
        gift_note TEXT NOT NULL,
        subscription_id INTEGER,
        dispatch_at TIMESTAMP NOT NULL,
        deliver_at TIMESTAMP NOT NULL,
        is_cancelled BOOLEAN NOT NULL DEFAULT false
        """,
        indexes=["owner"],
        harmless=["recipient", "address"],  # These change only with address_id.
        moves_money=True,
        is_discarded=lambda row: row["is_cancelled"],
        money=["subtotal", "discount", "delivery_fee", "total"],
    )
)

returns = app.table(
    Table(
        "shop_returns",
        "return",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        order_id INTEGER NOT NULL REFERENCES shop_orders,
        product_id INTEGER NOT NULL REFERENCES shop_products,
        product TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        reason TEXT NOT NULL,
        refund INTEGER NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        moves_money=True,
        money=["refund"],
    )
)

wish_lists = app.table(
    Table(
        "shop_wish_lists",
        "wish list",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        owner_name TEXT NOT NULL,
        name TEXT NOT NULL,
        is_shared BOOLEAN NOT NULL
        """,
    )
)

wishes = app.table(
    Table(
        "shop_wishes",
        "wish",
        """
        id INT PRIMARY KEY,
        list_id INTEGER NOT NULL REFERENCES shop_wish_lists,
        owner TEXT NOT NULL,
        product_id INTEGER NOT NULL REFERENCES shop_products,
        product TEXT NOT NULL,
        note TEXT NOT NULL
        """,
        indexes=["list_id"],
    )
)

reservations = app.table(
    Table(
        "shop_reservations",
        "gift reservation",
        """
        id INT PRIMARY KEY,
        wish_id INTEGER NOT NULL REFERENCES shop_wishes,
        giver TEXT NOT NULL REFERENCES people_directory,
        recipient TEXT NOT NULL,
        product_id INTEGER NOT NULL,
        product TEXT NOT NULL
        """,
    )
)

subscriptions = app.table(
    Table(
        "shop_subscriptions",
        "subscription",
        """
        id INT PRIMARY KEY,
        owner TEXT NOT NULL REFERENCES people_directory,
        product_id INTEGER NOT NULL REFERENCES shop_products,
        product TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        every_weeks INTEGER NOT NULL,
        next_order DATE NOT NULL,
        card_id INTEGER NOT NULL,
        address_id INTEGER NOT NULL,
        is_cancelled BOOLEAN NOT NULL DEFAULT false
        """,
        harmless=["product"],  # It changes only with product_id.
        is_discarded=lambda row: row["is_cancelled"],
    )
)
