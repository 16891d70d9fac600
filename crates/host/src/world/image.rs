//! A database that many connections start from. Each maps it copy-on-write, so a copy takes time
//! and memory only for the pages that it touches, however large the world is.

use std::{
    fs::File,
    io::{self, Write},
    os::{fd::AsRawFd, unix::fs::FileExt},
};

use memmap2::{MmapMut, MmapOptions};
use rusqlite::{Connection, MAIN_DB, ffi, functions::FunctionFlags};

use crate::HostError;

/// How much a copy may grow. Past this, its writes fail as on a full disk.
const ROOM_BYTES: usize = 64 << 20;

pub(super) struct Image {
    /// The database. It has no name and is never written again.
    file: File,
    bytes: usize,
}

impl Image {
    pub fn of(database: &[u8]) -> Result<Self, HostError> {
        let save = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(database)?;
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

    pub fn append_to(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let mut database = vec![0; self.bytes];
        self.file.read_exact_at(&mut database, 0)?;
        bytes.extend_from_slice(&database);
        Ok(())
    }

    /// It reads the pages where they are, and not through a cache of its own.
    pub fn open_to_read(&self) -> Result<Connection, HostError> {
        let connection = self.open()?;
        connection.pragma_update(None, "mmap_size", self.bytes as i64)?;
        Ok(connection)
    }

    pub fn open(&self) -> Result<Connection, HostError> {
        let mut pages = (self.map())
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

    /// The database, then [`ROOM_BYTES`] of plain memory. A hole in the file would kill the process
    /// that touched it on a full tmpfs.
    fn map(&self) -> io::Result<MmapMut> {
        let mut pages = MmapOptions::new().len(self.bytes + ROOM_BYTES).map_anon()?;
        let (start, file) = (pages.as_mut_ptr().cast(), self.file.as_raw_fd());
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_PRIVATE | libc::MAP_FIXED;
        // SAFETY: it replaces the start of a mapping that nothing else uses, and is unmapped with
        // that. No other process can name the file, and this one no longer writes to it.
        match unsafe { libc::mmap(start, self.bytes, access, flags, file, 0) } {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            _ => Ok(pages),
        }
    }
}
