//! The language of `data/articles`, which `docs/wiki.md` describes. A mistake in a pattern is a
//! fault in the data, and panics.

pub enum Node<'a> {
    Text(&'a str),
    /// `$column`, `$Column` or `$column:style`.
    Slot {
        column: usize,
        style: Style,
        capital: bool,
    },
    /// `@column`, where the column holds an article's id.
    Link(usize),
    /// `[Title]` or `[Title~label]`.
    FixedLink(&'a str),
    /// `?column` or `!column`.
    Condition {
        column: usize,
        wanted: bool,
    },
    /// `{one|other}`: any of the alternatives that the row can fill.
    Choice(Vec<Vec<Node<'a>>>),
    /// `<text>`, and each line: left out unless the row can fill it.
    Optional(Vec<Node<'a>>),
    /// Left out if all its lines are.
    Section {
        heading: Vec<Node<'a>>,
        lines: Vec<Node<'a>>,
    },
}

#[derive(Clone, Copy)]
pub enum Style {
    Plain,
    /// With `a` or `an` before it.
    Indefinite,
    Date,
    Number,
    /// The name of the article with this id, as plain text.
    Name,
    /// Linked to the article of that title, if there is one.
    Topic,
}

pub fn parse<'a>(text: &'a str, columns: &[String]) -> Vec<Node<'a>> {
    let mut parser = Parser { text, at: 0, columns };
    let mut nodes = Vec::new();
    while parser.at < text.len() {
        nodes.push(if parser.is_at("== ") {
            parser.section()
        } else {
            Node::Optional(parser.line())
        });
    }
    nodes
}

struct Parser<'a, 'b> {
    text: &'a str,
    at: usize,
    columns: &'b [String],
}

impl<'a> Parser<'a, '_> {
    fn section(&mut self) -> Node<'a> {
        let (heading, mut lines) = (self.line(), Vec::new());
        while self.at < self.text.len() && !self.is_at("== ") && !self.is_at("+ ") {
            lines.push(Node::Optional(self.line()));
        }
        Node::Section { heading, lines }
    }

    /// A table's head counts as one line with the rows below it, so it is left out with them.
    fn line(&mut self) -> Vec<Node<'a>> {
        let is_head = self.is_at("! ");
        let mut line = self.sequence(b"\n");
        if self.take().is_some() {
            line.push(Node::Text("\n"));
        }
        if is_head {
            line.append(&mut self.line());
        }
        line
    }

    fn is_at(&self, mark: &str) -> bool {
        self.text[self.at..].starts_with(mark)
    }

    fn sequence(&mut self, ends: &[u8]) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        let mut start = self.at;
        loop {
            let byte = self.peek(0).filter(|byte| !ends.contains(byte));
            if byte.is_some() && !self.opens_node() {
                self.at += 1;
                continue;
            }
            if start < self.at {
                nodes.push(Node::Text(&self.text[start..self.at]));
            }
            let Some(opener) = byte else { return nodes };
            self.at += 1;
            nodes.push(self.node(opener));
            start = self.at;
        }
    }

    fn opens_node(&self) -> bool {
        match self.peek(0) {
            Some(b'{' | b'<' | b'[') => true,
            Some(b'$' | b'@' | b'?' | b'!') => {
                matches!(self.peek(1), Some(b'a'..=b'z' | b'A'..=b'Z'))
            }
            _ => false,
        }
    }

    fn node(&mut self, opener: u8) -> Node<'a> {
        match opener {
            b'{' => {
                let mut alternatives = vec![self.sequence(b"|}")];
                while self.take().expect("a choice is closed") == b'|' {
                    alternatives.push(self.sequence(b"|}"));
                }
                Node::Choice(alternatives)
            }
            b'<' => {
                let nodes = self.sequence(b">");
                self.take().expect("an optional part is closed");
                Node::Optional(nodes)
            }
            b'[' => {
                let (link, _) = self.text[self.at..].split_once(']').expect("a link is closed");
                self.at += link.len() + 1;
                Node::FixedLink(link)
            }
            b'@' => Node::Link(self.column()),
            b'$' => {
                let capital = self.peek(0).is_some_and(|byte| byte.is_ascii_uppercase());
                Node::Slot { column: self.column(), style: self.style(), capital }
            }
            _ => {
                let column = self.column();
                self.at += usize::from(self.peek(0) == Some(b' '));
                Node::Condition { column, wanted: opener == b'?' }
            }
        }
    }

    fn column(&mut self) -> usize {
        let name = self.word();
        let found = self.columns.iter().position(|column| column.eq_ignore_ascii_case(name));
        found.unwrap_or_else(|| panic!("`{name}` is not among {:?}", self.columns))
    }

    fn style(&mut self) -> Style {
        if self.peek(0) != Some(b':') || !matches!(self.peek(1), Some(b'a'..=b'z')) {
            return Style::Plain;
        }
        self.at += 1;
        match self.word() {
            "a" => Style::Indefinite,
            "date" => Style::Date,
            "number" => Style::Number,
            "name" => Style::Name,
            "topic" => Style::Topic,
            other => panic!("there is no style `{other}`"),
        }
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        while matches!(self.peek(0), Some(b'a'..=b'z' | b'A'..=b'Z' | b'_')) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        let (bytes, at) = (self.text.as_bytes(), self.at + ahead);
        if at < bytes.len() { Some(bytes[at]) } else { None }
    }

    fn take(&mut self) -> Option<u8> {
        self.peek(0).inspect(|_| self.at += 1)
    }
}
