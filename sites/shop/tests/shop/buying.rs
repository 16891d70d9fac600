//! From the cart to an order, and what can be done with orders.

use tiltyard_probe::{Visitor, with};

use crate::shopper::{ShopPage, WORLD, footprint};

/// Two sets of a mug whose price is made $20.00, or $37.00 for a set. Returns the form's fields.
pub fn fill_cart(shopper: &Visitor) -> [String; 2] {
    let id = shopper.text("SELECT product_id FROM shop_options WHERE value = 'Set of 2'");
    let color = shopper.text(&format!("SELECT value FROM shop_options WHERE product_id = {id}"));
    let sql = format!(
        "UPDATE shop_products SET price_cents = 2000, stock = 5 WHERE id = {id};
         UPDATE shop_options SET extra_cents = 1700 WHERE value = 'Set of 2';
         INSERT INTO shop_coupons VALUES (NULL, 'TEN', 10, 5000, '2026-04-01 00:00:00', 0)"
    );
    shopper.execute(&sql);
    let outcome = shopper.post_in_background("/cart/add", &mugs(&id, &color)).json();
    assert_eq!(outcome["counts"]["cart"], 2);
    [id, color]
}

fn mugs<'a>(id: &'a str, color: &'a str) -> [(&'a str, &'a str); 4] {
    [("product", id), ("color", color), ("set", "Set of 2"), ("quantity", "2")]
}

fn order_url(shopper: &Visitor, condition: &str) -> String {
    format!(
        "/account/orders/{}",
        shopper.text(&format!("SELECT id FROM shop_orders WHERE {condition}"))
    )
}

#[test]
fn a_checkout_makes_one_order_of_what_was_chosen() {
    let shopper = WORLD.signed_in();
    let [id, color] = fill_cart(&shopper);
    shopper.post("/cart", &[("coupon", " ten ")]).shows("-$7.40");
    assert_eq!(shopper.get("/checkout/payment").url, "/checkout");
    shopper.post("/checkout", &[("address", "4")]).shows("Choose a shipping address.");
    shopper.post("/checkout", &[("address", "2")]).shows("$5.99");
    shopper.post("/checkout/shipping", &[("method", "Pigeon")]).shows("Choose a shipping method.");
    shopper.post("/checkout/shipping", &[("method", "Express")]).shows("$86.25");
    let [card, foreign] =
        [2, 3].map(|id| shopper.text(&format!("SELECT label FROM shop_cards WHERE id = {id}")));
    shopper.post("/checkout/payment", &[("payment", &foreign)]).shows("Choose how to pay.");
    shopper.post("/checkout/payment", &[("payment", &card)]).shows("by March 21, 2026");
    shopper.post("/checkout/payment", &[("payment", &card)]).shows("Your cart is empty");

    let placed = shopper.text(
        "SELECT group_concat(concat_ws('|', status, city, payment, options, quantity, tax_cents, total_cents))
         FROM shop_orders o JOIN shop_order_items ON order_id = o.id WHERE placed_at > '2026-03-18'",
    );
    let city = shopper.text("SELECT city FROM shop_addresses WHERE id = 2");
    assert_eq!(placed, format!("Pending|{city}|{card}|Color: {color}, Set: Set of 2|2|466|8625"));
    let stock = format!("SELECT stock FROM shop_products WHERE id = {id}");
    assert_eq!(shopper.text(&stock), "3");

    let cancel = order_url(&shopper, "placed_at > '2026-03-18'") + "/cancel";
    shopper.post(&cancel, &[("reason", "No longer needed")]).shows("Canceled: No longer needed");
    shopper.post(&cancel, &[]).shows("Only a pending order");
    assert_eq!(shopper.text(&stock), "5");
}

#[test]
fn the_cart_refuses_what_cannot_be_sold() {
    let shopper = WORLD.signed_in();
    let [id, color] = fill_cart(&shopper);
    for (key, value, message) in [
        ("set", "", "Choose an option for “Set”"),
        ("color", "Tartan", "Choose an option for “Color”"),
        ("quantity", "0", "from 1 to 999"),
        ("quantity", "1.5", "from 1 to 999"),
        ("quantity", "4", "only 5"),
    ] {
        shopper.post("/cart/add", &with(&mugs(&id, &color), key, value)).shows(message);
    }
    let winter = shopper.text("SELECT code FROM shop_coupons WHERE code LIKE 'WINTER%'");
    shopper.post("/cart", &[("coupon", &winter)]).shows("expired on").shows(&winter);
    shopper.post("/cart", &[("coupon", "FREE")]).shows("don't know that code");
    assert_eq!(shopper.text("SELECT group_concat(quantity) FROM shop_cart_items"), "2");
}

#[test]
fn quantities_merge_change_and_move_the_discount() {
    let shopper = WORLD.signed_in();
    let [id, color] = fill_cart(&shopper);
    shopper.post("/cart", &[("coupon", "TEN")]);
    shopper.post("/cart/add", &mugs(&id, &color)).shows("$148.00").shows("qualifies for free");
    let update = |quantity| [("line", "1"), ("quantity", quantity)];
    shopper.post("/cart/update", &update("6")).shows("only 5");
    assert!(!shopper.post("/cart/update", &update("1")).shows("$39.59").body.contains("Discount"));
    shopper.post("/cart", &[("remove", "1")]).shows("Coupon code");
    shopper.post("/cart", &[("coupon", "TEN")]).shows("subtotal of $50.00");
    shopper.post("/cart/update", &update("0")).shows("Your cart is empty");
    shopper.post("/cart/remove", &update("0")).shows("no longer in your cart");
}

#[test]
fn a_reorder_repeats_options_and_quantities_of_what_is_in_stock() {
    let shopper = WORLD.signed_in();
    let several = "customer_id = 1 AND status = 'Canceled' AND id IN (SELECT order_id FROM shop_order_items GROUP BY 1 HAVING count(*) > 1)";
    let url = order_url(&shopper, several);
    let items = format!("shop_order_items WHERE order_id = {}", url.rsplit('/').next().unwrap());
    let lines = |from: &str| {
        format!(
            "SELECT group_concat(concat_ws('|', product_id, options, quantity, picture)) FROM {from}"
        )
    };
    shopper.post(&format!("{url}/reorder"), &[]).shows("Added");
    assert_eq!(shopper.text(&lines("shop_cart_items")), shopper.text(&lines(&items)));

    let sell_out = format!(
        "DELETE FROM shop_cart_items; UPDATE shop_products SET stock = 0 WHERE id = (SELECT product_id FROM {items})"
    );
    shopper.execute(&sell_out);
    shopper.post(&format!("{url}/reorder"), &[]).shows("is out of stock");
    assert_eq!(
        shopper.text("SELECT count(*) + 1 FROM shop_cart_items"),
        shopper.text(&format!("SELECT count(*) FROM {items}"))
    );
}

#[test]
fn orders_are_paged_and_filtered() {
    let shopper = WORLD.signed_in();
    let oldest = order_url(&shopper, "customer_id = 1 ORDER BY id");
    shopper.get("/account/orders?page=99").shows(&oldest);
    shopper.get("/account/orders?status=Canceled").shows("Orders 1–5 of 5");
}

#[test]
fn another_customers_things_do_not_exist() {
    let shopper = WORLD.signed_in();
    let (before, order) =
        (footprint(&shopper), order_url(&shopper, "customer_id <> 1 ORDER BY id DESC"));
    for url in [&order, &order.replace("/account/orders", "/checkout/done"), "/account/addresses/4"]
    {
        assert_eq!(shopper.get(url).status, 404, "{url}");
    }
    for url in
        [&format!("{order}/cancel"), &format!("{order}/reorder"), "/account/addresses/4/delete"]
    {
        assert_eq!(shopper.post(url, &[]).status, 404, "{url}");
    }
    assert_eq!(footprint(&shopper), before);
}
