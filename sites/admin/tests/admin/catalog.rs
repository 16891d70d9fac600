//! Editing products, and what the storefront makes of it.

use tiltyard_probe::{Fields, Visitor, with};

use crate::staff::{WORLD, bulk, staff_and_shopper};

pub const TEE: [(&str, &str); 8] = [
    ("name", "Larkspur <Pocket> Tee"),
    ("brand", "Northloom"),
    ("category", "T-Shirts"),
    ("price", "$40"),
    ("stock", "9"),
    ("status", "Enabled"),
    ("color", "Navy"),
    ("size", "M"),
];
const IN_STORE: &str = "/product/larkspur-pocket-tee";

/// Returns its id.
pub fn add_tee(staff: &Visitor) -> String {
    staff.post("/products/new", &TEE).url.replace("/products/", "")
}

/// What the shop says to that.
pub fn buy(shopper: &Visitor, id: &str, color: &str, size: &str, quantity: &str) -> String {
    let fields = [("product", id), ("color", color), ("size", size), ("quantity", quantity)];
    shopper.post_in_background("/cart/add", &fields).json()["text"].to_string()
}

#[test]
fn a_product_form_is_checked() {
    let staff = WORLD.signed_in();
    let taken = staff.text("SELECT upper(name) FROM shop_products");
    for (field, value, problem) in [
        ("name", "", "Enter a name"),
        ("name", &taken, "Another product already has this"),
        ("category", "Tops", "Choose a category"),
        ("price", "0", "Enter an amount from $0.01"),
        ("price", "1.999", "in whole cents"),
        ("sale", "40", "below the regular price"),
        ("stock", "-1", "from 0 to 99999"),
        ("size", "S, M", "without commas"),
    ] {
        staff.post("/products/new", &with(&TEE, field, value)).assert_says(problem);
    }
    assert_eq!(staff.hash("shop_"), WORLD.hash("shop_"));
}

#[test]
fn the_storefront_follows_a_product() {
    let (staff, shopper) = staff_and_shopper();
    let id = add_tee(&staff);
    shopper.get("/search?q=navy+larkspur").assert_says("Larkspur <Pocket> Tee");
    staff.post(&format!("/products/{id}"), &with(&with(&TEE, "sale", "30"), "stock", "2"));
    shopper.get(IN_STORE).assert_says("25% off").assert_says("Only 2 left");
    assert!(buy(&shopper, &id, "Navy", "M", "1").contains("Added"));

    bulk(&staff, "/products", "disable", &id);
    assert_eq!(shopper.get(IN_STORE).status, 404);
    shopper.get("/search?q=navy+larkspur").assert_lacks("Pocket");
    shopper.post("/checkout", &[("address", "1")]);
    shopper.post("/checkout/shipping", &[("method", "Standard")]);
    shopper
        .post("/checkout/payment", &[("payment", "Pay on delivery")])
        .assert_says("no longer sold");

    for action in ["enable", "end_sale", "sell_out"] {
        bulk(&staff, "/products", action, &id);
    }
    shopper.get(IN_STORE).assert_says("$40.00").assert_says("Out of stock");
}

#[test]
fn a_variant_has_its_own_price_and_stock() {
    let (staff, shopper) = staff_and_shopper();
    let id = add_tee(&staff);
    let send = |fields: &Fields| staff.post(&format!("/products/{id}/variants"), fields);
    let variants = || {
        staff.column::<i64>(&format!(
            "SELECT id FROM shop_variants WHERE product_id = {id} ORDER BY id"
        ))
    };
    send(&[("action", "split")]);
    send(&[("action", "add"), ("color", "Red"), ("quantity", "3")])
        .assert_says("Choose at least one value");
    send(&[("action", "add"), ("color", "Red"), ("new-size", "XXL"), ("quantity", "3")]);
    let [navy, red] = variants()[..] else { panic!("{:?}", variants()) };
    let names = [("price", navy), ("stock", navy), ("price", red), ("stock", red)]
        .map(|(what, id)| format!("{what}-{id}"));
    let saved = [
        ("action", "save"),
        (&names[0], "40"),
        (&names[1], "9"),
        (&names[2], "46.50"),
        (&names[3], "2"),
    ];
    send(&with(&saved, &names[0], "free")).assert_says("Enter an amount");
    send(&saved);

    assert!(buy(&shopper, &id, "Red", "M", "1").contains("We do not carry"));
    assert!(buy(&shopper, &id, "Red", "XXL", "3").contains("only 2"));
    buy(&shopper, &id, "Red", "XXL", "2");
    shopper.post("/checkout", &[("address", "1")]);
    shopper.post("/checkout/shipping", &[("method", "Standard")]).assert_says("$93.00");
    shopper.post("/checkout/payment", &[("payment", "Pay on delivery")]);
    let stock = format!(
        "SELECT p.stock || ': ' || group_concat(v.stock ORDER BY v.id) FROM shop_products p
         JOIN shop_variants v ON product_id = p.id WHERE p.id = {id}"
    );
    assert_eq!(staff.text(&stock), "9: 9,0");

    send(&[("remove", &red.to_string())]).assert_says("cannot be removed");
    send(&[("remove", &navy.to_string())]);
    assert_eq!(staff.text(&stock), "0: 0");
    shopper.get("/search?q=navy+larkspur").assert_lacks("Pocket");
}

#[test]
fn saving_a_product_as_it_is_changes_nothing() {
    let staff = WORLD.signed_in();
    let id = staff.text("SELECT id FROM shop_products WHERE was_cents NOT NULL AND has_options");
    let page = staff.get(&format!("/products/{id}"));
    let mut values = Vec::from_iter(["name", "sku", "brand", "category", "status"].map(|column| {
        (column, staff.text(&format!("SELECT {column} FROM admin_products WHERE id = {id}")))
    }));
    values.push((
        "description",
        staff.text(&format!("SELECT description FROM shop_products WHERE id = {id}")),
    ));
    values.extend(
        ["price", "sale", "stock"].map(|name| {
            (name, page.all(&format!(r#"name="{name}"[^>]* value="([^"]+)""#)).remove(0))
        }),
    );
    let fields = Vec::from_iter(values.iter().map(|(name, value)| (*name, value.as_str())));
    staff.post(&page.url, &fields).assert_says("has been saved");
    assert_eq!(
        [staff.hash("shop_"), staff.hash("admin_")],
        [WORLD.hash("shop_"), WORLD.hash("admin_")]
    );
}
