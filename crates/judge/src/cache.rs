//! Replies as files, each named by the hash of all that was sent. Any of them may be deleted.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::hash;

pub(crate) struct Cache {
    pub folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    reply: String,
    /// Of the file's name and the reply, so that damage cannot pass for another verdict.
    checksum: String,
}

impl Cache {
    /// A damaged entry is as good as none.
    pub fn get(&self, id: &str) -> Option<String> {
        let entry: Entry = serde_json::from_slice(&fs::read(self.path(id)).ok()?).ok()?;
        (entry.checksum == hash(&(id, &entry.reply))).then_some(entry.reply)
    }

    /// If another process has stored a `usable` reply meanwhile, that one stays and is returned, so
    /// that all agree even when the model does not.
    pub fn put(
        &self,
        id: &str,
        reply: &str,
        usable: impl Fn(&str) -> bool,
    ) -> io::Result<Option<String>> {
        let path = self.path(id);
        let folder = path.parent().unwrap_or(&self.folder);
        fs::create_dir_all(folder)?;
        let entry = Entry { reply: reply.to_owned(), checksum: hash(&(id, reply)) };
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all(&serde_json::to_vec(&entry)?)?;
        let Err(taken) = file.persist_noclobber(&path) else { return Ok(None) };
        let earlier = self.get(id).filter(|earlier| usable(earlier));
        if earlier.is_none() {
            taken.file.persist(&path)?;
        }
        Ok(earlier)
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(&id[..2]).join(format!("{id}.json"))
    }
}
