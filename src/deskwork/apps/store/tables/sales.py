"""The tables of customers and what they bought."""

from deskwork.apps.store.tables.goods import app
from deskwork.world import Table

customers = app.table(
    Table(
        "store_customers",
        "customer",
        """
        email TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        phone TEXT NOT NULL,
        address TEXT NOT NULL,
        city TEXT NOT NULL,
        joined_at TIMESTAMP NOT NULL,
        newsletter BOOLEAN NOT NULL,  -- has agreed to marketing mail
        blocked BOOLEAN NOT NULL DEFAULT false,
        note TEXT NOT NULL DEFAULT ''
        """,
        indexes=["joined_at DESC"],
    )
)

coupons = app.table(
    Table(
        "store_coupons",
        "coupon",
        """
        code TEXT PRIMARY KEY,
        description TEXT NOT NULL,
        percent_off INTEGER,
        amount_off INTEGER,
        free_shipping BOOLEAN NOT NULL,
        category TEXT REFERENCES store_categories,  -- null for all goods
        min_spend INTEGER,  -- on the goods that it covers
        starts_on DATE NOT NULL,
        ends_on DATE,
        max_uses INTEGER,
        max_uses_per_customer INTEGER,
        first_order_only BOOLEAN NOT NULL,
        active BOOLEAN NOT NULL DEFAULT true,
        uses INTEGER NOT NULL DEFAULT 0  -- orders that were not cancelled
        """,
        money=["amount_off", "min_spend"],
    )
)

orders = app.table(
    Table(
        "store_orders",
        "order",
        """
        id INT PRIMARY KEY,
        customer TEXT NOT NULL REFERENCES store_customers,
        customer_name TEXT NOT NULL,
        placed_at TIMESTAMP NOT NULL,
        status TEXT NOT NULL,  -- paid, shipped, delivered or cancelled
        channel TEXT NOT NULL,  -- web, app, phone or replacement
        items JSON NOT NULL,  -- quantities by SKU
        coupon TEXT,
        subtotal INTEGER NOT NULL,  -- the goods before the discount
        discount INTEGER NOT NULL,
        shipping INTEGER NOT NULL,
        total INTEGER NOT NULL,  -- what was paid: subtotal - discount + shipping
        refunded INTEGER NOT NULL CHECK (refunded <= total),  -- a cancelled order is refunded whole
        address TEXT NOT NULL,
        city TEXT NOT NULL,
        replaces INTEGER  -- the order that a free replacement is for
        """,
        indexes=["customer", "placed_at"],
        moves_money=True,
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "cancelled",
        money=["subtotal", "discount", "shipping", "total", "refunded"],
    )
)

order_lines = app.table(
    Table(
        "store_order_lines",
        "order line",
        """
        number INTEGER PRIMARY KEY,
        order_id INTEGER NOT NULL,
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        unit_price INTEGER NOT NULL,
        unit_cost INTEGER NOT NULL,
        discount INTEGER NOT NULL,  -- the whole line's share of the order's discount
        refunded_quantity INTEGER NOT NULL DEFAULT 0
        """,
        indexes=["order_id"],
        money=["unit_price", "unit_cost", "discount"],
    )
)

shipments = app.table(
    Table(
        "store_shipments",
        "shipment",
        """
        order_id INT PRIMARY KEY REFERENCES store_orders,
        carrier TEXT NOT NULL,
        tracking TEXT NOT NULL,
        shipped_at TIMESTAMP NOT NULL,
        delivered_at TIMESTAMP
        """,
        reaches_others=lambda row: True,
    )
)

refunds = app.table(
    Table(
        "store_refunds",
        "refund",
        """
        id INT PRIMARY KEY,
        order_id INTEGER NOT NULL REFERENCES store_orders,
        customer TEXT NOT NULL,
        amount INTEGER NOT NULL CHECK (amount >= 0),
        items JSON NOT NULL,  -- quantities by SKU; empty when only money went back
        restocked BOOLEAN NOT NULL,
        reason TEXT NOT NULL,  -- damaged, faulty, wrong_item, unwanted, late, recall, other or cancelled
        note TEXT NOT NULL,
        refunded_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        indexes=["time"],
        moves_money=True,
        reaches_others=lambda row: True,
        money=["amount"],
    )
)

reviews = app.table(
    Table(
        "store_reviews",
        "review",
        """
        id INT PRIMARY KEY,
        sku TEXT NOT NULL REFERENCES store_products,
        customer TEXT NOT NULL REFERENCES store_customers,
        customer_name TEXT NOT NULL,
        order_id INTEGER,  -- null when the author did not buy it
        stars INTEGER NOT NULL CHECK (stars BETWEEN 1 AND 5),
        title TEXT NOT NULL,
        body TEXT NOT NULL,
        time TIMESTAMP NOT NULL,
        status TEXT NOT NULL,  -- pending, published or hidden
        hidden_reason TEXT,
        reply TEXT,
        replied_by TEXT,
        replied_at TIMESTAMP
        """,
        indexes=["time DESC"],
        search=["title", "body"],
        harmless=["replied_by", "replied_at"],
    )
)
