//! The end of what a program prints, without the keys that it was given.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use tokio::{io::AsyncReadExt, net::unix::pipe};
use tokio_util::task::AbortOnDropHandle;

const KEPT_BYTES: usize = 64 << 10;
const MOST_LAST_WORDS: usize = 300;
const MASK: &str = "••••••••";
/// Variables with one of these in their name are taken to hold credentials.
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
        let mut text = if was_cut { format!("… {whole}") } else { text.to_string() };
        for (name, value) in std::env::vars_os() {
            let (name, value) = (name.to_string_lossy().to_uppercase(), value.to_string_lossy());
            if value.len() >= MIN_SECRET_BYTES && SECRET_NAMES.iter().any(|it| name.contains(it)) {
                text = text.replace(&*value, MASK);
            }
        }
        text
    }
}

/// The last line, which most programs use to say why they failed.
pub fn last_words(output: &str) -> Option<String> {
    let line = output.lines().map(str::trim).rfind(|line| !line.is_empty())?;
    Some(line.chars().filter(|it| !it.is_control()).take(MOST_LAST_WORDS).collect())
}
