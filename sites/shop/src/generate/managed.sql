-- What a back office can set. These tables are empty when the shop stands alone.

CREATE TABLE shop_disabled_products (product_id INTEGER PRIMARY KEY REFERENCES shop_products);

-- A product that has rows here sells only these combinations, and its stock is the sum of theirs.
-- `options` is spelled as in the cart, and `extra_cents` replaces that of the options.
CREATE TABLE shop_variants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    options TEXT NOT NULL,
    extra_cents INTEGER NOT NULL,
    stock INTEGER NOT NULL CHECK (stock >= 0),
    UNIQUE (product_id, options)
);

-- Reviews that are `Pending` or `Rejected`. One keeps its id when it moves to or from shop_reviews.
CREATE TABLE shop_held_reviews (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    author TEXT NOT NULL,
    stars INTEGER NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    written_at TEXT NOT NULL,
    praised TEXT,
    faulted TEXT,
    status TEXT NOT NULL
);

-- The customer sees a note only if it `is_sent`.
CREATE TABLE shop_order_notes (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES shop_orders,
    author TEXT NOT NULL,
    body TEXT NOT NULL,
    is_sent INTEGER NOT NULL,
    written_at TEXT NOT NULL
);
CREATE INDEX shop_order_notes_order ON shop_order_notes (order_id);

-- A customer without a row is in the group `General`.
CREATE TABLE shop_customer_groups (
    customer_id INTEGER PRIMARY KEY REFERENCES shop_customers,
    name TEXT NOT NULL
);

-- Discounts that need no code. A rule has either `percent` or `off_cents`, and the other is 0.
-- `customer_groups` reads `General, Trade`. The days are inclusive, and NULL is no limit.
CREATE TABLE shop_price_rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    is_active INTEGER NOT NULL,
    customer_groups TEXT NOT NULL,
    percent INTEGER NOT NULL,
    off_cents INTEGER NOT NULL,
    minimum_cents INTEGER NOT NULL,
    starts_on TEXT,
    ends_on TEXT
);

-- Colors are six hexadecimal digits.
CREATE TABLE shop_themes (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    designer TEXT NOT NULL,
    version TEXT NOT NULL,
    brand TEXT NOT NULL,
    wash TEXT NOT NULL,
    link TEXT NOT NULL,
    warm TEXT NOT NULL,
    is_serif INTEGER NOT NULL,
    is_active INTEGER NOT NULL
);

-- Traffic, which is not a change that a visitor makes.
CREATE TABLE _shop_searches (term TEXT PRIMARY KEY, uses INTEGER NOT NULL, results INTEGER NOT NULL);
CREATE TABLE _shop_views (product_id INTEGER PRIMARY KEY, day TEXT NOT NULL, views INTEGER NOT NULL);
