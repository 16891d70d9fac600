//! Signing in, the account's forms, and writing to the store.

use tiltyard_probe::{Fields, with};

use crate::shopper::{EMAIL, PASSWORD, ShopPage, WORLD, footprint};

pub const ADDRESS: &Fields = &[
    ("name", "Nora Ellison"),
    ("street", "9 Elm Way"),
    ("unit", ""),
    ("city", "Salem"),
    ("state", "OR"),
    ("zip", "97301"),
    ("phone", "(503) 555 0111"),
];
pub const MESSAGE: &Fields = &[
    ("name", "Nora"),
    ("email", EMAIL),
    ("topic", "Billing"),
    ("order", "#123456"),
    ("message", "One\r\ntwo"),
];
pub const NEWCOMER: &Fields = &[
    ("first_name", "Ada"),
    ("last_name", "Quill"),
    ("email", "Ada@Mail.test"),
    ("new_password", " long enough "),
    ("repeated_password", " long enough "),
];

#[test]
fn signing_in_leads_back_to_the_page_and_signing_out_ends_it() {
    let shopper = WORLD.guest();
    let form = shopper.get("/account/orders?page=2").url;
    let refused = shopper.post(&form, &[("email", EMAIL), ("password", "guesswork")]);
    assert!(!refused.shows("don't match").shows(EMAIL).body.contains("guesswork"));
    let login = [("email", EMAIL), ("password", PASSWORD)];
    assert_eq!(shopper.post(&form, &login).url, "/account/orders?page=2");
    assert_eq!(shopper.post("/sign-in?next=//elsewhere.test", &login).url, "/account");
    shopper.post("/sign-out", &[]).shows("You have signed out.");
    assert!(!shopper.get("/").body.contains("signed out"));
    let outcome = shopper.post_in_background("/wishlist/add", &[("product", "1")]).json();
    assert_eq!(outcome["goTo"], "/sign-in?next=%2F");
}

#[test]
fn a_new_account_can_change_its_password_and_details() {
    let shopper = WORLD.guest();
    shopper.post("/register", NEWCOMER).shows("Ada Quill").shows("no orders");
    shopper.post("/newsletter/subscribe", &[("email", "ada@mail.test")]).shows("now subscribed");
    shopper
        .post("/account/details", &with(NEWCOMER, "email", "quill@mail.test"))
        .shows("Unsubscribe");
    let change = [
        ("current_password", " long enough "),
        ("new_password", "another one"),
        ("repeated_password", "another one"),
    ];
    shopper.post("/account/password", &change).shows("has been changed");
    shopper.post("/sign-out", &[]);
    shopper
        .post("/sign-in", &[("email", "quill@mail.test"), ("password", "another one")])
        .shows("My account");
    shopper.post("/newsletter/unsubscribe", &[]).shows("Not subscribed");
    shopper
        .post("/account/addresses/new", ADDRESS)
        .shows("Default shipping")
        .shows("Default billing");
}

#[test]
fn a_refused_form_says_why_keeps_what_was_typed_and_saves_nothing() {
    let shopper = WORLD.signed_in();
    let (before, long) = (footprint(&shopper), "x".repeat(121));
    let taken = shopper.text("SELECT email FROM shop_customers WHERE id = 2");
    for (url, fields, key, value, message, kept) in [
        ("/account/addresses/new", ADDRESS, "zip", "9730", "5-digit ZIP", "9 Elm Way"),
        ("/account/addresses/new", ADDRESS, "state", "ZZ", "Choose a state", "97301"),
        ("/account/addresses/1", ADDRESS, "phone", "555", "10-digit", r#"value="OR" selected"#),
        ("/account/addresses/1", ADDRESS, "street", &long, "at most 120", &long),
        ("/account/addresses/1", ADDRESS, "city", " ", "Enter a city", "9 Elm Way"),
        ("/account/details", NEWCOMER, "email", &taken, "Another account", "Quill"),
        ("/account/password", NEWCOMER, "current_password", "no", "not your current", ""),
        ("/register", NEWCOMER, "new_password", "short", "Use at least 8", "Quill"),
        ("/register", NEWCOMER, "repeated_password", "other", "same password twice", "Quill"),
        ("/contact", MESSAGE, "order", "soon", "in digits", "One\ntwo"),
        ("/contact", MESSAGE, "topic", "", "Choose a topic", "#123456"),
        ("/newsletter/subscribe", MESSAGE, "email", "nora@", "like name@example.com", ""),
    ] {
        shopper.post(url, &with(fields, key, value)).shows(message).shows(kept);
    }
    assert_eq!(footprint(&shopper), before);
}

#[test]
fn the_address_book_always_has_one_of_each_default() {
    let shopper = WORLD.signed_in();
    let defaults = "SELECT group_concat(is_default_shipping || is_default_billing) FROM shop_addresses WHERE customer_id = 1";
    shopper.post("/account/addresses/new", &with(ADDRESS, "shipping", "1")).shows("503-555-0111");
    assert_eq!(shopper.text(defaults), "01,00,00,10");
    shopper.post("/account/addresses/1/delete", &[]).shows("Make another address the default");
    shopper.post("/account/addresses/2", &with(ADDRESS, "billing", "1"));
    shopper.post("/account/addresses/1/delete", &[]).shows("has been deleted");
    assert_eq!(shopper.text(defaults), "01,00,10");
    shopper.get("/account/addresses/2").shows(r#"value="Salem""#).shows(r#"value="97301""#);
}

#[test]
fn a_message_keeps_its_attachments_name_and_size() {
    let shopper = WORLD.guest();
    shopper
        .upload("/contact", MESSAGE, "attachment", "big.png", &vec![0; (5 << 20) + 1])
        .shows("5 MB or less")
        .shows("One\ntwo");
    shopper
        .upload("/contact", MESSAGE, "attachment", "crack.png", &vec![0; 3_000_000])
        .shows("has been sent");
    shopper.upload("/contact", MESSAGE, "attachment", "", &[]).shows("has been sent");
    assert_eq!(
        shopper.text("SELECT group_concat(concat_ws('|', order_id, body, attachment_name, attachment_bytes, sent_at)) FROM shop_messages"),
        "123456|One\ntwo|crack.png|3000000|2026-03-18 09:00:01,123456|One\ntwo|2026-03-18 09:00:02"
    );
}
