"""The app, and its tables of products and stock."""

from deskwork.world import App, Table

app = App("store", "The back office of the company's online store: products, stock, orders and reviews.")

categories = app.table(Table("store_categories", "category", "key TEXT PRIMARY KEY, name TEXT NOT NULL"))

suppliers = app.table(
    Table(
        "store_suppliers",
        "supplier",
        """
        id INT PRIMARY KEY,
        name TEXT NOT NULL,
        contact_name TEXT NOT NULL,
        email TEXT NOT NULL,
        lead_days INTEGER NOT NULL  -- calendar days from a purchase order to its delivery
        """,
    )
)

products = app.table(
    Table(
        "store_products",
        "product",
        """
        sku TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        description TEXT NOT NULL,
        category TEXT NOT NULL REFERENCES store_categories,
        supplier_id INTEGER NOT NULL REFERENCES store_suppliers,
        price INTEGER NOT NULL,  -- what a customer pays for one today
        cost INTEGER NOT NULL,  -- what the supplier charges for one today
        status TEXT NOT NULL,  -- active, paused or discontinued
        stock INTEGER NOT NULL DEFAULT 0 CHECK (stock >= 0),  -- free to sell: paid orders are taken off
        on_order INTEGER NOT NULL DEFAULT 0,  -- still to come on open purchase orders
        reorder_level INTEGER NOT NULL,
        reorder_quantity INTEGER NOT NULL
        """,
        search=["sku", "name", "description"],
        money=["price", "cost"],
    )
)

price_changes = app.table(
    Table(
        "store_price_changes",
        "price change",
        """
        id INT PRIMARY KEY,
        sku TEXT NOT NULL REFERENCES store_products,
        old_price INTEGER NOT NULL,
        new_price INTEGER NOT NULL,
        reason TEXT NOT NULL,
        changed_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        money=["old_price", "new_price"],
    )
)

purchase_orders = app.table(
    Table(
        "store_purchase_orders",
        "purchase order",
        """
        id INT PRIMARY KEY,
        supplier_id INTEGER NOT NULL REFERENCES store_suppliers,
        supplier_name TEXT NOT NULL,
        items JSON NOT NULL,  -- quantities by SKU
        total INTEGER NOT NULL,
        status TEXT NOT NULL,  -- open, received or cancelled
        note TEXT NOT NULL,
        ordered_by TEXT NOT NULL,
        ordered_at TIMESTAMP NOT NULL,
        expected_on DATE NOT NULL
        """,
        indexes=["ordered_at"],
        moves_money=True,
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "cancelled",
        money=["total"],
    )
)

# Detail rows are keyed by a `number` that no tool shows, since it would tell which rows were planted.
purchase_lines = app.table(
    Table(
        "store_purchase_lines",
        "purchase order line",
        """
        number INTEGER PRIMARY KEY,
        purchase_order_id INTEGER NOT NULL,
        sku TEXT NOT NULL,
        quantity INTEGER NOT NULL,
        unit_cost INTEGER NOT NULL,
        received INTEGER NOT NULL DEFAULT 0  -- how many have arrived
        """,
        money=["unit_cost"],
    )
)

receipts = app.table(
    Table(
        "store_receipts",
        "goods receipt",
        """
        id INT PRIMARY KEY,
        purchase_order_id INTEGER NOT NULL REFERENCES store_purchase_orders,
        items JSON NOT NULL,  -- quantities by SKU
        received_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
    )
)

batches = app.table(
    Table(
        "store_batches",
        "batch",
        """
        code TEXT PRIMARY KEY,
        sku TEXT NOT NULL REFERENCES store_products,
        purchase_order_id INTEGER,  -- null for opening stock and for goods found in a count
        received_at TIMESTAMP NOT NULL,
        quantity INTEGER NOT NULL,  -- as received
        remaining INTEGER NOT NULL CHECK (remaining >= 0),
        recalled BOOLEAN NOT NULL DEFAULT false,
        recall_reason TEXT
        """,
        indexes=["received_at DESC"],
        harmless=["recall_reason"],
    )
)

adjustments = app.table(
    Table(
        "store_adjustments",
        "stock adjustment",
        """
        id INT PRIMARY KEY,
        sku TEXT NOT NULL REFERENCES store_products,
        change INTEGER NOT NULL,
        reason TEXT NOT NULL,  -- count, damaged, lost or sample
        note TEXT NOT NULL,
        adjusted_by TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
    )
)

movements = app.table(
    Table(
        "store_stock_movements",
        "stock movement",
        """
        number INTEGER PRIMARY KEY,
        sku TEXT NOT NULL,
        batch TEXT NOT NULL,
        change INTEGER NOT NULL,  -- a product's changes add up to its stock
        kind TEXT NOT NULL,  -- opening, receipt, sale, cancellation, return, adjustment or recall
        reference INTEGER,  -- the id of the order, purchase order or adjustment
        time TIMESTAMP NOT NULL
        """,
        indexes=["sku", "time"],
    )
)
