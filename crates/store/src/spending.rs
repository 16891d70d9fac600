//! What a run's agent reported that it spent.

use serde::Serialize;
use tiltyard_model::RunId;

use crate::{Store, StoreError, columns::Word};

/// Over every attempt, since those that do not count were paid for too. Each is absent if no
/// attempt reported any.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spending {
    pub tokens: Option<u64>,
    /// In US dollars.
    pub cost: Option<f64>,
}

impl Store {
    pub async fn spending(&self, run: RunId) -> Result<Spending, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(
                "SELECT sum(CAST(tokens AS REAL)), sum(cost_usd) FROM attempts WHERE run_id = ?",
            )?;
            let (tokens, cost): (Option<f64>, _) =
                select.query_row([Word(run)], |row| row.try_into())?;
            Ok(Spending { tokens: tokens.map(|tokens| tokens as u64), cost })
        })
        .await
    }
}
