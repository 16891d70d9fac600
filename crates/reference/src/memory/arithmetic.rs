//! `+ - * /`, brackets and percentages, in exact decimals.

use rust_decimal::{Decimal, RoundingStrategy};

use super::cell::amount;

const MOST_CHARS: usize = 1000;
/// It bounds the recursion.
const MOST_BRACKETS: usize = 40;
const MOST_PLACES: u32 = 8;
const NO_RESULT: &str = "it divides by zero, or its result is too large";

pub(super) fn evaluate(expression: &str) -> Result<String, String> {
    if expression.len() > MOST_CHARS || expression.matches('(').count() > MOST_BRACKETS {
        return Err(format!(
            "an expression may have {MOST_CHARS} characters and {MOST_BRACKETS} brackets; use a table"
        ));
    }
    let mut reader = Reader { rest: expression };
    let value = reader.sum()?;
    if reader.rest.trim().is_empty() { Ok(show(value)) } else { Err(reader.puzzled()) }
}

/// Cents keep their last zero, and a fraction that never ends is rounded.
pub(super) fn show(value: Decimal) -> String {
    if value.scale() <= 2 {
        return value.to_string();
    }
    let rounded = value.round_dp_with_strategy(MOST_PLACES, RoundingStrategy::MidpointAwayFromZero);
    rounded.normalize().to_string()
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn eat(&mut self, marks: &str) -> Option<char> {
        self.rest = self.rest.trim_start();
        let mark = self.rest.chars().next().filter(|&c| marks.contains(c))?;
        self.rest = &self.rest[mark.len_utf8()..];
        Some(mark)
    }

    fn sum(&mut self) -> Result<Decimal, String> {
        let mut value = self.product()?;
        while let Some(sign) = self.eat("+-−") {
            let term = self.product()?;
            value = value.checked_add(if sign == '+' { term } else { -term }).ok_or(NO_RESULT)?;
        }
        Ok(value)
    }

    fn product(&mut self) -> Result<Decimal, String> {
        let mut value = self.factor()?;
        while let Some(sign) = self.eat("*×/÷") {
            let factor = self.factor()?;
            let divides = matches!(sign, '/' | '÷');
            let result =
                if divides { value.checked_div(factor) } else { value.checked_mul(factor) };
            value = result.ok_or(NO_RESULT)?;
        }
        Ok(value)
    }

    fn factor(&mut self) -> Result<Decimal, String> {
        let mut is_negative = false;
        while let Some(mark) = self.eat("-−$€£") {
            is_negative ^= matches!(mark, '-' | '−');
        }
        let mut value = if self.eat("(").is_some() {
            let inner = self.sum()?;
            self.eat(")").map(|_| inner).ok_or_else(|| self.puzzled())?
        } else {
            let end = self.rest.find(|c: char| !c.is_ascii_digit() && !".,".contains(c));
            let (digits, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            let number = amount(digits).ok_or_else(|| self.puzzled())?.value;
            self.rest = rest;
            number
        };
        if self.eat("%").is_some() {
            value /= Decimal::ONE_HUNDRED;
        }
        Ok(if is_negative { -value } else { value })
    }

    fn puzzled(&self) -> String {
        let place = match self.rest.trim() {
            "" => "its end".to_owned(),
            rest => format!("`{rest}`"),
        };
        format!("it cannot be read at {place}; use numbers, + - * / %, and brackets")
    }
}
