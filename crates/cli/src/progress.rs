//! Shows how far a job on a container site has got.

use std::{sync::Arc, time::Duration};

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use tiltyard_app::{App, AppError, JobReporter, views::SiteJob};

use crate::output::{note, printable};

/// Off a terminal, a transfer gets a line for each of this many parts.
const TRANSFER_LINES: u64 = 20;

/// A line for each stage, and on a terminal a moving line below them.
pub(crate) struct JobProgress {
    spinner: ProgressBar,
    /// The last line's stage, and its part of the transfer.
    said: Mutex<(String, u64)>,
}

impl JobProgress {
    pub async fn during<T>(work: impl AsyncFnOnce(JobReporter) -> T) -> T {
        let style = ProgressStyle::with_template("{spinner:.blue} {elapsed} {wide_msg}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("it is a constant"));
        let progress = Arc::new(Self { spinner: spinner.clone(), said: Mutex::default() });
        let done = work(Arc::new(move |pack, job| progress.show(pack, job))).await;
        spinner.finish_and_clear();
        done
    }

    fn show(&self, pack: &str, job: &SiteJob) {
        let bytes = job.bytes_done.zip(job.bytes_total).filter(|(_, total)| *total > 0);
        let amount =
            bytes.map(|(done, total)| format!("{} of {}", DecimalBytes(done), DecimalBytes(total)));
        let lined = bytes.filter(|_| self.spinner.is_hidden());
        let part = lined.map_or(0, |(done, total)| done / total.div_ceil(TRANSFER_LINES));
        let now = (format!("{pack}: {}", job.stage), part);
        if std::mem::replace(&mut *self.said.lock(), now.clone()) != now {
            let amount = amount.as_ref().filter(|_| part > 0).map(|amount| format!(", {amount}"));
            self.spinner.suspend(|| note(now.0 + &amount.unwrap_or_default()));
            self.spinner.enable_steady_tick(Duration::from_millis(120));
        }
        self.spinner.set_message(printable(&amount.or(job.detail.clone()).unwrap_or_default()));
    }
}

/// Prepares the small container sites that the open suite needs.
pub(crate) async fn prepare_sites(app: &App) -> Result<(), AppError> {
    JobProgress::during(async |report| app.prepare_sites(report).await).await
}
