//! A template's text, with what it says.

use serde_json::Value;
use tiltyard_task::{
    Problems,
    reading::{TextFile, parse_toml},
};

use crate::{Edit, editor::Editor, file_form::in_form_of, tree};

pub const LARGEST_TEMPLATE_BYTES: usize = 1 << 20;

/// Valid TOML, which need not be a whole template yet.
#[derive(Debug, Clone)]
pub struct Document {
    written: String,
    json: Value,
}

/// Why edits were refused, as a sentence.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub(crate) String);

impl Default for Document {
    fn default() -> Self {
        Self { written: String::new(), json: Value::Object(Default::default()) }
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Problems> {
        let (_, value) = read(text)?;
        Ok(Self { written: text.to_owned(), json: tree::with_lists(value) })
    }

    pub fn text(&self) -> &str {
        &self.written
    }

    /// `sites`, `draw`, `check`, `checkpoint`, `asks` and `steps` are lists here, even where the
    /// text gives just one.
    pub fn json(&self) -> &Value {
        &self.json
    }

    /// Applies all of them or none. What they do not touch stays byte for byte.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<(), EditError> {
        let unreadable =
            |problems| EditError(format!("the edit would not read back as TOML: {problems}"));
        let (before, value) = read(&self.written).map_err(unreadable)?;
        let mut editor = Editor::new(&before, value);
        for edit in edits {
            editor.apply(edit)?;
        }
        let (after, wanted) = editor.finish();
        if after == before {
            return Ok(());
        }
        let (_, value) = read(&after).map_err(unreadable)?;
        // The text is what counts, so it must never drift from what was asked for.
        if value != wanted {
            return Err(EditError(
                "this edit does not fit the text's layout; edit the text".into(),
            ));
        }
        *self = Self { written: in_form_of(&self.written, &after), json: tree::with_lists(value) };
        Ok(())
    }
}

/// As `--tasks` reads it: the text with plain line ends, and its value.
fn read(text: &str) -> Result<(String, Value), Problems> {
    let file = TextFile::decode("the draft".into(), text.as_bytes())?;
    if file.text.len() > LARGEST_TEMPLATE_BYTES {
        return Err(file.place().problem("is larger than 1 MB, the limit for a template").into());
    }
    let (value, _) = parse_toml(&file)?;
    Ok((file.text, value))
}
