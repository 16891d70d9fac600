//! A study's design, its sample and who gets which task. It does no I/O.

mod assignment;
mod codes;
mod design;
mod lots;
mod projection;
mod protocol;
mod reading;
mod sampling;
mod writing;

pub use codes::{Code, PILOTS, Role, codes, find_code};
pub use design::{Design, Method, Question, Sampling};
pub use projection::{Projection, Stratum};
pub use protocol::{Protocol, StudyTask};
pub use reading::DesignFile;
pub use sampling::Population;
