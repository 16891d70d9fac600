//! A copy's containers seen from outside: whether they run, what they print and what they use.

use std::time::Duration;

use bollard::{
    models::{ContainerState, ContainerStateStatusEnum},
    query_parameters::{LogsOptions, StatsOptions},
};
use futures_util::{
    StreamExt, TryStreamExt,
    future::{join_all, select_all, try_join_all},
};

use super::CopyInfo;
use crate::{
    ContainerError, Docker, Ending,
    error::{is_missing, quote, status, tells_of_full_disk},
};

const QUOTED_LOG_LINES: usize = 40;
const KILLED: i64 = 137;
/// Catches a restart that fell between a look and the wait that followed it.
const LOOK_AGAIN: Duration = Duration::from_secs(5);
const PAUSE_AFTER_WAIT: Duration = Duration::from_millis(100);

/// One of a copy's containers.
#[derive(Debug, Clone)]
pub struct Member {
    /// As in the pack.
    pub name: String,
    pub id: String,
    /// When the engine says that it started, if a restart is to be noticed.
    pub started: Option<String>,
}

impl Docker {
    pub async fn memory_bytes(&self, copy: &CopyInfo) -> Result<u64, ContainerError> {
        let each = copy.members.iter().map(|member| self.memory_of(member));
        Ok(try_join_all(each).await?.into_iter().sum())
    }

    /// The last lines of each of a copy's containers, by the container's name.
    pub async fn logs(
        &self,
        copy: &CopyInfo,
        lines: usize,
    ) -> Result<Vec<(String, String)>, ContainerError> {
        try_join_all(copy.members.iter().map(|member| async move {
            Ok((member.name.clone(), self.output_of(member, lines).await?))
        }))
        .await
    }

    /// As `docker stats` counts it: without the cache that the kernel can drop at once.
    async fn memory_of(&self, member: &Member) -> Result<u64, ContainerError> {
        let options = StatsOptions { stream: false, one_shot: true };
        let memory = match self.api.stats(&member.id, Some(options)).try_next().await {
            Ok(stats) => stats.and_then(|stats| stats.memory_stats).unwrap_or_default(),
            Err(error) if is_missing(&error) => return Ok(0),
            Err(error) => return Err(self.failure("read a container's memory", error)),
        };
        let details = memory.stats.unwrap_or_default();
        let (version_1, version_2) = ("total_inactive_file", "inactive_file");
        let cache = details.get(version_1).or(details.get(version_2)).copied().unwrap_or(0);
        Ok(memory.usage.unwrap_or(0).saturating_sub(cache))
    }

    async fn output_of(&self, member: &Member, lines: usize) -> Result<String, ContainerError> {
        let tail = lines.min(i32::MAX as usize).to_string();
        let options = LogsOptions { stdout: true, stderr: true, tail, ..Default::default() };
        let chunks = self.api.logs(&member.id, Some(options));
        match chunks.map_ok(|chunk| chunk.into_bytes().to_vec()).try_concat().await {
            Ok(bytes) => Ok(crate::secrets::mask(&String::from_utf8_lossy(&bytes))),
            // It is gone, or going.
            Err(error) if matches!(status(&error), Some(404 | 409)) => Ok(String::new()),
            Err(error) => Err(self.failure("read a container's output", error)),
        }
    }

    /// For the end of an error message.
    pub(super) async fn quote_output(&self, members: &[Member]) -> String {
        let quotes = members.iter().map(|member| async move {
            let output = self.output_of(member, QUOTED_LOG_LINES).await.unwrap_or_default();
            quote(&format!("The last output of `{}`", member.name), &output)
        });
        join_all(quotes).await.concat()
    }

    /// `None` if it was removed.
    pub(super) async fn state_of(
        &self,
        member: &Member,
    ) -> Result<Option<ContainerState>, ContainerError> {
        match self.api.inspect_container(&member.id, None).await {
            Ok(container) => Ok(container.state),
            Err(error) if is_missing(&error) => Ok(None),
            Err(error) => Err(self.failure("look at a container", error)),
        }
    }

    /// How it ended, unless it has run since it started.
    pub(super) async fn ending_of(
        &self,
        member: &Member,
    ) -> Result<Option<Ending>, ContainerError> {
        let Some(state) = self.state_of(member).await? else { return Ok(Some(Ending::Removed)) };
        if state.running == Some(true) {
            let restarted = member.started.is_some() && member.started != state.started_at;
            return Ok(restarted.then_some(Ending::Restarted));
        }
        Ok(Some(match state.exit_code.unwrap_or(0) {
            _ if state.status == Some(ContainerStateStatusEnum::REMOVING) => Ending::Removed,
            _ if state.oom_killed == Some(true) => Ending::OutOfMemory,
            KILLED => Ending::Killed,
            code => Ending::Exited(code),
        }))
    }

    /// The first in the pack's order that has not run since it started, as an error.
    pub(super) async fn find_death(
        &self,
        pack: &str,
        members: &[Member],
    ) -> Result<Option<ContainerError>, ContainerError> {
        let endings = try_join_all(members.iter().map(|member| self.ending_of(member))).await?;
        let ended = members.iter().zip(endings).find_map(|(member, end)| Some((member, end?)));
        let Some((member, ending)) = ended else { return Ok(None) };
        let logs = self.quote_output(std::slice::from_ref(member)).await;
        let (pack, container) = (pack.to_owned(), member.name.clone());
        Ok(Some(if matches!(ending, Ending::Exited(_)) && tells_of_full_disk(&logs) {
            let doing = format!("keep the container `{container}` of `{pack}` running");
            ContainerError::DiskFull { doing, output: logs }
        } else {
            ContainerError::Died { pack, container, ending, logs }
        }))
    }

    /// Resolves when one of them stops, or the engine does. There must be at least one.
    pub(super) async fn await_death(&self, pack: &str, members: &[Member]) -> ContainerError {
        let mut pause = Duration::ZERO;
        loop {
            let stops = members.iter().map(|member| Box::pin(self.await_stop(member)));
            tokio::time::timeout(LOOK_AGAIN, select_all(stops)).await.ok();
            tokio::time::sleep(std::mem::replace(&mut pause, PAUSE_AFTER_WAIT)).await;
            match self.find_death(pack, members).await {
                Ok(Some(death)) | Err(death @ ContainerError::NoEngine { .. }) => return death,
                // An engine that is slow to answer says nothing of the site.
                Ok(None) | Err(_) => {}
            }
        }
    }

    /// Also ends if the engine cannot be asked.
    pub(super) async fn await_stop(&self, member: &Member) {
        self.patient().wait_container(&member.id, None).next().await;
    }
}
