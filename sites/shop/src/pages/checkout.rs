//! The three steps from a cart to an order. A step that is not yet due leads to the one that is.

use askama::{DynTemplate, Template};
use tiltyard_kit::{Flash, Moment, Money, Reply, Visit, redirect};

use super::account::Card;
use super::layout::page;
use super::{cart, orders};
use crate::address::Entry;
use crate::cart::Cart;
use crate::catalog::Product;
use crate::order::{NewOrder, Order};
use crate::pricing::{SHIPPING, Shipping, Totals};
use crate::stock;

pub fn address(visit: &Visit) -> Reply {
    let (cart, request) = (cart::load(visit)?, visit.request);
    if cart.lines.is_empty() {
        return redirect("/cart");
    }
    if let Some(entry) = Entry::find(visit.db, cart.customer_id, request.form.number("address"))? {
        cart.choose(visit.db, "address_id", entry.id)?;
        return redirect(STEPS[1].0);
    }
    let book = Entry::book(visit.db, cart.customer_id)?;
    let chosen = request.query.number("address").or(cart
        .address
        .as_ref()
        .or(book.first())
        .map(|entry| entry.id));
    step(visit, &cart, 0, "Choose a shipping address.", &AddressStep { book, chosen })
}

pub fn shipping(visit: &Visit) -> Reply {
    let cart = cart::load(visit)?;
    if cart.lines.is_empty() || cart.address.is_none() {
        return redirect(STEPS[0].0);
    }
    if let Some(method) = Shipping::named(visit.request.form.get("method")) {
        cart.choose(visit.db, "shipping_method", method.name)?;
        return redirect(STEPS[2].0);
    }
    let (goods, chosen) = (cart.totals().goods(), cart.shipping.unwrap_or(&SHIPPING[0]).name);
    let offers = SHIPPING.each_ref().map(|method| Offer {
        name: method.name,
        cost: method.cost(goods),
        arrives_at: Moment::TODAY.plus_days(method.days),
        is_chosen: method.name == chosen,
    });
    step(visit, &cart, 1, "Choose a shipping method.", &ShippingStep { offers })
}

pub fn payment(visit: &Visit) -> Reply {
    let (db, cart) = (visit.db, cart::load(visit)?);
    let (Some(entry), Some(shipping), false) =
        (&cart.address, cart.shipping, cart.lines.is_empty())
    else {
        return redirect(STEPS[1].0);
    };
    let cards = Card::all(db, cart.customer_id)?;
    let payment = visit.request.form.get("payment");
    if payment != ON_DELIVERY && !cards.iter().any(|card| card.label == payment) {
        return step(
            visit,
            &cart,
            2,
            "Choose how to pay.",
            &PaymentStep { cards, entry, shipping },
        );
    }
    for line in &cart.lines {
        let product = Product::by_id(db, line.product_id)?;
        if let Some(shortage) = cart.shortage(db, &product, &line.options, 0)? {
            return visit.redirect_with("/cart", Flash::problem(shortage));
        }
    }
    let order = NewOrder {
        number: None,
        customer_id: cart.customer_id,
        placed_at: Moment::tick(db)?,
        address: &entry.address,
        shipping,
        payment,
        totals: &cart.totals(),
        lines: &cart.lines,
    };
    let number = order.save(db)?;
    for line in &cart.lines {
        stock::adjust(db, line.product_id, &line.options, -line.quantity)?;
    }
    cart.clear(db)?;
    redirect(&format!("/checkout/done/{number}"))
}

pub fn done(visit: &Visit) -> Reply {
    let order = orders::in_path(visit)?;
    if !order.can_cancel() {
        return redirect(&order.url());
    }
    page(visit, "Thank you for your order", &Done { order })
}

const STEPS: [(&str, &str); 3] = [
    ("/checkout", "Address"),
    ("/checkout/shipping", "Shipping"),
    ("/checkout/payment", "Payment"),
];
const ON_DELIVERY: &str = "Pay on delivery";

#[derive(Template)]
#[template(path = "checkout/frame.html")]
struct Frame<'a> {
    current: usize,
    problem: Option<&'a str>,
    body: String,
    cart: &'a Cart,
    totals: Totals,
}

#[derive(Template)]
#[template(path = "checkout/address.html")]
struct AddressStep {
    book: Vec<Entry>,
    chosen: Option<i64>,
}

#[derive(Template)]
#[template(path = "checkout/shipping.html")]
struct ShippingStep {
    offers: [Offer; 3],
}

struct Offer {
    name: &'static str,
    cost: Money,
    arrives_at: Moment,
    is_chosen: bool,
}

#[derive(Template)]
#[template(path = "checkout/payment.html")]
struct PaymentStep<'a> {
    cards: Vec<Card>,
    entry: &'a Entry,
    shipping: &'a Shipping,
}

#[derive(Template)]
#[template(path = "checkout/done.html")]
struct Done {
    order: Order,
}

/// `problem` is shown if the step's form was sent, since it was then refused.
fn step(
    visit: &Visit,
    cart: &Cart,
    current: usize,
    problem: &str,
    body: &dyn DynTemplate,
) -> Reply {
    let problem = visit.request.is_post.then_some(problem);
    let frame = Frame { current, problem, body: body.dyn_render()?, cart, totals: cart.totals() };
    page(visit, &format!("Checkout: {}", STEPS[current].1), &frame)
}
