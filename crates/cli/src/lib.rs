//! The command line. Commands parse, call the app and present; data goes to standard output and
//! everything else to standard error.

mod ablate;
mod agent_command;
mod args;
mod audit;
mod compare;
mod completions;
mod demonstrations;
mod doctor;
mod export;
mod help;
mod import;
mod judge;
mod key;
mod mcp;
mod output;
mod oversight;
mod progress;
mod reference;
mod report;
mod run;
mod score;
mod serve;
mod sites;
mod study;
mod tables;
mod task_export;
mod task_status;
mod tasks;
mod verified;

use std::{io::IsTerminal, sync::Arc, time::Duration};

pub use args::Cli;
use args::{BrowserChoice, Command, TasksCommand};
use output::Output;
use sites::SitesCommand;
use study::{DesignCommand, StudyCommand};
pub use tiltyard_app::stop_counting_sqlite_memory;
use tiltyard_app::{App, AppError, Browser, Options, Webview, scoring::Scorer};
use tracing_subscriber::EnvFilter;

/// The window and the embedded webview, which only the binary can provide.
#[async_trait::async_trait]
pub trait Desktop: Send + Sync {
    fn browser(&self) -> Arc<dyn Browser>;
    async fn open_window(&self, url: &str) -> Result<(), String>;
    async fn window_closed(&self);

    /// Says why the window cannot open, and waits until that has been read.
    async fn show_refusal(&self, _cause: &str) {}
}

const EXIT_FAILED: u8 = 1;
const EXIT_WRONG_INPUT: u8 = 2;
/// A script that started the app has nobody to dismiss the dialog, and still needs the exit code.
const REFUSAL_SHOWN: Duration = Duration::from_secs(60);

impl Cli {
    /// Exits on `--help` and on wrong usage.
    pub fn from_arguments() -> Self {
        let filter =
            EnvFilter::try_from_env("TILTYARD_LOG").unwrap_or_else(|_| EnvFilter::new("warn"));
        let colour = std::io::stderr().is_terminal();
        tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_ansi(colour)
            .with_writer(std::io::stderr)
            .init();
        help::parse_arguments()
    }

    /// Takes model keys out of the environment, where browsers and other children would find them.
    ///
    /// # Safety
    /// No other thread may be running.
    pub unsafe fn hide_keys(&self) {
        let starts_agent =
            matches!(&self.command, Some(Command::Run(run)) if run.who.is_users_program());
        // SAFETY: the caller's promise.
        unsafe { tiltyard_app::keys::hide_from_children(starts_agent) };
    }

    /// For a build that has no window.
    pub fn headless(mut self) -> Self {
        self.is_headless = true;
        self
    }

    /// Whether [`Self::run`] must be given a desktop.
    pub fn needs_desktop(&self) -> bool {
        let uses_browser = matches!(
            self.command,
            Some(
                Command::Run(_)
                    | Command::Mcp(_)
                    | Command::Ablate(_)
                    | Command::Serve { .. }
                    | Command::Study(StudyCommand::Design(DesignCommand::Check { .. }))
                    | Command::Tasks(TasksCommand::Validate(_) | TasksCommand::Status(_))
                    | Command::Sites(SitesCommand::Check { .. })
            )
        );
        self.opens_window() || uses_browser && self.attempts.browser == BrowserChoice::Webview
    }

    /// Gives the exit code.
    pub fn run(self, desktop: Option<&dyn Desktop>) -> u8 {
        let runtime = match tokio::runtime::Runtime::new() {
            Ok(runtime) => runtime,
            Err(error) => return fail(&format!("could not start: {error}"), EXIT_FAILED),
        };
        let Err(error) = runtime.block_on(self.dispatch(desktop)) else { return 0 };
        let code = if matches!(error, AppError::Input(_)) { EXIT_WRONG_INPUT } else { EXIT_FAILED };
        let code = fail(&error.to_string(), code);
        // Whoever starts the app from a menu sees no standard error.
        let is_unheard = self.command.is_none() && !self.json && !std::io::stderr().is_terminal();
        if let Some(desktop) = desktop.filter(|_| is_unheard) {
            runtime.block_on(async {
                tokio::select! {
                    () = stop_signal() => {}
                    () = tokio::time::sleep(REFUSAL_SHOWN) => {}
                    () = async { desktop.show_refusal(&error.to_string()).await } => {}
                }
            });
        }
        code
    }

    /// Says why a command that needs a desktop cannot run, and gives the exit code.
    pub fn without_desktop(cause: &str) -> u8 {
        let hint = "hint: `tiltyard run` and `tiltyard serve` work without a window, on Chromium";
        fail(&format!("{cause}\n\n{hint}"), EXIT_FAILED)
    }

    fn opens_window(&self) -> bool {
        match &self.command {
            None => true,
            Some(Command::Run(run)) => run.watch,
            Some(_) => false,
        }
    }

    async fn dispatch(&self, desktop: Option<&dyn Desktop>) -> Result<(), AppError> {
        let (options, sites) = (self.options()?, self.site_options());
        let output = Output { json: self.json };
        let has_window = self.opens_window();
        let webview = desktop.map(|desktop| Webview { browser: desktop.browser(), has_window });
        let window = desktop.filter(|_| has_window);
        let study = self.study_for_agents()?;
        let reads_own_suite = matches!(
            self.command,
            Some(Command::Study(_) | Command::Tasks(TasksCommand::Status(_)))
        );
        let app = async {
            let scorer = match self.command {
                Some(Command::Tasks(TasksCommand::Status(ref args))) if args.prove => {
                    self.scorer(&options)?
                }
                Some(Command::Sites(_) | Command::Tasks(_)) => Scorer::default(),
                _ => self.scorer(&options)?,
            };
            let app = match self.command {
                Some(Command::Sites(_)) => {
                    App::open_for_sites(options.clone(), &sites, webview).await?
                }
                _ if study.is_some() || reads_own_suite => {
                    let (source, selection) = ("builtin".into(), Default::default());
                    let options = Options { source, selection, ..options.clone() };
                    App::open_for_sites(options, &sites, webview).await?
                }
                _ => App::open_with(options.clone(), &sites, webview).await?,
            };
            app.score_with(scorer);
            app.admit_agents(self.attempts.admission());
            if self.scripted {
                app.mark_participants_scripted();
            }
            if let Some(tell) = self.attempts.tell_impossible {
                app.tell_impossible(tell);
            }
            if let Some(study) = study {
                app.serve_study(study).await?;
            }
            Ok(app)
        };
        match &self.command {
            None | Some(Command::Serve { .. }) => {
                let tied =
                    matches!(self.command, Some(Command::Serve { stop_with_stdin: true, .. }));
                serve::serve(app, self.port, window, tied, output).await
            }
            Some(Command::Run(args)) => {
                with(app, async |app| run::run(app, args, self.port, window, output).await).await
            }
            Some(Command::Ablate(args)) => match &args.report {
                Some(id) => ablate::report(&options, id, output).await,
                None => {
                    with(app, async |app| ablate::ablate(app, &options, args, output).await).await
                }
            },
            Some(Command::Agent(command)) => reference::agent(&options, command, output).await,
            Some(Command::Key(command)) => key::key(command, output).await,
            Some(Command::Sites(command)) => {
                with(app, async |app| stoppable(sites::sites(&app, command, output)).await).await
            }
            Some(Command::Mcp(args)) => mcp::mcp(app, args, self.attempts.tell_impossible).await,
            Some(Command::Score(args)) => score::score(self, &options, args, output).await,
            Some(Command::Report(args)) => report::report(&options, args, output).await,
            Some(Command::Compare(args)) => compare::compare(&options, args, output).await,
            Some(Command::Study(command)) => study::study(&options, app, command, output).await,
            Some(Command::Merge(args)) => oversight::merge(&options, args, output).await,
            Some(Command::Import(args)) => {
                import::import(&options, args, self.names_suite(), output).await
            }
            Some(Command::Tasks(TasksCommand::List)) => tasks::list(&options, output).await,
            Some(Command::Tasks(TasksCommand::Validate(jobs))) => {
                let validate = async |app: Arc<App>| {
                    if app.catalog().proofs_may_need_judge() {
                        app.score_with(self.scorer(&options)?);
                    }
                    stoppable(tasks::validate(app, jobs, output)).await
                };
                with(app, validate).await
            }
            Some(Command::Tasks(TasksCommand::Status(args))) => {
                let status = |app| stoppable(task_status::status(app, &options, args, output));
                with(app, async |app| Box::pin(status(app)).await).await
            }
            Some(Command::Tasks(TasksCommand::Fetch { name, url })) => {
                tasks::fetch(&options, name, url.as_deref(), output).await
            }
            Some(Command::Tasks(TasksCommand::Export(args))) => {
                task_export::export(&options, args, output).await
            }
            Some(Command::Doctor) => doctor::doctor(self, &options, output).await,
            Some(Command::Completions { shell }) => {
                completions::print(*shell);
                Ok(())
            }
            Some(Command::Schema { of }) => task_export::schema(*of, output),
            Some(Command::Tasks(TasksCommand::Audit(args))) => {
                audit::audit(&options, args, &self.scorer_without_judge()?, output).await
            }
            Some(Command::Export(command)) => {
                export::export(&options, command, &self.scorer_without_judge()?, output).await
            }
            Some(Command::Judge(command)) => {
                judge::judge(&options, &self.judge, command, output).await
            }
        }
    }
}

/// However the command ends, running attempts are saved and the app's containers are removed.
async fn with(
    app: impl Future<Output = Result<Arc<App>, AppError>>,
    command: impl AsyncFnOnce(Arc<App>) -> Result<(), AppError>,
) -> Result<(), AppError> {
    let app = app.await?;
    let done = command(app.clone()).await;
    app.shut_down().await;
    done
}

async fn stoppable(work: impl Future<Output = Result<(), AppError>>) -> Result<(), AppError> {
    until(stop_signal(), work).await
}

/// Drops `work`, which cancels it, if `stop` comes first.
async fn until<T>(
    stop: impl Future<Output = ()>,
    work: impl Future<Output = Result<T, AppError>>,
) -> Result<T, AppError> {
    tokio::select! {
        done = work => done,
        () = stop => Err(AppError::Failed("it was stopped before it was done".into())),
    }
}

fn fail(message: &str, code: u8) -> u8 {
    output::note(format!("error: {message}"));
    code
}

/// Resolves on Ctrl+C, or when the system asks the process to end. It listens from this call on.
fn stop_signal() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [SignalKind::interrupt(), SignalKind::terminate()];
    let [interrupt, terminate] = kinds.map(signal).map(|listener| async {
        match listener {
            Ok(mut listener) => drop(listener.recv().await),
            Err(_) => std::future::pending().await,
        }
    });
    async {
        tokio::select! {
            () = interrupt => {}
            () = terminate => {}
        }
    }
}
