//! What the editors' forms have in common.

use tiltyard_kit::{Form, Money, Visit};

const MOST_MONEY: Money = Money(9_999_999);

/// What was sent, or else what is stored.
pub fn sent_or(visit: &Visit, stored: impl FnOnce() -> Form) -> Form {
    if visit.request.is_post { visit.request.form.clone() } else { stored() }
}

pub fn form_of(values: &[(&str, &str)]) -> Form {
    values.iter().fold(Form::default(), |form, (name, value)| form.and(name, value))
}

/// Choices whose values are their labels.
pub fn labelled(names: &[impl AsRef<str>]) -> impl Iterator<Item = (&str, &str)> {
    names.iter().map(|name| (name.as_ref(), name.as_ref()))
}

/// For a field: `1299.50`.
pub fn decimal(amount: Money) -> String {
    amount.to_string().replace(['$', ','], "")
}

pub fn amount(form: &mut Form, name: &str, least: Money) -> Money {
    Money::parse(form.get(name)).filter(|it| (least..=MOST_MONEY).contains(it)).unwrap_or_else(
        || {
            form.refuse(
                name,
                format!("Enter an amount from {least} to {MOST_MONEY}, in whole cents."),
            );
            least
        },
    )
}

pub fn optional_amount(form: &mut Form, name: &str, least: Money) -> Option<Money> {
    form.has(name).then(|| amount(form, name, least))
}
