//! Keeps clean copies of one site ready.

use crate::{ContainerError, Docker, Replica, Snapshot};

#[derive(Clone)]
pub struct Pool {}

/// A clean copy, held by one attempt. Dropping it hands it back.
pub struct Taken {}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PoolStatus {
    pub ready: usize,
    pub starting: usize,
    pub in_use: usize,
}

impl Pool {
    /// It starts filling at once, and keeps `warm` clean copies ready besides those in use.
    pub fn new(_docker: Docker, _snapshot: Snapshot, _warm: usize) -> Self {
        unimplemented!()
    }

    pub async fn take(&self) -> Result<Taken, ContainerError> {
        unimplemented!()
    }

    pub fn status(&self) -> PoolStatus {
        unimplemented!()
    }

    /// Removes its copies. Those in use go when they are handed back.
    pub async fn close(&self) {
        unimplemented!()
    }
}

impl Taken {
    pub fn replica(&self) -> &Replica {
        unimplemented!()
    }
}
