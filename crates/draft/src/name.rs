//! A template's name, which is its file's.

const LONGEST_NAME_BYTES: usize = 100;
const SUGGESTED_WORDS: usize = 5;
const LONGEST_WORD: usize = 16;
const FILLERS: &str = "a an the to of in on at for with by from and or my me i is are was were do \
    does did it its that this please s what which how";
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

/// The intent's first telling words, without its slots: `add-wish-list`.
pub fn suggested_name(intent: &str) -> String {
    let mut parts = intent.split("{{");
    let first = parts.next();
    let after_slots = parts.filter_map(|part| Some(part.split_once("}}")?.1));
    let plain = Vec::from_iter(first.into_iter().chain(after_slots)).join(" ").to_lowercase();
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let telling = words.filter(|word| !FILLERS.split(' ').any(|filler| filler == *word));
    let short = |word: &str| word[..word.floor_char_boundary(LONGEST_WORD)].to_owned();
    let name = Vec::from_iter(telling.take(SUGGESTED_WORDS).map(short)).join("-");
    check_name(&name).unwrap_or_else(|_| "untitled".into())
}

/// The name as it will be used, if it makes a good file name and task id on every system.
pub fn check_name(typed: &str) -> Result<String, String> {
    let typed = typed.trim();
    let words = typed.strip_suffix(".toml").unwrap_or(typed).split_whitespace();
    let name = Vec::from_iter(words).join("-");
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if !is_plain || name.len() > LONGEST_NAME_BYTES {
        return Err(format!(
            "a template's name has up to {LONGEST_NAME_BYTES} letters, digits, `-` and `_`, and \
             starts with a letter or digit, such as `spent-in-month`"
        ));
    }
    let lower = name.to_lowercase();
    if DEVICES.contains(&&*lower)
        || matches!(
            lower.as_bytes(),
            [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
        )
    {
        return Err(format!("Windows cannot have a file named `{name}`; choose another name"));
    }
    Ok(name)
}
