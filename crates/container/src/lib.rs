//! Runs container sites on a Docker Engine: images, snapshots, copies and their pool. Everything
//! that it creates is labelled, and it touches nothing else. It knows nothing of tasks or browsers.

mod docker;
mod error;
mod exec;
mod image;
mod lifecycle;
mod pool;
mod pools;
mod progress;
mod query;
pub mod secrets;

pub use docker::{Docker, DockerOptions};
pub use error::{ContainerError, Ending};
pub use exec::Output;
pub use image::AboutImage;
pub use lifecycle::{CopyInfo, Holdings, PruneScope, Pruned, Replica, Role, Snapshot};
pub use pool::{Pool, PoolStatus, Taken};
pub use pools::Pools;
pub use progress::{Progress, Reporter};
pub use query::{Contents, Difference};
