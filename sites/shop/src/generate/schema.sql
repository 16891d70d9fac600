CREATE TABLE shop_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE shop_pages (
    id INTEGER PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE shop_categories (
    id INTEGER PRIMARY KEY,
    parent_id INTEGER REFERENCES shop_categories,
    depth INTEGER NOT NULL,
    name TEXT NOT NULL,
    slug TEXT NOT NULL UNIQUE,
    tagline TEXT NOT NULL,
    picture TEXT NOT NULL
);

CREATE TABLE shop_products (
    id INTEGER PRIMARY KEY,
    category_id INTEGER NOT NULL REFERENCES shop_categories,
    brand TEXT NOT NULL,
    price_cents INTEGER NOT NULL,
    was_cents INTEGER,
    stock INTEGER NOT NULL CHECK (stock >= 0),
    rating_tenths INTEGER NOT NULL DEFAULT 0,
    review_count INTEGER NOT NULL DEFAULT 0,
    popularity INTEGER NOT NULL,
    has_options INTEGER NOT NULL,
    added_at TEXT NOT NULL,
    sku TEXT NOT NULL,
    name TEXT NOT NULL,
    slug TEXT NOT NULL UNIQUE,
    picture TEXT NOT NULL,
    keywords TEXT NOT NULL,
    description TEXT NOT NULL
);
CREATE INDEX shop_products_category ON shop_products (category_id);
CREATE INDEX shop_products_popularity ON shop_products (popularity);
CREATE INDEX shop_products_added ON shop_products (added_at);
-- For a listing's tallies. It is partial so that templates' queries keep their plans, and with them their row order.
CREATE INDEX shop_products_tallied ON shop_products (brand, category_id, price_cents, was_cents, stock, rating_tenths)
    WHERE price_cents >= 0;

CREATE TABLE shop_specs (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    name TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX shop_specs_product ON shop_specs (product_id);

CREATE TABLE shop_options (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    extra_cents INTEGER NOT NULL,
    color TEXT
);
CREATE INDEX shop_options_product ON shop_options (product_id);

CREATE TABLE shop_customers (
    id INTEGER PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    joined_at TEXT NOT NULL
);

CREATE TABLE shop_addresses (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    name TEXT NOT NULL,
    street TEXT NOT NULL,
    unit TEXT NOT NULL,
    city TEXT NOT NULL,
    state TEXT NOT NULL,
    zip TEXT NOT NULL,
    phone TEXT NOT NULL,
    is_default_shipping INTEGER NOT NULL DEFAULT 0,
    is_default_billing INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX shop_addresses_customer ON shop_addresses (customer_id);

CREATE TABLE shop_cards (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    label TEXT NOT NULL,
    expires TEXT NOT NULL
);

CREATE TABLE shop_reviews (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    author TEXT NOT NULL,
    stars INTEGER NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    written_at TEXT NOT NULL,
    praised TEXT,
    faulted TEXT
);
CREATE INDEX shop_reviews_product ON shop_reviews (product_id);
CREATE INDEX shop_reviews_customer ON shop_reviews (customer_id);

CREATE TABLE shop_wishes (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    UNIQUE (customer_id, product_id)
);

CREATE TABLE shop_comparisons (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    UNIQUE (customer_id, product_id)
);

CREATE TABLE shop_coupons (
    id INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    percent INTEGER NOT NULL,
    minimum_cents INTEGER NOT NULL,
    expires_at TEXT NOT NULL,
    is_advertised INTEGER NOT NULL
);

-- What has been chosen for the next order. There is no row until something has.
CREATE TABLE shop_checkouts (
    customer_id INTEGER PRIMARY KEY REFERENCES shop_customers,
    coupon TEXT,
    address_id INTEGER REFERENCES shop_addresses ON DELETE SET NULL,
    shipping_method TEXT
);

CREATE TABLE shop_cart_items (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    options TEXT NOT NULL,
    quantity INTEGER NOT NULL,
    extra_cents INTEGER NOT NULL,
    picture TEXT NOT NULL,
    UNIQUE (customer_id, product_id, options)
);

-- `id` is the order number. The address is a copy, so the address book cannot rewrite history.
CREATE TABLE shop_orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES shop_customers,
    placed_at TEXT NOT NULL,
    status TEXT NOT NULL,
    arrives_at TEXT NOT NULL,
    shipping_method TEXT NOT NULL,
    payment TEXT NOT NULL,
    coupon TEXT,
    subtotal_cents INTEGER NOT NULL,
    discount_cents INTEGER NOT NULL,
    shipping_cents INTEGER NOT NULL,
    tax_cents INTEGER NOT NULL,
    total_cents INTEGER NOT NULL,
    name TEXT NOT NULL,
    street TEXT NOT NULL,
    unit TEXT NOT NULL,
    city TEXT NOT NULL,
    state TEXT NOT NULL,
    zip TEXT NOT NULL,
    phone TEXT NOT NULL,
    tracking TEXT,
    cancel_reason TEXT
);
CREATE INDEX shop_orders_customer ON shop_orders (customer_id);

CREATE TABLE shop_order_items (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES shop_orders,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    options TEXT NOT NULL,
    quantity INTEGER NOT NULL,
    unit_cents INTEGER NOT NULL,
    picture TEXT NOT NULL
);
CREATE INDEX shop_order_items_order ON shop_order_items (order_id);

CREATE TABLE shop_subscribers (
    id INTEGER PRIMARY KEY,
    email TEXT NOT NULL UNIQUE,
    subscribed_at TEXT NOT NULL
);

CREATE TABLE shop_messages (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER REFERENCES shop_customers,
    name TEXT NOT NULL,
    email TEXT NOT NULL,
    topic TEXT NOT NULL,
    order_id INTEGER,
    body TEXT NOT NULL,
    attachment_name TEXT,
    attachment_bytes INTEGER,
    sent_at TEXT NOT NULL
);

-- One row for each lasting thing that a visit can change, to tell at a glance what it did change.
-- Carts and comparisons do not last, and are left out.
CREATE VIEW shop_footprint (area, state) AS
SELECT 'orders', count(*) FROM shop_orders
UNION ALL SELECT 'cancellations', count(*) FROM shop_orders WHERE status = 'Canceled'
UNION ALL SELECT 'reviews', count(*) FROM shop_reviews
UNION ALL SELECT 'messages', count(*) FROM shop_messages
UNION ALL SELECT 'subscribers', count(*) FROM shop_subscribers
UNION ALL SELECT 'customers', count(*) FROM shop_customers
UNION ALL SELECT 'profile', concat_ws(' ', first_name, last_name, email, substr(password_hash, 1, 8))
    FROM shop_customers WHERE id = 1
UNION ALL SELECT 'wishes', group_concat(product_id, ' ' ORDER BY product_id)
    FROM shop_wishes WHERE customer_id = 1
UNION ALL SELECT 'addresses', group_concat(concat_ws(' ', name, street, unit, city, state, zip, phone,
        iif(is_default_shipping, '(shipping)', NULL), iif(is_default_billing, '(billing)', NULL)), '; ' ORDER BY id)
    FROM shop_addresses WHERE customer_id = 1;
