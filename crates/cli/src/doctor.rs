//! `tiltyard doctor`.

use tiltyard_app::{
    AppError, Options,
    doctor::{Health, diagnose},
};

use crate::{
    Cli,
    output::{Output, word},
};

pub(crate) async fn doctor(cli: &Cli, options: &Options, output: Output) -> Result<(), AppError> {
    let found = diagnose(options, &cli.judge.options(), !cli.is_headless).await;
    for one in &found {
        output.line(one, || {
            let detail = one.detail.trim_end().replace('\n', &format!("\n{:22}", ""));
            format!("{:<8} {:<12} {detail}", word(&one.state), one.check)
        })?;
    }
    let broken = found.iter().filter(|one| one.state == Health::Problem).map(|one| one.check);
    match Vec::from_iter(broken) {
        broken if broken.is_empty() => Ok(()),
        broken => Err(AppError::Failed(format!("something is wrong with: {}", broken.join(", ")))),
    }
}
