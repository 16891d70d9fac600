//! Finds the packs that ship with Tiltyard, and the user's own.

use std::{path::Path, sync::Arc};

use tiltyard_task::Problems;

use crate::Pack;

#[derive(Debug, Clone, Default)]
pub struct Packs {
    /// By name. A user's pack replaces a shipped one of the same name.
    pub packs: Vec<Arc<Pack>>,
    /// The user's packs that could not be read, by name. One broken file hides no other pack.
    pub broken: Vec<(String, Problems)>,
}

impl Packs {
    /// `folder` is the user's, and need not exist.
    pub fn read(_folder: &Path) -> Self {
        Self::default()
    }

    /// The error has a broken pack's problems, or suggests a name.
    pub fn get(&self, _name: &str) -> Result<&Arc<Pack>, Problems> {
        unimplemented!()
    }
}

impl Pack {
    /// `path` is a `NAME.toml`, a `NAME/pack.toml`, or the folder of the latter.
    pub fn read(_path: &Path) -> Result<Self, Problems> {
        unimplemented!()
    }
}
