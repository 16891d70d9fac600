//! Reads the tidy HTML that templates make, where `<` and `>` are always escaped in text and in
//! attributes. It is no parser for the web at large.

pub struct Tag<'a> {
    /// An end tag's starts with `/`.
    pub name: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    /// Up to the next tag, still escaped.
    pub text_after: &'a str,
}

impl Tag<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| unescaped(value))
    }

    pub fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|(key, _)| *key == name)
    }

    /// The values of those of `names` that it has.
    pub fn any_of(&self, names: &[&str]) -> impl Iterator<Item = String> {
        let wanted = self.attributes.iter().filter(|(key, _)| names.contains(key));
        wanted.map(|(_, value)| unescaped(value))
    }
}

pub fn tags(html: &str) -> impl Iterator<Item = Tag<'_>> {
    html.split('<').skip(1).filter_map(|piece| {
        let (inside, text_after) = piece.split_once('>')?;
        let (name, rest) = inside.split_once([' ', '\n']).unwrap_or((inside, ""));
        Some(Tag { name, attributes: attributes(rest), text_after })
    })
}

pub fn unescaped(html: &str) -> String {
    let mut pieces = html.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (letter, rest) = known.unwrap_or(('&', piece));
        text.push(letter);
        text.push_str(rest);
    }
    text
}

fn entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "nbsp" => Some(' '),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    }
}

fn attributes(text: &str) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    let mut pieces = text.split('"');
    while let Some(names) = pieces.next() {
        for name in names.split_ascii_whitespace() {
            found.push(match name.split_once('=') {
                Some((name, "")) => (name, pieces.next().unwrap_or_default()),
                unquoted => unquoted.unwrap_or((name, "")),
            });
        }
    }
    found
}
