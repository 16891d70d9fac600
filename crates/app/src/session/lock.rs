//! The file that keeps the window a kiosk, across restarts too. It holds no passphrase, and nothing
//! of a participant but their id, once they have consented.

use std::{
    fs,
    io::ErrorKind,
    num::NonZeroU32,
    path::{Path, PathBuf},
};

use aws_lc_rs::{pbkdf2, rand};
use serde::{Deserialize, Serialize};

use crate::{AppError, workspace::write_whole};

const FILE: &str = "kiosk.json";
/// OWASP's figure for PBKDF2 with HMAC-SHA-256.
const ROUNDS: NonZeroU32 = NonZeroU32::new(600_000).unwrap();
const PASSPHRASE_CHARS: std::ops::RangeInclusive<usize> = 6..=200;
/// Slips of the finger cost no wait.
const FREE_GUESSES: u32 = 3;
const FIRST_WAIT_MS: i64 = 5_000;
const LONGEST_WAIT_MS: i64 = 300_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Lock {
    pub study: String,
    pub participant: Option<String>,
    rounds: NonZeroU32,
    salt: String,
    hash: String,
    wrong_guesses: u32,
    last_guess_at_ms: i64,
}

impl Lock {
    /// It takes a moment of processor time, as [`Self::opens_with`] does.
    pub fn new(study: String, passphrase: &str) -> Result<Self, AppError> {
        if !PASSPHRASE_CHARS.contains(&passphrase.chars().count()) {
            let (least, most) = PASSPHRASE_CHARS.into_inner();
            return Err(AppError::Input(format!("a passphrase has {least} to {most} characters")));
        }
        let (mut salt, mut hash) = ([0; 16], [0; 32]);
        rand::fill(&mut salt)
            .map_err(|_| AppError::Failed("the system gave no random numbers".into()))?;
        pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, ROUNDS, &salt, passphrase.as_bytes(), &mut hash);
        Ok(Self {
            study,
            participant: None,
            rounds: ROUNDS,
            salt: hex::encode(salt),
            hash: hex::encode(hash),
            wrong_guesses: 0,
            last_guess_at_ms: 0,
        })
    }

    pub fn opens_with(&self, passphrase: &str) -> bool {
        let (Ok(salt), Ok(hash)) = (hex::decode(&self.salt), hex::decode(&self.hash)) else {
            return false;
        };
        let algorithm = pbkdf2::PBKDF2_HMAC_SHA256;
        pbkdf2::verify(algorithm, self.rounds, &salt, passphrase.as_bytes(), &hash).is_ok()
    }

    /// Counts a guess as wrong before it is tried, or refuses one that comes too soon.
    pub fn count_guess(&mut self, now_ms: i64) -> Result<(), AppError> {
        if let Some(excess) = self.wrong_guesses.checked_sub(FREE_GUESSES) {
            let wait = (FIRST_WAIT_MS << excess.min(16)).min(LONGEST_WAIT_MS);
            // Either way, so that a clock that was put back does not shut the operator out.
            let left = wait - (now_ms - self.last_guess_at_ms).abs();
            if left > 0 {
                let seconds = left.unsigned_abs().div_ceil(1000);
                let problem = format!("Too many wrong passphrases. Try again in {seconds} s.");
                return Err(AppError::Busy(problem));
            }
        }
        self.wrong_guesses = self.wrong_guesses.saturating_add(1);
        self.last_guess_at_ms = now_ms;
        Ok(())
    }

    /// A file that cannot be read is an error, and never an open door.
    pub fn read(data: &Path) -> Result<Option<Self>, AppError> {
        let lock = match fs::read(path(data)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => Err(error.to_string()),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| error.to_string()),
        };
        lock.map_err(|cause| {
            AppError::Failed(format!(
                "{} cannot be read ({cause}). Delete it to leave the kiosk; no result is lost",
                path(data).display()
            ))
        })
    }

    pub fn write(&self, data: &Path) -> Result<(), AppError> {
        let json = serde_json::to_vec(self).map_err(|error| AppError::Failed(error.to_string()))?;
        write_whole(&path(data), &json)
    }

    pub fn remove(data: &Path) -> Result<(), AppError> {
        match fs::remove_file(path(data)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(AppError::Failed(format!("could not remove {}: {error}", path(data).display())))
            }
            _ => Ok(()),
        }
    }
}

fn path(data: &Path) -> PathBuf {
    data.join(FILE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_lock_opens_only_with_its_passphrase_and_does_not_hold_it() {
        let data = tempfile::tempdir().unwrap();
        Lock::new("study".into(), "open sesame").unwrap().write(data.path()).unwrap();
        assert!(!fs::read_to_string(path(data.path())).unwrap().contains("sesame"));
        let lock = Lock::read(data.path()).unwrap().unwrap();
        assert!(lock.opens_with("open sesame") && !lock.opens_with("Open sesame"));

        fs::write(path(data.path()), "{").unwrap();
        assert!(Lock::read(data.path()).is_err());
    }

    #[test]
    fn each_wrong_guess_past_the_third_doubles_the_wait() {
        let mut lock = Lock::new("study".into(), "open sesame").unwrap();
        let taken = [0, 0, 0, 4, 5, 14, 15, 34, 35].map(|at| lock.count_guess(at * 1000).is_ok());
        assert_eq!(taken, [true, true, true, false, true, false, true, false, true]);
    }
}
