//! A pack's named state queries, run by exec.

use serde_json::{Map, Value};
use tiltyard_model::{QueryError, Rows};

use crate::Replica;

impl Replica {
    pub async fn query(&self, _name: &str, _arguments: &Map<String, Value>) -> Result<Rows, QueryError> {
        unimplemented!()
    }
}
