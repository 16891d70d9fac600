//! One episode's folder, named `DATE_TIME_AGENT_on_TASK_SEED`.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use tiltyard_model::{ActorKind, ActorName, Rules, Verdict};
use tiltyard_task::Problems;

use super::{SUMMARY, place_of};
use crate::{
    Batch, NO_SUITE, ReadResult,
    text::{decode, nan_as_null, read_bytes},
};

const CLASSIC: &str = "webarena";
const VERIFIED: &str = "webarena_verified";
/// How the folder's name begins, with `0` for any digit.
const STAMP: &str = "0000-00-00_00-00-00_";

pub(super) struct Experiment {
    pub benchmark: String,
    pub result: ReadResult,
    pub remark: Option<Remark>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remark {
    Crashed,
    Unfinished,
    PartlyRight,
}

impl Remark {
    pub const ALL: [Self; 3] = [Self::Crashed, Self::Unfinished, Self::PartlyRight];

    pub fn words(self) -> &'static str {
        match self {
            Self::Crashed => "Experiments that ended in an error, and so are undecided",
            Self::Unfinished => "Experiments that did not finish, and so are undecided",
            Self::PartlyRight => "Experiments that met only some of Verified's checks, and so fail",
        }
    }
}

#[derive(Default, Deserialize)]
struct Summary {
    n_steps: Option<u32>,
    cum_reward: Option<f64>,
    err_msg: Option<Value>,
    terminated: Option<Value>,
    truncated: Option<Value>,
    #[serde(rename = "stats.cum_step_elapsed")]
    browser_seconds: Option<f64>,
    #[serde(rename = "stats.cum_agent_elapsed")]
    agent_seconds: Option<f64>,
    #[serde(rename = "stats.cum_cost")]
    cost_usd: Option<f64>,
    #[serde(rename = "stats.cum_effective_cost")]
    cost_after_caching_usd: Option<f64>,
    #[serde(rename = "stats.cum_openai_total_cost")]
    cost_in_older_versions_usd: Option<f64>,
}

/// Classic WebArena's results go with tables that name no suite. Any other benchmark stays apart,
/// above all Verified, whose tasks have the same numbers.
pub(super) fn empty_batch(benchmark: &str) -> Batch {
    let apart = || Batch::new(&benchmark.replace('_', "-"), &format!("{NO_SUITE}:{benchmark}"));
    match benchmark {
        CLASSIC => Batch { rules: Some(Rules::Webarena), ..Batch::new(NO_SUITE, NO_SUITE) },
        VERIFIED => Batch { rules: Some(Rules::Verified), ..apart() },
        _ => apart(),
    }
}

impl Experiment {
    pub fn read(folder: &Path) -> Result<Self, Problems> {
        let place = place_of(folder);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let (agent, full_task) = agent_and_task(&name).ok_or_else(|| {
            let hint = "name it DATE_TIME_AGENT_on_TASK_SEED, as BrowserGym does";
            place.problem("the folder's name does not say which agent ran which task").hint(hint)
        })?;
        let parts: Vec<&str> = full_task.split('.').collect();
        let (task, template) = match parts[..] {
            [CLASSIC, task] if is_number(task) => (task, None),
            [VERIFIED, template, task, _revision] if is_number(task) => (task, Some(template)),
            [CLASSIC | VERIFIED, ..] => {
                return Err(place.problem("the folder's name has no task number").into());
            }
            _ => (full_task, None),
        };
        let summary = Summary::read(&folder.join(SUMMARY))?;
        let (verdict, remark) = summary.verdict(parts[0]).map_err(|why| place.problem(why))?;
        let seconds = summary.browser_seconds.zip(summary.agent_seconds).map(|(a, b)| a + b);
        let result = ReadResult {
            place,
            actor: ActorName { name: agent.to_owned(), kind: ActorKind::Agent },
            task: task.to_owned(),
            template: template.map(str::to_owned),
            verdict,
            elapsed_ms: seconds.filter(|it| *it >= 0.0).map(|it| (it * 1000.0).round() as u64),
            steps: summary.n_steps,
            cost_usd: summary.cost(),
            attempt: None,
            participant: None,
            was_imported: false,
        };
        Ok(Self { benchmark: parts[0].to_owned(), result, remark })
    }
}

impl Summary {
    /// One that is absent or cut short is that of a process that was killed, and says nothing.
    fn read(path: &Path) -> Result<Self, Problems> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let file = decode(&path.display().to_string(), &read_bytes(path)?, &mut Vec::new())?;
        match serde_json::from_str(&nan_as_null(&file.text)) {
            Ok(summary) => Ok(summary),
            Err(error) if error.is_eof() => Ok(Self::default()),
            Err(error) => Err(file.place().problem(format!("is not a summary: {error}")).into()),
        }
    }

    fn cost(&self) -> Option<f64> {
        let after_caching = self.cost_after_caching_usd.filter(|it| *it > 0.0);
        after_caching.or(self.cost_usd).or(self.cost_in_older_versions_usd).filter(|it| *it >= 0.0)
    }

    fn verdict(&self, benchmark: &str) -> Result<(Verdict, Option<Remark>), String> {
        let is_set = |flag: &Option<Value>| flag.as_ref().is_some_and(|it| *it == true || *it == 1);
        if self.err_msg.is_some() {
            return Ok((Verdict::Undecided, Some(Remark::Crashed)));
        }
        if !is_set(&self.terminated) && !is_set(&self.truncated) {
            return Ok((Verdict::Undecided, Some(Remark::Unfinished)));
        }
        match self.cum_reward.ok_or("its summary has no `cum_reward`")? {
            1.0 => Ok((Verdict::Pass, None)),
            0.0 => Ok((Verdict::Fail, None)),
            // BrowserGym gives the mean of the checks, where Verified wants them all.
            0.0..1.0 if benchmark == VERIFIED => Ok((Verdict::Fail, Some(Remark::PartlyRight))),
            other => Err(format!("`cum_reward` is {other}, which is neither a pass nor a failure")),
        }
    }
}

fn agent_and_task(name: &str) -> Option<(&str, &str)> {
    let name = name.trim_start_matches('_');
    let is_stamp = |start: &str| start.replace(|c: char| c.is_ascii_digit(), "0") == STAMP;
    let stamped = name.split_at_checked(STAMP.len()).filter(|(start, _)| is_stamp(start));
    let (agent, rest) = stamped.map_or(name, |(_, rest)| rest).rsplit_once("_on_")?;
    // After the seed may come a counter, or in older versions some hex digits of an id.
    let tagged =
        rest.rsplit_once('_').filter(|(_, tag)| tag.bytes().all(|it| it.is_ascii_hexdigit()));
    let task = tagged.and_then(|(rest, _)| without_number(rest)).or(without_number(rest))?;
    (!agent.is_empty() && !task.is_empty()).then_some((agent, task))
}

fn without_number(text: &str) -> Option<&str> {
    text.rsplit_once('_').filter(|(_, last)| is_number(last)).map(|(rest, _)| rest)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
