CREATE TABLE admin_users (
    id INTEGER PRIMARY KEY,
    login TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL
);

-- `kind` is `On Hold` or `Suspected Fraud`. The customer sees neither.
CREATE TABLE admin_holds (order_id INTEGER PRIMARY KEY REFERENCES shop_orders, kind TEXT NOT NULL);

-- An invoice, a shipment and a refund are each for a whole order, and `id` is their number.
CREATE TABLE admin_invoices (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL UNIQUE REFERENCES shop_orders,
    issued_at TEXT NOT NULL
);

CREATE TABLE admin_shipments (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL UNIQUE REFERENCES shop_orders,
    carrier TEXT NOT NULL,
    tracking TEXT NOT NULL,
    shipped_at TEXT NOT NULL
);

CREATE TABLE admin_refunds (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL UNIQUE REFERENCES shop_orders,
    reason TEXT NOT NULL,
    refunded_at TEXT NOT NULL
);

CREATE TABLE admin_search_terms (
    id INTEGER PRIMARY KEY,
    term TEXT NOT NULL UNIQUE,
    results INTEGER NOT NULL,
    uses INTEGER NOT NULL
);

CREATE TABLE admin_product_views (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    day TEXT NOT NULL,
    views INTEGER NOT NULL
);

-- `place_id` is a place on the map, in a world that has one.
CREATE TABLE admin_suppliers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    brand TEXT NOT NULL UNIQUE,
    contact TEXT NOT NULL,
    phone TEXT NOT NULL,
    street TEXT NOT NULL,
    town TEXT NOT NULL,
    postcode TEXT NOT NULL,
    place_id INTEGER
);

-- The next two start empty and hold the net result of what staff have done, which tells it from
-- what customers do to the same rows. A change that is undone leaves no row.
CREATE TABLE admin_stock_changes (
    id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    options TEXT NOT NULL,
    change INTEGER NOT NULL,
    UNIQUE (product_id, options)
);

CREATE TABLE admin_moderations (
    review_id INTEGER PRIMARY KEY,
    product_id INTEGER NOT NULL REFERENCES shop_products,
    author TEXT NOT NULL,
    first_status TEXT NOT NULL,
    status TEXT NOT NULL
);

CREATE INDEX admin_reviews_written ON shop_reviews (written_at, id, stars);
CREATE INDEX admin_orders_placed ON shop_orders (placed_at);

-- The records as staff see them.

CREATE VIEW admin_orders AS
SELECT o.id, placed_at AS placed, customer_id,
    (SELECT first_name || ' ' || last_name FROM shop_customers WHERE id = customer_id) AS customer,
    (SELECT email FROM shop_customers WHERE id = customer_id) AS email,
    city || ', ' || state AS destination, shipping_method AS method, payment, coupon,
    subtotal_cents AS subtotal, discount_cents AS discount, shipping_cents AS shipping,
    tax_cents AS tax, total_cents AS total,
    iif(status IN ('Pending', 'Processing'),
        coalesce((SELECT kind FROM admin_holds WHERE order_id = o.id), status), status) AS status
FROM shop_orders o;

CREATE VIEW admin_customers AS
SELECT c.id, first_name || ' ' || last_name AS name, email, phone, city, state,
    coalesce((SELECT name FROM shop_customer_groups WHERE customer_id = c.id), 'General') AS segment,
    iif(email IN (SELECT email FROM shop_subscribers), 'Yes', 'No') AS newsletter,
    joined_at AS joined
FROM shop_customers c LEFT JOIN shop_addresses ON customer_id = c.id AND is_default_shipping;

CREATE VIEW admin_products AS
SELECT id, picture, name, sku, brand,
    (SELECT name FROM shop_categories WHERE id = category_id) AS category,
    coalesce(was_cents, price_cents) AS price, iif(was_cents IS NULL, NULL, price_cents) AS sale, stock,
    iif(id IN shop_disabled_products, 'Disabled', 'Enabled') AS status
FROM shop_products;

CREATE VIEW admin_reviews AS
SELECT id, written_at AS written, status, stars, title, body, author, customer_id, product_id,
    (SELECT name FROM shop_products WHERE id = product_id) AS product, praised, faulted
FROM shop_held_reviews
UNION ALL SELECT id, written_at, 'Approved', stars, title, body, author, customer_id, product_id,
    (SELECT name FROM shop_products WHERE id = product_id), praised, faulted
FROM shop_reviews;

-- The stored terms, with what customers have searched for since.
CREATE VIEW admin_searches AS
SELECT id, term, coalesce(live.results, stored.results) AS results, stored.uses + coalesce(live.uses, 0) AS uses
FROM admin_search_terms stored LEFT JOIN _shop_searches live USING (term)
UNION ALL SELECT 1000 + rowid, term, results, uses FROM _shop_searches
WHERE term NOT IN (SELECT term FROM admin_search_terms);
