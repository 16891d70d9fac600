//! Which judge is asked.

use std::{path::Path, sync::Arc};

use tiltyard_model::Judge;

use crate::AppError;

/// What the command line says of the judge, over the settings file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct JudgeOptions {}

/// The judge that the options or the data folder's settings name. Nothing is sent yet.
pub fn open_judge(
    _data: &Path,
    _options: &JudgeOptions,
) -> Result<Option<Arc<dyn Judge>>, AppError> {
    Ok(None)
}
