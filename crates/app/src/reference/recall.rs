//! The agent's memory between the tasks of a chain: a file an attempt, so that it outlives the
//! process as the chain's world does.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tiltyard_model::{Agent, AttemptId, ModelCall, Move, Sight};
use tiltyard_reference::Memory;

use crate::{AppError, threads::blocking, workspace::write_whole};

const FOLDER: &str = "agent-memory";

pub(super) struct Recall {
    folder: PathBuf,
}

impl Recall {
    pub fn of(data: &Path) -> Self {
        Self { folder: data.join(FOLDER) }
    }

    /// An attempt in which the agent never had its turn left none.
    pub fn read(&self, attempt: AttemptId) -> Result<Memory, AppError> {
        let path = self.path(attempt);
        let read = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                tracing::warn!("attempt {attempt} left no memory, so its chain goes on without");
                return Ok(Memory::default());
            }
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.map_err(|error| {
            AppError::Failed(format!("cannot read the agent's memory, {}: {error}", path.display()))
        })
    }

    /// The same agent, with `memory` on disk before each of its moves is made.
    pub fn keeping(
        &self,
        agent: Box<dyn Agent>,
        memory: Memory,
        attempt: AttemptId,
    ) -> Box<dyn Agent> {
        Box::new(Keeping { agent, memory, path: self.path(attempt), written: Vec::new() })
    }

    fn path(&self, attempt: AttemptId) -> PathBuf {
        self.folder.join(format!("{attempt}.json"))
    }
}

struct Keeping {
    agent: Box<dyn Agent>,
    memory: Memory,
    path: PathBuf,
    written: Vec<u8>,
}

impl Keeping {
    async fn save(&mut self) -> Result<(), AppError> {
        let bytes = serde_json::to_vec(&self.memory)
            .map_err(|error| AppError::Failed(error.to_string()))?;
        if bytes != self.written {
            let (path, copy) = (self.path.clone(), bytes.clone());
            blocking(move || write_whole(&path, &copy)).await??;
            self.written = bytes;
        }
        Ok(())
    }
}

#[async_trait::async_trait]
impl Agent for Keeping {
    async fn next(&mut self, sight: Sight<'_>) -> Move {
        // First too, so that what was carried is handed on even if time runs out in this turn.
        let turn = async {
            self.save().await?;
            let next = self.agent.next(sight).await;
            self.save().await.map(|()| next)
        };
        turn.await.unwrap_or_else(|error| Move::Fatal(error.to_string()))
    }

    fn take_calls(&mut self) -> Vec<ModelCall> {
        self.agent.take_calls()
    }
}
