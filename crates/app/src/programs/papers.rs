//! The files that a program is given: one for its answer, and a folder that it may remember in.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use tiltyard_browser::{Action, action::MAX_ACTION_BYTES};

pub struct Papers(TempDir);

impl Papers {
    /// The memory is a copy, so that each try at a task begins with the same.
    pub fn new(inherited_memory: Option<&Path>) -> io::Result<Self> {
        let papers = Self(tempfile::Builder::new().prefix("tiltyard-agent-").tempdir()?);
        match inherited_memory.filter(|folder| folder.is_dir()) {
            Some(folder) => copy_folder(folder, &papers.memory())?,
            None => fs::create_dir(papers.memory())?,
        }
        Ok(papers)
    }

    pub fn answer_file(&self) -> PathBuf {
        self.0.path().join("answer.txt")
    }

    pub fn memory(&self) -> PathBuf {
        self.0.path().join("memory")
    }

    pub fn keep_memory(&self, folder: &Path) -> io::Result<()> {
        copy_folder(&self.memory(), folder)
    }

    /// A shell that redirects the program's output makes the file before there is an answer.
    pub fn has_answer(&self) -> bool {
        self.answer_file().metadata().is_ok_and(|file| file.len() > 0)
    }

    /// The action that gives the answer, or why there is none.
    pub fn answer(&self) -> Result<String, String> {
        let path = self.answer_file();
        if !path.is_file() {
            return Err("The agent's program exited without an answer.".into());
        }
        let mut bytes = Vec::new();
        // Enough to tell that it is too long, in UTF-16 too.
        let most = 2 * MAX_ACTION_BYTES as u64 + 2;
        let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
        read.map_err(|error| format!("The agent's answer file could not be read: {error}."))?;
        // This follows a byte-order mark.
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
        let action = Action::Stop(text.trim().into()).to_string();
        match Action::parse(&action) {
            Ok(_) => Ok(action),
            Err(error) => Err(format!("The agent's answer file was not taken: {error}.")),
        }
    }
}

/// Links and special files are left out.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&entry.path(), &copy)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer_in(bytes: &[u8]) -> Result<Action, String> {
        let papers = Papers::new(None).unwrap();
        fs::write(papers.answer_file(), bytes).unwrap();
        papers.answer().map(|action| Action::parse(&action).unwrap())
    }

    #[test]
    fn an_answer_reads_the_same_however_it_was_saved() {
        let wide = "\u{feff}Zoë [1]\r\n'b'\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        for bytes in
            ["Zoë [1]\n'b'".into(), "\u{feff}Zoë [1]\r\n'b'\r\n".into(), Vec::from_iter(wide)]
        {
            assert_eq!(answer_in(&bytes), Ok(Action::Stop("Zoë [1]\n'b'".into())));
        }
        assert_eq!(answer_in(b""), Ok(Action::Stop(String::new())));
        assert!(answer_in(&[b'x'; 1 << 20]).unwrap_err().contains("at most 100000 bytes"));
    }
}
