//! Reads a call's arguments, spelt as in Python or JSON. Unlike a page action's they may nest, and
//! a number keeps its digits.

use serde_json::Value;

const MOST_NESTING: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Literal {
    Text(String),
    /// As it was written.
    Number(String),
    Bool(bool),
    List(Vec<Literal>),
    Map(Vec<(String, Literal)>),
    None,
}

/// With its name, if it was given by name.
pub(crate) type Argument = (Option<String>, Literal);

impl Literal {
    pub fn json(&self) -> Value {
        match self {
            Self::Text(text) => text.as_str().into(),
            Self::Number(digits) => {
                serde_json::from_str(digits).unwrap_or_else(|_| digits.as_str().into())
            }
            Self::Bool(flag) => (*flag).into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Map(pairs) => pairs.iter().map(|(key, it)| (key.clone(), it.json())).collect(),
            Self::None => Value::Null,
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Text(text) | Self::Number(text) => text.clone(),
            Self::None => String::new(),
            _ => self.json().to_string(),
        }
    }

    /// One value counts as a list of one.
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.iter().map(Self::text).collect(),
            Self::None => Vec::new(),
            one => vec![one.text()],
        }
    }
}

/// Reads from just after the opening parenthesis, and gives what follows the closing one.
pub(super) fn arguments(text: &str) -> Result<(Vec<Argument>, &str), String> {
    let mut reader = Reader { rest: text };
    let arguments = reader.items(')', |reader| Ok((reader.name(), reader.literal(0)?)))?;
    Ok((arguments, reader.rest))
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn bare_word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && !"+-._".contains(c));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    fn name(&mut self) -> Option<String> {
        let mut ahead = Reader { rest: self.rest };
        let name = ahead.bare_word();
        let is_named = !name.is_empty() && (ahead.eat('=') || ahead.eat(':'));
        is_named.then(|| {
            self.rest = ahead.rest;
            name.to_owned()
        })
    }

    fn items<T>(
        &mut self,
        close: char,
        item: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(format!(
                    "`,` or `{close}` must follow a value; text goes in quotes, with \\\" for a \
                     quote inside it"
                ));
            }
        }
        Ok(items)
    }

    fn literal(&mut self, depth: usize) -> Result<Literal, String> {
        if depth > MOST_NESTING {
            return Err(format!("values may be nested at most {MOST_NESTING} deep"));
        }
        for (open, close) in [('[', ']'), ('(', ')')] {
            if self.eat(open) {
                return self.items(close, |it| it.literal(depth + 1)).map(Literal::List);
            }
        }
        if self.eat('{') {
            return self.items('}', |it| it.pair(depth + 1)).map(Literal::Map);
        }
        let quotes = [("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'"), ("“", "”")];
        if let Some((open, close)) = quotes.iter().find(|it| self.rest.starts_with(it.0)) {
            self.rest = &self.rest[open.len()..];
            return self.quoted(close).map(Literal::Text);
        }
        Ok(match self.bare_word() {
            "" => return Err("a value is missing; text goes in quotes".into()),
            "True" | "true" => Literal::Bool(true),
            "False" | "false" => Literal::Bool(false),
            "None" | "null" => Literal::None,
            word if word.parse().is_ok_and(f64::is_finite) => Literal::Number(word.into()),
            word => Literal::Text(word.into()),
        })
    }

    fn pair(&mut self, depth: usize) -> Result<(String, Literal), String> {
        let key = self.literal(depth)?.text();
        if !self.eat(':') {
            return Err("`:` must follow a key".into());
        }
        Ok((key, self.literal(depth)?))
    }

    fn quoted(&mut self, close: &str) -> Result<String, String> {
        let mut text = String::new();
        loop {
            if let Some(rest) = self.rest.strip_prefix(close) {
                self.rest = rest;
                return Ok(text);
            }
            let (c, length) = match self.rest.chars().next() {
                None => return Err(format!("the closing {close} is missing")),
                Some('\\') => escape(self.rest).unwrap_or(('\\', 1)),
                Some(c) => (c, c.len_utf8()),
            };
            text.push(c);
            self.rest = &self.rest[length..];
        }
    }
}

/// The character that an escape stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    if text.starts_with("\\'") {
        return Some(('\'', 2));
    }
    // The tree spells some characters so, and models copy them.
    if let Some(digits) = text.strip_prefix("\\x") {
        return Some((u8::from_str_radix(digits.get(..2)?, 16).ok()?.into(), 4));
    }
    [2, 6, 12].into_iter().find_map(|length| {
        Some((serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?, length))
    })
}
