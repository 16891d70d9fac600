//! The end of what a program prints, without the keys that it was given.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use tiltyard_model::PASSWORD_MASK;
use tokio::{io::AsyncReadExt, net::unix::pipe};
use tokio_util::task::AbortOnDropHandle;

const KEPT_BYTES: usize = 64 << 10;
const MOST_LAST_WORDS: usize = 300;
/// Variables and flags with one of these in their name are taken to hold credentials.
const SECRET_NAMES: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];
/// Shorter values, such as `1` or `false`, are settings.
const MIN_SECRET_BYTES: usize = 8;

pub struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    reading: AbortOnDropHandle<()>,
}

impl Tail {
    pub fn follow(mut printed: pipe::Receiver) -> Self {
        let bytes = Arc::new(Mutex::new(VecDeque::new()));
        let kept = bytes.clone();
        let reading = tokio::spawn(async move {
            let mut chunk = vec![0; KEPT_BYTES];
            while let Ok(count @ 1..) = printed.read(&mut chunk).await {
                let mut kept = kept.lock();
                kept.extend(&chunk[..count]);
                let surplus = kept.len().saturating_sub(KEPT_BYTES);
                kept.drain(..surplus);
            }
        });
        Self { bytes, reading: AbortOnDropHandle::new(reading) }
    }

    /// It may be awaited once.
    pub async fn closed(&mut self) {
        let _ = (&mut self.reading).await;
    }

    pub fn text(&self) -> String {
        let mut bytes = self.bytes.lock();
        let was_cut = bytes.len() == KEPT_BYTES;
        let text = String::from_utf8_lossy(bytes.make_contiguous());
        // The cut may have gone through a key, whose rest would not be recognised.
        let whole = text.split_once(char::is_whitespace).map_or("", |(_, rest)| rest);
        if was_cut { format!("… {whole}") } else { text.to_string() }
    }
}

/// Hides the keys in the environment, and those that the command gives by name.
pub fn mask_keys(output: &mut String, command: &str) {
    let inherited: Vec<_> = std::env::vars_os().collect();
    let inherited = inherited.iter().filter_map(|(name, value)| name.to_str().zip(value.to_str()));
    let words = command.split([' ', '\t', '\n', '\'', '"', ';']);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let joined = words.iter().filter_map(|word| word.split_once('='));
    let apart = words.windows(2).map(|pair| (pair[0], pair[1]));
    let apart = apart
        .filter(|(name, _)| name.starts_with('-') && !name.contains('=') || name.ends_with('='));
    for (name, value) in inherited.chain(joined).chain(apart) {
        let name = name.to_uppercase();
        if value.len() >= MIN_SECRET_BYTES && SECRET_NAMES.iter().any(|it| name.contains(it)) {
            *output = output.replace(value, PASSWORD_MASK);
        }
    }
}

/// The last line, which most programs use to say why they failed.
pub fn last_words(output: &str) -> Option<String> {
    let line = output.lines().map(str::trim).rfind(|line| !line.is_empty())?;
    Some(line.chars().filter(|it| !it.is_control()).take(MOST_LAST_WORDS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_in_the_command_is_masked_however_it_is_given() {
        for given in [
            "A_KEY=sk-12345678",
            "A_KEY='sk-12345678'",
            "--api-key sk-12345678",
            "--token=sk-12345678",
        ] {
            let mut output = "mine.py: unrecognized: sk-12345678 --model larger-one".to_owned();
            mask_keys(&mut output, &format!("env {given} mine.py --model larger-one"));
            assert_eq!(output, "mine.py: unrecognized: •••••••• --model larger-one", "{given}");
        }
    }
}
