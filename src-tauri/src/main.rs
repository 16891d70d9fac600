//! The one binary: the command line, with the window and the webview where they are built in.

use std::process::ExitCode;

use tiltyard_cli::Cli;

fn main() -> ExitCode {
    let cli = Cli::from_arguments();
    let cli = if cfg!(feature = "desktop") { cli } else { cli.headless() };
    // SAFETY: nothing has started a thread yet.
    unsafe {
        cli.hide_keys();
        tiltyard_cli::stop_counting_sqlite_memory();
    }
    ExitCode::from(if cli.needs_desktop() { desktop::run(cli) } else { cli.run(None) })
}

#[cfg(feature = "desktop")]
mod desktop {
    use std::sync::Arc;

    use tiltyard_browser::Browser;
    use tiltyard_cli::Cli;

    struct Desktop(tiltyard_desktop::Desktop);

    pub fn run(cli: Cli) -> u8 {
        let Err(cause) = tiltyard_desktop::run(|desktop| cli.run(Some(&Desktop(desktop))));
        Cli::without_desktop(&cause)
    }

    #[async_trait::async_trait]
    impl tiltyard_cli::Desktop for Desktop {
        fn browser(&self) -> Arc<dyn Browser> {
            self.0.browser()
        }

        async fn open_window(&self, url: &str) -> Result<(), String> {
            self.0.open_window(url).await
        }

        async fn window_closed(&self) {
            self.0.window_closed().await;
        }

        async fn show_refusal(&self, cause: &str) {
            self.0.show_refusal(cause).await;
        }
    }
}

#[cfg(not(feature = "desktop"))]
mod desktop {
    use tiltyard_cli::Cli;

    pub fn run(_: Cli) -> u8 {
        Cli::without_desktop("this build of Tiltyard has no window and no webview")
    }
}
