//! The flags, and how they become the app's options.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use serde::de::{DeserializeOwned, IntoDeserializer, value::StrDeserializer};
use tiltyard_app::{
    Admission, AppError, Backend, Options, Selection, SiteOptions, default_data_folder,
    parse_viewport, scoring::Scorer, sites_from_environment,
};
use tiltyard_model::{Limits, RunId, TaskKind, Viewport};

use crate::{
    export::ExportCommand,
    judge::{JudgeArgs, JudgeCommand},
    mcp::McpArgs,
    report::ReportArgs,
    score::ScoreArgs,
    sites::SitesCommand,
};

/// People and web agents attempt the same tasks on local sites, checked live.
///
/// With no command, the window opens.
#[derive(Parser)]
#[command(name = "tiltyard", version)]
pub struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// Where attempts and settings are kept [default: the platform's data folder]
    #[arg(long, global = true, value_name = "DIR", env = "TILTYARD_DATA")]
    data: Option<PathBuf>,

    /// Print only JSON on standard output, one object a line
    #[arg(long, global = true)]
    pub(crate) json: bool,

    /// The API's port on loopback; 0 picks a free one
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub(crate) port: u16,

    /// A program drives this window, so its study participants are stored as scripted
    #[arg(long)]
    pub(crate) scripted: bool,

    #[arg(skip)]
    pub(crate) is_headless: bool,

    /// Your own corrections to official tasks, for `fair` rules, beside the shipped ones
    #[arg(long, global = true, value_name = "FILE")]
    errata: Option<PathBuf>,

    #[command(flatten)]
    suite: SuiteArgs,

    #[command(flatten)]
    sites: SiteArgs,

    #[command(flatten)]
    pub(crate) attempts: AttemptArgs,

    #[command(flatten)]
    pub(crate) judge: JudgeArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List, prove, audit, export or download tasks
    #[command(subcommand)]
    Tasks(TasksCommand),
    /// Start, reset, inspect and prove container sites
    #[command(subcommand)]
    Sites(SitesCommand),
    /// Print a JSON Schema, for an editor
    Schema { of: crate::task_export::Schema },
    /// Run an agent on the tasks
    Run(Box<RunArgs>),
    /// Run the reference agent with and without each of its parts, and compare
    Ablate(Box<crate::ablate::AblateArgs>),
    /// Try the reference agent's model, or write out its prompts
    #[command(subcommand)]
    Agent(crate::reference::AgentCommand),
    /// Keep a model's key in the system keyring
    #[command(subcommand)]
    Key(crate::key::KeyCommand),
    /// Score saved answers, a stored run or a submission, with no browser
    Score(ScoreArgs),
    /// Show each actor's scores side by side, and list the runs
    Report(ReportArgs),
    /// Compare two actors on the tasks that both attempted
    Compare(crate::compare::CompareArgs),
    /// Design, rehearse and look after a study with people
    #[command(subcommand)]
    Study(crate::study::StudyCommand),
    /// Add what other machines recorded
    Merge(crate::oversight::MergeArgs),
    /// Read results that were made elsewhere
    Import(crate::import::ImportArgs),
    /// Write a run out, for a leaderboard or another scorer
    #[command(subcommand)]
    Export(ExportCommand),
    /// Try the judge
    #[command(subcommand)]
    Judge(JudgeCommand),
    /// Give an MCP host's model the tasks as tools, on standard input and output
    Mcp(McpArgs),
    /// Check what this machine and the data folder can and cannot do
    Doctor,
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Serve the agent API and the history pages, with no window
    Serve {
        #[command(flatten)]
        study: StudyArg,
        /// Also stop when standard input closes, so as not to outlive the program that started it
        #[arg(long)]
        stop_with_stdin: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum TasksCommand {
    /// List the tasks
    List,
    /// Prove that each task's solution passes, and that doing nothing fails
    Validate(Jobs),
    /// Show each task as a draft, proven or solved blind, and fail unless all are proven
    Status(crate::task_status::StatusArgs),
    /// List the tasks that a trivial answer passes
    Audit(crate::audit::AuditArgs),
    /// Write the tasks for WebArena's own harness, and name what its format cannot express
    Export(crate::task_export::TaskExportArgs),
    /// Download a task file and check its hash
    Fetch {
        #[arg(value_parser = ["webarena", "webarena-verified"])]
        name: String,
        /// Download it from a mirror
        #[arg(long)]
        url: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct Jobs {
    /// How many attempts run at once
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    pub jobs: u8,
}

#[derive(Args)]
pub(crate) struct StudyArg {
    /// Give agents exactly this study's tasks, rules, limits and viewport
    #[arg(long, value_name = "STUDY")]
    study: Option<String>,
}

#[derive(Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub jobs: Jobs,

    #[command(flatten)]
    study: StudyArg,

    /// Attempts at each task
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    pub repeats: u32,

    /// Attempt only what this run still lacks
    #[arg(long, value_name = "RUN", conflicts_with = "repeats")]
    pub resume: Option<RunId>,

    /// Only write the run and its slots, for shards to fill with --resume
    #[arg(long, conflicts_with_all = ["resume", "watch"])]
    pub plan: bool,

    /// Show each attempt in the window, at a pace that a person can follow
    #[arg(long)]
    pub watch: bool,

    #[command(flatten)]
    pub who: crate::run::AgentArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Tasks")]
struct SuiteArgs {
    /// builtin, webarena or webarena-verified (once fetched), a pack such as mediawiki, a template folder, or a task file [default: builtin]
    #[arg(long, global = true, value_name = "SRC")]
    tasks: Option<String>,

    /// Picks the built-in world
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Only tasks whose id matches (repeatable)
    #[arg(long, global = true, value_name = "GLOB")]
    only: Vec<String>,

    /// Only these ids, such as 3,7,10-20, or those of a subset file
    #[arg(long, global = true, value_name = "LIST")]
    ids: Vec<String>,

    /// Only tasks on these sites
    #[arg(long, global = true, value_name = "NAMES", value_delimiter = ',')]
    on_site: Vec<String>,

    /// Only tasks of these kinds: find, navigate, change, impossible
    #[arg(long, global = true, value_name = "KINDS", value_delimiter = ',', value_parser = word::<TaskKind>)]
    kind: Vec<TaskKind>,

    /// Only part I of N, counting from 0
    #[arg(long, global = true, value_name = "I/N", value_parser = shard)]
    shard: Option<(u32, u32)>,
}

#[derive(Args)]
#[command(next_help_heading = "Sites")]
struct SiteArgs {
    /// Attach a running site under the task file's name for it (repeatable)
    #[arg(long, global = true, value_name = "NAME=URL", value_parser = site)]
    site: Vec<(String, String)>,

    /// How to bring an attached site back to its first state: a command or a URL (repeatable)
    #[arg(long, global = true, value_name = "NAME=HOW", value_parser = reset)]
    reset: Vec<(String, String)>,

    /// The pack to use where a site has several (repeatable)
    #[arg(long, global = true, value_name = "NAME")]
    pack: Vec<String>,

    /// Clean copies of each container site to keep ready [default: its pack's `warm`]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u8).range(0..=64))]
    pool: Option<u8>,
}

#[derive(Args)]
#[command(next_help_heading = "Attempts")]
pub(crate) struct AttemptArgs {
    /// Where agents' attempts run when nobody watches
    #[arg(long, global = true, value_enum, default_value = "chromium")]
    pub browser: BrowserChoice,

    /// Chromium's program [default: found on the PATH]
    #[arg(long, global = true, value_name = "PATH", env = "TILTYARD_CHROMIUM")]
    chromium: Option<PathBuf>,

    /// The page's size in pixels [default: 1280x720]
    #[arg(long, global = true, value_name = "WxH", value_parser = parse_viewport)]
    viewport: Option<Viewport>,

    /// The limits that end an agent's attempt
    #[arg(long, global = true, value_enum, default_value = "standard")]
    limits: LimitsPreset,

    /// Instead of the preset's step limit; 0 for none
    #[arg(long, global = true, value_name = "N")]
    max_steps: Option<u32>,

    /// Instead of the preset's time limit, and for people too; 0 for none
    #[arg(long, global = true, value_name = "N")]
    max_seconds: Option<u32>,

    /// Instead of the preset's repeat limit; 0 for none
    #[arg(long, global = true, value_name = "N")]
    max_repeats: Option<u32>,

    /// Attempts that outside agents may run at once; past it, the API answers "busy" [default: 64]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    max_attempts: Option<u16>,

    /// Reclaim an outside agent's attempt after so long with no request; 0 for never [default: 3600, or twice the time limit if more]
    #[arg(long, global = true, value_name = "N")]
    max_idle_seconds: Option<u32>,

    /// Tell agents that some tasks are impossible, and how to say so [default: the setting, or false]
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub tell_impossible: Option<bool>,

    /// Store a screenshot with each of an agent's steps
    #[arg(long, global = true)]
    screenshots: bool,

    /// The only folder that agents may upload from [default: `uploads` in the data folder]
    #[arg(long, global = true, value_name = "DIR")]
    uploads: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum BrowserChoice {
    /// Headless Chromium
    Chromium,
    /// The embedded webview, off screen; it needs a display
    Webview,
}

#[derive(Clone, Copy, ValueEnum)]
enum LimitsPreset {
    /// 100 steps, 30 minutes, 5 repeats that change nothing
    Standard,
    /// WebArena's own: 30 steps, 3 repeats, 3 parse failures
    Webarena,
    None,
}

impl Cli {
    pub(crate) fn scorer(&self, options: &Options) -> Result<Scorer, AppError> {
        Scorer::open(&options.data, &self.judge.options(), self.errata.as_deref())
    }

    pub(crate) fn scorer_without_judge(&self) -> Result<Scorer, AppError> {
        Scorer::without_judge(self.errata.as_deref())
    }

    pub(crate) fn names_tasks(&self) -> bool {
        self.suite.tasks.is_some()
    }

    pub(crate) fn site_options(&self) -> SiteOptions {
        let SiteArgs { reset, pack, pool, .. } = &self.sites;
        SiteOptions { resets: reset.iter().cloned().collect(), packs: pack.clone(), pool: *pool }
    }

    /// Whether a flag chose the suite, which is otherwise the default one.
    pub(crate) fn names_suite(&self) -> bool {
        self.suite.tasks.is_some() || self.suite.seed != 0
    }

    /// The study that agents are to get. It refuses the flags that the study would overrule.
    pub(crate) fn study_for_agents(&self) -> Result<Option<&str>, AppError> {
        let given = match &self.command {
            Some(Command::Serve { study, .. }) => study,
            Some(Command::Run(run)) => &run.study,
            Some(Command::Mcp(mcp)) => &mcp.study,
            Some(Command::Ablate(ablate)) => &ablate.study,
            _ => return Ok(None),
        };
        let (suite, attempts) = (&self.suite, &self.attempts);
        let flags = [
            ("--tasks", suite.tasks.is_some()),
            ("--seed", suite.seed != 0),
            ("--only", !suite.only.is_empty()),
            ("--ids", !suite.ids.is_empty()),
            ("--on-site", !suite.on_site.is_empty()),
            ("--kind", !suite.kind.is_empty()),
            ("--shard", suite.shard.is_some()),
            ("--viewport", attempts.viewport.is_some()),
            ("--limits", !matches!(attempts.limits, LimitsPreset::Standard)),
            ("--max-steps", attempts.max_steps.is_some()),
            ("--max-seconds", attempts.max_seconds.is_some()),
            ("--max-repeats", attempts.max_repeats.is_some()),
            ("--tell-impossible=false", attempts.tell_impossible == Some(false)),
        ];
        match flags.iter().find(|(_, is_set)| *is_set && given.study.is_some()) {
            None => Ok(given.study.as_deref()),
            Some((flag, _)) => Err(AppError::Input(format!(
                "`{flag}` cannot go with `--study`, which gives agents the same tasks and terms \
                 as its participants"
            ))),
        }
    }

    pub(crate) fn options(&self) -> Result<Options, AppError> {
        let (suite, attempts) = (&self.suite, &self.attempts);
        let mut sites = sites_from_environment();
        sites.extend(self.sites.site.iter().cloned());
        Ok(Options {
            data: self.data.clone().map_or_else(default_data_folder, Ok)?,
            source: suite.tasks.clone().unwrap_or_else(|| "builtin".into()),
            seed: suite.seed,
            selection: Selection {
                only: suite.only.clone(),
                sites: suite.on_site.clone(),
                kinds: suite.kind.clone(),
                ids: suite.ids.clone(),
                shard: suite.shard,
            },
            sites,
            backend: match attempts.browser {
                BrowserChoice::Chromium => Backend::Chromium,
                BrowserChoice::Webview => Backend::Webview,
            },
            chromium: attempts.chromium.clone(),
            viewport: attempts.viewport,
            limits: attempts.limits(),
            person_limits: Limits {
                seconds: instead(attempts.max_seconds, None),
                ..Limits::default()
            },
            screenshots: attempts.screenshots,
            uploads: attempts.uploads.clone(),
        })
    }
}

impl AttemptArgs {
    pub(crate) fn admission(&self) -> Admission {
        let mut admission = Admission::DEFAULT;
        admission.max_attempts = self.max_attempts.unwrap_or(admission.max_attempts);
        // Unasked, it must not come before the time limit, which scores the attempt.
        let least = self.limits().seconds.unwrap_or_default().saturating_mul(2);
        let usual = admission.max_idle_seconds.map(|seconds| seconds.max(least));
        admission.max_idle_seconds = instead(self.max_idle_seconds, usual);
        admission
    }

    fn limits(&self) -> Limits {
        let preset = match self.limits {
            LimitsPreset::Standard => Limits::STANDARD,
            LimitsPreset::Webarena => Limits::WEBARENA,
            LimitsPreset::None => Limits::default(),
        };
        Limits {
            steps: instead(self.max_steps, preset.steps),
            seconds: instead(self.max_seconds, preset.seconds),
            repeats: instead(self.max_repeats, preset.repeats),
            ..preset
        }
    }
}

fn instead(given: Option<u32>, preset: Option<u32>) -> Option<u32> {
    given.or(preset).filter(|&limit| limit > 0)
}

/// Reads a word as the API does, so that the two never spell one differently.
pub(crate) fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let reader: StrDeserializer<'_, serde::de::value::Error> = text.into_deserializer();
    T::deserialize(reader).map_err(|error| {
        let error = error.to_string();
        error.split_once("`, ").map_or(error.clone(), |(_, expected)| expected.to_owned())
    })
}

fn site(text: &str) -> Result<(String, String), &'static str> {
    named(text).ok_or("write it as NAME=URL, such as shopping=http://localhost:7770")
}

fn reset(text: &str) -> Result<(String, String), &'static str> {
    named(text).ok_or("write it as NAME=COMMAND or NAME=URL, such as shopping=./reset-shop.sh")
}

fn named(text: &str) -> Option<(String, String)> {
    text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
}

fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let parts = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parts
        .filter(|(index, count)| index < count)
        .ok_or("write it as I/N with I below N, such as 0/4")
}
