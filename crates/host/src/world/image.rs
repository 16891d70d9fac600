//! A database that many connections start from. Each maps it copy-on-write, so a copy takes time
//! and memory only for the pages that it touches, however large the world is.

use std::{
    fs::File,
    io::{self, Write},
};

use memmap2::MmapOptions;
use rusqlite::{Connection, MAIN_DB, ffi, functions::FunctionFlags};

use crate::HostError;

/// How much a copy may grow. Past this, its writes fail as on a full disk.
const ROOM_BYTES: usize = 64 << 20;

pub(super) struct Image {
    /// The database, then a hole of [`ROOM_BYTES`]. It has no name and is never written again.
    file: File,
    bytes: usize,
}

impl Image {
    pub fn of(connection: &mut Connection) -> Result<Self, HostError> {
        let database = connection.serialize(MAIN_DB)?;
        let save = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(&database)?;
            file.set_len((database.len() + ROOM_BYTES) as u64)?;
            io::Result::Ok(file)
        };
        let file = save().map_err(|error| {
            HostError::World(format!(
                "it cannot be saved in {} ({error}). Make room there, or set TMPDIR",
                std::env::temp_dir().display()
            ))
        })?;
        Ok(Self { file, bytes: database.len() })
    }

    pub fn open(&self) -> Result<Connection, HostError> {
        // SAFETY: no other process can name the file, and this one no longer writes to it.
        let mut pages = unsafe { MmapOptions::new().map_copy(&self.file) }
            .map_err(|error| HostError::World(format!("it cannot be mapped: {error}")))?;
        let (start, capacity) = (pages.as_mut_ptr(), pages.len() as i64);

        // A function owns the mapping, because SQLite drops a connection's functions only after
        // it has closed its databases.
        let connection = Connection::open_in_memory()?;
        connection.create_scalar_function(
            "_world_bytes",
            0,
            FunctionFlags::SQLITE_UTF8,
            move |_| Ok(pages.len() as i64),
        )?;

        // SAFETY: `start` has `capacity` writable bytes that only this connection uses, and they
        // outlive its database. With no flags, SQLite neither frees nor resizes them.
        let code = unsafe {
            let bytes = self.bytes as i64;
            ffi::sqlite3_deserialize(
                connection.handle(),
                MAIN_DB.as_ptr(),
                start,
                bytes,
                capacity,
                0,
            )
        };
        match code {
            ffi::SQLITE_OK => Ok(connection),
            _ => Err(HostError::World(ffi::Error::new(code).to_string())),
        }
    }
}
