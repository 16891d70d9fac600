//! Reports as files: one of HTML, or a folder of tables.

mod pages;

use std::path::{Path, PathBuf};

use serde::Serialize;
pub use tiltyard_report::render::{AttemptFilter, TableFormat};
use tiltyard_report::{
    analysis::{Analysis, Comparison},
    render,
};
use ts_rs::TS;
use utoipa::ToSchema;

pub use self::pages::{ReportChoice, ReportView};
use crate::{
    App, AppError,
    paths::pasted_path,
    report::{analysis_with_outcomes, compare_on, time_text},
    workspace::write_whole,
};

/// What a report is about. With no part, it is all results.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Subject {
    pub study: Option<String>,
    pub run: Option<String>,
    /// Two sides to compare, as [`compare_on`] names them.
    pub sides: Option<[String; 2]>,
    /// Where the sides share several.
    pub suite: Option<String>,
}

#[derive(Debug, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct SavedFiles {
    /// The file, or the folder of the files.
    pub path: String,
    pub files: usize,
}

/// Writes the report as one self-contained HTML file, whole or not at all.
pub fn write_html(analysis: &Analysis, out: &Path) -> Result<(), AppError> {
    write_page(analysis, None, out)
}

/// The same of a subject. Its sides come first, and other suites than theirs are left out.
pub async fn save_html(data: &Path, subject: &Subject, out: &Path) -> Result<SavedFiles, AppError> {
    let comparison = subject.comparison(data).await?;
    let (mut analysis, _) = subject.results(data).await?;
    if let Some(comparison) = &comparison {
        analysis.keep_suites_of(comparison);
    }
    write_page(&analysis, comparison.as_ref(), out)?;
    Ok(SavedFiles { path: out.display().to_string(), files: 1 })
}

/// Writes every table into a folder. Names such as `participants.csv` may be the user's own, so
/// nothing is written if one is taken, unless `replace`.
pub async fn save_tables(
    data: &Path,
    subject: &Subject,
    formats: &[TableFormat],
    out: &Path,
    replace: bool,
) -> Result<SavedFiles, AppError> {
    if out.exists() && !out.is_dir() {
        return Err(AppError::Input(format!("{} is a file; name a folder", out.display())));
    }
    let (mut analysis, all) = subject.results(data).await?;
    if let Some(comparison) = subject.comparison(data).await? {
        analysis.keep_suites_of(&comparison);
        analysis.compare_only(comparison);
    }
    let formats = TableFormat::ALL.into_iter().filter(|format| formats.contains(format));
    let files = Vec::from_iter(formats.flat_map(|it| render::table_files(&analysis, &all, it)));
    if !replace {
        files.iter().try_for_each(|file| refuse_if_taken(&out.join(&file.name)))?;
    }
    for file in &files {
        write_whole(&out.join(&file.name), file.text.as_bytes())?;
    }
    Ok(SavedFiles { path: out.display().to_string(), files: files.len() })
}

impl App {
    /// `path` is as a person typed it, as in [`Self::save_report_tables`].
    pub async fn save_report(
        &self,
        subject: &Subject,
        path: &str,
        replace: bool,
    ) -> Result<SavedFiles, AppError> {
        self.refuse_while_measuring(None)?;
        let out = whole_path(path)?;
        if !replace && !out.is_dir() {
            refuse_if_taken(&out)?;
        }
        save_html(&self.options.data, subject, &out).await
    }

    /// In every format.
    pub async fn save_report_tables(
        &self,
        subject: &Subject,
        path: &str,
        replace: bool,
    ) -> Result<SavedFiles, AppError> {
        self.refuse_while_measuring(None)?;
        let out = whole_path(path)?;
        save_tables(&self.options.data, subject, &TableFormat::ALL, &out, replace).await
    }
}

impl Subject {
    async fn results(
        &self,
        data: &Path,
    ) -> Result<(Analysis, tiltyard_store::outcomes::Outcomes), AppError> {
        analysis_with_outcomes(data, self.study.as_deref(), self.run.as_deref()).await
    }

    async fn comparison(&self, data: &Path) -> Result<Option<Comparison>, AppError> {
        let Some([a, b]) = &self.sides else { return Ok(None) };
        compare_on(data, [a, b], self.study.as_deref(), self.suite.as_deref()).await.map(Some)
    }
}

fn write_page(analysis: &Analysis, first: Option<&Comparison>, out: &Path) -> Result<(), AppError> {
    let ending = out.extension().unwrap_or_default().to_ascii_lowercase();
    let problem = if out.is_dir() {
        "is a folder; name a file, such as report.html"
    } else if ending != "html" && ending != "htm" && out.metadata().is_ok_and(|it| it.len() > 0) {
        "exists and is no HTML file, so it is left alone; give a name that ends in .html"
    } else {
        let now = time_text(jiff::Timestamp::now().as_millisecond());
        return write_whole(out, render::file(analysis, first, &now).as_bytes());
    };
    Err(AppError::Input(format!("{} {problem}", out.display())))
}

fn refuse_if_taken(path: &Path) -> Result<(), AppError> {
    match path.exists() {
        true => Err(AppError::Conflict(format!("{} exists already", path.display()))),
        false => Ok(()),
    }
}

/// A window has no folder of its own that a relative path could be in.
fn whole_path(typed: &str) -> Result<PathBuf, AppError> {
    let path = pasted_path(typed);
    match path.is_absolute() {
        true => Ok(path),
        false => Err(AppError::Input("give the whole path, or one that begins with ~/".into())),
    }
}
