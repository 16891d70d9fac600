//! Reads the arguments of a Python-style call. They are literals, and nothing is evaluated.

use super::ParseError;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Literal {
    Text(String),
    Number(f64),
    Bool(bool),
    List(Vec<Literal>),
    None,
}

/// An argument, with its name if it was given by name.
pub(super) type Argument = (Option<String>, Literal);

pub(super) struct Reader<'a> {
    pub rest: &'a str,
}

impl<'a> Reader<'a> {
    /// Reads from just after the opening parenthesis to just after the closing one.
    pub fn arguments(&mut self) -> Result<Vec<Argument>, ParseError> {
        self.sequence(')', |reader| Ok((reader.keyword(), reader.literal(true)?)))
    }

    /// Passes over white space and comments.
    pub fn skip_blank(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').map_or("", |(_, next)| next).trim_start();
        }
    }

    pub fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    pub fn eat(&mut self, mark: char) -> bool {
        self.skip_blank();
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    pub fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn sequence<T>(
        &mut self,
        close: char,
        item: impl Fn(&mut Self) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(ParseError::new(format!(
                    "expected `,` or `{close}` after an argument"
                )));
            }
        }
        Ok(items)
    }

    fn keyword(&mut self) -> Option<String> {
        let mut ahead = Reader { rest: self.rest };
        let name = ahead.word();
        (!name.is_empty() && ahead.eat('=')).then(|| {
            self.rest = ahead.rest;
            name.to_owned()
        })
    }

    /// No action takes a list of lists, which also bounds the recursion.
    fn literal(&mut self, may_be_list: bool) -> Result<Literal, ParseError> {
        for (open, close) in [('[', ']'), ('(', ')')] {
            if may_be_list && self.eat(open) {
                return self.sequence(close, |reader| reader.literal(false)).map(Literal::List);
            }
        }
        self.skip_blank();
        if let Some(quote) =
            ["\"\"\"", "'''", "\"", "'"].iter().find(|q| self.rest.starts_with(**q))
        {
            return self.text(quote).map(Literal::Text);
        }
        match self.take_while(|c| c.is_alphanumeric() || "+-._".contains(c)) {
            "True" | "true" => Ok(Literal::Bool(true)),
            "False" | "false" => Ok(Literal::Bool(false)),
            "None" | "null" => Ok(Literal::None),
            word => {
                word.parse().ok().filter(|n: &f64| n.is_finite()).map(Literal::Number).ok_or_else(
                    || {
                        ParseError::new(
                            "an argument must be quoted text, a number, a list, True or False",
                        )
                    },
                )
            }
        }
    }

    fn text(&mut self, quote: &str) -> Result<String, ParseError> {
        self.rest = &self.rest[quote.len()..];
        // UTF-16, because JSON writers spell an emoji as two escapes.
        let mut units = Vec::new();
        loop {
            if let Some(rest) = self.rest.strip_prefix(quote) {
                self.rest = rest;
                return Ok(String::from_utf16_lossy(&units));
            }
            match self.next_char() {
                None => return Err(ParseError::new(format!("the closing {quote} is missing"))),
                Some('\\') => self.escape(&mut units),
                Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn escape(&mut self, units: &mut Vec<u16>) {
        let mut ahead = Reader { rest: self.rest };
        let code = match ahead.next_char() {
            Some(c @ ('\\' | '\'' | '"')) => Some(u32::from(c)),
            Some('n') => Some(10),
            Some('r') => Some(13),
            Some('t') => Some(9),
            Some('b') => Some(8),
            Some('f') => Some(12),
            Some('x') => ahead.hex(2),
            Some('u') => ahead.hex(4),
            Some('U') => ahead.hex(8),
            _ => None,
        };
        // As in Python, an unknown escape keeps its backslash.
        let Some(code) = code else { return units.push(u16::from(b'\\')) };
        self.rest = ahead.rest;
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => {
                let c = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            }
        }
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        let (code, rest) = self.rest.split_at_checked(digits)?;
        self.rest = rest;
        u32::from_str_radix(code, 16).ok()
    }
}
