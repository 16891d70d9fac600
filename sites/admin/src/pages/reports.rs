//! What each report counts. `report` runs them, and defines `asked`, `sales` and `sold`.

use crate::grid::{Column, Kind};

pub struct Report {
    /// In its address.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub shape: Shape,
    pub takes_status: bool,
    pub columns: &'static [Column],
    pub sql: &'static str,
}

#[derive(PartialEq, Eq)]
pub enum Shape {
    /// By period, with totals.
    Series,
    Ranking,
}

const PERIOD: Column = Column::new("period", "Period", Kind::Period);
const ORDERS: Column = Column::new("orders", "Orders", Kind::Number);
const PRODUCT: Column = Column::new("name", "Product", Kind::Text).to("/products/", "id");
const SKU: Column = Column::new("sku", "SKU", Kind::Code);
const UNITS: Column = Column::new("units", "Units sold", Kind::Number);
const REVENUE: Column = money("revenue", "Revenue");
const TOTAL: Column = money("total", "Grand total");

const fn money(key: &'static str, label: &'static str) -> Column {
    Column::new(key, label, Kind::Money)
}

pub static REPORTS: [Report; 11] = [
    Report {
        name: "orders",
        title: "Orders",
        about: "Orders by the day on which they were placed, of any status or of one.",
        shape: Shape::Series,
        takes_status: true,
        columns: &[
            PERIOD,
            ORDERS,
            money("subtotal", "Subtotal"),
            money("discount", "Discounts"),
            money("shipping", "Shipping"),
            money("tax", "Tax"),
            TOTAL,
        ],
        sql: "SELECT period, count(*) AS orders, sum(subtotal) AS subtotal, sum(discount) AS discount,
            sum(shipping) AS shipping, sum(tax) AS tax, sum(total) AS total FROM asked GROUP BY 1 ORDER BY 1",
    },
    Report {
        name: "tax",
        title: "Tax",
        about: "Sales tax charged. Canceled orders are left out.",
        shape: Shape::Series,
        takes_status: false,
        columns: &[PERIOD, ORDERS, money("taxable", "Taxable sales"), money("tax", "Tax")],
        sql: "SELECT period, count(*) AS orders, sum(subtotal - discount) AS taxable, sum(tax) AS tax
            FROM sales GROUP BY 1 ORDER BY 1",
    },
    Report {
        name: "shipping",
        title: "Shipping",
        about: "Shipping charged, by method. Canceled orders are left out.",
        shape: Shape::Series,
        takes_status: false,
        columns: &[PERIOD, Column::new("method", "Method", Kind::Text), ORDERS, money("shipping", "Charged")],
        sql: "SELECT period, method, count(*) AS orders, sum(shipping) AS shipping
            FROM sales GROUP BY 1, 2 ORDER BY 1, 2",
    },
    Report {
        name: "refunds",
        title: "Refunds",
        about: "Refunds by the day on which they were paid.",
        shape: Shape::Series,
        takes_status: false,
        columns: &[PERIOD, ORDERS, money("total", "Refunded")],
        sql: "SELECT substr(refunded_at, 1, ?3) AS period, count(*) AS orders, sum(total_cents) AS total
            FROM admin_refunds JOIN shop_orders o ON o.id = order_id
            WHERE refunded_at BETWEEN ?1 AND ?2 GROUP BY 1 ORDER BY 1",
    },
    Report {
        name: "coupons",
        title: "Coupons",
        about: "Discounts given by coupons and price rules. Canceled orders are left out.",
        shape: Shape::Series,
        takes_status: false,
        columns: &[PERIOD, Column::new("coupon", "Code or rule", Kind::Text), ORDERS, money("discount", "Discounts"), TOTAL],
        sql: "SELECT period, coupon, count(*) AS orders, sum(discount) AS discount, sum(total) AS total
            FROM sales WHERE coupon NOT NULL GROUP BY 1, 2 ORDER BY 1, 2",
    },
    Report {
        name: "bestsellers",
        title: "Bestsellers",
        about: "The 30 products that sold the most units. Canceled orders are left out.",
        shape: Shape::Ranking,
        takes_status: false,
        columns: &[PRODUCT, SKU, UNITS, REVENUE],
        sql: "SELECT id, name, sku, units, revenue FROM sold JOIN shop_products ON id = product_id
            ORDER BY units DESC, name LIMIT 30",
    },
    Report {
        name: "brands",
        title: "Sales by brand",
        about: "Units sold of each brand. Canceled orders are left out.",
        shape: Shape::Ranking,
        takes_status: false,
        columns: &[Column::new("brand", "Brand", Kind::Text), UNITS, REVENUE],
        sql: "SELECT brand, sum(units) AS units, sum(revenue) AS revenue
            FROM sold JOIN shop_products ON id = product_id GROUP BY 1 ORDER BY 2 DESC, 1",
    },
    Report {
        name: "categories",
        title: "Sales by category",
        about: "Units sold in each category. Canceled orders are left out.",
        shape: Shape::Ranking,
        takes_status: false,
        columns: &[Column::new("category", "Category", Kind::Text), UNITS, REVENUE],
        sql: "SELECT category, sum(units) AS units, sum(revenue) AS revenue
            FROM sold JOIN admin_products ON id = product_id GROUP BY 1 ORDER BY 2 DESC, 1",
    },
    Report {
        name: "views",
        title: "Product views",
        about: "The 30 products whose pages were opened most.",
        shape: Shape::Ranking,
        takes_status: false,
        columns: &[PRODUCT, SKU, Column::new("views", "Views", Kind::Number)],
        sql: "SELECT id, name, sku, sum(views) AS views FROM shop_products JOIN (
                SELECT product_id, day, views FROM admin_product_views
                UNION ALL SELECT product_id, day, views FROM _shop_views
            ) ON product_id = id WHERE day BETWEEN ?1 AND ?2 GROUP BY id ORDER BY 4 DESC, name LIMIT 30",
    },
    Report {
        name: "customers",
        title: "Top customers",
        about: "The 60 customers who placed the most orders, of any status or of one.",
        shape: Shape::Ranking,
        takes_status: true,
        columns: &[super::orders::CUSTOMER, ORDERS, money("average", "Average order"), TOTAL],
        sql: "SELECT customer_id, first_name || ' ' || last_name AS customer, orders, total, total / orders AS average
            FROM (SELECT customer_id, count(*) AS orders, sum(total) AS total FROM asked GROUP BY 1)
            JOIN shop_customers ON id = customer_id ORDER BY orders DESC, total DESC LIMIT 60",
    },
    Report {
        name: "reviews",
        title: "Review activity",
        about: "Reviews by the day on which they were written, whatever their status.",
        shape: Shape::Series,
        takes_status: false,
        columns: &[
            PERIOD,
            Column::new("reviews", "Reviews", Kind::Number),
            Column::new("good", "4 or 5 stars", Kind::Number),
            Column::new("poor", "1 or 2 stars", Kind::Number),
        ],
        sql: "SELECT substr(written, 1, ?3) AS period, count(*) AS reviews, sum(stars >= 4) AS good,
            sum(stars <= 2) AS poor FROM admin_reviews WHERE written BETWEEN ?1 AND ?2 GROUP BY 1 ORDER BY 1",
    },
];
