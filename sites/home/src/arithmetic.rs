//! Works out what is typed into the calculator.

/// The result with up to 12 significant digits, or what is wrong. The caller limits the length,
/// and with it the depth of the recursion.
pub fn calculate(expression: &str) -> Result<String, String> {
    let plain = expression.to_lowercase().replace("**", "^").replace('−', "-").replace('÷', "/");
    let plain = plain.replace(['×', 'x'], "*").replace("sqrt", "√").replace('$', "");
    let mut reader = Reader { rest: plain.trim_end().trim_end_matches('=') };
    let value = reader.sum()?;
    if !reader.rest.trim().is_empty() {
        return Err(reader.complaint());
    }
    Ok(shown(finite(value)?))
}

type Value = Result<f64, String>;

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn sum(&mut self) -> Value {
        let mut value = self.product()?;
        while let Some(sign) = self.take(&['+', '-']) {
            let term = if sign == '+' { self.product()? } else { -self.product()? };
            value = add(value, term);
        }
        Ok(value)
    }

    fn product(&mut self) -> Value {
        let mut value = self.signed()?;
        while let Some(operator) = self.take(&['*', '/']) {
            value = match (operator, finite(self.signed()?)?) {
                ('*', factor) => value * factor,
                (_, 0.0) => return Err("You can't divide by zero.".into()),
                (_, divisor) => value / divisor,
            };
        }
        Ok(value)
    }

    /// A sign binds less tightly than a power: `-2^2` is -4.
    fn signed(&mut self) -> Value {
        if let Some(sign) = self.take(&['+', '-']) {
            return self.signed().map(|value| if sign == '-' { -value } else { value });
        }
        let mut base = self.operand()?;
        if self.take(&['%']).is_some() {
            base /= 100.0;
        }
        if self.take(&['^']).is_some() { finite(base.powf(self.signed()?)) } else { Ok(base) }
    }

    fn operand(&mut self) -> Value {
        match self.take(&['(', '√']) {
            Some('(') => {
                let value = self.sum()?;
                self.take(&[')']).map(|_| value).ok_or_else(|| self.complaint())
            }
            Some(_) => finite(self.operand()?.sqrt()),
            None => self.number(),
        }
    }

    fn number(&mut self) -> Value {
        let span = |text: &str, marks: &str| {
            text.find(|it: char| !it.is_ascii_digit() && !marks.contains(it)).unwrap_or(text.len())
        };
        let mut end = span(self.rest, ".,");
        if end == 0 {
            return Err(self.complaint());
        }
        if let Some(exponent) = self.rest[end..].strip_prefix('e') {
            let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            end = self.rest.len() - digits.len() + span(digits, "");
        }
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        // `1,5` may be meant as a decimal, so only thousands are let through.
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let is_grouped =
            whole.split(',').skip(1).all(|it| it.len() == 3) && !fraction.contains(',');
        let number = text.replace(',', "").parse().ok().filter(|_| is_grouped);
        number.ok_or_else(|| format!("“{text}” is not a number."))
    }

    fn take(&mut self, marks: &[char]) -> Option<char> {
        self.rest = self.rest.trim_start();
        let mark = self.rest.chars().next().filter(|mark| marks.contains(mark))?;
        self.rest = &self.rest[mark.len_utf8()..];
        Some(mark)
    }

    fn complaint(&self) -> String {
        match self.rest.trim().chars().next() {
            Some(mark) => format!("“{mark}” doesn't belong there."),
            None => "The expression is not finished.".into(),
        }
    }
}

/// Rounds to the digits that the terms had, or `100.1 - 100` would show binary noise.
fn add(one: f64, other: f64) -> f64 {
    let (sum, larger) = (one + other, one.abs().max(other.abs()));
    if !(1e-9..1e14).contains(&larger) {
        return sum;
    }
    let decimals = (14.0 - larger.log10().floor()) as usize;
    format!("{sum:.decimals$}").parse().unwrap_or(sum)
}

fn finite(value: f64) -> Value {
    match value {
        _ if value.is_nan() => Err("That has no real result.".into()),
        _ if value.is_infinite() => Err("The result is too large.".into()),
        _ => Ok(value),
    }
}

fn shown(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        return (value as i64).to_string();
    }
    let rounded = format!("{value:.11e}").parse().unwrap_or(value);
    if (1e-9..1e15).contains(&value.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}
