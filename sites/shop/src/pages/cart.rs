//! The cart's page and preview, and changes to it.

use askama::Template;
use tiltyard_kit::{Flash, Form, Moment, Money, PageError, Reply, Sql, Visit};

use super::layout::{fragment, outcome, page};
use super::product;
use crate::cart::Cart;
use crate::catalog::Product;
use crate::order::Line;
use crate::pricing::{Coupon, FREE_SHIPPING_FROM, Totals};

/// Also receives the coupon form.
pub fn cart(visit: &Visit) -> Reply {
    let cart = load(visit)?;
    let mut form = visit.request.form.clone();
    if form.has("remove") {
        cart.choose(visit.db, "coupon", None::<&str>)?;
        return visit.redirect_with("/cart", Flash::done("The coupon has been removed."));
    }
    if visit.request.is_post
        && let Some(coupon) = usable_coupon(visit, &cart, &mut form)?
    {
        cart.choose(visit.db, "coupon", &coupon.code)?;
        return visit.redirect_with(
            "/cart",
            Flash::done(format!("Coupon {} has been applied.", coupon.code)),
        );
    }
    let totals = cart.totals();
    let short_of_free = Some(FREE_SHIPPING_FROM - totals.goods()).filter(|short| *short > Money(0));
    page(visit, "Your cart", &CartPage { cart, totals, short_of_free, form })
}

pub fn preview(visit: &Visit) -> Reply {
    let cart = load(visit)?;
    fragment(&Preview { subtotal: cart.totals().subtotal_cents, lines: cart.lines })
}

pub fn add(visit: &Visit) -> Reply {
    let (cart, product) = (load(visit)?, product::in_form(visit)?);
    let groups = product.option_groups(visit.db)?;
    let mut choices = Vec::new();
    for group in &groups {
        match group
            .choices
            .iter()
            .find(|choice| choice.value == visit.request.form.get(&group.field))
        {
            Some(choice) => choices.push(choice),
            None => {
                return outcome(
                    visit,
                    Flash::problem(format!("Choose an option for “{}” first.", group.name)),
                );
            }
        }
    }
    let variant = product.variant(choices);
    let shortage = |quantity| cart.shortage(visit.db, &product, &variant.options, quantity);
    let flash = match quantity(visit, 1, shortage)? {
        Ok(quantity) => {
            cart.add(visit.db, &product, &variant, quantity)?;
            Flash::done(format!("Added {quantity} × {} to your cart.", product.name))
        }
        Err(problem) => problem,
    };
    outcome(visit, flash)
}

pub fn update(visit: &Visit) -> Reply {
    let cart = load(visit)?;
    let Some(line) = line_in_form(visit, &cart) else { return already_gone(visit) };
    let product = Product::by_id(visit.db, line.product_id)?;
    let shortage = |quantity| {
        let shortage =
            cart.shortage(visit.db, &product, &line.options, quantity - line.quantity)?;
        Ok(shortage.filter(|_| quantity > line.quantity))
    };
    match quantity(visit, 0, shortage)? {
        Ok(0) => remove(visit),
        Ok(quantity) => {
            visit
                .db
                .run("UPDATE shop_cart_items SET quantity = ? WHERE id = ?", [quantity, line.id])?;
            outcome(
                visit,
                Flash::done(format!("Changed the quantity of {} to {quantity}.", line.name)),
            )
        }
        Err(problem) => outcome(visit, problem),
    }
}

pub fn remove(visit: &Visit) -> Reply {
    let cart = load(visit)?;
    let Some(line) = line_in_form(visit, &cart) else { return already_gone(visit) };
    visit.db.run("DELETE FROM shop_cart_items WHERE id = ?", [line.id])?;
    if cart.lines.len() == 1 {
        cart.clear(visit.db)?;
    }
    outcome(visit, Flash::done(format!("Removed {} from your cart.", line.name)))
}

pub fn load(visit: &Visit) -> Result<Cart, PageError> {
    Ok(Cart::load(visit.db, visit.account_id()?)?)
}

#[derive(Template)]
#[template(path = "cart.html")]
struct CartPage {
    cart: Cart,
    totals: Totals,
    short_of_free: Option<Money>,
    form: Form,
}

#[derive(Template)]
#[template(path = "parts/preview.html")]
struct Preview {
    lines: Vec<Line>,
    subtotal: Money,
}

fn quantity(
    visit: &Visit,
    least: i64,
    shortage: impl Fn(i64) -> rusqlite::Result<Option<String>>,
) -> rusqlite::Result<Result<i64, Flash>> {
    let mut form = visit.request.form.clone();
    let quantity = form.whole_number("quantity", "a quantity", least..=999);
    let problem = form.problem("quantity").map(str::to_owned).or(shortage(quantity)?);
    Ok(problem.map_or(Ok(quantity), |problem| Err(Flash::problem(problem))))
}

fn line_in_form<'a>(visit: &Visit, cart: &'a Cart) -> Option<&'a Line> {
    cart.lines.iter().find(|line| Some(line.id) == visit.request.form.number("line"))
}

fn already_gone(visit: &Visit) -> Reply {
    outcome(visit, Flash::problem("That item is no longer in your cart. Reload the page."))
}

fn usable_coupon(visit: &Visit, cart: &Cart, form: &mut Form) -> rusqlite::Result<Option<Coupon>> {
    let code = form.required("coupon", "a coupon code", 40).to_uppercase();
    let problem = match visit.db.first::<Coupon>("shop_coupons WHERE code = ?", [code])? {
        None => "We don't know that code. Check its spelling.".into(),
        Some(coupon) if coupon.expires_at < Moment::TODAY => {
            format!("That code expired on {}.", coupon.expires_at)
        }
        Some(coupon) if cart.totals().subtotal_cents < coupon.minimum_cents => {
            format!("That code needs a subtotal of {} or more.", coupon.minimum_cents)
        }
        usable => return Ok(usable),
    };
    form.refuse("coupon", problem);
    Ok(None)
}
