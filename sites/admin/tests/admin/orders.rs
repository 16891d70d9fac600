//! Handling orders, and what the customer sees of it.

use tiltyard_probe::{Visitor, with};

use crate::staff::{bulk, staff_and_shopper};

/// A pending order of the usual customer: its number, and its addresses for staff and for her.
fn her_order(staff: &Visitor) -> [String; 3] {
    let id = staff.text("SELECT id FROM shop_orders WHERE customer_id = 1 AND status = 'Pending'");
    [id.clone(), format!("/orders/{id}"), format!("/account/orders/{id}")]
}

#[test]
fn an_order_goes_from_pending_to_refunded() {
    let (staff, shopper) = staff_and_shopper();
    let [id, url, hers] = her_order(&staff);
    let shipment = [("action", "ship"), ("carrier", "Swiftline"), ("tracking", "AB123456")];
    staff
        .post(&url, &[("action", "hold"), ("hold", "Suspected Fraud")])
        .assert_says("Release hold");
    shopper.get(&hers).assert_lacks("Fraud");
    staff.post(&url, &shipment).assert_says("does not allow that");
    assert!(bulk(&staff, "/orders", "release", &id).contains("done for 1 order"));

    staff
        .post(&url, &with(&shipment, "tracking", "12 34"))
        .assert_says("6 to 30 letters and digits");
    staff.post(&url, &with(&shipment, "carrier", "Pigeon")).assert_says("Choose a carrier");
    staff.post(&url, &shipment).assert_says("Invoice ");
    staff.post(&url, &with(&shipment, "tracking", "CD987654"));
    shopper.get(&hers).assert_says("Shipped").assert_says("CD987654");
    staff.post(&url, &[("action", "cancel")]).assert_says("does not allow that");
    staff.get(&format!("{url}/address")).assert_says("only while an order waits");

    staff.post(&url, &[("action", "deliver")]);
    shopper.get(&hers).assert_says("Delivered on March 18, 2026");
    staff.post(&url, &[("action", "refund"), ("refund_reason", "Does not fit")]);
    shopper.get(&hers).assert_says("Refunded");
    staff.get(&format!("/refunds?order_id={id}")).assert_says("1 record found");
}

#[test]
fn canceling_restocks_once() {
    let (staff, shopper) = staff_and_shopper();
    let [id, url, hers] = her_order(&staff);
    let stock = || staff.value::<i64>("SELECT sum(stock) FROM shop_products");
    let expected = stock()
        + staff.value::<i64>(&format!(
            "SELECT sum(quantity) FROM shop_order_items WHERE order_id = {id}"
        ));
    for _ in 0..2 {
        staff.post(&url, &[("action", "cancel"), ("cancel_reason", "No longer needed")]);
    }
    assert_eq!(stock(), expected);
    shopper.get(&hers).assert_says("Canceled: No longer needed");
}

#[test]
fn the_customer_sees_a_new_address_and_only_comments_sent_to_her() {
    let (staff, shopper) = staff_and_shopper();
    let [_, url, hers] = her_order(&staff);
    let address = [
        ("name", "N. Ellison"),
        ("street", "9 Quince Row"),
        ("city", "Dayton"),
        ("state", "OH"),
        ("zip", "45402"),
        ("phone", "9375550100"),
    ];
    staff.post(&format!("{url}/address"), &with(&address, "zip", "45")).assert_says("5-digit ZIP");
    staff.post(&format!("{url}/address"), &address);
    staff.post(&url, &[("action", "comment"), ("comment", " ")]).assert_says("Enter a comment");
    staff
        .post(&url, &[("action", "comment"), ("comment", "Pack it twice")])
        .assert_says("Staff only");
    staff.post(&url, &[("action", "comment"), ("comment", "<b>Soon</b>"), ("notify", "on")]);
    shopper
        .get(&hers)
        .assert_says("9 Quince Row")
        .assert_says("<b>Soon</b>")
        .assert_lacks("Pack it twice");
}

#[test]
fn staff_see_what_a_customer_does() {
    let (staff, shopper) = staff_and_shopper();
    let [_, url, hers] = her_order(&staff);
    shopper.post(&format!("{hers}/cancel"), &[("reason", "Ordered by mistake")]);
    staff.get(&url).assert_says("Reason: Ordered by mistake");

    let message = [
        ("name", "Nora"),
        ("email", "n@mail.test"),
        ("topic", "Billing"),
        ("message", "<i>Twice?</i>"),
    ];
    shopper.post("/contact", &message);
    staff.get("/messages").assert_says("<i>Twice?</i>");

    shopper.get("/search?q=Left-handed+Teapot");
    let id = staff
        .get("/search-terms?term=left-handed+teapot")
        .all(r#"name="ids" value="(\d+)""#)
        .remove(0);
    bulk(&staff, "/search-terms", "delete", &id);
    staff.get("/search-terms?term=teapot").assert_says("No records found");

    shopper.get(&staff.text("SELECT '/product/' || slug FROM shop_products WHERE id = 7"));
    let name = staff.text("SELECT name FROM shop_products WHERE id = 7");
    staff.get("/reports/views?from=2026-03-18&to=2026-03-18").assert_says(&name);
}
