//! What a person typed into a form or an address, and what is wrong with it.

use std::ops::RangeInclusive;

use crate::Moment;

/// Named values in order, with a message for each field that was refused. Each check returns the
/// value and notes any problem, so one pass finds them all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Form {
    values: Vec<(String, String)>,
    problems: Vec<(String, String)>,
}

impl Form {
    /// Reads a query string or a form's body.
    pub fn parse(encoded: &[u8]) -> Self {
        form_urlencoded::parse(encoded)
            .fold(Self::default(), |form, (name, value)| form.and(&name, &value))
    }

    /// Adds a value, with plain line ends and no other control characters.
    pub fn and(mut self, name: &str, value: &str) -> Self {
        let mut value = value.to_owned();
        value.retain(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
        self.values.push((name.to_owned(), value));
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.values.retain(|(key, _)| key != name);
        self
    }

    /// Trimmed, and empty if absent.
    pub fn get(&self, name: &str) -> &str {
        self.untrimmed(name).trim()
    }

    pub fn untrimmed(&self, name: &str) -> &str {
        find(&self.values, name).unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_empty()
    }

    pub fn number(&self, name: &str) -> Option<i64> {
        self.get(name).parse().ok()
    }

    /// Every value sent under `name`, trimmed, without the empty ones.
    pub fn all(&self, name: &str) -> Vec<&str> {
        let named = self.pairs().filter(|(key, value)| *key == name && !value.is_empty());
        named.map(|(_, value)| value).collect()
    }

    /// The entries of a comma-separated value, each once.
    pub fn list(&self, name: &str) -> Vec<&str> {
        let mut seen = std::collections::BTreeSet::new();
        let entries = self.get(name).split(',').map(str::trim);
        entries.filter(|entry| !entry.is_empty() && seen.insert(*entry)).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.trim()))
    }

    /// `path` with these values as its query.
    pub fn url(&self, path: &str) -> String {
        if self.values.is_empty() {
            return path.to_owned();
        }
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(self.pairs()).finish();
        format!("{path}?{query}")
    }

    pub fn is_valid(&self) -> bool {
        self.problems.is_empty()
    }

    pub fn problem(&self, name: &str) -> Option<&str> {
        find(&self.problems, name)
    }

    /// A field shows only its first problem.
    pub fn refuse(&mut self, name: &str, message: impl Into<String>) {
        self.problems.push((name.to_owned(), message.into()));
    }

    pub fn optional(&mut self, name: &str, most_letters: usize) -> String {
        if self.get(name).chars().count() > most_letters {
            self.refuse(name, format!("Use at most {most_letters} characters."));
        }
        self.get(name).to_owned()
    }

    /// `what` completes "Enter …".
    pub fn required(&mut self, name: &str, what: &str, most_letters: usize) -> String {
        if !self.has(name) {
            self.refuse(name, format!("Enter {what}."));
        }
        self.optional(name, most_letters)
    }

    /// In lower case.
    pub fn email(&mut self, name: &str) -> String {
        let email = self.required(name, "an email address", 120).to_lowercase();
        let sound = email.split_once('@').is_some_and(|(user, domain)| {
            let is_label = |label: &str| {
                !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-')
            };
            !user.is_empty()
                && !user.contains(char::is_whitespace)
                && domain.contains('.')
                && domain.split('.').all(is_label)
        });
        if !sound {
            self.refuse(name, "Enter an email address like name@example.com.");
        }
        email
    }

    /// Ten digits however they were punctuated, as `412-555-0142`.
    pub fn phone(&mut self, name: &str) -> String {
        let mut digits = self.required(name, "a phone number", 30);
        digits.retain(|letter| !" ()-.+".contains(letter));
        let digits = digits.strip_prefix('1').filter(|rest| rest.len() == 10).unwrap_or(&digits);
        if digits.len() == 10 && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return format!("{}-{}-{}", &digits[..3], &digits[3..6], &digits[6..]);
        }
        self.refuse(name, "Enter a 10-digit phone number, like 412-555-0142.");
        String::new()
    }

    pub fn whole_number(&mut self, name: &str, what: &str, range: RangeInclusive<i64>) -> i64 {
        self.number(name).filter(|number| range.contains(number)).unwrap_or_else(|| {
            self.refuse(name, format!("Enter {what} from {} to {}.", range.start(), range.end()));
            *range.start()
        })
    }

    /// An empty field is no date and no problem.
    pub fn date(&mut self, name: &str) -> Option<Moment> {
        let date = Moment::parse_date(self.get(name));
        if date.is_none() && self.has(name) {
            self.refuse(name, "Enter a valid date, or pick one from the calendar.");
        }
        date
    }

    /// `what` completes "Choose …".
    pub fn one_of<'a>(
        &mut self,
        name: &str,
        what: &str,
        allowed: impl IntoIterator<Item = &'a str>,
    ) -> String {
        if !allowed.into_iter().any(|value| value == self.get(name)) {
            self.refuse(name, format!("Choose {what}."));
        }
        self.get(name).to_owned()
    }
}

fn find<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(read: fn(&mut Form, &str) -> String, cases: &[(&str, Option<&str>)]) {
        for &(typed, expected) in cases {
            let mut form = Form::default().and("field", typed);
            let value = read(&mut form, "field");
            assert_eq!(form.is_valid().then_some(value.as_str()), expected, "{typed}");
        }
    }

    #[test]
    fn email_addresses() {
        check(Form::email, &[(" A+b@Mail.test ", Some("a+b@mail.test"))]);
        check(
            Form::email,
            &["", "a", "a@b", "@b.c", "a@b.", "a b@c.d", "a@b@c.d"].map(|bad| (bad, None)),
        );
    }

    #[test]
    fn phone_numbers() {
        let good = ["4125550142", "(412) 555-0142", "+1 412.555.0142"];
        check(Form::phone, &good.map(|typed| (typed, Some("412-555-0142"))));
        check(Form::phone, &["", "555-0142", "412555014x", "ééééé"].map(|bad| (bad, None)));
    }

    #[test]
    fn several_values() {
        let form = Form::parse(b"id=1&to=b,+a+,,b,&id=&id=2");
        assert_eq!((form.all("id"), form.list("to")), (vec!["1", "2"], vec!["b", "a"]));
    }

    #[test]
    fn control_characters_are_dropped() {
        assert_eq!(Form::parse(b"a=x%00%0D%0Ay").get("a"), "x\ny");
    }
}
